//@ expect: runs
// `size_of` and `align_of` give what they do in plain Rust.
#[stipula::contracts]
#[allow(warnings)]
pub mod m {
    #[repr(C)]
    pub struct Padded(u8, u32, u8);
    #[repr(C, packed)]
    pub struct Packed(u8, u64);
    #[repr(C, packed(2))]
    pub struct Halved(u8, u32);
    #[repr(align(16))]
    pub struct Line(u8);
    pub struct Tight(u32, u16, u8);
    #[repr(u16)]
    pub enum Wide {
        A,
    }
    pub enum Small {
        A,
        B,
    }
    pub fn sizes() -> [usize; 10] {
        [
            size_of::<Padded>(),
            size_of::<Packed>(),
            size_of::<Halved>(),
            size_of::<[Line; 2]>(),
            size_of::<Tight>(),
            size_of::<Wide>(),
            size_of::<Small>(),
            size_of::<(u8, u16)>(),
            size_of::<Option<&u8>>(),
            size_of::<Box<str>>(),
        ]
    }
    pub fn alignments() -> [usize; 4] {
        [align_of::<Padded>(), align_of::<Packed>(), align_of::<Halved>(), align_of_val(&Line(0))]
    }
}
fn main() {
    assert_eq!(m::sizes(), [12, 9, 6, 32, 8, 2, 1, 4, size_of::<usize>(), 2 * size_of::<usize>()]);
    assert_eq!(m::alignments(), [4, 1, 2, 16]);
}
