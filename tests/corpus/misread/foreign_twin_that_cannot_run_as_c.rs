//@ expect: agrees
// A foreign function with a contract has a signature that cannot cross, and so runs "as Rust".
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub struct Conv {
        pub byte: u8,
        pub o: Option<bool>,
    }
    unsafe extern "C" {
        #[ensures(*result < 8)]
        pub safe fn first_of(c: &Conv) -> &u8;
    }
    pub fn make2<T>(c: &Conv, _: T) -> Ring {
        Ring { buf: [0; 8], at: *first_of(c) as usize }
    }
}
#[unsafe(no_mangle)]
extern "C" fn first_of(c: &u8) -> &u8 {
    c
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make2(&m::Conv { byte: 9, o: None }, ()).get()).is_err());
}
