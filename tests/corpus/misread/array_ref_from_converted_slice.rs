//@ expect: runs
//@ needs: everyday
// A reference to an array that is cut from a slice of converted elements points at the caller's own.
#[stipula::contracts]
pub mod u {
    pub fn head(s: &[(u8, u32, u8)]) -> Option<&[(u8, u32, u8); 2]> { s.first_chunk::<2>() }
}
fn main() { let v = [(1, 2, 3), (4, 5, 6)]; assert_eq!(u::head(&v), Some(&v)); }
