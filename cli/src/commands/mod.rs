//! One module for each command.

pub mod check;
pub mod compile;
pub mod completions;
pub mod explain;
pub mod lock;
#[cfg(feature = "mcp")]
pub mod mcp;
pub mod new;
pub mod report;
pub mod scan;
pub mod setup;
pub mod stack;
