//! How a batch is proven and built. Consecutive seeds take turns through all the ways.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proofs {
    On,
    /// Tier 1 alone.
    Off,
    /// Proven checks stay in the C, and must never fail.
    Audit,
}

#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub proofs: Proofs,
    pub compiler: &'static str,
    pub optimised: bool,
    pub sanitized: bool,
    /// Missing `requires` are sought too. That is slow, and only a panic in it would show here.
    pub explained: bool,
}

impl Config {
    /// Any 24 seeds in a row have every configuration, and any two have both compilers.
    pub fn of(seed: u64) -> Config {
        Config {
            proofs: [Proofs::On, Proofs::Off, Proofs::Audit][(seed % 3) as usize],
            compiler: if seed & 1 == 0 { "gcc" } else { "clang" },
            optimised: seed & 2 == 0,
            sanitized: seed & 4 == 0,
            explained: seed % 25 == 5,
        }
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
        write!(f, "proofs {:?}, {} {}{sanitizers}", self.proofs, self.compiler, self.flags()[2])
    }
}
