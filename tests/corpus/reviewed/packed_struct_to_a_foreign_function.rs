//@ expect: runs
// A foreign function gets a packed struct with the layout that its `repr` gives it (a refusal would be sound too).
#[stipula::contracts]
pub mod m {
    #[repr(C, packed)]
    pub struct Header {
        pub kind: u8,
        pub len: u64,
    }
    unsafe extern "C" {
        safe fn header_len(header: &Header) -> u64;
    }
    pub fn f(len: u64) -> u64 {
        header_len(&Header { kind: 1, len })
    }
}
#[unsafe(no_mangle)]
extern "C" fn header_len(header: &m::Header) -> u64 {
    header.len
}
fn main() {
    assert_eq!(m::f(7), 7);
}
