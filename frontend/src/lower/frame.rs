//! The bodies that are being lowered: the function's own, the contracts of its callees, and all that is inlined.

use super::Lowerer;
use crate::tree::{Body, BodyId, ExprId, LabelId, LocalId};
use crate::types::Ty;
use rustc_hash::FxHashMap;
use std::mem;
use std::rc::Rc;
use stipula_ir::{self as ir, Expr, Label};
use stipula_syntax::Span;

/// One body, with the meaning of its generic parameters, its locals and its labels.
pub(super) struct Frame {
    pub id: BodyId,
    pub body: Rc<Body>,
    pub args: Rc<[Ty]>,
    pub values: FxHashMap<LocalId, Expr>,
    /// Each parameter as `old` sees it.
    pub on_entry: FxHashMap<LocalId, Expr>,
    pub in_old: bool,
    /// It is an inlined function of the author's, whose `old` is about this call.
    pub has_own_old: bool,
    pub labels: FxHashMap<LabelId, Jumps>,
    /// The temporaries that last as long as a `let`, each with the scope of that `let`.
    pub extended: FxHashMap<ExprId, usize>,
    /// What `return` leaves, unless that is the function.
    pub returns: Option<Label>,
    pub is_library: bool,
    /// The index of the frame that called it.
    pub caller: Option<usize>,
    /// What would be checked here is known to hold.
    pub is_unchecked: bool,
}

/// Where the jumps of a loop or a labelled block lead.
#[derive(Clone, Copy)]
pub(super) struct Jumps {
    pub leave: Label,
    /// The block that `continue` leaves, if the loop is none of the IR's.
    pub round: Option<Label>,
}

impl Frame {
    fn new(id: BodyId, body: Rc<Body>, args: Rc<[Ty]>, is_library: bool) -> Frame {
        let (values, on_entry, labels, extended) = Default::default();
        Frame {
            id,
            body,
            args,
            values,
            on_entry,
            in_old: false,
            has_own_old: false,
            labels,
            extended,
            returns: None,
            is_library,
            caller: None,
            is_unchecked: false,
        }
    }

    /// The outermost frame, in which a function has only its signature.
    pub fn without_code(is_library: bool) -> Frame {
        Frame::new(BodyId::Anonymous(Span::default()), Rc::default(), Rc::default(), is_library)
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn new_frame(&mut self, id: BodyId, args: Rc<[Ty]>) -> Option<Frame> {
        let body = self.checked(self.world.checked(id))?;
        let is_library = matches!(id, BodyId::Code(def) | BodyId::Contract(def) if self.world.def(def).is_library());
        Some(Frame::new(id, body, args, is_library))
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.frames[self.current]
    }

    pub(super) fn frame_mut(&mut self) -> &mut Frame {
        &mut self.frames[self.current]
    }

    pub(super) fn body(&self) -> Rc<Body> {
        self.frame().body.clone()
    }

    pub(super) fn in_library(&self) -> bool {
        self.frames.get(self.current).is_some_and(|frame| frame.is_library)
    }

    /// Runs `lower` in a new frame.
    pub(super) fn within<T>(&mut self, frame: Frame, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.frames.push(Frame { caller: (!self.frames.is_empty()).then_some(self.current), ..frame });
        let result = self.resume(self.frames.len() - 1, lower);
        self.frames.pop();
        result
    }

    /// Runs `lower` in a frame that is waiting for a call.
    pub(super) fn resume<T>(&mut self, frame: usize, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = mem::replace(&mut self.current, frame);
        let result = lower(self);
        self.current = outer;
        result
    }

    /// Runs `lower` for the source at `span`, unless that is the library's.
    pub(super) fn at<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.site;
        self.context.site = if self.in_library() { outer } else { span };
        let result = lower(self);
        self.context.site = outer;
        result
    }

    /// A type of the current body, as it is in this instance.
    pub(super) fn instantiated(&mut self, ty: &Ty) -> Ty {
        if !ty.has_params() && !ty.has_aliases() {
            return ty.clone();
        }
        self.program.instantiated(ty, &self.frames[self.current].args, self.context)
    }

    pub(super) fn source_type(&mut self, id: ExprId) -> Ty {
        self.instantiated(&self.frame().body[id].ty.clone())
    }

    pub(super) fn type_of(&mut self, id: ExprId) -> ir::Ty {
        let ty = self.source_type(id);
        self.lowered(&ty)
    }

    pub(super) fn local_type(&mut self, local: LocalId) -> ir::Ty {
        let ty = self.instantiated(&self.frame().body[local].ty.clone());
        self.lowered(&ty)
    }

    /// A type of this instance, as the IR has it.
    pub fn lowered(&mut self, ty: &Ty) -> ir::Ty {
        self.program.ty(ty, self.context)
    }

    /// Whether a type is the library's of this name.
    pub(super) fn is_lang(&self, ty: &Ty, name: &str) -> bool {
        ty.adt().is_some_and(|id| self.world.is_lang(id, name))
    }
}
