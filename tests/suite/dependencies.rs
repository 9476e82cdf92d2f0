//! A unit reads the files of its dependencies as they were compiled, or rustc refuses it.

use crate::harness::{Outcome, Project, Run};

const WRAP: &str = "
    #[stipula::contracts]
    pub mod u {
        #[ensures(result < super::N)]
        pub fn wrap(x: usize) -> usize { x % super::N }
    }";

const GET: &str = "
    #[stipula::contracts]
    mod m { use dep::u; pub fn get(a: &[u8; 4], x: usize) -> u8 { a[u::wrap(x)] } }
    fn main() { std::panic::catch_unwind(|| m::get(&[0; 4], 5)).unwrap_err(); }";

const BIG: &str = "--cfg=feature=\"big\"";

/// Builds a package of its own as Cargo would, into `libNAME-1.rlib`.
fn library(project: &Project, name: &str, text: &str, arguments: &[&str]) {
    let folder = format!("{name}-source");
    project.write(&format!("{folder}/Cargo.toml"), "edition = \"2024\"");
    let mut rustc = project.rustc(&project.write(&format!("{folder}/lib.rs"), text));
    rustc.env("CARGO_MANIFEST_DIR", project.path(&folder)).args(["--crate-name", name, "--crate-type=rlib"]);
    rustc.args(["-Cmetadata=1", "-Cextra-filename=-1", "--emit=dep-info,link"]).args(arguments).succeeds();
}

/// Builds a program that knows one library as `dep`.
fn user(project: &Project, library: &str, text: &str) -> std::process::Command {
    let mut rustc = project.rustc(&project.write("main.rs", text));
    rustc.env("CARGO_MANIFEST_DIR", &project.folder).arg(format!("--extern=dep=lib{library}-1.rlib"));
    rustc
}

fn with_a_feature(name: &str, dependency: &str, items: &str) -> Outcome {
    let project = Project::new(name);
    library(&project, "dep", dependency, &[BIG]);
    user(&project, "dep", &format!("#[stipula::contracts] pub mod m {{ {items} }} fn main() {{}}")).fails()
}

#[test]
fn a_constant_beside_a_unit_has_its_own_crates_value() {
    let project = Project::new("dependencies-constant");
    let conditions = [("cfg!(feature = \"big\")", BIG), ("!cfg!(debug_assertions)", "-Cdebug-assertions=off")];
    for (condition, argument) in conditions {
        library(
            &project,
            "dep",
            &format!("const N: usize = if {condition} {{ 64 }} else {{ 4 }}; {WRAP}"),
            &[argument],
        );
        user(&project, "dep", GET).succeeds();
        project.run("main").succeeds();
    }
}

#[test]
fn a_facade_lends_no_constant_to_the_unit_that_it_exports() {
    let project = Project::new("dependencies-facade");
    library(&project, "inner", &format!("const N: usize = 64; {WRAP}"), &[]);
    library(&project, "facade", "pub use inner::u; pub const N: usize = 4;", &["--extern=inner=libinner-1.rlib"]);
    user(&project, "facade", GET).succeeds();
    project.run("main").succeeds();
}

#[test]
fn a_binary_uses_the_reexports_of_a_library_of_its_own_name() {
    let project = Project::new("dependencies-namesake");
    library(&project, "main", &format!("const N: usize = 64; pub use u::wrap; {WRAP}"), &[]);
    let text = format!(
        "const N: usize = 4; {WRAP}
         #[stipula::contracts] mod m {{ pub fn f(x: usize) -> usize {{ main::wrap(x) }} }}
         fn main() {{ assert_eq!(m::f(70), 6) }}"
    );
    user(&project, "main", &text).arg("--extern=main=libmain-1.rlib").succeeds();
    project.run("main").succeeds();
}

#[test]
fn an_alias_under_a_feature_is_not_misread() {
    let aliases = "#[cfg(feature = \"big\")] pub type Index = u16; #[cfg(not(feature = \"big\"))] pub type Index = u8;";
    let items = "pub fn cut(x: usize) -> usize { x as dep::Index as usize }";
    with_a_feature("dependencies-alias", aliases, items).says("expected `PhantomData<u8>`");
}

#[test]
fn an_enum_under_a_feature_is_not_misread() {
    let items = "pub fn last() -> usize { dep::E::C as usize }";
    with_a_feature("dependencies-variant", "pub enum E { A, #[cfg(feature = \"big\")] B, C }", items).says("`E::B`");
    with_a_feature("dependencies-number", "pub enum E { A = cfg!(feature = \"big\") as isize, C }", items)
        .says("another discriminant");
}

#[test]
fn a_reexport_under_a_feature_is_not_misread() {
    let units = "
        #[stipula::contracts] pub mod u { pub const K: u8 = 1; }
        #[stipula::contracts] pub mod v { pub const K: u8 = 2; }
        #[cfg(feature = \"big\")] pub use u::K;
        #[cfg(not(feature = \"big\"))] pub use v::K;";
    with_a_feature("dependencies-reexport", units, "pub fn k() -> u8 { dep::K }").says("ReexportThatStipulaFollowed");
}

#[test]
fn an_item_of_the_library_under_a_feature_is_not_misread() {
    let constants = "
        #[cfg(feature = \"big\")] pub use core::cmp::max as pick;
        #[cfg(not(feature = \"big\"))] pub use core::cmp::min as pick;";
    let items = "pub fn f(x: u8) -> u8 { let chosen = dep::pick; chosen(x, 3) }";
    with_a_feature("dependencies-library", constants, items).says("ReexportThatStipulaFollowed");
}

#[test]
fn a_users_impl_changes_no_call_in_a_dependency() {
    let project = Project::new("dependencies-impl");
    let unit = "
        #[stipula::contracts]
        pub mod u {
            pub trait Place<T> { fn at(&self) -> usize; }
            pub struct Inner;
            impl Inner { pub fn at(&self) -> usize { 1 } }
            pub struct Outer(Inner);
            impl core::ops::Deref for Outer { type Target = Inner; fn deref(&self) -> &Inner { &self.0 } }
            pub fn at<T>() -> usize { Outer(Inner).at() }
        }";
    library(&project, "dep", unit, &[]);
    let text = "
        #[stipula::contracts]
        mod m {
            use dep::u;
            pub struct Local;
            impl u::Place<Local> for u::Outer { fn at(&self) -> usize { 100 } }
            pub fn at() -> usize { u::at::<u8>() }
        }
        fn main() { assert_eq!(m::at(), 1) }";
    user(&project, "dep", text).succeeds();
    project.run("main").succeeds();
}
