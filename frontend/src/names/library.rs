//! The standard library, as the files in `prelude/` write it. Its modules are laid out as those of `core` are.
//!
//! A file is read only when something needs it. So that the result never depends on what else has been read, an `impl`
//! of a trait stands in the trait's module or in that of one of its types, and an inherent one in its type's.

use super::files::Unread;
use super::{DefId, HomeId, HomeKind, Names, Namespace, Res, Scope, ScopeId};
use stipula_ir::Edition;
use stipula_syntax::{Builtin, Found, Name};

pub const LIBRARY: HomeId = HomeId(0);

/// The number of the first file as a source. No unit has so many of its own.
const FIRST_FILE: u32 = 1 << 30;

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../prelude/", $path, ".rs")))),*] };
}

/// Each file by its module's path, with `/` between the names.
static FILES: &[(&str, &str)] = files! {
    "lib" "any" "array" "ascii" "bools" "borrow" "boxed" "cell" "char" "char/extras" "clone" "cmp" "collections"
    "collections/vec_deque" "convert" "default" "error" "f32" "f64" "floats" "floats/derived" "fmt" "hash" "hint"
    "integers" "integers/derived" "intrinsics" "io" "iter" "iter/adapters" "iter/comparing" "iter/exact" "iter/nested"
    "iter/sources" "iter/stateful" "iter/totals" "iter/traits" "leeway" "marker" "mem" "net" "num" "num/nonzero"
    "num/parse" "num/wrapping" "ops" "ops/arithmetic" "ops/flow" "ops/range" "option" "option/extras" "result"
    "result/extras" "slice" "slice/chunks" "slice/extras" "slice/iteration" "slice/sorting" "slice/splitting" "str"
    "str/chars" "str/converting" "str/extras" "str/pattern" "str/search" "str/splitting" "string" "time" "time/clocks"
    "vec" "vec/editing" "stipula/hardware" "sync/atomic"
};

/// Rust's prelude: each module with the names that it gives.
const PRELUDE: [(&str, &str); 15] = [
    ("option", "Option"),
    ("option::Option", "Some None"),
    ("result", "Result"),
    ("result::Result", "Ok Err"),
    ("vec", "Vec"),
    ("marker", "Copy Send Sized Sync Unpin"),
    ("clone", "Clone"),
    ("cmp", "Eq Ord PartialEq PartialOrd"),
    ("convert", "AsMut AsRef From Into TryFrom TryInto"),
    ("default", "Default"),
    ("iter", "DoubleEndedIterator ExactSizeIterator Extend FromIterator IntoIterator Iterator"),
    ("ops", "Drop Fn FnMut FnOnce"),
    ("mem", "align_of align_of_val drop size_of size_of_val"),
    ("boxed", "Box"),
    ("string", "String ToString"),
];

/// The prelude's traits with the names of their functions, which spares reading a trait that lacks the one in a call.
pub const METHODS: [(&str, &str); 19] = [
    ("clone::Clone", "clone clone_from"),
    ("cmp::PartialEq", "eq ne"),
    ("cmp::PartialOrd", "partial_cmp lt le gt ge"),
    ("cmp::Ord", "cmp max min clamp"),
    ("convert::AsMut", "as_mut"),
    ("convert::AsRef", "as_ref"),
    ("convert::From", "from"),
    ("convert::Into", "into"),
    ("convert::TryFrom", "try_from"),
    ("convert::TryInto", "try_into"),
    ("default::Default", "default"),
    ("borrow::ToOwned", "to_owned clone_into"),
    ("string::ToString", "to_string"),
    ("iter::IntoIterator", "into_iter"),
    ("iter::FromIterator", "from_iter"),
    ("iter::Extend", "extend"),
    ("iter::ExactSizeIterator", "len"),
    ("iter::DoubleEndedIterator", "next_back nth_back rfind rfold try_rfold"),
    (
        "iter::Iterator",
        "next size_hint count last nth step_by chain zip map for_each filter filter_map enumerate peekable skip_while \
         take_while map_while skip take scan flat_map flatten fuse inspect by_ref collect partition try_fold \
         try_for_each fold reduce all any find find_map position rposition max min max_by_key max_by min_by_key min_by \
         rev unzip copied cloned cycle sum product cmp partial_cmp eq ne lt le gt ge is_sorted is_sorted_by \
         is_sorted_by_key",
    ),
];

/// These came into the prelude with the edition of 2021.
const NEWER: [&str; 3] = ["TryFrom", "TryInto", "FromIterator"];

pub fn is_library_file(number: u32) -> bool {
    number >= FIRST_FILE
}

/// The path of a file of the library, by its number as a source.
pub fn library_file(number: u32) -> String {
    format!("prelude/{}.rs", FILES[(number - FIRST_FILE) as usize].0)
}

pub(super) fn source(path: &[Name]) -> Unread {
    let wanted = if path.len() == 1 { "lib".to_owned() } else { path[1..].join("/") };
    let index =
        FILES.iter().position(|(name, _)| *name == wanted).unwrap_or_else(|| panic!("the library lacks {wanted}"));
    Unread::Library(FILES[index].1, FIRST_FILE + index as u32)
}

/// The fields of some errors are private, and differ between versions of Rust. A macro is built with its user's standard
/// library, so it can look: a type of size 0 has one value, and a byte can tell apart only the ways to fail.
/// `stipula::__boundary` converts to and from the same variants.
fn options() -> stipula_ir::Cfg {
    let [large, small, zero] =
        [u8::try_from(256).err(), u8::try_from(-1).err(), std::num::NonZeroU8::try_from(0).err()];
    let size = size_of::<std::num::TryFromIntError>();
    let options = [
        ("int_error_has_causes", size > 0),
        ("int_error_is_known", size == 1 && large != small && large != zero && small != zero),
    ];
    options.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| (name.to_owned(), None)).collect()
}

pub(super) fn lists(names: &str, wanted: &str) -> bool {
    let (names, wanted, mut start) = (names.as_bytes(), wanted.as_bytes(), 0);
    // A loop over bytes is many times as fast as `split` where nothing is optimised.
    while start < names.len() {
        let mut end = start;
        while end < names.len() && names[end] != b' ' {
            end += 1;
        }
        if end - start == wanted.len() && names[start..end] == *wanted {
            return true;
        }
        start = end + 1;
    }
    false
}

impl Names {
    pub(super) fn add_library(&self) {
        let home = self.add_home(HomeKind::Library, options());
        self.scope(home.root).unread.replace(Some(source(&["core"])));
    }

    fn library_path(&self, path: &'static str, namespace: Namespace) -> Option<Res> {
        let (root, count) = (self.home(LIBRARY).root, path.split("::").count());
        let step = |res: Res, (index, name): (usize, Name)| {
            self.child(&res, name, if index + 1 == count { namespace } else { Namespace::Type }, root)
        };
        path.split("::").enumerate().try_fold(Res::Module(root), step)
    }

    /// An item of the library that the language itself knows, as in `ops::Deref`.
    pub fn lang(&self, path: &'static str) -> DefId {
        if let Some(known) = self.lang.borrow().get(path) {
            return *known;
        }
        let find = |namespace: Namespace| {
            if let Some(Res::Def(id)) = self.library_path(path, namespace) { Some(id) } else { None }
        };
        let id = find(Namespace::Type)
            .or_else(|| find(Namespace::Value))
            .unwrap_or_else(|| panic!("the library lacks {path}"));
        self.lang.borrow_mut().insert(path, id);
        id
    }

    /// Whether an item is the library's of this name. It reads nothing.
    pub fn is_lang(&self, id: DefId, name: &str) -> bool {
        let def = self.def(id);
        def.is_library() && def.name() == name && def.parent.is_none()
    }

    /// Reads a module of the library, for the sake of its `impl`s.
    pub fn read_library(&self, path: &'static str) {
        if let Some(Res::Module(module)) = self.library_path(path, Namespace::Type) {
            self.read(&self.scope(module));
        }
    }

    /// What the library lacks may well be in Rust's, so it is known by its path alone.
    pub(super) fn library_child(&self, module: &Scope, name: Name, namespace: Namespace) -> Option<Res> {
        match (&module.path[1..], namespace) {
            (["stipula"], Namespace::Macro) => [("block", Builtin::Block), ("claim", Builtin::Claim)]
                .into_iter()
                .find(|(own, _)| *own == name)
                .map(|(_, own)| Res::Macro(Found::Builtin(own))),
            ([], Namespace::Macro) => Builtin::named(name).map(|builtin| Res::Macro(Found::Builtin(builtin))),
            (["primitive"], Namespace::Type) => Some(Res::Primitive(name)),
            (["prelude", _], _) => self.in_library_prelude(LIBRARY, name, namespace),
            (_, Namespace::Macro) => None,
            (path, _) => {
                let is_other = [Namespace::Type, Namespace::Value]
                    .into_iter()
                    .any(|other| self.directly_in(module, name, other, module.id).is_some());
                let is_macro = path.is_empty() && Builtin::named(name).is_some();
                (!is_other && !is_macro).then(|| Res::Outside(LIBRARY, [path, &[name]].concat().into()))
            }
        }
    }

    pub(super) fn in_library_prelude(&self, home: HomeId, name: Name, namespace: Namespace) -> Option<Res> {
        let module = if name == "ToOwned" { "borrow" } else { PRELUDE.iter().find(|(_, names)| lists(names, name))?.0 };
        if NEWER.contains(&name) && self.edition(home) < Edition::E2021 {
            return None;
        }
        self.child(&self.library_path(module, Namespace::Type)?, name, namespace, self.home(LIBRARY).root)
    }

    /// The prelude's traits that may have a member of this name.
    pub(super) fn prelude_traits(&self, home: HomeId, name: Name) -> Vec<DefId> {
        // The library's own members of `Iterator` start with `__`.
        let is_hidden = |path: &str| home == LIBRARY && name.starts_with("__") && path == "iter::Iterator";
        let is_in_edition =
            |path: &str| self.edition(home) >= Edition::E2021 || !NEWER.iter().any(|newer| path.ends_with(newer));
        let found =
            METHODS.iter().filter(|(path, methods)| (lists(methods, name) || is_hidden(path)) && is_in_edition(path));
        found.map(|(path, _)| self.lang(path)).collect()
    }

    /// The path of an item of the library as Rust code names it, after the crate.
    pub fn public_path(&self, scope: ScopeId) -> Vec<Name> {
        let is_public = |module: &std::rc::Rc<Scope>| {
            module.def.get().is_some_and(|def| self.def(*def).visibility == super::Visibility::Public)
        };
        let mut path: Vec<Name> =
            self.ancestors(scope).filter(is_public).filter_map(|module| module.path.last().copied()).collect();
        path.reverse();
        path
    }
}
