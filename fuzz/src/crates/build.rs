//! Builds many programs as one crate, in one of three ways, and runs them.

use super::Text;
use crate::config::Config;
use crate::tools::{Folder, output, text};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

/// A build of `stipula`, as rustc finds it.
pub struct Setup {
    arguments: Vec<String>,
    /// It holds copies, so that the source may be built again during a campaign.
    _folder: Folder,
}

impl Setup {
    /// An optimised macro takes minutes to build, and then saves most of a campaign's time.
    pub fn new(is_optimised: bool) -> Setup {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--package=stipula", "--message-format=json"]).current_dir(env!("CARGO_MANIFEST_DIR"));
        if is_optimised {
            cargo
                .arg("--release")
                .env("CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_OPT_LEVEL", "1")
                .env("CARGO_INCREMENTAL", "1");
        }
        let (built, folder) = (output(&mut cargo), Folder::new());
        assert!(built.status.success(), "{}", text(&built.stderr));
        for message in text(&built.stdout).lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
            let is_wanted = ["stipula", "stipula_macros"].iter().any(|name| message["target"]["name"] == *name);
            if let Some(file) = message["filenames"][0].as_str().filter(|_| is_wanted).map(Path::new) {
                let name = file.file_name().and_then(|name| name.to_str()).expect("it names a file");
                std::fs::copy(file, folder.path(name)).expect("Cargo has written it");
            }
        }
        // The macro knows the folder for its libraries by this file of the build script's.
        std::fs::create_dir(folder.path("out")).expect("the temporary folder is writable");
        folder.write("out/stipula-unit.rs", "");
        let path = |name: &str| folder.path(name).display().to_string();
        let arguments = vec![
            format!("--extern=stipula={}", path("libstipula.rlib")),
            format!("-Ldependency={}", path("")),
            format!("-Lnative={}", path("out")),
        ];
        Setup { arguments, _folder: folder }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    /// rustc alone.
    Plain,
    C,
    Rust,
}

/// For a program, the lines that have errors, and the first message.
pub type Errors = BTreeMap<usize, (Vec<usize>, String)>;

/// What a program printed for each input, or else how it crashed.
pub type Behaviour = Result<Vec<String>, String>;

pub struct Builder<'a> {
    pub setup: &'a Setup,
    pub folder: Folder,
    pub config: Config,
    pub budget_ms: u32,
    /// With `panic = "abort"`, the C serves functions that have both a `Drop` and a check.
    pub aborts: bool,
}

impl Builder<'_> {
    /// A message that names no program is that of the one after the last.
    pub fn build(&self, programs: &[&Text], way: Way, links: bool) -> Errors {
        let mut source = String::from("mod harness; use harness::main;\n");
        for (index, program) in programs.iter().enumerate() {
            self.folder
                .write(&format!("p{index}.rs"), &if way == Way::Plain { program.plain() } else { program.source() });
            source += &format!("mod p{index};\n");
        }
        let calls: String = (0..programs.len()).map(|index| format!("p{index}::call, ")).collect();
        self.folder.write("main.rs", &format!("{source}const PROGRAMS: &[fn(u32, u32)] = &[{calls}];"));
        self.folder.write("harness.rs", include_str!("../../harness/crates.rs"));
        let done = output(self.rustc(way).arg(if links { "--emit=link" } else { "--emit=metadata" }));
        let (messages, mut errors) = (text(&done.stderr), Errors::new());
        for (program, line, message) in messages.lines().filter_map(located) {
            errors.entry(program).or_insert((Vec::new(), message.to_owned())).0.push(line - 1);
        }
        if errors.is_empty() && !done.status.success() {
            errors.insert(programs.len(), (Vec::new(), messages));
        }
        errors
    }

    fn rustc(&self, way: Way) -> Command {
        let (mut rustc, config) = (self.folder.command("rustc"), self.config);
        rustc.args(["main.rs", "--edition=2024", "--error-format=short", "--cap-lints=allow", "-Ccodegen-units=1"]);
        if way == Way::Plain {
            return rustc;
        }
        rustc.args(&self.setup.arguments).arg("-Coverflow-checks=off").env("CARGO_MANIFEST_DIR", self.folder.path(""));
        rustc.env("STIPULA_RUN", if way == Way::C { "c" } else { "rust" });
        rustc.env("STIPULA_OUT", self.folder.path("out")).env("STIPULA_CACHE", self.folder.path("cache"));
        rustc
            .env("STIPULA_PROVE", u8::from(config.solver).to_string())
            .env("STIPULA_PROVE_BUDGET", self.budget_ms.to_string());
        rustc.env("STIPULA_AUDIT", u8::from(config.audit).to_string());
        if way == Way::Rust {
            rustc.env("CC", "false");
            return rustc;
        }
        // Both sides use the runtime that comes with rustc.
        let sanitizers = "-fsanitize=address,undefined -fsanitize-undefined-trap-on-error";
        rustc.env("CC", config.compiler).env("CFLAGS", format!("{sanitizers} -O{}", u8::from(config.optimised)));
        rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zsanitizer=address").args(self.aborts.then_some("-Cpanic=abort"));
        rustc
    }

    /// Runs the crate that was built last.
    pub fn run(&self, programs: usize) -> Vec<Behaviour> {
        let mut found = Vec::new();
        while found.len() < programs {
            let done = self.folder.run("timeout", &["60", "./main", &found.len().to_string()]);
            let printed = text(&done.stdout);
            let mut lines = printed.lines().map(str::to_owned);
            let inputs = lines.next().and_then(|count| count.parse().ok()).expect("the harness starts");
            found.extend(lines.collect::<Vec<_>>().chunks_exact(inputs).map(|own| Ok(own.to_vec())));
            if found.len() < programs {
                let report: Vec<String> = text(&done.stderr).lines().take(14).map(str::to_owned).collect();
                found.push(Err(format!("{}\n{}", done.status, report.join("\n"))));
            }
        }
        found
    }

    /// How many entries named `run` the last build's reports say run as C.
    pub fn entries_in_c(&self) -> usize {
        let (mut waiting, mut count) = (vec![self.folder.path("out")], 0);
        while let Some(path) = waiting.pop() {
            waiting.extend(std::fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()));
            let report = path.ends_with("discharge.json").then(|| std::fs::read(&path).ok()).flatten();
            let report: Value = report.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
            let functions = report["functions"].as_array().into_iter().flatten();
            count += functions.filter(|own| own["function"] == "unit::run" && own["runs"] == "c").count();
        }
        _ = std::fs::remove_dir_all(self.folder.path("out"));
        count
    }
}

/// The program, the line and the text of an error.
fn located(message: &str) -> Option<(usize, usize, &str)> {
    let (program, rest) = message.strip_prefix('p')?.split_once(".rs:")?;
    let (place, text) = rest.split_once(": error")?;
    Some((program.parse().ok()?, place.split(':').next()?.parse().ok()?, text.trim_start_matches(": ")))
}
