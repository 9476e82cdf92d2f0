//! The units of one source file, and how they use each other.

use super::{Project, Unit};
use crate::message::Message;
use crate::sources::SourceFile;
use anyhow::Result;
use proc_macro2::TokenStream;
use quote::quote;
use std::path::{Path, PathBuf};
use stipula_driver::frontend;

pub fn load(path: &Path) -> Result<Project> {
    let source = SourceFile::read(path)?;
    let name = report_name(path);
    let mut project = Project::default();
    match frontend::units_in(&source.text, &name) {
        Ok(inputs) => {
            let unit = |(index, input)| Unit {
                input,
                imports: Vec::new(),
                hash: format!("{index}"),
                package: None,
                dependency: false,
            };
            project.units = inputs.into_iter().enumerate().map(unit).collect();
        }
        Err(error) => project.messages.push(Message::new(&error, &[&name])),
    }
    project.sources.insert(name.clone(), source);
    Ok(Project { name, ..project })
}

/// A crate of nothing but the units' plain Rust.
pub fn crate_of(units: &[frontend::Output]) -> TokenStream {
    let items = units.iter().flat_map(|unit| &unit.rust);
    quote!(#(#items)*)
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
