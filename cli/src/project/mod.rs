//! The units to work on, from one file or from Cargo's packages.

pub mod build;
pub mod file;
pub mod linking;
pub mod package;
pub mod skeleton;

use crate::message::Message;
use crate::sources::Sources;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use stipula_driver::frontend::Import;
use stipula_driver::packages::Crates;

#[derive(Default)]
pub struct Project {
    /// The file, or the packages.
    pub name: String,
    /// The folder of each package that was asked for.
    pub packages: Vec<PathBuf>,
    /// The file, or the workspace's manifest.
    pub origin: PathBuf,
    pub units: Vec<Unit>,
    /// By a unit's hash, the folder of its package, as reports name it.
    pub folders: BTreeMap<String, String>,
    pub sources: Sources,
    /// What is wrong with it. With an error here, there may be no units.
    pub messages: Vec<Message>,
}

#[derive(Default)]
pub struct Unit {
    pub source: Import,
    pub crates: Crates,
    /// The folder of its `Cargo.toml`.
    pub package: Option<PathBuf>,
    /// It is not of the packages that were asked for, but they use it.
    pub dependency: bool,
}

/// A relative path as reports spell it.
pub fn slashed(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
