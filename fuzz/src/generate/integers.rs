//! Integer expressions. Each has its type by itself, so that a method can be called on it.

use super::Generator;
use super::scope::Access;
use crate::types::{Int, Mode, Ty, U8, U32, USIZE, WIDE, WORDS};

impl Generator {
    pub(super) fn int_type(&mut self) -> Int {
        if self.random.chance(5) {
            return self.random.pick(&WIDE);
        }
        let known = self.path(Access::Read, |path| path.ty.int().is_some()).and_then(|path| path.ty.int());
        known.filter(|_| self.random.chance(70)).unwrap_or_else(|| self.random.weighted(&WORDS))
    }

    pub(super) fn int(&mut self, int: Int, depth: usize) -> String {
        if depth == 0 {
            return self.leaf(int);
        }
        let choices: super::ChoicesFor<Int> = &[
            (12, |this, int, _| Some(this.leaf(int))),
            (16, Self::arithmetic),
            (8, Self::division),
            (9, Self::bitwise),
            (7, Self::shift),
            (14, Self::binary_method),
            (7, Self::unary_method),
            (10, Self::conversion),
            (5, Self::fallible),
            (2, Self::through_bytes),
            (14, |this, int, depth| this.any_typed(&Ty::Int(int), depth + 1)),
        ];
        self.choose_for(choices, int, depth - 1)
    }

    pub(super) fn literal(&mut self, int: Int) -> String {
        let value = self.random.integer(int, 25);
        match int.digits(value) {
            _ if value == int.max() => format!("{int}::MAX"),
            _ if value == int.min() && int.signed && self.random.chance(50) => format!("{int}::MIN"),
            digits if digits.starts_with('-') => format!("({digits}{int})"),
            digits => format!("{digits}{int}"),
        }
    }

    /// A variable or field, with no index that could fail. It is a constant only where there is nothing else.
    pub(super) fn plain_int(&mut self, int: Int) -> String {
        let exact = self.simple_place(Access::Read, |ty| ty.int() == Some(int)).filter(|_| self.random.chance(80));
        let cast = |this: &mut Self| {
            let place = this.simple_place(Access::Read, |ty| ty.int().is_some())?;
            Some(format!("({} as {int})", place.text))
        };
        exact.map(|place| place.text).or_else(|| cast(self)).unwrap_or_else(|| self.literal(int))
    }

    fn leaf(&mut self, int: Int) -> String {
        let found = match self.random.below(10) {
            0 => Some(self.literal(int)),
            1..=3 => self.place(Access::Read, |ty| ty.int() == Some(int)).map(|place| place.text),
            4 if int == USIZE => self.sequence(Access::Read).map(|(place, _)| format!("{}.len()", place.base())),
            _ => None,
        };
        found.unwrap_or_else(|| self.plain_int(int))
    }

    /// A right operand, whose type the left one settles.
    pub(super) fn operand(&mut self, int: Int, depth: usize) -> String {
        if self.random.chance(40) { int.digits(self.random.integer(int, 20)) } else { self.int(int, depth) }
    }

    pub(super) fn divisor(&mut self, int: Int, depth: usize) -> String {
        match (self.random.below(10), self.random.integer(int, 30)) {
            (0..=5, value) if value != 0 => int.digits(value),
            (6, _) => format!("({} | 1)", self.int(int, depth)),
            (7, _) => format!("{}.max(1)", self.int(int, depth)),
            _ => self.plain_int(int),
        }
    }

    /// How far to shift a value of `int`.
    pub(super) fn distance(&mut self, int: Int, depth: usize) -> String {
        let by = self.int_type();
        match self.random.below(10) {
            0..=2 => self.random.below(8).to_string(),
            3..=4 => self.random.below(int.bits as usize).to_string(),
            5..=7 => format!("({} & {})", self.int(by, depth), int.bits - 1),
            8 => format!("({} % {})", self.int(by, depth), int.bits.min(126) + 1),
            _ => self.plain_int(by),
        }
    }

    fn arithmetic(&mut self, int: Int, depth: usize) -> Option<String> {
        let operator = if int.signed { self.random.word("+ - *") } else { self.random.word("+ + + - * *") };
        Some(format!("({} {operator} {})", self.int(int, depth), self.operand(int, depth)))
    }

    fn division(&mut self, int: Int, depth: usize) -> Option<String> {
        let (left, right) = (self.int(int, depth), self.divisor(int, depth));
        Some(
            match self
                .random
                .word("/ / / % % % div_euclid rem_euclid wrapping_div wrapping_rem saturating_div div_ceil")
            {
                operator @ ("/" | "%") => format!("({left} {operator} {right})"),
                "div_ceil" if int.signed => return None,
                method => format!("{left}.{method}({right})"),
            },
        )
    }

    fn bitwise(&mut self, int: Int, depth: usize) -> Option<String> {
        Some(format!("({} {} {})", self.int(int, depth), self.random.word("& & | ^"), self.operand(int, depth)))
    }

    fn shift(&mut self, int: Int, depth: usize) -> Option<String> {
        let left = self.int(int, depth);
        Some(match self.random.word("<< << << >> >> >> rotate_left rotate_right wrapping_shl wrapping_shr") {
            operator @ ("<<" | ">>") => format!("({left} {operator} {})", self.distance(int, depth)),
            method => format!("{left}.{method}({})", self.operand(U32, depth)),
        })
    }

    fn binary_method(&mut self, int: Int, depth: usize) -> Option<String> {
        let method = self.random.word(
            "min min max max wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub saturating_mul \
             abs_diff clamp pow wrapping_pow saturating_pow",
        );
        let from = if method == "abs_diff" && self.random.chance(50) { int.twin() } else { int };
        let left = self.int(from, depth);
        Some(match method {
            "abs_diff" => format!("({left}.abs_diff({}) as {int})", self.operand(from, depth)),
            "clamp" if self.random.chance(70) => format!("{left}.clamp(1, {})", self.random.between(1, 127)),
            "clamp" => format!("{left}.clamp({}, {})", self.operand(int, 0), self.operand(int, 0)),
            _ if !method.ends_with("pow") => format!("{left}.{method}({})", self.operand(int, depth)),
            _ if self.random.chance(60) => format!("{left}.{method}({})", self.random.below(4)),
            _ => format!("{left}.{method}({})", self.plain_int(U32)),
        })
    }

    fn unary_method(&mut self, int: Int, depth: usize) -> Option<String> {
        let signed = self.random.word("- - abs abs signum wrapping_abs saturating_abs saturating_neg");
        let any = self.random.word("! ! swap_bytes wrapping_neg count_ones leading_zeros trailing_zeros unsigned_abs");
        Some(match if int.signed && self.random.chance(50) { signed } else { any } {
            operator @ ("-" | "!") => format!("({operator}{})", self.int(int, depth)),
            "unsigned_abs" if int.signed => return None,
            "unsigned_abs" => format!("{}.unsigned_abs()", self.int(int.twin(), depth)),
            count @ ("count_ones" | "leading_zeros" | "trailing_zeros") => {
                let from = self.int_type();
                format!("({}.{count}() as {int})", self.int(from, depth))
            }
            method => format!("{}.{method}()", self.int(int, depth)),
        })
    }

    fn conversion(&mut self, int: Int, depth: usize) -> Option<String> {
        let from = self.scalar_type();
        let value = self.value(&from, depth);
        let lossless = from == Ty::Bool || from.int().is_some_and(|from| int.holds(from));
        Some(if lossless && self.random.chance(50) {
            format!("{int}::from({value})")
        } else {
            format!("({value} as {int})")
        })
    }

    fn fallible(&mut self, int: Int, depth: usize) -> Option<String> {
        let ty = Ty::Int(int);
        let wrapped = match self.random.below(5) {
            0 => return Some(format!("{}.0", self.overflowing(int, depth))),
            1 => {
                let from = self.int_type();
                format!("{int}::try_from({})", self.int(from, depth))
            }
            _ => self.value(&Ty::option(ty), depth + 1),
        };
        Some(match self.random.chance(25) {
            true => format!("{wrapped}.unwrap()"),
            false => format!("{wrapped}.unwrap_or({})", self.operand(int, 0)),
        })
    }

    pub(super) fn overflowing(&mut self, int: Int, depth: usize) -> String {
        let operation = self.random.word("add sub mul");
        format!("{}.overflowing_{operation}({})", self.int(int, depth), self.operand(int, depth))
    }

    /// An `Option` from a `checked_` method.
    pub(super) fn checked(&mut self, int: Int, depth: usize) -> String {
        let left = self.int(int, depth);
        match self.random.word("add add sub sub mul mul div rem neg shl shr pow") {
            "neg" => format!("{left}.checked_neg()"),
            method @ ("shl" | "shr" | "pow") => format!("{left}.checked_{method}({})", self.operand(U32, 0)),
            method => format!("{left}.checked_{method}({})", self.operand(int, depth)),
        }
    }

    fn through_bytes(&mut self, int: Int, depth: usize) -> Option<String> {
        let (from, to) = (self.random.word("le be"), self.random.word("le be"));
        if int.bits <= 32 && self.random.chance(50) {
            let bytes = crate::types::list((0..int.bits / 8).map(|_| self.operand(U8, 0)));
            return Some(format!("{int}::from_{from}_bytes([{bytes}])"));
        }
        let bytes = format!("{}.to_{to}_bytes()", self.int(int.twin(), depth));
        Some(match self.random.chance(50) {
            true => format!("{int}::from_{from}_bytes({bytes})"),
            false => format!("({bytes}[{}] as {int})", self.random.below(int.bits as usize / 8)),
        })
    }

    /// A `usize` that is small, and so may count elements or rounds.
    pub(super) fn small_size(&mut self) -> String {
        match self.random.below(4) {
            0..=1 => self.random.below(5).to_string(),
            _ => format!("{} % {}", self.pure(|this| this.plain_int(USIZE)), self.random.between(2, 7)),
        }
    }

    /// A variable that holds a position in `base`: mostly one within `0..=len`.
    pub(super) fn position(&mut self, base: &str) -> String {
        let raw = self.plain_int(USIZE);
        let value = match self.random.below(8) {
            0 => raw,
            1 => format!("{base}.len()"),
            2 => format!("{base}.len() / 2"),
            3 => self.random.below(3).to_string(),
            4 => format!("{raw} % ({base}.len() + 1)"),
            _ => format!("{raw}.min({base}.len())"),
        };
        let name = self.name("at");
        self.line(format!("let mut {name}: usize = {value};"));
        self.declare(&name, Ty::Int(USIZE), Mode::Value);
        name
    }
}
