//! rustc checks a copy of the crate with our reading written in. A function that it reads otherwise becomes a gap.

use crate::{Complaint, Subject, reading};
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;
use stipula_frontend::World;
use stipula_frontend::instances::{Gaps, Program};
use stipula_frontend::names::{Def, OWN};
use stipula_ir::{Diagnostic, Edition};
use stipula_syntax::{Edits, Kind, Purpose, Span, Token, intern, lex, literal, text_of};

/// These stand around each piece in the copy's tokens. The first is followed by its number.
const BEGIN: &str = "__stipula_begin";
const END: &str = "__stipula_end";

const SUPPORT: &str = "mod __stipula { pub mod __boundary { pub const fn same<F: ::core::marker::Copy>(written: F, _: F) -> F { written } } }";

/// A function, or a call of a macro that stands in none: what can be put back as its author wrote it.
struct Piece {
    span: Span,
    function: Option<Rc<Def>>,
    form: Form,
}

/// How a piece stands in the copy. Each complaint about it takes it one step on.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Spelled,
    AsWritten,
    Stub,
}

struct Scratch<'a> {
    world: &'a World,
    edits: Edits,
    tokens: Vec<Token>,
    pieces: Vec<Piece>,
}

/// Adds the gaps. Gives a complaint that lies in no piece, after which nothing is confirmed.
pub fn confirm(world: &World, subject: &Subject, gaps: &mut Gaps) -> Result<Option<String>, String> {
    let mut copy = match reading::surviving(|| Scratch::of(world, gaps, subject.package.edition)) {
        Ok(copy) => copy,
        Err(why) => return Ok(Some(format!("it cannot be written out ({why})"))),
    };
    loop {
        let (text, places) = copy.text(&subject.package.folder);
        let complaints = subject.compiler.check_copy(&text)?;
        let mut blamed: BTreeMap<usize, (&Range<usize>, &Complaint)> = BTreeMap::new();
        for complaint in &complaints {
            // The innermost piece ends first.
            let around = places
                .iter()
                .find(|(at, bytes)| bytes.contains(&complaint.offset) && copy.pieces[*at].next().is_some());
            around.into_iter().for_each(|(at, bytes)| _ = blamed.entry(*at).or_insert((bytes, complaint)));
        }
        if blamed.is_empty() {
            return Ok(complaints.first().map(|complaint| complaint.message.clone()));
        }
        for (at, (whole, complaint)) in blamed {
            copy.pieces[at].form = copy.pieces[at].next().unwrap_or(Form::Stub);
            let inner = places.iter().filter(|(_, bytes)| whole.start <= bytes.start && bytes.end <= whole.end);
            for def in inner.filter_map(|(at, _)| copy.pieces[*at].function.as_ref()) {
                let message = format!("rustc does not confirm our reading of it: {}", complaint.message);
                gaps.items.entry(def.id).or_insert(Diagnostic::error("unconfirmed", world.pos(def.span()), message));
            }
        }
    }
}

impl Piece {
    fn next(&self) -> Option<Form> {
        match self.form {
            Form::Spelled => Some(Form::AsWritten),
            Form::AsWritten => self.function.as_ref().map(|_| Form::Stub),
            Form::Stub => None,
        }
    }
}

fn pieces(world: &World, gaps: &Gaps) -> Vec<Piece> {
    let (subjects, runs) = (reading::subjects(world), world.tokens.runs());
    let is_outermost = |call: &Span| {
        runs[call.run as usize].call.is_none()
            && world.is_own_file(world.pos(*call).file)
            && !subjects.iter().any(|def| def.item.span.contains(*call))
    };
    let calls = runs.iter().filter_map(|run| run.call).filter(is_outermost);
    let function = |def: &Rc<Def>| {
        let has_inner = || {
            subjects.iter().any(|other| {
                other.id != def.id
                    && world.ancestors(other.scope).any(|scope| def.item.span.contains(scope.contents.get()))
            })
        };
        let form = if gaps.items.contains_key(&def.id) && !has_inner() { Form::AsWritten } else { Form::Spelled };
        Piece { span: def.item.span, function: Some(def.clone()), form }
    };
    calls.map(|span| Piece { span, function: None, form: Form::Spelled }).chain(subjects.iter().map(function)).collect()
}

impl<'a> Scratch<'a> {
    fn of(world: &'a World, gaps: &Gaps, edition: Edition) -> Scratch<'a> {
        let root = world.scope(world.home(OWN).root);
        stipula_bridge::spell_only(&Program::new(world), world.tokens.add(generated("crate::__stipula"), None));
        let (mut edits, pieces) = (world.log.edits.take(), pieces(world, gaps));
        for (at, Piece { span, .. }) in pieces.iter().enumerate() {
            edits.rewrite(*span, Purpose::Reading, format!("{BEGIN} {at} {span} {END}"));
        }
        let file = world.files.borrow().iter().find(|file| file.module == Some(root.id)).and_then(|file| file.span);
        let (whole, items) = (file.unwrap_or_default(), root.contents.get());
        let head = edits.apply(&world.tokens.runs(), &Span { hi: items.lo, ..whole }.to_string(), false);
        let has_core = head.iter().any(|token| token.is("no_std"))
            || root.uses().iter().any(|leaf| leaf.import.name.is_some_and(|own| own.name == "core"));
        let core = if edition == Edition::E2015 && !has_core { "extern crate core;" } else { "" };
        let tokens = [head, edits.apply(&world.tokens.runs(), &format!("{items} {core} {SUPPORT}"), false)].concat();
        Scratch { world, edits, tokens, pieces }
    }

    /// One file, and the bytes of each piece in it, in the order of their ends.
    fn text(&self, folder: &Path) -> (String, Vec<(usize, Range<usize>)>) {
        let (mut out, mut open, mut places) = (Vec::new(), Vec::<(usize, usize)>::new(), Vec::new());
        let mut rest = self.tokens.iter().filter(|token| !token.is_invisible());
        while let Some(token) = rest.next() {
            let is_shown = open.iter().all(|(at, _)| self.pieces[*at].form == Form::Spelled);
            if token.is(BEGIN) {
                let at: usize = rest.next().and_then(|number| number.text.parse().ok()).expect("its number follows");
                open.push((at, out.len()));
                out.extend(
                    self.stand_in(&self.pieces[at]).into_iter().filter(|token| is_shown && !token.is_invisible()),
                );
            } else if token.is(END) {
                places.extend(open.pop().map(|(at, first)| (at, first..out.len())));
            } else if is_shown {
                out.push(*token);
            }
        }
        self.anchor_includes(&mut out, folder);
        let mut offsets = Vec::new();
        let text = text_of(&out, &mut |offset, _| offsets.push(offset));
        offsets.push(text.len());
        (text, places.into_iter().map(|(at, own)| (at, offsets[own.start]..offsets[own.end])).collect())
    }

    fn stand_in(&self, piece: &Piece) -> Vec<Token> {
        let body = piece.function.as_ref().and_then(|def| def.function()?.body.as_ref());
        let text = match (piece.form, body) {
            (Form::Spelled, _) => return Vec::new(),
            (Form::Stub, Some(body)) => format!("{} {{ loop {{}} }}", Span { hi: body.span.lo, ..piece.span }),
            _ => piece.span.to_string(),
        };
        let mut tokens = self.edits.apply(&self.world.tokens.runs(), &text, true);
        // A call whose expansion has a needed edit keeps all of its own.
        while let Some(at) = tokens.iter().position(|token| token.is(BEGIN) || token.is(END)) {
            tokens.drain(at..=at + usize::from(tokens[at].is(BEGIN)));
        }
        tokens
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
