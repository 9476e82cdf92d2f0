//@ expect: error
// Each field starts a chain of ever larger types, and the first chain ends the search.
#[stipula::contracts]
pub mod m {
    pub struct A<T> { t: T, a: Option<Box<A<(T,)>>>, b: Option<Box<A<[T; 1]>>> } //~ ERROR
    pub fn f(a: &A<u8>) -> u8 { a.t }
}
fn main() {}
