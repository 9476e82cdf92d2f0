//@ expect: runs
// What a macro has matched stays one expression or pattern, and a block that it gives does not end the statement.
#[stipula::contracts]
pub mod m {
    macro_rules! times_five { ($e:expr) => { $e * 5 }; }
    macro_rules! call { ($e:expr) => { $e() }; }
    macro_rules! block { ($e:expr) => {{ $e }}; }
    macro_rules! named { ($value:expr, $p:pat) => { match $value { k @ $p => k, _ => 7 } }; }

    struct S {
        g: fn() -> i64,
    }

    impl S {
        fn g(&self) -> i64 {
            1
        }
    }

    #[ensures(result == 10)]
    pub fn ten() -> i64 {
        times_five!(1 + 1)
    }

    pub fn field_and_method() -> (i64, i64) {
        let s = S { g: || 2 };
        (call!(s.g), s.g())
    }

    pub fn next(x: i64) -> i64 {
        block!(named!(x, 0 | 5)) + 1
    }

    pub mod inner {
        use super::*;

        pub fn is_on(#[cfg(any())] unused: u8) -> bool {
            let second = |#[cfg(any())] first: bool, second: bool| second;
            second(cfg!(all())) && cfg_select! { any() => false, _ => ten() == 10 }
        }
    }
}

fn main() {
    assert_eq!((m::ten(), m::field_and_method(), m::next(5), m::next(4)), (10, (2, 1), 6, 8));
    assert!(m::inner::is_on());
}
