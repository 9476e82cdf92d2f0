//@ expect: runs
// Rust that is not read calls a private function, whose own callers never make it overflow.
macro_rules! call_add {
    ($x:expr) => {
        add($x)
    };
}

macro_rules! unit {
    ($name:ident { $($items:tt)* }) => {
        #[stipula::contracts]
        pub mod $name {
            fn add(x: u8) -> u8 {
                x + 200
            }
            pub fn small() -> u8 {
                add(1)
            }
            $($items)*
        }
    };
}

unit!(by_a_macro_from_outside {
    #[plain]
    pub fn call(x: u8) -> u8 {
        call_add!(x)
    }
});

unit!(by_a_generic_constant {
    pub struct Of<T>(pub T);
    impl<T> Of<T> {
        pub const CALL: fn(u8) -> u8 = add;
    }
});

unit!(by_a_closure_in_a_constant {
    pub const CALL: fn(u8) -> u8 = |x| add(x);
    pub static OWN: fn(u8) -> u8 = |x| x + 200;
});

unit!(by_an_impl_in_a_length {
    pub struct Caller;
    pub fn len() -> usize {
        let bytes: [u8; {
            impl Caller {
                pub fn call(x: u8) -> u8 {
                    add(x)
                }
            }
            1
        }] = [0];
        bytes.len()
    }
});

fn main() {
    let calls = [
        by_a_macro_from_outside::call,
        by_a_generic_constant::Of::<String>::CALL,
        by_a_closure_in_a_constant::CALL,
        by_a_closure_in_a_constant::OWN,
        by_an_impl_in_a_length::Caller::call,
    ];
    for call in calls {
        assert_eq!(call(5), 205);
        assert!(std::panic::catch_unwind(|| call(99)).is_err());
    }
}
