//@ expect: runs
//@ needs: everyday
// What a macro matched as an expression keeps its grouping.
#![forbid(unsafe_code)]
macro_rules! block { ($name:ident, $words:expr) => {
    #[stipula::contracts(strict)]
    pub mod $name { pub fn clear(a: &mut [u8; 8 * $words]) { a.fill(0) } }
} }
block!(u, 1 + 1);
#[repr(C)] struct Frame<const N: usize> { data: [u8; N], after: [u8; 8] }
fn main() {
    let mut f = Frame { data: [1; _], after: [1; 8] };
    u::clear(&mut f.data);
    assert_eq!((f.data.len(), f.after), (16, [1; 8]));
}
