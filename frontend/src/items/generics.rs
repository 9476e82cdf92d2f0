//! Generic parameters and their bounds, wherever they were written. Lifetimes are rustc's business.

use crate::syntax::{address, name};
use syn::visit::{self, Visit};

#[derive(Default)]
pub struct Generics<'a> {
    pub params: Vec<Param<'a>>,
    pub bounds: Vec<(Subject<'a>, &'a syn::Path)>,
}

#[derive(Default)]
pub struct Param<'a> {
    pub name: String,
    /// The type of a const parameter.
    pub constant: Option<&'a syn::Type>,
    pub default_type: Option<&'a syn::Type>,
    pub default_value: Option<&'a syn::Expr>,
}

/// What a bound is on.
#[derive(Clone)]
pub enum Subject<'a> {
    Param(String),
    Type(&'a syn::Type),
}

/// The name of the parameter that an `impl Trait` argument stands for.
pub fn impl_trait_name(node: &syn::TypeImplTrait) -> String {
    format!("impl {}", address(node))
}

impl<'a> Generics<'a> {
    pub fn new(node: &'a syn::Generics) -> Generics<'a> {
        let mut generics = Generics::default();
        generics.add(node);
        generics
    }

    pub fn of_trait(node: &'a syn::ItemTrait) -> Generics<'a> {
        let mut generics = Generics::default();
        generics.add_type("Self".to_owned(), None, &node.supertraits);
        generics.add(&node.generics);
        generics
    }

    pub fn of_function(sig: &'a syn::Signature) -> Generics<'a> {
        let mut generics = Generics::new(&sig.generics);
        sig.inputs.iter().for_each(|input| generics.visit_fn_arg(input));
        generics
    }

    /// The traits that are asked of the parameter with this name.
    pub fn bounds_on(&self, param: &str) -> impl Iterator<Item = &'a syn::Path> {
        let on_param = move |subject: &Subject| matches!(subject, Subject::Param(name) if name == param);
        self.bounds.iter().filter(move |(subject, _)| on_param(subject)).map(|(_, path)| *path)
    }

    fn add(&mut self, node: &'a syn::Generics) {
        for param in &node.params {
            match param {
                syn::GenericParam::Lifetime(_) => {}
                syn::GenericParam::Type(param) => {
                    self.add_type(name(&param.ident), param.default.as_ref().map(|(_, ty)| ty), &param.bounds);
                }
                syn::GenericParam::Const(param) => self.params.push(Param {
                    name: name(&param.ident),
                    constant: Some(&param.ty),
                    default_type: None,
                    default_value: param.default.as_ref().map(|(_, value)| value),
                }),
            }
        }
        for predicate in node.where_clause.iter().flat_map(|clause| &clause.predicates) {
            let syn::WherePredicate::Type(predicate) = predicate else { continue };
            let subject = match &predicate.bounded_ty {
                syn::Type::Path(ty) if let (None, Some(ident)) = (&ty.qself, ty.path.get_ident()) => {
                    Subject::Param(name(ident))
                }
                ty => Subject::Type(ty),
            };
            self.add_bounds(&subject, &predicate.bounds);
        }
    }

    fn add_type(&mut self, name: String, default_type: Option<&'a syn::Type>, bounds: &'a Bounds) {
        self.add_bounds(&Subject::Param(name.clone()), bounds);
        self.params.push(Param { name, default_type, ..Param::default() });
    }

    fn add_bounds(&mut self, subject: &Subject<'a>, bounds: &'a Bounds) {
        for bound in bounds {
            if let syn::TypeParamBound::Trait(bound @ syn::TraitBound { maybe: None, .. }) = bound {
                self.bounds.push((subject.clone(), &bound.path));
            }
        }
    }
}

type Bounds = syn::punctuated::Punctuated<syn::TypeParamBound, syn::Token![+]>;

impl<'a> Visit<'a> for Generics<'a> {
    fn visit_type_impl_trait(&mut self, node: &'a syn::TypeImplTrait) {
        visit::visit_type_impl_trait(self, node);
        self.add_type(impl_trait_name(node), None, &node.bounds);
    }
}
