//! `cargo stipula new`: `cargo new`, `cargo add`, and a first unit.

use crate::args::New;
use crate::project::package::cargo;
use crate::{Passed, terminal};
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use stipula_driver::files;

const MAIN: &str = include_str!("../../templates/new_main.rs");
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run(args: &New) -> Result<Passed> {
    let source = match (&args.git, &args.path) {
        (Some(url), _) => vec!["stipula".into(), format!("--git={url}").into()],
        (_, Some(folder)) => from_folder(folder).with_context(|| format!("no package in `{}`", folder.display()))?,
        _ => own_source(),
    };
    succeed(cargo().args(["new", "--quiet", "--bin", "--"]).arg(&args.folder))?;
    files::write_if_changed(&args.folder.join("src/main.rs"), MAIN.as_bytes())?;
    succeed(cargo().args(["add", "--quiet"]).args(source).current_dir(&args.folder))
        .with_context(|| format!("`{}` is made, but does not depend on Stipula yet", args.folder.display()))?;
    terminal::status(
        "Created",
        format_args!("{}; in it, try `cargo run` and `cargo stipula report`", args.folder.display()),
    );
    Ok(true)
}

/// The arguments of `cargo add` for the Stipula that this tool is of.
fn own_source() -> Vec<OsString> {
    let installed = installed_from();
    if let Some((url, revision)) = installed.as_deref().and_then(git_source) {
        return vec!["stipula".into(), format!("--git={url}").into(), format!("--rev={revision}").into()];
    }
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().and_then(from_folder);
    checkout.unwrap_or_else(|| vec![format!("stipula@{VERSION}").into()])
}

fn from_folder(folder: &Path) -> Option<Vec<OsString>> {
    let folder = std::path::absolute(folder).ok().filter(|folder| folder.join("Cargo.toml").is_file())?;
    Some(vec!["stipula".into(), "--path".into(), folder.into()])
}

/// The source that `cargo install` noted beside the folder of this program.
fn installed_from() -> Option<String> {
    let notes = std::env::current_exe().ok()?.parent()?.with_file_name(".crates2.json");
    let notes: serde_json::Value = serde_json::from_slice(&std::fs::read(notes).ok()?).ok()?;
    let start = format!("{} {VERSION} (", env!("CARGO_PKG_NAME"));
    let mut packages = notes["installs"].as_object()?.keys();
    packages.find_map(|package| Some(package.strip_prefix(&start)?.strip_suffix(')')?.to_owned()))
}

/// The address and the commit in `git+URL?branch=NAME#COMMIT`.
fn git_source(source: &str) -> Option<(&str, &str)> {
    let (url, revision) = source.strip_prefix("git+")?.rsplit_once('#')?;
    Some((url.split('?').next()?, revision))
}

fn succeed(cargo: &mut Command) -> Result<()> {
    let output = cargo.output().context("cannot run Cargo")?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", said.trim().trim_start_matches("error: "));
    Ok(())
}
