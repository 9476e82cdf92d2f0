//! A scratch folder to run commands in, and programs that several tests use.

use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use stipula_driver::environment::VARIABLES;
use tempfile::TempDir;

pub const TOOL: &str = env!("CARGO_BIN_EXE_cargo-stipula");

/// Wholly provable. Only the solver can prove the `ensures` of `gray`.
pub const PROVABLE: &str = r#"#[stipula::contracts]
pub mod ring {
    #[requires(at < size)]
    #[ensures(result < size)]
    pub fn next(at: usize, size: usize) -> usize {
        if at + 1 == size { 0 } else { at + 1 }
    }

    #[requires(x != 0)]
    #[ensures(result & 128 == x & 128)]
    pub fn gray(x: u8) -> u8 {
        x ^ (x >> 1)
    }
}
"#;

/// One index that can be out of range, one `ensures` that is false, and a loop that needs an inferred invariant.
pub const FAULTY: &str = r#"#[stipula::contracts]
pub mod faults {
    pub fn pick(items: &[u8], at: usize) -> u8 {
        items[at]
    }

    #[ensures(result > x)]
    pub fn same(x: u8) -> u8 {
        x
    }

    pub fn zeros(items: &[u8]) -> usize {
        let mut count = 0;
        for at in 0..items.len() {
            if items[at] == 0 {
                count += 1;
            }
        }
        count
    }
}
"#;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::Builder::new().prefix("stipula tést ").tempdir().unwrap())
    }

    /// A folder with `source` in `unit.rs`.
    pub fn with(source: &str) -> Folder {
        let folder = Folder::new();
        folder.write("unit.rs", source);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A `discharge.json`, which must fit the published schema.
    #[track_caller]
    pub fn report(&self, name: &str) -> Value {
        let (mut schemas, report) = (boon::Schemas::new(), self.json(name));
        let schema = std::fs::read_to_string(checkout().join("docs/discharge.schema.json")).unwrap();
        let mut compiler = boon::Compiler::new();
        compiler.add_resource("urn:discharge", serde_json::from_str(&schema).unwrap()).unwrap();
        let schema = compiler.compile("urn:discharge", &mut schemas).unwrap();
        schemas.validate(&report, schema).unwrap_or_else(|error| panic!("{error:#}"));
        report
    }

    /// A program to run here, with none of our variables but the solver's.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for name in VARIABLES.into_iter().filter(|name| *name != "STIPULA_Z3") {
            command.env_remove(name);
        }
        command.current_dir(self.0.path()).env("CARGO_TARGET_DIR", self.path("target")).env("NO_COLOR", "1");
        command.env("CARGO_TERM_COLOR", "never");
        command
    }

    /// The tool with these arguments, which hold no spaces.
    pub fn tool(&self, arguments: &str) -> Command {
        let mut command = self.command(TOOL);
        command.args(arguments.split_whitespace());
        command
    }

    /// Runs the tool, which must end with this status.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Output {
        self.tool(arguments).exits(status)
    }
}

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

pub trait Exits {
    fn exits(&mut self, status: i32) -> Output;
}

impl Exits for Command {
    #[track_caller]
    fn exits(&mut self, status: i32) -> Output {
        let output = self.output().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", self.get_program()));
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert_eq!(output.status.code(), Some(status), "{:?}\n{stdout}\n{stderr}", self.get_args());
        Output { stdout, stderr }
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

/// Each obligation that is left to prove, as `function clause`.
pub fn left(report: &Value) -> Vec<String> {
    let entries = report["obligations"].as_array().unwrap().iter();
    let open = entries.filter(|entry| entry["status"] != "proven" && entry["clause"] != "requires");
    open.map(|entry| format!("{} {}", entry["function"].as_str().unwrap(), entry["clause"].as_str().unwrap())).collect()
}

/// One field of each entry in a list.
pub fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap()).collect()
}

/// Builds `main.c` with all the C in the folder `c`, and runs it.
#[track_caller]
pub fn run_c(folder: &Folder, main: &str) -> Output {
    folder.write("main.c", main);
    let files = folder.path("c").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut compiler = folder.command("cc");
    compiler.args(["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Ic", "-omain", "main.c"]);
    compiler.args(files.filter(|path| path.extension().is_some_and(|it| it == "c"))).exits(0);
    folder.command(folder.path("main")).exits(0)
}
