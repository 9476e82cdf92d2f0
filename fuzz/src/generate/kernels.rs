//! Tight loops that branch on their data and seldom trap. Only such loops are tuned, with selects and vector hints.

use super::Generator;
use super::conditions::COMPARISONS;
use super::scope::Access;
use crate::types::{Int, Ty};

/// What a round can read and write. All have one type.
struct Operands {
    int: Int,
    reads: Vec<String>,
    writes: Vec<String>,
}

impl Generator {
    pub(super) fn kernel(&mut self) -> Option<()> {
        let (sequence, ty) = self.sequence(Access::Write)?;
        let (int, base, i) = (ty.int()?, sequence.base(), self.name("i"));
        let mut writes = vec![format!("{base}[{i}]")];
        for _ in 0..2 {
            let start = self.plain_int(int);
            writes.push(self.local(Ty::Int(int), &start));
        }
        let reads = [&writes[..], &[writes[0].clone(), format!("({i} as {int})"), self.literal(int)]].concat();
        let operands = Operands { int, reads, writes };
        self.braced(format!("for {i} in 0..{base}.len() {{"), |this| {
            for _ in 0..this.random.between(1, 3) {
                let step = this.kernel_step(&operands, 2);
                this.line(step);
            }
        })
    }

    fn kernel_step(&mut self, operands: &Operands, depth: usize) -> String {
        let (target, value) = (self.random.pick(&operands.writes), self.kernel_value(operands));
        let shape = if depth == 0 { self.random.below(3) } else { self.random.below(9) };
        let mut inner = || self.kernel_step(operands, depth - 1);
        let branches = match shape {
            0..=1 => return format!("{target} = {value};"),
            2 => {
                let other = self.random.pick(&operands.writes);
                return format!("{{ let seen_through = &{other}; {target} = *seen_through ^ {value}; }}");
            }
            3..=5 => format!("{{ {} }}", inner()),
            6 => format!("{{ {} {} }}", inner(), inner()),
            _ => format!("{{ {} }} else {{ {} }}", inner(), inner()),
        };
        format!("if {} {branches}", self.kernel_test(operands, 2))
    }

    fn kernel_test(&mut self, operands: &Operands, depth: usize) -> String {
        if depth > 0 && self.random.chance(30) {
            let [left, right] = [(); 2].map(|()| self.kernel_test(operands, depth - 1));
            return format!("({left} {} {right})", self.random.word("&& && ||"));
        }
        let [left, right] = [(); 2].map(|()| self.random.pick(&operands.reads));
        format!("({left} {} {right})", self.random.word(COMPARISONS))
    }

    fn kernel_value(&mut self, operands: &Operands) -> String {
        let [left, right] = [(); 2].map(|()| self.random.pick(&operands.reads));
        match self.random.below(8) {
            0..=1 => left,
            2 => format!("({left} {} {right})", self.random.word("& | ^ + -")),
            3 => format!("(if {} {{ {left} }} else {{ {right} }})", self.kernel_test(operands, 1)),
            4 => format!("((({left} as i64).wrapping_mul(3) >> 1).clamp(0, 127) as {})", operands.int),
            _ => format!("{left}.{}({right})", self.random.word("min max wrapping_add saturating_add saturating_sub")),
        }
    }
}
