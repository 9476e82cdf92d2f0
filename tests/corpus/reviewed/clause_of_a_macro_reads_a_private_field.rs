//@ expect: runs
// A clause that a macro writes reads only the private field that it names, while another is borrowed.
#[stipula::contracts]
pub mod m {
    #[derive(Default)]
    pub struct B {
        n: usize,
        items: [u8; 4],
    }
    macro_rules! make {
        () => {
            pub fn f(b: &mut B) {
                let items = &mut b.items;
                b.n = 0;
                #[invariant(b.n <= 4)]
                while b.n < 4 {
                    items[b.n] = 1;
                    b.n += 1;
                }
            }
        };
    }
    make!();
}
fn main() {
    m::f(&mut Default::default());
}
