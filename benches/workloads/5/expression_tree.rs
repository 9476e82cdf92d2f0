//! Builds trees of boxed nodes from postfix code, folds their constants, and evaluates them at many points.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod tree {
    enum Expr {
        Number(i64),
        Variable(usize),
        Negate(Box<Expr>),
        Add(Box<Expr>, Box<Expr>),
        Multiply(Box<Expr>, Box<Expr>),
    }

    fn build(code: &[u8]) -> Option<Expr> {
        let mut stack = Vec::new();
        for &op in code {
            let node = match op {
                b'0'..=b'9' => Expr::Number((op - b'0') as i64),
                b'x'..=b'z' => Expr::Variable((op - b'x') as usize),
                b'~' => Expr::Negate(Box::new(stack.pop()?)),
                b'+' => Expr::Add(Box::new(stack.pop()?), Box::new(stack.pop()?)),
                b'*' => Expr::Multiply(Box::new(stack.pop()?), Box::new(stack.pop()?)),
                _ => return None,
            };
            stack.push(node);
        }
        stack.pop()
    }

    fn fold(expr: Expr) -> Expr {
        match expr {
            Expr::Add(a, b) => match (fold(*a), fold(*b)) {
                (Expr::Number(a), Expr::Number(b)) => Expr::Number(a.wrapping_add(b)),
                (a, b) => Expr::Add(Box::new(a), Box::new(b)),
            },
            Expr::Multiply(a, b) => match (fold(*a), fold(*b)) {
                (Expr::Number(a), Expr::Number(b)) => Expr::Number(a.wrapping_mul(b)),
                (a, b) => Expr::Multiply(Box::new(a), Box::new(b)),
            },
            other => other,
        }
    }

    fn evaluate(expr: &Expr, point: &[i64; 3]) -> i64 {
        match expr {
            Expr::Number(value) => *value,
            Expr::Variable(at) => point[*at],
            Expr::Negate(inner) => evaluate(inner, point).wrapping_neg(),
            Expr::Add(a, b) => evaluate(a, point).wrapping_add(evaluate(b, point)),
            Expr::Multiply(a, b) => evaluate(a, point).wrapping_mul(evaluate(b, point)),
        }
    }

    pub fn tabulate(code: &[u8], points: i64) -> Option<i64> {
        let expr = fold(build(code)?);
        Some((0..points).map(|x| evaluate(&expr, &[x, x + 1, 7 - x])).fold(0, |all, value| all ^ value))
    }
}

fn write(seed: &mut u64, depth: u32, code: &mut Vec<u8>) {
    let op = if depth == 0 { b"0123456789xyzxyz"[below(seed, 16)] } else { b"+++**~"[below(seed, 6)] };
    let operands = if depth == 0 { 0 } else { 1 + usize::from(op != b'~') };
    (0..operands).for_each(|_| write(seed, depth - 1, code));
    code.push(op);
}

fn main() {
    let mut code = Vec::new();
    write(&mut 4, 13, &mut code);
    report("expression_tree", (), |_| tree::tabulate(&code, 12).unwrap());
}
