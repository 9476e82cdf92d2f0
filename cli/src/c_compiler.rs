//! The C compiler that a build for some target would find.

use crate::commands::setup::first_line;
use crate::rustc;
use anyhow::{Context, Result};

/// `None` is this machine.
pub fn find(target: Option<&str>) -> Result<cc::Tool> {
    let host = first_line(rustc::command().arg("--print=host-tuple")).context("cannot run `rustc`")?;
    let target = target.filter(|target| *target != crate::target::HOST).unwrap_or(&host);
    let mut build = cc::Build::new();
    build.cargo_metadata(false).cargo_warnings(false).host(&host).target(target).opt_level(2).debug(false);
    Ok(build.try_get_compiler()?)
}
