//@ expect: runs
// A derived `==` begins with the fields that are spelled as scalars, which an alias, a `usize` and a `(u8)` are not.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;

    struct Probe<'a>(&'a Cell<bool>);

    impl PartialEq for Probe<'_> {
        fn eq(&self, _: &Self) -> bool {
            self.0.set(true);
            true
        }
    }

    type Byte = u8;

    macro_rules! probing {
        ($($name:ident $ty:ty;)*) => {$(
            pub fn $name() -> bool {
                #[derive(PartialEq)]
                struct Both<'a>(Probe<'a>, $ty);
                let is_asked = Cell::new(false);
                let _ = Both(Probe(&is_asked), 1) == Both(Probe(&is_asked), 2);
                is_asked.get()
            }
        )*};
    }

    probing! { plain u8; alias Byte; size usize; enclosed (u8); }
}

fn main() {
    assert_eq!([m::plain(), m::alias(), m::size(), m::enclosed()], [false, true, true, true]);
}
