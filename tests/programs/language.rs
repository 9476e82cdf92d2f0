//! The front end's programs, through the macro and the C; and what shows only inside rustc.

include!("../../frontend/tests/programs/block.rs");
include!("../../frontend/tests/programs/clauses.rs");
include!("../../frontend/tests/programs/inference.rs");
include!("../../frontend/tests/programs/names.rs");
include!("../../frontend/tests/programs/patterns.rs");
include!("../../frontend/tests/programs/protocol.rs");
include!("../../frontend/tests/programs/traits.rs");

/// The caller's variable and label are spelled as the macro's own, and are others all the same.
macro_rules! scaled {
    ($name:ident, $ty:ty, $x:ident, $label:lifetime, $value:expr) => {
        #[cfg(not(miri))]
        #[stipula::contracts]
        #[cfg(not(doc))]
        #[ensures(result >= $x)]
        fn $name($x: $ty) -> $ty {
            let mut factor = 3;
            $label: loop {
                'once: loop {
                    if factor > 0 {
                        break $label;
                    }
                    break 'once;
                }
                factor = 0;
                break;
            }
            factor * $value
        }
    };
}
scaled!(triple_next, u32, factor, 'once, factor + 1);

fn main() {
    block::run();
    clauses::run();
    inference::run();
    names::run();
    patterns::run();
    protocol::run();
    traits::run();
    assert_eq!(triple_next(10), 33);
}
