//! Builds programs as a user would, with rustc and Cargo, and runs them.

mod boundary;
mod cargo;
mod corpus;
mod crates;
mod examples;
mod faults;
mod folders;
mod harness;
mod language;
mod messages;
mod ui;
