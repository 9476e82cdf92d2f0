//! Where files go. Each folder is found from rustc's own arguments, so a project may move with its target folder.

use crate::rustc::{self, Compilation};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, io};
use stipula_driver::environment::CACHE_FOLDER;
use stipula_driver::files;
use stipula_driver::transpiler::build;
use stipula_ir::Cfg;

/// The file that `stipula`'s build script leaves in its `OUT_DIR`.
const SCRIPT_OUTPUT: &str = "stipula-unit.rs";

/// Cargo locks a profile's folder through a file with one of these names, whatever its layout below.
const CARGO_LOCKS: [&str; 2] = [".cargo-lock", ".cargo-build-lock"];

/// Starts the name of the file by which one configuration of a crate says that it has the folder's unit.
const CLAIM: &str = ".stipula-claim-";

/// The `OUT_DIR` of `stipula`'s build script, in which rustc looks for libraries.
pub fn libraries() -> Option<&'static Path> {
    Compilation::current().search_paths.iter().map(PathBuf::as_path).find(|folder| folder.join(SCRIPT_OUTPUT).is_file())
}

/// The default places of a build's files.
pub struct Places {
    /// As `target/debug/stipula`.
    pub units: PathBuf,
    /// All profiles and targets share it.
    pub cache: PathBuf,
}

impl Places {
    pub fn find(libraries: &Path, target: &str) -> Places {
        let is_profile = |folder: &&Path| CARGO_LOCKS.iter().any(|name| folder.join(name).is_file());
        let Some((profile, above)) = libraries.ancestors().find(is_profile).and_then(|it| Some((it, it.parent()?)))
        else {
            // Another build system has run the script.
            return Places { units: libraries.join("stipula"), cache: libraries.join(CACHE_FOLDER) };
        };
        let root = above.parent().filter(|_| above.ends_with(target)).unwrap_or(above);
        let shown = target_folder(root).join(profile.strip_prefix(root).unwrap_or(profile));
        Places { units: shown.join("stipula"), cache: root.join(CACHE_FOLDER) }
    }
}

/// Cargo's target folder, given its build folder. They are one unless `build.build-dir` parts them. Only in a member of
/// the workspace, whose source rustc is given by a relative path, can Cargo be asked.
fn target_folder(build: &Path) -> &Path {
    static ASKED: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let mut cargo = Command::new(env::var_os("CARGO")?);
        let output = cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).stdin(Stdio::null());
        let metadata: serde_json::Value = serde_json::from_slice(&output.output().ok()?.stdout).ok()?;
        let folder = |key: &str| metadata[key].as_str().map(PathBuf::from);
        folder("target_directory").filter(|_| folder("build_directory").as_deref() == Some(build))
    };
    let usual = std::path::absolute(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()));
    let Compilation { root, tracked, .. } = Compilation::current();
    let may_differ = *tracked && root.is_relative() && usual.is_ok_and(|usual| usual != build);
    ASKED.get_or_init(|| may_differ.then(ask).flatten()).as_deref().unwrap_or(build)
}

thread_local! {
    static UNITS: RefCell<Units> = RefCell::default();
}

/// The folders of the crate's units so far. No macro is told that it is the last, so the claims to units that are gone
/// are withdrawn when rustc's thread ends.
#[derive(Default)]
struct Units {
    folders: BTreeSet<PathBuf>,
    /// The name of this configuration's claims, once it has made one.
    claim: Option<String>,
}

impl Drop for Units {
    fn drop(&mut self) {
        let Some((claim, parent)) = self.claim.as_ref().zip(self.folders.first().and_then(|unit| unit.parent())) else {
            return;
        };
        let Ok(_lock) = lock(parent) else { return };
        let is_claim = |path: PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(CLAIM));
        for folder in children(parent).filter(|folder| !self.folders.contains(folder)) {
            if fs::remove_file(folder.join(claim)).is_ok() && !children(&folder).any(is_claim) {
                _ = fs::remove_dir_all(folder);
            }
        }
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Keeps a crate's folder from the other rustc runs that share it, on a file system that has locks.
fn lock(folder: &Path) -> io::Result<fs::File> {
    fs::create_dir_all(folder)?;
    let file = fs::File::create(folder.join(".stipula-lock"))?;
    _ = file.lock();
    Ok(file)
}

/// The folder of a unit: `<out>/<package>-<version>/<crate>/<unit>/`. The second unit of one name gets `name-2`.
pub fn for_unit(out: &Path, name: &str) -> PathBuf {
    let Compilation { crate_name, root, binary, test, .. } = Compilation::current();
    let package = ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].iter().flat_map(env::var).collect::<Vec<_>>().join("-");
    let inside = rustc::inside_package(root);
    let kind = match (inside.is_some_and(|path| path.starts_with("benches")), binary, test) {
        (true, ..) => "-bench",
        (_, true, true) => "-bin-test",
        (_, true, false) => "-bin",
        (_, false, true) => "-test",
        (_, false, false) => "",
    };
    let parent = out.join(package).join(format!("{crate_name}{kind}"));
    let mut folder = parent.join(name);
    UNITS.with_borrow_mut(|units| {
        let mut count = 1;
        while !units.folders.insert(folder.clone()) {
            count += 1;
            folder = parent.join(format!("{name}-{count}"));
        }
    });
    folder
}

/// Claims a unit's folder for this configuration of the crate, beside any others that have the unit too. Returns a file
/// for Cargo to watch, so that it builds the unit again when the folder is gone.
pub fn claim(folder: &Path, cfg: &Cfg) -> io::Result<PathBuf> {
    let root = &Compilation::current().root;
    let name = format!("{CLAIM}{}", build::digest(&(rustc::inside_package(root).as_ref().unwrap_or(root), cfg)));
    let path = std::path::absolute(folder.join(&name))?;
    let _lock = lock(folder.parent().unwrap_or(folder))?;
    write_dated(&path, b"")?;
    UNITS.with_borrow_mut(|units| units.claim = Some(name));
    Ok(path)
}

/// Writes a file that rustc is to read. Cargo would take one that is newer than the start of the build for a change.
pub fn write_dated(path: &Path, content: &[u8]) -> io::Result<()> {
    files::write_if_changed(path, content)?;
    fs::File::options().write(true).open(path)?.set_modified(UNIX_EPOCH + Duration::from_secs(86_400))
}
