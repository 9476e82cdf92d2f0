//! Where Rust's library may do other than our text of it, as its documentation leaves that open. The C is made of our
//! text, so this matters only to a function that runs as Rust.

use super::Program;
use crate::names::Def;
use crate::types::{Head, Ty};
use stipula_ir::Mutability;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    #[default]
    None,
    /// It may panic where ours does not, or leave its operand in another state when something panics.
    Panics,
    /// Even when it returns, it may have done something else.
    Results,
}

impl Program<'_> {
    /// That of a call of the library with these generic arguments.
    pub(crate) fn leeway(&self, def: &Def, args: &[Ty]) -> Leeway {
        let world = self.world;
        let is_of =
            |name: &str| def.parent.and_then(|block| world.header(block)).is_some_and(|of| world.is_lang(of.def, name));
        let has = |test: &dyn Fn(&Ty) -> bool| args.iter().any(|arg| arg.any(&mut |part| test(part)));
        // Taking an item from it shows in something that outlives it.
        let is_watched = |part: &Ty| match part.head {
            Head::Closure(body, index) => {
                world.checked(body).is_ok_and(|body| body.closures[index].captures.iter().any(|own| own.is_changed))
            }
            head => head == Head::Ref(Mutability::Mutable),
        };
        match def.name() {
            "drain" | "fuse" | "clone_from" | "nth_back" => Leeway::Results,
            "zip" | "skip" | "step_by" | "eq" | "ne" if is_of("Iterator") && has(&is_watched) => Leeway::Results,
            "extend" | "from_iter" | "repeat" | "repeat_with" => Leeway::Panics,
            name if ["retain", "dedup", "sort", "select_nth"].iter().any(|start| name.starts_with(start)) => {
                Leeway::Panics
            }
            _ => Leeway::None,
        }
    }
}
