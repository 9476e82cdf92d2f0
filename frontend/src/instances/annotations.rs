//! What a function's attributes say, besides its contract.

use super::paths::plain;
use super::{Code, Context, Program};
use crate::log::Checked;
use crate::names::{Def, Namespace, OWN, Partial, Res};
use crate::tree::BodyId;
use crate::types::{Head, Ty};
use stipula_ir::{Annotations, FnId, Mutability};
use stipula_syntax::ast::{self, Attribute};

impl Program<'_> {
    /// Those of its trait's declaration count too.
    pub fn annotations(&mut self, id: FnId) -> Annotations {
        let Annotations { compile_time, is_derived, is_opaque, .. } = self.unit.functions[id.0].annotations;
        let mut annotations = Annotations { compile_time, is_derived, is_opaque, ..Annotations::default() };
        let instance = &self.instances[id.0];
        annotations.is_trusted = instance.def().is_some_and(|def| self.world.def(def).is_marked("outlined"))
            && !(self.world.settings.audits_library
                && matches!(self.unit.functions[id.0].body, stipula_ir::Body::Missing));
        let (Code::Item(own), args, context) = (instance.code, instance.args.clone(), instance.context) else {
            return annotations;
        };
        let declared = self.declaration(own, &args, context).map(|(id, _)| id);
        for def in declared.into_iter().chain([own]).map(|id| self.world.def(id)) {
            for attribute in def
                .item
                .attrs
                .iter()
                .filter(|attribute| attribute.ours && attribute.clause.is_none() || attribute.name == "inline")
            {
                let known =
                    self.world.log.within(Some(def.id), || self.annotate(&def, attribute, &mut annotations, context));
                known.unwrap_or_else(|reported| self.fail(reported));
            }
        }
        let def = self.world.def(own);
        let of_trait = def.parent.and_then(|block| self.world.trait_of(block));
        annotations.is_drop = !def.is_library() && of_trait.is_some_and(|id| self.world.is_lang(id, "Drop"));
        annotations.is_runtime = def.is_library() && self.is_foreign(own);
        if def.home == OWN && !context.is_twin && !self.instances[id.0].is_open() {
            for example in ast::clauses(&def.item.attrs, "example") {
                match self.example(&def, example, args.to_vec(), context) {
                    Ok(function) => annotations.examples.push(function),
                    Err(reported) => self.fail(reported),
                }
            }
        }
        annotations
    }

    fn example(&mut self, def: &Def, example: &ast::Expr, args: Vec<Ty>, context: Context) -> Checked<FnId> {
        self.world.checked_expr(def.inner, Some(def.id), example, &Ty::bool())?;
        let function = self.instance(
            Code::Value(BodyId::Anonymous(example.span), None),
            args,
            Context { site: example.span, ..context },
        )?;
        self.unit.functions[function.0].path = [self.module_path(def.scope), vec![plain("example")]].concat();
        Ok(function)
    }

    fn annotate(
        &mut self,
        def: &Def,
        attribute: &Attribute,
        annotations: &mut Annotations,
        context: Context,
    ) -> Checked<()> {
        let (world, name, is_bare) = (self.world, attribute.name, attribute.input.is_empty());
        let (pos, words) = (
            world.pos(attribute.meta),
            attribute.entries(&world.tokens).into_iter().map(|(word, ..)| word).collect::<Vec<_>>(),
        );
        match (name, words.as_slice()) {
            ("inline", ["always" | "never"]) => annotations.inline = Some(words[0] == "always"),
            ("inline" | "instances" | "requires" | "ensures" | "decreases" | "example" | "invariant", _) => {}
            ("panics", ["never"]) => annotations.never_panics = Some(pos),
            ("mem", ["no_alloc"]) => annotations.no_alloc = Some(pos),
            ("terminates", _) if is_bare => annotations.terminates = Some(pos),
            ("unchecked_entry", _) if is_bare => annotations.unchecked_entry = true,
            ("spec" | "plain", _) if is_bare => {}
            ("opaque", _) if is_bare => annotations.is_opaque = true,
            ("lemma", _) if is_bare => {
                (annotations.never_panics, annotations.no_alloc) = (Some(pos), Some(pos));
                (annotations.terminates, annotations.is_lemma, annotations.is_opaque) = (Some(pos), true, true);
            }
            ("caps", _) if let Some(paths) = world.with_reader(def.inner, |reader| reader.paths(attribute.input)) => {
                annotations.caps =
                    Some((pos, paths.iter().map(|path| self.capability(def, path, context)).collect::<Checked<_>>()?));
            }
            _ => {
                let arguments = match name {
                    "panics" => "(never)",
                    "mem" => "(no_alloc)",
                    "caps" => "(foreign_function, ..)",
                    _ => "",
                };
                let message = format!("`#[{name}]` is not written this way");
                return Err(world.fail(
                    "bad-annotation",
                    attribute.meta,
                    message,
                    format!("write `#[{name}{arguments}]`"),
                ));
            }
        }
        Ok(())
    }

    /// Code must have no way to call it.
    pub(super) fn refuse_unfit_spec(&self, def: &Def) -> Checked<()> {
        let (world, Some(attribute)) = (self.world, def.item.attribute("spec").filter(|own| own.ours)) else {
            return Ok(());
        };
        let of = def.parent.and_then(|block| world.header(block));
        let declared = of.and_then(|of| world.member(of.def, def.name(), false)).map(|id| world.def(id));
        let (message, help) = match declared {
            _ if def.item.is("plain") || self.is_foreign(def.id) => {
                ("is known by its body", "remove one of the attributes")
            }
            Some(own) if !own.item.is("spec") => ("cannot stand for a method that code may call", "remove `#[spec]`"),
            _ => return Ok(()),
        };
        Err(world.fail("bad-annotation", attribute.meta, format!("a spec function {message}"), help))
    }

    /// Leaving out its calls must change nothing.
    pub(super) fn refuse_unfit_lemma(&self, def: &Def) -> Checked<()> {
        let Some(attribute) = def.item.attribute("lemma").filter(|own| own.ours && def.function().is_some()) else {
            return Ok(());
        };
        let (world, signature) = (self.world, self.world.signature(def.id));
        let is_only_read = |ty: &Ty| match ty.head {
            Head::Ref(access) => access == Mutability::Shared,
            Head::Int(_) | Head::Float(_) | Head::Bool | Head::Char => true,
            _ => false,
        };
        let (message, help) = match () {
            _ if !signature.result.is_unit() => ("returns nothing", "say what it shows in `#[ensures]`"),
            _ if !signature.params.iter().all(is_only_read) => {
                ("only reads its arguments", "take each one that is no scalar by `&`")
            }
            _ if def.parent.is_some_and(|parent| world.def(parent).is_trait() || world.header(parent).is_some()) => {
                ("is no method of a trait", "make it a free function, or an inherent method")
            }
            _ if def.item.is("spec") || def.item.is("plain") || self.is_foreign(def.id) => {
                ("is proven from its body", "remove one of the attributes")
            }
            _ => return Ok(()),
        };
        Err(world.fail("bad-annotation", attribute.meta, format!("a lemma {message}"), help))
    }

    fn capability(&mut self, def: &Def, path: &ast::Path, context: Context) -> Checked<FnId> {
        match self.world.resolve(def.inner, path, Namespace::Value) {
            Some(Partial { res: Res::Def(id), rest: 0 })
                if self.is_foreign(id) && self.world.def(id).function().is_some() =>
            {
                self.callee(Code::Item(id), Vec::new(), context)
            }
            _ => {
                let message = format!("`{}` is not a foreign function", path.last_name());
                Err(self.world.fail(
                    "bad-annotation",
                    path.span,
                    message,
                    "name a `safe fn` of an `unsafe extern \"C\"` block",
                ))
            }
        }
    }
}
