//@ expect: runs
//@ needs: everyday
// A private inherent method does not hide a trait's from code that cannot see it.
#![forbid(unsafe_code)]
#[stipula::contracts(strict)]
pub mod u {
    pub trait Kind { fn name(&self) -> &'static [u8]; }
    pub mod file {
        pub struct File(pub Vec<u8>);
        impl File { fn name(&self) -> &[u8] { &self.0 } }
        impl super::Kind for File { fn name(&self) -> &'static [u8] { b"file" } }
    }
    pub fn kind_of(f: &file::File) -> &'static [u8] { f.name() }
}
fn main() { let f = u::file::File(vec![1; 1 << 24]); let n = u::kind_of(&f); drop(f); assert_eq!(n[0], b'f'); }
