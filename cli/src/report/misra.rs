//! What the evidence says of MISRA C:2012. `scripts/test-misra` checks both lists against cppcheck's addon.

use crate::args::Style;
use serde::Serialize;

/// A line for each rule that the C may break: its number, `respelled` or `deviates`, and what there is to say.
const RULES: &str = include_str!("../../templates/misra.txt");

#[derive(Serialize)]
pub struct Misra {
    /// The C was written with `--misra`.
    pub is_respelled: bool,
    pub deviations: Vec<Deviation>,
}

#[derive(Serialize)]
pub struct Deviation {
    pub rule: &'static str,
    pub reason: String,
}

impl Misra {
    pub fn new(style: Style) -> Misra {
        let deviation = |line: &'static str| match line.splitn(3, ' ').collect::<Vec<_>>()[..] {
            [rule, "respelled", what] if style.misra => {
                Some(Deviation { rule, reason: format!("Only the runtime headers may have {what}") })
            }
            [rule, "respelled", what] => {
                Some(Deviation { rule, reason: format!("Without --misra, there may be {what}") })
            }
            [rule, _, reason] => Some(Deviation { rule, reason: reason.to_owned() }),
            _ => None,
        };
        Misra { is_respelled: style.misra, deviations: RULES.lines().filter_map(deviation).collect() }
    }
}
