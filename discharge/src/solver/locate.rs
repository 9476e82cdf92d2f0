//! Where the solver program is.

use std::env;
use std::path::{Path, PathBuf};

/// The version of the `z3-solver` wheel that `cargo stipula setup` installs where the platform has it. An older one
/// goes into the same folder.
pub const PINNED_VERSION: &str = "5.5.0.0";

fn file_name() -> String {
    format!("z3{}", env::consts::EXE_SUFFIX)
}

/// Where `cargo stipula setup` puts the `z3` program.
pub fn installed_path() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_DATA_HOME" };
    let chosen = env::var_os(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
    let data = chosen.or_else(|| Some(env::home_dir()?.join(".local").join("share")))?;
    Some(data.join("stipula").join(format!("z3-{PINNED_VERSION}")).join(file_name()))
}

/// The program that `chosen` names, by its path or as a name on `PATH`. With no choice, the installed one, then `z3`
/// on `PATH`. Starts nothing.
pub fn find_program(chosen: Option<&Path>) -> Option<PathBuf> {
    match chosen {
        Some(name) if name.components().count() == 1 => on_path(name).or_else(|| existing(name)),
        Some(path) => existing(path),
        None => installed_path().and_then(|path| existing(&path)).or_else(|| on_path(file_name().as_ref())),
    }
}

fn existing(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.is_file())
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders).filter(|folder| folder.is_absolute()).find_map(|folder| existing(&folder.join(name)))
}
