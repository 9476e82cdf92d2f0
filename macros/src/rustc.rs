//! The compilation that the macro is part of, read from the arguments and the variables of its process.

use std::env;
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Debug, Default, PartialEq)]
pub struct Compilation {
    pub crate_name: String,
    /// Tells the crate from other versions of it, and from its tests.
    pub metadata: Vec<String>,
    pub test: bool,
    pub binary: bool,
    /// Code is generated, which is not so for `cargo check` or `cargo doc`.
    pub links: bool,
    pub aborts: bool,
    pub opt_level: String,
    pub debug: bool,
    /// The process is rust-analyzer's, which expands a unit at each keystroke.
    pub editor: bool,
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
        let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
        let codegen = [values(arguments, "-C"), values(arguments, "--codegen")].concat();
        let all = |name: &str| -> Vec<&str> {
            codegen.iter().filter_map(|option| option.strip_prefix(name)?.strip_prefix('=')).collect()
        };
        let emitted = values(arguments, "--emit");
        let mut kinds = emitted.iter().flat_map(|list| list.split(','));
        let generates = emitted.is_empty() || kinds.any(|kind| kind.starts_with("link"));
        Compilation {
            crate_name: values(arguments, "--crate-name").pop().unwrap_or("main").to_owned(),
            metadata: all("metadata").into_iter().map(str::to_owned).collect(),
            test: has("--test") || values(arguments, "--cfg").contains(&"test"),
            binary: values(arguments, "--crate-type").contains(&"bin"),
            links: generates && !editor && !program.starts_with("rustdoc"),
            aborts: all("panic").pop().is_some_and(|strategy| strategy != "unwind"),
            opt_level: all("opt-level").pop().unwrap_or(if has("-O") { "3" } else { "0" }).to_owned(),
            debug: all("debuginfo").pop().map_or(has("-g"), |level| !["0", "none"].contains(&level)),
            editor,
        }
    }
}

/// The folder of the package's `Cargo.toml`.
pub fn package_folder() -> Option<PathBuf> {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)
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
        assert!(editor.editor && !editor.links);
        assert!(!parse("/home/rust-analyzer/bin/rustc").editor);
    }

    #[test]
    fn takes_the_last_value_in_any_spelling() {
        let parsed = parse("rustc -C opt-level=3 -Copt-level=s --codegen=panic=abort -g -C debuginfo=0 --crate-name a");
        assert_eq!((parsed.opt_level.as_str(), parsed.aborts, parsed.debug), ("s", true, false));
        assert_eq!(parsed.crate_name, "a");
    }
}
