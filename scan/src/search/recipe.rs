//! Recipes: how a user makes a value, with nothing but literals and public calls. One can be run, changed and printed.

use super::catalog::{Catalog, Form, Step, Way};
use stipula_ir::eval::{Held, Sandbox, Stop};
use stipula_ir::{Ty, Unit};

#[derive(Clone, PartialEq)]
pub enum Recipe {
    /// A `bool`, a `char` or an integer. For a `u128`, its bits. It also stands for a closure that gives a default value,
    /// which only the compiled crate can call.
    Int(i128),
    Float(f64),
    Text(String),
    /// The elements of a sequence, each with how often it is repeated.
    Runs(Vec<(Recipe, usize)>),
    /// A reference has one part, and a tuple its fields.
    Parts(Vec<Recipe>),
    /// A struct or enum: one of the ways to make it with what that needs, and then calls that change it.
    Built {
        way: usize,
        needs: Vec<Recipe>,
        changes: Vec<Change>,
    },
}

#[derive(Clone, PartialEq)]
pub struct Change {
    pub callable: usize,
    /// After the first.
    pub args: Vec<Recipe>,
    pub times: usize,
}

/// What recipes refer to.
#[derive(Clone, Copy)]
pub struct Kitchen<'u> {
    pub unit: &'u Unit,
    pub catalog: &'u Catalog,
}

static TEXT: Ty = Ty::Str;

impl<'u> Kitchen<'u> {
    pub fn way(self, ty: &Ty, way: usize) -> &'u Way {
        &self.catalog.kind(ty).expect("a recipe is made only for a type that has a way").ways[way]
    }

    pub fn params(self, callable: usize) -> Vec<&'u Ty> {
        self.catalog.callables[callable].params.iter().map(|(_, ty)| ty).collect()
    }

    pub fn needs(self, ty: &'u Ty, way: usize) -> Vec<&'u Ty> {
        match self.way(ty, way) {
            Way::Text => vec![&TEXT],
            way => self.catalog.needs(self.unit, ty, way),
        }
    }

    /// The types of the parts of a reference or a tuple.
    pub fn part_types(self, ty: &'u Ty) -> Vec<&'u Ty> {
        ty.pointee().map_or_else(|| self.unit.fields(ty, 0), |pointee| vec![pointee])
    }

    /// The recipes directly inside one, with their types.
    pub fn parts<'r>(self, recipe: &'r mut Recipe, ty: &'u Ty) -> Vec<(&'r mut Recipe, &'u Ty)> {
        match recipe {
            Recipe::Int(_) | Recipe::Float(_) | Recipe::Text(_) => Vec::new(),
            Recipe::Runs(runs) => {
                runs.iter_mut().map(|(element, _)| element).zip(ty.element().into_iter().cycle()).collect()
            }
            Recipe::Parts(parts) => parts.iter_mut().zip(self.part_types(ty)).collect(),
            Recipe::Built { way, needs, changes } => {
                let later =
                    changes.iter_mut().flat_map(|own| own.args.iter_mut().zip(self.params(own.callable).split_off(1)));
                needs.iter_mut().zip(self.needs(ty, *way)).chain(later).collect()
            }
        }
    }

    /// The arguments of a callable. It stops with `Unsupported` where a maker declines.
    pub fn arguments(self, sandbox: &mut Sandbox<'u>, callable: usize, args: &[Recipe]) -> Result<Vec<Held<'u>>, Stop> {
        let mut values = self.all(sandbox, args, self.params(callable))?;
        if let Form::Format(_) = self.catalog.callables[callable].form {
            values.push(sandbox.lend(Held::record(0, Vec::new())));
        }
        Ok(values)
    }

    fn all(self, sandbox: &mut Sandbox<'u>, recipes: &[Recipe], types: Vec<&'u Ty>) -> Result<Vec<Held<'u>>, Stop> {
        recipes.iter().zip(types).map(|(recipe, ty)| self.value(sandbox, recipe, ty)).collect()
    }

    fn value(self, sandbox: &mut Sandbox<'u>, recipe: &Recipe, ty: &'u Ty) -> Result<Held<'u>, Stop> {
        Ok(match (recipe, ty) {
            (Recipe::Int(value), Ty::Bool) => Held::bool(*value != 0),
            (Recipe::Int(value), Ty::Int(int)) if !int.signed => Held::unsigned(value.cast_unsigned()),
            (Recipe::Int(value), _) => Held::signed(*value),
            (Recipe::Float(value), _) => Held::float(*value),
            (Recipe::Text(text), _) => sandbox.list(text.bytes().map(|byte| Held::signed(byte.into())).collect())?,
            (Recipe::Runs(runs), _) if length(runs) as u64 > 4 * sandbox.fuel() => return Err(Stop::OutOfFuel),
            (Recipe::Runs(runs), _) => {
                let (element, mut elements) = (ty.element().ok_or(Stop::Unsupported)?, Vec::new());
                for (recipe, count) in runs {
                    // Two references must not share one place.
                    match element.is_scalar() {
                        true => elements.extend(std::iter::repeat_n(self.value(sandbox, recipe, element)?, *count)),
                        false => (0..*count)
                            .try_for_each(|_| self.value(sandbox, recipe, element).map(|own| elements.push(own)))?,
                    }
                }
                sandbox.list(elements)?
            }
            (Recipe::Parts(parts), Ty::Ref(_, pointee)) => {
                let pointee = self.value(sandbox, &parts[0], pointee)?;
                sandbox.lend(pointee)
            }
            (Recipe::Parts(parts), _) => Held::record(0, self.all(sandbox, parts, self.part_types(ty))?),
            (Recipe::Built { way, needs, changes }, _) => {
                let needs = self.all(sandbox, needs, self.needs(ty, *way))?;
                let made = self.made(sandbox, self.way(ty, *way), needs)?;
                if changes.is_empty() { made } else { self.changed(sandbox, made, changes)? }
            }
        })
    }

    fn made(self, sandbox: &mut Sandbox<'u>, way: &Way, needs: Vec<Held<'u>>) -> Result<Held<'u>, Stop> {
        let take = |value: Held<'u>, step: &Step| match step {
            Step::Some => value.field(1, 0),
            Step::Ok => value.field(0, 0),
            Step::Field(field) => value.field(0, *field),
        };
        match way {
            Way::Variant(variant, _) => Ok(Held::record(*variant, needs)),
            Way::Text => Ok(Held::record(0, needs)),
            Way::Altered(field) => {
                let mut fields: Vec<Held> = (0..).map_while(|nth| needs[0].field(0, nth)).collect();
                *fields.get_mut(*field).ok_or(Stop::Unsupported)? = needs[1].clone();
                Ok(Held::record(0, fields))
            }
            Way::Constant(id, _) => Ok(Held::constant(&self.unit.consts[id.0].value)),
            Way::Made(callable, steps) => {
                let result = sandbox.call(self.catalog.callables[*callable].id, needs)?;
                steps.iter().try_fold(result, take).ok_or(Stop::Unsupported)
            }
        }
    }

    fn changed(self, sandbox: &mut Sandbox<'u>, value: Held<'u>, changes: &[Change]) -> Result<Held<'u>, Stop> {
        let place = sandbox.lend(value);
        for change in changes.iter().flat_map(|change| std::iter::repeat_n(change, change.times)) {
            let mut args = self.all(sandbox, &change.args, self.params(change.callable).split_off(1))?;
            args.insert(0, place.clone());
            sandbox.call(self.catalog.callables[change.callable].id, args)?;
        }
        sandbox.load(&place).ok_or(Stop::Unsupported)
    }
}

/// The least and greatest value that a recipe for a scalar may have.
pub fn range(ty: &Ty) -> (i128, i128) {
    match ty {
        Ty::Int(int) if int.signed || int.bits == 128 => (i128::MIN >> (128 - int.bits), i128::MAX >> (128 - int.bits)),
        Ty::Int(int) => (0, i128::MAX >> (127 - int.bits)),
        Ty::Char => (0, u32::from(char::MAX).into()),
        _ => (0, 1),
    }
}

/// A value of a scalar type that is like this one in its low bits.
pub fn wrapped(value: i128, ty: &Ty) -> Recipe {
    let (least, greatest) = range(ty);
    Recipe::Int(match ty {
        Ty::Char => char::from_u32(value as u32).map_or(greatest, |own| u32::from(own).into()),
        _ => (value.wrapping_sub(least) & greatest.wrapping_sub(least)).wrapping_add(least),
    })
}

pub fn length(runs: &[(Recipe, usize)]) -> usize {
    runs.iter().map(|(_, count)| count).sum()
}

/// About how many values and calls it takes to follow a recipe.
pub fn work(recipe: &Recipe) -> usize {
    let all = |parts: &[Recipe]| parts.iter().map(work).fold(1, usize::saturating_add);
    match recipe {
        Recipe::Int(_) | Recipe::Float(_) => 1,
        Recipe::Text(text) => text.len(),
        Recipe::Runs(runs) => {
            runs.iter().map(|(own, count)| work(own).saturating_mul(*count)).fold(0, usize::saturating_add)
        }
        Recipe::Parts(parts) => all(parts),
        Recipe::Built { needs, changes, .. } => {
            changes.iter().map(|own| all(&own.args).saturating_mul(own.times)).fold(all(needs), usize::saturating_add)
        }
    }
}
