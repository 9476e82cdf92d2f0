//! The source of a crate and of its dependencies, as far as rustc's arguments lead to it. It is read for the
//! declarations of what a unit names outside itself, which rustc then confirms.

use crate::frontend::{Package, Packages};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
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

    /// Where rustc has listed the sources of the crates that it is given. Those of their dependencies lie there too.
    fn folders(&self) -> BTreeSet<PathBuf> {
        self.externs
            .values()
            .filter_map(|library| Some(self.working_folder.join(library).parent()?.to_owned()))
            .collect()
    }

    /// A dependency of a dependency, unless there are several versions of it.
    fn only(&self, name: &str, cfg: &Cfg) -> Option<Package> {
        let is_it = |path: &PathBuf| {
            path.file_name()
                .and_then(|own| own.to_str()?.strip_suffix(".d")?.rsplit_once('-'))
                .is_some_and(|(own, _)| own == name)
        };
        let all =
            self.folders().into_iter().flat_map(fs::read_dir).flatten().filter_map(|entry| Some(entry.ok()?.path()));
        let mut lists: Vec<PathBuf> = all.filter(is_it).collect();
        lists.sort_by_cached_key(|path| path.metadata().and_then(|own| own.modified()).ok());
        let mut found: Vec<Package> = lists.iter().filter_map(|list| self.listed_in(list, name, cfg)).collect();
        found.pop().filter(|last| found.iter().all(|other| other.folder == last.folder))
    }

    /// Its features are not known, and its other options are taken to be those of the crate that uses it.
    fn listed_in(&self, path: &Path, name: &str, cfg: &Cfg) -> Option<Package> {
        let list = fs::read_to_string(path).ok()?;
        let root = self.working_folder.join(listed(&list).next()?);
        let (folder, manifest) =
            root.ancestors().find_map(|folder| Some((folder, fs::read_to_string(folder.join("Cargo.toml")).ok()?)))?;
        let edition = match manifest.lines().find(|line| line.starts_with("edition")) {
            Some(line) => line.split('"').nth(1).and_then(Edition::parse).unwrap_or(self.current.edition),
            None => Edition::E2015,
        };
        Some(Package {
            name: name.to_owned(),
            folder: folder.to_owned(),
            root: root.strip_prefix(folder).ok()?.to_string_lossy().replace('\\', "/"),
            edition,
            cfg: cfg.iter().filter(|(name, _)| name != "feature" && name != "test").cloned().collect(),
            library: path.file_stem()?.to_string_lossy().into_owned(),
            variables: variables(&list).collect(),
        })
    }
}

/// The file in which rustc lists the sources of a library.
fn list_beside(library: &Path) -> Option<PathBuf> {
    Some(library.with_file_name(format!("{}.d", library.file_stem()?.to_str()?.strip_prefix("lib")?)))
}

/// That list ends with what each `env!` has found.
fn variables(list: &str) -> impl Iterator<Item = (String, String)> {
    let unescaped = |text: &str| {
        let parts = text.split("\\\\").map(|part| part.replace("\\n", "\n").replace("\\r", "\r"));
        parts.collect::<Vec<_>>().join("\\")
    };
    let pairs = list.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split_once('='));
    pairs.map(move |(name, value)| (name.to_owned(), unescaped(value)))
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
        if *user != self.current {
            return self.only(name, &user.cfg);
        }
        self.listed_in(&list_beside(&self.working_folder.join(self.externs.get(name)?))?, name, &user.cfg)
    }

    fn library(&self, name: &str) -> Option<Package> {
        let own = name.rsplit_once('-').map_or(name, |(own, _)| own);
        self.folders()
            .iter()
            .find_map(|folder| self.listed_in(&folder.join(format!("{name}.d")), own, &self.current.cfg))
    }
}
