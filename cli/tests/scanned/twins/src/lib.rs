//! Each proof that rests on more than the code, beside a twin that can panic. The verdicts in the names are model-labelled.

pub mod counts;
pub mod formatting;
pub mod foreign;
pub mod hidden;
pub mod leeway;
pub mod library;
