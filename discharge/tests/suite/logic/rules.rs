//! What each tier proves. In each question, `{right/wrong}` marks the one place where its false twin differs.

use super::notation::Question;
use stipula_discharge::logic::{Answer, Decider};
use stipula_discharge::solver::Solvers;
use stipula_ir::{BigInt, Cause, Tier};

fn twins(text: &str) -> [String; 2] {
    let (before, rest) = text.split_once('{').expect("a place that differs");
    let (choices, after) = rest.split_once('}').expect("its end");
    <[&str; 2]>::from(choices.split_once('/').expect("two choices")).map(|choice| format!("{before}{choice}{after}"))
}

/// Tier 1's claims are put to the solver too.
fn proven_by(tier: Tier, questions: &[&str]) {
    let solvers = Solvers::cross_checking(super::options());
    let mut faults = Vec::new();
    for text in questions {
        let answers = twins(text).map(|text| {
            let (mut question, goal) = Question::read(&text);
            Decider::new(&solvers).prove(&mut question.terms, &question.facts, goal)
        });
        match answers {
            [Answer::Proven(found), Answer::Open(Cause::NotImplied | Cause::OutOfBudget | Cause::Quantifiers)]
                if found == tier => {}
            answers => faults.push(format!("{text}: {answers:?}")),
        }
    }
    faults.extend(solvers.take_cross_check().doubted.into_iter().map(|(cause, script)| format!("{cause:?}\n{script}")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn ranges_and_linear_relations() {
    proven_by(
        Tier::Syntactic,
        &[
            "|n: u32| [n >= {0/1}]",
            "|x: u8, y: u8| [x == y || x > 96 && y == x - {32/65}, (x == 32) == (y == 32)]",
            "|x: int| [x < 0 || x == {0/1} || x > 0]",
            "|a: u8, b: u8| [a + b <= {510/509}]",
            "|i: u64, j: u64, n: u64| [i < j, j < n, i + {2/3} <= n]",
            "|s: u64, i: u64, n: u64, x: u8| [s <= 255 * i, i < n, n <= {16843009/16843010}, s + x <= 4294967295]",
            "|i: u64, n: u64| [i <= n, i != {n/0}, i < n]",
            "|x: int, y: int| [2 * x <= 2 * y + {1/2}, x <= y]",
            "|x: int, y: int| [x > y, y > x - {1/3}, false]",
            "|x: u128, y: u128| [x <= y, y - x >= {0/1}]",
        ],
    );
}

#[test]
fn quotients_and_remainders() {
    proven_by(
        Tier::Syntactic,
        &[
            "|lo: u64, hi: u64| [lo {</<=} hi, lo + (hi - lo) / 2 < hi]",
            "|i: u64, n: u64| [i % 4 == 0, n % {4/2} == 0, i < n, i + 3 < n]",
            "|i: u64, o: u64, n: u64, d: u64| [d >= 4 * ((n + {2/1}) / 3), i % 3 == 0, o == 4 * (i / 3), i < n, o + 3 < d]",
            "|i: u64, o: u64, k: int, n: u64, d: u64| [d >= 4 * ((n + {2/1}) / 3), i == 3 * k, o == 4 * k, i < n, o + 3 < d]",
            "|i: u64, o: u64, n: u64, d: u64| [d >= 4 * ((n + {2/1}) / 3), 3 * o == 4 * i, i % 3 == 0, i < n, o + 3 < d]",
            "|n: u64, d: u64, i: u64, b: u32, o: u64| [(8 * n + 4) / 5 <= d, i <= n, 8 * i == b + 5 * o, b <= 4, b >= {1/0}, o < d]",
            "|i: u64, b: u32, o: u64| [b < 8, 5 * i == b + 8 * o, 5 * i + 5 == 8 * o + ite(b >= 3, b - 3, b + 5) + 8 * ite(b >= {3/4}, 1, 0)]",
            "|n: u64, o: u64, r: u64, a: u64| [o + 76 * (-n / 16) >= 0, a == 76 * r, 3 * n + a <= o + 48 * r + 16, 16 * r < n, a + {76/77} <= o]",
            "|p: u64, n: u64, w: u64| [w == (n + {31/30}) / 32, p < n, p >> 5 < w]",
            "|x: u32, y: u32| [x + y <= {4294967295/4294967296}, (x + y) % 4294967296 >= x]",
            "|i: u64, n: u64| [n {>/>=} 0, (i + 1) % n < n]",
            "|a: u32, b: u32| [b {>/>=} 0, a / b * b + b > a]",
            "|a: i32, b: i32| [a >= {0/-1}, b > 0, a / b <= a && a / b >= 0]",
            "|h: u32, i: u64, n: u64| [h * 2654435761 % 4294967296 % 7 == 3, i < n, i + {1/2} <= n]",
        ],
    );
}

#[test]
fn bits() {
    proven_by(
        Tier::Syntactic,
        &[
            "|x: u32| [x & 63 < {64/63}]",
            "|x: u64| [(x + 7) & -8 {>=/>} x]",
            "|x: u8| [x & 90 <= {90/89}]",
            "|h: u64, n: u64| [is_power_of_two(n), h & (n - {1/0}) < n]",
            "|a: u32, b: u32| [a < 16, b < {16/17}, a ^ b < 16 && a | b < 16]",
            "|a: u8, b: u8| [(a << 8 | b) / 256 == {a/b}]",
            "|s: u32| [s < {8/9}, 1 << s <= 128]",
            "|x: u8, s: u32| [s <= {24/25}, x << s <= 4294967295]",
            "|x: u32, s: u32| [s < 32, x >> s {<=/<} x]",
            "|x: u32| [x != {0/1}, trailing_zeros(x) < 32 && leading_zeros(x) < 32 && count_ones(x) > 0]",
            "|x: u32, s: u32| [s < {32/40}, (x >> s) << s == x & (4294967296 - (1 << s)) && 1 << s < 4294967296]",
            "|p: u32| [is_power_of_two(p), p > {1/0}, p % 2 == 0 && is_power_of_two(p / 2)]",
            "|p: u32| [is_power_of_two(p), is_power_of_two({4/6} * p)]",
            "|x: u32, p: u32| [is_power_of_two(p), (x & (4294967296 - p)) % p == {0/1}]",
            "|x: int, p: u32| [is_power_of_two({p/p + 2}), x & (p - 1) == x % p]",
            "|x: i32, s: u8| [s < 31, x & -(1 << s) {<=/<} x]",
            "|x: {u32/u64}, s: u8| [s < 32, x - (x & (4294967296 - (1 << s))) < 1 << s]",
            "|x: u32| [x < {256/257}, leading_zeros(x) >= 24]",
        ],
    );
}

#[test]
fn products() {
    proven_by(
        Tier::Syntactic,
        &[
            "|x: u64, y: u64, w: u64, h: u64, n: u64| [w * h <= n, y {</<=} h, x < w, y * w + x < n]",
            "|x: u64, y: u64, w: u64, h: u64, n: u64| [w * h <= n, y < h - {1/0}, x < w - 1, (y + 1) * w + x + 1 < n]",
            "|x: u64, y: u64, w: u64, h: u64| [x < h, y {</<=} w, (h - 1 - x) * w + y < w * h]",
            "|y: u64, w: u64| [y >= {1/0}, y * w - w >= 0]",
            "|y: u64, t: u64, b: u64, w: u64, h: u64| [t + b <= h, y {</<=} b, (t + y) * w + w <= h * w]",
            "|x: u64, y: u64, z: u64, w: u64, h: u64, d: u64| [x < w, y < h, z {</<=} d, (z * h + y) * w + x < d * h * w]",
            "|y: u64, w: u64, h: u64| [w <= 4096, h <= {4096/4097}, y < h, y * w + w <= 16777216]",
            "|n: u64| [n <= {65535/65536}, n * n <= 4294967295]",
            "|f: u8, b: u8, a: u8| [f * a + b * (255 - a) <= {65025/65024}]",
            "|p: bool, a: u16, b: u16, n: u32| [a * a <= n, implies({p/!p}, b * b <= n), ite(p, b, a) * ite(p, b, a) <= n]",
            "|lo: u16, hi: u16, n: u32| [n < hi * hi, lo < hi, hi <= lo + {1/2}, n < (lo + 1) * (lo + 1)]",
            "|y: u64, w: u64, h: u64| [h > 0, ite(y {</<=} h, y, h - 1) * w + w <= h * w]",
            "|p: bool, y: u64, z: u64, w: u64, h: u64| [y < h, z {</<=} h, ite(p, y, z) * w + w <= h * w]",
            "|i: u64, c: u64, n: u64| [c > 0, i < ite(n == 0, 0, (n - {1/0}) / c + 1), i * c < n]",
            "|v: u64, w: u64, h: u64| [v {==/<=} w, v * h == w * h]",
            "|q: u32, d: u32, n: u32, m: u32| [q * d + n == m, (q + 1) * d + (n - {d/1}) == m]",
        ],
    );
}

#[test]
fn cases() {
    proven_by(
        Tier::Syntactic,
        &[
            "|x: i32| [ite(x < 0, -x, x) >= {0/1}]",
            "|i: u64, n: u64| [i < n, ite(i + 1 {==/>} n, 0, i + 1) < n]",
            "|p: bool, x: int, y: int| [implies(p, x < 5), implies(!p, x < y), y <= {5/6}, x < 5]",
            "|p: bool, q: bool, r: bool| [p == q, q {==/!=} r, p == r]",
            "|x: i32, lo: i32, hi: i32| [lo <= hi + {0/1}, ite(x < lo, lo, ite(x > hi, hi, x)) <= hi]",
        ],
    );
}

#[test]
fn arrays_and_quantifiers() {
    proven_by(
        Tier::Syntactic,
        &[
            "|a: [u8], i: u64, j: u64| [i {==/<=} j, a[i] == a[j]]",
            "|a: [[u8]], i: u64, j: u64, k: u64, l: u64| [i == k, j {==/<=} l, a[i][j] == a[k][l]]",
            "|a: [{u8/u16}]| [forall(|c: [u8]| first(c) == c[0]), first(a) == a[0]]",
            "|a: [u8], i: u64, j: u64| [i {</<=} j, store(a, i, 7)[j] == a[j]]",
            "|a: [[u8]], i: u64, j: u64, k: u64| [i {==/<=} k, store(a, i, store(a[i], j, 7))[k][j] == 7]",
            "|i: u64| [i < {3/4}, [5, 1, 4, 9][i] <= 5]",
            "|i: u64, j: u64| [store(filled(0), i, 3)[j] <= {3/2}]",
            "|a: [u8], b: [u8], i: u64| [a {==/!=} b, a[i] == b[i]]",
            "|a: [u32], n: u64, x: u8| [forall(|k: u64| a[k] <= n), forall(|k: u64| store(a, x, a[x] + {1/2})[k] <= n + 1)]",
            "|a: [i32], n: u64, i: u64| [i {</<=} n, !forall(|k: u64| k >= n || a[k] != a[i])]",
            "|a: [i32], i: u8| [forall(|k: u8| a[2 * k] == 0), a[2 * i + {0/1}] == 0]",
            "|n: u32, d: u32| [d > 1, forall(|k: u32| k < 2 || n % k != 0), n % (d {+/-} 1) != 0 || d == 4294967295]",
            "|a: [i32], i: int| [forall(|k: u8| a[k] > 0), i >= {0/-1}, i < 9, a[i] > 0]",
            "|a: [i32], n: u64, i: u64| [i {</<=} n, a[i] == 5, !forall(|k: u64| !(k < n && a[k] == 5))]",
            "|a: [i32], n: u64, m: u64, v: i32| [forall(|p: u64, q: u64| implies(p < q && q < n, a[p] <= a[q])), m < n, \
         a[m] {</<=} v, forall(|k: u64| implies(k <= m, a[k] < v))]",
        ],
    );
}

#[test]
fn a_negative_factor_turns_an_order() {
    proven_by(Tier::Syntactic, &["|x: i8, y: i8, w: i8| [x < y, w >= {0/-1}, x * w + w <= y * w]"]);
}

/// It holds the point (4, 3, 5), and little else but fractions. So the search must split, and may skip no value.
#[test]
fn a_thin_strip_is_not_empty() {
    let solvers = super::no_solver();
    for (a, b, c) in (2..9).flat_map(|a| (2..9).flat_map(move |b| (2..9).map(move |c| (a, 2 * b + 1, 3 * c + 1)))) {
        let (first, second) = (4 * a + 3 * b - 5 * c, 4 * c - 3 * a + 5 * b);
        let sum = format!("{a} * x + {b} * y - {c} * z");
        let text = format!(
            "|x: int, y: int, z: int| [{sum} >= {first}, {sum} <= {first} + 1, \
             {c} * x - {a} * y + {b} * z == {second}, x >= 0, x <= 9, false]"
        );
        let (mut question, goal) = Question::read(&text);
        assert!(!Decider::new(&solvers).follows(&mut question.terms, &question.facts, goal), "{text}");
    }
}

#[test]
fn what_needs_the_solver() {
    proven_by(
        Tier::Smt,
        &[
            "|a: u32, b: u32| [(a ^ b) ^ b == {a/b}]",
            "|a: i8, b: i8| [a < 0, b > 0, ((a ^ b) ^ b) / b < {0/-1}]",
            "|a: i8, b: i32| [(a ^ b) ^ b >= {-128/0}]",
            "|a: u16, b: u16| [(a & b) + (a {|/^} b) == a + b]",
            "|x: u32| [x > {0/-1}, is_power_of_two(x) == (x & (x - 1) == 0)]",
            "|x: u32| [x != 0, (x >> trailing_zeros(x)) & 1 == {1/0}]",
            "|x: int, y: int| [x * x + y * y >= {2/3} * x * y]",
            "|a: [u8], k: u8| [forall(|j: u8| a[j + j / 2 + 1] > 0 || forall(|k| a[3 * k] > 1)), forall(|k| a[3 * k] > 1) || a[4] > {0/1}]",
            "|a: [u8], x: u128, y: u8| [(x ^ y) ^ y == x && a[x] == a[x + ({0/1} << 136)]]",
        ],
    );
}

#[test]
fn bounds_under_facts() {
    let solvers = super::no_solver();
    for (text, lo, hi) in [
        ("|i: u64, j: u64, n: u64| [i < j, j < n, n <= 100, i]", 0, 98),
        ("|i: u64, n: u64| [i < n, n <= 100, n - i]", 1, 100),
        ("|x: int, p: bool| [implies(p, x == 3), implies(!p, x == -7), 2 * x]", -14, 6),
        ("|x: i32| [x > -50, ite(x < 20, x, 20)]", -49, 20),
        ("|w: u64, h: u64| [w <= 10, h < w, w * h]", 0, 90),
    ] {
        let (mut question, term) = Question::read(text);
        let bounds = Decider::new(&solvers).bounds(&mut question.terms, &question.facts, term);
        assert_eq!(bounds, (Some(lo.into()), Some(hi.into())), "{text}");
    }
}

#[test]
fn sifting_keeps_the_guesses_that_follow() {
    let solvers = super::z3();
    let (mut question, first) = Question::read("|x: u8, y: u8, a: [u8]| [x < y, forall(|k: u8| a[k] > y), x < 255]");
    let others = ["y > 1", "x * y >= x * x", "x == 0", "forall(|k: u8| a[k] > 1)", "forall(|k: u8| a[k] > 2)"];
    let goals: Vec<_> = [first].into_iter().chain(others.map(|guess| question.more(guess))).collect();
    let follows = Decider::new(&solvers).sift(&mut question.terms, &question.facts, &goals);
    assert_eq!(follows, [true, false, true, false, true, false]);
}

#[test]
fn a_model_meets_the_facts() {
    let solvers = super::z3();
    for (text, value) in [
        ("|x: i8, a: [i8]| [3 * x + 21 == 0, a[2] == x - 1, a[2]]", Some(-8)),
        ("|x: u8, y: u8| [x ^ y == 165, x & y == 2, x | y]", Some(167)),
        ("|x: u8| [x > 3, x > 2]", Some(1)),
        ("|x: u8| [x * x == 50, x]", None),
    ] {
        let (mut question, wanted) = Question::read(text);
        let model = Decider::new(&solvers).model(&mut question.terms, &question.facts, &[wanted]);
        assert_eq!(model, value.map(|value| vec![BigInt::from(value)]), "{text}");
    }
}

#[test]
fn a_script_depends_on_no_name_and_no_unrelated_fact() {
    let solvers = super::no_solver();
    let [plain, renamed] =
        ["|x: u8, y: u8| [x < y, x * y > 9]", "|z: u8, été: u8, assert: u8| [z > 4, été < assert, été * assert > 9]"]
            .map(|text| {
                let (mut question, goal) = Question::read(text);
                Decider::new(&solvers).script(&mut question.terms, &question.facts, goal)
            });
    assert_eq!(plain, renamed);
}

#[test]
fn terms_print_as_clauses() {
    for text in [
        "i < n",
        "i + 2 <= n",
        "a[i + 1] != 3 * (n / 2)",
        "i & n <= 9 || !p",
        "forall(|k| a[k] <= n)",
        "(n - i) % 8 == 1",
    ] {
        let (question, term) =
            Question::read(&format!("|i: int, n: int, a: [u8], p: bool| [{}]", text.replace("|k|", "|k: u8|")));
        assert_eq!(question.terms.show(term), text);
    }
}

#[test]
fn substitution_captures_no_variable() {
    let solvers = super::no_solver();
    let (mut question, all) = Question::read("|n: u8, a: [u8]| [forall(|k: u8| a[k] <= a[n])]");
    let [n, k, instance] = ["n", "k", "a[0] <= a[k]"].map(|text| question.more(text));
    assert_eq!(question.terms.substitute(all, &[(k, n)]), all);
    let renamed = question.terms.substitute(all, &[(n, k)]);
    let mut decider = Decider::new(&solvers);
    assert!(decider.follows(&mut question.terms, &[renamed], instance));
    assert!(!decider.follows(&mut question.terms, &[], renamed));
}
