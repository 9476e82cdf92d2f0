//! What a user of the crate can call, and each way in which they can come by a value to call it with.

use super::examples::Examples;
use super::spelling::Speller;
use crate::obvious;
use crate::reading::context_of;
use crate::unseen::formatting_trait;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use stipula_frontend::instances::{Code, Context, Program, Target};
use stipula_frontend::names::{Def, DefId, OWN, Visibility};
use stipula_frontend::types::{self, Head};
use stipula_ir::{Access, ConstId, FnId, Mutability, Ty};
use stipula_syntax::ast::{Attribute, Field};

/// The most parts of a type that values are sought for. A maker may ask for ever larger ones.
const MAX_TYPE_SIZE: u32 = 16;
/// The functions by which values of the library's types are made.
const LIBRARY_MAKERS: [&str; 6] = ["new", "from_millis", "from_octets", "UNIX_EPOCH", "checked_add", "checked_sub"];

#[derive(Default)]
pub struct Catalog {
    pub callables: Vec<Callable>,
    pub examples: Examples,
    kinds: FxHashMap<Ty, Kind>,
}

pub struct Callable {
    pub id: FnId,
    pub form: Form,
    pub params: Vec<(String, Ty)>,
    /// It has an `impl Trait`, whose type only its argument can tell.
    pub infers: bool,
}

pub enum Form {
    Path(String),
    /// Its name, with any generic arguments.
    Method(String),
    /// A `fmt`, by what asks for it in a format string. Its `Formatter` is not among the parameters.
    Format(&'static str),
}

#[derive(Default)]
pub struct Kind {
    pub name: Option<String>,
    pub ways: Vec<Way>,
    /// The callables that take it by `&mut`, first.
    pub changers: Vec<usize>,
    /// How deeply the simplest of its values nests, if it has any.
    height: Option<usize>,
}

pub enum Way {
    /// By its index and its path.
    Variant(usize, String),
    Constant(ConstId, String),
    /// A callable, and how to get the value out of its result.
    Made(usize, Vec<Step>),
    /// Another value of a struct, with the public field of this index set anew.
    Altered(usize),
    /// It is a `String`.
    Text,
}

#[derive(Clone, Copy)]
pub enum Step {
    Some,
    Ok,
    Field(usize),
}

impl Catalog {
    pub fn kind(&self, ty: &Ty) -> Option<&Kind> {
        self.kinds.get(ty)
    }

    /// `None` if no user can make one.
    pub fn height(&self, ty: &Ty) -> Option<usize> {
        match ty {
            Ty::Slice(_) | Ty::Vec(_) | Ty::Str | Ty::Array(_, 0) | Ty::FnPtr(..) => Some(0),
            Ty::Ref(_, inner) | Ty::Array(inner, _) => self.height(inner),
            Ty::Tuple(parts) => self.height_of_all(parts.iter()),
            _ if ty.is_scalar() => Some(0),
            _ => self.kind(ty)?.height,
        }
    }

    pub fn height_of_all<'t>(&self, mut types: impl Iterator<Item = &'t Ty>) -> Option<usize> {
        types.try_fold(0, |most, ty| Some(most.max(self.height(ty)?)))
    }

    /// The types of the values that a way needs.
    pub fn needs<'t>(&'t self, unit: &'t stipula_ir::Unit, ty: &'t Ty, way: &Way) -> Vec<&'t Ty> {
        match way {
            Way::Variant(index, _) => unit.fields(ty, *index),
            Way::Made(callable, _) => self.callables[*callable].params.iter().map(|(_, ty)| ty).collect(),
            Way::Altered(field) => vec![ty, unit.fields(ty, 0)[*field]],
            Way::Constant(..) | Way::Text => Vec::new(),
        }
    }

    /// Finds the heights, and drops each way that needs what nobody can make.
    fn settle(&mut self, unit: &stipula_ir::Unit) {
        let height = |this: &Catalog, ty: &Ty, way: &Way| this.height_of_all(this.needs(unit, ty, way).into_iter());
        loop {
            let least = |(ty, kind): (&Ty, &Kind)| {
                Some((ty.clone(), 1 + kind.ways.iter().filter_map(|way| height(self, ty, way)).min()?))
            };
            let found: Vec<(Ty, usize)> =
                self.kinds.iter().filter(|(_, kind)| kind.height.is_none()).filter_map(least).collect();
            if found.is_empty() {
                break;
            }
            found.into_iter().for_each(|(ty, height)| self.kinds.entry(ty).or_default().height = Some(height));
        }
        for ty in self.kinds.keys().cloned().collect::<Vec<Ty>>() {
            let kind = self.kinds.entry(ty.clone()).or_default();
            let (mut ways, mut changers) = (std::mem::take(&mut kind.ways), std::mem::take(&mut kind.changers));
            ways.retain(|way| height(self, &ty, way).is_some());
            ways.sort_by_cached_key(|way| height(self, &ty, way));
            changers.retain(|callable| self.is_callable(*callable));
            let kind = self.kinds.entry(ty).or_default();
            (kind.ways, kind.changers) = (ways, changers);
        }
    }

    pub fn is_callable(&self, callable: usize) -> bool {
        self.height_of_all(self.callables[callable].params.iter().map(|(_, ty)| ty)).is_some()
    }
}

/// Makes the catalog for these instances, and with it the instances that make their arguments.
pub fn gather(program: &mut Program, targets: &[FnId]) -> Catalog {
    let (speller, examples) = (Speller::new(program), Examples::of(program.world));
    let mut gatherer = Gatherer {
        program,
        speller,
        catalog: Catalog { examples, ..Catalog::default() },
        known: FxHashMap::default(),
        seen: FxHashSet::default(),
        public: FxHashMap::default(),
    };
    targets.iter().for_each(|id| _ = gatherer.callable(*id));
    gatherer.catalog.settle(&gatherer.program.unit);
    gatherer.catalog
}

struct Gatherer<'a, 'w> {
    program: &'a mut Program<'w>,
    speller: Speller<'w>,
    catalog: Catalog,
    known: FxHashMap<FnId, Option<usize>>,
    seen: FxHashSet<types::Ty>,
    /// The public functions and constants of each crate.
    public: FxHashMap<stipula_frontend::names::HomeId, Rc<[Rc<Def>]>>,
}

impl Gatherer<'_, '_> {
    fn callable(&mut self, id: FnId) -> Option<usize> {
        if let Some(known) = self.known.get(&id) {
            return *known;
        }
        self.known.insert(id, None);
        let (world, instance) = (self.program.world, &self.program.instances[id.0]);
        let (def, args, mut params) = (world.def(instance.def()?), instance.args.clone(), instance.params.clone());
        let form = match formatting_trait(world, &def) {
            Some(style) => params.pop().map(|_| Form::Format(style))?,
            None => self.speller.form(self.program, &def, &args)?,
        };
        let named = |(ty, written): (&types::Ty, &stipula_syntax::ast::Param)| {
            let name = match written.pat.kind {
                stipula_syntax::ast::PatKind::Name { ident, .. } if ident.name != "self" => ident.name,
                _ => "value",
            };
            (name.to_owned(), self.program.ty(ty, Context::default()))
        };
        let named = params.iter().zip(&def.function()?.params).map(named).collect();
        let infers = world.params(def.id).iter().any(|param| param.anonymous.is_some());
        self.catalog.callables.push(Callable { id, form, params: named, infers });
        let index = self.catalog.callables.len() - 1;
        self.known.insert(id, Some(index));
        params.iter().for_each(|param| self.need(param));
        Some(index)
    }

    fn need(&mut self, ty: &types::Ty) {
        if ty.size > MAX_TYPE_SIZE || ty.has_params() || ty.failure().is_some() || !self.seen.insert(ty.clone()) {
            return;
        }
        let mut kind = Kind { name: self.speller.ty(ty), ..Kind::default() };
        match ty.head {
            Head::Number(_) | Head::Flag(_) => return,
            Head::Adt(id) if self.program.world.is_lang(id, "String") => kind.ways.push(Way::Text),
            Head::Adt(id) if !self.program.world.is_lang(id, "Vec") => {
                self.find_ways(ty, &self.program.world.def(id), &mut kind)
            }
            _ => ty.args.iter().for_each(|part| self.need(part)),
        }
        self.catalog.kinds.insert(self.program.ty(ty, Context::default()), kind);
    }

    fn find_ways(&mut self, ty: &types::Ty, adt: &Def, kind: &mut Kind) {
        let world = self.program.world;
        kind.ways = self.variants(ty, adt);
        let candidates: Vec<Rc<Def>> = match adt.is_library() {
            true if !kind.ways.is_empty() || world.is_opaque(adt) => Vec::new(),
            true => LIBRARY_MAKERS
                .iter()
                .flat_map(|name| world.inherent(name))
                .map(|id| world.def(id))
                .filter(|def| def.is_library() && def.parent.is_some_and(|block| world.type_of(block).head == ty.head))
                .collect(),
            false if adt.home == OWN => self.public(OWN).to_vec(),
            false => [self.public(adt.home), self.public(OWN)].concat(),
        };
        for def in candidates {
            if def.constant().is_some() {
                kind.ways.extend(self.constant(&def, ty));
                continue;
            }
            let signature = world.signature(def.id);
            let result = self.program.instantiated(&signature.result, &world.identity(def.id), context_of(&def));
            if let Some((made, steps)) = self.within(&result, adt.id) {
                kind.ways.extend(self.instance(def.id, &made, ty).map(|callable| Way::Made(callable, steps)));
            }
            if let Some((Mutability::Mutable, changed)) = signature.params.first().and_then(types::Ty::pointee)
                && changed.head == ty.head
            {
                kind.changers.extend(self.instance(def.id, changed, ty));
            }
        }
        if world.derives(adt, "Default") && !adt.is_library() {
            kind.ways.extend(self.of_trait(("default::Default", "default"), ty, adt));
        } else if adt.id == world.lang("vec::IntoIter") {
            let items = types::Ty::new(Head::Adt(world.lang("vec::Vec")), ty.args.clone());
            kind.ways.extend(self.of_trait(("iter::IntoIterator", "into_iter"), &items, adt));
        }
    }

    fn public(&mut self, home: stipula_frontend::names::HomeId) -> Rc<[Rc<Def>]> {
        let world = self.program.world;
        let is_public = |def: &Rc<Def>| {
            let has_code = def.function().is_some_and(|own| own.body.is_some() && own.unusual.is_none())
                || def.constant().is_some();
            has_code && def.visibility == Visibility::Public && !def.is_aside.get()
        };
        self.public.entry(home).or_insert_with(|| world.defs_of(home).into_iter().filter(is_public).collect()).clone()
    }

    fn variants(&mut self, ty: &types::Ty, adt: &Def) -> Vec<Way> {
        let is_sealed = |attrs: &[Attribute]| attrs.iter().any(|attribute| attribute.name == "non_exhaustive");
        let (world, mut ways) = (self.program.world, Vec::new());
        let Some(path) = self.speller.path(adt.id).filter(|_| !world.is_opaque(adt)) else { return ways };
        let is_public = |field: &Field| world.visibility(&field.visibility, adt.scope) == Visibility::Public;
        for (index, variant) in adt.variants().iter().enumerate() {
            let is_open = match adt.is_enum() {
                true => !is_sealed(&variant.attrs),
                false => !is_sealed(&adt.item.attrs) && variant.fields.iter().all(is_public),
            };
            if is_open {
                self.program.field_types(ty, index, Context::default()).iter().for_each(|field| self.need(field));
                ways.push(Way::Variant(index, self.speller.variant(adt, &path, variant)));
            } else if !adt.is_enum() && !adt.is_library() {
                let types = self.program.field_types(ty, index, Context::default());
                for (nth, _) in variant.fields.iter().enumerate().filter(|(_, field)| is_public(field)) {
                    self.need(&types[nth]);
                    ways.push(Way::Altered(nth));
                }
            }
        }
        ways
    }

    fn constant(&mut self, def: &Def, ty: &types::Ty) -> Option<Way> {
        let world = self.program.world;
        (world.params(def.id).is_empty() && world.type_of(def.id) == *ty && def.constant()?.storage.is_none())
            .then_some(())?;
        let path = self.speller.item(self.program, def, &[])?;
        Some(Way::Constant(self.program.constant(def.id, Vec::new(), context_of(def)).ok()?, path))
    }

    /// Where a result holds a value of a struct or enum.
    fn within(&self, result: &types::Ty, adt: DefId) -> Option<(types::Ty, Vec<Step>)> {
        let world = self.program.world;
        let inside = |(step, part): (Step, &types::Ty)| {
            self.within(part, adt).map(|(made, steps)| (made, [vec![step], steps].concat()))
        };
        match result.head {
            Head::Adt(id) if id == adt => Some((result.clone(), Vec::new())),
            Head::Adt(id) if world.is_lang(id, "Option") => inside((Step::Some, &result.args[0])),
            Head::Adt(id) if world.is_lang(id, "Result") => inside((Step::Ok, &result.args[0])),
            Head::Tuple => (0..).map(Step::Field).zip(&result.args).find_map(inside),
            _ => None,
        }
    }

    /// An instance of a function in which one type of its signature is another.
    fn instance(&mut self, def: DefId, written: &types::Ty, wanted: &types::Ty) -> Option<usize> {
        let args = obvious::instances(self.program, def, Some((written, wanted))).instances.into_iter().next()?;
        let id = self
            .program
            .callee(Code::Item(def), args, Context { owner: None, ..context_of(&self.program.world.def(def)) })
            .ok()?;
        if self.program.world.def(def).home == OWN {
            self.program.unit.functions[id.0].access = Access::Entry;
        }
        self.callable(id)
    }

    /// A function of one of the library's traits, for a type that has it.
    fn of_trait(&mut self, (path, name): (&'static str, &'static str), ty: &types::Ty, adt: &Def) -> Option<Way> {
        let (world, context) = (self.program.world, Context { owner: None, ..context_of(adt) });
        self.program.solver(Context::default()).implements(ty, path).then_some(())?;
        let method = world.member(world.lang(path), name, false)?;
        let id = match self.program.resolve(method, vec![ty.clone()], context).ok()? {
            Target::Builtin(method, args) => self.program.callee(Code::Supplied(method), args, context),
            Target::Item(method, args) => self.program.callee(Code::Item(method), args, context),
            _ => return None,
        };
        Some(Way::Made(self.callable(id.ok()?)?, Vec::new()))
    }
}
