//@ expect: runs
// A callback that takes a `&'static str` may keep one that points into a converted copy.
#[stipula::contracts]
pub mod m {
    pub struct Conv {
        pub bytes: [u8; 4],
        pub o: Option<bool>,
    }
    pub struct Log {
        pub put: fn(&'static str),
    }
    pub fn send(log: &Log, c: &'static Conv) {
        if let Ok(s) = core::str::from_utf8(&c.bytes) {
            (log.put)(s)
        }
    }
}
static C: m::Conv = m::Conv { bytes: *b"abcd", o: None };
static KEPT: std::sync::Mutex<&str> = std::sync::Mutex::new("");
fn main() {
    m::send(&m::Log { put: |s| *KEPT.lock().unwrap() = s }, &C);
    assert_eq!(KEPT.lock().unwrap().as_ptr(), C.bytes.as_ptr());
}
