//! The three files of a unit: the header, the source, and the glue that Rust callers compile in its place.

use super::{Emitter, Preamble, Runtime, Wanted, docs};
use crate::abi;
use crate::c::{self, Item};
use crate::code::*;
use crate::layout::Layouts;
use crate::names::{self, Names};
use crate::{Options, Output};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// A function's definition, with all that it refers to.
type Definition = (c::Function, Vec<Wanted>);

pub fn files(program: &Program, proof: &Proof, options: &Options) -> Output {
    let (unit, layouts) = (program.unit, Layouts::of(program.unit));
    let names = Names::new(program, &layouts);
    let mut emitter = Emitter {
        unit,
        program,
        proof,
        options,
        names: &names,
        layouts: &layouts,
        frees_numbers: program.routines.iter().any(|routine| routine.has_heap_numbers),
        runtime: BTreeSet::new(),
        preamble: Preamble::default(),
        defined: HashSet::new(),
        wanted: Vec::new(),
        deferred: None,
        traps: Vec::new(),
        sites: BTreeMap::new(),
    };
    let stem = names::stem(unit);
    let mut done = BTreeSet::new();
    let (header, _) = c::file(&format!("{stem}.h"), emitter.header(&stem), &names, options.misra);
    let (source, spans) = c::file(&format!("{stem}.c"), emitter.source(&stem, &mut done), &names, options.misra);
    let name = |id: FnId| {
        let routine = [program.entries[id.0], id].into_iter().find(|routine| done.contains(&Wanted::Routine(*routine)));
        routine.map(|routine| names.routines[routine.0].clone())
    };
    let sources: HashMap<&String, FnId> = names
        .routines
        .iter()
        .zip(&program.routines)
        .filter(|(_, routine)| !matches!(routine.role, Role::Helper(..)))
        .map(|(name, routine)| (name, routine.source))
        .collect();
    Output {
        names: unit.function_ids().map(name).collect(),
        definitions: spans.into_iter().filter_map(|(name, span)| Some((*sources.get(&name)?, span))).collect(),
        glue: c::file(&format!("{stem}_glue.c"), emitter.glue(&stem, &mut done), &names, false).0,
        allocates: emitter.runtime.contains(&Runtime::Heap),
        computes_floats: program.routines.iter().any(crate::tune::computes_floats),
        entries: emitter.exported().into_iter().map(|id| names.routines[id.0].clone()).collect(),
        pointer_targets: names.indirect.values().cloned().collect(),
        traps: emitter.traps,
        sites: emitter.sites,
        stem,
        source,
        header,
    }
}

fn line(text: impl Into<String>) -> Item {
    Item::Line(text.into())
}

fn include(name: &str) -> Item {
    line(format!("#include \"{name}\""))
}

fn for_cpp(text: &str) -> [Item; 4] {
    [line("#ifdef __cplusplus"), line(text), line("#endif"), Item::Blank]
}

impl Emitter<'_> {
    /// The routines that the header declares, in the order of the source.
    fn exported(&self) -> Vec<FnId> {
        let routines = self.program.routines.iter().enumerate();
        let mut ids: Vec<FnId> =
            routines.filter(|(_, routine)| self.program.is_exported(routine)).map(|(id, _)| FnId(id)).collect();
        ids.sort_by_key(|id| {
            (self.position(Wanted::Routine(*id)).0, self.program.routines[id.0].role == Role::Unchecked)
        });
        ids
    }

    fn exported_constants(&self) -> Vec<ConstId> {
        (0..self.unit.consts.len()).map(ConstId).filter(|id| self.is_exported(&self.unit.consts[id.0])).collect()
    }

    /// Functions stand as in the source. A body comes before its entry, and that before a pointer's adapter.
    fn position(&self, wanted: Wanted) -> (Pos, Wanted) {
        let source = match wanted {
            Wanted::Routine(id) => self.program.routines[id.0].source,
            Wanted::Indirect(source) => source,
        };
        (self.unit.functions[source.0].pos, wanted)
    }

    fn header(&mut self, stem: &str) -> Vec<Item> {
        let guard = format!("STP_UNIT_{stem}_H");
        let bits = self.unit.pointer_bits;
        let about =
            [self.banner(), docs::lines(&self.unit.docs), docs::CALLERS_OWE.lines().map(String::from).collect()];
        let mut items = vec![
            Item::Comment(docs::paragraphs(about)),
            line(format!("#ifndef {guard}")),
            line(format!("#define {guard}")),
        ];
        items.extend([Item::Blank, include("stipula.h"), Item::Blank]);
        items.extend(for_cpp("extern \"C\" {"));
        items.extend([
            line(format!(
                "STP_STATIC_ASSERT(sizeof(size_t) == {}{}, unit_is_proven_for_{bits}_bit_targets_only);",
                bits / 8,
                if self.options.misra { "u" } else { "" }
            )),
            Item::Blank,
        ]);
        let public = self.unit.adts.iter().enumerate().filter(|(_, adt)| adt.public);
        public.for_each(|(id, _)| _ = self.ty(&Ty::Adt(AdtId(id))));
        self.exported_constants().into_iter().for_each(|id| self.declare_constant(id));
        let mut prototypes = Vec::new();
        for id in self.exported() {
            let comment = Item::Comment(self.interface(&self.program.routines[id.0]));
            prototypes.extend([comment, Item::Function(self.routine(id, false)), Item::Blank]);
        }
        let Preamble { types, constants, .. } = std::mem::take(&mut self.preamble);
        // The header of another unit may define the same type.
        for (name, definition) in types {
            items.extend([line(format!("#ifndef STP_TYPE_{name}")), line(format!("#define STP_TYPE_{name}"))]);
            items.extend(definition.into_iter().chain([line("#endif"), Item::Blank]));
        }
        items.extend(constants.into_iter().chain(prototypes).chain(for_cpp("}")).chain([line("#endif")]));
        items
    }

    fn declare_constant(&mut self, id: ConstId) {
        let constant = &self.unit.consts[id.0];
        if self.is_macro(constant) {
            self.constant(id);
        } else {
            let (name, ty) = (self.names.consts[id.0].clone(), self.read_only(&constant.ty));
            self.add_constant(&constant.docs, Item::Global { specifiers: "extern ", name, ty, value: None });
        }
    }

    fn runtime_includes(&self) -> Vec<Item> {
        let name = |runtime: &Runtime| match runtime {
            Runtime::Atomic => "stipula_atomic.h",
            Runtime::Float => "stipula_float.h",
            Runtime::Hardware => "stipula_hardware.h",
            Runtime::Heap => "stipula_heap.h",
            Runtime::I128 => "stipula_i128.h",
            Runtime::Int => "stipula_int.h",
            Runtime::Tune => "stipula_tune.h",
        };
        let widest = self.unit.adts.iter().filter_map(|adt| adt.align).max();
        let alignment = widest.map(|bytes| line(format!("#define STP_WIDEST_ALIGNMENT {bytes}")));
        let headers = ["stipula_core.h"].into_iter().chain(self.runtime.iter().map(name));
        let numbered = self.options.first_site.map(|_| line("#define STP_NUMBERED_TRAPS"));
        alignment.into_iter().chain(numbered).chain(headers.map(include)).collect()
    }

    fn source(&mut self, stem: &str, done: &mut BTreeSet<Wanted>) -> Vec<Item> {
        self.exported_constants().into_iter().for_each(|id| _ = self.constant(id));
        self.wanted.extend(self.exported().into_iter().map(Wanted::Routine));
        let contents = self.contents(done);
        let mut items = vec![Item::Comment(self.banner())];
        items.extend(self.runtime_includes());
        items.extend([Item::Blank, include(&format!("{stem}.h")), Item::Blank]);
        items.extend(contents);
        items
    }

    /// Defines all that is wanted and not yet `done`, with what that needs in turn. The tuned copies come last.
    fn contents(&mut self, done: &mut BTreeSet<Wanted>) -> Vec<Item> {
        let mut copies = Vec::new();
        let (mut items, definitions) = self.section(done, Some(&mut copies));
        if copies.is_empty() {
            return [self.types(), items, definitions].concat();
        }
        self.wanted.extend(&copies);
        let (declarations, tuned) = self.section(done, None);
        items.splice(..0, self.types());
        let (prototypes, declarations) = declarations
            .into_iter()
            .partition(|item| matches!(item, Item::Function(function) if function.body.is_none()));
        let guarded =
            |inside: Vec<Item>| [vec![line("#if STP_TUNED")], inside, vec![line("#endif"), Item::Blank]].concat();
        items.extend(guarded(prototypes).into_iter().chain(definitions));
        items.push(Item::Comment(docs::TUNED_COPIES.lines().map(String::from).collect()));
        items.extend(guarded([vec![Item::Blank], declarations, tuned].concat()));
        items
    }

    /// The types that code has needed so far. They stand before all else, and outside any `#if`, as any prototype may name them.
    fn types(&mut self) -> Vec<Item> {
        self.preamble.types.drain(..).flat_map(|(_, definition)| definition.into_iter().chain([Item::Blank])).collect()
    }

    /// What must be declared after the types, and the definitions. Tuned copies that are wanted go to `copies`, if given.
    fn section(&mut self, done: &mut BTreeSet<Wanted>, mut copies: Option<&mut Vec<Wanted>>) -> (Vec<Item>, Vec<Item>) {
        let mut pending = std::mem::take(&mut self.wanted);
        let mut definitions = BTreeMap::<(Pos, Wanted), Definition>::new();
        while let Some(wanted) = pending.pop() {
            if let Some(copies) = copies.as_mut().filter(|_| self.tuning(wanted).is_some()) {
                copies.push(wanted);
            } else if done.insert(wanted) {
                let function = self.definition(wanted);
                pending.extend(&self.wanted);
                definitions.insert(self.position(wanted), (function, std::mem::take(&mut self.wanted)));
            }
        }
        let prototypes = self.prototypes(&definitions);
        let Preamble { constants, helpers, .. } = &mut self.preamble;
        let declarations = [prototypes, vec![Item::Blank], std::mem::take(constants), std::mem::take(helpers)].concat();
        let defined = definitions.into_iter().filter(|(_, (function, _))| function.body.is_some());
        let items = defined.flat_map(|((_, wanted), (function, _))| {
            let definition = match self.tuning(wanted).unwrap_or_default().instructions {
                Instructions::Baseline => Item::Function(function),
                Instructions::Bits => Item::Versioned("STP_WITH_BMI", function),
                Instructions::Vectors => Item::Versioned("STP_VECTORISED", function),
            };
            [Item::Comment(self.comment(wanted)), definition, Item::Blank]
        });
        (declarations, items.collect())
    }

    fn tuning(&self, wanted: Wanted) -> Option<Tuning> {
        match wanted {
            Wanted::Routine(id) if let Role::Tuned(tuning) = self.program.routines[id.0].role => Some(tuning),
            _ => None,
        }
    }

    fn definition(&mut self, wanted: Wanted) -> c::Function {
        match wanted {
            Wanted::Routine(id) => {
                self.routine(id, !matches!(self.program.routines[id.0].role, Role::Foreign | Role::Imported))
            }
            Wanted::Indirect(id) => self.adapter(self.names.indirect[&id].clone(), self.program.entries[id.0], true),
        }
    }

    /// The documentation stands with the body.
    fn comment(&self, wanted: Wanted) -> Vec<String> {
        let Wanted::Routine(id) = wanted else { return Vec::new() };
        let routine = &self.program.routines[id.0];
        let is_body = routine.source == id || routine.role == Role::Spec;
        if is_body { docs::lines(&self.unit.functions[routine.source.0].docs) } else { Vec::new() }
    }

    /// For what is defined elsewhere, or may be used before its definition.
    fn prototypes(&self, definitions: &BTreeMap<(Pos, Wanted), Definition>) -> Vec<Item> {
        let mut used = BTreeSet::new();
        let mut prototypes = Vec::new();
        for ((_, wanted), (function, references)) in definitions {
            let is_needed = match wanted {
                Wanted::Routine(id) if self.program.is_exported(&self.program.routines[id.0]) => false,
                Wanted::Routine(_) => {
                    function.body.is_none() || used.contains(wanted) || self.tuning(*wanted).is_some()
                }
                Wanted::Indirect(_) => true,
            };
            if is_needed {
                prototypes.push(Item::Function(function.prototype()));
            }
            used.extend(references.iter().copied());
        }
        prototypes
    }

    fn glue(&mut self, stem: &str, done: &mut BTreeSet<Wanted>) -> Vec<Item> {
        let hash = &self.options.hash;
        let pointed_to = self.unit.pointer_targets();
        let mut adapters = Vec::new();
        for (id, function) in self.unit.function_ids().zip(&self.unit.functions) {
            let (entry, has_entry) = (self.program.entries[id.0], abi::has_entry(function));
            let has_code = self.program.routines[entry.0].role != Role::Absent;
            if has_code && (has_entry || pointed_to.contains(&id)) {
                adapters.push(self.adapter(abi::entry_symbol(hash, id), entry, false));
                self.wanted.extend(pointed_to.get(&id).map(|id| Wanted::Indirect(*id)));
            }
            if has_entry && function.annotations.unchecked_entry {
                adapters.push(self.adapter(abi::unchecked_symbol(hash, id), id, false));
            }
        }
        for (id, routine) in self.program.routines.iter().enumerate() {
            if routine.role == Role::Foreign && self.program.is_exported(routine) {
                adapters.extend(self.supplied(FnId(id)));
            }
        }
        let model = self.options.data_model;
        let assertions = model.map(|model| self.layout_assertions(&model)).unwrap_or_default();
        let contents = self.contents(done);
        let mut items =
            vec![Item::Comment(docs::paragraphs([self.banner(), vec!["What Rust compiles and calls.".into()]]))];
        items.extend(
            ["STP_CUSTOM_TRAP_HANDLER", "STP_CUSTOM_ALLOCATOR", "STP_INDIRECT", "STP_IN_RUST"]
                .map(|name| line(format!("#define {name}"))),
        );
        items.extend(model.map(|model| line(format!("#define STP_ALIGNMENT_128 {}", model.integers[4]))));
        items.extend(self.renames().into_iter().map(|(name, symbol)| line(format!("#define {name} {symbol}"))));
        items.extend([Item::Blank].into_iter().chain(self.runtime_includes()));
        items.extend([include(&format!("{stem}.c")), Item::Blank]);
        items.extend([line(format!(include_str!("glue_trap.txt"), trap = abi::trap_symbol(hash))), Item::Blank]);
        items.extend(contents.into_iter().chain(assertions).chain([Item::Blank]));
        items.extend(adapters.into_iter().flat_map(|adapter| [Item::Function(adapter), Item::Blank]));
        items
    }

    /// The symbol, in a Rust program, of each external name.
    fn renames(&self) -> Vec<(String, String)> {
        let own = &self.options.hash;
        let mut linked = Vec::new();
        for (routine, name) in self.program.routines.iter().zip(&self.names.routines) {
            let Some(function) = self.unit.functions.get(routine.source.0) else { continue };
            match (&function.body, routine.role) {
                (Body::Imported { hash }, Role::Imported) => {
                    linked.push((name, names::linked(self.unit, hash, &function.path)))
                }
                _ if !self.program.is_exported(routine) => {}
                (_, Role::Unchecked) => {
                    linked.push((name, names::linked(self.unit, own, &function.path) + "unchecked"))
                }
                _ => linked.push((name, names::linked(self.unit, own, &function.path))),
            }
        }
        for id in self.exported_constants().into_iter().filter(|id| !self.is_macro(&self.unit.consts[id.0])) {
            linked.push((&self.names.consts[id.0], names::linked(self.unit, own, &self.unit.consts[id.0].path)));
        }
        linked.extend(self.names.indirect.iter().map(|(id, name)| (name, abi::pointer_symbol(own, *id))));
        // Methods of two traits can have one path.
        let mut counts = HashMap::<String, usize>::new();
        let mut distinct = |symbol: String| {
            names::numbered(&symbol, *counts.entry(symbol.clone()).and_modify(|count| *count += 1).or_insert(1))
        };
        let hooks = [
            ("stp_trap_handler", format!("stp_{own}_report")),
            ("stp_realloc", abi::realloc_symbol(own)),
            ("stp_zeroed", abi::zeroed_symbol(own)),
        ];
        let linked = linked.into_iter().map(|(name, symbol)| (name.clone(), distinct(symbol)));
        let devices = abi::HARDWARE_HOOKS.map(|name| (format!("stp_{name}"), abi::hook_symbol(own, name)));
        let statics = (0..self.unit.consts.len()).filter(|at| self.unit.consts[*at].is_static);
        let statics = statics.map(|at| (self.names.consts[at].clone(), abi::static_symbol(own, ConstId(at))));
        let linked = linked.chain(devices).chain(statics);
        hooks.into_iter().map(|(name, symbol)| (name.to_owned(), symbol)).chain(linked).collect()
    }
}
