//! The source of a crate and of its dependencies, as far as rustc's arguments lead to it. It is read for the
//! declarations of what a unit names outside itself, which rustc then confirms.

use crate::frontend::{Package, Packages};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use stipula_ir::{Cfg, Edition};

#[derive(Clone, Default)]
pub struct Crates {
    pub current: Package,
    /// The library of each `--extern`.
    pub externs: BTreeMap<String, PathBuf>,
    /// Where rustc runs.
    pub working_folder: PathBuf,
}

impl Crates {
    /// One file that stands alone.
    pub fn of_file(folder: &Path, root: &str, edition: Edition, cfg: &Cfg) -> Crates {
        let current = Package {
            name: "main".to_owned(),
            folder: folder.to_owned(),
            root: root.to_owned(),
            edition,
            cfg: cfg.clone(),
            ..Package::default()
        };
        Crates { current, ..Crates::default() }
    }

    pub fn write(&self) -> Value {
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let externs: BTreeMap<_, _> = self.externs.iter().map(|(name, path)| (name, text(path))).collect();
        json!([
            self.current.name,
            text(&self.current.folder),
            self.current.root,
            self.current.edition.0,
            externs,
            text(&self.working_folder)
        ])
    }

    pub fn read(json: Value, cfg: &Cfg) -> Option<Crates> {
        let (name, folder, root, edition, externs, working_folder) = serde_json::from_value(json).ok()?;
        Some(Crates {
            current: Package { name, folder, root, edition: Edition(edition), cfg: cfg.clone(), ..Package::default() },
            externs,
            working_folder,
        })
    }

    /// The file in which rustc listed a crate's sources. Those of other crates' dependencies lie beside our own.
    fn list_of_sources(&self, user: &Package, name: &str) -> Option<PathBuf> {
        let beside = |library: &PathBuf| list_beside(&self.working_folder.join(library));
        if *user == self.current {
            return beside(self.externs.get(name)?);
        }
        let is_it = |path: &PathBuf| {
            path.file_name()
                .and_then(|own| own.to_str()?.strip_suffix(".d")?.rsplit_once('-'))
                .is_some_and(|(own, _)| own == name)
        };
        let all = fs::read_dir(beside(self.externs.values().next()?)?.parent()?).ok()?;
        all.filter_map(|entry| Some(entry.ok()?.path()))
            .filter(is_it)
            .max_by_key(|path| path.metadata().and_then(|own| own.modified()).ok())
    }
}

/// The file in which rustc lists the sources of a library.
fn list_beside(library: &Path) -> Option<PathBuf> {
    Some(library.with_file_name(format!("{}.d", library.file_stem()?.to_str()?.strip_prefix("lib")?)))
}

/// Each source has a rule of its own in that list, and the crate's root comes first.
fn listed(list: &str) -> impl Iterator<Item = String> {
    list.lines().filter_map(|line| Some(line.strip_suffix(':')?.replace("\\ ", " ")))
}

impl Packages for Crates {
    fn current(&self) -> Option<Package> {
        Some(self.current.clone())
    }

    fn dependency(&self, user: &Package, name: &str) -> Option<Package> {
        let list = fs::read_to_string(self.list_of_sources(user, name)?).ok()?;
        let root = self.working_folder.join(listed(&list).next()?);
        let (folder, manifest) =
            root.ancestors().find_map(|folder| Some((folder, fs::read_to_string(folder.join("Cargo.toml")).ok()?)))?;
        let edition = match manifest.lines().find(|line| line.starts_with("edition")) {
            Some(line) => line.split('"').nth(1).and_then(Edition::parse).unwrap_or(self.current.edition),
            None => Edition::E2015,
        };
        let cfg = self.current.cfg.iter().filter(|(name, _)| name != "feature" && name != "test").cloned().collect();
        let root = root.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/");
        Some(Package { name: name.to_owned(), folder: folder.to_owned(), root, edition, cfg, ..Package::default() })
    }
}
