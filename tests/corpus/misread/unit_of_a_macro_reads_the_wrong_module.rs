//@ expect: agrees
// A unit that a macro writes twice has, each time, the outside alias beside the call (a refusal would be sound too).
type Block = [u8; 4];
macro_rules! unit {
    () => {
        #[stipula::contracts]
        pub mod m {
            #[plain]
            fn g() -> super::Block {
                [1; _]
            }
            pub fn f() -> usize {
                let mut n = 0;
                for _ in g() {
                    n += 1
                }
                n
            }
        }
    };
}
unit!();
mod wide {
    type Block = [u8; 64];
    unit!();
}
fn main() {
    assert_eq!((m::f(), wide::m::f()), (4, 64));
}
