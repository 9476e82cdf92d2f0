//! The `STIPULA_*` variables, which mean the same to `cargo build` and to the tool.

use crate::frontend::Run;
use crate::{Options, bridge, frontend, transpiler};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use stipula_discharge::solver::SolverOptions;

const PROVE: &str = "STIPULA_PROVE";
const BUDGET: &str = "STIPULA_PROVE_BUDGET";
const Z3: &str = "STIPULA_Z3";
const CACHE: &str = "STIPULA_CACHE";
const OUT: &str = "STIPULA_OUT";
const AUDIT: &str = "STIPULA_AUDIT";
const IGNORE_LOCKS: &str = "STIPULA_IGNORE_LOCKS";
const TUNE: &str = "STIPULA_TUNE";
const LINE_DIRECTIVES: &str = "STIPULA_LINE_DIRECTIVES";
const STRICT: &str = "STIPULA_STRICT";
const LEVEL: &str = "STIPULA_LEVEL";
const RUN: &str = "STIPULA_RUN";

/// Every variable that a build depends on.
pub const VARIABLES: [&str; 12] =
    [PROVE, BUDGET, Z3, CACHE, OUT, AUDIT, TUNE, IGNORE_LOCKS, LINE_DIRECTIVES, STRICT, LEVEL, RUN];

pub const LEVELS: [&str; 5] = ["scalar", "contracts", "loop", "array", "builtin"];

pub const DEFAULT_BUDGET_MS: u32 = 500;

/// An hour. Twice the budget, and the solver's count of steps for it, must stay far from overflow.
pub const MAX_BUDGET_MS: u32 = 3_600_000;

/// The name of a package's proof lock, beside its `Cargo.toml`.
pub const LOCK_FILE: &str = "stipula.lock";

/// The name of the proof cache, in Cargo's build folder.
pub const CACHE_FOLDER: &str = "stipula-cache";

/// The variables' values. `None` and `false` stand for one that is unset or empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Environment {
    pub prove: Option<bool>,
    pub budget_ms: Option<u32>,
    pub z3: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub audit: bool,
    pub tune: Option<bool>,
    pub ignore_locks: bool,
    pub line_directives: Option<bool>,
    pub strict: bool,
    pub level: Option<String>,
    pub run: Option<Run>,
}

impl Environment {
    /// The variables of this process, or what is wrong with one.
    pub fn read() -> Result<Environment, String> {
        Environment::parse(&|name| std::env::var_os(name))
    }

    pub fn parse(lookup: &dyn Fn(&str) -> Option<OsString>) -> Result<Environment, String> {
        let get = |name: &str| lookup(name).filter(|value| !value.is_empty());
        let text = |name: &str| get(name).map(|value| value.to_string_lossy().into_owned());
        let switch = |name: &str| text(name).map(|value| parse_switch(name, &value)).transpose();
        Ok(Environment {
            prove: switch(PROVE)?,
            budget_ms: text(BUDGET).map(|value| parse_budget(&value).map_err(about(BUDGET))).transpose()?,
            z3: get(Z3).map(PathBuf::from),
            cache: get(CACHE).map(PathBuf::from),
            out: get(OUT).map(PathBuf::from),
            audit: switch(AUDIT)? == Some(true),
            tune: switch(TUNE)?,
            ignore_locks: switch(IGNORE_LOCKS)? == Some(true),
            line_directives: switch(LINE_DIRECTIVES)?,
            strict: switch(STRICT)? == Some(true),
            level: text(LEVEL).map(|value| parse_level(&value).map_err(about(LEVEL))).transpose()?,
            run: text(RUN)
                .map(|value| Run::named(&value).ok_or(format!("{RUN}: `{value}` is none of auto, c and rust")))
                .transpose()?,
        })
    }

    /// Each variable with the value that gives these settings to a child process, or `None` to remove it.
    pub fn variables(&self) -> [(&'static str, Option<OsString>); VARIABLES.len()] {
        let switch = |on: Option<bool>| on.map(|on| u8::from(on).to_string().into());
        let flag = |on: bool| switch(on.then_some(true));
        let path = |path: &Option<PathBuf>| path.clone().map(OsString::from);
        [
            (PROVE, switch(self.prove)),
            (BUDGET, self.budget_ms.map(|budget| budget.to_string().into())),
            (Z3, path(&self.z3)),
            (CACHE, path(&self.cache)),
            (OUT, path(&self.out)),
            (AUDIT, flag(self.audit)),
            (TUNE, switch(self.tune)),
            (IGNORE_LOCKS, flag(self.ignore_locks)),
            (LINE_DIRECTIVES, switch(self.line_directives)),
            (STRICT, flag(self.strict)),
            (LEVEL, self.level.clone().map(OsString::from)),
            (RUN, self.run.map(|run| format!("{run:?}").to_lowercase().into())),
        ]
    }

    pub fn solver_options(&self, default_cache: Option<PathBuf>) -> SolverOptions {
        SolverOptions {
            enabled: self.prove.unwrap_or(true),
            program: self.z3.clone(),
            budget_ms: self.budget_ms.unwrap_or(DEFAULT_BUDGET_MS),
            cache: self.cache.clone().or(default_cache),
        }
    }

    /// The options for the units of the package in the folder `package`, if they belong to one. The caller adds what
    /// the variables do not tell: imports, the `cfg` set, the symbols' hash, and the profile unless it is a release build.
    pub fn options(&self, pointer_bits: u32, debug: bool, package: Option<&Path>) -> Options {
        let line_directives = self.line_directives.unwrap_or(debug);
        Options {
            frontend: frontend::Settings {
                pointer_bits,
                level: self.level.clone(),
                strict: self.strict,
                ..Default::default()
            },
            emit: Some(transpiler::Options {
                line_directives,
                audit: self.audit,
                plain: self.tune == Some(false),
                ..Default::default()
            }),
            lock: package.filter(|_| !self.ignore_locks).map(|folder| folder.join(LOCK_FILE)),
            rust: bridge::Settings { run: self.run, optimises: true, unwinds: true, ..Default::default() },
            ..Options::default()
        }
    }
}

fn about(name: &str) -> impl Fn(String) -> String {
    move |problem| format!("{name}: {problem}")
}

fn parse_switch(name: &str, value: &str) -> Result<bool, String> {
    match value {
        "0" | "false" => Ok(false),
        "1" | "true" => Ok(true),
        _ => Err(format!("{name}: `{value}` is neither 0 nor 1")),
    }
}

pub fn parse_budget(value: &str) -> Result<u32, String> {
    let budget = value.parse().ok().filter(|budget| (1..=MAX_BUDGET_MS).contains(budget));
    budget.ok_or_else(|| format!("`{value}` is not a whole number of milliseconds from 1 to {MAX_BUDGET_MS}"))
}

pub fn parse_level(value: &str) -> Result<String, String> {
    if LEVELS.contains(&value) {
        return Ok(value.to_owned());
    }
    Err(format!("`{value}` is not a level; the levels are {}", LEVELS.join(", ")))
}
