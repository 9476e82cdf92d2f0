//@ expect: runs
// Names, fragments and rules of a `macro_rules!` mean what they do to rustc, in plain Rust too.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    fn helper(x: u32) -> u32 { x + 1 }
    macro_rules! call { ($e:expr) => { helper($e) } }
    macro_rules! bind { ($e:expr) => {{ let helper = 5; helper + $e }} }
    macro_rules! positive { ($e:expr) => {{ let v = $e; assert!(v > 0, "{v} is not positive",); v }} }
    pub fn variables() -> [u32; 3] {
        let first = bind!(helper(1));
        let helper = 3;
        [first, call!(helper), positive!(1) + positive!(2)]
    }

    macro_rules! items {
        ($a:ident, $l:literal) => {
            #[plain]
            pub fn plain($a: i32) -> [i32; 2] { let x = 2; [$a + x, $l.abs()] }
            pub enum E { A = { let $a = 10; let x = 2; $a + x }, B = $l.abs() as isize }
        };
    }
    items!(x, -5i32);

    struct W<T>(T);
    struct R { ok: bool }
    impl R { fn is_ok(&self) -> bool { self.ok } }
    macro_rules! less { ($a:expr, $t:ty) => { $a as $t < 3 } }
    macro_rules! make { ($p:path) => { $p(true) } }
    macro_rules! test { ($e:expr) => { if $e { true } else { false } } }
    macro_rules! copied { ($p:pat, $x:ident) => {{ let &$p = &false; $x = true; $x }} }
    pub fn fragments() -> [bool; 4] {
        [less!(1u8, usize), make!(W<bool>).0, test!(R { ok: true }.is_ok()), copied!(mut x, x)]
    }

    macro_rules! commas { ($($k:literal $(,)?),*) => { true }; ($($t:tt)*) => { false } }
    macro_rules! is_value { ($l:literal) => { true }; ($e:expr) => { true }; ($t:tt) => { false } }
    macro_rules! of_type { ($t:ty) => { is_value!($t) } }
    macro_rules! of_pattern { ($p:pat) => { is_value!($p) } }
    macro_rules! shown { ($a:ident) => { stringify!($a+1) } }
    macro_rules! count { () => { 0 }; ($a:tt $($t:tt)*) => { 1 + count!($($t)*) } }
    pub fn no_path() -> u8 { count!(x::y) }
    pub fn rules() -> ([bool; 3], &'static str) {
        ([commas!(1, 2), of_type!(u8), of_pattern!(1)], shown!(q))
    }
}

fn main() {
    assert_eq!(m::variables(), [7, 4, 3]);
    assert_eq!((m::plain(10), m::E::A as u8, m::E::B as u8), ([12, 5], 12, 5));
    assert_eq!(m::fragments(), [true; 4]);
    assert_eq!(m::no_path(), 3);
    assert_eq!(m::rules(), ([true, false, false], "q + 1"));
}
