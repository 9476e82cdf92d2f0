//! Keeps the invariants that were inferred of a unit's private fields. They are keyed by every function that could break
//! one, so a change to any of those has them established anew.

use super::encode::encode;
use super::fingerprint::{own_digests, with_callees};
use super::lock::{read_index, read_list};
use serde_json::{Value as Json, json};
use stipula_discharge::private::{Invariants, Study};
use stipula_discharge::solver::{Cache, Solvers};
use stipula_ir::*;

/// Writes into a unit what holds of its private fields.
pub fn add_invariants(unit: &mut Unit, solvers: &Solvers) {
    stipula_discharge::private::add_invariants(unit, |study| {
        let key = solvers.options.cache.as_ref().map(|_| key(study));
        let entry = key.as_ref().and_then(|key| serde_json::from_str(&solvers.cache().read(key)?).ok());
        entry.and_then(|entry| read(&entry)).unwrap_or_else(|| {
            let found = study.infer();
            key.iter().for_each(|key| solvers.cache().write(key, &write(&found).to_string()));
            found
        })
    });
}

fn key(Study { unit, gates, .. }: &Study) -> String {
    let encoded = encode(unit);
    let mut own = own_digests(unit, &encoded, |it| format!("{}{}", it.meaning, it.spelling), true);
    own.iter_mut()
        .zip(&unit.functions)
        .for_each(|(digest, function)| digest.extend(function.kept.is_gate.then_some('G')));
    let closed = with_callees(&own, &encoded);
    let of_struct = |own: &PrivateStruct| {
        let names: Vec<String> = own.instances.iter().map(|id| unit.path_name(&unit.adts[id.0].path)).collect();
        format!("{names:?} {:?}", own.is_sealed)
    };
    let structs: String = unit.privacy.structs.iter().map(of_struct).collect();
    let dropped: String = unit.privacy.dropped_unseen.iter().map(|ty| unit.type_name(ty) + ";").collect();
    let gates: String = gates.iter().map(|gate| closed[gate.0].as_str()).collect();
    Cache::key(&["invariants", SOURCE_HASH, stipula_discharge::SOURCE_HASH, &structs, &dropped, &gates])
}

fn write(invariants: &Invariants) -> Json {
    let descent = |descent: &Descent| match descent {
        Descent::Field(variant, field) => json!([variant, field]),
        Descent::Each => Json::Null,
    };
    let part = |part: &Part| part.iter().map(descent).collect::<Json>();
    let quantity = |quantity: &Quantity| match quantity {
        Quantity::Integer(own) => json!({ "integer": part(own) }),
        Quantity::Len(own) => json!({ "len": part(own) }),
        Quantity::Argument(index) => json!(index),
    };
    let product = |(factor, all): &(BigInt, Vec<Quantity>)| {
        json!([factor.to_string(), all.iter().map(quantity).collect::<Json>()])
    };
    let condition = |condition: &Condition| match condition {
        Condition::Variant(own, variant, has) => json!([part(own), variant, has]),
        Condition::Sum { products, constant, is_zero } => {
            json!([products.iter().map(product).collect::<Json>(), constant.to_string(), is_zero])
        }
    };
    invariants
        .iter()
        .map(|own| own.iter().map(|it| it.0.iter().map(condition).collect::<Json>()).collect::<Json>())
        .collect()
}

fn read(entry: &Json) -> Option<Invariants> {
    let number = |digits: &Json| digits.as_str()?.parse::<BigInt>().ok();
    let descent = |descent: &Json| match descent {
        Json::Null => Some(Descent::Each),
        _ => Some(Descent::Field(read_index(&descent[0])?, read_index(&descent[1])?)),
    };
    let quantity = |quantity: &Json| match (quantity.get("integer"), quantity.get("len")) {
        (Some(part), _) => read_list(part, descent).map(Quantity::Integer),
        (_, Some(part)) => read_list(part, descent).map(Quantity::Len),
        _ => read_index(quantity).map(Quantity::Argument),
    };
    let product = |product: &Json| Some((number(&product[0])?, read_list(&product[1], quantity)?));
    let condition = |own: &Json| {
        Some(match read_index(&own[1]) {
            Some(variant) => Condition::Variant(read_list(&own[0], descent)?, variant, own[2].as_bool()?),
            None => {
                let (products, constant) = (read_list(&own[0], product)?, number(&own[1])?);
                Condition::Sum { products, constant, is_zero: own[2].as_bool()? }
            }
        })
    };
    read_list(entry, |own| read_list(own, |invariant| read_list(invariant, condition).map(Invariant)))
}
