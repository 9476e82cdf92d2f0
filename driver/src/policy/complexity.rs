//! Enforces `#[complexity]`.

use super::Policy;
use stipula_ir::{Diagnostic, FnId};

const CODE: &str = "too-complex";

impl Policy<'_> {
    pub(super) fn complexity(&mut self) {
        for id in self.subjects.clone() {
            for nth in 0..self.analysis.function(id).annotations.complexity.len() {
                self.too_complex(id, nth).into_iter().for_each(|error| self.report(id, error));
            }
        }
    }

    fn too_complex(&self, id: FnId, nth: usize) -> Option<Diagnostic> {
        let (unit, pos) = (self.analysis.unit, self.analysis.function(id).annotations.complexity[nth].pos);
        let message = format!("`{}` is not proven to be `{}`", unit.function_name(id), unit.text(pos));
        let error = Diagnostic::error(CODE, pos, message);
        // A trait's method has no code to count, and each `impl` answers for its own.
        Some(match self.analysis.costs.get(&id)? {
            Ok(cost) => error
                .note(format!("it takes up to {} steps", cost.steps))
                .help(format!("allow for `{}`, or bound that with a `requires`", cost.excess[nth].as_ref()?)),
            Err(unbounded) => self
                .point_at(error, unbounded.pos, &unbounded.why)
                .help("bound it by the parameters: with a `for` over a range, a `decreases` or an `invariant`"),
        })
    }
}
