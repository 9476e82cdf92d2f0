//! `fn` pointers. The code that calls through one depends on its signature, so each unit makes its own.

use super::{Layout, give_up};

/// The C form. A Rust function is its thunk, with the function as the context; a unit's function has no context.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FunctionPointer {
    pub call: *const (),
    pub context: *const (),
}

impl FunctionPointer {
    pub const LAYOUT: Layout = Layout::whole::<fn(), FunctionPointer>();
}

pub fn unknown_function() -> ! {
    give_up(&"a pointer to a function of one unit through the types of another")
}
