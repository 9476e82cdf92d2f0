//! Takes the `O(..)` of a `#[complexity]` apart. What is no sum, product, power or logarithm is a clause's integer.

use super::Inference;
use crate::types::{Head, Ty};
use stipula_ir::{BinaryOp, Factor};
use stipula_syntax::ast::{self, Attribute, ExprKind, Operator};
use stipula_syntax::literal::Literal;

const MOST_PRODUCTS: usize = 64;
const MOST_FACTORS: usize = 16;

type Sum<'a> = Vec<Vec<Factor<&'a ast::Expr>>>;

impl Inference<'_> {
    pub(super) fn defer_complexity(&mut self, attrs: &[Attribute]) {
        for written in ast::clauses(attrs, "complexity") {
            let Some(inside) = argument_of("O", written) else {
                let help = "write `#[complexity(O(n * log(n)))]`, where `n` is any integer that the parameters give";
                self.fail("bad-annotation", written.span, "`#[complexity]` is not written this way", help);
                continue;
            };
            let Some(sum) = sum(inside) else {
                let message = format!("this is above the limit of {MOST_PRODUCTS} products of {MOST_FACTORS} factors");
                self.fail("limit", written.span, message, "keep only the terms that grow fastest");
                continue;
            };
            let mut typed = |factor: Factor<&ast::Expr>| Factor {
                is_log: factor.is_log,
                size: self.defer(factor.size, false, Ty::plain(Head::Exact)),
            };
            let products = sum.into_iter().map(|product| product.into_iter().map(&mut typed).collect()).collect();
            self.body.complexity.push((written.span, products));
        }
    }
}

fn argument_of<'a>(name: &str, call: &'a ast::Expr) -> Option<&'a ast::Expr> {
    let ExprKind::Call(callee, args) = &call.bare().kind else { return None };
    args.first().filter(|_| args.len() == 1 && callee.ident().is_some_and(|ident| ident.name == name))
}

/// `None` if it is too large.
fn sum(expr: &ast::Expr) -> Option<Sum<'_>> {
    let single = |is_log: bool, size| vec![vec![Factor { is_log, size }]];
    let found = match &expr.bare().kind {
        ExprKind::Binary(Operator::Arithmetic(BinaryOp::Add), a, b) => {
            let both = [sum(a)?, sum(b)?].concat();
            // A plain sum is one size, which may be greater than each of its parts.
            if both.iter().all(|it| matches!(it[..], [Factor { is_log: false, .. }])) {
                single(false, expr)
            } else {
                both
            }
        }
        ExprKind::Binary(Operator::Arithmetic(BinaryOp::Mul), a, b) => product(&sum(a)?, &sum(b)?)?,
        ExprKind::Method(call)
            if let (true, [exponent]) = (call.method.ident.name == "pow", &call.args[..])
                && let ExprKind::Literal(Literal::Int(exponent, ..)) = &exponent.kind =>
        {
            let (base, times) = (sum(&call.receiver)?, usize::try_from(exponent).ok()?);
            (0..times).try_fold(vec![Vec::new()], |power, _| product(&power, &base))?
        }
        _ => argument_of("log", expr).map_or_else(|| single(false, expr), |size| single(true, size)),
    };
    (found.len() <= MOST_PRODUCTS).then_some(found)
}

fn product<'a>(a: &Sum<'a>, b: &Sum<'a>) -> Option<Sum<'a>> {
    let all: Sum = a.iter().flat_map(|left| b.iter().map(move |right| [&left[..], right].concat())).collect();
    (all.len() <= MOST_PRODUCTS && all.iter().all(|product| product.len() <= MOST_FACTORS)).then_some(all)
}
