//@ expect: runs
// A clause reads only the `pub(crate)` field that it names, while another is borrowed.
#[stipula::contracts]
pub mod m {
    pub mod data {
        #[derive(Default)]
        pub struct B {
            pub(crate) n: usize,
            pub(crate) items: [u8; 4],
        }
    }
    pub fn f(b: &mut data::B) {
        let items = &mut b.items;
        b.n = 0;
        #[invariant(b.n <= 4)]
        while b.n < 4 {
            items[b.n] = 1;
            b.n += 1;
        }
    }
}
fn main() {
    m::f(&mut Default::default());
}
