//! A unit, which is one macro invocation, and its items.

use crate::{Adt, Block, Check, ConstId, Expr, FnId, Kept, Pos, Privacy, Source, Ty, Value, VarId};

#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// The module's or function's name; for a block, that of its first item.
    pub name: String,
    pub docs: Vec<String>,
    pub pos: Pos,
    /// The unit's own source, then one for each unit that it imports.
    pub sources: Vec<Source>,
    /// A unit that it imports, at any remove, imports it in turn.
    pub is_in_cycle: bool,
    pub pointer_bits: u32,
    /// No value has more than 2^56 bytes, as no processor addresses more. Rust's own limit is `isize::MAX`.
    pub has_real_lengths: bool,
    /// Anything unproven is an error.
    pub strict: bool,
    /// Calls inside the unit check `requires` even where they are proven.
    pub defensive: bool,
    pub adts: Vec<Adt>,
    pub consts: Vec<Const>,
    pub functions: Vec<Function>,
    pub privacy: Privacy,
}

/// An item's name with the modules, and for a method the type, around it. The unit's own module comes first.
pub type Path = Vec<Segment>;

#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// Without any `r#`.
    pub name: String,
    pub args: Vec<GenericArg>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum GenericArg {
    Type(Ty),
    Const(Value),
    /// An unknown constant.
    Unknown(ConstId),
}

#[derive(Clone, Debug)]
pub struct Const {
    /// Empty for a borrowed literal such as `&[1, 2]`, which lives as long as the program.
    pub path: Path,
    pub ty: Ty,
    /// It owns no heap but empty `Vec`s.
    pub value: Value,
    /// The prover takes it to be any one value of its type, the same in all functions, and nothing is folded from it.
    /// For a const parameter, `value` is `Missing`. For a setting such as `cfg!(debug_assertions)`, it is the value in
    /// this build, which the C and the evaluator's calls use.
    pub is_unknown: bool,
    /// A `static` that holds cells: one object for the whole program, of which `value` is only the first. It is unknown too.
    pub is_static: bool,
    pub public: bool,
    pub docs: Vec<String>,
    pub pos: Pos,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub path: Path,
    pub docs: Vec<String>,
    /// The function's name in the source.
    pub pos: Pos,
    pub access: Access,
    pub annotations: Annotations,
    pub vars: Vec<Var>,
    /// A parameter that holds a mutable borrow is never changed itself, so `ensures` can read through it.
    pub params: Vec<VarId>,
    /// Has the return type. Only `ensures` names it.
    pub result: VarId,
    pub checks: Vec<CheckInfo>,
    /// One for each conjunct, struct invariants first.
    pub requires: Vec<Check>,
    /// One for each conjunct. They name `result`, `Old` parameters, and parameters that are never changed themselves.
    pub ensures: Vec<Check>,
    /// Has a `#[decreases]`, which is checks in its body.
    pub has_measure: bool,
    /// Empty until the prover has inferred invariants of private fields.
    pub kept: Kept,
    pub body: Body,
}

/// Who can call a function.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    /// Only this unit's direct calls, which are all in view, and pointers that the unit makes to it.
    #[default]
    Internal,
    /// Anyone, through an entry that checks the `requires`.
    Entry,
    /// A second copy of an internal function, with an entry for plain Rust inside the unit's module, such as its
    /// tests. It is left out of the header and the report, and nothing in it needs to be proven.
    Twin,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    /// Not lowered: the front end is still at work, or has reported an error.
    #[default]
    Missing,
    Code(Block),
    /// A spec function. If it is recursive, its definition means nothing until `termination` is proven, which must be
    /// done without assuming the definitions of the functions in its cycle.
    Spec {
        value: Expr,
        termination: Vec<Check>,
    },
    /// Existing C, by its symbol. Its `ensures` are checked after each call.
    Foreign(String),
    /// An entry of another unit, which vouches for the `ensures`. `hash` tells that unit's symbols from all others.
    /// `checks` describes the contract alone, and is not part of this unit's report.
    Imported {
        hash: String,
    },
    /// Code of which only the signature and contract are known. It may answer differently each time, write through each
    /// `&mut` and to any cell, call the unit's entries, or panic. Its `ensures` are checked after each call.
    Opaque(Supplier),
}

/// Whose code an opaque body is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supplier {
    /// A method of a type parameter, or a closure that is passed in. `panics(never)` means "unless this does".
    Caller,
    /// Plain Rust that the unit's author chose.
    Plain,
}

#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// `#[panics(never)]`
    pub never_panics: Option<Pos>,
    /// `#[mem(no_alloc)]`
    pub no_alloc: Option<Pos>,
    /// A call for which Rust's library may allocate, though its C does not.
    pub allocates_in_rust: Option<Pos>,
    /// `#[caps(..)]`, with the foreign functions that may be reached.
    pub caps: Option<(Pos, Vec<FnId>)>,
    /// `#[terminates]`
    pub terminates: Option<Pos>,
    /// Each `#[complexity(..)]`: its own, and that of its trait's declaration.
    pub complexity: Vec<Complexity>,
    /// Each `#[example(..)]`, as an internal function with no parameters that returns whether it holds.
    pub examples: Vec<FnId>,
    /// The function is such an example, or computes a constant: it is run while compiling, not proven or emitted.
    pub compile_time: bool,
    /// It is proven and reported, but has no C, and no function with C refers to it.
    pub proof_only: bool,
    /// It stands for code of a caller's type behind a `dyn`. No pointer to a `dyn` crosses to C, so it has no C, and in the
    /// C of others a call of it is never reached.
    pub is_stranger: bool,
    /// It is an instance for all types that nothing needs. What is unproven in it is no error, but keeps Rust from using
    /// its item with any but the listed types.
    pub is_optional: bool,
    /// `#[lemma]`: neither it nor a call of it has code. So its checks, and its `requires` at a call, must be proven.
    pub is_lemma: bool,
    /// `#[opaque]`: callers know only its contract, and only lemmas know what it is worth in a clause.
    pub is_opaque: bool,
    /// It is a written `Drop`, which a panic may call with any state.
    pub is_drop: bool,
    /// It is generic, and an instance of it also checks the written invariants of its generic arguments.
    pub may_owe_more: bool,
    /// It is a spec function that the source does not have.
    pub is_derived: bool,
    /// It is the library's, and known by its contract alone. It ends, no check in it can fail, and no report lists it.
    pub is_trusted: bool,
    /// It is foreign, and `stipula_hardware.h` defines it. It is no part of the unit's report.
    pub is_runtime: bool,
    /// `#[unchecked_entry]`: a second entry, with `_unchecked` after its name, skips the `requires`.
    pub unchecked_entry: bool,
    /// `#[inline(always)]` is `Some(true)`, `#[inline(never)]` is `Some(false)`.
    pub inline: Option<bool>,
}

/// What stands in `O(..)`, as a sum of products.
#[derive(Clone, Debug)]
pub struct Complexity {
    pub pos: Pos,
    pub products: Vec<Vec<Factor<Expr>>>,
}

/// A size or its logarithm. As an `Expr`, it is a clause-language integer over the parameters on entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Factor<T> {
    pub is_log: bool,
    pub size: T,
}

#[derive(Clone, Debug)]
pub struct Var {
    /// Not unique: Rust shadows. A temporary is named for what it holds.
    pub name: String,
    pub ty: Ty,
    /// Made by the front end, so the source does not know its name.
    pub temporary: bool,
    pub pos: Pos,
}

/// What the report and a trap say of an obligation.
#[derive(Clone, Debug)]
pub struct CheckInfo {
    pub kind: CheckKind,
    /// The clause or the operation; for a `CallSite`, the call.
    pub pos: Pos,
    /// The source text of the clause or operation; for a `CallSite`, of the callee's clause.
    pub text: String,
    /// For a direct `CallSite`: the callee, and the index of the clause in its `requires`.
    pub callee: Option<(FnId, usize)>,
    /// For `Bounds`: it is that of `a[i]` or `a[i..j]`, and not of a method.
    pub is_indexing: bool,
    /// It holds for a reason that the IR does not show: rustc has computed it, or the library's own tests prove it. The
    /// prover assumes it, and no report lists it.
    pub is_given: bool,
    /// It is given because the operation after it traps by itself, so not even an audit makes it.
    pub is_implied: bool,
    /// It can fail only after 2^64 rounds of a loop. If it is open it stays, but is no fault of the function.
    pub is_remote: bool,
    /// As with a `requires` on entry, it rests on what happened outside the call, and there is nothing to prove.
    pub is_boundary: bool,
    /// Rust's own version of the operation does not make it, so only the C can.
    pub is_only_in_c: bool,
    /// The message of a `panic!` or `assert!`, or what else there is to say of a failure.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CheckKind {
    Requires,
    Ensures,
    CallSite,
    Invariant,
    Decreases,
    Assert,
    Bounds,
    Overflow,
    Division,
    Shift,
    Panic,
}

impl CheckInfo {
    pub fn new(kind: CheckKind, pos: Pos, text: String, message: Option<String>) -> CheckInfo {
        CheckInfo {
            kind,
            pos,
            text,
            callee: None,
            is_indexing: false,
            is_given: false,
            is_implied: false,
            is_remote: false,
            is_boundary: false,
            is_only_in_c: false,
            message,
        }
    }
}

impl CheckKind {
    /// The `clause` field of `discharge.json`.
    pub fn name(self) -> &'static str {
        match self {
            CheckKind::Requires => "requires",
            CheckKind::Ensures => "ensures",
            CheckKind::CallSite => "call_site",
            CheckKind::Invariant => "invariant",
            CheckKind::Decreases => "decreases",
            CheckKind::Assert => "assert",
            CheckKind::Bounds => "bounds",
            CheckKind::Overflow => "overflow",
            CheckKind::Division => "division",
            CheckKind::Shift => "shift",
            CheckKind::Panic => "panic",
        }
    }
}

impl Function {
    pub fn var(&self, id: VarId) -> Expr {
        Expr::new(crate::ExprKind::Var(id), self.vars[id.0].ty.clone())
    }

    /// Its symbol, if it `is_runtime`.
    pub fn runtime_symbol(&self) -> Option<&str> {
        if let (Body::Foreign(symbol), true) = (&self.body, self.annotations.is_runtime) { Some(symbol) } else { None }
    }

    /// Whether the C may have a routine for it.
    pub fn is_emitted(&self) -> bool {
        !self.annotations.compile_time && !self.annotations.proof_only && !self.annotations.is_lemma
    }

    pub fn has_contract(&self) -> bool {
        !self.requires.is_empty() || !self.ensures.is_empty()
    }

    /// Whether its docs have a section with the heading `Panics`.
    pub fn documents_panics(&self) -> bool {
        let headings = self.docs.iter().flat_map(|text| text.lines()).filter_map(|line| line.trim().strip_prefix('#'));
        headings.into_iter().any(|heading| heading.trim_start_matches('#').trim().to_lowercase().starts_with("panic"))
    }

    /// Whether it is plain Rust that the C calls: through a thunk, or as a function that the C's user supplies.
    pub fn is_supplied(&self) -> bool {
        self.is_emitted() && matches!(self.body, Body::Opaque(Supplier::Plain))
    }

    pub fn return_type(&self) -> &Ty {
        &self.vars[self.result.0].ty
    }

    /// The type of a pointer to it.
    pub fn pointer_type(&self) -> Ty {
        let params = self.params.iter().map(|param| self.vars[param.0].ty.clone());
        Ty::FnPtr(params.collect(), self.return_type().clone().into())
    }
}

impl Unit {
    pub fn function_ids(&self) -> impl Iterator<Item = FnId> + use<> {
        (0..self.functions.len()).map(FnId)
    }

    /// Whether a check of a function is in a lemma, or at a call of one.
    pub fn is_of_a_lemma(&self, function: FnId, check: &CheckInfo) -> bool {
        check
            .callee
            .iter()
            .map(|(callee, _)| callee)
            .chain([&function])
            .any(|id| self.functions[id.0].annotations.is_lemma)
    }

    pub fn text(&self, pos: Pos) -> String {
        self.sources.get(pos.file as usize).map(|source| source.text(pos)).unwrap_or_default()
    }

    /// Whether a position is in this unit's own text.
    pub fn is_own(&self, pos: Pos) -> bool {
        self.sources.get(pos.file as usize).is_none_or(|source| source.hash.is_empty())
    }

    /// What the program says when a check fails, in C and in Rust alike.
    pub fn failure_message(&self, function: FnId, check: crate::CheckId) -> String {
        self.failure_of(function, &self.functions[function.0].checks[check.0])
    }

    pub fn failure_of(&self, function: FnId, check: &CheckInfo) -> String {
        self.failure_in(&self.function_name(function), check)
    }

    pub fn failure_in(&self, function: &str, check: &CheckInfo) -> String {
        let callee = check.callee.map(|(callee, _)| format!(" of {}", self.path_name(&self.functions[callee.0].path)));
        let message = check.message.as_deref().map(|message| format!(": {}", shortened(message)));
        format!(
            "{} check failed: `{}`{} in {} at {}:{}{}",
            check.kind.name(),
            shortened(&check.text),
            callee.unwrap_or_default(),
            shortened(function),
            self.sources.get(check.pos.file as usize).map_or("", |source| &source.file),
            check.pos.line,
            message.unwrap_or_default(),
        )
    }

    /// As in `uart::Ring<4>::push`.
    pub fn path_name(&self, path: &[Segment]) -> String {
        path.iter().map(|segment| self.segment_name(segment)).collect::<Vec<_>>().join("::")
    }

    /// Its name without its modules, or its value if it has no name.
    pub fn constant_name(&self, id: ConstId) -> String {
        let Const { path, value, ty, .. } = &self.consts[id.0];
        path.last().map_or_else(|| self.show_value(value, ty), |last| self.segment_name(last))
    }

    pub fn segment_name(&self, segment: &Segment) -> String {
        let name = |arg: &GenericArg| -> String {
            match arg {
                GenericArg::Type(ty) => self.type_name(ty),
                GenericArg::Const(Value::Int(value)) => value.to_string(),
                GenericArg::Const(value) => (*value == Value::Bool(true)).to_string(),
                GenericArg::Unknown(id) => self.constant_name(*id),
            }
        };
        if segment.args.is_empty() {
            return segment.name.clone();
        }
        format!("{}<{}>", segment.name, segment.args.iter().map(name).collect::<Vec<_>>().join(", "))
    }
}

/// The most characters of a clause or message that a trap repeats. With four bytes to each, the whole stays within
/// what C99 promises of a string.
const LONGEST_QUOTE: usize = 300;

fn shortened(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(LONGEST_QUOTE).collect();
    start.replace('\0', "\\0") + if chars.next().is_some() { "..." } else { "" }
}
