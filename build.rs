//! Tells the macro what only a build script can know, and gives dependents a folder to link from.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, io};
use stipula_discharge::solver;

fn main() {
    let fact = |name: &str| env::var(name).unwrap_or_else(|error| panic!("cannot read Cargo's {name}: {error}"));
    let out_dir = &PathBuf::from(fact("OUT_DIR"));
    // Cargo passes a search path on to every dependent, so a user's crate needs no build script of its own.
    println!("cargo::rustc-link-search=native={}", out_dir.display());
    println!("cargo::rerun-if-changed=build.rs");
    let solver = solver::find_program(None);
    watch_for_solver(solver.clone(), out_dir);
    // The macro keeps rustc's answers here, and this may be another rustc.
    _ = fs::remove_dir_all(out_dir.join("answers"));

    // A compiler cache must see another `stipula` with another solver, wherever that lies.
    let solver_size = solver.and_then(|program| program.metadata().ok()).map_or(0, |metadata| metadata.len());
    let facts = [fact("TARGET"), fact("HOST"), target_cfg(), solver_size.to_string()];
    let facts = facts.map(|fact| format!("{fact:?}")).join(" ");
    let text = format!(
        "#[doc(hidden)] #[macro_export]
         macro_rules! __unit {{ ($($rest:tt)*) => {{ $crate::__expand! {{ [$crate] [{facts}] $($rest)* }} }}; }}\n"
    );
    // By this file the macro knows the folder among rustc's search paths.
    fs::write(out_dir.join("stipula-unit.rs"), text).expect("cannot write into Cargo's OUT_DIR");
}

/// Cargo's `CARGO_CFG_*` variables as the lines of `rustc --print cfg`, less the features of `stipula` itself.
fn target_cfg() -> String {
    let mut lines = Vec::new();
    for (name, values) in env::vars_os() {
        let Some(name) = name.to_str().and_then(|name| name.strip_prefix("CARGO_CFG_")) else { continue };
        match (name.to_lowercase().as_str(), values.to_string_lossy().as_ref()) {
            ("feature", _) => {}
            (name, "") if !["target_abi", "target_env"].contains(&name) => lines.push(name.to_owned()),
            (name, values) => lines.extend(values.split(',').map(|value| format!("{name}=\"{value}\""))),
        }
    }
    lines.sort();
    lines.join("\n")
}

/// Has Cargo build this crate, and so every unit, again when a solver is installed, replaced or removed.
fn watch_for_solver(solver: Option<PathBuf>, out_dir: &Path) {
    let mut watched: Vec<PathBuf> = match solver {
        Some(program) => vec![program],
        None => {
            let path = env::var_os("PATH").unwrap_or_default();
            env::split_paths(&path).filter(|folder| is_quiet(folder, out_dir)).collect()
        }
    };
    // Cargo takes a missing path for one that always changes, so the folder must exist before the solver does.
    let installed = solver::installed_path();
    let folder = installed.as_deref().and_then(Path::parent);
    watched.extend(folder.filter(|folder| folder.is_dir() || make_old_folder(folder).is_ok()).map(PathBuf::from));
    for path in watched {
        println!("cargo::rerun-if-changed={}", path.display());
    }
}

/// Cargo would take a folder that is newer than the start of this script for a change.
fn make_old_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    fs::File::open(folder)?.set_modified(UNIX_EPOCH + Duration::from_secs(86_400))
}

/// Whether a folder on `PATH` holds programs alone. Cargo looks at all that is below a watched folder.
fn is_quiet(folder: &Path, out_dir: &Path) -> bool {
    folder.is_absolute() && folder.ends_with("bin") && folder.is_dir() && !out_dir.starts_with(folder)
}
