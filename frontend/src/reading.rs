//! The steps of reading one unit.

use crate::input::{Form, Import, Input, Links, Settings};
use crate::instances::Program;
use crate::names::{OWN, ScopeKind};
use crate::options::{Options, Run, level_named};
use crate::world::World;
use stipula_ir::{Diagnostic, Source, Unit};
use stipula_syntax::ast::ItemKind;
use stipula_syntax::{Purpose, Span, Token, is_long_table};

/// A unit that has been read.
pub struct Reading<'w> {
    pub program: Program<'w>,
    pub diagnostics: Vec<Diagnostic>,
    pub run: Run,
}

/// What can be told of a unit before any other is known.
pub struct Outline {
    pub links: Links,
    /// For each unit that it uses, the name of its module in the crate's files, if they tell.
    pub found: Vec<Option<stipula_ir::Pos>>,
    /// If it is one module: the tokens before its braces, and its inner attributes.
    pub module: Option<(Vec<Token>, Vec<Token>)>,
}

/// What is left of a reading without its world.
pub struct Output {
    /// Incomplete if a diagnostic is an error.
    pub unit: Unit,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn read(input: &Input, settings: &Settings) -> Output {
    stipula_ir::on_large_stack(|| {
        let world = World::of_unit(input, settings.clone());
        let Reading { program, diagnostics, .. } = Reading::of_unit(&world, &input.form);
        Output { unit: program.unit, diagnostics }
    })
}

pub fn outline(input: &Input, settings: Settings) -> Outline {
    let world = World::of_unit(input, settings);
    let links = world.find_links();
    let shell = |module: crate::names::ScopeId| {
        let (def, contents) = (world.def(*world.scope(module).def.get()?), world.scope(module).contents.get());
        let start = if let ItemKind::Mod(Some(_), _) = def.item.kind { def.span().hi + 1 } else { 0 };
        let apply = |span: Span| world.log.edits.borrow().apply(&world.tokens.runs(), &span.to_string(), true);
        let inner = Span { lo: start, hi: contents.lo, ..contents };
        Some((
            apply(Span { hi: def.span().hi, ..def.item.span }),
            if contents == Span::default() { Vec::new() } else { apply(inner) },
        ))
    };
    Outline {
        found: links.uses.iter().map(|(path, ..)| world.module_at(path)).collect(),
        links,
        module: world.unit_module(OWN).and_then(shell),
    }
}

impl World {
    pub fn of_unit(input: &Input, mut settings: Settings) -> World {
        let (hash, crate_hash, cfg) = (settings.hash.clone(), settings.crate_hash.clone(), settings.cfg.clone());
        let own = Import {
            path: Vec::new(),
            input: input.clone(),
            hash,
            crate_hash,
            library: String::new(),
            cfg,
            imports: std::mem::take(&mut settings.imports),
        };
        let world = World::new(settings);
        world.add_unit(&own);
        world
    }

    fn options(&self, form: &Form) -> Options {
        let mut options = Options::default();
        if let Form::Attribute(tokens) = form {
            options.read(self, self.tokens.add(tokens.clone(), None));
        }
        for attribute in self.inner_attributes.borrow().iter() {
            match attribute.name {
                "contracts" if attribute.input.is_empty() => {}
                "contracts" => options.read(self, attribute.input.inside()),
                _ => {
                    _ = self.fail(
                        "unknown-option",
                        attribute.meta,
                        "a block starts with no attribute but its options",
                        "write `#![contracts(..)]`",
                    )
                }
            }
            self.log.edit(attribute.span, Purpose::Needed, String::new());
        }
        options
    }

    /// A macro cannot read its source, so text is put together from the tokens.
    pub fn sources(&self) -> Vec<Source> {
        let source = |file: &crate::names::SourceFile| {
            let home = self.home(file.home);
            let hash = home
                .unit()
                .map(|unit| unit.hash.clone())
                .or_else(|| self.package_name(file.home))
                .filter(|_| file.home != OWN);
            let tokens = file.span.filter(|_| !home.is_outside()).map(|span| self.spellings(span)).unwrap_or_default();
            Source { file: file.name.clone(), hash: hash.unwrap_or_default(), tokens }
        };
        self.files.borrow().iter().map(source).collect()
    }

    fn spellings(&self, span: Span) -> Vec<(stipula_ir::Pos, String)> {
        let (run, mut found, mut at) = (self.tokens.run(span), Vec::new(), 0);
        while let Some(token) = run.tokens.get(at) {
            found.extend((!token.is_invisible()).then(|| (token.pos, token.spelling())));
            if is_long_table(&run.tokens[at..]) {
                found.push((run.tokens[at + 1].pos.to(run.tokens[at + token.width as usize - 1].pos), "..".to_owned()));
                at += token.width as usize - 1;
            }
            at += 1;
        }
        found.sort_by_key(|(pos, _)| pos.start());
        found
    }
}

impl<'w> Reading<'w> {
    /// It never panics on bad input.
    pub fn of_unit(world: &'w World, form: &Form) -> Reading<'w> {
        world.read_all(OWN);
        let (options, mut program) = (world.options(form), Program::new(world));
        let is_top = |def: &&std::rc::Rc<crate::names::Def>| {
            world.scope(def.scope).kind == ScopeKind::Outer && def.parent.is_none()
        };
        let is_named = |def: &&std::rc::Rc<crate::names::Def>| {
            def.name() != "_" && def.implementation().is_none() && !matches!(def.item.kind, ItemKind::Foreign(..))
        };
        let defs = world.defs_of(OWN);
        let first = defs.iter().filter(is_top).find(is_named);
        let span = first.map_or_else(|| world.scope(world.home(OWN).root).contents.get().first(), |def| def.span());
        program.level =
            world.settings.level.as_ref().and_then(|name| level_named(world, name, span).ok()).or(options.level);
        program.build();
        let mut diagnostics = program.finish();
        let uses_own = |home: &std::rc::Rc<crate::names::Home>| {
            home.unit().is_some_and(|unit| unit.used.borrow().iter().any(|(_, used)| *used == OWN))
        };
        program.unit = Unit {
            name: first.map_or("unit", |def| def.name()).to_owned(),
            docs: first
                .filter(|_| world.unit_module(OWN).is_some())
                .map(|def| world.docs(def, &def.item.attrs))
                .unwrap_or_default(),
            pos: world.pos(span),
            sources: world.sources(),
            is_in_cycle: world.homes().iter().any(uses_own),
            strict: world.settings.strict || options.strict,
            defensive: options.defensive,
            ..program.unit
        };
        // Another unit reports its own mistakes when it is compiled, unless this one has met them.
        let met: Vec<_> = program
            .instances
            .iter()
            .filter_map(|instance| instance.failure)
            .map(|reported| world.log.error(reported))
            .collect();
        let logged = world.log.errors().into_iter().map(|(_, error)| error);
        diagnostics.extend(logged.filter(|error| {
            world.is_own_file(error.pos.file) || crate::names::is_library_file(error.pos.file) || met.contains(error)
        }));
        // The instances of a generic item repeat its mistakes.
        diagnostics.sort_by_key(|diagnostic| (diagnostic.pos, diagnostic.code));
        diagnostics.dedup_by_key(|diagnostic| (diagnostic.pos, diagnostic.code));
        Reading { program, diagnostics, run: options.run }
    }

    /// Incomplete if a diagnostic is an error.
    pub fn unit(&self) -> &Unit {
        &self.program.unit
    }
}

/// Checks every signature and body of the library, which a unit does only as far as it needs them.
pub fn library_mistakes() -> Vec<String> {
    let world = World::of_unit(&Input::default(), Settings { pointer_bits: 64, ..Settings::default() });
    world.read_all(crate::names::LIBRARY);
    for def in world.defs_of(crate::names::LIBRARY) {
        let has_code = def.function().is_some_and(|own| own.body.is_some())
            || def.constant().is_some_and(|own| own.value.is_some());
        world.all_predicates(def.id);
        (0..def.variants().len()).for_each(|variant| _ = world.fields(def.id, variant));
        def.function().into_iter().for_each(|_| _ = world.signature(def.id));
        if def.implementation().is_some_and(|block| block.of_trait.is_some()) && world.header(def.id).is_none() {
            world.fail("unknown-name", def.span(), "this `impl` is of no trait", "name one");
        }
        has_code.then(|| world.checked(crate::tree::BodyId::Code(def.id)));
    }
    let describe = |(_, error): (_, Diagnostic)| {
        format!(
            "{}:{}:{}: {}",
            crate::names::library_file(error.pos.file),
            error.pos.line,
            error.pos.column,
            error.message
        )
    };
    let key_of = |block: &crate::names::Def| {
        let solver = crate::solve::Solver::new(&world, world.environment(block.id), false);
        let ty = world.type_of(block.id);
        let bounds = world
            .predicates(block.id)
            .iter()
            .filter_map(|bound| match bound {
                crate::types::Predicate::Implements(of) if of.args[0] == ty => {
                    Some(world.def(of.def).name().to_lowercase())
                }
                _ => None,
            })
            .collect::<Vec<_>>();
        crate::infer::type_key(&solver, &ty).into_iter().chain(bounds.into_iter().take(1)).collect()
    };
    world.log.errors().into_iter().map(describe).chain(world.directory_mistakes(&key_of)).collect()
}
