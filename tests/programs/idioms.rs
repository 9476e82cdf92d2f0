//! Ways of writing a unit that its wrappers must not disturb.
#![allow(non_upper_case_globals)]

/// Names that generated code might want for itself.
#[stipula::contracts]
mod names {
    pub type Result<T> = core::result::Result<T, u8>;
    pub const align: usize = 3;
    pub const value: usize = 4;

    pub struct Name(pub Option<u8>);

    pub struct Größe<T = u8, const N: usize = 2> {
        pub r#in: [T; N],
    }

    pub fn r#match(r#fn: Größe, name: Name) -> Result<Vec<Name>> {
        if usize::from(r#fn.r#in[1]) == align + value { Ok(vec![name]) } else { Err(0) }
    }
}

#[stipula::contracts]
mod traits {
    use core::marker::PhantomData;

    pub trait Source {
        type Item;

        fn pull(&mut self) -> Option<Self::Item>;

        fn second(&mut self) -> Option<Self::Item> {
            self.pull()?;
            self.pull()
        }
    }

    pub struct Counter(pub u8, pub PhantomData<[u8]>);

    impl Source for Counter {
        type Item = u8;

        fn pull(&mut self) -> Option<u8> {
            self.0 = self.0.checked_add(1)?;
            Some(self.0)
        }
    }

    impl From<u8> for Counter {
        fn from(start: u8) -> Counter {
            Counter(start, PhantomData)
        }
    }

    #[instances(skip_one<Counter>)]
    pub fn skip_one<S: Source>(source: &mut S) -> Option<S::Item> {
        source.second()
    }

    pub trait Measure {
        fn size(&self) -> usize;

        fn is_small(&self) -> bool {
            self.size() < 3
        }
    }

    impl Measure for [u8] {
        fn size(&self) -> usize {
            self.len()
        }
    }

    #[instances(small<[u8]>)]
    pub fn small<T: Measure + ?Sized>(thing: &T) -> bool {
        anonymous(thing)
    }

    fn anonymous(thing: &(impl Measure + ?Sized)) -> bool {
        thing.is_small()
    }

    fn cast<T>(from: impl Into<T>) -> T {
        from.into()
    }

    pub fn widen(x: u16) -> u32 {
        cast::<u32>(x)
    }

    #[instances(listed<u8>)]
    pub fn listed<T>(item: T) -> Vec<T> {
        vec![item]
    }
}

#[stipula::contracts]
mod onward {
    use super::traits;

    #[instances(count<u8>)]
    pub fn count<T>(item: T) -> usize {
        traits::listed(item).len()
    }
}

#[stipula::contracts]
mod bodies {
    pub type Handler = fn(&[u8]) -> usize;

    /// Too large for the stack.
    pub struct Huge {
        pub flag: Option<bool>,
        pub data: [u8; 20_000_000],
    }

    impl Huge {
        pub fn touch(&mut self) -> u8 {
            self.flag = Some(true);
            self.data[5]
        }
    }

    pub fn install(slot: &mut Option<Handler>) {
        fn length(bytes: &[u8]) -> usize {
            bytes.len()
        }
        *slot = Some(length);
    }

    pub fn overwrite(mut pair: (u8, u8)) -> u8 {
        pair.0 = 6;
        pair.0 ^ pair.1
    }

    pub fn stop(state: &mut Option<u8>) -> ! {
        *state = None;
        loop {
            assert!(state.is_some());
        }
    }
}

struct Plain;

impl Plain {
    #[stipula::contracts]
    #[requires(x > 0)]
    fn before(x: u8) -> u8 {
        x - 1
    }
}

fn main() {
    use traits::*;
    let found = names::r#match(names::Größe { r#in: [0, (names::align + names::value) as u8] }, names::Name(Some(1)));
    assert_eq!(found.map(|names| names[0].0), Ok(Some(1)));

    assert_eq!((skip_one(&mut Counter::from(0)), Counter::from(254).second()), (Some(2), None));
    assert!(small(&[1, 2][..]) && ![1, 2, 3][..].is_small());
    assert_eq!((onward::count(1_u8), widen(7)), (1, 7));

    // SAFETY: zeros are a valid array, and `flag` is written.
    let mut huge: Box<bodies::Huge> = unsafe {
        let mut huge = Box::<bodies::Huge>::new_zeroed();
        (&raw mut (*huge.as_mut_ptr()).flag).write(None);
        huge.assume_init()
    };
    huge.data[5] = 3;
    assert_eq!((huge.touch(), huge.flag), (3, Some(true)));

    let mut slot = None;
    bodies::install(&mut slot);
    assert_eq!(slot.map(|handler| handler(b"abc")), Some(3));
    assert_eq!((bodies::overwrite((0, 1)), Plain::before(1)), (7, 0));

    let mut state = Some(1);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| bodies::stop(&mut state))).is_err());
    assert_eq!(state, None);
}
