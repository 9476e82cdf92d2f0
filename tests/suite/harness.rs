//! Scratch projects. All share one target folder, so `stipula` is built once; where Cargo is not what is tested, rustc
//! is called directly.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// It takes the solver to prove this.
pub const NEEDS_SOLVER: &str = "
#[stipula::contracts]
pub mod bits {
    #[ensures(result == (a | b))]
    pub fn either(a: u8, b: u8) -> u8 { (a ^ b) ^ (a & b) }
}";

pub fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("user-target")
}

static STIPULA: LazyLock<Library> = LazyLock::new(|| Library::build("stipula-alone", |_| {}));

/// A build of `stipula`, as rustc finds it.
pub struct Library {
    search_paths: Vec<String>,
    file: String,
}

impl Library {
    /// Builds it for an empty package of this name, with whatever `prepare` adds to Cargo's command.
    pub fn build(name: &str, prepare: impl FnOnce(&mut Command)) -> Library {
        let project = Project::package(name, "");
        project.write("src/lib.rs", "#![no_std]");
        let mut cargo = project.cargo("build");
        prepare(&mut cargo);
        let messages = cargo.arg("--message-format=json").succeeds().stdout;
        let messages: Vec<Value> = messages.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let texts = |key: &str| -> Vec<String> {
            let lists = messages.iter().filter_map(|message| message[key].as_array());
            lists.flatten().map(|text| text.as_str().unwrap().to_owned()).collect()
        };
        let named = |start: &str| texts("filenames").into_iter().find(|name| name.contains(start)).unwrap();
        let mut search_paths = texts("linked_paths");
        search_paths.push(format!("dependency={}", Path::new(&named("stipula_macros-")).parent().unwrap().display()));
        Library { search_paths, file: named("libstipula-") }
    }

    /// The arguments that make it known as `name`.
    pub fn arguments(&self, name: &str) -> Vec<String> {
        let paths = self.search_paths.iter().map(|path| format!("-L{path}"));
        paths.chain([format!("--extern={name}={}", self.file)]).collect()
    }
}

/// An empty folder of one test's own.
pub struct Project {
    pub folder: PathBuf,
}

impl Project {
    pub fn new(name: &str) -> Project {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects").join(name);
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        Project { folder }
    }

    /// A package that depends on `stipula`, and on whatever `more` adds to that table.
    pub fn package(name: &str, more: &str) -> Project {
        let project = Project::new(name);
        project.write("Cargo.toml", &(manifest(name, "0.1.0", more) + "\n[workspace]\n"));
        fs::copy(Path::new(ROOT).join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// A shell script.
    #[cfg(unix)]
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        // A file that this process had open for writing could still be open in a child of another test, and not run.
        let (text, path) = (self.write(&format!("{name}.txt"), &format!("#!/bin/sh\n{body}\n")), self.path(name));
        Command::new("install").arg(text).arg(&path).succeeds();
        path
    }

    /// A command in this folder, on which no setting of whoever runs the tests has a bearing, but their solver.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            let prefixes = ["STIPULA_", "CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR", "RUST_BACKTRACE"];
            if prefixes.iter().any(|prefix| text.starts_with(prefix)) && text != "STIPULA_Z3" {
                command.env_remove(&name);
            }
        }
        command.current_dir(&self.folder).env("STIPULA_OUT", self.path("out"));
        command
    }

    pub fn cargo(&self, action: &str) -> Command {
        let mut command = self.command(env!("CARGO"));
        command.args([action, "--offline", "--color=never"]).env("CARGO_TARGET_DIR", target_folder());
        command
    }

    /// Compiles a file into this folder, with `stipula` known as `name`.
    pub fn compiler(&self, program: &str, name: &str, source: &Path) -> Command {
        let mut command = self.command(program);
        command.arg(source).args(STIPULA.arguments(name)).args(["--out-dir", ".", "-L."]);
        command
    }

    pub fn rustc(&self, source: &Path) -> Command {
        let mut command = self.compiler("rustc", "stipula", source);
        command.arg("--edition=2024");
        command
    }

    pub fn run(&self, program: &str) -> Command {
        self.command(self.path(program))
    }

    /// The files of this name that builds have left.
    pub fn outputs(&self, name: &str) -> Vec<PathBuf> {
        let (mut pending, mut found) = (vec![self.path("out")], Vec::new());
        while let Some(path) = pending.pop() {
            pending.extend(fs::read_dir(&path).into_iter().flatten().map(|entry| entry.unwrap().path()));
            found.extend(path.ends_with(name).then_some(path));
        }
        found.sort();
        found
    }

    /// The report of the one unit that has been built.
    pub fn report(&self) -> Value {
        let [path] = &self.outputs("discharge.json")[..] else { panic!("not one report") };
        read_json(path)
    }
}

pub fn manifest(name: &str, version: &str, more: &str) -> String {
    format!(
        "[package]\nname = {name:?}\nversion = {version:?}\nedition = \"2024\"\n\n\
         [dependencies]\nstipula = {{ path = {ROOT:?} }}\n{more}\n"
    )
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

/// The obligations of a report that are not proven, the checks on entry aside.
pub fn unproven(report: &Value) -> Vec<&Value> {
    let obligations = report["obligations"].as_array().unwrap().iter();
    obligations.filter(|entry| entry["status"] != "proven" && entry["clause"] != "requires").collect()
}

/// One of the self-checking programs in `tests/programs`.
pub fn program(name: &str) -> PathBuf {
    Path::new(ROOT).join("tests/programs").join(name).with_extension("rs")
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Outcome {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn says(&self, text: &str) -> &Outcome {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    /// The line and the text of each message of a level, from rustc's `--error-format=json`.
    pub fn messages(&self, level: &str) -> Vec<(u64, String)> {
        let messages = self.stderr.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let place = |message: Value| {
            let primary = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true)?;
            Some((primary["line_start"].as_u64()?, message["message"].as_str()?.to_owned()))
        };
        messages.filter(|message| message["level"] == level).filter_map(place).collect()
    }
}

pub trait Run {
    fn outcome(&mut self) -> Outcome;

    #[track_caller]
    fn succeeds(&mut self) -> Outcome {
        let outcome = self.outcome();
        assert_eq!(outcome.code, Some(0), "{}\n{}", outcome.stdout, outcome.stderr);
        outcome
    }

    #[track_caller]
    fn fails(&mut self) -> Outcome {
        let outcome = self.outcome();
        assert_ne!(outcome.code, Some(0), "{}\n{}", outcome.stdout, outcome.stderr);
        outcome
    }
}

impl Run for Command {
    fn outcome(&mut self) -> Outcome {
        self.stdin(Stdio::null()).output().unwrap_or_else(|error| panic!("cannot run {self:?}: {error}")).into()
    }
}
