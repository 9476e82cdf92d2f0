//! Where a unit's files go: `<out>/<package>-<version>/<crate>/<unit>/`.

use crate::rustc::Compilation;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, io};

/// Only a folder that holds this file is a unit's.
const MARK: &str = ".stipula-unit";

thread_local! {
    static UNITS: RefCell<Units> = RefCell::default();
}

/// The folders of the crate's units so far. No macro is told that it is the last, so the folders of units that are gone
/// are removed when rustc's thread ends.
#[derive(Default)]
struct Units(BTreeSet<PathBuf>);

impl Drop for Units {
    fn drop(&mut self) {
        let Some(Ok(siblings)) = self.0.first().and_then(|unit| unit.parent()).map(fs::read_dir) else { return };
        for folder in siblings.flatten().map(|entry| entry.path()) {
            if !self.0.contains(&folder) && folder.join(MARK).is_file() {
                _ = fs::remove_dir_all(folder);
            }
        }
    }
}

/// Claims a folder for a unit. The second unit of one name gets `name-2`.
pub fn for_unit(out: &Path, name: &str) -> PathBuf {
    let Compilation { crate_name, binary, test, .. } = Compilation::current();
    let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].iter().flat_map(env::var).collect::<Vec<_>>().join("-");
    let target = format!("{crate_name}{}{}", if *binary { "-bin" } else { "" }, if *test { "-test" } else { "" });
    let parent = out.join(package).join(target);
    let mut folder = parent.join(name);
    UNITS.with_borrow_mut(|units| {
        let mut count = 1;
        while !units.0.insert(folder.clone()) {
            count += 1;
            folder = parent.join(format!("{name}-{count}"));
        }
    });
    folder
}

/// Leaves a file for Cargo to watch, so that it builds the unit again when the folder is gone. Cargo would take a file
/// that is newer than the start of the build for a change, so this one is old.
pub fn mark(folder: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(folder.join(MARK))?;
    if !path.is_file() {
        fs::create_dir_all(folder)?;
        fs::File::create(&path)?.set_modified(UNIX_EPOCH + Duration::from_secs(86_400))?;
    }
    Ok(path)
}
