//@ expect: agrees
//@ needs: everyday
// A callback that keeps a `&'static` is never given one into a copy.
use std::sync::Mutex;
#[stipula::contracts]
pub mod u {
    pub struct Config { pub id: u32, pub limit: Option<u32> }
    pub fn register(c: &'static Config, keep: fn(&'static u32)) { keep(&c.id) }
}
static KEPT: Mutex<Option<&'static u32>> = Mutex::new(None);
static CONFIG: u::Config = u::Config { id: 7, limit: None };
#[inline(never)] fn scribble() { std::hint::black_box([0xAAu8; 8192]); }
fn main() {
    u::register(&CONFIG, |id| *KEPT.lock().unwrap() = Some(id));
    scribble();
    assert_eq!(**KEPT.lock().unwrap().as_ref().unwrap(), 7);
}
