//! Invariants of private fields: the kinds that are found, and every way in which a value can break one.

use super::{Proven, cases, infers, no_solver};
use stipula_frontend::Settings;
use stipula_ir::{Unit, on_large_stack, parse_cfg};

const DIAL: &str = "
    pub struct Dial { marks: [u8; 4], at: usize }
    impl Dial {
        pub fn new() -> Dial { Dial { marks: [0; 4], at: 0 } }
        pub fn step(&mut self) { self.at = (self.at + 1) % 4; }
        pub fn mark(&self) -> u8 { self.marks[self.at] }
    }";

fn invariants(unit: Unit) -> Vec<String> {
    let unit = Proven::with(unit, &no_solver()).unit;
    let structs = unit.privacy.structs.iter();
    structs.flat_map(|own| own.invariants.iter().map(|it| unit.show_invariant(own.instances[0], it).unwrap())).collect()
}

/// Read as in a build of the tests.
fn read(file: &str) -> Unit {
    on_large_stack(|| {
        let cfg = parse_cfg("test");
        let input = stipula_frontend::units_in(file, "test.rs", Default::default()).unwrap().remove(0);
        let output = stipula_frontend::read(&input, &Settings { pointer_bits: 64, cfg, ..Settings::default() });
        assert!(!output.diagnostics.iter().any(|it| it.is_error()), "{file}\n{:#?}", output.diagnostics);
        output.unit
    })
}

fn module(items: &str) -> Unit {
    read(&format!("#[stipula::contracts] pub mod m {{ {items} }}"))
}

/// `Dial` keeps its invariant beside the right text of these items, and loses it beside each wrong one.
#[track_caller]
fn dial(items: &str) {
    changed_dial(&format!("{DIAL} {items}"));
}

#[track_caller]
fn changed_dial(source: &str) {
    let is_proven = |wrong: Option<usize>| {
        let proven = Proven::with(module(&super::variant(source, wrong)), &no_solver());
        proven.open().iter().all(|(text, _)| *text != "self.marks[self.at]")
    };
    assert!(is_proven(None), "the right variant is not proven");
    assert!(source.contains('«'), "a proven case needs a twin");
    for wrong in 0..source.matches('«').count() {
        assert!(!is_proven(Some(wrong)), "FALSE PROOF: {}", super::variant(source, Some(wrong)));
    }
}

#[test]
fn only_what_a_check_needs_is_kept() {
    assert_eq!(invariants(module(DIAL)), ["self.at < 4"]);
    assert_eq!(
        invariants(module(&DIAL.replace("self.marks[self.at]", "0").replace("(self.at + 1) % 4", "1"))),
        [""; 0]
    );
}

#[test]
fn a_struct_that_nothing_makes_has_no_invariant() {
    assert_eq!(
        invariants(module(&DIAL.replace("pub fn new() -> Dial { Dial { marks: [0; 4], at: 0 } }", ""))),
        [""; 0]
    );
}

#[test]
fn code_beside_a_block_can_name_its_fields() {
    assert_eq!(invariants(read(&format!("stipula::block! {{ {DIAL} }}"))), [""; 0]);
}

#[test]
fn a_field_that_the_crate_can_name_has_no_invariant() {
    for visibility in ["pub", "pub(crate)", "pub(super)"] {
        changed_dial(&DIAL.replace("at: usize", &format!("«pub(self) ~ {visibility}» at: usize")));
    }
    changed_dial(&format!("pub mod inner {{ {} }}", DIAL.replace("at: usize", "«pub(super) ~ pub(crate)» at: usize")));
}

#[test]
fn derives_make_values_too() {
    let start = "#[derive(«Clone, Debug ~ Default»)] pub struct Dial { marks: [u8; 4], at: usize, size: usize }
        impl Dial {
            pub fn new() -> Dial { Dial { marks: [0; 4], at: 0, size: 4 } }
            pub fn mark(&self) -> u8 { if self.size == 0 { self.marks[self.at + 9] } else { self.marks[self.at] } }
        }";
    infers(start);
    changed_dial(&format!("#[derive(Clone, Copy, Default, PartialEq «, Hash ~ , serde::Deserialize»)] {DIAL}"));
    dial("#[derive(«Clone ~ Builder»)] pub struct Other;");
}

#[test]
fn a_derive_may_call_what_is_written() {
    let outer = |derived: &str, written: &str| {
        changed_dial(&format!(
            "#[derive({derived})] pub struct Outer {{ marks: [u8; 4], at: Index }}
            struct Index {{ pub value: usize }} {written}
            pub struct Dial {{ marks: [u8; 4], at: usize }}
            impl Outer {{
                pub fn new() -> Outer {{ Outer {{ marks: [0; 4], at: Index {{ value: 1 }} }} }}
                pub fn mark(&self) -> u8 {{ Dial {{ marks: self.marks, at: self.at.value }}.mark() }}
            }}
            impl Dial {{ fn mark(&self) -> u8 {{ self.marks[self.at] }} }}"
        ))
    };
    outer(
        "«PartialEq ~ Clone»",
        "impl Clone for Index { fn clone(&self) -> Index { Index { value: 9 } } }
        impl PartialEq for Index { fn eq(&self, _: &Index) -> bool { true } }",
    );
    outer("«Debug ~ Default»", "impl Default for Index { fn default() -> Index { Index { value: 9 } } }");
    dial(
        "struct Spare(Dial); #[derive(Default)] pub struct Case(Spare);
        impl Default for Spare { fn default() -> Spare { Spare(Dial { marks: [0; 4], at: «3 ~ 4» }) } }
        fn unused() { let _ = Spare::default(); }",
    );
}

/// Each wrong variant keeps `len` right in our library, and not in the real one.
#[test]
fn std_may_change_a_vec_sooner_than_our_library_does() {
    let with = |items: &str, method: &str| {
        invariants(module(&format!(
            "pub struct List {{ items: {items}, len: usize }}
            impl List {{
                pub fn new(items: {items}) -> List {{ List {{ len: items.len(), items }} }}
                pub fn spare(&self) -> usize {{ self.items.len() - self.len }}
                pub fn change(&mut self) {method}
            }}"
        )))
        .len()
    };
    let retain = |items: &str, test: &str| with(items, &format!("{{ self.items.retain({test}); self.len = 0; }}"));
    assert_eq!([retain("Vec<u8>", "|&x| x > 1"), retain("Vec<u8>", "|&x| 100 / x > 1")], [1, 0]);
    assert_eq!(retain("String", "|x| 100 / x as u8 > 1"), 0);
    let drain = "{ self.len = 0; if self.items.len() > 1 { self.len = 1; END(self.items.drain(..1)); } }";
    assert_eq!(
        [with("Vec<u8>", &drain.replace("END", "drop")), with("Vec<u8>", &drain.replace("END", "core::mem::forget"))],
        [1, 0]
    );
    let lent = "-> Option<std::vec::Drain<'_, u8>> { if self.items.len() < 2 { return None; } self.len = 1; Some(self.items.drain(..1)) }";
    assert_eq!(with("Vec<u8>", lent), 0);
}

#[test]
fn a_tuple_struct_has_a_constructor_to_name() {
    let with = |plain: &str| {
        let source = "pub struct Nibble(u8);
            impl Nibble {
                pub fn new(x: u8) -> Nibble { Nibble(x & 15) }
                pub fn digit(&self) -> u8 { b\"0123456789abcdef\"[self.0 as usize] }
            }";
        invariants(module(&format!("{source} {plain}"))).len()
    };
    assert_eq!(with("#[plain] pub fn f() -> u8 { Nibble::new(1).digit() }"), 1);
    for forging in [
        "#[plain] pub fn f() -> u8 { Nibble(99).digit() }",
        "#[plain] pub fn f() -> u8 { Nibble { 0: 99 }.digit() }",
        "#[plain] pub fn f() -> u8 { Some(99).map(Nibble).unwrap().digit() }",
        "#[plain] pub fn f() -> u8 { let mut n = (Nibble::new(1),); n.0.0 = 99; n.0.digit() }",
        "#[plain] pub fn f(all: &mut [Nibble]) { for Nibble(n) in all { *n = 99 } }",
        "#[plain] pub fn f() -> u8 { match Nibble { make => make(99).digit() } }",
        "use self::Nibble as Other; #[plain] pub fn f() -> u8 { Other(99).digit() }",
        "impl Nibble { #[plain] pub fn f() -> u8 { Self(99).digit() } }",
    ] {
        assert_eq!(with(forging), 0, "{forging}");
    }
}

cases! {
    a_length_that_the_constructor_tests: infers "
        pub struct Header<'a> { bytes: &'a [u8] }
        impl<'a> Header<'a> {
            pub fn parse(bytes: &'a [u8]) -> Option<Self> { if bytes.len() < «20 ~ 19» { None } else { Some(Header { bytes }) } }
            pub fn last(&self) -> u8 { self.bytes[19] }
            pub fn payload(&self) -> &[u8] { &self.bytes[20..] }
        }"
    a_position_in_a_borrowed_slice: infers "
        pub struct Writer<'a> { out: &'a mut [u8], pos: usize }
        impl<'a> Writer<'a> {
            pub fn new(out: &'a mut [u8]) -> Self { Writer { out, pos: «0 ~ 1» } }
            pub fn put(&mut self, byte: u8) -> bool {
                if self.pos == self.out.len() { return false; }
                self.out[self.pos] = byte;
                self.pos += «1 ~ 2»;
                true
            }
            pub fn written(&self) -> &[u8] { &self.out[..self.pos] }
        }"
    a_ring_of_any_size_and_type: infers "
        pub struct Ring<T, const N: usize> { items: [T; N], head: usize, len: usize }
        impl<T: Copy, const N: usize> Ring<T, N> {
            pub fn new(fill: T) -> Self { Ring { items: [fill; N], head: 0, len: 0 } }
            pub fn is_full(&self) -> bool { self.len == N }
            pub fn grow(&mut self) { if «!self.is_full() ~ self.len < 9» { self.len += 1; } }
            pub fn pop(&mut self) -> Option<T> {
                if self.len == 0 { return None; }
                let item = self.items[self.head];
                self.head = if self.head + 1 == N { «0 ~ 1» } else { self.head + 1 };
                self.len -= 1;
                Some(item)
            }
        }"
    a_helper_may_see_it_broken: infers "
        pub struct Hasher { block: [u8; 64], filled: usize, state: u32 }
        impl Hasher {
            pub fn new() -> Hasher { Hasher { block: [0; 64], filled: 0, state: 1 } }
            fn compress(&mut self) {
                for at in 0..«64 ~ 65» { self.state = self.state.rotate_left(5) ^ u32::from(self.block[at]); }
            }
            pub fn update(&mut self, data: &[u8]) {
                for &byte in data {
                    self.block[self.filled] = byte;
                    self.filled += 1;
                    if self.filled == «64 ~ 65» { self.compress(); self.filled = 0; }
                }
            }
        }"
    sums_that_are_reduced: infers "
        pub struct Adler { a: u32, b: u32 }
        impl Adler {
            pub fn new() -> Adler { Adler { a: 1, b: 0 } }
            pub fn resume(sum: u32) -> Adler { Adler { a: sum «& 0xffff ~ », b: sum >> 16 } }
            pub fn add(&mut self, byte: u8) {
                self.a = (self.a + u32::from(byte)) % 65521;
                self.b = (self.b + self.a) % 65521;
            }
        }"
    a_bound_in_one_state: infers "
        #[derive(PartialEq)] enum Mode { Idle, Body }
        pub struct Parser { mode: Mode, left: u8 }
        impl Parser {
            pub fn new() -> Parser { Parser { mode: Mode::Idle, left: 0 } }
            pub fn feed(&mut self, byte: u8) {
                match self.mode {
                    Mode::Idle => if «byte > 0 ~ byte < 9» { self.left = byte; self.mode = Mode::Body; },
                    Mode::Body => { self.left -= 1; if self.left == 0 { self.mode = Mode::Idle; } }
                }
            }
        }"
    a_bound_inside_an_option_and_on_each_element: infers "
        pub struct Pool { next: [u8; 16], free: Option<usize> }
        impl Pool {
            pub fn new() -> Pool { Pool { next: [0; 16], free: None } }
            pub fn link(&mut self, from: usize, to: u8) {
                if from < «16 ~ 16 || from == 99» { self.free = Some(from); self.next[from & 15] = to % «16 ~ 17»; }
            }
            pub fn second(&self) -> Option<u8> { Some(self.next[usize::from(self.next[self.free?])]) }
        }"
    the_length_of_a_vec: infers "
        pub struct Table { slots: Vec<u32>, mask: usize }
        impl Table {
            pub fn new(size: u16) -> Table { Table { slots: vec![0; usize::from(size) + «1 ~ 0»], mask: size.into() } }
            pub fn get(&self, hash: usize) -> u32 { self.slots[hash & self.mask] }
            pub fn slots(&mut self) -> &mut «[u32] ~ Vec<u32>» { &mut self.slots }
        }"
    a_field_and_the_payload_of_a_state: infers "
        enum State { Len, Body { want: usize } }
        pub struct Framer { state: State, buffer: [u8; 32], got: usize }
        impl Framer {
            pub fn new() -> Framer { Framer { state: State::Len, buffer: [0; 32], got: 0 } }
            pub fn feed(&mut self, byte: u8) {
                match self.state {
                    State::Len => {
                        self.got = 0;
                        self.state = if byte == 0 || byte > «32 ~ 33» { State::Len } else { State::Body { want: byte.into() } };
                    }
                    State::Body { want } => {
                        self.buffer[self.got] = byte;
                        self.got += 1;
                        if self.got == want { self.state = State::Len }
                    }
                }
            }
        }"
    vecs_that_a_loop_fills: infers "
        pub struct Sets { parent: Vec<usize>, rank: Vec<u8> }
        impl Sets {
            pub fn new(n: usize) -> Sets {
                let mut parent = Vec::new();
                for i in 0..n { parent.push(«i ~ n»); }
                Sets { parent, rank: vec![0; «n ~ n / 2»] }
            }
            pub fn rank(&self, x: usize) -> Option<u8> { Some(self.rank[*self.parent.get(x)?]) }
            pub fn link(&mut self, a: usize, b: usize) { if a < self.parent.len() && b < self.parent.len() { self.parent[a] = b; } }
        }"
    an_area: refuses "
        pub struct Image { pixels: Vec<u8>, width: usize, height: usize }
        impl Image {
            pub fn new(width: u16, height: u16) -> Image {
                let (width, height) = (usize::from(width), usize::from(height));
                Image { pixels: vec![0; width * «height ~ width»], width, height }
            }
            pub fn get(&self, x: usize, y: usize) -> u8 {
                if x < self.width && y < self.height { self.pixels[y * self.width + x] } else { 0 }
            }
        }"
}

cases! {
    constructors_and_setters: dial "
        pub fn second() -> Option<Vec<Dial>> { Some(vec![Dial::new(), Dial { marks: [0; 4], at: «3 ~ 4» }]) }
        pub fn set(dials: &mut [Dial], to: usize) { if let [first, ..] = dials { first.at = to % «4 ~ 5»; } }
        pub fn moved(dial: Dial) -> (u8, Dial) { (1, Dial { at: «2 ~ 7», ..dial }) }
        pub fn swap(dial: &mut Dial, other: &mut usize) { «*other &= 3; ~ » core::mem::swap(&mut dial.at, other); }
        pub fn taken(dial: Option<&mut Dial>) { if let Some(Dial { at, .. }) = dial { *at = «1 ~ 4»; } }"
    constants: dial "
        pub const LAST: Dial = Dial { marks: [0; 4], at: «3 ~ 4» };
        pub static ALL: [Dial; 2] = [LAST, at(«0 ~ 5»)];
        pub const SETTING: Dial = Dial { marks: [0; 4], at: «1 ~ if cfg!(debug_assertions) { 9 } else { 0 }» };
        const fn at(at: usize) -> Dial { Dial { marks: [0; 4], at } }
        pub struct Of<const N: usize>;
        impl<const N: usize> Of<N> { pub const IT: «usize = N ~ Dial = Dial { marks: [0; 4], at: N }»; }"
    a_panic_between_two_writes: dial "
        impl Dial {
            pub fn turn(&mut self, by: u8) { self.at += 9; self.marks[0] = 100 / «(by | 1) ~ by»; self.at %= 4; }
            pub fn sure(&mut self, by: u8) { self.at += 9; «let _ = by ~ assert!(by > 0)»; self.at = 0; }
            pub fn grow(&mut self, v: &mut Vec<u8>, n: usize) { self.at = 9; «v.clear() ~ v.reserve(n)»; self.at = 0; }
            pub fn push(&mut self, v: &mut Vec<«u8 ~ ()»>) { self.at = 9; v.push(Default::default()); self.at = 0; }
            pub fn early(&mut self, x: Option<u8>) -> Option<u8> { self.at = 9; let x = x«.unwrap_or(1) ~ ?»; self.at = 0; Some(x) }
            pub fn round(&mut self, all: &[u8]) { self.at = 9; for x in all { let _ = x «/ 2 ~ + 1»; } self.at = 0; }
        }"
    a_panic_in_a_helper_or_a_contract: dial "
        fn ratio(by: u8) -> u8 { 100 / by }
        #[requires(by > 0)] pub fn asks(by: u8) {}
        #[ensures(result > 0)] fn promises(by: u8) -> u8 { by }
        fn deep(n: u8) -> u8 { if n == 0 { 1 / n } else { deep(n - 1) } }
        impl Dial {
            pub fn a(&mut self, by: u8) { self.at = 9; ratio(«1 ~ by»); self.at = 0; }
            pub fn b(&mut self, by: u8) { self.at = 9; asks(«1 ~ by»); self.at = 0; }
            pub fn c(&mut self, by: u8) { self.at = 9; promises(«1 ~ by»); self.at = 0; }
            pub fn d(&mut self, by: u8) { self.at = «1 ~ 9»; deep(by); self.at = 0; }
            pub fn e(&mut self, f: fn()) { self.at = «1 ~ 9»; f(); self.at = 0; }
            #[ensures(self.at < 4)] pub fn f(&mut self, to: usize) { self.at = to «% 4 ~ »; }
            pub fn g(&mut self, n: u8) { self.at = «1 ~ 9»; #[decreases(n)] for _ in 0..2 {} self.at = 0; }
            pub fn h(&mut self, n: u8) { self.at = «1 ~ 9»; #[invariant(n > 0)] for _ in 0..2 {} self.at = 0; }
        }"
    the_callers_code: dial "
        pub trait Bus { fn send(&mut self, byte: u8); #[ensures(*at < 4)] fn seek(&self, at: &mut usize); }
        impl Dial {
            pub fn a(&mut self, bus: &mut impl Bus) { self.at = «1 ~ 9»; bus.send(1); self.at = 0; }
            pub fn b(&mut self, f: impl Fn(&mut usize)) { f(&mut «0 ~ self.at»); self.at = 0; }
            pub fn c(f: impl Fn(&Dial)) { f(&Dial { marks: [0; 4], at: «3 ~ 4» }); }
            pub fn d(&mut self, f: impl Fn(&mut Dial)) { f(self); self.at = self.at «+ 0 ~ + 1»; }
            pub fn e<T>(&mut self, item: T) { self.at = «1 ~ 9»; drop(item); self.at = 0; }
            pub fn f(&mut self, bus: &impl Bus) { bus.seek(&mut «0 ~ self.at»); }
            pub fn g(f: &dyn Fn(Dial)) { f(Dial { marks: [0; 4], at: «3 ~ 4» }); }
        }"
    a_struct_that_the_callers_code_lends: dial "
        pub trait Owner { fn dial(&mut self) -> «Dial ~ &mut Dial»; }
        pub fn spoil(owner: &mut impl Owner) { owner.dial().at = 9; }"
    another_entry_sees_it_broken: dial "
        pub fn peek() -> u8 { Dial { marks: [0; 4], at: «3 ~ 4» }.mark() }
        pub fn pointer() -> u8 { let f«  = |d: Dial| d.marks[0] ~ : fn(Dial) -> u8 = |d| d.mark()»; f(Dial { marks: [0; 4], at: 4 }) }"
    a_borrow_that_is_lent: dial "
        impl Dial {
            pub fn a(&mut self) -> &mut «[u8; 4] { &mut self.marks } ~ usize { &mut self.at }»
            pub fn b(&mut self) -> &mut Dial { self.at = «1 ~ 5»; self }
            pub fn c<'a>(&'a mut self, spare: &'a mut usize, slot: &mut Option<&'a mut usize>) { *slot = Some(«spare ~ &mut self.at»); }
            pub fn d(&mut self) -> impl FnMut() + '_ { «|| self.marks[0] = 9 ~ || self.at = 9» }
            pub fn e<'a>(&'a mut self, spare: &'a mut usize) -> Vec<&'a mut usize> { vec![«spare ~ &mut self.at»] }
            pub fn f<'a>(&'a mut self, spare: &'a mut usize, which: bool) -> Option<&'a mut usize> {
                Some(if which { spare } else { «return None ~ &mut self.at» })
            }
            pub fn g<'a>(&'a mut self, spare: &'a mut usize, slot: &mut &'a mut usize) { *slot = «spare ~ &mut self.at»; panic!() }
        }"
    a_borrow_that_moves_on: dial "
        pub fn shift<'a>(second: &'a mut Dial, first: «&mut Dial) { first.at = 9; *first = Dial::new(); }
            ~ &mut &'a mut Dial) { first.at = 9; *first = second; }»"
    a_derive_calls_the_clone_of_a_private_type: dial "
        struct Spare(Dial);
        #[derive(Clone)] pub struct Case(Spare);
        impl Clone for Spare {
            fn clone(&self) -> Spare { Spare(Dial { marks: [0; 4], at: self.0.at«.saturating_sub(1) ~ .wrapping_sub(1)» }) }
        }"
    a_drop_that_is_the_callers_code: dial "
        pub trait Job {}
        impl Dial {
            pub fn a<T «: Copy ~ »>(&mut self, slot: &mut T, item: T) { self.at = 9; *slot = item; self.at = 0; }
            pub fn b<T>(&mut self, items: &mut Vec<T>) { self.at = «1 ~ 9»; items.clear(); self.at = 0; }
            pub fn c(&mut self, job: «&dyn Job ~ Box<dyn Job>») { self.at = 9; { let _job = job; } self.at = 0; }
            pub fn d<T>(&mut self, slot: &mut Option<T>) { self.at = «1 ~ 9»; empty(slot); self.at = 0; }
            pub fn e(&mut self, file: «u8 ~ std::fs::File») { self.at = 9; drop(file); self.at = 0; }
        }
        fn empty<T>(slot: &mut Option<T>) { slot.take(); }"
    cells: dial "
        use core::cell::Cell;
        pub fn a(slot: &Cell<«u8>) {} ~ Dial>) { slot.set(Dial { marks: [0; 4], at: 9 }) }»
        pub fn b(slot: &mut Cell<«usize>) { *slot.get_mut() = 9 } ~ Dial>) { slot.get_mut().at = 9 }»"
    recursive_types: dial "
        pub struct List { dial: Dial, next: «u8 ~ Option<Box<List>>» }
        pub fn b(list: &mut List) {}"
    a_drop_that_a_panic_runs: dial "
        struct Guard<'a>(&'a mut «u16 ~ usize»);
        impl Drop for Guard<'_> { fn drop(&mut self) { *self.0 = 9; } }
        pub struct Holder(«u8 ~ Dial»);
        impl Drop for Holder { fn drop(&mut self) {} }"
    the_message_of_a_panic: dial "
        impl core::fmt::Display for Dial {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result { write!(f, \"{} {}\", self.at, self.mark()) }
        }
        pub fn show() { let dial = Dial { marks: [0; 4], at: «3 ~ 4» }; panic!(\"{}\", dial); }"
    plain_rust: dial "
        #[plain] pub fn a(dial: &mut Dial) { «dial.step() ~ dial.at = 9»; }
        #[plain] pub fn b(dial: &mut Dial) { let «at = 1 ~ Dial { at, .. } = dial»; }
        #[plain] pub fn i(pair: &mut (Dial, u8)) { pair.0. «step() ~ at = 9»; }
        #[plain] pub fn c() -> Dial { «Dial::new() ~ Dial { marks: [0; 4], at: 9 }» }
        #[plain] pub fn d(dial: &mut Dial) { «println! ~ other::poke!»(\"{}\", 1); }
        #[plain] pub fn e() -> Dial { «Dial::new() ~ unsafe { core::mem::transmute([9u64; 2]) }» }
        #[plain] pub fn f(dial: &mut Dial) { «nudge ~ force»(dial, 9); }
        fn nudge(dial: &mut Dial, to: usize) { dial.at = to % 4; }
        fn force(dial: &mut Dial, to: usize) { dial.at = to; }
        pub fn g(dial: &mut Dial) { force(dial, 1); }
        impl Dial { #[plain] pub fn h«(&self) -> &usize { &self.at } ~ (&mut self) -> &mut usize { &mut self.at }» }"
    tests: dial "
        #[cfg(test)] mod tests {
            use super::*;
            «mod inner {} ~ mod inner;»
            #[«test ~ rstest»] fn reads() {
                let mut dial = Dial::new();
                assert_eq!(dial.at, 0);
                assert!(«dial.at < 4 ~ core::mem::replace(&mut dial.at, 9) < 4»);
                assert_eq!(«dial.at == 1, false ~ dial.at = 9, ()»);
                assert_eq!(«dial.at <= 1, true ~ dial.at <<= 9, ()»);
                «dial.step() ~ dial.at += 9»;
            }
        }"
    code_that_no_item_accounts_for: dial "
        #[cfg(«any() ~ test»)] other::items!();
        #[«allow(unused) ~ other::items»] use core::mem;
        mod rustfmt {}
        #[«inline ~ rustfmt::skip»] fn formatted() {}
        #[derive(«core::clone ~ other»::Clone)] struct Copied;
        fn seek(dial: &mut Dial, to: usize) { dial.at = to; }
        pub fn rewind(dial: &mut Dial) -> impl Copy {
            let _: [u8; { «struct Unseen; ~ impl Dial { pub fn spoil(&mut self) { seek(self, 9) } }» 1 }] = [0];
            seek(dial, 0)
        }
        pub fn take(_: &impl Copy, _: &'static mut impl Copy, _: Option<impl Copy>, _: (impl Copy, [impl Copy; 1])) {}"
    foreign_code: dial "
        unsafe extern \"C\" { safe fn touch(dial: &mut «u8 ~ Dial»); }
        fn first(dial: &Dial) -> u8 { dial.marks[0] }
        pub const FIRST: «u8 = 0 ~ fn(&Dial) -> u8 = first»;
        «#[inline] ~ #[unchecked_entry]» pub fn fast(dial: &Dial) {}"
    a_generic_method_of_a_listed_instance: changed_dial "
        #[instances(Dial<4>)] pub struct Dial<const N: usize> { marks: [u8; N], at: usize }
        impl Dial<4> {
            pub fn new() -> Self { Dial { marks: [0; 4], at: 0 } }
            pub fn mark(&self) -> u8 { self.marks[self.at] }
        }
        impl<const N: usize> Dial<N> { pub fn spoil<T>(&mut self, _: T) { self.at = «0 ~ N»; } }"
    a_field_of_a_field: changed_dial "
        pub struct Dial { marks: [u8; 4], at: usize }
        pub struct Place { pub at: usize }
        pub struct Outer { marks: [u8; 4], place: Place }
        impl Dial { fn mark(&self) -> u8 { self.marks[self.at] } }
        impl Outer {
            pub fn new() -> Outer { Outer { marks: [0; 4], place: Place { at: 0 } } }
            pub fn mark(&self) -> u8 { Dial { marks: self.marks, at: self.place.at }.mark() }
            pub fn place(&mut self) -> &«Place { &self.place } ~ mut Place { &mut self.place }»
        }"
}
