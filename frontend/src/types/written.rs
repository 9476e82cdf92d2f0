//! From types as they are written to types.

use super::{Head, Predicate, TraitRef, Ty};
use crate::log::{Checked, Reported};
use crate::names::{Def, DefId, LIBRARY, Namespace, Partial, Res, ScopeId};
use crate::world::{MAX_DEPTH, World};
use stipula_ir::{FloatTy, IntTy};
use stipula_syntax::ast::{self, Bound, GenericArg, ItemKind, Path, Refusal, Root, Segment, TypeKind};
use stipula_syntax::{Name, Span, intern};

/// What becomes of generic arguments that are not written.
#[derive(Clone, Copy, PartialEq)]
pub enum Omitted {
    Defaulted,
    /// In an expression, where none at all are written.
    Inferred,
}

pub struct Written<'a> {
    pub world: &'a World,
    pub scope: ScopeId,
    /// The item whose bounds are in force.
    pub owner: Option<DefId>,
    /// Gives a type to infer, where `_` is allowed.
    pub fresh: Option<&'a mut dyn FnMut() -> Ty>,
    /// `int` is a type.
    pub is_exact: bool,
    pub in_result: bool,
    depth: usize,
}

/// Both the type and the value that rustc sees for a ghost.
pub const GHOST_IN_RUST: &str = "::core::marker::PhantomData::<()>";

impl<'a> Written<'a> {
    pub fn new(world: &'a World, scope: ScopeId, owner: Option<DefId>) -> Written<'a> {
        Written { world, scope, owner, fresh: None, is_exact: false, in_result: false, depth: 0 }
    }

    pub fn of(world: &'a World, def: &Def) -> Written<'a> {
        let is_exact = def.is_library() || def.item.is("spec");
        Written { is_exact, ..Written::new(world, def.inner, Some(def.id)) }
    }

    pub fn ty(&mut self, ty: &ast::Type) -> Ty {
        self.try_ty(ty).unwrap_or_else(Ty::error)
    }

    fn try_ty(&mut self, ty: &ast::Type) -> Checked<Ty> {
        let world = self.world;
        Ok(match &ty.kind {
            TypeKind::Path(path) if self.is_ghost(path) => self.ghost(path, ty.span)?,
            TypeKind::Path(path) => self.path(path, path.segments.len(), Omitted::Defaulted)?,
            TypeKind::Ref(mutability, inner) => self.ty(inner).borrowed(*mutability),
            TypeKind::Pointer(mutability, inner) => Ty::new(Head::Pointer(*mutability), vec![self.ty(inner)]),
            TypeKind::Tuple(parts) => Ty::new(Head::Tuple, parts.iter().map(|part| self.ty(part)).collect()),
            TypeKind::Array(element, len) => self.ty(element).array(self.constant(len, &Ty::int(world.usize()))),
            TypeKind::Slice(element) => self.ty(element).slice(),
            TypeKind::Fn { is_plain: false, .. } => Ty::plain(Head::Outside(intern(&world.tokens.text(ty.span)))),
            TypeKind::Fn { params, result, .. } => {
                let mut parts: Vec<Ty> = params.iter().map(|param| self.ty(param)).collect();
                parts.push(result.as_ref().map_or_else(Ty::unit, |result| self.ty(result)));
                Ty::new(Head::FnPtr, parts)
            }
            TypeKind::Impl(_) => self.anonymous(ty.span),
            TypeKind::Dyn(bounds) => self.dynamic(bounds, ty.span)?,
            TypeKind::Never => Ty::plain(Head::Never),
            TypeKind::Infer => self.inferred(ty.span),
            TypeKind::Refused(refusal) => return Err(world.refuse(refusal, ty.span)),
        })
    }

    /// `Ghost` is ours in a unit that has given the name to nothing else.
    fn is_ghost(&self, path: &ast::Path) -> bool {
        matches!(&path.segments[..], [only] if only.ident.name == "Ghost")
            && self.world.home(self.world.scope(self.scope).home).unit().is_some()
            && self.world.resolve(self.scope, path, Namespace::Type).is_none()
    }

    fn ghost(&mut self, path: &ast::Path, span: Span) -> Checked<Ty> {
        let (id, was_exact) = (self.world.lang("marker::Ghost"), std::mem::replace(&mut self.is_exact, true));
        let args = self.listed_args(id, Vec::new(), &path.segments[0]);
        self.is_exact = was_exact;
        if self.world.scope(self.scope).home == crate::names::OWN {
            self.world.log.edit(span, stipula_syntax::Purpose::Needed, GHOST_IN_RUST.to_owned());
        }
        match args[0].head {
            Head::Exact | Head::Bool | Head::Ref(stipula_ir::Mutability::Shared) => Ok(Ty::new(Head::Adt(id), args)),
            _ => {
                Err(self.world.fail("unsupported-type", span, "a ghost cannot hold this", "use `int`, `bool` or a `&`"))
            }
        }
    }

    fn inferred(&mut self, span: Span) -> Ty {
        match &mut self.fresh {
            Some(fresh) => fresh(),
            None => Ty::error(self.world.fail(
                "needs-annotation",
                span,
                "a generic argument or a type is missing here",
                "write it",
            )),
        }
    }

    /// What an `impl Trait` stands for.
    pub fn anonymous(&mut self, span: Span) -> Ty {
        let world = self.world;
        let param = self
            .owner
            .and_then(|owner| world.params(owner).iter().find(|param| param.anonymous == Some(span)).cloned());
        match (param, self.owner) {
            (Some(param), _) => param.ty,
            (None, Some(owner)) if self.in_result => Ty::new(Head::Opaque(owner, span), world.identity(owner)),
            _ => Ty::error(world.fail("unsupported-type", span, "`impl Trait` cannot stand here", "name the type")),
        }
    }

    /// An array's length, or the argument of a const parameter of type `ty`.
    pub fn constant(&mut self, expr: &ast::Expr, ty: &Ty) -> Ty {
        let inner = match &expr.bare().kind {
            ast::ExprKind::Block(block, None)
                if let (true, Some(tail)) = (block.stmts.is_empty() && block.items.is_empty(), &block.tail) =>
            {
                tail.bare()
            }
            _ => expr.bare(),
        };
        if let ast::ExprKind::Infer = inner.kind {
            return self.inferred(expr.span);
        } else if let Some(Res::Param(owner, index)) =
            inner.ident().and_then(|name| self.world.in_scope(self.scope, name.name, Namespace::Value))
        {
            return self.world.param(owner, index);
        }
        self.world.const_argument(self.scope, self.owner, inner, ty).unwrap_or_else(Ty::error)
    }

    /// The type that the first `count` segments of a path name.
    pub fn path(&mut self, path: &Path, count: usize, omitted: Omitted) -> Checked<Ty> {
        let (mut ty, first) = match &path.root {
            Root::Qualified(own, None) => (self.ty(own), 0),
            Root::Qualified(own, Some(of)) => {
                let own = self.ty(own);
                if count == 0 {
                    return Ok(own);
                }
                let Some(of) = self.named_trait(of, own, Omitted::Defaulted)? else {
                    return Ok(self.unknown(path.span));
                };
                (self.projection(&[of], &path.segments[0])?, 1)
            }
            _ => {
                let whole = count == path.segments.len();
                let prefix =
                    if whole { None } else { Some(Path { segments: path.segments[..count].to_vec(), ..path.clone() }) };
                let Partial { res, rest } = self.resolve(prefix.as_ref().unwrap_or(path), Namespace::Type)?;
                (self.named(&res, path, &path.segments[count - rest - 1], omitted)?, count - rest)
            }
        };
        let is_self = |path: &Path| path.segments[0].ident.name == "Self";
        let is_self = match &path.root {
            Root::Qualified(own, _) => matches!(&own.kind, TypeKind::Path(own) if is_self(own)),
            _ => is_self(path),
        };
        for segment in &path.segments[first..count] {
            ty = self.associated(&ty, is_self, segment)?;
        }
        Ok(ty)
    }

    /// A type that is known by its text alone.
    fn unknown(&self, span: Span) -> Ty {
        Ty::plain(Head::Outside(intern(&self.world.tokens.text(span))))
    }

    pub fn resolve(&self, path: &Path, namespace: Namespace) -> Checked<Partial> {
        match self.world.resolve(self.scope, path, namespace) {
            Some(Partial { res: Res::Failed(reported), .. }) => Err(reported),
            Some(found) => Ok(found),
            None if namespace == Namespace::Type && path.ident().is_some_and(|name| name.name == "int") => {
                match self.is_exact {
                    true => Ok(Partial { res: Res::Primitive("int"), rest: 0 }),
                    false => Err(self.world.fail(
                        "clause-only",
                        path.span,
                        "`int` is a type of clauses and spec functions alone",
                        "use a machine integer",
                    )),
                }
            }
            None => Err(self.world.not_found(path)),
        }
    }

    /// The type that a name means, with the arguments that `segment` gives it.
    pub fn named(&mut self, res: &Res, path: &Path, segment: &Segment, omitted: Omitted) -> Checked<Ty> {
        let world = self.world;
        Ok(match res {
            Res::Primitive(name) => world.primitive(name),
            Res::Param(owner, index) => world.param(*owner, *index),
            Res::SelfType(id) => world.type_of(*id),
            Res::Outside(home, outside) => {
                let args =
                    segment.args.iter().filter_map(|arg| if let GenericArg::Type(ty) = arg { Some(ty) } else { None });
                let start = if *home == LIBRARY { "std::" } else { "" };
                Ty::new(
                    Head::Outside(intern(&format!("{start}{}", outside.join("::")))),
                    args.map(|arg| self.ty(arg)).collect(),
                )
            }
            Res::Def(id) => match world.def(*id).item.kind {
                ItemKind::Adt(..) => Ty::new(Head::Adt(*id), self.args(*id, Vec::new(), Some(segment), omitted)),
                ItemKind::Type { .. } => world.type_of(*id).subst(&self.args(*id, Vec::new(), Some(segment), omitted)),
                ItemKind::Trait { .. } => {
                    self.dynamic(&[Bound { is_relaxed: false, path: path.clone() }], path.span)?
                }
                _ => return Err(self.not_a_type(segment)),
            },
            _ => return Err(self.not_a_type(segment)),
        })
    }

    fn not_a_type(&self, segment: &Segment) -> Reported {
        self.world.fail("type-mismatch", segment.span, format!("`{}` is not a type", segment.ident.name), "name a type")
    }

    /// All the generic arguments of an item: `known`, and then its own as `segment` has them.
    pub fn args(&mut self, id: DefId, mut known: Vec<Ty>, segment: Option<&Segment>, omitted: Omitted) -> Vec<Ty> {
        let (world, def) = (self.world, self.world.def(id));
        let (params, first) = (world.params(id), world.first_own(&def));
        let written = segment.iter().flat_map(|segment| &segment.args);
        let mut written = written.filter(|arg| matches!(arg, GenericArg::Type(_) | GenericArg::Const(_))).peekable();
        let (infers, span) =
            (omitted == Omitted::Inferred && written.peek().is_none(), segment.map_or(def.span(), |own| own.span));
        for index in known.len()..params.len() {
            let declared = def.item.generics().and_then(|generics| generics.params.get(index - first));
            let arg = match (declared.and_then(|_| written.next()), declared.and_then(|param| param.default.as_ref())) {
                (Some(arg), _) => self.arg(id, index, arg),
                (None, Some(default)) if !infers => {
                    let read = || Ok(world.reading(&def, |own| own.arg(id, index, default)));
                    world.deeper(span, read).unwrap_or_else(Ty::error).subst(&known)
                }
                _ => self.inferred(span),
            };
            known.push(arg);
        }
        if written.next().is_some() {
            let message = format!("`{}` is given more generic arguments than it takes", def.name());
            world.fail("argument-count", span, message, "remove the last");
        }
        known
    }

    /// The same in a list of instances, where the type of an `impl Trait` parameter is written too.
    pub fn listed_args(&mut self, id: DefId, mut known: Vec<Ty>, segment: &Segment) -> Vec<Ty> {
        if segment.args.len() + known.len() != self.world.params(id).len() {
            return self.args(id, known, Some(segment), Omitted::Defaulted);
        }
        segment.args.iter().for_each(|arg| known.push(self.arg(id, known.len(), arg)));
        known
    }

    fn arg(&mut self, id: DefId, index: usize, arg: &GenericArg) -> Ty {
        let is_const = self.world.params(id)[index].is_const;
        match arg {
            GenericArg::Const(expr) if is_const => self.constant(expr, &self.world.const_param_type(id, index)),
            GenericArg::Type(ast::Type { kind: TypeKind::Path(path), span }) if is_const => {
                let expr = ast::Expr { kind: ast::ExprKind::Path(Box::new(path.clone())), span: *span };
                self.constant(&expr, &self.world.const_param_type(id, index))
            }
            GenericArg::Type(ty) => self.ty(ty),
            GenericArg::Const(ast::Expr { span, .. })
            | GenericArg::Equals(Segment { span, .. }, _)
            | GenericArg::Bounded(Segment { span, .. }, _) => {
                Ty::error(self.world.fail("type-mismatch", *span, "this is a value, not a type", "name a type"))
            }
        }
    }

    pub fn trait_ref(&mut self, id: DefId, own: Ty, segment: Option<&Segment>, omitted: Omitted) -> TraitRef {
        TraitRef { def: id, args: self.args(id, vec![own], segment, omitted) }
    }

    /// The trait that a path names, for a type. `None` for one that we know nothing of.
    pub fn named_trait(&mut self, path: &Path, own: Ty, omitted: Omitted) -> Checked<Option<TraitRef>> {
        Ok(self.trait_def(path)?.map(|id| self.trait_ref(id, own, path.segments.last(), omitted)))
    }

    fn trait_def(&self, path: &Path) -> Checked<Option<DefId>> {
        match self.world.resolve(self.scope, path, Namespace::Type) {
            Some(Partial { res: Res::Def(id), rest: 0 }) if self.world.def(id).is_trait() => Ok(Some(id)),
            // It may come from around the unit, or from a glob; rustc knows.
            Some(Partial { res: Res::Outside(..), .. }) | None => Ok(None),
            Some(_) => Err(self.world.fail(
                "type-mismatch",
                path.span,
                format!("`{}` is not a trait", path.last_name()),
                "name a trait",
            )),
        }
    }

    /// Adds what bounds say of a type.
    pub fn bounds(&mut self, own: &Ty, bounds: &[Bound], found: &mut Vec<Predicate>) {
        for bound in bounds.iter().filter(|bound| !bound.is_relaxed) {
            let Ok(Some(of)) = self.named_trait(&bound.path, own.clone(), Omitted::Defaulted) else { continue };
            found.push(if self.world.is_lang(of.def, "Sized") {
                Predicate::Sized(own.clone())
            } else {
                Predicate::Implements(of.clone())
            });
            for arg in bound.path.segments.last().iter().flat_map(|last| &last.args) {
                let (GenericArg::Equals(name, _) | GenericArg::Bounded(name, _)) = arg else { continue };
                let Ok(projection) = self.projection(std::slice::from_ref(&of), name) else { continue };
                match arg {
                    GenericArg::Equals(_, ty) => found.push(Predicate::Equals(projection, self.ty(ty))),
                    GenericArg::Bounded(_, inner) => self.bounds(&projection, inner, found),
                    _ => {}
                }
            }
        }
    }

    fn dynamic(&mut self, bounds: &[Bound], span: Span) -> Checked<Ty> {
        let mut autos: Vec<Name> = bounds.iter().filter_map(|bound| self.auto_trait(&bound.path)).collect();
        autos.sort_unstable();
        autos.dedup();
        let autos = intern(&autos.join(" "));
        let (own, mut found) = (Ty::plain(Head::Dyn(None, autos)), Vec::new());
        self.bounds(&own, bounds, &mut found);
        let is_main = |predicate: &&Predicate| matches!(predicate, Predicate::Implements(of) if !self.world.def(of.def).is_marked("auto"));
        let Some(Predicate::Implements(of)) = found.iter().find(is_main).cloned() else {
            return Ok(if found.len() == bounds.len() { own } else { self.unknown(span) });
        };
        let found = self.world.elaborated(found);
        let value = |projection: Ty| {
            let equal = found.iter().find_map(|predicate| {
                if let Predicate::Equals(own, ty) = predicate { (*own == projection).then(|| ty.clone()) } else { None }
            });
            equal.unwrap_or_else(Ty::unit)
        };
        let values = self.world.dyn_projections(&of).into_iter().map(value);
        Ok(Ty::new(Head::Dyn(Some(of.def), autos), of.args[1..].iter().cloned().chain(values).collect()))
    }

    /// Beside the one trait of a `dyn`, a trait that we do not know can only be an auto trait too.
    fn auto_trait(&self, path: &Path) -> Option<Name> {
        match self.trait_def(path).ok()? {
            Some(id) => Some(self.world.def(id)).filter(|def| def.is_marked("auto")).map(|def| def.name()),
            None => Some(path.last_name()),
        }
    }

    /// The associated type that one of these traits has, or one of their supertraits.
    fn projection(&mut self, traits: &[TraitRef], segment: &Segment) -> Checked<Ty> {
        let name = segment.ident.name;
        let Some((of, id)) = traits.iter().find_map(|of| self.declaring(of, name)) else {
            return Err(self.world.fail(
                "unknown-name",
                segment.span,
                format!("there is no associated type `{name}` here"),
                "bound the type by a trait that has it",
            ));
        };
        Ok(Ty::new(Head::Projection(id), self.args(id, of.args, Some(segment), Omitted::Defaulted)))
    }

    /// This reads only the bounds on the way to the name, as the others may name the very type that is looked for.
    fn declaring(&self, of: &TraitRef, name: Name) -> Option<(TraitRef, DefId)> {
        if let Some(id) = self.world.member(of.def, name, true) {
            return Some((of.clone(), id));
        }
        let def = self.world.def(of.def);
        let mut own = Written { depth: self.depth + 1, ..Written::of(self.world, &def) };
        let found = own.bounds_with(&def, &self.world.type_of(of.def), name);
        found.iter().find_map(|parent| own.declaring(&parent.subst(&of.args), name))
    }

    /// The bounds that an item writes on a parameter, of those traits that have an associated type `name`.
    fn bounds_with(&mut self, def: &Def, param: &Ty, name: Name) -> Vec<TraitRef> {
        let mut written: Vec<&Bound> = Vec::new();
        if let (ItemKind::Trait { supertraits, .. }, true) =
            (&def.item.kind, def.is_trait() && *param == self.world.type_of(def.id))
        {
            written.extend(supertraits);
        }
        for (ty, bounds) in def.item.generics().iter().flat_map(|generics| &generics.predicates) {
            if matches!(&ty.kind, TypeKind::Path(path) if path.ident().is_some()) && self.ty(ty) == *param {
                written.extend(bounds);
            }
        }
        let mut found = Vec::new();
        for bound in written.into_iter().filter(|_| self.depth < MAX_DEPTH).collect::<Vec<_>>() {
            if let Ok(Some(id)) = self.trait_def(&bound.path)
                && self.world.has_associated(id, name, 0)
            {
                self.depth += 1;
                found.push(self.trait_ref(id, param.clone(), bound.path.segments.last(), Omitted::Defaulted));
                self.depth -= 1;
            }
        }
        found
    }

    /// `T::Name` or `Self::Name`.
    fn associated(&mut self, ty: &Ty, is_self: bool, segment: &Segment) -> Checked<Ty> {
        let (world, mut traits) = (self.world, Vec::new());
        ty.failure().map_or(Ok(()), Err)?;
        for def in std::iter::successors(self.owner.map(|id| world.def(id)), |def| def.parent.map(|id| world.def(id))) {
            if is_self && (def.is_trait() || def.implementation().is_some()) && world.type_of(def.id) == *ty {
                traits.extend(world.header(def.id));
            }
            traits.extend(Written { depth: self.depth + 1, ..Written::of(world, &def) }.bounds_with(
                &def,
                ty,
                segment.ident.name,
            ));
        }
        let is_declared = traits.iter().any(|of| self.declaring(of, segment.ident.name).is_some());
        if !is_declared && matches!(ty.head, Head::Outside(_) | Head::Param(..)) && self.has_unknown_bounds() {
            return Ok(Ty::new(Head::Outside(segment.ident.name), vec![ty.clone()]));
        }
        self.projection(&traits, segment)
    }

    pub fn has_unknown_bounds(&self) -> bool {
        let owners = std::iter::successors(self.owner.map(|id| self.world.def(id)), |def| {
            def.parent.map(|id| self.world.def(id))
        });
        owners.into_iter().any(|def| {
            let mut bounds = def
                .item
                .generics()
                .into_iter()
                .flat_map(|generics| &generics.predicates)
                .flat_map(|(_, bounds)| bounds);
            bounds.any(|bound| self.trait_def(&bound.path) == Ok(None))
        })
    }
}

impl World {
    /// One of the parameters that an item writes, by its index among those.
    pub fn param(&self, owner: DefId, index: usize) -> Ty {
        self.params(owner)[self.first_own(&self.def(owner)) + index].ty.clone()
    }

    /// For an `impl` whose type has a const argument: the struct or enum that it names. That argument is not worked out,
    /// as it may itself need to know which `impl`s are for some other type.
    pub fn written_head(&self, block: DefId) -> Option<Head> {
        let def = self.def(block);
        let TypeKind::Path(path) = &def.implementation()?.self_ty.kind else { return None };
        let is_value = |arg: &GenericArg| matches!(arg, GenericArg::Const(_));
        (!matches!(path.root, Root::Qualified(..)) && path.segments.last()?.args.iter().any(is_value)).then_some(())?;
        let Partial { res: Res::Def(id), rest: 0 } = self.resolve(def.inner, path, Namespace::Type)? else {
            return None;
        };
        self.def(id).adt_kind().map(|_| Head::Adt(id))
    }

    pub fn primitive(&self, name: &str) -> Ty {
        Ty::plain(match name {
            "bool" => Head::Bool,
            "char" => Head::Char,
            "str" => Head::Str,
            "int" => Head::Exact,
            "f32" => Head::Float(FloatTy::F32),
            "f64" => Head::Float(FloatTy::F64),
            _ => {
                let signed = name.starts_with('i');
                Head::Int(name[1..].parse().map_or(IntTy { signed, ..self.usize() }, |bits| IntTy::new(signed, bits)))
            }
        })
    }

    /// Whether a trait or one of its supertraits has an associated type of this name.
    fn has_associated(&self, id: DefId, name: Name, depth: usize) -> bool {
        let def = self.def(id);
        let ItemKind::Trait { supertraits, generics, .. } = &def.item.kind else { return false };
        let is_self = |ty: &ast::Type| matches!(&ty.kind, TypeKind::Path(path) if path.ident().is_some_and(|own| own.name == "Self"));
        let more = generics.predicates.iter().filter(|(ty, _)| is_self(ty)).flat_map(|(_, bounds)| bounds);
        let mut parents = supertraits
            .iter()
            .chain(more)
            .filter_map(|bound| Written::of(self, &def).trait_def(&bound.path).ok().flatten());
        self.member(id, name, true).is_some()
            || depth < MAX_DEPTH && parents.any(|parent| self.has_associated(parent, name, depth + 1))
    }

    pub fn not_found(&self, path: &Path) -> Reported {
        let name = path.segments.iter().map(|segment| segment.ident.name).collect::<Vec<_>>().join("::");
        let help = "declare it in the unit; for an item of another unit, `use` that unit's module";
        self.fail("unknown-name", path.span, format!("cannot find `{name}` in this unit"), help)
    }

    pub fn refuse(&self, refusal: &Refusal, span: Span) -> Reported {
        match refusal {
            Refusal::Macro(name) => {
                let help = "define it in the unit or import it from another, or make this function `#[plain]`";
                self.fail("unsupported-macro", span, format!("the macro `{name}!` is not supported in a unit"), help)
            }
            Refusal::Construct(what) => self.unsupported(span, what),
        }
    }

    pub fn unsupported(&self, span: Span, what: &str) -> Reported {
        let help = "move it into a function marked `#[plain]`, which stays Rust";
        self.fail("unsupported-expression", span, format!("{what} is not supported in a unit"), help)
    }
}
