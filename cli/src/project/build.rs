//! Crates as Cargo builds them. `cargo check` runs with this tool as rustc's wrapper, which leaves a record of each call
//! beside its output. So features, build scripts, editions and flags are Cargo's own answers, and none is worked out here.

use crate::target::Target;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Mutex;
use stipula_driver::frontend::{Package, Packages};
use stipula_ir::{Edition, parse_cfg};

/// Set for the wrapper.
pub const VARIABLE: &str = "STIPULA_RECORDS_RUSTC";
const EXTENSION: &str = "stipula.json";

/// One call of rustc.
#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    rustc: PathBuf,
    args: Vec<String>,
    folder: PathBuf,
    variables: BTreeMap<String, String>,
    /// Where it writes its metadata.
    #[serde(skip)]
    pub output: PathBuf,
}

/// If Cargo has started this process in the place of rustc, it does that work.
pub fn wrap_if_asked() -> Option<Result<ExitCode>> {
    let inherited = std::env::var(VARIABLE).ok()?;
    let mut words = std::env::args_os().skip(1);
    let rustc = PathBuf::from(words.next()?);
    let args: Vec<_> = words.collect();
    // What Cargo or a build script has added. The rest is the user's, and may be secret.
    let is_added = |(name, _): &(String, String)| {
        !inherited.split('=').any(|own| own == name)
            || name.starts_with("CARGO_PKG_")
            || name.starts_with("CARGO_MANIFEST_")
            || name == "OUT_DIR"
    };
    let variables =
        std::env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let variables =
        variables.filter(is_added).filter(|(name, _)| name != VARIABLE && !name.ends_with("MAKEFLAGS")).collect();
    let run = || {
        let texts = args.iter().map(|arg| arg.to_string_lossy().into_owned()).collect();
        Invocation {
            rustc: rustc.clone(),
            args: texts,
            folder: std::env::current_dir()?,
            variables,
            output: PathBuf::new(),
        }
        .save()?;
        let status = Command::new(&rustc).args(&args).env_remove(VARIABLE).status().context("cannot run `rustc`")?;
        Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)))
    };
    Some(run())
}

/// Makes this tool the wrapper of a Cargo command.
pub fn record(cargo: &mut Command) -> Result<()> {
    let inherited: Vec<String> = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned()).collect();
    cargo.env("RUSTC_WRAPPER", std::env::current_exe()?).env(VARIABLE, inherited.join("="));
    Ok(())
}

impl Invocation {
    /// The one that wrote a library or its metadata.
    pub fn of(output: &Path) -> Option<Invocation> {
        let text = std::fs::read_to_string(output.with_extension(EXTENSION)).ok()?;
        Some(Invocation { output: output.to_owned(), ..serde_json::from_str(&text).ok()? })
    }

    /// Only a call that compiles a crate for Cargo has all of these.
    fn save(&self) -> Result<()> {
        let extra = self.values("-C").find_map(|option| option.strip_prefix("extra-filename=")).unwrap_or_default();
        if let (Some(name), Some(folder), Some(_)) =
            (self.value("--crate-name"), self.value("--out-dir"), self.value("--json"))
        {
            let path = Path::new(folder).join(format!("lib{name}{extra}.{EXTENSION}"));
            std::fs::write(&path, serde_json::to_string(self)?)
                .with_context(|| format!("cannot write `{}`", path.display()))?;
        }
        Ok(())
    }

    /// Each option with its value, whether `=` or a space parts them. The source file has no option.
    fn options(&self) -> Vec<(&str, Option<&str>)> {
        const SWITCHES: [&str; 5] = ["--test", "-g", "-O", "-v", "--verbose"];
        let (mut words, mut found) = (self.args.iter().map(String::as_str), Vec::new());
        while let Some(word) = words.next() {
            found.push(match word.split_once('=') {
                _ if !word.starts_with('-') => ("", Some(word)),
                _ if SWITCHES.contains(&word) => (word, None),
                Some((name, value)) if word.starts_with("--") => (name, Some(value)),
                _ if !word.starts_with("--") && word.len() > 2 => (&word[..2], Some(&word[2..])),
                _ => (word, words.next()),
            });
        }
        found
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.options().into_iter().filter(move |(own, _)| *own == name).filter_map(|(_, value)| value)
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.values(name).next()
    }

    pub fn variable(&self, name: &str) -> &str {
        self.variables.get(name).map_or("", String::as_str)
    }

    pub fn crate_name(&self) -> &str {
        self.value("--crate-name").unwrap_or_default()
    }

    pub fn edition(&self) -> Edition {
        self.value("--edition").and_then(Edition::parse).unwrap_or(Edition::E2015)
    }

    /// Whether another call compiles the same source under the same options.
    pub fn is_like(&self, other: &Invocation) -> bool {
        self.value("") == other.value("") && self.values("--cfg").eq(other.values("--cfg"))
    }

    /// Under `cargo check`, only what a build script or a macro needs has.
    pub fn has_code(&self) -> bool {
        self.value("--emit").is_some_and(|kinds| kinds.contains("link"))
    }

    pub fn is_library(&self) -> bool {
        self.values("--crate-type").any(|kind| matches!(kind, "lib" | "rlib" | "dylib"))
    }

    /// It is a library, for Rust or for C.
    pub fn has_interface(&self) -> bool {
        self.values("--crate-type").any(|kind| kind.ends_with("lib"))
    }

    /// The same call, with the options that pass a test.
    pub fn command(&self, keeps: impl Fn(&str, &str) -> bool) -> Command {
        let mut command = Command::new(&self.rustc);
        for (name, value) in self.options().into_iter().filter(|(name, value)| keeps(name, value.unwrap_or_default())) {
            command.arg(name).args(value);
        }
        command.current_dir(&self.folder).envs(&self.variables);
        command
    }

    fn package(&self, target: &Target) -> Option<Package> {
        let printed = self
            .command(|name, _| matches!(name, "--cfg" | "--target" | "-C" | "-O"))
            .arg("--print=cfg")
            .output()
            .ok()?;
        let mut cfg = parse_cfg(&String::from_utf8_lossy(&printed.stdout));
        target.correct(&mut cfg);
        let (folder, root) = (PathBuf::from(self.variable("CARGO_MANIFEST_DIR")), self.folder.join(self.value("")?));
        printed.status.success().then_some(Package {
            library: String::new(),
            name: self.crate_name().to_owned(),
            root: root.strip_prefix(&folder).map_or_else(|_| root.to_string_lossy().into_owned(), super::slashed),
            folder,
            edition: self.edition(),
            cfg,
            variables: self.variables.clone(),
        })
    }
}

/// One crate, and those of its dependencies that have been asked for.
pub struct Crates {
    target: Target,
    known: Mutex<Vec<(Invocation, Package)>>,
}

impl Crates {
    pub fn new(root: &Invocation, target: &Target) -> Result<Crates> {
        let package = root.package(target).context("`rustc` does not tell the crate's configuration")?;
        Ok(Crates { target: target.clone(), known: Mutex::new(vec![(root.clone(), package)]) })
    }
}

impl Packages for Crates {
    fn current(&self) -> Option<Package> {
        Some(self.known.lock().ok()?.first()?.1.clone())
    }

    fn dependency(&self, user: &Package, name: &str) -> Option<Package> {
        let mut known = self.known.lock().ok()?;
        let (user, _) = known.iter().find(|(_, own)| own == user)?;
        let output =
            user.folder.join(user.values("--extern").find_map(|own| own.strip_prefix(name)?.strip_prefix('='))?);
        if let Some((_, package)) = known.iter().find(|(own, _)| own.output == output) {
            return Some(package.clone());
        }
        // A procedural macro is no code of the program.
        let invocation = Invocation::of(&output).filter(Invocation::is_library)?;
        let package = invocation.package(&self.target)?;
        known.push((invocation, package.clone()));
        Some(package)
    }
}
