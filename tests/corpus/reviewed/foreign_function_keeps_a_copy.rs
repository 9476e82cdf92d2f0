//@ expect: runs
// A foreign function keeps a `&'static` that points into a converted copy.
#[stipula::contracts]
pub mod m {
    pub struct Conv {
        pub byte: u8,
        pub o: Option<bool>,
    }
    unsafe extern "C" {
        safe fn keep_byte(byte: &'static u8);
    }
    pub fn send(c: &'static Conv) {
        keep_byte(&c.byte)
    }
}
static C: m::Conv = m::Conv { byte: 1, o: None };
static KEPT: std::sync::Mutex<&u8> = std::sync::Mutex::new(&0);
#[unsafe(no_mangle)]
extern "C" fn keep_byte(byte: &'static u8) {
    *KEPT.lock().unwrap() = byte
}
fn main() {
    m::send(&C);
    assert!(std::ptr::eq(*KEPT.lock().unwrap(), &C.byte));
}
