//@ expect: runs
//@ needs: everyday
// A large `Option` behind `&mut` is converted without a copy on the stack.
#[stipula::contracts]
pub mod u { pub fn mark(b: &mut Option<[u8; 1 << 19]>) { if let Some(a) = b { a[0] = 1 } } }
fn main() { let mut b = Box::new(Some([0u8; 1 << 19])); std::thread::spawn(move || { u::mark(&mut b); assert_eq!(b.as_ref().as_ref().unwrap()[0], 1) }).join().unwrap(); }
