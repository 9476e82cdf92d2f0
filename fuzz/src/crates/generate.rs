//! Fills in the grammar's templates, and lays a program out in its units.

use super::Text;
use super::grammar::{Ty, section};
use crate::random::Random;

/// How much a program holds.
#[derive(Clone, Copy)]
struct Size {
    types: usize,
    /// In each of the two halves of the entry, and in the helper.
    statements: usize,
    /// How deeply templates nest.
    depth: usize,
    /// The percent chance of a helper with a body of its own.
    helper: usize,
}

/// Each with its weight. The time to build a program grows faster than its size, and most faults need few constructs.
const SIZES: [(usize, Size); 3] = [
    (80, Size { types: 3, statements: 2, depth: 2, helper: 10 }),
    (19, Size { types: 4, statements: 2, depth: 3, helper: 20 }),
    (1, Size { types: 5, statements: 4, depth: 4, helper: 100 }),
];

#[derive(Clone)]
struct Variable {
    name: &'static str,
    /// `None` for a closure.
    ty: Option<Ty>,
    is_moved: bool,
}

/// What the code at one place may do.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    /// The variables before this one cannot be moved.
    first_movable: usize,
    in_loop: bool,
    /// `None` in a closure.
    result: Option<Ty>,
}

/// One template, as far as it has been filled in.
struct Filling {
    ty: Ty,
    place: Option<(usize, String)>,
    declared: Vec<Variable>,
    outer: Scope,
}

struct Generator {
    random: Random,
    size: Size,
    types: Vec<Ty>,
    scope: Scope,
    depth: usize,
    last_id: usize,
    /// The functions from `u32` to `u32`.
    functions: Vec<String>,
    /// Values are for the Rust outside the units.
    is_outside: bool,
}

pub fn program(seed: u64) -> Text {
    let (mut random, mut types) = (Random::new(seed), vec![Ty::number()]);
    let (has_drops, size) = (random.chance(70), random.weighted(&SIZES));
    for _ in 0..size.types {
        types.push(Ty::random(&mut random, &types, has_drops));
    }
    let (scope, functions) = (Scope::default(), vec!["f".to_owned()]);
    let mut generator = Generator { random, size, types, scope, depth: 0, last_id: 100, functions, is_outside: false };
    Text::new(&generator.program()).without_unnamed_items()
}

impl Generator {
    fn program(&mut self) -> String {
        let mut heads: Vec<&str> = self.types.iter().map(|ty| ty.head.name).collect();
        heads.sort();
        heads.dedup();
        let stock =
            self.stock("stock") + &heads.iter().map(|head| self.stock(&format!("stock {head}"))).collect::<String>();
        let (macros, helper, (entry, caller)) = (self.stock("macros"), self.helper(), self.entry());
        let unit = |name: &str, items: String| format!("#[stipula::contracts]\npub mod {name} {{\n{macros}{items}}}\n");
        let units = match self.random.below(4) {
            0 => unit("base", stock + &helper) + &unit("unit", format!("pub use super::base::*;\n{entry}")),
            1 => unit("unit", format!("pub use inner::*;\nmod inner {{\n{stock}{helper}}}\n{entry}")),
            _ => unit(
                "unit",
                stock.replace("pub trait Sum", "trait Sum").replace("pub fn eat", "fn eat") + &helper + &entry,
            ),
        };
        units + &caller
    }

    fn stock(&mut self, name: &str) -> String {
        let mut each = |(percent, template): &(usize, &'static str)| {
            self.random.chance(*percent).then(|| self.fill(template, Ty::number(), false))?
        };
        section(name).iter().filter_map(&mut each).map(|line| line + "\n").collect()
    }

    fn body(&mut self, params: Vec<(&'static str, Ty)>, result: &Ty, statements: usize) -> String {
        let variables = params.into_iter().map(|(name, ty)| Variable { name, ty: Some(ty), is_moved: false }).collect();
        self.scope = Scope { variables, result: Some(result.clone()), ..Scope::default() };
        self.statements(statements)
    }

    /// It has a `requires`, which a call seldom fails.
    fn helper(&mut self) -> String {
        let statements = if self.random.chance(self.size.helper) { self.size.statements } else { 0 };
        let body = self.body(vec![("a", Ty::number())], &Ty::number(), statements);
        self.functions.push("helper".to_owned());
        format!("#[requires(n != 13)] pub fn helper(n: u32) -> u32 {{\nlet mut a = n;\n{body}n\n}}\n")
    }

    /// The entry, and the Rust that calls it.
    fn entry(&mut self) -> (String, String) {
        let given: Vec<Ty> = self.types.iter().filter(|ty| ty.can_be_given()).cloned().collect();
        let [lent, moved, result, passed] = [(); 4].map(|()| self.random.recent(given.clone()).expect("one is `u32`"));
        let params =
            vec![("a", Ty::number()), ("b", Ty::number()), ("(*lent)", lent.clone()), ("moved", moved.clone())];
        let (has_callback, start) = (self.random.chance(50), self.body(params, &result, self.size.statements));
        let (mut callback, mut call, mut closure) = Default::default();
        if has_callback {
            callback = format!("back: fn({}, &mut {}) -> {}", passed.written(), lent.written(), moved.written());
            call = format!("let mut answer = back({}, lent);\n", self.value(&passed).unwrap_or_default());
            self.scope.variables.push(Variable { name: "answer", ty: Some(moved.clone()), is_moved: false });
        }
        let (rest, last) = (self.statements(self.size.statements), self.value(&result).unwrap_or_default());
        self.is_outside = true;
        let [first, second, third, fourth, fallback] =
            [&lent, &moved, &lent, &moved, &result].map(|ty| self.value(ty).expect("it can be given"));
        if has_callback {
            closure = format!("|own, lent| {{ let (a, b) = (show(&own), show(lent)); *lent = {third}; {fourth} }}");
        }
        let [lent, moved, result] = [lent, moved, result].map(|ty| ty.written());
        let entry = format!(
            "pub fn run(mut a: u32, mut b: u32, lent: &mut {lent}, mut moved: {moved}, {callback}) -> {result} {{\n\
             {start}{call}{rest}return {last};\n{fallback}\n}}\n"
        );
        let caller = format!(
            "pub fn call(a: u32, b: u32) {{ use {{crate::harness::*, unit::*}}; let mut lent = Shown::<{lent}>({first}); \
             show(&run(a, b, &mut lent.0, {second}, {closure})); }}\n"
        );
        (entry, caller)
    }

    fn statements(&mut self, count: usize) -> String {
        (0..count).filter_map(|_| self.choose("s", None)).map(|line| line + "\n").collect()
    }

    fn value(&mut self, ty: &Ty) -> Option<String> {
        match ty.head.name {
            _ if self.is_outside => self.choose("given", Some(ty)),
            "u32" => self.choose("n", None),
            _ if self.depth < self.size.depth && self.random.chance(45) => self.choose("value", Some(ty)),
            _ => self.choose("new", Some(ty)),
        }
    }

    /// A template of a section, filled in. With no type, it takes that of a variable or of the program.
    fn choose(&mut self, name: &str, wanted: Option<&Ty>) -> Option<String> {
        (0..if self.depth < 3 * self.size.depth + 4 { 8 } else { 0 }).find_map(|_| {
            let known = self.scope.variables.iter().filter(|own| !own.is_moved).filter_map(|own| own.ty.clone());
            let known = self.random.recent(known.collect()).filter(|_| self.random.chance(60));
            let ty = wanted.cloned().or(known).or_else(|| self.random.recent(self.types.clone()))?;
            let names = [format!("{name} end"), format!("{name} {}", ty.head.name), name.to_owned()];
            let mut sections = names.iter().skip(usize::from(self.depth < self.size.depth)).map(|name| section(name));
            let (template, before) = (self.random.weighted(sections.find(|own| !own.is_empty())?), self.scope.clone());
            let is_statement = name == "s" || name == "on";
            // A template that only leads to another section is no deeper.
            let step = usize::from(template.contains([' ', '(']));
            self.depth += step;
            let filled = self.fill(template, ty, is_statement && (step == 0 || template.ends_with("$!")));
            self.depth -= step;
            if filled.is_none() {
                self.scope = before;
            }
            filled
        })
    }

    /// `declares`: its variables stay in scope after it.
    fn fill(&mut self, template: &'static str, ty: Ty, declares: bool) -> Option<String> {
        let mut filling = Filling { ty, place: None, declared: Vec::new(), outer: self.scope.clone() };
        let (mut text, mut rest) = (String::new(), template);
        while let Some(at) = rest.find(['$', '@']) {
            let (sign, after) = (&rest[at..=at], &rest[at + 1..]);
            let word = after.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(after.len());
            let len = if sign == "$" { word.max(1) } else { 3 * usize::from(after[1..].starts_with(':')) };
            text += &rest[..at];
            text += &match sign {
                "$" => self.hole(&after[..len], &mut filling)?,
                _ if len == 0 => sign.to_owned(),
                _ => self.declare(&after[..1], &after[2..3], &mut filling),
            };
            rest = &after[len..];
        }
        if !declares {
            self.leave(&filling.outer);
        }
        Some((text + rest).replace('§', "$"))
    }

    fn leave(&mut self, outer: &Scope) {
        let mut variables = std::mem::take(&mut self.scope.variables);
        variables.truncate(outer.variables.len());
        self.scope = Scope { variables, ..outer.clone() };
    }

    fn declare(&mut self, kind: &str, name: &'static str, filling: &mut Filling) -> String {
        let (ty, names) = match kind {
            "f" => (None, "f g"),
            "n" => (Some(Ty::number()), "x y z w"),
            "t" => (Some(filling.ty.clone()), "x y z u v w"),
            _ => (Some(filling.ty.args[usize::from(kind == "1")].clone()), "x y z u v w"),
        };
        let name = if name == "?" { self.random.word(names) } else { name };
        filling.declared.push(Variable { name, ty, is_moved: false });
        format!("mut {name}")
    }

    /// The variables that no later one hides.
    fn visible(&self) -> impl Iterator<Item = (usize, &Variable)> {
        let all = &self.scope.variables;
        let is_hidden = |at: usize| all[at + 1..].iter().any(|later| later.name == all[at].name);
        all.iter().enumerate().filter(move |(at, own)| !own.is_moved && !is_hidden(*at))
    }

    fn place(&mut self, ty: &Ty) -> Option<(usize, String)> {
        let each = self.visible().flat_map(|(at, own)| {
            let places = own.ty.iter().flat_map(|whole| whole.places(own.name.to_owned()));
            places.filter(|(_, part)| *part == ty).map(move |(place, _)| (at, place))
        });
        self.random.recent(each.collect())
    }

    fn hole(&mut self, name: &str, filling: &mut Filling) -> Option<String> {
        let ty = filling.ty.clone();
        Some(match name {
            "t" => ty.written(),
            "t0" => ty.args[0].written(),
            "v" => self.value(&ty)?,
            "0" | "1" => self.value(&ty.args[usize::from(name == "1")])?,
            "p" | "m" => {
                let (at, place) = filling.place.clone().or_else(|| self.place(&ty))?;
                if name == "m" && !ty.is_copy() {
                    (at >= self.scope.first_movable && !place.contains("lent")).then_some(())?;
                    self.scope.variables[at].is_moved = true;
                }
                filling.place.insert((at, place)).1.clone()
            }
            "x" => self.place(&Ty::number())?.1,
            "f" => {
                let closures = self.visible().filter(|(_, own)| own.ty.is_none()).map(|(_, own)| own.name.to_owned());
                self.random.recent(self.functions.iter().cloned().chain(closures).collect())?
            }
            "k" => format!("{}u32", self.random.below(9)),
            "id" => {
                self.last_id += 1;
                self.last_id.to_string()
            }
            "name" => filling.declared.last()?.name.to_owned(),
            "block" => {
                let count = self.random.between(1, 2);
                format!("\n{}", self.statements(count))
            }
            "return" => self.value(&self.scope.result.clone()?)?,
            "break" => self.scope.in_loop.then(|| self.random.word("break continue"))?.to_owned(),
            "!" | "." | "loop" | "fn" | "once" => self.change_scope(name, filling),
            _ => self.choose(name, None)?,
        })
    }

    fn change_scope(&mut self, how: &str, filling: &mut Filling) -> String {
        let outside = filling.outer.variables.len();
        match how {
            "!" => self.scope.variables.append(&mut filling.declared),
            "." => self.leave(&filling.outer),
            "loop" => (self.scope.first_movable, self.scope.in_loop) = (outside, true),
            "fn" => (self.scope.first_movable, self.scope.in_loop, self.scope.result) = (outside, false, None),
            _ => (self.scope.in_loop, self.scope.result) = (false, None),
        }
        String::new()
    }
}
