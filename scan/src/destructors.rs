//! Finds the functions that may run a written `Drop` by way of a type that we cannot look into, such as an `Rc`.

use stipula_frontend::World;
use stipula_frontend::instances::Program;
use stipula_frontend::names::DefId;
use stipula_frontend::types::{Head, Ty};
use stipula_ir::{self as ir, Body, Function, StmtKind};

/// They never drop what they hold.
const INERT: [&str; 2] = ["std::mem::MaybeUninit", "std::ptr::NonNull"];

/// Such a type, of which a function owns or overwrites a value.
pub fn hidden_in(program: &Program, function: &Function) -> Option<String> {
    let (unit, world) = (&program.unit, program.world);
    let mut owned: Vec<&ir::Ty> = function.vars.iter().map(|var| &var.ty).collect();
    function.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Cell(access) => owned.push(&access.cell.ty),
        _ => owned.extend(stmt.targets().into_iter().map(|place| &place.ty)),
    });
    let hides = |part: &ir::Ty| {
        matches!(part, ir::Ty::Opaque(_)) && program.source_of(part).is_some_and(|own| runs_written_code(world, own))
    };
    let found = owned.into_iter().find(|ty| matches!(function.body, Body::Code(_)) && unit.holds(ty, &hides))?;
    Some(unit.type_name(found))
}

/// Whether dropping a value may run code that is neither the library's nor a caller's.
pub fn runs_written_code(world: &World, ty: &Ty) -> bool {
    Walk { world, seen: Vec::new() }.drops(ty)
}

struct Walk<'a> {
    world: &'a World,
    seen: Vec<DefId>,
}

impl Walk<'_> {
    fn drops(&mut self, ty: &Ty) -> bool {
        let world = self.world;
        let is_written = |part: &Ty| part.adt().is_some_and(|id| !world.def(id).is_library());
        let by_itself = match ty.head {
            Head::Ref(_) | Head::Pointer(_) | Head::FnPtr | Head::FnItem(_) => return false,
            Head::Outside(path) if INERT.contains(&path) => return false,
            // A buffer is flushed into its writer.
            Head::Outside(path) if path.starts_with("std::io::") => ty.any(&mut { is_written }),
            Head::Outside(path) => !path.starts_with("std::") && world.has_written_drops(),
            Head::Dyn(..) | Head::Closure(..) | Head::Opaque(..) => world.has_written_drops(),
            Head::Projection(_) => !ty.has_params() && world.has_written_drops(),
            Head::Adt(id) if is_written(ty) && !self.seen.contains(&id) => self.drops_adt(id),
            _ => false,
        };
        by_itself || ty.args.iter().any(|arg| self.drops(arg))
    }

    /// Its parameters stand for its arguments, which are all looked at. An associated type of one may be any.
    fn drops_adt(&mut self, id: DefId) -> bool {
        let (world, def) = (self.world, self.world.def(id));
        self.seen.push(id);
        let mut fields = (0..def.variants().len()).flat_map(|variant| world.fields(id, variant).to_vec());
        world.has_drop(&def) || fields.any(|own| own.has_aliases() && world.has_written_drops() || self.drops(&own))
    }
}
