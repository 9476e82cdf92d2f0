//@ expect: runs
// A trait's own `impl Trait`, const arguments that need a method, types with no size, and what is expected of a boxed array.
#[stipula::contracts]
pub mod m {
    pub trait Items {
        fn items(&self, n: u8) -> impl Iterator<Item = u8> { 1..n }
        fn total(&self) -> u8 { self.items(4).sum() }
    }
    impl Items for u16 {}
    impl Items for u8 {
        fn items(&self, _: u8) -> impl Iterator<Item = u8> { 5..7 }
    }

    struct G<const N: i8>;
    impl G<{ i8::MAX }> {
        const MAX: u8 = 1;
        fn abs(&self) -> u8 { Self::MAX }
    }
    impl G<{ (-3i8).abs() }> {
        fn abs(&self) -> u8 { 2 }
    }

    pub trait Width {
        fn width(&self) -> u8;
        fn by_value(self) -> u8 where Self: Sized { self.width() }
    }
    impl Width for str {
        fn width(&self) -> u8 { 1 }
    }
    impl<T: Width + ?Sized> Width for &T {
        fn width(&self) -> u8 { (**self).width() + 1 }
    }
    mod inner {
        #[derive(Clone)]
        pub struct Held<T: super::Width>(pub T);
    }
    pub fn widths() -> u8 {
        inner::Held("a").clone().0.by_value()
    }

    pub fn f() -> [u8; 5] {
        let boxed: Box<[Box<dyn Fn() -> u8>]> = Box::new([Box::new(|| 4)]);
        [1u16.total(), 1u8.total(), G::<127>.abs(), G::<3>.abs(), boxed[0]()]
    }
}

fn main() {
    assert_eq!(m::widths(), 2);
    assert_eq!(m::f(), [6, 11, 1, 2, 4]);
}
