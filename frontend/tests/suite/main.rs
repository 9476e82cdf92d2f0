//! Tests of the front end, as source text.

mod access;
mod corpus;
mod fuzz;
mod imports;
mod library;
mod limits;
mod mir;
mod programs;
mod refusals;
mod retained;
mod rustc;

use stipula_driver::{Compiled as Output, Options};
use stipula_frontend::{Input, Settings};
use stipula_ir::Diagnostic;

fn settings() -> Settings {
    Settings { pointer_bits: 64, ..Settings::default() }
}

/// Reads every unit of a source file.
fn read_file(text: &str) -> Vec<Output> {
    let units = stipula_frontend::units_in(text, "test.rs", Default::default()).expect("the text is made of tokens");
    units.iter().map(|unit| read_with(unit, settings())).collect()
}

/// A unit `mod m` with these items.
fn module(items: &str) -> Input {
    let text = format!("#[stipula::contracts] pub mod m {{ {items} \n}}");
    stipula_frontend::units_in(&text, "test.rs", Default::default()).expect("the text is made of tokens").remove(0)
}

fn read(items: &str) -> Output {
    read_with(&module(items), settings())
}

fn read_with(input: &Input, frontend: Settings) -> Output {
    let mut options = Options { frontend, expands: true, ..Options::default() };
    options.rust.stipula = stipula_syntax::lex("crate::support", 0, Default::default()).unwrap();
    stipula_driver::read(input, &options)
}

#[track_caller]
fn accepted(output: Output) -> Output {
    assert_eq!(output.diagnostics.iter().map(describe).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(output.unit.validate(), [""; 0]);
    output
}

fn describe(diagnostic: &Diagnostic) -> String {
    format!("{}:{}: {}: {}", diagnostic.pos.line, diagnostic.pos.column, diagnostic.code, diagnostic.message)
}
