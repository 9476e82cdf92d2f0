//! Compares what we take each call in the corpus to mean with what rustc takes it to mean: the callee, its generic
//! arguments, and the types of the arguments and the result.
//!
//! rustc gets the author's text without its contracts, and none of our reading. Each token has a line of its own there, so
//! that a span in the MIR names it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use stipula_driver::bridge::{self, Outcome};
use stipula_frontend::names::{Def, DefId, OWN};
use stipula_frontend::tree::{BodyId, ExprKind, Use, UseForm};
use stipula_frontend::types::{Head, Ty};
use stipula_frontend::{Import, Input, Package, Packages, Reading, Settings, World};
use stipula_ir::Pos;
use stipula_syntax::ast::Generics;
use stipula_syntax::{Kind, Token};

/// A program's number, and the line and column at which a callee's name ends.
type Site = (usize, (u32, u32));

/// Paths have no modules but those of the program, and types no lifetimes. `_` stands for what one side does not say.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Call {
    callee: String,
    /// Those of the arguments, then that of the result.
    types: Vec<String>,
}

type Calls = BTreeMap<Site, BTreeSet<Call>>;

struct OneFile(Package);

impl Packages for OneFile {
    fn current(&self) -> Option<Package> {
        Some(self.0.clone())
    }

    fn dependency(&self, _: &Package, _: &str) -> Option<Package> {
        None
    }
}

fn programs(folder: &Path) -> Vec<PathBuf> {
    let paths: BTreeSet<PathBuf> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let each = |path: PathBuf| match std::fs::read_to_string(&path) {
        _ if path.is_dir() => programs(&path),
        Ok(text) if path.extension() == Some("rs".as_ref()) && !text.starts_with("//@ expect: error") => vec![path],
        _ => Vec::new(),
    };
    paths.into_iter().flat_map(each).collect()
}

/// A unit with those of its file that it uses.
fn linked(units: &[Input], at: usize, settings: &Settings, path: Vec<String>, users: &[usize]) -> Import {
    let outline = |at: usize| stipula_frontend::outline(&units[at], settings.clone());
    let links = outline(at).links;
    let import = |(path, _, name): &(Vec<String>, u32, String)| {
        let is_it = |other: &usize| outline(*other).module.is_some_and(|(head, _)| head.last().unwrap().text == name);
        Some(linked(units, (0..units.len()).find(is_it)?, settings, path.clone(), &[users, &[at]].concat()))
    };
    let imports = links.uses.iter().filter(|_| !users.contains(&at)).filter_map(import).collect();
    Import { path, input: Input { links, ..units[at].clone() }, hash: format!("u{at}"), imports, ..Import::default() }
}

/// The program without its contracts, and our calls. `None` if a unit is refused, or is made by a macro.
fn read(number: usize, path: &Path) -> Option<(Vec<Token>, Calls)> {
    let (folder, root) = (path.parent()?.to_owned(), path.file_name()?.to_str()?.to_owned());
    let mut tokens = stipula_syntax::lex(&std::fs::read_to_string(path).unwrap(), 0, Default::default()).unwrap();
    let (places, units): (Vec<_>, Vec<_>) = stipula_frontend::units_among(&tokens, &root).into_iter().unzip();
    // A benchmark's harness is in another file, so its one unit is all that is kept of it.
    let is_whole = !tokens.windows(3).any(|three| three[0].is("mod") && three[2].is(";"));
    let packages = OneFile(Package { name: "program".into(), folder: folder.clone(), root, ..Package::default() });
    let (settings, mut calls) =
        (Settings { folder, packages: Some(Arc::new(packages)), ..crate::settings() }, Calls::new());
    for (at, place) in places.into_iter().enumerate().rev() {
        let Import { input, hash, imports, .. } = linked(&units, at, &settings, Vec::new(), &[]);
        let world = World::of_unit(&input, Settings { hash, imports, ..settings.clone() });
        let mut reading = Reading::of_unit(&world, &input.form);
        reading.diagnostics.iter().all(|diagnostic| !diagnostic.is_error()).then_some(())?;
        ours(&world).into_iter().for_each(|(end, call)| _ = calls.entry((number, end)).or_default().insert(call));
        let as_written = bridge::Settings { is_only_read: true, ..Default::default() };
        let place = if is_whole { place } else { 0..tokens.len() };
        tokens.splice(place, bridge::expand(&mut reading.program, &as_written, Outcome::Read).whole());
    }
    tokens.iter().all(|token| !token.is("stipula")).then_some((tokens, calls))
}

fn ours(world: &World) -> Vec<((u32, u32), Call)> {
    let is_code =
        |def: &Def| def.home == OWN && def.function().is_some() && !def.item.is("spec") && !def.item.is("lemma");
    let (mut found, bodies) = (Vec::new(), world.checked_bodies());
    for (_, body) in bodies.iter().filter(|(id, _)| matches!(id, BodyId::Code(def) if is_code(&world.def(*def)))) {
        for expr in body.exprs.iter().filter(|expr| !expr.in_clause) {
            let ExprKind::Call(callee, args) = &expr.kind else { continue };
            let (Head::FnItem(id), callee) = (body[*callee].ty.head, &body[*callee]) else { continue };
            let name = match &callee.kind {
                ExprKind::Function(Use { form: UseForm::Method(method), .. }) => method.name.first(),
                ExprKind::Function(Use { form: UseForm::Path(_), .. }) => callee.span.last(),
                _ => continue,
            };
            let types = args.iter().map(|arg| &body[*arg].ty).chain([&expr.ty]).map(|ty| shown(world, ty)).collect();
            let call = Call { callee: callee_path(world, &world.def(id), &callee.ty.args), types };
            found.extend((!world.def(id).item.is("lemma")).then_some((world.pos(name).end(), call)));
        }
    }
    found
}

/// An item of a unit has the name of its module.
fn item_path(world: &World, id: DefId, args: &[Ty]) -> String {
    let def = world.def(id);
    let module = world.scope(def.scope).def.get().copied().filter(|_| world.home(def.home).unit().is_some());
    let module = format!("{}::", module.map_or("_", |id| world.def(id).name()));
    // rustc leaves out the arguments that are the defaults.
    let has_defaults = |generics: &Generics| generics.params.iter().filter(|param| param.default.is_some()).count();
    let defaults = def.item.generics().filter(|_| def.adt_kind().is_some()).map_or(0, has_defaults);
    let shown = angled(world, &args[..args.len() - defaults]);
    let args =
        if defaults == 0 { shown } else { shown.strip_suffix('>').map_or(" _".into(), |all| format!("{all} _>")) };
    format!("{}{}{args}", if def.is_library() { "" } else { &module }, def.name())
}

fn angled(world: &World, args: &[Ty]) -> String {
    stipula_frontend::types::angled(args.iter().map(|arg| shown(world, arg)).collect())
}

fn shown(world: &World, ty: &Ty) -> String {
    world.spell(ty, &mut |part| match part.head {
        Head::Adt(id) => Some(item_path(world, id, &part.args)),
        Head::Param(owner, index) if world.params(owner)[index].anonymous.is_none() => Some(world.show(part)),
        _ => None,
    })
}

fn callee_path(world: &World, def: &Def, args: &[Ty]) -> String {
    let (of_parent, own) = args.split_at(world.first_own(def));
    // The library's generic parameters need not be those of Rust's.
    let own = if def.is_library() || own.is_empty() { "_".to_owned() } else { angled(world, own) };
    match def.parent.map(|id| world.def(id)) {
        Some(of) if of.is_trait() => {
            let rest = if of_parent.len() > 1 && of_parent[1..] == of_parent[..1] { &[] } else { &of_parent[1..] };
            let named = item_path(world, of.id, rest) + if rest.is_empty() { " _" } else { "" };
            format!("<{} as {named}>::{} {own}", shown(world, &of_parent[0]), def.name())
        }
        Some(block) if block.implementation().is_some() => {
            format!("<{}>::{} {own}", shown(world, &world.type_of(block.id).subst(of_parent)), def.name())
        }
        _ => format!("{} {own}", item_path(world, def.id, &[])),
    }
}

/// The words and signs of a path or a type. Brackets that close are signs of their own.
fn words(text: &str) -> Vec<String> {
    let mut spaced = text.replace("r#", "").replace("->", " → ").replace("::", " ∷ ");
    "<>()[]{},;&*!".chars().for_each(|sign| spaced = spaced.replace(sign, &format!(" {sign} ")));
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn depth_change(word: &str) -> i32 {
    i32::from(["<", "(", "[", "{"].contains(&word)) - i32::from([">", ")", "]", "}"].contains(&word))
}

/// Whether two lists of words are the same, where a `_` of ours stands for any balanced run of theirs.
fn fits(ours: &[String], theirs: &[String]) -> bool {
    match ours {
        [] => theirs.is_empty(),
        [hole, rest @ ..] if hole == "_" => {
            let mut depth = 0;
            for at in 0..=theirs.len() {
                if depth == 0 && fits(rest, &theirs[at..]) {
                    return true;
                }
                depth += theirs.get(at).map_or(0, |word| depth_change(word));
                if depth < 0 {
                    break;
                }
            }
            false
        }
        [first, rest @ ..] => theirs.first() == Some(first) && fits(rest, &theirs[1..]),
    }
}

/// rustc's text, with paths and types in the form that ours have.
fn normal(text: &str) -> Vec<String> {
    let (all, mut kept, mut at) = (words(text), Vec::<String>::new(), 0);
    let is_name = |word: &String| word.starts_with(|first: char| first.is_alphabetic() || first == '_');
    while at < all.len() {
        let mut end = at + 1;
        while is_name(&all[at]) && all.get(end).is_some_and(|next| next == "∷") && is_name(&all[end + 1]) {
            end += 2;
        }
        let is_rusts = ["std", "core", "alloc"].contains(&&*all[at]);
        match &all[at..] {
            [sign, open, ..] if sign == "∷" && open == "<" => {}
            [lifetime, comma, ..] if lifetime.starts_with('\'') && comma == "," && kept.last().unwrap() != "&" => {
                end += 1
            }
            [lifetime, ..] if lifetime.starts_with('\'') => {}
            [close, ..] if close == ">" && kept.last().unwrap() == "<" => _ = kept.pop(),
            [word, ..] if word == "for" => {}
            _ => kept.extend_from_slice(&all[if is_rusts { end - 1 } else { end.saturating_sub(3).max(at) }..end]),
        }
        at = end;
    }
    kept
}

/// Gives an inherent member the form `<Type>::name`, which rustc writes in two other ways.
fn normal_callee(text: &str) -> [Vec<String>; 2] {
    let of_a_primitive = text.split_once("::<impl ").filter(|(module, _)| !module.contains('<'));
    let plain = normal(of_a_primitive.map_or(text.to_owned(), |(_, rest)| format!("<{rest}")).as_str());
    let mut depth = 0;
    let is_outermost = |(_, sign): &(usize, char)| {
        depth += depth_change(&sign.to_string());
        depth == 0 && *sign == ':'
    };
    let spaced = text.replace("->", "→").replace("::<", "<");
    let last = spaced.char_indices().filter(is_outermost).last().map_or(0, |(at, _)| at - 1);
    [plain, normal(&format!("<{}>{}", &spaced[..last], &spaced[last..]))]
}

/// Each call in the MIR, by the line at which its callee's name ends.
fn theirs(mir: &str) -> Vec<(usize, Call)> {
    let (mut locals, mut found, mut call) = (BTreeMap::new(), Vec::new(), None::<Call>);
    for line in mir.lines().map(str::trim) {
        let code = line.rsplit_once(" // ").map_or(line, |(code, _)| code).trim();
        if let Some(head) = line.strip_prefix("fn ") {
            let (params, result) = head.rsplit_once(") -> ").unwrap_or_default();
            let params = params.split_once("(_1: ").into_iter().flat_map(|(_, all)| all.split(", _"));
            let each = |(at, param): (usize, &str)| {
                (
                    format!("_{}", at + 1),
                    param.split_once(": ").filter(|_| at > 0).map_or(param, |(_, ty)| ty).to_owned(),
                )
            };
            locals = params.enumerate().map(each).chain([("_0".to_owned(), result.to_owned())]).collect();
        } else if let Some((name, ty)) = code.strip_prefix("let ").and_then(|rest| rest.split_once(": ")) {
            locals.insert(name.trim_start_matches("mut ").to_owned(), ty.trim_end_matches(';').to_owned());
        } else if let Some(span) = line.strip_prefix("// + span: ") {
            let end = span.strip_prefix("all.rs:").and_then(|span| span.split([':', ' ']).nth(3)?.parse().ok());
            found.extend(end.zip(call.take()));
        } else if !line.starts_with("//") {
            call = call_in(code, &locals);
        }
    }
    found
}

fn call_in(code: &str, locals: &BTreeMap<String, String>) -> Option<Call> {
    let (result, rest) = code.rsplit_once(") -> ")?.0.split_once(" = ")?;
    let (mut depth, mut pieces) = (0, vec![String::new()]);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for sign in rest.replace("->", "→").chars() {
        is_quoted ^= sign == '"' && !is_escaped;
        is_escaped = sign == '\\' && !is_escaped;
        let ends = if pieces.len() == 1 { '(' } else { ',' };
        if depth == 0 && sign == ends && !is_quoted {
            pieces.push(String::new());
        } else {
            depth += if is_quoted { 0 } else { depth_change(&sign.to_string()) };
            pieces.last_mut()?.push(sign);
        }
    }
    let callee = pieces.remove(0);
    let operands = pieces.iter().map(|piece| piece.trim()).filter(|piece| !piece.is_empty()).chain([result]);
    let type_of = |operand: &str| locals.get(operand.trim_start_matches("move ").trim_start_matches("copy ")).cloned();
    Some(Call { callee, types: operands.map(|operand| type_of(operand).unwrap_or_default()).collect() })
}

fn agrees(ours: &Call, theirs: &Call) -> bool {
    let is_same = |(own, other): (&String, &String)| other.is_empty() || fits(&words(own), &normal(other));
    normal_callee(&theirs.callee).iter().any(|callee| fits(&words(&ours.callee), callee))
        && ours.types.len() == theirs.types.len()
        && ours.types.iter().zip(&theirs.types).all(is_same)
}

/// The MIR of all programs as one crate, and the site at which each line of that ends.
fn mir_of(programs: &[(usize, Vec<Token>)]) -> (String, Vec<Site>) {
    let (mut text, mut sites) = (String::new(), vec![Site::default()]);
    for (number, tokens) in programs {
        text += &format!("mod p{number} {{ ");
        for (at, token) in tokens.iter().enumerate() {
            let is_root = token.is("crate") && tokens.get(at + 1).is_some_and(|next| next.is(":"));
            let spelled = if is_root { format!("crate::p{number}") } else { token.spelling() };
            let piece = spelled + if token.kind == Kind::Joint { "" } else { "\n" };
            sites.extend(piece.matches('\n').map(|_| (*number, Pos::end(token.pos))));
            text += &piece;
        }
        text += "} ";
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.rs"), text).unwrap();
    let arguments = "all.rs --edition=2024 --crate-type=lib --cap-lints=allow --emit=mir=- \
                     -Zmir-include-spans=on -Zmir-opt-level=0 -Ztrim-diagnostic-paths=no";
    let mut rustc = Command::new("rustc");
    let done =
        rustc.args(arguments.split(' ')).env("RUSTC_BOOTSTRAP", "1").current_dir(folder.path()).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    (String::from_utf8(done.stdout).unwrap(), sites)
}

#[test]
fn each_call_in_the_corpus_means_what_it_means_to_rustc() {
    let folders = ["../tests/corpus", "../benches/workloads", "../benches/loops", "tests/programs"];
    let paths = folders.map(|folder| programs(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))).concat();
    let (mut texts, mut all_ours, mut all_theirs) = (Vec::new(), Calls::new(), Calls::new());
    for (number, path) in paths.iter().enumerate() {
        let Some((tokens, calls)) = stipula_ir::on_large_stack(|| read(number, path)) else { continue };
        texts.push((number, tokens));
        all_ours.extend(calls);
    }
    let (mir, sites) = mir_of(&texts);
    theirs(&mir).into_iter().for_each(|(line, call)| _ = all_theirs.entry(sites[line]).or_default().insert(call));
    let (mut compared, mut unseen, mut problems, mut refused) = (0, Vec::new(), Vec::new(), Vec::new());
    for (site, calls) in &all_ours {
        let place = format!("{}:{}:{}", paths[site.0].display(), site.1.0, site.1.1);
        let Some(known) = all_theirs.get(site) else {
            unseen.push(place);
            continue;
        };
        compared += calls.len();
        let wrong = calls.iter().filter(|call| !known.iter().any(|other| agrees(call, other)));
        // Something outside its unit changes such a program's meaning, and a real build refuses it.
        let may_differ = || std::fs::read_to_string(&paths[site.0]).unwrap().starts_with("//@ expect: agrees");
        let list = if wrong.clone().next().is_some() && may_differ() { &mut refused } else { &mut problems };
        list.extend(wrong.map(|call| format!("{place}\n  we:    {call:?}\n  rustc: {known:?}")));
    }
    println!("{compared} calls in {} of {} programs; {} are not in the MIR", texts.len(), paths.len(), unseen.len());
    assert!(problems.is_empty(), "{}", problems.join("\n"));
    assert!(refused.iter().any(|difference| difference.contains("outside_inherent_method")), "{refused:#?}");
    // rustc drops what cannot be reached.
    assert!(unseen.len() * 100 < compared, "{unseen:#?}");
    assert!(texts.len() * 10 > paths.len() * 9 && compared > 1000, "too little was compared");
}

#[test]
fn another_callee_or_type_is_a_difference() {
    let call = |callee: &str, ty: &str| Call { callee: callee.to_owned(), types: vec![ty.to_owned()] };
    let rustcs = call("p1::m::Ring::<'_, u8>::len", "std::option::Option<&p1::m::Item>");
    assert!(agrees(&call("<m::Ring<u8>>::len _", "Option<&m::Item>"), &rustcs));
    for (callee, ty) in [
        ("<m::Ring<u8> as m::Sized _>::len _", "Option<&m::Item>"),
        ("<m::Ring<i8>>::len _", "Option<&m::Item>"),
        ("<other::Ring<u8>>::len _", "Option<&m::Item>"),
        ("<m::Ring<u8>>::len _", "Option<&mut m::Item>"),
    ] {
        assert!(!agrees(&call(callee, ty), &rustcs), "{callee}, {ty}");
    }
}
