//! Tests of the front end, as source text.

mod corpus;

use stipula_frontend::{Output, Settings};
use stipula_ir::Diagnostic;

fn settings() -> Settings {
    Settings { pointer_bits: 64, ..Settings::default() }
}

/// Reads every unit of a source file.
fn read_file(text: &str) -> Vec<Output> {
    let units = stipula_frontend::units_in(text, "test.rs").expect("the text is made of tokens");
    units.iter().map(|unit| stipula_frontend::read(unit, &settings())).collect()
}

fn describe(diagnostic: &Diagnostic) -> String {
    format!("{}:{}: {}: {}", diagnostic.pos.line, diagnostic.pos.column, diagnostic.code, diagnostic.message)
}
