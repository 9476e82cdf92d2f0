//! The units of one source file, and how they use each other.

use super::skeleton::Skeleton;
use super::{Project, Unit};
use crate::message::{Label, Message};
use crate::sources::{Place, SourceFile};
use anyhow::Result;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use stipula_driver::frontend::{self, Import, Input, Outline, Settings};
use stipula_driver::packages::Crates;
use stipula_driver::{on_large_stack, parcel, syntax};
use stipula_ir::{Cfg, Edition};

/// Without a skeleton, the project has an error.
pub fn load(path: &Path, cfg: &Cfg, edition: Edition) -> Result<(Project, Option<Skeleton>)> {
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
    let folder =
        if Path::new(&project.name).components().count() > 1 { Path::new("") } else { path.parent().unwrap_or(path) };
    let skeleton = match syntax::lex(&source.text, 0, edition) {
        Ok(tokens) => {
            let (found, crates) =
                (frontend::units_among(&tokens, &project.name), Crates::of_file(folder, &project.name, edition, cfg));
            on_large_stack(|| add_units(&mut project, found.iter().map(|(_, input)| input).collect(), &crates));
            Some(Skeleton::new(tokens, &found))
        }
        Err(error) => {
            project.messages.push(Message::new(&error, &[&project.name]));
            None
        }
    };
    project.sources.insert(project.name.clone(), source);
    Ok((project, skeleton))
}

fn add_units(project: &mut Project, inputs: Vec<&Input>, crates: &Crates) {
    let (cfg, folder) = (&crates.current.cfg, crates.current.folder.clone());
    let settings =
        Settings { cfg: cfg.clone(), folder, packages: Some(Arc::new(crates.clone())), ..Settings::default() };
    let outlines: Vec<Outline> = inputs.iter().map(|input| frontend::outline(input, settings.clone())).collect();
    let unit = |(index, outline): (usize, &Outline)| Import {
        input: Input { links: outline.links.clone(), ..inputs[index].clone() },
        hash: index.to_string(),
        cfg: cfg.clone(),
        ..Import::default()
    };
    let (units, mut uses): (Vec<Import>, _) = (outlines.iter().enumerate().map(unit).collect(), parcel::Uses::new());
    for (unit, outline) in units.iter().zip(&outlines) {
        for ((path, at, _), found) in outline.links.uses.iter().zip(&outline.found) {
            // Modules in a block are not among the file's.
            let is_it = |other: &Outline| {
                other.module.as_ref().and_then(|(head, _)| head.last()).is_some_and(|name| {
                    found.map_or(path.len() == 1 && path[0] == name.text, |pos| pos.start() == name.pos.start())
                })
            };
            match outlines.iter().position(is_it) {
                Some(index) => uses.entry(&unit.hash).or_default().push(&units[index]),
                None => project
                    .messages
                    .push(not_here(path, Place::new(&unit.input.file, unit.input.tokens[*at as usize].pos))),
            }
        }
    }
    let linked = |unit: &Import| Unit {
        source: Import { imports: parcel::imports(unit, &uses), ..unit.clone() },
        crates: crates.clone(),
        package: None,
        dependency: false,
    };
    project.units = units.iter().map(linked).collect();
}

fn not_here(path: &[String], place: Place) -> Message {
    let help = "a unit can use only modules marked `#[stipula::contracts]`; for one in another file, name no FILE, so \
        that the whole package is read";
    Message {
        labels: vec![Label { place, text: None }],
        help: Some(help.to_owned()),
        ..Message::error("unit-not-found", format!("`{}` is not a unit in this file", path.join("::")))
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
