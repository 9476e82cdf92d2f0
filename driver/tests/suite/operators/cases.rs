//! The cases. Those of library functions come from the fuzzer's table of signatures, so a new entry is tested as it is added.

use super::program::{Case, Table, inside, split};
use stipula_driver::ir::{BigInt, IntTy};
use stipula_fuzz::signatures::{self, Method, Owner};

const SIGNED: [&str; 6] = ["i8", "i16", "i32", "i64", "i128", "isize"];
const UNSIGNED: [&str; 6] = ["u8", "u16", "u32", "u64", "u128", "usize"];
const FLOATS: [&str; 2] = ["f32", "f64"];

fn integers() -> impl Iterator<Item = &'static str> {
    SIGNED.into_iter().chain(UNSIGNED)
}

fn bits(ty: &str) -> u32 {
    ty[1..].parse().unwrap_or(usize::BITS)
}

fn listed(ty: &str, values: &str) -> Table {
    let values: Vec<String> = values.split("; ").map(|value| value.replace("T::", &format!("{ty}::"))).collect();
    Table { ty: ty.into(), edges: values.len(), values }
}

fn integer_table(ty: &str) -> Table {
    let int = IntTy::new(ty.starts_with('i'), bits(ty));
    let (min, max, root) = (int.min_value(), int.max_value(), BigInt::from(1) << (int.bits / 2));
    let pattern = int.wrap(&BigInt::from(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834_u128));
    let mut values =
        vec![min.clone(), min + 1, &max >> 1u32, (&max >> 1u32) + 1, &max - 1, max, &root - 1, root, pattern];
    values.extend([-2, -1, 0, 1, 2, 7].map(BigInt::from).into_iter().filter(|small| int.contains(small)));
    values.sort();
    values.dedup();
    let edges = values.len();
    if int.bits == 8 {
        let rest: Vec<_> =
            (-128..256).map(BigInt::from).filter(|it| int.contains(it) && !values.contains(it)).collect();
        values.extend(rest);
    }
    Table { ty: ty.into(), values: values.iter().map(BigInt::to_string).collect(), edges }
}

/// Shift amounts, exponents and radixes.
fn counts() -> Table {
    listed("u32", "0; 1; 2; 3; 7; 8; 15; 16; 31; 32; 36; 37; 63; 64; 127; 128; 4294967294; 4294967295")
}

fn table(ty: &str) -> Table {
    const FLOAT: &str = "0.0; -0.0; 1.0; -1.0; 0.1; 0.5; -0.5; 2.5; -3.5; 0.49999997; 255.9; 256.0; -128.9; -129.0; \
        16777217.0; 2147483648.0; 4294967296.0; 9223372036854775808.0; 1e30; 1e-40; T::MAX; T::MIN; T::INFINITY; \
        T::NEG_INFINITY; T::NAN";
    match ty {
        "bool" => listed(ty, "false; true"),
        "char" => {
            let edges = listed(
                ty,
                r"'0'; '9'; 'A'; 'a'; 'Z'; 'z'; '@'; '\u{80}'; '\u{141}'; '\u{7ff}'; '\u{800}'; '\u{ffff}'; '\u{10000}'; '\u{10ffff}'",
            );
            let ascii = (0..128).map(|code| format!(r"'\x{code:02x}'"));
            Table { values: edges.values.iter().cloned().chain(ascii).collect(), ..edges }
        }
        "f32" | "f64" => listed(ty, FLOAT),
        "&str" => listed(ty, r#"""; "a"; "é"; "aé€"; "€""#),
        "&[u16]" => listed(ty, "&[]; &[1]; &[4]; &[1, 2]; &[3, 4]; &[1, 2, 3, 4]"),
        "Option<u16>" | "Option<i16>" => listed(ty, "None; Some(0); Some(300)"),
        "Option<&i16>" => listed(ty, "None; Some(&300)"),
        "Result<u16, i8>" => listed(ty, "Ok(300); Err(-1)"),
        _ if let Some(len) = inside(ty, "[u8; ", ']') => {
            let counting: Vec<_> = (0..len.parse().unwrap()).map(|nth: u32| (0x81 + 7 * nth).to_string()).collect();
            let values = vec![format!("[0; {len}]"), format!("[0xfe; {len}]"), format!("[{}]", counting.join(", "))];
            Table { ty: ty.into(), edges: values.len(), values }
        }
        _ => integer_table(ty),
    }
}

fn case(operands: &[&str], expr: &str, ty: &str) -> Case {
    Case {
        operands: operands.iter().map(|ty| table(ty)).collect(),
        expr: expr.into(),
        ty: ty.into(),
        ..Case::default()
    }
}

pub fn all() -> Vec<Case> {
    let mut cases = operators();
    cases.extend(conversions());
    cases.extend(indexing());
    cases.extend(signatures::all().flat_map(library_cases));
    cases
}

fn operators() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut binary = |ty: &str, symbols: &str| {
        cases.extend(symbols.split_whitespace().map(|symbol| case(&[ty, ty], &format!("x0 {symbol} x1"), ty)));
        cases.push(case(&[ty, ty], "[x0 == x1, x0 != x1, x0 < x1, x0 <= x1, x0 > x1, x0 >= x1]", "[bool; 6]"));
    };
    integers().for_each(|ty| binary(ty, "+ - * / % & | ^"));
    FLOATS.into_iter().for_each(|ty| binary(ty, "+ - * / %"));
    binary("bool", "& | ^ && ||");
    binary("char", "");
    cases.extend(integers().chain(["bool"]).map(|ty| case(&[ty], "!x0", ty)));
    cases.extend(SIGNED.into_iter().chain(FLOATS).map(|ty| case(&[ty], "-x0", ty)));
    for (ty, expr) in integers().flat_map(|ty| [(ty, "x0 << x1"), (ty, "x0 >> x1")]) {
        cases.push(case(&[ty, ty], expr, ty));
        cases.push(Case { operands: vec![table(ty), counts()], ..case(&[], expr, ty) });
    }
    cases
}

fn conversions() -> Vec<Case> {
    let mut cases =
        vec![case(&["u8"], "x0 as char", "char"), case(&["u32"], "char::try_from(x0).ok()", "Option<char>")];
    let numbers = || integers().chain(FLOATS);
    for to in numbers() {
        cases.extend(numbers().map(|from| case(&[from], &format!("x0 as {to}"), to)));
    }
    for to in integers() {
        cases.extend(["bool", "char"].map(|from| case(&[from], &format!("x0 as {to}"), to)));
        cases.extend(
            integers().map(|from| case(&[from], &format!("{to}::try_from(x0).ok()"), &format!("Option<{to}>"))),
        );
    }
    // By way of `f64`, these would round to the other neighbour.
    for (ty, value) in [("u64", "0x2000002000000001"), ("u128", "0x80000080000000000000000000000001")] {
        cases.push(Case { operands: vec![listed(ty, value)], ..case(&[], "x0 as f32", "f32") });
    }
    cases
}

const RANGES: [(&str, usize); 6] = [("A..B", 2), ("A..=B", 2), ("A..", 1), ("..A", 1), ("..=A", 1), ("..", 0)];

fn positions() -> Table {
    listed("usize", "0; 1; 2; 3; 4; 5; 6; usize::MAX")
}

impl Case {
    fn operand(&mut self, table: Table) -> String {
        self.operands.push(table);
        format!("x{}", self.operands.len() - 1)
    }

    fn range(&mut self, (form, bounds): (&str, usize), table: &Table) -> String {
        ["A", "B"][..bounds]
            .iter()
            .fold(form.to_owned(), |form, bound| form.replace(bound, &self.operand(table.clone())))
    }

    /// An expression of the type `ty`, made from new operands.
    fn argument(&mut self, ty: &str, range: (&str, usize), owner: Owner) -> String {
        match (ty, ty.strip_prefix("&mut ")) {
            ("Range<usize>", _) => self.range(range, &positions()),
            ("usize", _) if owner == Owner::Vec => self.operand(listed("usize", "0; 1; 2; 4; 5; 40")),
            ("usize", _) if matches!(owner, Owner::Slice | Owner::Str) => self.operand(positions()),
            ("Count", _) => self.operand(counts()),
            ("&str" | "&[u16]", _) => self.operand(table(ty)),
            ("&mut [u16]" | "&mut Vec<u16>", _) => {
                let name = self.operand(table("&[u16]"));
                self.setup += &format!("let mut {name} = {name}.to_vec();");
                self.changed.push((name.clone(), "Vec<u16>".into()));
                format!("(&mut {name})")
            }
            (_, Some(pointee)) => {
                let name = self.operand(table(pointee));
                self.changed.push((name.clone(), pointee.into()));
                format!("(&mut {name})")
            }
            _ if let Some(pointee) = ty.strip_prefix('&') => format!("(&{})", self.operand(table(pointee))),
            _ => self.operand(table(ty)),
        }
    }
}

fn indexing() -> Vec<Case> {
    let part = |ty: &str, range| {
        let mut case = case(&[ty], "", ty);
        case.expr = format!("&x0[{}]", case.range(range, &positions()));
        case
    };
    let element = Case { operands: vec![table("&[u16]"), positions()], ..case(&[], "x0[x1]", "u16") };
    let equal = ["&str", "&[u16]", "Option<u16>"].map(|ty| case(&[ty, ty], "(x0 == x1, x0 != x1)", "(bool, bool)"));
    RANGES
        .into_iter()
        .flat_map(|range| [part("&[u16]", range), part("&str", range)])
        .chain([element])
        .chain(equal)
        .collect()
}

fn library_cases(method: &Method) -> Vec<Case> {
    let types: Vec<&str> = match method.owner {
        Owner::Int => integers().collect(),
        Owner::Signed => SIGNED.into(),
        Owner::Unsigned => UNSIGNED.into(),
        Owner::Float => FLOATS.into(),
        Owner::U8 => vec!["u8"],
        Owner::Char => vec!["char"],
        Owner::Trait | Owner::Range => return special_cases(method.name),
        _ => vec!["u16"],
    };
    let ranges = if method.signature.contains("Range") { &RANGES[..] } else { &RANGES[..1] };
    types.iter().flat_map(|ty| ranges.iter().map(|range| library_case(method, ty, *range))).collect()
}

fn library_case(method: &Method, ty: &str, range: (&str, usize)) -> Case {
    let (params, result) = method.signature.split_once(" -> ").unwrap_or((method.signature, "()"));
    let mut case = Case { ty: instantiate(result, ty), ..Case::default() };
    let params = inside(params, "fn(", ')').unwrap().replace("u32", "Count");
    let mut args: Vec<_> =
        split(&params).iter().map(|param| case.argument(&instantiate(param, ty), range, method.owner)).collect();
    match method.name {
        "expect" => args[1] = "\"a message\"".into(),
        // Stable Rust has it for arrays and `Vec`s alone.
        "as_slice" => case.setup += "let x0 = x0.to_vec();",
        _ => {}
    }
    let callee = match method.owner {
        _ if method.receiver => format!("{}.", args.remove(0)),
        Owner::Free => "core::".into(),
        Owner::Vec => "Vec::".into(),
        _ => format!("{ty}::"),
    };
    // Of two zeros, `min` and `max` may give either.
    let plus_zero = if method.owner == Owner::Float && ["min", "max"].contains(&method.name) { " + 0.0" } else { "" };
    case.expr = format!("{callee}{}({}){plus_zero}", method.name, args.join(", "));
    case
}

/// A type of a signature, for `T = ty`.
fn instantiate(pattern: &str, ty: &str) -> String {
    let word = |word: &str| match word {
        "T" => ty.to_owned(),
        "U" => "i16".into(),
        "E" => "i8".into(),
        "N" => "2".into(),
        "Unsigned" => format!("u{}", &ty[1..]),
        "Signed" => format!("i{}", &ty[1..]),
        "Bytes" => format!("[u8; {}]", bits(ty) / 8),
        _ => word.to_owned(),
    };
    let part = |part: &str| {
        let (name, rest) = part.split_at(part.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(part.len()));
        word(name) + rest
    };
    pattern.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(part).collect()
}

/// Entries whose signatures do not tell how they are called.
fn special_cases(name: &str) -> Vec<Case> {
    match name {
        "clone" => vec![
            case(&["&[u16]"], "x0.to_vec().clone()", "Vec<u16>"),
            case(&["Option<u16>"], "x0.clone()", "Option<u16>"),
        ],
        "cmp" => ["i8", "u8", "i128", "bool", "char"].map(|ty| case(&[ty, ty], "x0.cmp(&x1) as i8", "i8")).into(),
        "default" => ["i64", "bool", "f32", "char"].map(|ty| case(&[], &format!("{ty}::default()"), ty)).into(),
        "try_from" => vec![case(&["&[u16]"], "<[u16; 2]>::try_from(x0).ok()", "Option<[u16; 2]>")],
        "contains" => {
            let contains = |ty: &str, range| {
                let mut case = case(&[ty], "", "bool");
                case.expr = format!("({}).contains(&x0)", case.range(range, &table(ty)));
                case
            };
            RANGES[..5].iter().flat_map(|range| [contains("i8", *range), contains("char", *range)]).collect()
        }
        _ => panic!("the library's `{name}` has no case"),
    }
}
