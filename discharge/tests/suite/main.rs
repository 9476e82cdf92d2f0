//! The prover's tests, in one program.

mod logic;
mod prover;
mod solver;
