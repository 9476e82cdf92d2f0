//! The compilation that the macro is part of, read from the arguments and the variables of its process.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use stipula_driver::frontend::Package;
use stipula_driver::packages::Crates;
use stipula_ir::{Cfg, Edition};

/// The options after `-C` that bear on the `cfg` set, or on the code that the C must fit.
const CODE_OPTIONS: &str = "code-model control-flow-guard debug-assertions force-frame-pointers force-unwind-tables \
    no-redzone opt-level overflow-checks panic relocation-model soft-float target-cpu target-feature";

/// Likewise after `-Z`. The others must not reach a second rustc, as they may change what it prints.
const UNSTABLE_CODE_OPTIONS: &str = "branch-protection cf-protection contract-checks fixed-x18 fmt-debug \
    reg-struct-return regparm sanitizer ub-checks unstable-options";

#[derive(Debug, Default, PartialEq)]
pub struct Compilation {
    pub crate_name: String,
    /// The crate's first source file.
    pub root: PathBuf,
    pub edition: Edition,
    /// Tells the crate from other versions of it, and from its tests.
    pub metadata: Vec<String>,
    /// What follows the crate's name in those of its outputs.
    extra_filename: String,
    /// Each `--cfg`, and those that the program sets by itself.
    pub cfg: Vec<String>,
    /// The arguments with which another rustc would make the same kind of code.
    pub code_options: Vec<String>,
    /// Those with which it finds `core`, if Cargo has built that.
    pub own_core: Vec<String>,
    pub crate_types: Vec<String>,
    /// Where libraries of C are looked for.
    pub search_paths: Vec<PathBuf>,
    /// Each `--remap-path-prefix`.
    remaps: Vec<(PathBuf, PathBuf)>,
    /// The library of each `--extern`.
    externs: BTreeMap<String, PathBuf>,
    /// Unless it is left to follow `debug_assertions`.
    pub checks_overflow: Option<bool>,
    pub counts_coverage: bool,
    pub test: bool,
    pub binary: bool,
    /// Code is generated, which is not so for `cargo check` or `cargo doc`.
    pub links: bool,
    /// A build system is told what the result depends on, which is not so for a doctest.
    pub tracked: bool,
    pub opt_level: String,
    pub debug: bool,
    /// The process only reads the source: it is rustdoc, or rust-analyzer's, which expands a unit at each keystroke.
    pub reads_only: bool,
}

impl Compilation {
    pub fn current() -> &'static Compilation {
        static CURRENT: OnceLock<Compilation> = OnceLock::new();
        CURRENT.get_or_init(|| {
            let arguments = env::args_os().map(|argument| argument.to_string_lossy().into_owned());
            let mut compilation = Compilation::parse(&arguments.flat_map(read_argument_file).collect::<Vec<_>>());
            compilation.binary |= env::var_os("CARGO_BIN_NAME").is_some();
            compilation
        })
    }

    fn parse(arguments: &[String]) -> Compilation {
        let program = arguments.first().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        let editor = program.contains("rust-analyzer") || program.contains("proc-macro-srv");
        let reads_only = editor || program.starts_with("rustdoc");
        let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
        let codegen = codegen_options(arguments);
        let all = |name: &str| -> Vec<&str> {
            codegen.iter().filter_map(|option| option.strip_prefix(name)?.strip_prefix('=')).collect()
        };
        let switch = |name: &str| {
            let value = codegen.iter().rev().find_map(|option| option.strip_prefix(name))?;
            Some(!["=n", "=no", "=off", "=false"].contains(&value))
        };
        let library = |argument: &str| {
            let (name, path) = argument.split_once('=')?;
            Some((name.rsplit(':').next()?.to_owned(), path.into()))
        };
        let emitted = values(arguments, "--emit");
        let emits = |wanted: &str| emitted.iter().flat_map(|list| list.split(',')).any(|kind| kind.starts_with(wanted));
        let edition = values(arguments, "--edition").pop().or((!editor).then_some("2015"));
        let cfg = own_cfg(program, arguments);
        let searched = values(arguments, "-L").into_iter().filter(|path| !path.starts_with("dependency="));
        let remaps = values(arguments, "--remap-path-prefix").into_iter().filter_map(|pair| pair.rsplit_once('='));
        Compilation {
            crate_name: values(arguments, "--crate-name").pop().unwrap_or("main").to_owned(),
            root: arguments.iter().find(|argument| argument.ends_with(".rs")).map(PathBuf::from).unwrap_or_default(),
            edition: edition.and_then(Edition::parse).unwrap_or_default(),
            metadata: all("metadata").into_iter().map(str::to_owned).collect(),
            extra_filename: all("extra-filename").pop().unwrap_or_default().to_owned(),
            code_options: code_options(arguments, &codegen),
            own_core: own_core(arguments),
            crate_types: values(arguments, "--crate-type").into_iter().map(str::to_owned).collect(),
            search_paths: searched.map(|path| path.trim_start_matches("native=").into()).collect(),
            remaps: remaps.map(|(from, to)| (from.into(), to.into())).collect(),
            externs: values(arguments, "--extern").into_iter().filter_map(library).collect(),
            checks_overflow: switch("overflow-checks"),
            counts_coverage: switch("instrument-coverage") == Some(true),
            test: cfg.iter().any(|option| option == "test"),
            binary: values(arguments, "--crate-type").contains(&"bin"),
            links: (emitted.is_empty() || emits("link")) && !reads_only,
            tracked: emits("dep-info"),
            opt_level: all("opt-level").pop().unwrap_or("0").to_owned(),
            debug: all("debuginfo").pop().map_or(has("-g"), |level| !["0", "none"].contains(&level)),
            cfg,
            reads_only,
        }
    }

    pub fn library(&self) -> String {
        format!("{}{}", self.crate_name, self.extra_filename)
    }

    /// An editor shows no arguments, so there the crate is taken to be the package's usual one.
    pub fn crates(&self, cfg: &Cfg) -> Crates {
        let working_folder = env::current_dir().unwrap_or_default();
        let folder = package_folder().unwrap_or_else(|| working_folder.clone());
        let usual =
            || ["src/lib.rs", "src/main.rs"].map(PathBuf::from).into_iter().find(|root| folder.join(root).is_file());
        let root = inside_package(&self.root)
            .or_else(|| if self.reads_only { usual() } else { None })
            .unwrap_or_else(|| self.root.clone());
        let root = root.to_string_lossy().replace('\\', "/");
        let current = Package {
            name: self.crate_name.clone(),
            folder,
            root,
            edition: self.edition,
            cfg: cfg.clone(),
            ..Package::default()
        };
        Crates { current, externs: self.externs.clone(), working_folder }
    }

    /// A path as rustc would write it into its output.
    pub fn remapped(&self, path: &Path) -> PathBuf {
        let mapped = self.remaps.iter().rev().find_map(|(from, to)| Some(to.join(path.strip_prefix(from).ok()?)));
        mapped.unwrap_or_else(|| path.to_owned())
    }
}

/// Each option after `-C`, in order and in one spelling.
fn codegen_options(arguments: &[String]) -> Vec<String> {
    let short = |argument: &String| match argument.as_str() {
        "-O" => "-Copt-level=3".to_owned(),
        "--codegen" => "-C".to_owned(),
        other => other.strip_prefix("--codegen=").map_or_else(|| other.to_owned(), |option| format!("-C{option}")),
    };
    let dashed = |option: &str| {
        let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
        name.replace('_', "-") + value
    };
    values(&arguments.iter().map(short).collect::<Vec<_>>(), "-C").into_iter().map(dashed).collect()
}

fn code_options(arguments: &[String], codegen: &[String]) -> Vec<String> {
    let is_among = |option: &str, names: &str| names.split(' ').any(|name| option.split('=').next() == Some(name));
    let stable = codegen.iter().filter(|option| is_among(option, CODE_OPTIONS)).map(|option| format!("-C{option}"));
    let unstable = values(arguments, "-Z").into_iter().filter(|option| is_among(option, UNSTABLE_CODE_OPTIONS));
    let long = ["--target", "--sysroot"]
        .into_iter()
        .flat_map(|name| values(arguments, name).into_iter().map(move |value| format!("{name}={value}")));
    stable.chain(unstable.map(|option| format!("-Z{option}"))).chain(long).collect()
}

/// Under `-Zbuild-std`, the standard library's crates are given as `--extern noprelude,..:name=path`.
fn own_core(arguments: &[String]) -> Vec<String> {
    let crates = values(arguments, "--extern")
        .into_iter()
        .filter(|library| library.split(':').next().is_some_and(|options| options.contains("noprelude")));
    let crates: Vec<String> = crates.map(|library| format!("--extern={library}")).collect();
    let folders =
        values(arguments, "-L").into_iter().filter(|path| !crates.is_empty() && path.starts_with("dependency="));
    folders.map(|path| format!("-L{path}")).chain(crates.iter().cloned()).collect()
}

fn own_cfg(program: &str, arguments: &[String]) -> Vec<String> {
    let (is_test, is_rustdoc) = (arguments.iter().any(|argument| argument == "--test"), program.starts_with("rustdoc"));
    let implied = [
        ("test", is_test && !is_rustdoc),
        ("doctest", is_test && is_rustdoc),
        ("doc", is_rustdoc),
        ("clippy", program.starts_with("clippy")),
        ("miri", program.starts_with("miri")),
    ];
    let implied = implied.into_iter().filter(|(_, is_set)| *is_set).map(|(name, _)| name);
    values(arguments, "--cfg").into_iter().chain(implied).map(str::to_owned).collect()
}

/// The folder of the package's `Cargo.toml`.
pub fn package_folder() -> Option<PathBuf> {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)
}

/// A file's path from that folder, if it lies there.
pub fn inside_package(path: &Path) -> Option<PathBuf> {
    Some(std::path::absolute(path).ok()?.strip_prefix(package_folder()?).ok()?.to_owned())
}

/// `@file` stands for the lines of that file.
fn read_argument_file(argument: String) -> Vec<String> {
    let text = argument.strip_prefix('@').and_then(|path| std::fs::read_to_string(path).ok());
    text.map_or_else(|| vec![argument], |text| text.lines().map(str::to_owned).collect())
}

/// Each value of an option: `--name value`, `--name=value` or `-Xvalue`.
fn values<'a>(arguments: &'a [String], option: &str) -> Vec<&'a str> {
    let value = |(index, argument): (usize, &'a String)| match argument.strip_prefix(option)? {
        "" => arguments.get(index + 1).map(String::as_str),
        rest if option.starts_with("--") => rest.strip_prefix('='),
        rest => Some(rest),
    };
    arguments.iter().enumerate().filter_map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::Compilation;

    fn parse(line: &str) -> Compilation {
        Compilation::parse(&line.split(' ').map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn tells_a_build_from_a_check() {
        assert!(parse("rustc a.rs").links);
        assert!(parse("rustc --emit=dep-info,metadata,link").links);
        assert!(parse("rustc --emit link=a.out").links);
        assert!(!parse("rustc --emit=dep-info,metadata").links);
        assert!(!parse("/usr/bin/rustdoc a.rs").links);
    }

    #[test]
    fn knows_the_editor() {
        let editor = parse("/toolchain/libexec/rust-analyzer-proc-macro-srv");
        assert!(editor.reads_only && !editor.links);
        assert!(!parse("/home/rust-analyzer/bin/rustc").reads_only);
    }

    #[test]
    fn knows_the_options_that_a_program_sets_by_itself() {
        assert_eq!(parse("rustc --test --cfg feature=\"a\" --cfg=b").cfg, ["feature=\"a\"", "b", "test"]);
        assert_eq!(parse("rustdoc --test").cfg, ["doctest", "doc"]);
        assert_eq!(parse("/bin/clippy-driver rustc").cfg, ["clippy"]);
    }

    #[test]
    fn takes_the_last_value_in_any_spelling() {
        let parsed = parse("rustc -C opt-level=3 -Copt-level=s --codegen=panic=abort -g -C debuginfo=0 --crate-name a");
        assert_eq!((parsed.opt_level.as_str(), parsed.debug), ("s", false));
        assert_eq!(parsed.code_options, ["-Copt-level=3", "-Copt-level=s", "-Cpanic=abort"]);
        assert_eq!(parsed.crate_name, "a");
    }
}
