//! How the tool learns of a package's units: it runs Cargo with [`VARIABLE`] set, and the macro prints each unit as one
//! line on standard error. Cargo repeats that output for a crate that it need not check again, so the list is whole and
//! current, which no folder of files would be.

use crate::frontend::Import;
use crate::packages::Crates;
use crate::parcel;
use serde_json::{Value, json};

pub const VARIABLE: &str = "STIPULA_ANNOUNCE";

/// Starts each line. The version of Stipula follows, then a space and the unit as JSON.
pub const PREFIX: &str = "stipula-unit ";

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Announces a unit, if the tool has asked for that.
pub fn print(unit: &Import, imports: &[Import], crates: &Crates) {
    if std::env::var_os(VARIABLE).is_some() {
        let uses: Vec<&str> = imports.iter().map(|import| import.hash.as_str()).collect();
        eprintln!("{PREFIX}{VERSION} {}", json!([parcel::write(unit), uses, crates.write()]));
    }
}

/// A unit as the macro saw it.
pub struct Announcement {
    pub unit: Import,
    /// The hash of each unit that it uses.
    pub uses: Vec<String>,
    pub crates: Crates,
}

impl Announcement {
    /// Reads what follows the version in a line.
    pub fn parse(text: &str) -> Option<Announcement> {
        let (unit, uses, crates): (Value, _, Value) = serde_json::from_str(text).ok()?;
        let unit = parcel::read(unit)?;
        Some(Announcement { crates: Crates::read(crates, &unit.cfg)?, unit, uses })
    }
}
