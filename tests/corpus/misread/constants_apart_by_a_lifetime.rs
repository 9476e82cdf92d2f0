//@ expect: error
// Two bounds differ only in a lifetime, and each has a constant of its own.
#[stipula::contracts]
pub mod m {
    pub trait Limit<A> {
        const N: usize;
    }

    pub fn pick<T: Limit<fn(&u8)> + Limit<fn(&'static u8)>>(bytes: &[u8; 4]) -> u8 {
        if <T as Limit<fn(&u8)>>::N < 4 { bytes[<T as Limit<fn(&'static u8)>>::N] } else { 0 } //~ ERROR
    }
}

fn main() {}
