//! Where a unit's files go: `<out>/<package>-<version>/<crate>/<unit>/`.

use crate::rustc::Compilation;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};
use stipula_driver::files::REPORT_FILE;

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
            if !self.0.contains(&folder) && folder.join(REPORT_FILE).is_file() {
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
