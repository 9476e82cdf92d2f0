//! Expressions, close to how a user would write them.

use super::comma_separated;
use super::value::show_char;
use crate::*;

/// How tightly an expression binds, loosest first, as in Rust.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Loosest,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

type Text = (String, Binding);

impl Unit {
    /// An expression of `function`.
    pub fn show_expr(&self, function: &Function, expr: &Expr) -> String {
        Printer { unit: self, name: &|var| function.vars[var.0].name.clone() }.show(expr)
    }
}

pub(super) struct Printer<'a> {
    pub(super) unit: &'a Unit,
    pub(super) name: &'a dyn Fn(VarId) -> String,
}

impl Printer<'_> {
    pub(super) fn show(&self, expr: &Expr) -> String {
        self.text(expr).0
    }

    pub(super) fn list<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> String {
        comma_separated(exprs.into_iter().map(|expr| self.show(expr)))
    }

    fn at_least(&self, binding: Binding, expr: &Expr) -> String {
        let (text, own) = self.text(expr);
        if own >= binding { text } else { format!("({text})") }
    }

    /// What stands before a `.` or `[`, where Rust follows references by itself.
    fn receiver(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Deref(inner) | ExprKind::Borrow(inner) => self.receiver(inner),
            _ => self.at_least(Binding::Postfix, expr),
        }
    }

    fn infix(&self, a: &Expr, symbol: &str, b: &Expr, binding: Binding) -> Text {
        let tighter = |expr: &Expr| {
            let (text, own) = self.text(expr);
            if own > binding { text } else { format!("({text})") }
        };
        let left = match a.kind {
            // `x as u8 < y` would open a list of generic arguments.
            ExprKind::Cast(..) if symbol.starts_with('<') && symbol != "<=" => format!("({})", self.show(a)),
            _ if binding == Binding::Compare => tighter(a),
            _ => self.at_least(binding, a),
        };
        (format!("{left} {symbol} {}", tighter(b)), binding)
    }

    fn prefix(&self, symbol: &str, operand: &Expr) -> Text {
        (format!("{symbol}{}", self.at_least(Binding::Prefix, operand)), Binding::Prefix)
    }

    fn text(&self, expr: &Expr) -> Text {
        match &expr.kind {
            ExprKind::Int(value, radix) => literal(value, *radix, &expr.ty),
            ExprKind::Deref(a) => self.prefix("*", a),
            ExprKind::Borrow(a) if matches!(expr.ty, Ty::Ref(Mutability::Mutable, _)) => self.prefix("&mut ", a),
            ExprKind::Borrow(a) => self.prefix("&", a),
            ExprKind::Not(a) | ExprKind::Unary(UnaryOp::BitNot, a) => self.prefix("!", a),
            ExprKind::Unary(UnaryOp::Neg, a) => self.prefix("-", a),
            ExprKind::Binary(op, overflow, a, b) => self.binary(*op, *overflow, a, b),
            ExprKind::Compare(op, a, b) => self.infix(a, op.symbol(), b, Binding::Compare),
            ExprKind::And(a, b) => self.infix(a, "&&", b, Binding::And),
            ExprKind::Or(a, b) => self.infix(a, "||", b, Binding::Or),
            ExprKind::Fits(a, ty) => (format!("{} fits {ty}", self.at_least(Binding::BitOr, a)), Binding::Compare),
            // A clause gives an `int` to a machine type without saying so.
            ExprKind::Cast(Overflow::Never, a) if a.ty == Ty::Exact && expr.ty.is_integer() => self.text(a),
            ExprKind::Cast(overflow, a) if *overflow != Overflow::Saturate || !a.ty.is_integer() => {
                (format!("{} as {}", self.at_least(Binding::Cast, a), self.unit.type_name(&expr.ty)), Binding::Cast)
            }
            ExprKind::If(test, a, b) => {
                let [test, a, b] = [test, a, b].map(|part| self.show(part));
                (format!("if {test} {{ {a} }} else {{ {b} }}"), Binding::Loosest)
            }
            ExprKind::Let(var, value, body) => (
                format!("{{ let {} = {}; {} }}", (self.name)(*var), self.show(value), self.show(body)),
                Binding::Loosest,
            ),
            // The source has no spelling for a guard: it is implied by the operation inside.
            ExprKind::Guard(_, value) => self.text(value),
            _ => (self.postfix(expr), Binding::Postfix),
        }
    }

    fn postfix(&self, expr: &Expr) -> String {
        let unit = self.unit;
        match &expr.kind {
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::Float(bits) => unit.show_value(&Value::Float(f64::from_bits(*bits)), &expr.ty),
            ExprKind::Bytes(bytes) if expr.ty.pointee() == Some(&Ty::Str) => {
                format!("{:?}", String::from_utf8_lossy(bytes))
            }
            ExprKind::Bytes(bytes) => format!("b\"{}\"", bytes.escape_ascii()),
            ExprKind::Var(var) => (self.name)(*var),
            ExprKind::Old(var) => format!("old({})", (self.name)(*var)),
            ExprKind::Const(id) => unit.constant_name(*id),
            ExprKind::FnPtr(function) => self.function(*function),
            ExprKind::Field { base, variant, field } => self.field(base, *variant, *field),
            ExprKind::Index(base, index) => format!("{}[{}]", self.receiver(base), self.show(index)),
            ExprKind::Window { base, start, len } => self.window(base, start, len),
            ExprKind::Len(base) => format!("{}.len()", self.receiver(base)),
            ExprKind::IsVariant(a, variant) => {
                let fields = if unit.fields(&a.ty, *variant).is_empty() { "" } else { " { .. }" };
                format!("matches!({}, {}{fields})", self.show(a), unit.variant_name(&a.ty, *variant))
            }
            ExprKind::Record(variant, fields) => {
                unit.show_record(&expr.ty, *variant, fields.iter().map(|field| self.show(field)).collect())
            }
            ExprKind::Array(_) if matches!(expr.ty, Ty::Vec(_)) => "Vec::new()".into(),
            ExprKind::Array(elements) => format!("[{}]", self.list(elements)),
            ExprKind::Repeat(element) => {
                let len = match expr.ty {
                    Ty::GenericArray(_, len) => unit.constant_name(len),
                    Ty::Array(_, len) => len.to_string(),
                    _ => "_".into(),
                };
                format!("[{}; {len}]", self.show(element))
            }
            ExprKind::Unary(op, a) => format!("{}.{}()", self.receiver(a), method_name(op)),
            ExprKind::Cast(_, a) => format!("{}::saturating_from({})", unit.type_name(&expr.ty), self.show(a)),
            ExprKind::Defined(a) => format!("defined({})", self.show(a)),
            ExprKind::SpecCall(function, args) => format!("{}({})", self.function(*function), self.list(args)),
            ExprKind::Quantifier(quantifier) => self.quantifier(quantifier),
            ExprKind::Permutation(a, b) => format!("permutation({})", self.list([a, b])),
            _ => format!("({})", self.show(expr)),
        }
    }

    pub(super) fn function(&self, function: FnId) -> String {
        self.unit.functions[function.0].path.last().map(|last| self.unit.segment_name(last)).unwrap_or_default()
    }

    fn field(&self, base: &Expr, variant: usize, field: usize) -> String {
        let Ty::Adt(id) = base.ty else { return format!("{}.{field}", self.receiver(base)) };
        let adt = &self.unit.adts[id.0];
        let (variant, receiver) = (&adt.variants[variant], self.receiver(base));
        match adt.tag {
            Some(_) => format!("({receiver} as {}).{}", variant.name, variant.fields[field].name),
            None => format!("{receiver}.{}", variant.fields[field].name),
        }
    }

    fn window(&self, base: &Expr, start: &Expr, len: &Expr) -> String {
        let receiver = self.receiver(base);
        if start.as_int() != Some(&BigInt::ZERO) {
            return format!("{receiver}[{}..][..{}]", self.show(start), self.show(len));
        }
        let whole = match (&len.kind, &base.ty) {
            (ExprKind::Int(len, _), Ty::Array(_, all)) => *len == BigInt::from(*all),
            (kind, _) => *kind == ExprKind::Len(base.clone()),
        };
        if whole { receiver } else { format!("{receiver}[..{}]", self.show(len)) }
    }

    fn binary(&self, op: BinaryOp, overflow: Overflow, a: &Expr, b: &Expr) -> Text {
        use BinaryOp::*;
        let (symbol, binding) = match (op, overflow) {
            (Sub, Overflow::Never) if a.as_int() == Some(&BigInt::ZERO) => return self.prefix("-", b),
            (Add, Overflow::Never) => ("+", Binding::Sum),
            (Sub, Overflow::Never) => ("-", Binding::Sum),
            (Mul, Overflow::Never) => ("*", Binding::Product),
            (Div, _) => ("/", Binding::Product),
            (Rem, _) => ("%", Binding::Product),
            (BitAnd, _) => ("&", Binding::BitAnd),
            (BitOr, _) => ("|", Binding::BitOr),
            (BitXor, _) => ("^", Binding::BitXor),
            (Shl, _) => ("<<", Binding::Shift),
            (Shr, _) => (">>", Binding::Shift),
            _ => {
                let manner = match (op, overflow) {
                    (Add | Sub | Mul | Pow, Overflow::Wrap) => "wrapping_",
                    (Add | Sub | Mul | Pow, Overflow::Saturate) => "saturating_",
                    _ => "",
                };
                let call = format!("{}.{manner}{}({})", self.receiver(a), method_name(&op), self.show(b));
                return (call, Binding::Postfix);
            }
        };
        self.infix(a, symbol, b, binding)
    }

    fn quantifier(&self, quantifier: &Quantifier) -> String {
        let bound = |bound: &Option<Expr>| bound.as_ref().map(|bound| self.at_least(Binding::Or, bound));
        quantifier.binders.iter().rev().fold(self.show(&quantifier.body), |body, binder| {
            let (low, high) = (bound(&binder.low).unwrap_or_default(), bound(&binder.high).unwrap_or_default());
            let method = if quantifier.all { "all" } else { "any" };
            format!("({low}..{high}).{method}(|{}| {body})", (self.name)(binder.var))
        })
    }
}

fn literal(value: &BigInt, radix: Radix, ty: &Ty) -> Text {
    let text = match (radix, ty, u8::try_from(value)) {
        (_, Ty::Char, _) => show_char(value),
        (Radix::Character, _, Ok(byte)) => format!("b'{}'", byte.escape_ascii()),
        (Radix::Hex, ..) => format!("{value:#x}"),
        _ => value.to_string(),
    };
    (text, if *value < BigInt::ZERO { Binding::Prefix } else { Binding::Postfix })
}

/// An operation is named after its method in Rust: `RotateLeft` is `rotate_left`.
pub(super) fn method_name(op: &dyn std::fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{op:?}").chars().take_while(char::is_ascii_alphabetic) {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

impl CompareOp {
    pub fn symbol(self) -> &'static str {
        match self {
            CompareOp::Eq => "==",
            CompareOp::Ne => "!=",
            CompareOp::Lt => "<",
            CompareOp::Le => "<=",
            CompareOp::Gt => ">",
            CompareOp::Ge => ">=",
        }
    }
}
