//! Random clauses and programs never make the front end panic: each is refused, or gives well-formed IR.

use crate::read;

/// A seeded generator (xorshift), so that a failure can be repeated.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }

    fn pick(&mut self, choices: &'static str) -> &'static str {
        let choices: Vec<&str> = choices.split(" ~ ").collect();
        choices[self.below(choices.len())]
    }

    /// Fills the holes of a rule: `B` for a condition, `N` for a number, `S` for a sequence. A few get the wrong kind.
    fn expand(&mut self, kind: char, depth: usize) -> String {
        let kind = if self.below(60) == 0 { ['B', 'N', 'S'][self.below(3)] } else { kind };
        let rule = self.pick(match (kind, depth) {
            ('B', 0) => "true ~ flag ~ o.is_some()",
            ('B', _) => CONDITIONS,
            ('N', 0) => "x ~ y ~ *m ~ 0 ~ 3 ~ -1 ~ 300 ~ 7u8 ~ u64::MAX ~ result ~ old(*m) ~ p.0",
            ('N', _) => NUMBERS,
            (_, 0) => "a ~ old(a) ~ [1, 2] ~ b\"ab\"",
            _ => "a ~ (&S[N..]) ~ (&S[..N]) ~ [N, N]",
        });
        let fill =
            |sign| if "BNS".contains(sign) { self.expand(sign, depth.saturating_sub(1)) } else { sign.to_string() };
        rule.chars()
            .map(fill)
            .collect::<String>()
            .replace("some(", "Some(")
            .replace("none", "None")
            .replace("is_Some", "is_some")
    }
}

const CONDITIONS: &str = "\
    (B ==> B) ~ (B && B) ~ (B || B) ~ !B ~ (B == B) ~ (N < N) ~ (N == N) ~ (S == S) ~ implies(B, B) ~ \
    forall(|x: usize| x < N ==> B) ~ exists(|y: i8| y > N && B) ~ (N..N).all(|x| B) ~ S.iter().any(|&y| B) ~ \
    old(B) ~ permutation(S, S) ~ matches!(N, 1..=9 | 20 if B) ~ (match o { some(x) => B, none => B }) ~ \
    (o == some(N)) ~ ((N, N) == p) ~ ((N, N) < p) ~ (N..=N).contains(&N) ~ S.contains(&N) ~ \
    (N).is_power_of_two()";
const NUMBERS: &str = "\
    (N + N) ~ (N * N) ~ (N / N) ~ (N % N) ~ (N << N) ~ (N & N) ~ (-N) ~ (!N) ~ (N as u8) ~ (N as int) ~ S[N] ~ \
    S.len() ~ (if B { N } else { N }) ~ (N).abs() ~ (N).min(N) ~ (N).pow(N) ~ old(N) ~ twice(N) ~ (B as u8) ~ \
    ({ let x = N; N }) ~ (N).wrapping_add(N) ~ o.unwrap_or(N) ~ u64::from(N) ~ (N).count_ones() ~ \
    core::cmp::max(N, N)";
const TOKENS: &str = "\
    ==> ~ = ~ == ~ > ~ < ~ | ~ || ~ & ~ , ~ ; ~ . ~ .. ~ : ~ :: ~ ! ~ ? ~ @ ~ # ~ 'a ~ x ~ a ~ 1 ~ 1.5 ~ 1q ~ \
    \"s\" ~ old ~ forall ~ result ~ int ~ as ~ if ~ else ~ match ~ let ~ _ ~ self ~ () ~ (x) ~ [x] ~ {} ~ \
    (|i: u8| true)";

/// Whether the clause is accepted.
fn try_clause(clause: &str) -> bool {
    let items = format!(
        "#[spec] fn twice(n: int) -> int {{ 2 * n }} #[ensures({clause})]
         pub fn f(x: u8, y: i64, m: &mut u32, a: &mut [u8], o: Option<u8>, p: (u8, i8), flag: bool) -> usize {{ 0 }}"
    );
    let output = std::panic::catch_unwind(|| read(&items)).unwrap_or_else(|_| panic!("panics on {clause}"));
    assert!(output.diagnostics.iter().all(|error| error.pos.line == 1), "misplaces an error in {clause}");
    let faults = if output.diagnostics.is_empty() { output.unit.validate() } else { Vec::new() };
    assert!(faults.is_empty(), "{clause}: {faults:?}");
    output.diagnostics.is_empty()
}

#[test]
fn clauses_that_are_nearly_well_typed() {
    let mut random = Random(0x5eed);
    let accepted = (0..600).filter(|round| try_clause(&random.expand('B', 1 + round % 4))).count();
    assert!((200..550).contains(&accepted), "{accepted} are accepted, so one side is hardly tested");
}

#[test]
fn tokens_in_any_order() {
    let mut random = Random(0xfeed);
    for round in 0..400 {
        try_clause(&(0..round % 7).map(|_| random.pick(TOKENS)).collect::<Vec<_>>().join(" "));
    }
}

/// Each word, and each other character, of a text.
fn words(text: &str) -> Vec<&str> {
    let is_letter = |sign: char| sign.is_alphanumeric() || sign == '_';
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let len =
            if is_letter(first) { rest.find(|sign| !is_letter(sign)).unwrap_or(rest.len()) } else { first.len_utf8() };
        words.push(&rest[..len]);
        rest = &rest[len..];
    }
    words
}

/// rustc would refuse most of these, but only after we have read them.
#[test]
fn whole_programs_with_one_word_changed() {
    let mut random = Random(0xc0de);
    for (_, text) in crate::programs::sources() {
        let words = words(&text);
        let places: Vec<usize> = (0..words.len()).filter(|at| !" \n()[]{};\"'".contains(words[*at])).collect();
        for _ in 0..20 {
            let (at, mut changed) = (random.below(places.len()), words.clone());
            let nearby = places[(at + random.below(40)).saturating_sub(20).min(places.len() - 1)];
            changed[places[at]] = if random.below(4) == 0 { "" } else { words[nearby] };
            let text = changed.concat();
            for unit in stipula_frontend::units_in(&text, "test.rs", Default::default()).into_iter().flatten() {
                let output = stipula_frontend::read(&unit, &crate::settings());
                assert!(!output.diagnostics.is_empty() || output.unit.validate().is_empty(), "{text}");
            }
        }
    }
}
