//! Makes a failing input smaller.

use stipula_ir::{BigInt, Origin, Ty, Unit, Value};

/// How many smaller inputs are tried.
const MAX_TRIES: usize = 60;
/// Only the first elements of a sequence are simplified one by one.
const MAX_ELEMENTS: usize = 12;

/// Simplifies the arguments for as long as they still fail.
pub fn shrink(unit: &Unit, types: Vec<Ty>, args: Vec<Value>, fails: &mut dyn FnMut(&[Value]) -> bool) -> Vec<Value> {
    let (ty, mut best) = (Ty::Tuple(types.into()), Value::Record(0, args));
    let mut step = 0;
    for _ in 0..MAX_TRIES {
        match simplified(unit, &ty, &best, &mut step.clone()) {
            Some(Value::Record(_, args)) if fails(&args) => best = Value::Record(0, args),
            Some(_) => step += 1,
            None => break,
        }
    }
    let Value::Record(_, args) = best else { unreachable!("the arguments stay a record") };
    args
}

/// The value after one simplification, if there are more than `skipped`. Each that is passed over counts it down.
fn simplified(unit: &Unit, ty: &Ty, value: &Value, skipped: &mut usize) -> Option<Value> {
    let mut is_chosen = |applies: bool| applies && skipped.checked_sub(1).map(|left| *skipped = left).is_none();
    match value {
        Value::Int(number) => {
            let smaller = [0, 1].map(BigInt::from).into_iter().chain((number.bits() < 8).then(|| number / 2));
            smaller.into_iter().find(|it| is_chosen(it.magnitude() < number.magnitude())).map(Value::Int)
        }
        Value::Ref(pointee) => Some(Value::Ref(Box::new(simplified(unit, ty.pointee()?, pointee, skipped)?))),
        Value::Record(_, vec) if matches!(ty, Ty::Adt(id) if unit.adts[id.0].origin == Origin::Box) => {
            let content = with_one_simplified(unit, vec![unit.fields(ty, 0)[0].element()?], vec[0].parts(), skipped)?;
            Some(Value::Record(0, vec![Value::Seq(content)]))
        }
        Value::Record(variant, fields) => {
            Some(Value::Record(*variant, with_one_simplified(unit, unit.fields(ty, *variant), fields, skipped)?))
        }
        Value::Seq(items)
            if is_chosen(
                items.len() > MAX_ELEMENTS && items.iter().any(|it| matches!(it, Value::Int(it) if it.bits() > 0)),
            ) =>
        {
            Some(Value::Seq(vec![Value::Int(BigInt::ZERO); items.len()]))
        }
        Value::Seq(items) => {
            let (len, can_shorten) = (items.len(), !matches!(ty, Ty::Array(..)) && !items.is_empty());
            let mut shorter = [0..len / 2, 0..len.saturating_sub(1), len.min(1)..len].into_iter();
            let kept = shorter.find(|_| is_chosen(can_shorten)).map(|range| items[range].to_vec());
            kept.or_else(|| with_one_simplified(unit, vec![ty.element()?; MAX_ELEMENTS], items, skipped))
                .map(Value::Seq)
        }
        Value::Bool(_) | Value::Float(_) | Value::Fn(_) | Value::Missing => None,
    }
}

fn with_one_simplified(unit: &Unit, types: Vec<&Ty>, parts: &[Value], skipped: &mut usize) -> Option<Vec<Value>> {
    let mut typed = types.into_iter().zip(parts).enumerate();
    let (index, part) = typed.find_map(|(index, (ty, part))| Some((index, simplified(unit, ty, part, skipped)?)))?;
    Some([&parts[..index], &[part], &parts[index + 1..]].concat())
}
