//! Expressions and declarators as text: precedence, parentheses, and where a long line breaks.

use super::{Expr, Type};

pub const WIDTH: usize = 100;

const ASSIGNMENT: u8 = 1;
const CONDITIONAL: u8 = 2;
const PREFIX: u8 = 13;
pub const POSTFIX: u8 = 14;

/// `ty` around `name`, which is empty in a cast.
pub fn declarator(ty: &Type, name: &str) -> String {
    let spaced = |word: &str| {
        if name.is_empty() || name.starts_with('[') { format!("{word}{name}") } else { format!("{word} {name}") }
    };
    let tight = if name.starts_with('*') { format!("({name})") } else { name.to_owned() };
    match ty {
        Type::Named(base) => spaced(base),
        Type::Const(inner) if matches!(**inner, Type::Pointer(_)) => declarator(inner, &spaced("const")),
        Type::Const(inner) => format!("const {}", declarator(inner, name)),
        Type::Volatile(inner) => format!("volatile {}", declarator(inner, name)),
        Type::Restrict(inner) => declarator(inner, &spaced("STP_RESTRICT")),
        Type::Static(inner) => format!("static {}", declarator(inner, name)),
        Type::Pointer(inner) => declarator(inner, &format!("*{name}")),
        Type::Array(element, len) => declarator(element, &format!("{tight}[{len}]")),
        Type::Function(result, params) => {
            let params: Vec<String> = params.iter().map(|param| declarator(param, "")).collect();
            declarator(result, &format!("{tight}({})", params.join(", ")))
        }
    }
}

fn operator_precedence(op: &str) -> u8 {
    match op {
        "*" | "/" | "%" => 12,
        "+" | "-" => 11,
        "<<" | ">>" => 10,
        "<" | "<=" | ">" | ">=" => 9,
        "==" | "!=" => 8,
        "&" => 7,
        "^" => 6,
        "|" => 5,
        "&&" => 4,
        "||" => 3,
        _ => ASSIGNMENT,
    }
}

pub fn precedence(expr: &Expr) -> u8 {
    match expr {
        Expr::Binary(op, ..) => operator_precedence(op),
        Expr::Constant(written, _) => precedence(written),
        Expr::Conditional(..) => CONDITIONAL,
        Expr::Cast(_, operand) if matches!(**operand, Expr::Braces(_)) => POSTFIX,
        Expr::Prefix(..) | Expr::Cast(..) => PREFIX,
        _ => POSTFIX,
    }
}

/// Whether compilers warn of `operand` under `op` without parentheses, although the grammar needs none.
fn is_confusing(op: &str, operand: &Expr) -> bool {
    let is_bitwise = matches!(op, "&" | "|" | "^" | "<<" | ">>");
    let is_comparison = |op| matches!(operator_precedence(op), 8 | 9);
    match operand {
        Expr::Constant(written, _) => is_confusing(op, written),
        Expr::Binary(inner, ..) if is_bitwise => *inner != op,
        Expr::Binary(inner, ..) => (op, *inner) == ("||", "&&") || (is_comparison(op) && is_comparison(inner)),
        Expr::Prefix("!", _) => is_bitwise || is_comparison(op),
        _ => false,
    }
}

/// A line of text that knows where it may break.
pub struct Line<'a> {
    text: String,
    /// The offset of each space that may become a line break, and how deeply it is nested.
    breaks: Vec<(usize, usize)>,
    depth: usize,
    locals: &'a [String],
}

impl<'a> Line<'a> {
    pub fn new(locals: &'a [String]) -> Line<'a> {
        Line { text: String::new(), breaks: Vec::new(), depth: 0, locals }
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    /// Writes `text` and a space, at which the line may break.
    pub fn then_break(&mut self, text: &str) -> &mut Self {
        self.text(text);
        self.breaks.push((self.text.len(), self.depth));
        self.text(" ")
    }

    pub fn flat(&self) -> &str {
        &self.text
    }

    pub fn expr(&mut self, expr: &Expr) -> &mut Self {
        self.depth += 1;
        self.node(expr);
        self.depth -= 1;
        self
    }

    fn operand(&mut self, expr: &Expr, parenthesized: bool) -> &mut Self {
        if parenthesized { self.text("(").expr(expr).text(")") } else { self.expr(expr) }
    }

    /// Writes an expression so that it binds at least as tightly as `least`.
    pub fn at_least(&mut self, expr: &Expr, least: u8) -> &mut Self {
        self.operand(expr, precedence(expr) < least)
    }

    fn node(&mut self, expr: &Expr) -> &mut Self {
        match expr {
            Expr::Atom(text) => self.text(text),
            Expr::Constant(written, _) => self.node(written),
            Expr::Grouped(inner) => self.operand(inner, true),
            Expr::Local(id) => self.text(&self.locals[id.0]),
            Expr::Type(ty) => self.text(&declarator(ty, "")),
            Expr::Call(callee, args) => {
                self.at_least(callee, POSTFIX).text("(").list(args.iter().map(|arg| (None, arg))).text(")")
            }
            Expr::Index(base, index) => self.at_least(base, POSTFIX).text("[").expr(index).text("]"),
            Expr::Member(base, name) => match &**base {
                Expr::Prefix("*", pointer) => self.at_least(pointer, POSTFIX).text("->").text(name),
                _ => self.at_least(base, POSTFIX).text(".").text(name),
            },
            Expr::Prefix(op, operand) => {
                let would_merge = *op == "-" && matches!(**operand, Expr::Prefix("-", _) | Expr::Constant(_, ..0));
                self.text(op).operand(operand, would_merge || precedence(operand) < PREFIX)
            }
            Expr::Postfix(op, operand) => self.at_least(operand, POSTFIX).text(op),
            Expr::Cast(ty, operand) => self.text("(").text(&declarator(ty, "")).text(")").at_least(operand, PREFIX),
            Expr::Binary(op, left, right) => self.binary(op, left, right),
            Expr::Conditional(condition, then, otherwise) => {
                // clang asks whether `a & b ? c : d` is meant as it parses.
                let is_bitwise = matches!(**condition, Expr::Binary("&" | "|", ..));
                self.operand(condition, is_bitwise || precedence(condition) <= CONDITIONAL).then_break(" ?");
                self.at_least(then, CONDITIONAL + 1).then_break(" :").at_least(otherwise, CONDITIONAL)
            }
            Expr::Braces(items) => {
                self.text("{").list(items.iter().map(|(member, item)| (member.as_deref(), item))).text("}")
            }
        }
    }

    fn binary(&mut self, op: &str, left: &Expr, right: &Expr) -> &mut Self {
        let own = operator_precedence(op);
        let is_chain = |operand| precedence(operand) == own && !is_confusing(op, operand);
        if is_chain(left) {
            self.node(left);
        } else {
            self.operand(left, precedence(left) < own || is_confusing(op, left));
        }
        self.text(" ");
        if own == ASSIGNMENT {
            return self.text(op).text(" ").expr(right);
        }
        self.then_break(op);
        if is_chain(right) && matches!(op, "&&" | "||") {
            return self.node(right);
        }
        self.operand(right, precedence(right) <= own || is_confusing(op, right))
    }

    pub fn list<'e>(&mut self, items: impl Iterator<Item = (Option<&'e str>, &'e Expr)>) -> &mut Self {
        for (index, (member, item)) in items.enumerate() {
            if index > 0 {
                self.then_break(",");
            }
            if let Some(member) = member {
                self.text(".").text(member).text(" = ");
            }
            self.expr(item);
        }
        self
    }

    /// Writes the line at `indent`, and what does not fit at `hanging`. Each break is the outermost that leaves the
    /// line short enough.
    pub fn write(&self, out: &mut String, mut indent: usize, hanging: usize) {
        let (mut start, mut next) = (0, 0);
        loop {
            out.extend(std::iter::repeat_n(' ', indent));
            let limit = start + WIDTH.saturating_sub(indent).max(WIDTH / 2);
            if self.text.len() <= limit || next == self.breaks.len() {
                out.push_str(&self.text[start..]);
                return out.push('\n');
            }
            let fitting = self.breaks[next..].partition_point(|(at, _)| *at <= limit).max(1);
            let chosen = (next..next + fitting).rev().min_by_key(|&index| self.breaks[index].1).unwrap_or(next);
            let end = self.breaks[chosen].0;
            out.push_str(&self.text[start..end]);
            out.push('\n');
            (start, next, indent) = (end + 1, chosen + 1, hanging);
        }
    }
}
