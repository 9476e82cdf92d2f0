//! Builds a unit's C into a static library, through `cc`.
//!
//! A library is named for its bytes, so that name, which rustc records, owes nothing to where it was built. A small
//! file, named for all that the library is made from, holds the name. Each appears in one step. So one that exists is
//! right and whole, whatever other builds run beside this one or were killed before it.

use crate::machine::{Compiler, Machine};
use crate::{Output, runtime_files};
use sha2::{Digest, Sha256};
use std::any::Any;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

const LIBRARY_PREFIX: &str = "stp_";
const WORK_PREFIX: &str = "stp-work-";

/// No build that is still running began this long ago.
const ABANDONED: Duration = Duration::from_secs(3600);

/// Of a failed compiler's output, the first lines say what is wrong.
const QUOTED_LINES: usize = 20;

/// Variables with one spelling, for the targets whose name holds the first text.
const VARIABLES: [(&str, &str); 6] = [
    ("", "CRATE_CC_NO_DEFAULTS CROSS_COMPILE CC_FORCE_DISABLE CC_KNOWN_WRAPPER_CUSTOM CC_SHELL_ESCAPED_FLAGS"),
    ("", "CPATH C_INCLUDE_PATH"),
    ("apple", "SDKROOT MACOSX_DEPLOYMENT_TARGET IPHONEOS_DEPLOYMENT_TARGET TVOS_DEPLOYMENT_TARGET"),
    ("apple", "WATCHOS_DEPLOYMENT_TARGET XROS_DEPLOYMENT_TARGET"),
    ("msvc", "CC_PREFER_CLANG_CL_OVER_MSVC CC_REPRODUCIBLE_CODEVIEW CL _CL_"),
    ("wasm", "WASI_SDK_PATH WASI_SYSROOT WASM_MUSL_SYSROOT"),
];

#[derive(Clone, Debug, Hash)]
pub struct Settings {
    pub target: String,
    pub host: String,
    pub machine: Machine,
    /// As rustc spells it: `0` to `3`, `s` or `z`.
    pub opt_level: String,
    pub debug: bool,
    /// A panic in the trap hook unwinds through the C.
    pub unwinds: bool,
    /// The folder that `#line` directives are relative to, as debug information should name it.
    pub package: PathBuf,
    /// Likewise, where a debugger finds the C.
    pub sources: PathBuf,
    /// The unit's hash is this compilation's alone, so no other can be using its older libraries.
    pub tracked: bool,
}

impl Settings {
    fn is_for_speed(&self) -> bool {
        ["2", "3"].contains(&self.opt_level.as_str())
    }
}

/// The variables by which `cc` chooses its tools and their flags, and those that the compilers read themselves.
pub fn variables(target: &str, host: &str) -> Vec<String> {
    let kind = if target == host { "HOST" } else { "TARGET" };
    let plain = target.replace(['-', '.'], "_");
    let spellings =
        |name: &str| [format!("{name}_{target}"), format!("{name}_{plain}"), format!("{kind}_{name}"), name.to_owned()];
    let tools = ["CC", "CFLAGS", "CPPFLAGS", "AR", "ARFLAGS"].into_iter().flat_map(spellings);
    let others = VARIABLES.iter().filter(|(part, _)| target.contains(part)).flat_map(|(_, names)| names.split(' '));
    tools.chain(others.map(str::to_owned)).collect()
}

/// Makes sure that `folder` holds the library of the unit with this hash. Returns its name for `#[link]`, or what went
/// wrong.
pub fn library(c: &Output, hash: &str, settings: &Settings, folder: &Path) -> Result<String, String> {
    let variables: Vec<_> = variables(&settings.target, &settings.host).iter().map(env::var_os).collect();
    let family = format!("{LIBRARY_PREFIX}{hash}_");
    let inputs = digest(&(&c.stem, &c.source, &c.header, &c.glue, runtime_files(), settings, variables));
    let record = format!("{family}{inputs}.name");
    let file =
        |name: &str| if settings.target.ends_with("msvc") { format!("{name}.lib") } else { format!("lib{name}.a") };
    if let Some(name) = fs::read_to_string(folder.join(&record)).ok().filter(|name| folder.join(file(name)).is_file()) {
        return Ok(name);
    }

    let cannot_write = |error: io::Error| format!("cannot write into `{}`: {error}", folder.display());
    remove_abandoned(folder, settings.tracked.then_some(&family));
    let work = tempfile::Builder::new().prefix(WORK_PREFIX).tempdir_in(folder).map_err(cannot_write)?;
    let glue = write_sources(c, work.path()).map_err(cannot_write)?;
    let archive = compile(c, &glue, &format!("{LIBRARY_PREFIX}{hash}"), settings, work.path())?;
    let publish = || {
        let name = format!("{family}{}", digest(&fs::read(&archive)?));
        fs::rename(&archive, folder.join(file(&name)))?;
        fs::write(work.path().join(&record), &name)?;
        fs::rename(work.path().join(&record), folder.join(&record)).map(|()| name)
    };
    publish().map_err(cannot_write)
}

/// 80 bits of the SHA-256 of a value, as text that can stand in a symbol or a file name.
pub fn digest(value: &impl Hash) -> String {
    struct Sha(Sha256);
    impl Hasher for Sha {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            self.0.clone().finalize().iter().take(8).fold(0, |sum, byte| sum << 8 | u64::from(*byte))
        }
    }
    let mut hasher = Sha(Sha256::new());
    value.hash(&mut hasher);
    hasher.0.finalize().iter().take(10).map(|byte| format!("{byte:02x}")).collect()
}

/// Returns the file to compile, which includes the rest.
fn write_sources(c: &Output, folder: &Path) -> io::Result<PathBuf> {
    fs::write(folder.join(format!("{}.c", c.stem)), &c.source)?;
    fs::write(folder.join(format!("{}.h", c.stem)), &c.header)?;
    runtime_files().iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    let glue = folder.join("rust-glue.c");
    fs::write(&glue, &c.glue)?;
    Ok(glue)
}

/// Copies of one build share what `cc` has learnt of a compiler, which takes three runs of it.
fn new_build(target: &str) -> cc::Build {
    static FIRST: Mutex<BTreeMap<String, cc::Build>> = Mutex::new(BTreeMap::new());
    let mut first = FIRST.lock().unwrap_or_else(PoisonError::into_inner);
    first.entry(target.to_owned()).or_default().target(target).clone()
}

/// Returns the archive.
fn compile(c: &Output, glue: &Path, name: &str, settings: &Settings, work: &Path) -> Result<PathBuf, String> {
    let output = Arc::new(CompilerOutput::default());
    let mut build = new_build(&settings.target);
    build.host(&settings.host).out_dir(work).file(glue).warnings(false);
    build.opt_level_str(if settings.opt_level == "2" { "3" } else { &settings.opt_level }).debug(settings.debug);
    // This is no build script: what it prints would be taken for rustc's own output.
    build.cargo_metadata(false).cargo_warnings(false).cargo_output(false).message_logger(Some(output.clone()));

    // The machine's flags choose the relocation model.
    build.pic(false).static_crt(settings.machine.is_static());

    let explain = |error: cc::Error| output.explain(&error);
    let compiler = build.try_get_compiler().map_err(explain)?;
    add_flags(&mut build, &compiler, settings, work);
    // A vector that is made of a few integers, as for a swap of neighbours, stalls the next load. Floats are in such
    // registers anyway, and gain. clang knows this name too.
    if settings.is_for_speed() && !c.computes_floats && (compiler.is_like_clang_cl() || !compiler.is_like_msvc()) {
        build.flag(format!("{}-fno-tree-slp-vectorize", prefix(&compiler)));
    }
    // `cc` names an object for the folder of its source, which is a new one each time.
    let object = work.join(name).with_extension("o");
    for compiled in build.try_compile_intermediates().map_err(explain)? {
        fs::rename(compiled, &object).map_err(|error| error.to_string())?;
    }
    build.try_create_archive(name, [object]).map_err(explain)
}

fn add_flags(build: &mut cc::Build, tool: &cc::Tool, settings: &Settings, work: &Path) {
    let compiler = match (tool.is_like_gnu(), tool.is_like_msvc() && !tool.is_like_clang_cl()) {
        (true, _) => Compiler::Gcc,
        (_, true) => Compiler::Msvc,
        _ => Compiler::Clang,
    };
    let mut all = settings.machine.flags(compiler);
    if compiler != Compiler::Msvc {
        all.needed.extend(flags(settings, compiler == Compiler::Gcc).into_iter().map(str::to_owned));
        all.needed.extend(debugger_paths(settings, work));
    }
    // As for gcc. In this spelling it is one word, which can be tried.
    if compiler == Compiler::Clang && settings.is_for_speed() {
        all.if_supported.push("-Wp,-mllvm,-min-jump-table-entries=10".to_owned());
    }
    // A short loop that straddles a line of the cache takes two fetches a round.
    if compiler != Compiler::Msvc && settings.is_for_speed() && settings.target.starts_with("x86_64") {
        let limits = if compiler == Compiler::Gcc { ":48:32" } else { "" };
        all.if_supported.push(format!("-falign-loops=64{limits}"));
    }
    if settings.unwinds && settings.machine.lacks_c_personality() {
        build.define("STP_RUST_PERSONALITY", None);
    }
    // In its `cl` mode, clang never turns on exceptions for C by itself.
    let prefix = prefix(tool);
    if tool.is_like_clang_cl() && settings.unwinds {
        build.flags(["-Xclang", "-fexceptions"]);
    }
    build.flags(all.needed.iter().map(|flag| format!("{prefix}{flag}")));
    for flag in all.if_supported {
        build.flag_if_supported(format!("{prefix}{flag}"));
    }
}

/// In its `cl` mode, clang takes its usual flags behind this.
fn prefix(tool: &cc::Tool) -> &'static str {
    if tool.is_like_clang_cl() { "-clang:" } else { "" }
}

fn flags(settings: &Settings, gcc: bool) -> Vec<&'static str> {
    // Rust neither fuses a multiplication with an addition, nor sets `errno`.
    let mut flags = vec!["-std=c99", "-ffp-contract=off", "-fno-math-errno"];
    if settings.unwinds {
        flags.push("-fexceptions");
    }
    // A frame larger than the guard page must not step over it. Bare metal has no such page.
    if ["linux", "bsd"].iter().any(|system| settings.target.contains(system)) {
        flags.push("-fstack-clash-protection");
    }
    if gcc {
        flags.push("-fno-semantic-interposition");
    }
    if gcc && settings.is_for_speed() {
        // gcc otherwise makes a branch of a choice that it could compute.
        flags.extend(["-fno-split-paths", "--param=max-rtl-if-conversion-unpredictable-cost=100"]);
        // By the default of 90, what follows many rare exits would itself count as rare.
        flags.push("--param=builtin-expect-probability=99");
        // A few tests are predicted better than one jump through a table, and arms that share a tail each take a jump more.
        flags.extend(["--param=case-values-threshold=10", "-fno-crossjumping"]);
    }
    flags
}

/// The compiler takes the last mapping that fits.
fn debugger_paths(settings: &Settings, work: &Path) -> Vec<String> {
    let package = env::current_dir().ok().map(|here| (here, settings.package.clone()));
    let pairs = package.into_iter().chain([(work.to_owned(), settings.sources.clone())]).filter(|_| settings.debug);
    pairs.map(|(from, to)| format!("-fdebug-prefix-map={}={}", from.display(), to.display())).collect()
}

#[derive(Default)]
struct CompilerOutput(Mutex<Vec<String>>);

impl cc::BuildMessageLogger for CompilerOutput {
    fn log(&self, kind: cc::BuildMessageKind, message: cc::BuildMessage<'_>, _: &dyn Any) {
        if let (cc::BuildMessageKind::StderrForwarding, Ok(mut lines)) = (kind, self.0.lock()) {
            lines.push(message.to_string());
        }
    }
}

impl CompilerOutput {
    fn explain(&self, error: &cc::Error) -> String {
        let lines = self.0.lock().map(|lines| lines.clone()).unwrap_or_default();
        let quoted = lines.into_iter().take(QUOTED_LINES);
        quoted.chain([error.to_string()]).collect::<Vec<_>>().join("\n")
    }
}

/// Removes the unit's old libraries, and what killed builds have left. What cannot be removed does no harm.
fn remove_abandoned(folder: &Path, family: Option<&str>) {
    let Ok(entries) = fs::read_dir(folder) else { return };
    let is_old = |entry: &fs::DirEntry| {
        let modified = entry.metadata().and_then(|metadata| metadata.modified());
        modified.is_ok_and(|modified| modified + ABANDONED < SystemTime::now())
    };
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(WORK_PREFIX) && is_old(&entry) {
            _ = fs::remove_dir_all(entry.path());
        } else if family.is_some_and(|family| name.contains(family)) && is_old(&entry) {
            _ = fs::remove_file(entry.path());
        }
    }
}
