//! Reads a question from text: `|x: u8, a: [i32], p: bool, n: int| [fact, fact, goal]`.

use std::collections::HashMap;
use stipula_discharge::logic::{Node, Sort, Symbol, Term, Terms};
use stipula_ir::BigInt;
use syn::{BinOp, Expr, Pat, Type, UnOp};

#[derive(Default)]
pub struct Question {
    pub terms: Terms,
    pub facts: Vec<Term>,
    names: HashMap<String, Term>,
    function: Option<Symbol>,
}

impl Question {
    /// The question, and its goal.
    pub fn read(text: &str) -> (Question, Term) {
        let mut question = Question::default();
        let closure: syn::ExprClosure = syn::parse_str(text).expect("a closure");
        closure.inputs.iter().for_each(|input| _ = question.declare(input));
        let Expr::Array(list) = &*closure.body else { panic!("a list of facts and a goal") };
        question.facts = list.elems.iter().map(|fact| question.term(fact)).collect();
        let goal = question.facts.pop().expect("a goal");
        (question, goal)
    }

    pub fn more(&mut self, text: &str) -> Term {
        self.term(&syn::parse_str(text).expect("an expression"))
    }

    fn declare(&mut self, input: &Pat) -> Term {
        let typed = match input {
            Pat::Type(typed) => typed,
            Pat::Ident(known) => return self.names[&known.ident.to_string()],
            _ => panic!("a name"),
        };
        let Pat::Ident(name) = &*typed.pat else { panic!("a name") };
        let (mut ty, mut depth) = (&*typed.ty, 0);
        while let Type::Slice(slice) = ty {
            (ty, depth) = (&slice.elem, depth + 1);
        }
        let Type::Path(ty) = ty else { panic!("a plain type") };
        let ty = ty.path.segments[0].ident.to_string();
        let range = ty[1..].parse::<u32>().ok().map(|bits| {
            let size = BigInt::from(1) << bits;
            let least = if ty.starts_with('i') { -(&size >> 1u32) } else { BigInt::ZERO };
            (least.clone(), least + size - 1)
        });
        let scalar = if ty == "bool" { Sort::Bool } else { Sort::Int };
        let name = name.ident.to_string();
        let term = self.terms.constant(&name, if depth > 0 { Sort::Array(depth) } else { scalar }, range);
        self.names.insert(name, term);
        term
    }

    fn term(&mut self, expr: &Expr) -> Term {
        let node = match expr {
            Expr::Paren(inner) => return self.term(&inner.expr),
            Expr::Path(path) => return self.names[&path.path.segments[0].ident.to_string()],
            Expr::Binary(binary) => return self.binary(binary),
            Expr::Lit(literal) => match &literal.lit {
                syn::Lit::Int(value) => Node::Int(value.base10_parse().expect("digits")),
                other => Node::Bool(matches!(other, syn::Lit::Bool(value) if value.value)),
            },
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => Node::Not(self.term(&unary.expr)),
            Expr::Unary(unary) => Node::Sub(self.terms.int(0), self.term(&unary.expr)),
            Expr::Index(read) => Node::Select(self.term(&read.expr), self.term(&read.index)),
            Expr::Array(list) => {
                let entries: Vec<_> = list.elems.iter().map(|entry| self.term(entry)).collect();
                Node::Table(
                    entries.iter().map(|entry| self.terms.as_int(*entry).expect("a constant").clone()).collect(),
                )
            }
            Expr::Closure(all) => {
                Node::Forall(all.inputs.iter().map(|input| self.declare(input)).collect(), self.term(&all.body))
            }
            Expr::Call(call) => self.call(call),
            _ => panic!("outside the notation"),
        };
        self.terms.make(node)
    }

    fn call(&mut self, call: &syn::ExprCall) -> Node {
        let Expr::Path(function) = &*call.func else { panic!("a function's name") };
        let arguments: Vec<_> = call.args.iter().map(|argument| self.term(argument)).collect();
        match (function.path.segments[0].ident.to_string().as_str(), arguments.as_slice()) {
            ("forall", &[all]) => Node::And(vec![all]),
            ("implies", &[a, b]) => Node::Or(vec![self.terms.not(a), b]),
            ("ite", &[condition, a, b]) => Node::Ite(condition, a, b),
            ("store", &[array, index, value]) => Node::Store(array, index, value),
            ("filled", &[value]) => Node::Everywhere(value),
            ("first", &[array]) => {
                let declare = || self.terms.symbol("first", &[Sort::Array(1)], Sort::Int, Some((0.into(), 255.into())));
                Node::Apply(*self.function.get_or_insert_with(declare), vec![array])
            }
            ("is_power_of_two", &[a]) => Node::IsPowerOfTwo(a),
            ("count_ones", &[a]) => Node::CountOnes(a, 32),
            ("leading_zeros", &[a]) => Node::LeadingZeros(a, 32),
            ("trailing_zeros", &[a]) => Node::TrailingZeros(a, 32),
            (name, _) => panic!("no function {name}"),
        }
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Term {
        let (a, mut b) = (self.term(&binary.left), self.term(&binary.right));
        let terms = &mut self.terms;
        if matches!(binary.op, BinOp::Shl(_) | BinOp::Shr(_)) {
            b = terms.make(Node::Pow2(b));
        }
        match binary.op {
            BinOp::Add(_) => terms.add(a, b),
            BinOp::Sub(_) => terms.sub(a, b),
            BinOp::Mul(_) | BinOp::Shl(_) => terms.mul(a, b),
            BinOp::Div(_) | BinOp::Shr(_) => terms.div(a, b),
            BinOp::Rem(_) => terms.modulo(a, b),
            BinOp::BitAnd(_) => terms.bit_and(a, b),
            BinOp::BitOr(_) => terms.bit_or(a, b),
            BinOp::BitXor(_) => terms.bit_xor(a, b),
            BinOp::And(_) => terms.and([a, b]),
            BinOp::Or(_) => terms.or([a, b]),
            BinOp::Eq(_) => terms.eq(a, b),
            BinOp::Ne(_) => terms.ne(a, b),
            BinOp::Le(_) => terms.le(a, b),
            BinOp::Lt(_) => terms.lt(a, b),
            BinOp::Ge(_) => terms.le(b, a),
            BinOp::Gt(_) => terms.lt(b, a),
            _ => panic!("outside the notation"),
        }
    }
}
