//! `cargo stipula new`: `cargo new`, the dependency, and a first unit.

use crate::args::New;
use crate::project::package::cargo;
use crate::{Passed, terminal};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::path::Path;
use stipula_driver::files;

const MAIN: &str = include_str!("../../templates/new_main.rs");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Cargo compiles a dependency in a folder incrementally, and no other. It reads no profile from a member of a workspace.
const WITHOUT_INCREMENTS: &str = "
# Stipula's macro is built only once, which is quicker this way.
[profile.dev.build-override]
incremental = false
";

pub fn run(args: &New) -> Result<Passed> {
    let source = match (&args.git, &args.path) {
        (Some(url), _) => format!("{{ git = {} }}", json!(url)),
        (_, Some(folder)) => from_folder(folder).with_context(|| format!("no package in `{}`", folder.display()))?,
        _ => own_source(),
    };
    let made =
        cargo().args(["new", "--quiet", "--bin", "--"]).arg(&args.folder).output().context("cannot run Cargo")?;
    ensure!(made.status.success(), "{}", String::from_utf8_lossy(&made.stderr).trim().trim_start_matches("error: "));

    let manifest = args.folder.join("Cargo.toml");
    let text = std::fs::read_to_string(&manifest).with_context(|| format!("cannot read `{}`", manifest.display()))?;
    let text = text.replacen("[dependencies]", &format!("[dependencies]\nstipula = {source}"), 1);
    let profile = if source.contains("path =") && is_root(&manifest) { WITHOUT_INCREMENTS } else { "" };
    files::write_if_changed(&manifest, (text + profile).as_bytes())?;
    files::write_if_changed(&args.folder.join("src/main.rs"), MAIN.as_bytes())?;
    let folder = args.folder.display();
    terminal::status("Created", format_args!("{folder}; in it, try `cargo run` and `cargo stipula report`"));
    Ok(true)
}

fn is_root(manifest: &Path) -> bool {
    let mut locate = cargo();
    locate.args(["locate-project", "--workspace", "--message-format=plain", "--manifest-path"]).arg(manifest);
    let root = locate.output().map(|found| String::from_utf8_lossy(&found.stdout).trim_end().to_owned());
    root.and_then(std::fs::canonicalize).ok() == std::fs::canonicalize(manifest).ok()
}

/// The dependency on the Stipula that this tool is of. A string of JSON is one of TOML too.
fn own_source() -> String {
    if let Some((url, revision)) = installed_from().as_deref().and_then(git_source) {
        return format!("{{ git = {}, rev = {} }}", json!(url), json!(revision));
    }
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().and_then(from_folder);
    checkout.unwrap_or_else(|| format!("\"={VERSION}\""))
}

fn from_folder(folder: &Path) -> Option<String> {
    let folder = std::path::absolute(folder).ok().filter(|folder| folder.join("Cargo.toml").is_file())?;
    Some(format!("{{ path = {} }}", json!(folder.to_str()?)))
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
