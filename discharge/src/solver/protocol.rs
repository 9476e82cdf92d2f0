//! What is said to Z3, and the reading of its answers. Anything unexpected, an error above all, voids an answer.

use super::process::{Fault, Process};
use std::path::Path;
use std::time::Duration;
use stipula_ir::BigInt;

/// Z3's resource count, which repeats exactly, stands in for time. This many units take up to a millisecond.
const UNITS_PER_MS: u64 = 4000;

/// How every script begins. An idle solver has been sent it already, since it takes longer than most questions.
///
/// `reset` keeps options, so they are set each time. Without the `push`, Z3 preprocesses in ways that stall on products.
const PREAMBLE: &str =
    "(set-option :auto_config false)\n(set-option :smt.mbqi false)\n(set-option :smt.mbqi.max_iterations 10)\n(push)\n";
/// How long a solver may take to start and tell its version.
const START_LIMIT: Duration = Duration::from_secs(3);

pub struct Query<'a> {
    /// Declarations and assertions.
    pub problem: &'a str,
    /// The constants whose values are wanted.
    pub wanted: &'a [String],
    /// Whether to look for instances of quantifiers in models, and not only where a trigger matches.
    pub searches_instances: bool,
    /// How much of the budget it gets.
    pub percent: u32,
}

impl Query<'_> {
    pub fn script(&self, budget_ms: u32) -> String {
        // A limit of 0 would mean none.
        let units = (u64::from(budget_ms) * UNITS_PER_MS * u64::from(self.percent) / 100).clamp(1, u32::MAX.into());
        let search = if self.searches_instances { "(set-option :smt.mbqi true)\n" } else { "" };
        format!("{PREAMBLE}{search}{}(set-option :rlimit {units})\n(check-sat)\n", self.problem)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Unsatisfiable,
    Satisfiable,
    /// The solver ran out of ideas.
    Incomplete,
    OutOfBudget,
}

const OUTCOMES: [(Outcome, &str); 4] = [
    (Outcome::Unsatisfiable, "unsat"),
    (Outcome::Satisfiable, "sat"),
    (Outcome::Incomplete, "incomplete"),
    (Outcome::OutOfBudget, "out-of-budget"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub outcome: Outcome,
    /// One for each constant that was wanted, if there is a model or a candidate for one.
    pub values: Option<Vec<BigInt>>,
}

impl Reply {
    pub(super) fn to_record(&self) -> String {
        let (_, word) = OUTCOMES.iter().find(|pair| pair.0 == self.outcome).expect("every outcome is listed");
        let values =
            self.values.iter().map(|values| values.iter().map(|value| format!(" {value}")).collect::<String>());
        values.fold((*word).to_owned(), |record, values| format!("{record} model{values}"))
    }

    pub(super) fn from_record(record: &str, wanted: usize) -> Option<Reply> {
        let mut words = record.split(' ');
        let first = words.next()?;
        let outcome = OUTCOMES.iter().find(|pair| pair.1 == first)?.0;
        let values = match words.next() {
            Some("model") => Some(words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?),
            Some(_) => return None,
            None => None,
        };
        values.as_ref().is_none_or(|values| values.len() == wanted).then_some(Reply { outcome, values })
    }
}

/// A process between questions.
pub(super) struct Solver {
    process: Process,
    version: Option<String>,
}

impl Solver {
    /// Does not wait for it to be ready.
    pub fn start(program: &Path) -> Result<Solver, Fault> {
        let process = Process::start(program)?;
        process.request("(get-info :version)\n");
        process.send(PREAMBLE);
        Ok(Solver { process, version: None })
    }

    pub fn version(&mut self) -> Result<String, Fault> {
        if let Some(version) = &self.version {
            return Ok(version.clone());
        }
        let output = self.process.receive(START_LIMIT).map_err(|fault| Fault::Failed(fault.into_reason()))?;
        let version = info(&output, "version").ok_or_else(|| Fault::unexpected(&output))?;
        Ok(self.version.insert(version.to_owned()).clone())
    }

    /// Leaves the process as it was at its start, so that no answer depends on an earlier question.
    pub fn solve(&mut self, script: &str, wanted: &[String], limit: Duration) -> Result<Reply, Fault> {
        self.version()?;
        let process = &mut self.process;
        let output = process.exchange(&script[PREAMBLE.len()..], limit)?;
        let outcome = match output.trim() {
            "unsat" => Outcome::Unsatisfiable,
            "sat" => Outcome::Satisfiable,
            "unknown" => why_unknown(process, limit)?,
            _ => return Err(Fault::unexpected(&output)),
        };
        process.send("(set-option :rlimit 0)\n");
        let values = match outcome {
            Outcome::Unsatisfiable | Outcome::OutOfBudget => None,
            _ if wanted.is_empty() => Some(Vec::new()),
            _ => values(&process.exchange(&format!("(get-value ({}))\n", wanted.join(" ")), limit)?, wanted),
        };
        process.send(&format!("(reset)\n{PREAMBLE}"));
        Ok(Reply { outcome, values })
    }
}

fn why_unknown(process: &mut Process, limit: Duration) -> Result<Outcome, Fault> {
    let output = process.exchange("(get-info :reason-unknown)\n", limit)?;
    let reason = info(&output, "reason-unknown").ok_or_else(|| Fault::unexpected(&output))?;
    let gave_up = reason.contains("incomplete") && !reason.contains("resource") && !reason.contains("cancel");
    Ok(if gave_up { Outcome::Incomplete } else { Outcome::OutOfBudget })
}

/// The text in `(:key "text")`.
fn info<'a>(output: &'a str, key: &str) -> Option<&'a str> {
    let text = output.trim().strip_prefix("(:")?.strip_prefix(key)?.strip_prefix(" \"")?.strip_suffix("\")")?;
    (!text.contains(['"', '\n'])).then_some(text)
}

/// Reads `((name value) ..)`, for exactly these names.
fn values(output: &str, wanted: &[String]) -> Option<Vec<BigInt>> {
    let spaced = output.replace('(', " ( ").replace(')', " ) ");
    let tokens: Vec<_> = spaced.split_ascii_whitespace().collect();
    let ["(", pairs @ .., ")"] = tokens.as_slice() else { return None };
    let (mut rest, mut found) = (pairs, Vec::new());
    for expected in wanted {
        let (name, value);
        (name, value, rest) = match rest {
            ["(", name, "(", "-", digits, ")", ")", rest @ ..] => (name, -natural(digits, 10)?, rest),
            ["(", name, word, ")", rest @ ..] => (name, literal(word)?, rest),
            _ => return None,
        };
        found.push((name == expected).then_some(value)?);
    }
    rest.is_empty().then_some(found)
}

fn literal(word: &str) -> Option<BigInt> {
    let (digits, bits_per_digit) = match (word, word.split_at_checked(2)) {
        ("true" | "false", _) => return Some(u8::from(word == "true").into()),
        (_, Some(("#x", digits))) => (digits, 4),
        (_, Some(("#b", digits))) => (digits, 1),
        _ => return natural(word, 10),
    };
    // Every bit-vector is signed.
    let (value, width) = (natural(digits, 1 << bits_per_digit)?, digits.len() as u64 * bits_per_digit);
    Some(if value.bit(width - 1) { value - (BigInt::from(1) << width) } else { value })
}

fn natural(digits: &str, radix: u32) -> Option<BigInt> {
    let is_plain = digits.len() <= 4096 && digits.chars().all(|digit| digit.is_digit(radix));
    BigInt::parse_bytes(digits.as_bytes(), radix).filter(|_| is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODEL: &str =
        "((w1 (- 12))\n (w2 true)\n (w3 #xfe)\n (w4 #b011)\n (w5 340282366920938463463374607431768211456))\n";

    fn names() -> Vec<String> {
        (1..=5).map(|n| format!("w{n}")).collect()
    }

    #[test]
    fn a_model_is_read_and_recorded() {
        let read = values(MODEL, &names());
        assert_eq!(read, Some(vec![(-12).into(), 1.into(), (-2).into(), 3.into(), BigInt::from(1) << 128]));
        for (outcome, values) in OUTCOMES.into_iter().flat_map(|pair| [(pair.0, None), (pair.0, read.clone())]) {
            let reply = Reply { outcome, values };
            assert_eq!(Reply::from_record(&reply.to_record(), 5), Some(reply));
        }
    }

    #[test]
    fn a_model_for_other_names_is_refused() {
        assert_eq!(values(MODEL, &names()[..4]), None);
        assert_eq!(values(&MODEL.replace("w2", "w9"), &names()), None);
        assert_eq!(values(&format!("(error \"no model\")\n{MODEL}"), &names()), None);
    }

    #[test]
    fn mangled_output_is_refused_or_read_whole() {
        let pieces = ["", "(", ")", " ", "\"", "-", "#x", "#b", "é", "\0", "\n", "_", "+1", "(error \"x\")", "unsat"];
        let (mut state, mut refused) = (1u64, 0);
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        for _ in 0..20_000 {
            let mut text = [MODEL, "(:version \"5.5.0\")", "sat model 1 -2 3 4 5"][below(3)].to_owned();
            for _ in 0..=below(3) {
                let start = text.floor_char_boundary(below(text.len() + 1));
                text.replace_range(start..text.floor_char_boundary(start + below(6)), pieces[below(pieces.len())]);
            }
            let (model, record) =
                (values(&text, &names()), Reply::from_record(&text, 5).and_then(|reply| reply.values));
            assert!(model.iter().chain(&record).all(|values| values.len() == 5 && !text.contains("error")), "{text}");
            refused += usize::from(model.is_none() && record.is_none() && info(&text, "version").is_none());
        }
        assert!((10_000..20_000).contains(&refused));
    }
}
