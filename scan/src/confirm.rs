//! rustc checks a copy of the crate with our reading written in. A function that it reads otherwise becomes a gap.

use crate::{Complaint, Subject, reading};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::path::Path;
use stipula_frontend::World;
use stipula_frontend::instances::{Gaps, Program};
use stipula_frontend::names::{DefId, OWN};
use stipula_ir::{Diagnostic, Edition};
use stipula_syntax::{Edits, Kind, Purpose, Span, Token, intern, lex, literal, text_of};

/// These stand around each function in the copy's tokens. The first is followed by its number.
const BEGIN: &str = "__stipula_begin";
const END: &str = "__stipula_end";

const SUPPORT: &str = "mod __stipula { pub mod __boundary { pub const fn same<F: ::core::marker::Copy>(written: F, _: F) -> F { written } } }";

/// How a function stands in the copy. Each complaint about it takes it one step on.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Spelled,
    AsWritten,
    Stub,
}

struct Copy<'a> {
    world: &'a World,
    edits: Edits,
    tokens: Vec<Token>,
    forms: FxHashMap<DefId, Form>,
}

/// Adds the gaps. Gives a complaint that lies in no function, after which nothing is confirmed.
pub fn confirm(world: &World, subject: &Subject, gaps: &mut Gaps) -> Result<Option<String>, String> {
    let mut copy = Copy::of(world, gaps, subject.package.edition);
    loop {
        let (text, functions) = copy.text(&subject.package.folder);
        let complaints = subject.compiler.check_copy(&text)?;
        let mut blamed: FxHashMap<DefId, &Complaint> = FxHashMap::default();
        for complaint in &complaints {
            // The innermost function ends first.
            let around = functions.iter().find(|(_, bytes)| bytes.contains(&complaint.offset));
            around.into_iter().for_each(|(id, _)| _ = blamed.entry(*id).or_insert(complaint));
        }
        blamed.retain(|id, _| copy.form(*id) != Form::Stub);
        if blamed.is_empty() {
            return Ok(complaints.first().map(|complaint| complaint.message.clone()));
        }
        for (id, complaint) in blamed {
            copy.forms.insert(id, if copy.form(id) == Form::Spelled { Form::AsWritten } else { Form::Stub });
            let whole = &functions.iter().find(|(own, _)| *own == id).expect("it was found there").1;
            for (inner, _) in functions.iter().filter(|(_, bytes)| whole.contains(&bytes.start)) {
                let message = format!("rustc does not confirm our reading of it: {}", complaint.message);
                gaps.items.entry(*inner).or_insert(Diagnostic::error(
                    "unconfirmed",
                    world.pos(world.def(*inner).span()),
                    message,
                ));
            }
        }
    }
}

impl<'a> Copy<'a> {
    fn of(world: &'a World, gaps: &Gaps, edition: Edition) -> Copy<'a> {
        let root = world.scope(world.home(OWN).root);
        stipula_bridge::spell_only(&Program::new(world), world.tokens.add(generated("crate::__stipula"), None));
        let (mut edits, subjects) = (world.log.edits.take(), reading::subjects(world));
        for def in &subjects {
            edits.rewrite(def.item.span, Purpose::Reading, format!("{BEGIN} {} {} {END}", def.id.0, def.item.span));
        }
        let file = world.files.borrow().iter().find(|file| file.module == Some(root.id)).and_then(|file| file.span);
        let (whole, items) = (file.unwrap_or_default(), root.contents.get());
        let head = edits.apply(&world.tokens.runs(), &Span { hi: items.lo, ..whole }.to_string(), false);
        let has_core = head.iter().any(|token| token.is("no_std"))
            || root.uses().iter().any(|leaf| leaf.import.name.is_some_and(|own| own.name == "core"));
        let core = if edition == Edition::E2015 && !has_core { "extern crate core;" } else { "" };
        let tokens = [head, edits.apply(&world.tokens.runs(), &format!("{items} {core} {SUPPORT}"), false)].concat();
        let mut copy = Copy { world, edits, tokens, forms: FxHashMap::default() };
        let functions = copy.text(Path::new("")).1;
        for (at, (id, bytes)) in functions.iter().enumerate() {
            let has_inner = at > 0 && bytes.contains(&functions[at - 1].1.start);
            copy.forms.extend((gaps.items.contains_key(id) && !has_inner).then_some((*id, Form::AsWritten)));
        }
        copy
    }

    fn form(&self, id: DefId) -> Form {
        self.forms.get(&id).copied().unwrap_or(Form::Spelled)
    }

    /// One file, and the bytes of each function in it, in the order of their ends.
    fn text(&self, folder: &Path) -> (String, Vec<(DefId, Range<usize>)>) {
        let (mut out, mut open, mut functions) = (Vec::new(), Vec::new(), Vec::new());
        let mut rest = self.tokens.iter().filter(|token| !token.is_invisible());
        while let Some(token) = rest.next() {
            let is_shown = open.iter().all(|(id, _)| self.form(*id) == Form::Spelled);
            if token.is(BEGIN) {
                let id = DefId(rest.next().and_then(|number| number.text.parse().ok()).expect("its number follows"));
                open.push((id, out.len()));
                out.extend(self.stand_in(id).into_iter().filter(|token| is_shown && !token.is_invisible()));
            } else if token.is(END) {
                functions.extend(open.pop().map(|(id, first)| (id, first..out.len())));
            } else if is_shown {
                out.push(*token);
            }
        }
        self.anchor_includes(&mut out, folder);
        let mut offsets = Vec::new();
        let text = text_of(&out, &mut |offset, _| offsets.push(offset));
        offsets.push(text.len());
        (text, functions.into_iter().map(|(id, own)| (id, offsets[own.start]..offsets[own.end])).collect())
    }

    fn stand_in(&self, id: DefId) -> Vec<Token> {
        let def = self.world.def(id);
        let text = match (self.form(id), def.function().and_then(|own| own.body.as_ref())) {
            (Form::Spelled, _) => return Vec::new(),
            (Form::Stub, Some(body)) => format!("{} {{ loop {{}} }}", Span { hi: body.span.lo, ..def.item.span }),
            _ => def.item.span.to_string(),
        };
        self.edits.apply(&self.world.tokens.runs(), &text, true)
    }

    /// The copy lies elsewhere, so `include_str!` and its kin get absolute paths.
    fn anchor_includes(&self, tokens: &mut [Token], folder: &Path) {
        for at in 3..tokens.len() {
            let (name, own) = (tokens[at - 3], tokens[at]);
            if ["include", "include_str", "include_bytes"].iter().any(|known| name.is(known))
                && tokens[at - 2].is("!")
                && own.kind == Kind::Literal
                && let Some(path) = literal::string(own.text)
                && let Some(file) = self.world.files.borrow().get(name.pos.file as usize)
            {
                let whole = folder.join(&file.name).with_file_name("").join(path);
                tokens[at] = own.with(Kind::Literal, intern(&format!("{:?}", whole.to_string_lossy())));
            }
        }
    }
}

fn generated(text: &str) -> Vec<Token> {
    lex(text, 0, Edition::default()).unwrap_or_default()
}
