//@ expect: runs
//@ needs: everyday
// A method of `Vec` itself comes before a trait's of that name.
#[stipula::contracts]
pub mod u {
    pub trait Ext { fn append(&mut self, o: &mut Vec<u8>); }
    impl Ext for Vec<u8> { fn append(&mut self, o: &mut Vec<u8>) { self.extend_from_slice(o) } }
    pub fn f(v: &mut Vec<u8>, o: &mut Vec<u8>) { v.append(o) }
}
fn main() { let (mut v, mut o) = (vec![1], vec![2]); u::f(&mut v, &mut o); assert!(o.is_empty()); }
