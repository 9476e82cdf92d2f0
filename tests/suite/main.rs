//! Builds programs as a user would, with rustc and Cargo, and runs them.

mod boundary;
mod cargo;
mod corpus;
mod crates;
mod dependencies;
mod examples;
mod faults;
mod files;
mod folders;
mod hardware;
mod harness;
mod language;
mod library;
mod messages;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod platforms;
mod tools;
mod ui;
