//! The command line.

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;
use stipula_driver::environment::{LEVELS, parse_budget};

const AFTER_HELP: &str = "\
Variables, for `cargo build` and this tool alike (a flag overrides its variable):
  STIPULA_PROVE         0 turns the solver off
  STIPULA_PROVE_BUDGET  Milliseconds for each obligation
  STIPULA_Z3            The solver; otherwise the one from `cargo stipula setup`, then PATH
  STIPULA_CACHE         The proof cache's folder
  STIPULA_OUT           Where the C and the reports go

Exit status: 0 the source builds, 1 it has errors, 2 wrong use.";

const AFTER_SCAN_HELP: &str =
    "Exit status: 0 whatever is found, 1 if that is denied, 2 if the crate does not build or on wrong use.";

/// Prove the contracts of Rust functions, and compile them to C
#[derive(Parser)]
#[command(name = "cargo-stipula", bin_name = "cargo stipula", version, after_help = AFTER_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find which functions of a crate can panic. It need not use Stipula, and nothing in it is changed
    #[command(after_help = AFTER_SCAN_HELP)]
    Scan(Scan),
    /// Check types and borrows, and prove what needs no solver (with --prove, all)
    #[command(after_help = AFTER_HELP)]
    Check(Check),
    /// Prove, and write the C, its headers and discharge.json; of a whole library, if the package has no units
    #[command(after_help = AFTER_HELP)]
    Compile(Compile),
    /// Show what is proven and what is left; write it as HTML, SARIF or evidence for a review
    #[command(after_help = AFTER_HELP)]
    Report(Report),
    /// Give the deepest stack that each entry can need, from the C compiler's frame sizes
    #[command(after_help = AFTER_HELP)]
    Stack(Stack),
    /// Show a function's obligations, each with what the prover knew there
    Explain(Explain),
    /// Record the proofs in stipula.lock, so that the crate's users need no solver
    Lock(Lock),
    /// Install the Z3 solver for this user, and say which solver and C compiler will be used
    Setup,
    /// Start a project that uses Stipula
    New(New),
    /// Print a shell's completions for `cargo-stipula`
    Completions { shell: clap_complete::Shell },
    /// Serve scan, check, explain and report to a coding agent, over the Model Context Protocol
    #[cfg(feature = "mcp")]
    Mcp,
}

#[derive(Args)]
pub struct Scan {
    /// List every function and every place
    #[arg(long)]
    pub all: bool,
    /// Write an integration test that reproduces each panic
    #[arg(long, value_name = "FILE")]
    pub tests: Option<PathBuf>,
    /// Write one self-contained page: each function's verdict, with its source
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write what is not proven, for code scanning
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Fail if any function is of this kind
    #[arg(long, value_name = "KIND", value_enum, value_delimiter = ',')]
    pub deny: Vec<Denied>,
    /// Fail if a function that never panicked in this discharge.json now may, or has a new undocumented panic
    #[arg(long, value_name = "OLD.json")]
    pub deny_regressions: Option<PathBuf>,
    /// Look for panics in the evaluator alone, and never run the compiled crate
    #[arg(long)]
    pub no_run: bool,
    /// Also run each public function, proven or not, in this many cases, and fail if a proof is false
    #[arg(long, value_name = "CASES", conflicts_with = "no_run")]
    pub fuzz: Option<u64>,
    /// Let the compiled crate reach files, processes and the network, with made-up arguments
    #[arg(long, conflicts_with = "no_run")]
    pub unconfined: bool,
    /// Prove only what needs no solver
    #[arg(long, help_heading = "Proofs")]
    pub no_prove: bool,
    /// The solver's budget for each obligation, in milliseconds; the search for panics grows with it [default: 500]
    #[arg(long, value_name = "MS", value_parser = parse_budget, help_heading = "Proofs")]
    pub prove_budget: Option<u32>,
    /// Scan the crate as it is built for this target [default: Cargo's build.target]
    #[arg(long, value_name = "TRIPLE", help_heading = "Proofs")]
    pub target: Option<String>,
    #[command(flatten)]
    pub packages: Packages,
    #[command(flatten)]
    pub output: Output,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum Denied {
    /// It panics, and its docs do not say so
    Panics,
    /// That, or it is open
    Open,
    /// It panics, whatever its docs say
    Documented,
    /// It is not read
    Skipped,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub job: Job,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub job: Job,
    /// The folder to write to [default: STIPULA_OUT, or stipula/c in Cargo's target folder, or stipula-out]
    #[arg(short, long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub style: Style,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    pub job: Job,
    /// Write one self-contained page: each obligation on its source, beside the C
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the messages and the unproven obligations for code scanning
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Write the source, the C, their hashes, and every obligation and assumption, for a review
    #[arg(long, value_name = "DIR")]
    pub evidence: Option<PathBuf>,
    /// Fail if something that this discharge.json calls proven no longer is
    #[arg(long, value_name = "OLD.json")]
    pub deny_regressions: Option<PathBuf>,
    #[command(flatten)]
    pub style: Style,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Args)]
pub struct Stack {
    #[command(flatten)]
    pub job: Job,
    /// Fail unless each entry is known to need no more
    #[arg(long, value_name = "BYTES")]
    pub limit: Option<u64>,
    /// A C file with functions that the units call, such as foreign functions and the trap handler
    #[arg(long, value_name = "FILE")]
    pub with: Vec<PathBuf>,
    /// The stack that a function needs whose source is not given, with all that it calls
    #[arg(long, value_name = "NAME=BYTES", value_parser = parse_assumption)]
    pub assume: Vec<(String, u64)>,
    #[command(flatten)]
    pub style: Style,
    /// The compiler with the flags of your own build [default: the target's compiler, at -O2]
    #[arg(last = true, value_name = "COMPILER")]
    pub compiler: Vec<String>,
}

fn parse_assumption(text: &str) -> Result<(String, u64), String> {
    let parsed = text.split_once('=').and_then(|(name, bytes)| Some((name.to_owned(), bytes.parse().ok()?)));
    parsed.ok_or_else(|| "write a function's name, `=` and a number of bytes".to_owned())
}

/// How the C is written.
#[derive(Args, Clone, Copy, Default)]
pub struct Style {
    /// Spell the C as MISRA C:2012 asks, where that keeps its meaning, and do not tune it
    #[arg(long, help_heading = "The C")]
    pub misra: bool,
    /// Give each check a number in place of its message, and list the messages in traps.tsv
    #[arg(long, help_heading = "The C")]
    pub numbered_traps: bool,
}

#[derive(Args)]
pub struct Explain {
    /// A function's path, or its end: `ring::next`, `next`
    pub function: String,
    #[command(flatten)]
    pub job: Job,
    /// Also print each query, in SMT-LIB
    #[arg(long)]
    pub smt: bool,
}

#[derive(Args)]
pub struct Lock {
    /// Write nothing: prove everything afresh, and fail unless the lock agrees
    #[arg(long)]
    pub verify: bool,
    /// The solver's budget for each obligation, in milliseconds [default: 500]
    #[arg(long, value_name = "MS", value_parser = parse_budget)]
    pub prove_budget: Option<u32>,
    /// Work on the entries for this target's pointer width; the others are kept
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    #[command(flatten)]
    pub packages: Packages,
}

#[derive(Args)]
pub struct New {
    /// The project's folder, which must not exist yet
    pub folder: PathBuf,
    /// Take Stipula from this Git repository [default: from where this tool came]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    pub git: Option<String>,
    /// Take Stipula from this folder
    #[arg(long, value_name = "DIR")]
    pub path: Option<PathBuf>,
}

/// What to work on, and how.
#[derive(Args, Clone, Default)]
pub struct Job {
    /// A Rust source file that holds units [default: the current package]
    #[arg(conflicts_with = "cargo")]
    pub file: Option<PathBuf>,
    /// The edition of FILE [default: 2024]
    #[arg(long, value_name = "YEAR", value_parser = ["2021", "2024"], requires = "file")]
    pub edition: Option<String>,
    #[command(flatten)]
    pub proving: Proving,
    #[command(flatten)]
    pub packages: Packages,
}

#[derive(Args, Clone, Default)]
pub struct Proving {
    /// Use the solver (the default, except for `check`)
    #[arg(long, overrides_with = "no_prove", help_heading = "Proofs")]
    pub prove: bool,
    /// Prove only what needs no solver
    #[arg(long, help_heading = "Proofs")]
    pub no_prove: bool,
    /// The solver's budget for each obligation, in milliseconds [default: 500]
    #[arg(long, value_name = "MS", value_parser = parse_budget, help_heading = "Proofs")]
    pub prove_budget: Option<u32>,
    /// Make anything unproven an error; implies --prove
    #[arg(long, help_heading = "Proofs")]
    pub strict: bool,
    /// Refuse constructs above this level of the language
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(LEVELS), help_heading = "Proofs")]
    pub level: Option<String>,
    /// Prove for this target's pointer width; its Rust library need not be installed [default: Cargo's build.target]
    #[arg(long, value_name = "TRIPLE", help_heading = "Proofs")]
    pub target: Option<String>,
}

/// Cargo's own options, which are passed on to it.
#[derive(Args, Clone, Default)]
#[group(id = "cargo", multiple = true)]
pub struct Packages {
    /// A package of the workspace; for `scan`, also a dependency, as NAME or NAME@VERSION
    #[arg(short, long, value_name = "NAME", help_heading = "Cargo")]
    pub package: Vec<String>,
    /// Every package of the workspace
    #[arg(long, conflicts_with = "package", help_heading = "Cargo")]
    pub workspace: bool,
    /// The package's Cargo.toml
    #[arg(long, value_name = "PATH", help_heading = "Cargo")]
    pub manifest_path: Option<PathBuf>,
    /// Only the library
    #[arg(long, help_heading = "Cargo")]
    pub lib: bool,
    /// Only this binary
    #[arg(long, value_name = "NAME", help_heading = "Cargo")]
    pub bin: Vec<String>,
    /// Only this example
    #[arg(long, value_name = "NAME", help_heading = "Cargo")]
    pub example: Vec<String>,
    /// Features to turn on
    #[arg(short = 'F', long, help_heading = "Cargo")]
    pub features: Vec<String>,
    /// Turn on all features
    #[arg(long, help_heading = "Cargo")]
    pub all_features: bool,
    /// Turn off the default features
    #[arg(long, help_heading = "Cargo")]
    pub no_default_features: bool,
    /// Fail if Cargo.lock would change
    #[arg(long, help_heading = "Cargo")]
    pub locked: bool,
    /// Do not use the network
    #[arg(long, help_heading = "Cargo")]
    pub offline: bool,
}

/// Where results go.
#[derive(Args, Clone, Default)]
pub struct Output {
    /// Write discharge.json here; `-` is standard error
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    pub discharge_output: Option<PathBuf>,
    /// With `json`, each message is one line on standard output
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t, help_heading = "Output")]
    pub message_format: MessageFormat,
}

#[derive(ValueEnum, Clone, Copy, Default, PartialEq)]
pub enum MessageFormat {
    #[default]
    Human,
    Json,
}

impl Cli {
    /// Cargo runs `cargo-stipula stipula check`, and people may leave out the second word.
    pub fn from_process() -> Cli {
        let words = std::env::args_os().enumerate().filter(|(index, word)| *index != 1 || word != "stipula");
        Cli::parse_from(words.map(|(_, word)| word))
    }
}
