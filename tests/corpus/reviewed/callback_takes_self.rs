//@ expect: runs
// A callback keeps a reference whose lifetime its type has by way of `Self`.
#[stipula::contracts]
pub mod m {
    #[derive(Clone, Copy)]
    pub struct View<'a> {
        pub p: &'a Option<u8>,
    }
    impl View<'_> {
        pub fn visit(self, f: fn(Self)) {
            f(self)
        }
    }
}
static KEPT: std::sync::Mutex<Option<m::View<'static>>> = std::sync::Mutex::new(None);
static X: Option<u8> = Some(7);
fn main() {
    m::View { p: &X }.visit(|v| *KEPT.lock().unwrap() = Some(v));
    let v = KEPT.lock().unwrap().unwrap();
    assert_eq!(*v.p, Some(7));
    assert!(std::ptr::eq(v.p, &X));
}
