//@ expect: runs
// Checked Rust borrows no field of a packed struct.
#[stipula::contracts]
pub mod m {
    #[repr(C, packed)]
    pub struct P {
        pub a: u8,
        pub n: u32,
    }
    pub fn bump(p: &mut P) {
        p.n += 1;
    }
}
fn main() {
    let mut p = m::P { a: 0, n: 1 };
    m::bump(&mut p);
    assert!({ p.n } == 2);
}
