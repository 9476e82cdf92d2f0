//@ expect: runs
// A callback that a plain function returns may keep a reference into the entry's argument.
use std::sync::Mutex;
static KEPT: Mutex<Option<&'static u8>> = Mutex::new(None);
pub fn keep(byte: &'static u8) {
    *KEPT.lock().unwrap() = Some(byte);
}
#[stipula::contracts]
pub mod m {
    pub struct Conv {
        pub o: Option<bool>,
        pub x: u8,
    }
    pub struct Sink {
        pub keep: fn(&'static u8),
    }
    #[plain]
    fn get() -> Sink {
        Sink { keep: super::keep }
    }
    pub fn f(c: &'static Conv) {
        (get().keep)(&c.x)
    }
}
static CONV: m::Conv = m::Conv { o: Some(true), x: 7 };
fn main() {
    m::f(&CONV);
    assert!(std::ptr::eq(KEPT.lock().unwrap().unwrap(), &CONV.x), "the reference points into a dead copy");
}
