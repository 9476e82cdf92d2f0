//! What the front end is given: a unit's tokens, the units that it uses, and the crate around it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use stipula_ir::{Cfg, Edition};
use stipula_syntax::Token;

/// One macro invocation.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub form: Form,
    pub tokens: Vec<Token>,
    /// As in `Source::file`.
    pub file: String,
    pub links: Links,
}

#[derive(Clone, Debug, Default)]
pub enum Form {
    /// `#[stipula::contracts(..)]`, with the tokens in its parentheses.
    Attribute(Vec<Token>),
    #[default]
    Block,
}

/// A path outside a unit, as it would be written in the unit's top module.
pub type OuterPath = Vec<String>;

/// All that a unit needs from outside its tokens. It is found once, where the unit stands, and then goes with them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Links {
    /// The modules of the units that it uses, each with the index of the token that first names it, and its own name.
    pub uses: Vec<(OuterPath, u32, String)>,
    /// The paths that lead into one of those by a re-export, each with where it leads.
    pub aliases: Vec<(OuterPath, OuterPath)>,
    /// The files of its modules, and those that it includes, by their names in reports.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The folder of the files of the modules that it declares at its top.
    pub folder: String,
    /// What `env!` found.
    pub variables: BTreeMap<String, String>,
}

/// Another unit, which this one uses.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// The path of its module, as the importing unit wrote it.
    pub path: OuterPath,
    pub input: Input,
    /// As in `Body::Imported`.
    pub hash: String,
    /// Tells its crate from every other.
    pub crate_hash: String,
    /// That crate's `Package::library`.
    pub library: String,
    /// What its own crate is compiled under, which may have other features than the importer's.
    pub cfg: Cfg,
    /// The units that it uses in turn.
    pub imports: Vec<Import>,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub pointer_bits: u32,
    /// Overrides the unit's own `level`.
    pub level: Option<String>,
    pub strict: bool,
    /// The crate's whole set. Under rust-analyzer, which shows a macro no arguments, it has the target's options alone.
    pub cfg: Cfg,
    /// The unit's own `Import::hash` and `Import::crate_hash`.
    pub hash: String,
    pub crate_hash: String,
    pub imports: Vec<Import>,
    /// What the names of files are relative to.
    pub folder: PathBuf,
    /// Without these, all that is known outside the unit is other units.
    pub packages: Option<Arc<dyn Packages>>,
    /// Makes obligations of what the library takes for granted, to test the library itself.
    pub audits_library: bool,
}

/// A crate whose source can be read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Package {
    pub name: String,
    /// What the names of its files are relative to.
    pub folder: PathBuf,
    /// The name of its root file.
    pub root: String,
    pub edition: Edition,
    pub cfg: Cfg,
    /// For one that rustc has compiled already, the name of its output, as in `dep-1a2b`. No other crate has that.
    pub library: String,
    /// What `env!` finds. For a crate with no `library`, the variables of this process count too.
    pub variables: BTreeMap<String, String>,
}

impl Package {
    /// A build has each dependency once, though other builds may have left more of its libraries.
    pub(crate) fn is(&self, other: &Package) -> bool {
        let are_compiled = !self.library.is_empty() && !other.library.is_empty();
        self == other || are_compiled && (&self.folder, &self.root) == (&other.folder, &other.root)
    }
}

/// The crates of a build.
pub trait Packages: Send + Sync {
    /// The one that is being read.
    fn current(&self) -> Option<Package>;
    /// The one that `user` knows by this name.
    fn dependency(&self, user: &Package, name: &str) -> Option<Package>;
    /// The one with this `Package::library`.
    fn library(&self, _name: &str) -> Option<Package> {
        None
    }
}
