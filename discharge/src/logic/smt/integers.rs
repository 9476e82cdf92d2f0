//! The encoding in unbounded integers. Operators on bits are uninterpreted functions, known through lemmas.

use super::{Encoding, MAX_INLINE, apply};
use crate::collections::HashMap;
use crate::logic::number::Num;
use crate::logic::range::Range;
use crate::logic::rewrite::Head;
use crate::logic::{Node, Sort, Symbol, Term, Terms};
use stipula_ir::BigInt;

/// Of a longer table the solver learns only the range.
const MAX_TABLE: usize = 1024;
/// Only this many products are compared with each other.
const MAX_PRODUCTS: usize = 16;

pub fn encode(terms: &mut Terms, assertions: &[Term], wanted: &[Term]) -> Encoding {
    let mut encoder = Encoder {
        terms,
        out: Encoding::default(),
        written: HashMap::default(),
        functions: HashMap::default(),
        symbols: Vec::new(),
        scopes: Vec::new(),
        unexplained: Vec::new(),
        products: Vec::new(),
    };
    assertions.iter().for_each(|assertion| encoder.assert(*assertion));
    for &term in wanted {
        let text = encoder.term(term);
        encoder.out.want(&text, &sort(encoder.terms.sort(term)));
    }
    while let Some(atom) = encoder.unexplained.pop() {
        encoder.explain(atom);
    }
    if encoder.out.has_quantifiers {
        std::mem::take(&mut encoder.symbols).into_iter().for_each(|symbol| encoder.bound_everywhere(symbol));
    }
    encoder.out
}

struct Encoder<'a> {
    terms: &'a mut Terms,
    out: Encoding,
    /// Each term's text, and how many quantifiers it must be inside.
    written: HashMap<Term, (String, usize)>,
    functions: HashMap<Head, String>,
    symbols: Vec<Symbol>,
    /// The `let`s of each quantifier that is being written.
    scopes: Vec<Vec<String>>,
    /// Atoms outside quantifiers whose ranges and lemmas are yet to be asserted.
    unexplained: Vec<Term>,
    products: Vec<Term>,
}

impl Encoder<'_> {
    fn assert(&mut self, formula: Term) {
        let text = self.term(formula);
        self.out.assert(&text);
    }

    fn term(&mut self, root: Term) -> String {
        let is_new = |term| !self.written.contains_key(&term) && !matches!(self.terms.node(term), Node::Forall(..));
        for term in self.terms.subterms_where(&[root], is_new) {
            if !self.written.contains_key(&term) {
                let (text, depth) = match self.terms.node(term) {
                    Node::Forall(..) => (self.quantifier(term), self.scopes.len()),
                    _ => self.operation(term),
                };
                let text = self.name(term, text, depth);
                self.written.insert(term, (text, depth));
            }
        }
        self.written[&root].0.clone()
    }

    fn name(&mut self, term: Term, text: String, depth: usize) -> String {
        let term_sort = self.terms.sort(term);
        if depth > 0 && text.len() > MAX_INLINE {
            let name = self.out.fresh('t');
            self.scopes[depth - 1].push(format!("(let (({name} {text})) "));
            name
        } else if depth == 0 && matches!(term_sort, Sort::Array(_)) && text.starts_with('(') {
            // The solver picks no trigger with an `ite` in it, and matches a `store` poorly.
            let name = self.out.declare('a', &[], &sort(term_sort));
            self.out.assert(&format!("(= {name} {text})"));
            name
        } else {
            self.out.abbreviate(text, &sort(term_sort))
        }
    }

    fn operation(&mut self, term: Term) -> (String, usize) {
        let node = self.terms.node(term).clone();
        let (operands, depths): (Vec<_>, Vec<_>) = node.operands().iter().map(|a| self.written[a].clone()).unzip();
        let depth = depths.into_iter().max().unwrap_or(0);
        if depth == 0 && self.needs_explaining(term) {
            self.unexplained.push(term);
        }
        let function = match node {
            Node::Bool(value) => value.to_string(),
            Node::Int(value) => integer(&value.into()),
            Node::Div(_, divisor) | Node::Mod(_, divisor) => {
                let (function, by_zero) = if let Node::Div(..) = node { ("div", "0") } else { ("mod", &*operands[0]) };
                if self.terms.range(divisor).may_be_zero() {
                    return (format!("(ite (= {} 0) {by_zero} {})", operands[1], apply(function, &operands)), depth);
                }
                function.to_owned()
            }
            Node::Everywhere(_) => format!("(as const {})", sort(self.terms.sort(term))),
            Node::Table(values) => self.table(&values),
            _ => native(&node).map_or_else(|| self.function(term), str::to_owned),
        };
        (apply(&function, &operands), depth)
    }

    fn needs_explaining(&self, term: Term) -> bool {
        match self.terms.node(term) {
            Node::Apply(..) | Node::Select(..) => self.terms.sort(term) == Sort::Int,
            Node::Mul(..) => self.terms.factors.contains_key(&term),
            Node::Div(_, divisor) | Node::Mod(_, divisor) => self.terms.number(*divisor).is_none(),
            Node::Bool(_) | Node::Int(_) | Node::Everywhere(_) | Node::Table(_) => false,
            node => native(node).is_none(),
        }
    }

    /// The name of a symbol, or of an operator that SMT-LIB lacks.
    fn function(&mut self, term: Term) -> String {
        let (head, arguments) = self.terms.arguments(term);
        if let Some(name) = self.functions.get(&head) {
            return name.clone();
        }
        let params = match head {
            Head::Function(symbol) => {
                self.symbols.push(symbol);
                self.terms.declaration(symbol).params.clone()
            }
            _ => {
                self.out.has_opaque_bits = true;
                vec![Sort::Int; arguments.len()]
            }
        };
        let params: Vec<_> = params.into_iter().map(sort).collect();
        let name = self.out.declare(if params.is_empty() { 'x' } else { 'f' }, &params, &sort(self.terms.sort(term)));
        self.functions.insert(head, name.clone());
        name
    }

    fn table(&mut self, values: &[BigInt]) -> String {
        let name = self.out.declare('a', &[], &sort(Sort::Array(1)));
        if values.len() <= MAX_TABLE {
            for (index, value) in values.iter().enumerate() {
                self.out.assert(&format!("(= (select {name} {index}) {})", integer(&value.into())));
            }
        }
        name
    }

    /// The variables are new constants, so no term that mentions one is ever used outside.
    fn quantifier(&mut self, term: Term) -> String {
        self.out.has_quantifiers = true;
        let (variables, body) = self.terms.open(term);
        self.scopes.push(Vec::new());
        let (mut binders, mut guards) = (Vec::new(), vec!["true".to_owned()]);
        for variable in variables {
            let (name, variable_sort) = (self.out.fresh('k'), self.terms.sort(variable));
            binders.push(format!("({name} {})", sort(variable_sort)));
            guards.extend(within(&name, variable_sort, self.terms.range(variable), Vec::new()));
            self.written.insert(variable, (name, self.scopes.len()));
        }
        let body = self.term(body);
        let lets = self.scopes.pop().expect("pushed above");
        // A quantifier inside this one may occur elsewhere too, where these `let`s are out of scope.
        self.written.retain(|_, (_, depth)| *depth <= self.scopes.len());
        let (binders, guard, closing) = (binders.join(" "), apply("and", &guards), ")".repeat(lets.len()));
        format!("(forall ({binders}) {}(=> {guard} {body}){closing})", lets.concat())
    }

    fn explain(&mut self, atom: Term) {
        if let Some(bounds) = within(&self.written[&atom].0, self.terms.sort(atom), self.terms.range(atom), Vec::new())
        {
            self.out.assert(&bounds);
        }
        let mut lemmas = [self.terms.lemmas(atom), self.terms.tabulation(atom)].concat();
        if self.terms.factors.contains_key(&atom) && self.products.len() < MAX_PRODUCTS {
            lemmas.extend(self.products.iter().flat_map(|other| self.terms.product_lemmas(atom, *other)));
            self.products.push(atom);
        }
        lemmas.into_iter().for_each(|lemma| self.assert(lemma));
        if let (Head::Array(array), indices) = self.terms.arguments(atom) {
            // Writing a read of the arrays underneath is enough to have its range asserted.
            for origin in self.terms.origins(array) {
                let read = indices.iter().fold(origin, |array, index| self.terms.select(array, *index));
                self.term(read);
            }
        }
    }

    /// States the range of an array or a function for the reads that quantifiers will make.
    fn bound_everywhere(&mut self, symbol: Symbol) {
        let declaration = self.terms.declaration(symbol);
        let names: Vec<_> = (0..declaration.params.len()).map(|place| format!("p{place}")).collect();
        let binders = names.iter().zip(&declaration.params).map(|(name, param)| format!("({name} {})", sort(*param)));
        let value = apply(&self.functions[&Head::Function(symbol)], &names);
        if (!names.is_empty() || declaration.sort != Sort::Int)
            && let Some(bounds) = within(&value, declaration.sort, &declaration.range, binders.collect())
        {
            self.out.assert(&bounds);
        }
    }
}

fn native(node: &Node) -> Option<&'static str> {
    Some(match node {
        Node::Add(..) => "+",
        Node::Sub(..) => "-",
        Node::Mul(..) => "*",
        Node::Le(..) => "<=",
        Node::Eq(..) => "=",
        Node::Not(_) => "not",
        Node::And(_) => "and",
        Node::Or(_) => "or",
        Node::Ite(..) => "ite",
        Node::Select(..) => "select",
        Node::Store(..) => "store",
        _ => return None,
    })
}

/// That every integer in a value is within a range, for all values of the binders.
fn within(value: &str, value_sort: Sort, range: &Range, mut binders: Vec<String>) -> Option<String> {
    let mut value = value.to_owned();
    match value_sort {
        Sort::Bool => return None,
        Sort::Int => {}
        Sort::Array(depth) => (0..depth).for_each(|level| {
            binders.push(format!("(i{level} Int)"));
            value = format!("(select {value} i{level})");
        }),
    }
    let chain: Vec<_> =
        range.lo.iter().map(integer).chain([value.clone()]).chain(range.hi.iter().map(integer)).collect();
    let bounds = (chain.len() > 1).then(|| apply("<=", &chain))?;
    Some(if binders.is_empty() {
        bounds
    } else {
        format!("(forall ({}) (! {bounds} :pattern ({value})))", binders.join(" "))
    })
}

fn integer(value: &Num) -> String {
    if value.is_negative() { format!("(- {})", value.abs()) } else { value.to_string() }
}

fn sort(sort: Sort) -> String {
    match sort {
        Sort::Bool => "Bool".to_owned(),
        Sort::Int => "Int".to_owned(),
        Sort::Array(depth) => format!("{}Int{}", "(Array Int ".repeat(depth.into()), ")".repeat(depth.into())),
    }
}
