//! The target to prove for, and what rustc knows of it. It knows them all, installed or not.

use crate::rustc;
use anyhow::{Context, Result, bail};
use std::path::Path;
use stipula_ir::{Cfg, cfg_pointer_bits, parse_cfg};

/// Cargo's word for the machine that it runs on.
pub const HOST: &str = "host-tuple";

#[derive(Clone)]
pub struct Target {
    /// `None` where nothing names one, which to Cargo is not the same as naming this machine.
    pub triple: Option<String>,
    pub cfg: Cfg,
    /// Rust's library for it is installed, so Cargo can check a package for it.
    installed: bool,
}

impl Target {
    /// The one that `--target` names, or else Cargo's `build.target`.
    pub fn find(flag: Option<&str>) -> Result<Target> {
        let triple = flag.map_or_else(configured, |triple| Ok(Some(triple.to_owned())))?;
        let mut rustc = rustc::command();
        rustc.args(["--print=target-libdir", "--print=cfg"]);
        rustc.args(triple.iter().filter(|triple| *triple != HOST).map(|triple| format!("--target={triple}")));
        let output = rustc.output().context("cannot run `rustc`, which knows the targets")?;
        let text = String::from_utf8_lossy(&output.stdout);
        let (library, cfg) = text.split_once('\n').unwrap_or_default();
        let cfg = parse_cfg(cfg);
        match (cfg_pointer_bits(&cfg), triple) {
            (None, Some(triple)) => {
                bail!("rustc does not know the target `{triple}`; `rustc --print target-list` shows those that it does")
            }
            (None, None) => bail!("`rustc` failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end()),
            (_, triple) => Ok(Target { triple, cfg, installed: Path::new(library).is_dir() }),
        }
    }

    /// What to have Cargo check a package for. Without the target's library, this machine stands in.
    pub fn for_cargo(&self) -> Option<&str> {
        self.triple.as_deref().map(|triple| if self.installed { triple } else { HOST })
    }

    /// Puts the target's options in the place of this machine's, in the `cfg` set of a crate that Cargo has checked.
    pub fn correct(&self, cfg: &mut Cfg) {
        let is_of_target = |name: &str| name.starts_with("target_") || ["unix", "windows", "panic"].contains(&name);
        if self.for_cargo() != self.triple.as_deref() {
            cfg.retain(|(name, _)| !is_of_target(name));
            cfg.extend(self.cfg.iter().filter(|(name, _)| is_of_target(name)).cloned());
            cfg.sort();
        }
    }
}

fn configured() -> Result<Option<String>> {
    let config = cargo_config2::Config::load().context("cannot read Cargo's configuration")?;
    match config.build_target_for_cli::<_, &str>([])?.as_slice() {
        [] => Ok(None),
        [only] => Ok(Some(only.clone())),
        several => bail!("Cargo's `build.target` names {}; choose one with `--target`", several.join(" and ")),
    }
}
