//! How a unit learns the source of the units that it uses, in this crate or another.
//!
//! A macro sees only its own tokens. So each unit that is a module holds a hidden module with a macro, which adds the
//! unit's tokens to a list and passes the list on. A unit with imports sends its own tokens through those macros, and is
//! expanded when they come back. The hidden module also re-exports those of the unit's own imports, as the paths that it
//! wrote for them may mean nothing elsewhere. It exists before any import is asked for, so units can use each other.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree, token_stream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::{BTreeMap, BTreeSet};
use std::iter;
use stipula_frontend::{Form, Import, Input};
use stipula_ir::{Cfg, Edition, cfg_text, parse_cfg};
use syn::LitStr;

/// rustc names this in its error when a module is no unit.
const HIDDEN: &str = "__only_a_stipula_contracts_module_can_be_used_here";

/// A unit, as it is passed from macro to macro.
#[derive(Clone)]
pub struct Parcel {
    pub hash: String,
    pub input: Input,
    /// The path of each module that it uses.
    pub uses: Vec<Vec<String>>,
    /// What its crate is compiled under.
    pub cfg: Cfg,
    pub edition: Edition,
}

impl ToTokens for Parcel {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Parcel { hash, input, uses, cfg, edition } = self;
        let (cfg, edition) = (cfg_text(cfg), edition.0.to_string());
        let (file, items, uses) = (&input.file, &input.tokens, uses.iter().map(|path| path.join(" ")));
        let form = match &input.form {
            Form::Attribute(arguments) => quote!(attribute(#arguments)),
            Form::Block => quote!(block()),
        };
        tokens.extend(quote!(#hash #file [#(#uses)*] #cfg #edition #form { #items }));
    }
}

impl Parcel {
    fn read(mut reader: Reader) -> Option<Parcel> {
        let (hash, file, mut paths) = (reader.text()?, reader.text()?, Reader::new(reader.group()?));
        let uses = iter::from_fn(|| paths.text()).map(|path| path.split(' ').map(str::to_owned).collect()).collect();
        let (cfg, edition) = (parse_cfg(&reader.text()?), Edition::parse(&reader.text()?)?);
        let (form, tokens) = reader.source()?;
        Some(Parcel { hash, input: Input { form, tokens, file }, uses, cfg, edition })
    }
}

/// Takes apart what our macros pass to each other. Unlike `syn`, it does not descend into a unit, whose depth nothing
/// has checked yet.
pub struct Reader(token_stream::IntoIter);

impl Reader {
    pub fn new(tokens: TokenStream) -> Reader {
        Reader(tokens.into_iter())
    }

    pub fn word(&mut self) -> Option<String> {
        Some(self.0.next()?.to_string())
    }

    pub fn text(&mut self) -> Option<String> {
        syn::parse2::<LitStr>(self.0.next()?.into()).ok().map(|literal| literal.value())
    }

    pub fn group(&mut self) -> Option<TokenStream> {
        if let TokenTree::Group(group) = self.0.next()? { Some(group.stream()) } else { None }
    }

    /// `attribute(arguments) { items }` or `block() { items }`.
    pub fn source(&mut self) -> Option<(Form, TokenStream)> {
        let (form, arguments, items) = (self.word()?, self.group()?, self.group()?);
        Some((if form == "block" { Form::Block } else { Form::Attribute(arguments) }, items))
    }
}

pub fn path_segments(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// A module without its items.
pub struct Shell {
    head: TokenStream,
    inner: TokenStream,
}

impl Shell {
    /// `None` unless the unit is an inline module.
    pub fn of(input: &Input) -> Option<Shell> {
        let Form::Attribute(_) = input.form else { return None };
        let mut tokens: Vec<TokenTree> = input.tokens.clone().into_iter().collect();
        let Some(TokenTree::Group(body)) = tokens.pop() else { return None };
        if !matches!(&tokens[..], [.., TokenTree::Ident(keyword), TokenTree::Ident(_)] if keyword == "mod") {
            return None;
        }
        let items: Vec<TokenTree> = body.stream().into_iter().collect();
        let is_mark = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(mark) if mark.as_char() == wanted);
        let inner = items.chunks_exact(3).take_while(|attr| is_mark(&attr[0], '#') && is_mark(&attr[1], '!'));

        let mut head = TokenStream::new();
        let mut rest = &tokens[..];
        while let [pound, attr, after @ ..] = rest
            && is_mark(pound, '#')
        {
            head.extend((!is_annotation(attr)).then(|| quote!(#pound #attr)));
            rest = after;
        }
        head.extend(rest.iter().cloned());
        Some(Shell { head, inner: inner.filter(|attr| !is_annotation(&attr[2])).flatten().cloned().collect() })
    }

    pub fn around(&self, items: TokenStream) -> TokenStream {
        let Shell { head, inner } = self;
        quote!(#head { #inner #items })
    }
}

/// Whether the brackets of an attribute hold one of ours, which rustc does not know.
fn is_annotation(brackets: &TokenTree) -> bool {
    let TokenTree::Group(brackets) = brackets else { return false };
    Reader::new(brackets.stream()).word().is_some_and(|name| stipula_frontend::is_our_attribute(&name))
}

/// The items that let other units use this one. `paths` are those of its own imports.
pub fn export(parcel: &Parcel, paths: &[syn::Path]) -> TokenStream {
    let (name, hidden) = (format_ident!("__stipula_unit_{}", parcel.hash), format_ident!("{HIDDEN}"));
    let contents = without_dollars(parcel.to_token_stream());
    let aliases: Vec<Ident> = (0..paths.len()).map(import_name).collect();
    // rustc shows a failed import from its path to its new name.
    let imports = paths.iter().zip(&aliases).map(|(path, alias)| {
        let (module, alias) = (hidden_module(path), Ident::new(&alias.to_string(), last_span(path)));
        quote!(#module as #alias)
    });
    quote! {
        #(#[doc(hidden)] #[allow(unused_imports)] pub use #imports;)*

        #[doc(hidden)]
        #[allow(unused_imports, non_local_definitions, clippy::all, clippy::pedantic)]
        pub mod #hidden {
            #[doc(hidden)]
            #[macro_export]
            macro_rules! #name {
                ([$($next:tt)*] $($list:tt)*) => { $($next)*! { $($list)* (#contents) } };
            }
            pub use #name as unit;
            #(pub use super::#aliases;)*
        }
    }
}

fn import_name(index: usize) -> Ident {
    format_ident!("__stipula_import_{index}")
}

/// The path of a unit's hidden module, at the user's own tokens.
fn hidden_module(path: &syn::Path) -> TokenStream {
    let span = last_span(path);
    let hidden = Ident::new(HIDDEN, span);
    quote_spanned!(span=> #path::#hidden)
}

/// At the end of a path, yet not the span of any of its names, after which rustc would cut the path short in a message.
fn last_span(path: &syn::Path) -> Span {
    Span::call_site().located_at(path.segments.last().map_or_else(Span::call_site, |segment| segment.ident.span()))
}

/// A `$` would be taken for part of the macro that holds it. Only a macro of the unit's tests can have one.
fn without_dollars(tokens: TokenStream) -> TokenStream {
    if !tokens.to_string().contains('$') {
        return tokens;
    }
    let kept = tokens.into_iter().filter(|token| !matches!(token, TokenTree::Punct(mark) if mark.as_char() == '$'));
    let rebuilt = kept.map(|token| match token {
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), without_dollars(group.stream()));
            inner.set_span(group.span());
            TokenTree::Group(inner)
        }
        token => token,
    });
    rebuilt.collect()
}

/// A unit and the answers so far: one parcel for each import of each unit met, breadth first.
pub struct Search {
    pub root: Parcel,
    answers: Vec<Parcel>,
}

pub enum Progress {
    Done(Vec<Import>),
    /// For each unit to ask next, the imports that lead to it.
    Missing(Vec<Vec<usize>>),
}

impl Search {
    pub fn new(root: Parcel) -> Search {
        Search { root, answers: Vec::new() }
    }

    pub fn read(mut reader: Reader) -> Option<Search> {
        let mut parcels = iter::from_fn(|| Parcel::read(Reader::new(reader.group()?)));
        Some(Search { root: parcels.next()?, answers: parcels.collect() })
    }

    pub fn progress(&self) -> Progress {
        let mut imports: BTreeMap<&str, Vec<&Parcel>> = BTreeMap::from([(self.root.hash.as_str(), Vec::new())]);
        let mut met = vec![(&self.root, Vec::new())];
        let (mut answers, mut missing, mut next) = (self.answers.iter(), Vec::new(), 0);
        while let Some((parcel, way)) = met.get(next).cloned() {
            for index in 0..parcel.uses.len() {
                let way = [way.as_slice(), &[index]].concat();
                let Some(answer) = answers.next() else {
                    missing.push(way);
                    continue;
                };
                imports.entry(&parcel.hash).or_default().push(answer);
                if !imports.contains_key(answer.hash.as_str()) {
                    imports.insert(&answer.hash, Vec::new());
                    met.push((answer, way));
                }
            }
            next += 1;
        }
        if missing.is_empty() { Progress::Done(import_tree(&self.root, &imports)) } else { Progress::Missing(missing) }
    }

    /// Sends the search through the macros of the missing units, and on to the macro `resume`, whose input then starts
    /// with `prefix`. `paths` are the root's imports, unless the root has exported them.
    pub fn ask(
        &self,
        missing: &[Vec<usize>],
        paths: Option<&[syn::Path]>,
        resume: TokenStream,
        prefix: TokenStream,
    ) -> TokenStream {
        let mut macros = missing.iter().map(|way| {
            let steps: Vec<Ident> = way.iter().copied().map(import_name).collect();
            match paths {
                Some(paths) => {
                    let (first, rest) = (hidden_module(&paths[way[0]]), &steps[1..]);
                    quote!(#first #(::#rest)* ::unit)
                }
                None => quote!(self #(::#steps)* ::unit),
            }
        });
        let first = macros.next();
        let parcels = [&self.root].into_iter().chain(&self.answers);
        let parcels = parcels.map(|parcel| Group::new(Delimiter::Parenthesis, parcel.to_token_stream()));
        quote!(#first! { #([#macros])* [#resume] #prefix #(#parcels)* })
    }
}

/// The imports of `root`, given the units that each unit uses, by its hash. A unit's own imports are listed only where it
/// is first met, which is where the front end reads them, so the tree is no larger than the graph.
pub fn import_tree(root: &Parcel, imports: &BTreeMap<&str, Vec<&Parcel>>) -> Vec<Import> {
    tree(root, imports, &mut BTreeSet::new())
}

fn tree<'a>(parcel: &'a Parcel, imports: &BTreeMap<&str, Vec<&'a Parcel>>, met: &mut BTreeSet<&'a str>) -> Vec<Import> {
    if !met.insert(&parcel.hash) {
        return Vec::new();
    }
    let import = |(path, used): (&Vec<String>, &&'a Parcel)| Import {
        path: path.clone(),
        input: used.input.clone(),
        hash: used.hash.clone(),
        cfg: used.cfg.clone(),
        edition: used.edition,
        imports: tree(used, imports, met),
    };
    parcel.uses.iter().zip(&imports[parcel.hash.as_str()]).map(import).collect()
}
