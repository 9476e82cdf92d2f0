//! Tells the macro what only a build script can know, and gives dependents a folder to link from.

use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};
use std::{env, fs, io};
use stipula_discharge::solver;

fn main() {
    let fact = |name: &str| env::var(name).unwrap_or_else(|error| panic!("cannot read Cargo's {name}: {error}"));
    let out_dir = fact("OUT_DIR");
    // Cargo passes a search path on to every dependent, so a user's crate needs no build script of its own.
    println!("cargo::rustc-link-search=native={out_dir}");
    println!("cargo::rerun-if-changed=build.rs");
    watch_for_solver(Path::new(&out_dir));

    let facts = [out_dir.clone(), fact("TARGET"), fact("HOST"), fact("CARGO_CFG_TARGET_POINTER_WIDTH")];
    let facts = facts.map(|fact| format!("{fact:?}")).join(" ");
    // `CARGO_CFG_PANIC` ignores the profile, so rustc makes this choice.
    let definition = |condition: &str, panic: &str| {
        format!(
            "#[cfg({condition})] #[doc(hidden)] #[macro_export]
             macro_rules! __unit {{ ($($rest:tt)*) => {{ $crate::__expand! {{ [$crate] [{facts}] {panic:?} $($rest)* }} }}; }}\n"
        )
    };
    let text = definition("panic = \"unwind\"", "unwind") + &definition("not(panic = \"unwind\")", "abort");
    fs::write(Path::new(&out_dir).join("unit.rs"), text).expect("cannot write into Cargo's OUT_DIR");
}

/// Has Cargo build this crate, and so every unit, again when a solver is installed, replaced or removed.
fn watch_for_solver(out_dir: &Path) {
    let mut watched: Vec<PathBuf> = match solver::find_program(None) {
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
