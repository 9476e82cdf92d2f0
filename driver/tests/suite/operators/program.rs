//! Writes the cases as a unit, and as a Rust program around the same text.

use std::collections::BTreeMap;
use stipula_driver::ir::FnId;

/// The most operands that a case has.
const PICKS: usize = 4;

/// An operand's values, as source text. The first `edges` are the likeliest to show a fault.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Table {
    pub ty: String,
    pub values: Vec<String>,
    pub edges: usize,
}

#[derive(Default)]
pub struct Case {
    /// They are named `x0`, `x1` and so on, and are mutable.
    pub operands: Vec<Table>,
    /// Statements before the expression.
    pub setup: String,
    pub expr: String,
    pub ty: String,
    /// Variables that the expression may change, with their types.
    pub changed: Vec<(String, String)>,
}

impl Case {
    pub fn describe(&self, picks: &[usize]) -> String {
        let values =
            self.operands.iter().zip(picks).map(|(table, pick)| format!("{}: {}", table.values[*pick], table.ty));
        format!("`{}` over ({})", self.expr, values.collect::<Vec<_>>().join(", "))
    }

    /// How many values each operand takes. All triples of 8 bits would be too many, and so would all pairs if `few`.
    fn counts(&self, few: bool) -> [usize; PICKS] {
        let wide = if few { 1 } else { 2 };
        let count = |table: &Table| if self.operands.len() <= wide { table.values.len() } else { table.edges };
        std::array::from_fn(|nth| self.operands.get(nth).map_or(1, count))
    }
}

/// The parts of a list of types, which may hold lists themselves.
pub fn split(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let at_top_comma = |letter: char| {
        depth += i32::from("(<[".contains(letter)) - i32::from(")>]".contains(letter));
        letter == ',' && depth == 0
    };
    list.split(at_top_comma).map(str::trim).filter(|part| !part.is_empty()).collect()
}

pub fn inside<'a>(ty: &'a str, open: &str, close: char) -> Option<&'a str> {
    ty.strip_prefix(open)?.strip_suffix(close)
}

/// Statements that mix a value into `h`.
fn digest(value: &str, ty: &str) -> String {
    let mix = |word: &str| format!("h = h.wrapping_mul(0x100000001b3) ^ {word};");
    if let Some(pointee) = ty.strip_prefix("&mut ").or(ty.strip_prefix('&')) {
        return digest(&format!("(*{value})"), pointee);
    }
    if let Some(payload) = inside(ty, "Option<", '>') {
        return format!("if let Some(v) = {value} {{ {} {} }}", mix("1"), digest("v", payload));
    }
    if let Some(sides) = inside(ty, "Result<", '>').map(split) {
        let (ok, error) = (digest("v", sides[0]), digest("v", sides[1]));
        return format!("match {value} {{ Ok(v) => {{ {} {ok} }} Err(v) => {{ {error} }} }}", mix("1"));
    }
    if let Some(fields) = inside(ty, "(", ')').map(split) {
        return fields.iter().enumerate().map(|(nth, field)| digest(&format!("{value}.{nth}"), field)).collect();
    }
    if let Some(element) = inside(ty, "[", ']').or(inside(ty, "Vec<", '>')) {
        let each = digest(&format!("{value}[at]"), element.split(';').next().unwrap());
        return format!("for at in 0..{value}.len() {{ {each} }}");
    }
    match ty {
        "str" => digest(&format!("{value}.as_bytes()"), "[u8]"),
        // The sign and payload of a NaN that arithmetic makes are not specified.
        "f32" | "f64" => format!("if {value} == {value} {{ {} }}", mix(&format!("{value}.to_bits() as u64"))),
        "i128" | "u128" => mix(&format!("{value} as u64")) + &mix(&format!("({value} >> 64) as u64")),
        _ => mix(&format!("{value} as u64")),
    }
}

/// The tables, then `case_0` and so on, one on each line.
pub fn items(cases: &[Case]) -> String {
    let mut tables = BTreeMap::new();
    let mut functions = String::new();
    for (number, case) in cases.iter().enumerate() {
        let params: Vec<_> = (0..PICKS).map(|nth| format!("p{nth}: usize")).collect();
        functions += &format!("pub fn case_{number}({}) -> u64 {{ let mut h: u64 = 1; ", params.join(", "));
        for (nth, table) in case.operands.iter().enumerate() {
            let next = tables.len();
            functions += &format!("let mut x{nth} = TABLE_{}[p{nth}]; ", tables.entry(table).or_insert(next));
        }
        let changed: String = case.changed.iter().map(|(name, ty)| digest(name, ty)).collect();
        let Case { setup, expr, ty, .. } = case;
        functions += &format!("{setup} let r: {ty} = {expr}; {} {changed} h }}\n", digest("r", ty));
    }
    let table = |(Table { ty, values, .. }, number): (&Table, usize)| {
        format!("static TABLE_{number}: [{ty}; {}] = [{}];\n", values.len(), values.join(", "))
    };
    tables.into_iter().map(table).collect::<String>() + &functions
}

pub fn oracle(items: &str, cases: &[Case], ids: &[FnId], exhaustive: bool) -> String {
    let (mut externs, mut rows) = (String::new(), String::new());
    for (number, (case, FnId(id))) in cases.iter().zip(ids).enumerate() {
        externs += &format!("safe fn stp_test_f{id}(_: usize, _: usize, _: usize, _: usize) -> u64;\n");
        rows +=
            &format!("(case_{number}, stp_test_f{id}, {:?}, {:?}),\n", case.counts(false), case.counts(!exhaustive));
    }
    let harness = include_str!("oracle.rs.in");
    format!("{items}\nunsafe extern \"C-unwind\" {{\n{externs}}}\nstatic CASES: &[Row] = &[\n{rows}];\n{harness}")
}
