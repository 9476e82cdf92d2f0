//@ expect: runs
//@ needs: everyday
// A callback may store a reference through its `&mut` argument.
#[stipula::contracts]
pub mod u {
    pub struct Cur<'a> { pub rest: &'a [Option<u32>] }
    pub fn run(s: &[Option<u32>], f: fn(&mut Cur)) -> usize { let mut c = Cur { rest: s }; f(&mut c); c.rest.len() }
}
fn main() { assert_eq!(u::run(&[Some(1), None], |c| c.rest = &c.rest[1..]), 1); }
