//@ expect: runs
// A clause may read a field of a packed struct.
#[stipula::contracts]
pub mod m {
    #[repr(C, packed)]
    #[derive(Clone, Copy)]
    pub struct H {
        pub kind: u8,
        pub len: u32,
    }
    pub fn f() -> u32 {
        let mut h = H { kind: 0, len: 0 };
        #[invariant(h.len <= 5)]
        while h.len < 5 {
            h.len += 1;
        }
        claim!(h.len == 5);
        h.len
    }
}
fn main() {
    m::f();
}
