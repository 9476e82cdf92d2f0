//! What rustc knows of a target. It knows them all, installed or not.

use anyhow::{Context, Result, bail};
use std::path::Path;
use std::process::Command;

pub struct Target {
    pub pointer_bits: u32,
    /// The triple, if Rust's library for it is installed, so that Cargo can check a package for it.
    pub installed: Option<String>,
}

impl Target {
    pub const HOST: Target = Target { pointer_bits: usize::BITS, installed: None };

    pub fn ask(mut rustc: Command, triple: &str) -> Result<Target> {
        rustc.args(["--print=target-libdir", "--print=cfg"]).arg(format!("--target={triple}"));
        let output = rustc.output().context("cannot run `rustc`, which knows the targets")?;
        let text = String::from_utf8_lossy(&output.stdout);
        let width = text.lines().find_map(|line| line.strip_prefix("target_pointer_width="));
        let Some(pointer_bits) = width.and_then(|bits| bits.trim_matches('"').parse().ok()) else {
            bail!("rustc does not know the target `{triple}`; `rustc --print target-list` shows those that it does");
        };
        let installed = text.lines().next().is_some_and(|library| Path::new(library).is_dir());
        Ok(Target { pointer_bits, installed: installed.then(|| triple.to_owned()) })
    }
}
