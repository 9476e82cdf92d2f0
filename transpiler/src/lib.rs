//! From the IR and its verdicts to C, and the build of that C.
//!
//! `prepare` turns functions and their contracts into routines of `code`, `tidy` makes those read well, `tune` adds
//! faster copies, and `emit` translates all to the syntax tree of `c`, whose printer makes the text. `names` makes every
//! identifier.
//!
//! # The boundary to Rust
//!
//! In memory, scalars are as in Rust, and a `char` is a `u32`. An array is its elements. A tuple or struct is a C
//! struct of its fields in order. An enum is its tag, holding the discriminant, and if any variant has fields, a struct
//! of the tag and a union of one struct for each such variant. A reference to a slice or `str` is `{pointer, length}`,
//! any other a pointer; a `Vec` is `{pointer, length, capacity}`, and owns nothing while its capacity is 0. A `fn`
//! pointer is `{call, context}`. Types of size 0, and fields, parameters and results of such types, do not exist in C.
//! That is the documented layout. [`abi::Layouts`] says which types have another: of those that cross, only the ones that
//! the IR marks `is_compact`.
//!
//! The glue is compiled for Rust callers alone. It includes the unit's source, and defines `stp_<hash>_f<n>` for each
//! function `n` with an entry or a pointer to it, and `stp_<hash>_u<n>` for an unchecked entry. These take and return
//! by value integers up to 64 bits, floats, `bool`, `char` and thin references. A slice or `str` reference parameter
//! is two, pointer and length. Any other parameter is a pointer to the value, which the callee then owns; any other
//! result is written through a last parameter.
//!
//! A `fn` pointer's `call` takes `context`, then its arguments as the glue does. For a function `n` of the unit,
//! `call` is `stp_<hash>_p<n>` and `context` is null.
//!
//! For a plain function `n` that the C calls, Rust defines `stp_<hash>_t<n>`, which takes its arguments as the glue does.
//!
//! Rust defines `stp_<hash>_trap(const char *message, size_t len)`, which does not return, and, if `Output::allocates`,
//! `void *stp_<hash>_realloc(void *old, size_t old_bytes, size_t new_bytes, size_t align)`, which allocates when
//! `old_bytes` is 0, frees when `new_bytes` is 0, and does not return when memory runs out. With that comes
//! `void *stp_<hash>_zeroed(size_t bytes, size_t align)`, which allocates zeros. The glue declares all as
//! hidden, so that of two shared libraries with the same unit, each calls its own.

pub mod abi;
pub mod build;
mod c;
mod code;
mod emit;
mod exprs;
mod interval;
pub mod layout;
mod linear;
pub mod machine;
mod names;
mod prepare;
mod tidy;
mod tune;

use code::{Program, Role, Routine, Stage};
use std::collections::BTreeMap;
use std::ops::Range;
use stipula_ir::{CheckId, FnId, Pos, Proof, Unit};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Tells this unit's symbols from all others in a Rust program. It occurs in the glue alone.
    pub hash: String,
    pub line_directives: bool,
    /// Keeps every check, and says so loudly if a proven one fails.
    pub audit: bool,
    /// Leaves every loop as the source has it.
    pub plain: bool,
    /// Spells the C as MISRA C asks, wherever that keeps its meaning.
    pub misra: bool,
    /// A failed check is told by a number, from this one on, and its message is left out of the C.
    pub first_site: Option<usize>,
    /// Frees what a trap unwinds past in the way that Microsoft's compiler needs.
    pub guards: bool,
    /// Panics if a pass leaves ill-formed code. A fault there is ours, so users' builds skip this.
    pub validate: bool,
    /// How Rust lays out data. With it, the glue makes the C compiler agree or fail.
    pub data_model: Option<layout::DataModel>,
}

#[derive(Clone, Debug, Default)]
pub struct Output {
    /// The files' name, before `.c` and `.h`.
    pub stem: String,
    pub source: String,
    pub header: String,
    pub glue: String,
    /// The code needs the heap, for a `Vec` or for a run-time check.
    pub allocates: bool,
    /// A tuned copy computes with floats.
    pub computes_floats: bool,
    /// For each function, the C name of its entry or else of its body, if the source has either.
    pub names: Vec<Option<String>>,
    /// The bytes of `source` that each C definition takes. A function may have several.
    pub definitions: Vec<(FnId, Range<usize>)>,
    /// The message and the position of each check that is left.
    pub traps: Vec<(String, Pos)>,
    /// With [`Options::first_site`], the number of each message.
    pub sites: BTreeMap<String, usize>,
    /// The C functions that a call through a `fn` pointer may run, if the unit made that pointer.
    pub pointer_targets: Vec<String>,
    /// The C functions that the header declares.
    pub entries: Vec<String>,
}

/// The name and text of each runtime header that the generated code includes.
pub fn runtime_files() -> &'static [(&'static str, &'static str)] {
    stipula_runtime_c::FILES
}

pub fn emit(unit: &Unit, proof: &Proof, options: &Options) -> Output {
    let unit = &*unit.without_ghosts();
    let (unit, proof) = &prepare::with_invariants_required(unit, proof);
    let mut program = prepare::prepare(unit, proof, options.audit);
    let calls = tidy::Calls::of(&program);
    let pass = |program: &mut Program, name: &str, stage: Stage, f: &dyn Fn(&mut Routine)| {
        for at in 0..program.routines.len() {
            f(&mut program.routines[at]);
            if options.validate {
                code::insist(program, &program.routines[at], stage, name);
            }
        }
    };
    pass(&mut program, "prepare", Stage::Prepared, &|_| {});
    pass(&mut program, "settle", Stage::Prepared, &|routine| tidy::settle(unit, &calls, routine));
    // An audit doubts the proofs, so it takes no hint from them. A small machine has no use for the rest.
    if !options.audit && !options.plain && !options.misra && unit.pointer_bits >= 64 {
        tune::tune(&mut program, &calls, options.validate);
    }
    pass(&mut program, "nest", Stage::Nested, &|routine| match routine.role {
        Role::Tuned(_) => tidy::nest_returned(unit, routine),
        _ => tidy::nest(unit, &calls, routine),
    });
    pass(&mut program, "spread", Stage::Nested, &|routine| tidy::spread(unit, routine));
    emit::files(&program, proof, options)
}

/// For each function, the checks that remain in it and need the heap: for a copy of an `old` slice or `Vec`, or for a
/// very wide number.
pub fn heap_checks(unit: &Unit, proof: &Proof) -> Vec<Vec<CheckId>> {
    let unit = &*unit.without_ghosts();
    let (checking, proof) = &prepare::with_invariants_required(unit, proof);
    let mut found = prepare::heap_checks(&prepare::prepare(checking, proof, false));
    found.iter_mut().zip(&unit.functions).for_each(|(own, function)| own.retain(|it| it.0 < function.checks.len()));
    found
}
