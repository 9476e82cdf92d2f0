//! The tool, run as a user runs it.

mod check;
mod compile;
mod examples;
mod explain;
mod html;
mod install;
mod manual;
#[cfg(feature = "mcp")]
mod mcp;
mod package;
mod report;
mod review;
mod scan;
mod setup;
mod stack;
mod support;
