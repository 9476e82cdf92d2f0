//@ expect: runs
// Each kind of item is confirmed where a block's glob could hide it, and plain Rust keeps a macro's variables apart.
#[stipula::contracts]
pub mod m {
    const K: u8 = 1;
    struct S(u8);
    enum E { A }
    use E::A as B;
    mod a {
        pub(super) fn g() -> u8 { use core::cmp::*; max(super::K, 0) }
    }
    pub fn f() -> u8 {
        use core::cmp::*;
        let (S(x), B): (S, E) = (S(K), E::A);
        max(x, 0) + a::g()
    }

    macro_rules! shown {
        ($t:ident { $($field:ident),* }) => {
            pub struct $t { $(pub $field: u8),* }
            impl core::fmt::Display for $t {
                fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    let ($t { $($field),* }, n) = (self, 7);
                    $(write!(f, "{n}:{} ", $field)?;)*
                    Ok(())
                }
            }
        };
    }
    shown!(P { f, n });
}

fn main() {
    assert_eq!(m::f(), 2);
    assert_eq!(m::P { f: 1, n: 2 }.to_string(), "7:1 7:2 ");
}
