//! What code outside the unit could add, and so change which member or `impl` the unit's text picks. rustc refuses these
//! witnesses if it has.

use super::Namer;
use super::calls::owner;
use super::witnesses::witness;
use crate::Context;
use crate::generics::Header;
use crate::text::ident;
use std::collections::BTreeSet;
use std::rc::Rc;
use stipula_frontend::World;
use stipula_frontend::infer::{arithmetic_traits, comparison_trait};
use stipula_frontend::names::{Def, DefId, OWN, ScopeId, ScopeKind};
use stipula_frontend::solve::{Answer, Solver};
use stipula_frontend::tree::{Body, BodyId, Closure, Expr, ExprId, ExprKind, Use, UseForm};
use stipula_frontend::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{FloatTy, IntTy};
use stipula_syntax::{Name, Span};

/// The item that an expression names, with its generic arguments.
fn named(expr: &Expr) -> Option<(DefId, &[Ty], &Use)> {
    match (&expr.kind, expr.ty.head) {
        (ExprKind::Const(def, args, used), _) => Some((*def, args, used)),
        (ExprKind::Function(used), Head::FnItem(def)) => Some((def, &expr.ty.args, used)),
        _ => None,
    }
}

/// Whether `<ty>::name`, written in `user`, could mean something that we know of beside this member of a trait.
pub fn has_namesake(world: &World, user: DefId, scope: ScopeId, member: &Def, ty: &Ty) -> bool {
    let may_apply =
        |owner: DefId| needs(world, user, owner, ty).is_some_and(|needs| needs.iter().all(|(_, holds)| *holds));
    let traits = world.traits_with(scope, member.name()).into_iter().map(|(id, _)| id);
    traits.chain(inherent_blocks(world, member)).filter(|owner| Some(*owner) != member.parent).any(may_apply)
}

/// For each inherent `impl` whose member would hide this one of a trait, a bound that it does not meet.
pub fn unmet_bounds(world: &World, user: DefId, member: &Def, ty: &Ty) -> Vec<Lack> {
    let unmet = |need: (Predicate, bool)| match need {
        (Predicate::Implements(of), false) => Lack::of(world, &of),
        _ => None,
    };
    inherent_blocks(world, member)
        .filter_map(|block| needs(world, user, block, ty)?.into_iter().find_map(unmet))
        .collect()
}

/// Whether no variable of `user` could have this type.
pub fn may_be_unsized(world: &World, user: DefId, ty: &Ty) -> bool {
    match ty.head {
        Head::Param(owner, index) if world.params(owner)[index].is_const => false,
        Head::Param(..) => !world.environment(user).contains(&Predicate::Sized(ty.clone())),
        Head::Adt(id) if !world.is_lang(id, "Box") => ty.args.iter().any(|arg| may_be_unsized(world, user, arg)),
        Head::Tuple => ty.args.last().is_some_and(|last| may_be_unsized(world, user, last)),
        _ => ty.is_unsized(),
    }
}

fn inherent_blocks(world: &World, namesake: &Def) -> impl Iterator<Item = DefId> {
    world.inherent(namesake.name()).into_iter().filter_map(|own| world.def(own).parent)
}

/// What a trait or an inherent `impl` needs in order to be for a type, each with whether it may hold in `user`.
fn needs(world: &World, user: DefId, owner: DefId, ty: &Ty) -> Option<Vec<(Predicate, bool)>> {
    let mut solver = Solver::new(world, world.environment(user), false);
    let args = solver.fresh_args(owner);
    let own = solver.normalize(&world.type_of(owner).subst(&args));
    solver.table.unify(&own, ty).then_some(())?;
    let written = match world.def(owner).is_trait() {
        true => vec![Predicate::Implements(TraitRef { def: owner, args: world.identity(owner) })],
        false => world.predicates(owner).to_vec(),
    };
    let judged = |need: &Predicate| {
        let need = need.map(&mut |ty| solver.normalize_now(&solver.table.resolve(&ty.subst(&args))));
        let holds = solver.evaluate(&need) > Answer::No;
        (need, holds)
    };
    Some(written.iter().map(judged).collect())
}

/// Where a member was looked for in one of the unit's types and found elsewhere, that type has no inherent member of the
/// name. A private one of ours would clash with it, and hides nothing itself.
pub fn inherent_members<'b>(context: Context, bodies: &'b [(BodyId, Rc<Body>)]) {
    let (world, mut wanted) = (context.world, BTreeSet::<(DefId, Name)>::new());
    for (member, _, used) in bodies.iter().flat_map(|(_, body)| &body.exprs).filter_map(named) {
        let searched: Vec<&Ty> = match &used.form {
            UseForm::Path(ty) => ty.iter().collect(),
            UseForm::Method(method) => {
                let passed = &method.tried[..method.tried.len() - usize::from(!method.is_extension)];
                let boxed =
                    |ty: &'b Ty| ty.args.first().filter(|_| ty.adt().is_some_and(|id| world.is_lang(id, "Box")));
                passed.iter().map(Ty::peeled).map(|ty| boxed(ty).unwrap_or(ty)).collect()
            }
            _ => continue,
        };
        let name = world.def(member).name();
        for ty in searched {
            let is_of_it =
                |known: &DefId| world.def(*known).parent.is_some_and(|own| world.type_of(own).head == ty.head);
            let id = if let Head::Dyn(id, _) = ty.head { id.filter(|_| ty.args.is_empty()) } else { ty.adt() };
            wanted.extend(id.filter(|_| !world.inherent(name).iter().any(is_of_it)).map(|id| (id, name)));
        }
    }
    for same in Vec::from_iter(wanted).chunk_by(|first, second| first.0 == second.0) {
        let def = world.def(same[0].0);
        let Header { declared, named, predicates } = Header::of(context, &def);
        // In the witness's own module, `super` would be another.
        let looks_up = |span: Span| world.tokens.with(span, |tokens| tokens.iter().any(|token| token.is("super")));
        if def.home == OWN
            && !def.item.generics().is_some_and(|own| looks_up(own.span) || looks_up(own.where_span))
            && world.scope(def.scope).kind == ScopeKind::Module
            && (!def.is_trait() || declared.is_empty())
        {
            let here = def.span().here();
            let members: String =
                same.iter().map(|(_, name)| format!("{here} const {}: () = ();", ident(name))).collect();
            let ty = if def.is_trait() { format!("dyn {named} + '_") } else { named };
            let module = format!(
                "#[allow(non_upper_case_globals, clippy::all)] mod no_such_member_outside_the_unit {{
                    use super::*; impl<{declared}> {ty} where {predicates} {{ {members} }}
                }}"
            );
            witness(context, def.scope, "MEMBERS", def.span(), &module);
        }
    }
}

/// A statement that rustc refuses if a type of any unit has an inherent member of this name. It looks for the name in a
/// module where only a trait of ours is in scope, and which can name no lifetime and no generic parameter.
pub fn no_inherent_member(world: &World, namer: &Namer, ty: &Ty, member: &Def, at: Span) -> Option<String> {
    let has_lifetime =
        |part: &Ty| part.pointee().is_some() || part.adt().is_some_and(|id| world.def(id).has_lifetimes());
    (world.is_users_type(ty) && !ty.has_params() && !ty.any(&mut |part| has_lifetime(part))).then_some(())?;
    Some(rust!(
        "{
            impl __members::Carrier for () { type Owner = #ty; }
            #[no_implicit_prelude] mod __members {
                pub(super) trait Carrier { type Owner; }
                struct NoSuchMemberOutsideTheUnit;
                trait Probe { const #name: NoSuchMemberOutsideTheUnit = NoSuchMemberOutsideTheUnit; }
                impl<T> Probe for T {}
                #here const _: NoSuchMemberOutsideTheUnit = <<() as Carrier>::Owner>::#name;
            }
        }",
        ty = namer.exactly(ty)?,
        name = ident(member.name()),
        here = at.here(),
    ))
}

/// A constant that is named by way of a type, or of what a glob may hide, has the value of the one that we took.
pub fn constants(context: Context, bodies: &[(BodyId, Rc<Body>)]) {
    let (world, mut seen) = (context.world, BTreeSet::new());
    for expr in bodies.iter().flat_map(|(_, body)| &body.exprs) {
        let ExprKind::Const(id, args, Use { scope, form: UseForm::Path(searched) }) = &expr.kind else { continue };
        let (def, written) = (world.def(*id), expr.span);
        let is_doubtful = searched.is_some() || def.is_library() && world.may_be_shadowed(*scope);
        // The witness stands outside any `impl`.
        let is_free = world.scope(*scope).home == OWN
            && !args.iter().any(Ty::has_params)
            && world.tokens.with(written, |tokens| !tokens.iter().any(|token| token.is("Self") || token.is("int")));
        let (ty, namer) = (world.type_of(*id).subst(args), Namer::new(context, *scope));
        if is_doubtful
            && is_free
            && ty.is_scalar()
            && seen.insert((*scope, world.tokens.text(written)))
            && let Some(ours) = owner(&namer, context, &def, args).filter(|_| namer.is_exact())
        {
            let bits = if matches!(ty.head, Head::Float(_)) { ".to_bits()" } else { "" };
            let message = "something outside the unit makes this another constant";
            let (preamble, path) = (namer.preamble(), written.unedited());
            let test = format!("{preamble} ::core::assert!(({path}){bits} == {ours}{bits}, {message:?});");
            witness(context, *scope, "SAME", written, &test);
        }
    }
}

/// Each bound holds on which the choice of an `impl` rests. Code outside could not name a type that the unit's top cannot.
pub fn assumed_bounds(context: Context) {
    let (world, namer) = (context.world, Namer::new(context, context.top));
    let statement = |of: &TraitRef| {
        (!world.def(of.def).has_lifetimes() && of.args[1..].iter().all(Ty::is_scalar)).then_some(())?;
        Some(rust!(
            "{
                fn bound_of_an_impl_in_the_unit<T: ?::core::marker::Sized + #bound>() {}
                let _ = bound_of_an_impl_in_the_unit::<#ty>;
            }",
            bound = namer.path(of.def)? + &namer.args(of.def, &of.args, 1, ""),
            ty = namer.exactly(&of.args[0])?,
        ))
    };
    let statements: BTreeSet<String> = world.assumed_bounds.borrow().iter().filter_map(statement).collect();
    if !statements.is_empty() {
        witness(context, context.top, "BOUNDS", Span::default(), &(namer.preamble() + &String::from_iter(statements)));
    }
}

/// A type that has no `impl` of a trait with these arguments, or with `None` none for any one argument.
pub struct Lack {
    ty: Ty,
    of: DefId,
    arguments: Option<Vec<Ty>>,
}

/// What must have no `impl`, for an expression to be adjusted as we took it to be.
pub fn lacks(world: &World, body: &Body, id: ExprId) -> Vec<Lack> {
    let is_users = |ty: &Ty| ty.any(&mut |part| world.is_users_type(part));
    // With only one `impl`, Rust coerces an operand to what that takes, or gives a number its type.
    let uncoerced = |ty: &Ty, of: DefId, operand: ExprId| {
        let written = *adjustments(body, operand).last()?;
        let (source, is_untyped) = (&body[written].ty, body.untyped.contains(&written));
        let may_gain = is_users(ty) || is_users(source) || !world.def(of).is_library();
        let is_bound = matches!(ty.head, Head::Param(..) | Head::Projection(_) | Head::Dyn(..));
        let other = match source.head {
            _ if !may_gain || is_bound => return None,
            Head::Int(_) | Head::Float(_) if is_untyped => unimplemented_fallback(world, ty, of, source)?,
            _ if *source == body[operand].ty || source.head == Head::Never => return None,
            _ => source.clone(),
        };
        Some(Lack { ty: ty.clone(), of, arguments: Some(vec![other]) })
    };
    let operator = |path: &'static str, left: ExprId, right: ExprId| {
        Vec::from_iter(uncoerced(&body[left].ty, world.lang(path), right))
    };
    match &body[id].kind {
        ExprKind::Binary(op, left, right) => operator(arithmetic_traits(*op)[0].0, *left, *right),
        ExprKind::Update(op, left, right) => operator(arithmetic_traits(*op)[1].0, *left, *right),
        ExprKind::Compare(op, left, right) => operator(comparison_trait(*op).0, *left, *right),
        ExprKind::Closure(index) => moved_into(world, body, &body.closures[*index]),
        ExprKind::Index(base, index) => {
            let may_gain = |ty: &&Ty| match ty.peeled().adt() {
                Some(id) if !world.def(id).is_library() => true,
                Some(id) if world.is_lang(id, "Box") => is_users(ty) || is_users(&body[*index].ty),
                _ => ty.pointee().is_some() && is_users(&body[*index].ty),
            };
            let passed = adjustments(body, *base).into_iter().skip(1).map(|id| &body[id].ty).filter(may_gain);
            let passed = passed.map(|ty| Lack { ty: ty.clone(), of: world.lang("ops::Index"), arguments: None });
            passed.chain(operator("ops::Index", *base, *index)).collect()
        }
        ExprKind::Call(callee, args) => {
            let Some((member, [ty, ..], used)) = named(&body[*callee]) else { return Vec::new() };
            let is_inferred = matches!(used.form, UseForm::Method(_) | UseForm::Path(Some(_)));
            let Some(of) = world
                .def(member)
                .parent
                .filter(|of| is_inferred && takes_any_types(world, *of) && world.params(*of).len() == 2)
            else {
                return Vec::new();
            };
            let (param, signature) = (world.identity(of).remove(1), world.signature(member));
            let given = signature.params.iter().zip(args).filter(|(own, _)| **own == param);
            given.filter_map(|(_, arg)| uncoerced(ty, of, *arg)).collect()
        }
        _ => Vec::new(),
    }
}

/// The types that a closure takes because they are not `Copy`. It would otherwise borrow them.
fn moved_into(world: &World, body: &Body, closure: &Closure) -> Vec<Lack> {
    let (copy, mut found) = (world.lang("marker::Copy"), Vec::<Ty>::new());
    if closure.is_once && !closure.is_move {
        body.any(closure.value, &mut |id| {
            found.extend((body.is_place(id) && !found.contains(&body[id].ty)).then(|| body[id].ty.clone()));
            false
        });
    }
    let is_moved = |ty: &Ty| {
        let goal = Predicate::Implements(TraitRef { def: copy, args: vec![ty.clone()] });
        ty.any(&mut |part| world.is_users_type(part))
            && !ty.has_params()
            && Solver::new(world, Rc::default(), false).evaluate(&goal) == Answer::No
    };
    found.into_iter().filter(is_moved).map(|ty| Lack { ty, of: copy, arguments: Some(Vec::new()) }).collect()
}

/// The type that a number has if nothing decides it, unless an `impl` in sight takes that too.
fn unimplemented_fallback(world: &World, ty: &Ty, of: DefId, number: &Ty) -> Option<Ty> {
    let fallback = if number.is_integer() { Ty::int(IntTy::I32) } else { Ty::plain(Head::Float(FloatTy::F64)) };
    let goal = Predicate::Implements(TraitRef { def: of, args: vec![ty.clone(), fallback.clone()] });
    (!ty.has_params() && Solver::new(world, Rc::default(), false).evaluate(&goal) == Answer::No).then_some(fallback)
}

/// An expression, and each that it is an adjustment of.
fn adjustments(body: &Body, id: ExprId) -> Vec<ExprId> {
    let inner = |id: &ExprId| body.operands(*id).first().copied().filter(|_| body[*id].is_implicit);
    std::iter::successors(Some(id), inner).collect()
}

fn takes_any_types(world: &World, id: DefId) -> bool {
    let def = world.def(id);
    let is_free = |bound: &Predicate| match bound {
        Predicate::Implements(of) => of.args[0] == world.identity(id)[0],
        Predicate::Sized(_) => true,
        _ => false,
    };
    def.is_trait()
        && world.params(id).iter().all(|param| !param.is_const)
        && !def.has_lifetimes()
        && world.predicates(id).iter().all(is_free)
}

impl Lack {
    pub fn of(world: &World, of: &TraitRef) -> Option<Lack> {
        let (ty, arguments) = (of.args[0].clone(), Some(of.args[1..].to_vec()));
        takes_any_types(world, of.def).then_some(Lack { ty, of: of.def, arguments })
    }

    /// A statement in which a type cannot be inferred if there is such an `impl`.
    pub fn witness(&self, namer: &Namer, at: Span) -> Option<String> {
        let count = self.arguments.as_ref().map_or(1, Vec::len);
        let params: String = (0..count).map(|nth| format!("A{nth},")).collect();
        let given = self.arguments.iter().flatten().map(|argument| Some(namer.exactly(argument)? + ","));
        Some(rust!(
            "{
                trait NoSuchImplOutsideTheUnit<A, B> { fn check() {} }
                impl<T: ?::core::marker::Sized, A> NoSuchImplOutsideTheUnit<A, [(); 0]> for T {}
                impl<T: ?::core::marker::Sized + #of<#params>, #params> NoSuchImplOutsideTheUnit<(#key), (#params)> for T {}
                #here let _ = <#ty as NoSuchImplOutsideTheUnit<(#arguments), _>>::check;
            }",
            of = namer.path(self.of)?,
            ty = namer.exactly(&self.ty)?,
            here = at.here(),
            key = if self.arguments.is_some() { params.as_str() } else { "" },
            arguments = given.collect::<Option<String>>()?,
            params = params.as_str(),
        ))
    }
}
