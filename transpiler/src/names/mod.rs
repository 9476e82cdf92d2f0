//! Every C identifier, and why no two collide.
//!
//! - An item is named by its path, with `_` between the parts: `uart::Ring<4>::push` is `uart_Ring_4_push`. Where two
//!   items that other units can see would get one name, both join their parts with `__` instead. So such a name depends
//!   on its own path alone, or else a caller's guess at it fails to link. A private item gives way, and takes a
//!   number.
//! - What the runtime defines, and each type that is known by its structure, begins with `stp_` or `STP_`. No other
//!   name does.
//! - A name that C, C++ or the standard library has taken gets `_` after it, and one that begins as reserved names do
//!   gets `r` before it. A character outside ASCII becomes `_u` and its code.
//! - A variable hides no other name, so one that shadows in Rust takes a number.

mod locals;
mod reserved;

use crate::abi::{self, has_entry};
use crate::code::*;
use crate::layout::Layouts;
use reserved::{is_keyword, is_library_name};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The members of the structs that stand for slices, `Vec`s, enums and `fn` pointers.
const MEMBERS: [&str; 10] = ["content", "ptr", "len", "capacity", "tag", "as", "call", "context", "high", "low"];

/// In characters: the longest second name of a `Result` that spells out its types, and the least that one must save.
const LONGEST_RESULT: usize = 32;
const LEAST_SAVING: usize = 4;

#[derive(Default)]
pub struct Names {
    pub routines: Vec<String>,
    /// The `call` of a pointer to each function.
    pub indirect: BTreeMap<FnId, String>,
    pub consts: Vec<String>,
    /// For each struct or enum, and each of its variants.
    pub members: Vec<Vec<Members>>,
    /// For the types that a unit declares, or `core` apart from `Option` and `Result`.
    adts: BTreeMap<AdtId, String>,
    tags: BTreeMap<(AdtId, usize), String>,
    /// The second names of `Result`s.
    short: BTreeMap<AdtId, String>,
    compact: BTreeSet<Ty>,
    taken: HashSet<String>,
}

/// The names of the members that hold one variant.
pub struct Members {
    /// The member beside the tag: `Some` has `some`.
    pub payload: String,
    pub fields: Vec<String>,
}

/// What is given a name at file scope.
#[derive(Clone, Copy)]
enum Named {
    Routine(usize),
    Indirect(FnId),
    Const(usize),
    Adt(AdtId),
    Short(AdtId),
    Tag(AdtId, usize),
}

struct Claim {
    named: Named,
    parts: Vec<String>,
    is_shared: bool,
}

impl Names {
    pub fn new(program: &Program, layouts: &Layouts) -> Names {
        let unit = program.unit;
        let mut names = Names {
            routines: vec![String::new(); program.routines.len()],
            consts: vec![String::new(); unit.consts.len()],
            members: unit.adts.iter().map(members).collect(),
            compact: layouts.compact_types().cloned().collect(),
            ..Names::default()
        };
        names.name_foreign(program);
        let mut claims = [type_claims(unit), routine_claims(program), const_claims(unit), result_claims(unit)]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>();
        claims.sort_by_key(|claim| !claim.is_shared);
        let mut shared = HashMap::<String, usize>::new();
        for claim in claims.iter().filter(|claim| claim.is_shared) {
            *shared.entry(claim.parts.join("_")).or_default() += 1;
        }
        // A macro would replace a member's name too.
        let fields =
            names.members.iter().flatten().flat_map(|members| members.fields.iter().chain([&members.payload])).cloned();
        let members: HashSet<String> = fields.chain(MEMBERS.map(String::from)).collect();
        for Claim { named, parts, is_shared } in claims {
            let plain = parts.join("_");
            let is_contested = is_shared && shared[&plain] > 1;
            let name = file_scope(&if is_contested { parts.join("__") } else { plain });
            let is_hidden = matches!(named, Named::Const(_)) && members.contains(&name);
            let name = names.take(if is_hidden { name + "_" } else { name });
            names.record(named, name);
        }
        names
    }

    /// A foreign function keeps its symbol as its name, unless C knows that name with a type of its own.
    fn name_foreign(&mut self, program: &Program) {
        for (index, routine) in program.routines.iter().enumerate().filter(|(_, routine)| routine.role == Role::Foreign)
        {
            if let Body::Foreign(symbol) = &program.unit.functions[routine.source.0].body {
                self.routines[index] = self.take(file_scope(symbol));
            }
        }
    }

    fn take(&mut self, name: String) -> String {
        let name = (1..).map(|number| numbered(&name, number)).find(|name| !self.taken.contains(name)).unwrap_or(name);
        self.taken.insert(name.clone());
        name
    }

    fn record(&mut self, named: Named, name: String) {
        match named {
            Named::Routine(index) => self.routines[index] = name,
            Named::Const(index) => self.consts[index] = name,
            Named::Indirect(id) => _ = self.indirect.insert(id, name),
            Named::Adt(id) => _ = self.adts.insert(id, name),
            Named::Short(id) => _ = self.short.insert(id, name),
            Named::Tag(id, variant) => _ = self.tags.insert((id, variant), name),
        }
    }

    /// The name of a struct or typedef.
    pub fn of_type(&self, unit: &Unit, ty: &Ty) -> String {
        match ty {
            Ty::Adt(id) if self.adts.contains_key(id) => self.adts[id].clone(),
            _ => format!("stp_{}", self.described(unit, ty)),
        }
    }

    /// The name under which the code mentions a type, if not that of its definition.
    pub fn short(&self, ty: &Ty) -> Option<&String> {
        if let Ty::Adt(id) = ty { self.short.get(id) } else { None }
    }

    /// Another unit may have the same type in the documented layout.
    fn described(&self, unit: &Unit, ty: &Ty) -> String {
        let inner = |part: &Ty| self.described(unit, part);
        match ty {
            Ty::Adt(id) if let Some(name) = self.adts.get(id) => name.clone(),
            _ if self.compact.contains(ty) => format!("compact_{}", structure(unit, ty, &inner)),
            _ => structure(unit, ty, &inner),
        }
    }

    /// The name of a function that does `job` for values of a type.
    pub fn helper(&self, unit: &Unit, ty: &Ty, job: &str) -> String {
        format!("stp_{}_{job}", self.short(ty).cloned().unwrap_or_else(|| self.described(unit, ty)))
    }

    pub fn tag(&self, unit: &Unit, id: AdtId, variant: usize) -> String {
        let built_in = || format!("STP_{}", unit.adts[id.0].variants[variant].name.to_uppercase());
        self.tags.get(&(id, variant)).cloned().unwrap_or_else(built_in)
    }
}

fn type_claims(unit: &Unit) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (index, adt) in unit.adts.iter().enumerate().filter(|(_, adt)| !is_built_in(adt)) {
        let (id, parts) = (AdtId(index), path_parts(unit, &adt.path));
        for (variant, Variant { name, .. }) in adt.variants.iter().enumerate().filter(|_| adt.tag.is_some()) {
            claims.push(Claim { named: Named::Tag(id, variant), parts: with(&parts, name), is_shared: true });
        }
        claims.push(Claim { named: Named::Adt(id), parts, is_shared: true });
    }
    claims
}

fn routine_claims(program: &Program) -> Vec<Claim> {
    let unit = program.unit;
    let mut claims = Vec::new();
    for (index, routine) in program.routines.iter().enumerate() {
        let (function, mut parts) = match routine.role {
            Role::Absent => continue,
            Role::Foreign if !unit.functions[routine.source.0].is_supplied() => continue,
            Role::Helper(job, id) => {
                let parts = vec![describe(unit, &Ty::Adt(id)), format!("{job:?}").to_lowercase()];
                claims.push(Claim { named: Named::Routine(index), parts, is_shared: false });
                continue;
            }
            _ => (&unit.functions[routine.source.0], path_parts(unit, &unit.functions[routine.source.0].path)),
        };
        if function.access == Access::Twin {
            parts.push("twin".into());
        }
        match routine.role {
            Role::Unchecked => parts.push("unchecked".into()),
            Role::Trusting => parts.push("trusting".into()),
            Role::Tuned(_) => parts.push("tuned".into()),
            Role::Main if matches!(function.body, Body::Foreign(_) | Body::Opaque(_)) && !has_entry(function) => {
                parts.push("checked".into())
            }
            Role::Spec => {
                let narrowed =
                    function.params.iter().filter(|param| function.vars[param.0].ty != routine.vars[param.0].ty);
                parts.extend(narrowed.map(|param| unit.type_name(&routine.vars[param.0].ty)));
            }
            _ => {}
        }
        claims.push(Claim { named: Named::Routine(index), parts, is_shared: program.is_external(routine) });
    }
    for id in unit.pointer_targets() {
        let parts = with(&path_parts(unit, &unit.functions[id.0].path), "indirect");
        claims.push(Claim { named: Named::Indirect(id), parts, is_shared: false });
    }
    claims
}

fn const_claims(unit: &Unit) -> Vec<Claim> {
    let claim = |(index, constant): (usize, &Const)| {
        let parts = match constant.path[..] {
            [] => vec![unit.name.clone(), "literal".into()],
            _ => path_parts(unit, &constant.path),
        };
        Claim { named: Named::Const(index), parts, is_shared: constant.public }
    };
    unit.consts.iter().enumerate().map(claim).collect()
}

/// `Result<Frame, Error>` in the unit `frame` is `frame_Result_Frame`, as under Rust's usual alias. If even that is long,
/// the type is named after the first function that returns it.
fn result_claims(unit: &Unit) -> Vec<Claim> {
    fn brief(unit: &Unit, ty: &Ty) -> String {
        match ty {
            Ty::Adt(id) if let Some(last) = unit.adts[id.0].path.last().filter(|_| !is_built_in(&unit.adts[id.0])) => {
                path_parts(unit, std::slice::from_ref(last)).join("_")
            }
            _ => structure(unit, ty, &|part| brief(unit, part)),
        }
    }
    let length = |parts: &[String]| parts.join("_").len();
    let claim = |id: AdtId| {
        let ty = Ty::Adt(id);
        let [ok, error] = [0, 1].map(|variant| brief(unit, unit.fields(&ty, variant)[0]));
        let mut parts = vec![unit.name.clone(), "Result".into(), ok];
        parts.extend((error != "Error").then_some(error));
        if length(&parts) > LONGEST_RESULT {
            let returning = unit.functions.iter().filter(|it| abi::signature(it).last() == Some(&ty));
            let first = returning.min_by_key(|function| (function.access != Access::Entry, function.pos))?;
            parts = with(&path_parts(unit, &first.path), "result");
        }
        let is_shorter = length(&parts) + LEAST_SAVING <= describe(unit, &ty).len();
        is_shorter.then_some(Claim { named: Named::Short(id), parts, is_shared: false })
    };
    (0..unit.adts.len()).map(AdtId).filter(|id| unit.adts[id.0].origin == Origin::Result).filter_map(claim).collect()
}

fn is_built_in(adt: &Adt) -> bool {
    matches!(adt.origin, Origin::Option | Origin::Result)
}

fn with(parts: &[String], last: &str) -> Vec<String> {
    parts.iter().cloned().chain([last.to_owned()]).collect()
}

fn path_parts(unit: &Unit, path: &[Segment]) -> Vec<String> {
    let argument = |arg: &GenericArg| match arg {
        GenericArg::Unknown(id) => unit.constant_name(*id),
        GenericArg::Type(ty) => describe(unit, ty),
        GenericArg::Const(Value::Int(value)) => value.to_string().replace('-', "minus"),
        GenericArg::Const(value) => (*value == Value::Bool(true)).to_string(),
    };
    path.iter()
        .flat_map(|segment| [segment.name.clone()].into_iter().chain(segment.args.iter().map(argument)))
        .collect()
}

fn describe(unit: &Unit, ty: &Ty) -> String {
    structure(unit, ty, &|part| describe(unit, part))
}

/// A type in prefix notation, in which each word has a fixed or stated number of operands. `inner` describes those.
fn structure(unit: &Unit, ty: &Ty, inner: &dyn Fn(&Ty) -> String) -> String {
    let of = |word: String, types: &mut dyn Iterator<Item = &Ty>| types.fold(word, |text, ty| text + "_" + &inner(ty));
    let around = |word: String, part: &Ty| of(word, &mut [part].into_iter());
    match ty {
        Ty::Tuple(fields) if fields.is_empty() => "unit".into(),
        Ty::Tuple(fields) => of(format!("tuple{}", fields.len()), &mut fields.iter()),
        Ty::Array(element, len) => around(format!("array{len}"), element),
        Ty::Slice(element) => around("slice".into(), element),
        Ty::Cell(content) => around("cell".into(), content),
        Ty::Vec(element) => around("vec".into(), element),
        Ty::Ref(Mutability::Mutable, pointee) => around("mut".into(), pointee),
        Ty::Ref(_, pointee) if matches!(**pointee, Ty::Slice(_) | Ty::Str) => inner(pointee),
        Ty::Ref(_, pointee) => around("ref".into(), pointee),
        Ty::FnPtr(params, result) => of(format!("fn{}", params.len()), &mut params.iter().chain([&**result])),
        Ty::Adt(id) => {
            let adt = &unit.adts[id.0];
            let mut payloads = adt.variants.iter().flat_map(|variant| &variant.fields).map(|field| &field.ty);
            match adt.origin {
                Origin::Option => of("option".into(), &mut payloads),
                Origin::Result => of("result".into(), &mut payloads),
                _ => spelled(&path_parts(unit, &adt.path).join("_")),
            }
        }
        _ => unit.type_name(ty),
    }
}

/// With only the characters of a C identifier.
fn spelled(name: &str) -> String {
    let spell = |next: char| match next {
        _ if next.is_ascii_alphanumeric() => next.to_string(),
        _ if next.is_ascii() => "_".into(),
        _ => format!("_u{:04x}", u32::from(next)),
    };
    name.chars().map(spell).collect()
}

/// A name for a variable, a member or a label.
pub fn identifier(name: &str) -> String {
    let name = spelled(name);
    let is_reserved_start = match name.as_bytes() {
        [b'_', b'_' | b'A'..=b'Z', ..] => true,
        _ => ["stp_", "STP_", "STIPULA_"].iter().any(|start| name.starts_with(start)),
    };
    match name.as_bytes() {
        [] | [b'0'..=b'9', ..] => format!("_{name}"),
        _ if is_reserved_start => format!("r{name}"),
        _ if is_keyword(&name) => name + "_",
        _ => name,
    }
}

fn file_scope(name: &str) -> String {
    match identifier(name) {
        name if name.starts_with('_') => format!("r{name}"),
        name if is_library_name(&name) => name + "_",
        name => name,
    }
}

pub fn numbered(name: &str, number: usize) -> String {
    if number == 1 { name.to_owned() } else { format!("{}_{number}", name.strip_suffix('_').unwrap_or(name)) }
}

/// Distinct names, in order, for the members of one struct.
fn distinct<'a>(wanted: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut scope = Names::default();
    wanted.into_iter().map(|name| scope.take(identifier(name))).collect()
}

fn members(adt: &Adt) -> Vec<Members> {
    let fields = adt.variants.iter().map(|variant| distinct(variant.fields.iter().map(|field| &*field.name)));
    payload_names(adt).into_iter().zip(fields).map(|(payload, fields)| Members { payload, fields }).collect()
}

fn payload_names(adt: &Adt) -> Vec<String> {
    let snake_case = |name: &str| {
        let letters = name.chars().zip([' '].into_iter().chain(name.chars()));
        let part = |(next, last): (char, char)| {
            [(next.is_uppercase() && last.is_lowercase()).then_some('_'), Some(next.to_ascii_lowercase())]
        };
        letters.flat_map(part).flatten().collect::<String>()
    };
    let names: Vec<String> = adt.variants.iter().map(|variant| snake_case(&variant.name)).collect();
    distinct(["tag"].into_iter().chain(names.iter().map(String::as_str))).split_off(1)
}

/// The name of a unit's files. It is that of no standard or runtime header, which it would hide.
pub fn stem(unit: &Unit) -> String {
    let name = spelled(&unit.name);
    if reserved::is_header(&name.to_lowercase()) { name + "_unit" } else { name }
}

/// The symbol, in a Rust program, of an item that the unit with `hash` exports. Importers derive the same.
pub fn linked(unit: &Unit, hash: &str, path: &[Segment]) -> String {
    let parts = path_parts(unit, path).into_iter().map(|part| spelled(&part));
    parts.fold(format!("stp_{hash}_c"), |symbol, part| format!("{symbol}{}{part}", part.len()) + "_")
}
