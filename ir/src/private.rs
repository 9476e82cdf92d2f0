//! Structs with private fields, and the invariants that are inferred of those.
//!
//! An invariant holds of each value of its struct that passes a *gate*: a function that code out of view may call, or
//! whose code is out of view. Between gates it may be broken.

use crate::*;
use std::collections::{BTreeMap, BTreeSet};

/// What the front end knows of who can make or change a struct.
#[derive(Clone, Debug, Default)]
pub struct Privacy {
    pub structs: Vec<PrivateStruct>,
    /// The structs and enums that derive `Default`, each with the variant that it makes.
    pub defaults: BTreeMap<AdtId, usize>,
    /// Those with a written `Drop`, which a panic runs where the IR does not show it.
    pub dropping: Vec<AdtId>,
    /// The types whose drop is out of view. It may panic, and the IR does not show where it runs.
    pub dropped_unseen: Vec<Ty>,
    /// The internal functions and twins that a `derive` or unread code may call.
    pub called_unseen: BTreeSet<FnId>,
    /// The functions whose Rust may hand over to the C of an entry or a twin, which takes the invariants for granted.
    pub wrapped: BTreeSet<FnId>,
    /// The entries that call a closure of the unit's, whose captures no caller chooses.
    pub closures: BTreeSet<FnId>,
}

/// A struct that no caller can write down, since it has a private field.
#[derive(Clone, Debug)]
pub struct PrivateStruct {
    /// One value may pass from one of them to another, if that is generic.
    pub instances: Vec<AdtId>,
    /// For each field, whether only this unit's functions, constants and `derive`s can change it.
    pub is_sealed: Vec<bool>,
    pub invariants: Vec<Invariant>,
}

/// One of these conditions holds, wherever the parts that they name exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Invariant(pub Vec<Condition>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    /// The sum of the products and the constant is at most 0, or equals 0.
    Sum { products: Vec<(BigInt, Vec<Quantity>)>, constant: BigInt, is_zero: bool },
    /// Whether an enum has this variant. A `bool` has its variant 1 if it is true.
    Variant(Part, usize, bool),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    Integer(Part),
    Len(Part),
    /// The struct's generic argument with this index.
    Argument(usize),
}

/// The way from a struct to something in it.
pub type Part = Vec<Descent>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Descent {
    /// A variant, and a field of it.
    Field(usize, usize),
    /// To each element. Within one invariant, it is the same element of one sequence.
    Each,
}

/// The inferred invariants in one function, as clauses that are always defined.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    pub is_gate: bool,
    /// Of a gate's parameters. They hold on entry.
    pub given: Vec<KeptClause>,
    /// Of what those borrow mutably. They hold again at each return, and at each panic.
    pub lent: Vec<KeptClause>,
    pub result: Vec<KeptClause>,
    /// While invariants are being established: of each variable that the message of a panic might show.
    pub shown: Vec<(VarId, KeptClause)>,
}

#[derive(Clone, Debug)]
pub struct KeptClause {
    /// An index into `Privacy::structs`, and one into its `invariants`.
    pub invariant: (usize, usize),
    pub condition: Expr,
}

/// What a part needs to exist.
#[derive(PartialEq)]
enum Premise {
    Variant(Expr),
    /// The variable is an index of the sequence.
    Index(VarId, Expr),
}

/// Writes invariants as clauses of one function, to whose variables it adds those of their quantifiers.
pub struct ClauseWriter<'a> {
    unit: &'a Unit,
    vars: &'a mut Vec<Var>,
    premises: Vec<Premise>,
    /// The quantifiers' variables, by depth.
    indices: Vec<VarId>,
}

impl<'a> ClauseWriter<'a> {
    pub fn new(unit: &'a Unit, vars: &'a mut Vec<Var>) -> ClauseWriter<'a> {
        ClauseWriter { unit, vars, premises: Vec::new(), indices: Vec::new() }
    }

    /// The invariants of the structs in a value. Unless `all`, only of those behind a mutable borrow.
    pub fn within(&mut self, value: &Expr, all: bool) -> Vec<KeptClause> {
        let (unit, mut clauses) = (self.unit, Vec::new());
        let has_invariants = |ty: &Ty| unit.private_struct(ty).is_some_and(|(_, own)| !own.invariants.is_empty());
        let descents: Vec<Descent> = match &value.ty {
            ty if !unit.reaches(ty, &has_invariants) => return clauses,
            Ty::Ref(Mutability::Shared, _) if !all => return clauses,
            Ty::Ref(..) => return self.within(&value.pointee(), true),
            ty if ty.element().is_some() => vec![Descent::Each],
            ty => unit.descents(ty),
        };
        for descent in descents {
            let outer = self.premises.len();
            clauses.extend(self.descend(value, descent).map(|part| self.within(&part, all)).unwrap_or_default());
            self.premises.truncate(outer);
        }
        if let Some((index, own)) = unit.private_struct(&value.ty).filter(|_| all) {
            for (nth, invariant) in own.invariants.iter().enumerate() {
                let condition = self.clause(value, invariant).expect("an invariant fits each instance");
                clauses.push(KeptClause { invariant: (index, nth), condition });
            }
        }
        clauses
    }

    /// `None` if this instance of the struct lacks one of the parts.
    pub fn clause(&mut self, value: &Expr, invariant: &Invariant) -> Option<Expr> {
        let outer = self.premises.len();
        let cases: Option<Vec<Expr>> = invariant.0.iter().map(|case| self.condition(value, case)).collect();
        let usize = Ty::Int(self.unit.usize());
        let enclose = |body: Expr, premise: &Premise| match premise {
            Premise::Variant(test) => test.negated().or(&body),
            Premise::Index(var, sequence) => {
                let (low, high) = (Expr::int(0, usize.clone()), self.length(sequence));
                let binders = vec![Binder { var: *var, low: Some(low), high: Some(high) }];
                Expr::new(ExprKind::Quantifier(Quantifier { all: true, binders, body }), Ty::Bool)
            }
        };
        let body = cases.map(|cases| cases.iter().fold(Expr::bool(false), |all, case| all.or(case)));
        let clause = body.map(|body| self.premises.iter().rev().fold(body, enclose));
        self.premises.truncate(outer);
        clause
    }

    fn condition(&mut self, value: &Expr, condition: &Condition) -> Option<Expr> {
        let (products, constant, is_zero) = match condition {
            Condition::Sum { products, constant, is_zero } => (products, constant, *is_zero),
            Condition::Variant(part, variant, has) => {
                let part = self.part(value, part)?;
                let test = match part.ty {
                    Ty::Bool if *variant == 1 => part,
                    Ty::Adt(id) if self.unit.adts[id.0].tag.is_some() => is_variant(&part, *variant),
                    _ => return None,
                };
                return Some(if *has { test } else { test.negated() });
            }
        };
        let mut sides = [Vec::new(), Vec::new()];
        for (factor, quantities) in products {
            let size = BigInt::from(factor.magnitude().clone());
            let mut factors: Vec<Expr> = quantities.iter().map(|it| self.quantity(value, it)).collect::<Option<_>>()?;
            factors.splice(..0, (size != BigInt::from(1)).then(|| Expr::int(size, Ty::Exact)));
            sides[usize::from(*factor < BigInt::ZERO)].push(joined(BinaryOp::Mul, factors));
        }
        Some(comparison(sides, constant, is_zero))
    }

    fn quantity(&mut self, value: &Expr, quantity: &Quantity) -> Option<Expr> {
        match quantity {
            Quantity::Integer(part) => self.part(value, part).filter(|part| part.ty.int().is_some()),
            Quantity::Len(part) => {
                let sequence = self.part(value, part)?.pointee();
                sequence.ty.element().map(|_| self.length(&sequence))
            }
            Quantity::Argument(index) => {
                let Ty::Adt(id) = value.ty else { return None };
                match self.unit.adts[id.0].path.last()?.args.get(*index)? {
                    GenericArg::Const(Value::Int(number)) => Some(Expr::int(number.clone(), Ty::Exact)),
                    GenericArg::Unknown(id) => Some(Expr::new(ExprKind::Const(*id), self.unit.consts[id.0].ty.clone()))
                        .filter(|constant| constant.ty.int().is_some()),
                    _ => None,
                }
            }
        }
    }

    fn length(&self, sequence: &Expr) -> Expr {
        let usize = Ty::Int(self.unit.usize());
        match sequence.ty {
            Ty::Array(_, len) => Expr::int(len, usize),
            Ty::GenericArray(_, len) => Expr::new(ExprKind::Const(len), usize),
            _ => Expr::new(ExprKind::Len(sequence.clone()), usize),
        }
    }

    fn part(&mut self, value: &Expr, part: &[Descent]) -> Option<Expr> {
        part.iter().try_fold(value.clone(), |whole, descent| self.descend(&whole, *descent))
    }

    fn descend(&mut self, whole: &Expr, descent: Descent) -> Option<Expr> {
        let Descent::Field(variant, field) = descent else {
            let element = whole.ty.element()?.clone();
            let index = Expr::new(ExprKind::Var(self.index_of(whole)), Ty::Int(self.unit.usize()));
            return Some(Expr::new(ExprKind::Index(whole.clone(), index), element));
        };
        self.unit.descents(&whole.ty).contains(&descent).then_some(())?;
        if matches!(whole.ty, Ty::Adt(id) if self.unit.adts[id.0].tag.is_some()) {
            let premise = Premise::Variant(is_variant(whole, variant));
            self.premises.extend((!self.premises.contains(&premise)).then_some(premise));
        }
        let ty = self.unit.fields(&whole.ty, variant)[field].clone();
        Some(Expr::new(ExprKind::Field { base: whole.clone(), variant, field }, ty))
    }

    fn index_of(&mut self, sequence: &Expr) -> VarId {
        let mut depth = 0;
        for premise in &self.premises {
            match premise {
                Premise::Index(var, known) if known == sequence => return *var,
                Premise::Index(..) => depth += 1,
                Premise::Variant(_) => {}
            }
        }
        if depth == self.indices.len() {
            let (name, ty) = (["k", "l", "m"][depth.min(2)].to_owned(), Ty::Int(self.unit.usize()));
            self.indices.push(VarId(self.vars.len()));
            self.vars.push(Var { name, ty, temporary: true, pos: Pos::default() });
        }
        self.premises.push(Premise::Index(self.indices[depth], sequence.clone()));
        self.indices[depth]
    }
}

fn is_variant(value: &Expr, variant: usize) -> Expr {
    Expr::new(ExprKind::IsVariant(value.clone(), variant), Ty::Bool)
}

fn joined(op: BinaryOp, operands: Vec<Expr>) -> Expr {
    operands.into_iter().reduce(|a, b| a.exact(op, &b)).unwrap_or_else(|| Expr::int(0, Ty::Exact))
}

/// Compares `left + constant` with `right`, as a person would write it.
fn comparison([mut left, mut right]: [Vec<Expr>; 2], constant: &BigInt, is_zero: bool) -> Expr {
    let number = |value: BigInt| Expr::int(value, Ty::Exact);
    if left.is_empty() {
        let op = if is_zero { CompareOp::Eq } else { CompareOp::Ge };
        return joined(BinaryOp::Add, right).compare(op, &number(constant.clone()));
    }
    let is_strict = !is_zero && if right.is_empty() { constant.bit(0) } else { *constant == BigInt::from(1) };
    let excess: BigInt = constant - u8::from(is_strict);
    if excess > BigInt::ZERO && !right.is_empty() {
        left.push(number(excess));
    } else if excess != BigInt::ZERO {
        right.push(number(-excess));
    }
    let op = [CompareOp::Le, CompareOp::Lt, CompareOp::Eq][usize::from(is_strict) + 2 * usize::from(is_zero)];
    joined(BinaryOp::Add, left).compare(op, &joined(BinaryOp::Add, right))
}

impl Invariant {
    /// The parts that it names.
    pub fn parts(&self) -> Vec<&Part> {
        let mut parts = Vec::new();
        for condition in &self.0 {
            match condition {
                Condition::Variant(part, ..) => parts.push(part),
                Condition::Sum { products, .. } => {
                    parts.extend(products.iter().flat_map(|(_, all)| all).filter_map(|quantity| match quantity {
                        Quantity::Integer(part) | Quantity::Len(part) => Some(part),
                        Quantity::Argument(_) => None,
                    }))
                }
            }
        }
        parts
    }
}

impl Unit {
    /// The structs with a sealed field that a function makes, or whose fields it changes or lends.
    pub fn structs_written_by(&self, function: &Function) -> Vec<usize> {
        let sealed =
            |ty: &Ty| self.private_struct(ty).filter(|(_, own)| own.is_sealed.contains(&true)).map(|(index, _)| index);
        let (mut places, mut found) = (Vec::new(), Vec::new());
        function.visit(&mut |stmt| places.extend(stmt.targets()));
        function.visit_exprs(&mut |expr| match (&expr.kind, &expr.ty) {
            (ExprKind::Borrow(place), Ty::Ref(Mutability::Mutable, _)) => places.push(place),
            (ExprKind::Record(..), ty) => found.extend(sealed(ty)),
            // A borrow in a field is lent on, or moved out, by reading it.
            (ExprKind::Field { base, .. }, ty) if self.holds_mutable_borrow(ty) => found.extend(sealed(&base.ty)),
            _ => {}
        });
        for place in places {
            place.visit(&mut |part| {
                if let ExprKind::Field { base, .. } = &part.kind {
                    found.extend(sealed(&base.ty));
                }
            });
        }
        found
    }

    /// The struct that a type is an instance of, with its index, if that has a private field.
    pub fn private_struct(&self, ty: &Ty) -> Option<(usize, &PrivateStruct)> {
        let Ty::Adt(id) = ty else { return None };
        self.privacy.structs.iter().enumerate().find(|(_, own)| own.instances.contains(id))
    }

    /// The ways to the fields of a tuple, a struct or an enum, but for those that lead back to it. A ghost has none.
    pub fn descents(&self, ty: &Ty) -> Vec<Descent> {
        let variants = match ty {
            Ty::Adt(id) if !self.is_ghost(ty) => self.adts[id.0].variants.len(),
            _ => usize::from(matches!(ty, Ty::Tuple(_))),
        };
        let of_variant = |variant: usize| {
            let fields = self.fields(ty, variant).into_iter().enumerate();
            fields.filter(|(_, field)| !self.leads_back(ty, field)).map(move |(nth, _)| Descent::Field(variant, nth))
        };
        (0..variants).flat_map(of_variant).collect()
    }

    /// What `Default` gives. Each part that a written one makes is a variable, whose type is added to `unknown`.
    pub fn default_value(&self, ty: &Ty, unknown: &mut Vec<Ty>) -> Expr {
        let variant = match ty {
            Ty::Adt(id) => self.privacy.defaults.get(id).copied(),
            _ => matches!(ty, Ty::Tuple(_)).then_some(0),
        };
        let kind = match ty {
            Ty::Bool => ExprKind::Bool(false),
            Ty::Int(_) => return Expr::int(0, ty.clone()),
            Ty::Float(_) => ExprKind::Float(0),
            Ty::Vec(_) => ExprKind::Array(Vec::new()),
            Ty::Array(element, _) if element.int().is_some() => ExprKind::Repeat(self.default_value(element, unknown)),
            _ if let Some(variant) = variant => ExprKind::Record(
                variant,
                self.fields(ty, variant).iter().map(|it| self.default_value(it, unknown)).collect(),
            ),
            _ => {
                unknown.push(ty.clone());
                ExprKind::Var(VarId(unknown.len() - 1))
            }
        };
        Expr::new(kind, ty.clone())
    }

    /// An invariant of one instance of its struct, as in `self.at < 8`. `None` if it does not fit that.
    pub fn show_invariant(&self, instance: AdtId, invariant: &Invariant) -> Option<String> {
        let own = Var { name: "self".to_owned(), ty: Ty::Adt(instance), temporary: false, pos: Pos::default() };
        let mut function = Function { vars: vec![own], ..Function::default() };
        let value = function.var(VarId(0));
        let clause = ClauseWriter::new(self, &mut function.vars).clause(&value, invariant)?;
        Some(self.show_expr(&function, &clause))
    }
}
