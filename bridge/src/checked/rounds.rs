//! A recursive spec function that stands for a loop, as that loop.

use super::Written;
use super::printer::{Printer, Then};
use super::shapes::{Scope, Shape};
use crate::text::list;
use stipula_ir::*;

impl<'a, 'w> Printer<'a, 'w> {
    /// `scope` has the arguments.
    pub fn run_rounds(&mut self, rounds: Rounds, scope: &Scope<'a>, then: Then<'_, 'a, 'w>) -> Written<String> {
        let (function, state) = (scope.function, self.fresh());
        let (last, ty) = (function.params[function.params.len() - 1], function.return_type());
        let now = self.followed(Shape::Place(state.clone()), ty);
        let run = match rounds {
            Rounds::Fold { low, start, state: so_far, step } => {
                let (at, end) = (self.fresh(), self.scalar(&function.var(last), scope)?);
                let inner = scope.with(last, Shape::Scalar(at.clone())).with(so_far, now.clone());
                let (start, low, step) =
                    (self.built(start, scope)?, self.scalar(low, scope)?, self.built(step, &inner)?);
                format!(
                    "let (mut {state}, mut {at}) = ({start}, {low}); while {at} < {end} {{ {at} += 1; {state} = {step}; }}"
                )
            }
            Rounds::Repeat { leaves, step } => {
                let (start, inner) = (self.built(&function.var(last), scope)?, scope.with(last, now.clone()));
                let (leaves, step) = (self.scalar(leaves, &inner)?, self.built(step, &inner)?);
                format!(
                    "let mut {state} = {start}; loop {{ let __leaves = {leaves}; if !__leaves {{ {state} = {step}; continue; }} break; }}"
                )
            }
        };
        Ok(format!("({{ {run} {} }})", then(self, now)?))
    }

    fn built(&mut self, value: &Expr, scope: &Scope<'a>) -> Written<String> {
        self.shape(value, scope, &|this, shape| this.made(&shape, &value.ty))
    }

    /// A Rust value of a type that is made of scalars, slices, tuples and `Option`s, none of which runs the user's code.
    fn made(&mut self, shape: &Shape, ty: &Ty) -> Written<String> {
        let is_option = self.program.def_of(ty).is_some_and(|def| self.program.world.is_lang(def.id, "Option"));
        let field = |this: &mut Self, variant: usize, nth: usize| {
            let own = this.unit.fields(ty, variant)[nth];
            this.field((shape, ty), variant, nth, &|this, part| this.made(&part, own))
        };
        Ok(match ty {
            Ty::Char => format!("::core::char::from_u32({}).unwrap()", self.read(shape, ty)?),
            _ if ty.is_scalar() => self.read(shape, ty)?,
            Ty::Tuple(parts) => {
                format!("({})", list((0..parts.len()).map(|nth| field(self, 0, nth)).collect::<Written<Vec<_>>>()?))
            }
            Ty::Ref(_, pointee)
                if pointee.is_scalar()
                    && let Shape::Place(place) = shape =>
            {
                format!("&{place}")
            }
            Ty::Ref(_, pointee) if matches!(**pointee, Ty::Slice(_)) => self.passed(shape, ty)?.0,
            _ if is_option && matches!(shape, Shape::Record(0, _)) => "::core::option::Option::None".to_owned(),
            _ if is_option => {
                let (is_some, inner) = (self.is_variant(shape, ty, 1)?, field(self, 1, 0)?);
                format!(
                    "(if {is_some} {{ ::core::option::Option::Some({inner}) }} else {{ ::core::option::Option::None }})"
                )
            }
            _ => return Err("a loop that carries such a value"),
        })
    }
}
