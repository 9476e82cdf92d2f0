//@ expect: runs
// A function that makes all its checks still has its constants promoted.
#[stipula::contracts]
pub mod m {
    pub fn b<T>(v: &mut Vec<u8>) -> &'static [i32] {
        v.drain(..);
        &[-1, 2 * 3]
    }
}
fn main() {
    println!("{:?}", m::b::<()>(&mut vec![]));
}
