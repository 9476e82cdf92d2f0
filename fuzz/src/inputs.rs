//! The signature that all entries of a batch share, and the arguments that each is run with.
//!
//! With one signature, one small stub serves a hundred programs, and the compilers' time goes to the programs.

use crate::random::Random;
use crate::types::{Binding, Int, Mode, Ty, USIZE, WORDS, list};

const CASES: usize = 64;

/// Long enough for the vectorised form of a loop to run.
const LONGEST_SLICE: usize = 40;

pub struct Inputs {
    /// They follow `probe: u8` and `seen: &mut u64`, into which a program folds the values that it computes.
    pub params: Vec<Binding>,
    pub result: Int,
    /// For each case and parameter, the bits of its value or of its elements.
    pub cases: Vec<Vec<Vec<u64>>>,
}

impl Inputs {
    pub fn new(random: &mut Random) -> Inputs {
        let [first, second, third] = [(); 3].map(|()| Ty::Int(random.weighted(&WORDS)));
        let other = random.pick(&[Ty::Bool, Ty::Char, Ty::Float("f32"), Ty::Float("f64"), third.clone()]);
        let element = random.pick(&[&first, &second, &third]).clone();
        let params = vec![
            Binding::new("a", Ty::Slice(first.clone().into()), Mode::Shared),
            Binding::new("b", Ty::Slice(element.into()), Mode::Mutable),
            Binding::new("m", third, Mode::Mutable),
            Binding::new("w", other, Mode::Value),
            Binding::new("n", Ty::Int(USIZE), Mode::Value),
            Binding::new("x", first.clone(), Mode::Value),
            Binding::new("y", first, Mode::Value),
            Binding::new("z", second, Mode::Value),
        ];
        let case = |index: usize| {
            let wild = [0, 10, 35, 85][index % 4];
            params.iter().map(|param| words(random, &param.ty, wild)).collect()
        };
        let cases = (0..CASES).map(case).collect();
        Inputs { params, result: random.weighted(&WORDS), cases }
    }

    /// The cases as the harnesses read them: each argument is a count, then that many words.
    pub fn file(&self) -> String {
        let argument = |words: &Vec<u64>| format!("{} {} ", words.len(), list(words).replace(',', ""));
        self.cases.iter().map(|case| case.iter().map(argument).collect::<String>() + "\n").collect()
    }

    /// A case as the arguments of a call in Rust.
    pub fn arguments(&self, case: usize) -> String {
        list(self.params.iter().zip(&self.cases[case]).map(|(param, words)| {
            let value = match param.ty.element() {
                Some(element) => format!("[{}]", list(words.iter().map(|word| literal(element, *word)))),
                None => literal(&param.ty, words[0]),
            };
            format!("{}{value}", param.mode.prefix())
        }))
    }
}

fn words(random: &mut Random, ty: &Ty, wild: usize) -> Vec<u64> {
    vec![match ty {
        Ty::Slice(element) => {
            let len = if random.chance(8) { random.below(LONGEST_SLICE + 1) } else { random.between(2, 9) };
            let len = if random.chance(wild / 3 + 3) { random.below(2) } else { len };
            return (0..len).flat_map(|_| words(random, element, wild)).collect();
        }
        Ty::Int(int) => random.integer(*int, wild) as u64,
        Ty::Float(_) => random.float(wild).to_bits(),
        Ty::Char => random.character().into(),
        _ => random.below(2) as u64,
    }]
}

fn literal(ty: &Ty, word: u64) -> String {
    match ty {
        Ty::Int(int) => int.digits(int.wrap(word.into())),
        _ => from_word(ty, &word.to_string()),
    }
}

/// Rust that turns a `u64` from a case into a scalar.
pub fn from_word(ty: &Ty, word: &str) -> String {
    match ty {
        Ty::Bool => format!("{word} != 0"),
        Ty::Char => format!("char::from_u32({word} as u32).unwrap()"),
        Ty::Float(name) => format!("f64::from_bits({word}) as {name}"),
        _ => format!("{word} as {ty}"),
    }
}
