//@ expect: runs
// Plain Rust that is reached through a constant keeps a reference.
#[stipula::contracts]
pub mod a {
    pub struct W<'a> {
        pub p: &'a Option<u8>,
    }
    #[plain]
    fn keep(p: &'static Option<u8>) -> u8 {
        *super::KEPT.lock().unwrap() = Some(p);
        1
    }
    fn t0(w: &W<'static>) -> u8 {
        keep(w.p)
    }
    type F = for<'x> fn(&'x W<'static>) -> u8;
    const TABLE: [F; 1] = [t0];
    pub fn call(w: &W<'static>) -> u8 {
        TABLE[0](w)
    }
}
pub static KEPT: std::sync::Mutex<Option<&'static Option<u8>>> = std::sync::Mutex::new(None);
static X: Option<u8> = Some(7);
fn main() {
    a::call(&a::W { p: &X });
    assert_eq!(*KEPT.lock().unwrap().unwrap(), Some(7));
}
