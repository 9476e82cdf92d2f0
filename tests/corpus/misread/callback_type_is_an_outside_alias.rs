//@ expect: runs
// A callback whose type is an alias outside the unit keeps a `&'static` that points into a converted copy.
pub type Put = fn(&'static [u8]);
#[stipula::contracts]
pub mod m {
    pub struct Conv {
        pub bytes: [u8; 4],
        pub o: Option<bool>,
    }
    pub fn send(put: super::Put, c: &'static Conv) {
        put(&c.bytes)
    }
}
static C: m::Conv = m::Conv { bytes: *b"abcd", o: None };
static KEPT: std::sync::Mutex<&[u8]> = std::sync::Mutex::new(&[]);
fn main() {
    m::send(|s| *KEPT.lock().unwrap() = s, &C);
    assert_eq!(KEPT.lock().unwrap().as_ptr(), C.bytes.as_ptr());
}
