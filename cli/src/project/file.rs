//! The units of one source file, and how they use each other.

use super::outline::{Outline, ScopeId};
use super::{Project, Unit};
use crate::message::{Label, Message};
use crate::sources::{Place, SourceFile};
use anyhow::Result;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use stipula_bridge::link::{Parcel, Shell, import_tree, path_segments};
use stipula_driver::frontend::{self, Input};
use stipula_ir::{Cfg, Edition};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{ImplItemFn, Item, ItemImpl, parse_quote};

/// Where the units stand in their file.
pub struct Layout {
    outline: Outline,
    /// For each unit, the scope around it, and its own module if it is one.
    homes: Vec<(ScopeId, Option<ScopeId>)>,
}

/// Without a layout, the project has an error.
pub fn load(path: &Path, cfg: &Cfg, edition: Edition) -> Result<(Project, Option<Layout>)> {
    let mut project = Project { name: report_name(path), origin: path.to_owned(), ..Project::default() };
    let source = match SourceFile::read(path) {
        Err(error) if error.downcast_ref().is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::InvalidData) => {
            project
                .messages
                .push(Message::error("not-utf8", format!("`{}` is not UTF-8, as Rust must be", project.name)));
            return Ok((project, None));
        }
        source => source?,
    };
    let layout = match frontend::units_in(&source.text, &project.name) {
        Ok(inputs) => {
            let layout = Layout::new(&source.text, &inputs);
            layout.add_units(&inputs, cfg, edition, &mut project);
            Some(layout)
        }
        Err(error) => {
            project.messages.push(Message::new(&error, &[&project.name]));
            None
        }
    };
    project.sources.insert(project.name.clone(), source);
    Ok((project, layout))
}

impl Layout {
    fn new(text: &str, inputs: &[Input]) -> Layout {
        let last = |input: &Input| input.tokens.clone().into_iter().last().map_or_else(Span::call_site, |it| it.span());
        let positions = inputs.iter().map(|input| last(input).start()).collect();
        let outline = Outline::of(frontend::lex(text).unwrap_or_default(), &positions);
        let home = |input: &Input| {
            let position = last(input).start();
            (outline.around(position), Shell::of(input).and_then(|_| outline.opened_at(position)))
        };
        Layout { homes: inputs.iter().map(home).collect(), outline }
    }

    fn add_units(&self, inputs: &[Input], cfg: &Cfg, edition: Edition, project: &mut Project) {
        let (mut parcels, mut used) = (Vec::new(), Vec::new());
        for (index, input) in inputs.iter().enumerate() {
            let found = frontend::wanted_imports(input).into_iter().filter_map(|path| {
                let unit = self.unit_at(&path, index);
                project.messages.extend(unit.is_none().then(|| not_here(&path, &input.file)));
                Some((path_segments(&path), unit?))
            });
            let (uses, indices): (Vec<_>, Vec<usize>) = found.unzip();
            parcels.push(Parcel { hash: index.to_string(), input: input.clone(), uses, cfg: cfg.clone(), edition });
            used.push(indices);
        }
        let used = used.iter().map(|indices| indices.iter().map(|index| &parcels[*index]).collect());
        let graph = parcels.iter().map(|parcel| parcel.hash.as_str()).zip(used).collect();
        let unit = |parcel: &Parcel| {
            let (input, hash) = (parcel.input.clone(), parcel.hash.clone());
            Unit {
                input,
                imports: import_tree(parcel, &graph),
                hash,
                cfg: cfg.clone(),
                edition,
                package: None,
                dependency: false,
            }
        };
        project.units = parcels.iter().map(unit).collect();
    }

    /// The unit that one of the imports of the unit `user` names.
    fn unit_at(&self, path: &syn::Path, user: usize) -> Option<usize> {
        let (around, own) = self.homes[user];
        let module = self.outline.resolve(own.unwrap_or(around), path.segments.iter().map(|it| &it.ident))?;
        self.homes.iter().position(|(_, own)| *own == Some(module))
    }

    /// A crate of nothing but the units' plain Rust.
    pub fn crate_of(&self, units: &[frontend::Output]) -> TokenStream {
        let items = self.homes.iter().zip(units).map(|((around, _), unit)| {
            let mut items = stipula_bridge::without_wrappers(unit.rust.clone());
            items.iter_mut().for_each(|item| WithoutPlainBodies.visit_item_mut(item));
            (*around, quote!(#(#items)*))
        });
        let modules: Vec<ScopeId> = self.homes.iter().filter_map(|(_, own)| *own).collect();
        self.outline.assemble(&items.collect::<Vec<_>>(), &modules)
    }
}

/// Empties the functions of the plain Rust that a unit may hold, such as an `impl Display`. They become no C, and may
/// call the code around the unit.
struct WithoutPlainBodies;

impl VisitMut for WithoutPlainBodies {
    fn visit_item_mut(&mut self, item: &mut Item) {
        match item {
            Item::Mod(module) => self.visit_item_mod_mut(module),
            Item::Verbatim(tokens) => {
                if let Ok(mut block) = syn::parse2::<ItemImpl>(tokens.clone()) {
                    self.visit_item_impl_mut(&mut block);
                    *item = Item::Impl(block);
                }
            }
            _ => {}
        }
    }

    fn visit_impl_item_fn_mut(&mut self, function: &mut ImplItemFn) {
        function.block = parse_quote!({ loop {} });
    }
}

fn not_here(path: &syn::Path, file: &str) -> Message {
    let text = format!("`{}` is not a unit in this file", path_segments(path).join("::"));
    let help = "a unit can use only modules marked `#[stipula::contracts]`; for one in another file, name no FILE, so \
        that the whole package is read";
    Message {
        labels: vec![Label { place: Place::of_span(file, path.span()), text: None }],
        help: Some(help.to_owned()),
        ..Message::error("unit-not-found", text)
    }
}

/// The path from the current folder, or for a file elsewhere its name alone: no absolute path may reach the C.
fn report_name(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = if path.is_absolute() { path.strip_prefix(here).ok() } else { Some(path) };
    super::slashed(relative.or(path.file_name().map(Path::new)).unwrap_or(path))
}

/// Cargo's target folder, as far as it can be told without the time that asking Cargo takes.
pub fn target_folder() -> Option<PathBuf> {
    std::env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).or_else(|| {
        let here = std::env::current_dir().ok()?;
        here.ancestors().find(|folder| folder.join("Cargo.lock").is_file()).map(|root| root.join("target"))
    })
}
