//@ expect: runs
// The callback is `self`, and the header of its `impl` says that it may keep what it is given.
#[stipula::contracts]
pub mod m {
    pub struct Conv {
        pub bytes: [u8; 4],
        pub o: Option<bool>,
    }
    pub trait Send {
        fn send(self, c: &'static Conv);
    }
    impl Send for fn(&'static [u8]) {
        fn send(self, c: &'static Conv) {
            self(&c.bytes)
        }
    }
}
static C: m::Conv = m::Conv { bytes: *b"abcd", o: None };
static KEPT: std::sync::Mutex<&[u8]> = std::sync::Mutex::new(&[]);
fn main() {
    m::Send::send((|s| *KEPT.lock().unwrap() = s) as fn(&'static [u8]), &C);
    assert_eq!(KEPT.lock().unwrap().as_ptr(), C.bytes.as_ptr());
}
