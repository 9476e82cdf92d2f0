//@ expect: traps
// Plain Rust writes a private field through a macro whose path another macro has matched.
macro_rules! poke {
    ($ring:expr) => {
        $ring.at = 17
    };
}

macro_rules! unit {
    ($called:path) => {
        #[stipula::contracts]
        pub mod m {
            pub struct Ring {
                bytes: [u8; 8],
                at: usize,
            }
            pub fn new() -> Ring {
                Ring { bytes: [1; 8], at: 0 }
            }
            pub fn get(ring: &Ring) -> u8 {
                ring.bytes[ring.at]
            }
            #[plain]
            pub fn spoil(ring: &mut Ring) {
                $called!(ring)
            }
        }
    };
}

unit!(poke);

fn main() {
    let mut ring = m::new();
    m::spoil(&mut ring);
    m::get(&ring);
}
