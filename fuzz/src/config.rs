//! How a batch is proven and built. Consecutive seeds take turns through all the ways.

use std::fmt;

#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// Without it, tier 1 proves alone, in a quarter of the time.
    pub solver: bool,
    /// Proven checks stay in the C, and must never fail.
    pub audit: bool,
    pub compiler: &'static str,
    pub optimised: bool,
    pub sanitized: bool,
    /// Missing `requires` are sought too. That is slow, and only a panic in it would show here.
    pub explained: bool,
}

impl Config {
    /// The periods have no common factor, so that every choice meets every other.
    pub fn of(seed: u64) -> Config {
        Config {
            solver: seed.is_multiple_of(3),
            audit: seed % 5 == 3,
            compiler: if seed & 1 == 0 { "gcc" } else { "clang" },
            optimised: seed & 2 == 0,
            sanitized: seed & 4 == 0,
            explained: seed % 23 == 6,
        }
    }

    /// Each unit of a crate starts its own solver and compiler, so the ways that are slow to start are rarer.
    pub fn of_crates(seed: u64) -> Config {
        let compiler = if seed % 11 < 2 { "clang" } else { "gcc" };
        Config { solver: seed % 7 == 2, compiler, optimised: seed.is_multiple_of(3), ..Config::of(seed) }
    }

    pub fn flags(self) -> Vec<&'static str> {
        let mut flags = vec!["-std=c99", "-w", if self.optimised { "-O3" } else { "-O0" }];
        if self.sanitized {
            flags.extend(["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]);
        }
        flags
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sanitizers = if self.sanitized { " with ASan and UBSan" } else { "" };
        let (proofs, audit) = (if self.solver { "Z3" } else { "no solver" }, if self.audit { ", audit" } else { "" });
        write!(f, "{proofs}{audit}, {} {}{sanitizers}", self.compiler, self.flags()[2])
    }
}
