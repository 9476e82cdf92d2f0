//! Puts the bodies of callees in place of their calls.

use crate::code::*;
use crate::layout::DataModel;
use crate::tune::analysis::{is_loop, size};
use crate::tune::rename::Renaming;

/// Sizes, as [`size`] counts. A callee is always inlined up to the first; in a loop, up to the second; and if that is
/// its only call, up to the third. A routine grows by no more than the last.
const SMALL: usize = 120;
const HOT: usize = 700;
const ONLY_CALL: usize = 4000;
const GROWTH: usize = 9000;

/// The most bytes of variables that a callee may add to each frame of a recursion.
const RECURSIVE_FRAME: u64 = 512;

pub struct Inliner<'a> {
    program: &'a Program<'a>,
    graph: &'a Graph,
    /// For each routine, its size with those of its callees that are not recursive.
    sizes: Vec<usize>,
    /// How many calls each has.
    calls: Vec<usize>,
}

/// Where a call stands.
struct Site {
    /// The routine that is being tuned, and those that are being inlined into it.
    callers: Vec<FnId>,
    room: usize,
}

impl<'a> Inliner<'a> {
    pub fn new(program: &'a Program<'a>, graph: &'a Graph) -> Inliner<'a> {
        let (mut sizes, mut calls) = (vec![0; program.routines.len()], vec![0; program.routines.len()]);
        for &id in graph.components().iter().flatten() {
            let routine = &program.routines[id.0];
            let mut total = size(&routine.body);
            routine.visit(&mut |stmt| {
                if let Some(callee) = stmt.kind.callee() {
                    calls[callee.0] += usize::from(program.unit.functions[routine.source.0].access != Access::Twin);
                    total += if graph.leads_back(id, callee) { 0 } else { sizes[callee.0].min(HOT) };
                }
            });
            sizes[id.0] = total;
        }
        Inliner { program, graph, sizes, calls }
    }

    /// `routine` is a copy of routine `id`. It `is_hot` if a loop or a recursion calls it.
    pub fn inline_into(&self, id: FnId, routine: &mut Routine, is_hot: bool) {
        let mut body = std::mem::take(&mut routine.body);
        self.block(routine, &mut body, &mut Site { callers: vec![id], room: GROWTH }, is_hot);
        routine.body = body;
    }

    fn block(&self, routine: &mut Routine, block: &mut Block, site: &mut Site, is_hot: bool) {
        for mut stmt in std::mem::take(block) {
            let is_inner_hot = is_hot || is_loop(&stmt.kind);
            stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(routine, inner, site, is_inner_hot));
            if let StmtKind::Call { result, callee: Callee::Direct(callee), args } = &stmt.kind
                && self.is_worthwhile(*callee, site, is_hot)
                && args.iter().filter(|arg| self.program.unit.owns_heap(&arg.ty)).count() <= 1
            {
                let mut body = self.expansion(routine, &self.program.routines[callee.0], *result, args);
                site.room = site.room.saturating_sub(size(&body));
                site.callers.push(*callee);
                self.block(routine, &mut body, site, is_hot);
                site.callers.pop();
                block.extend(body);
            } else {
                block.push(stmt);
            }
        }
    }

    fn is_worthwhile(&self, id: FnId, site: &Site, is_hot: bool) -> bool {
        let (unit, callee) = (self.program.unit, &self.program.routines[id.0]);
        let wish = unit.functions[callee.source.0].annotations.inline;
        if !crate::tune::is_tunable(unit, callee) || site.callers.contains(&id) || wish == Some(false) {
            return false;
        }
        if self.graph.is_recursive(site.callers[0]) && frame_bytes(unit, callee) > RECURSIVE_FRAME {
            return false;
        }
        // What makes a `Vec` is slow anyway, and is often the rare path of its caller.
        let allocates = contains(&callee.body, &|kind| matches!(kind, StmtKind::Memory(MemoryOp::PushRepeated(..))));
        let limit = match (is_hot && !allocates, self.calls[id.0]) {
            _ if wish == Some(true) => GROWTH,
            (false, _) if contains(&callee.body, &is_loop) => 0,
            (false, _) => SMALL,
            (true, 1) => ONLY_CALL,
            (true, calls) => HOT.min(SMALL.max(2 * HOT / calls.max(1))),
        };
        self.sizes[id.0] <= limit.min(site.room)
    }

    fn expansion(&self, routine: &mut Routine, callee: &Routine, result: Option<VarId>, args: &[Expr]) -> Block {
        let unit = self.program.unit;
        let mut renaming = Renaming::default();
        let mut adopt = |routine: &mut Routine, var: VarId| renaming.adopt(routine, var, callee.vars[var.0].clone());
        let mut params: Vec<(VarId, &Expr)> =
            callee.params.iter().map(|param| adopt(routine, *param)).zip(args).collect();
        callee.visit(&mut |stmt| _ = stmt.kind.declared().map(|var| adopt(routine, var)));
        let mut body = renaming.copy(routine, &callee.body);

        // A call takes over what its argument owns, once the other arguments have been read.
        params.sort_by_key(|(_, arg)| unit.owns_heap(&arg.ty));
        params.iter().for_each(|(param, _)| routine.vars[param.0].is_view = false);
        let done = routine.label();
        let mut builder = Builder::new(unit, routine);
        let place = result.map(|result| builder.declare(result, None));
        body = builder.expand_block(body, &mut |builder, kind| match kind {
            StmtKind::Return(value) => {
                place.iter().for_each(|place| builder.assign(place, value.clone()));
                builder.push(StmtKind::Break(done));
            }
            _ => builder.push(kind),
        });
        let bindings = builder.block(|builder| {
            params.into_iter().for_each(|(param, arg)| _ = builder.declare(param, Some(arg.clone())));
        });
        builder.push(StmtKind::Block(Some(done), [bindings, body].concat()));
        builder.out
    }
}

fn frame_bytes(unit: &Unit, routine: &Routine) -> u64 {
    let arrays = routine.vars.iter().filter(|var| unit.holds(&var.ty, &|part| matches!(part, Ty::Array(..))));
    arrays.fold(0, |sum, var| sum.saturating_add(DataModel::LARGEST.extent(unit, &var.ty).size))
}
