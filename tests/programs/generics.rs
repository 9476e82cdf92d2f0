//! A generic wrapper reaches the instance that its arguments name.

#[stipula::contracts]
mod many {
    pub trait Weigh {
        fn weight(&self) -> u32;

        fn is_heavy(&self) -> bool {
            self.weight() > 100
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Stone(pub u8);

    impl Weigh for Stone {
        fn weight(&self) -> u32 {
            u32::from(self.0) * 10
        }
    }

    impl Weigh for u16 {
        fn weight(&self) -> u32 {
            u32::from(*self)
        }
    }

    #[instances(Stack<u8, 2>, Stack<(u8, u32), 2>, Stack<u8, 3>)]
    pub struct Stack<T, const N: usize> {
        items: [Option<T>; N],
        len: usize,
    }

    impl<T: Copy, const N: usize> Stack<T, N> {
        pub fn empty() -> Self {
            Stack { items: [None; N], len: 0 }
        }

        pub fn push(&mut self, item: T) -> bool {
            if self.room() == 0 {
                return false;
            }
            self.items[self.len] = Some(item);
            self.len += 1;
            true
        }

        pub fn top(&self) -> Option<T> {
            if self.len == 0 { None } else { self.items[self.len - 1] }
        }

        pub fn room(&self) -> usize {
            N - self.len
        }
    }

    impl<T: Copy, const N: usize> core::fmt::Display for Stack<T, N> {
        fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            write!(f, "{} free", self.room())
        }
    }

    #[instances(heavier<Stone>, heavier<u16>)]
    pub fn heavier<T>(a: T, b: T) -> T
    where
        T: Weigh,
    {
        if a.weight() >= b.weight() { a } else { b }
    }

    #[instances(shifted<1, true>, shifted<-1, false>)]
    pub fn shifted<const BY: i8, const DOUBLE: bool>(x: i8) -> i8 {
        (if DOUBLE { x.wrapping_mul(2) } else { x }).wrapping_add(BY)
    }

    /// Uses an instance that is not listed, which only code outside may not.
    pub fn room_after(byte: u8) -> usize {
        let mut stack = Stack::<u8, 9>::empty();
        stack.push(byte);
        stack.room()
    }
}

use many::*;

fn main() {
    let (mut two, mut three) = (Stack::<u8, 2>::empty(), Stack::<u8, 3>::empty());
    assert_eq!([1, 2, 3].map(|item| (two.push(item), three.push(item))), [(true, true), (true, true), (false, true)]);
    assert_eq!((two.top(), three.top()), (Some(2), Some(3)));

    let mut pairs = Stack::<(u8, u32), 2>::empty();
    assert!(pairs.top().is_none() && pairs.push((1, 70_000)));
    assert_eq!((pairs.top(), pairs.to_string()), (Some((1, 70_000)), "1 free".to_owned()));

    assert_eq!((heavier(Stone(2), Stone(3)), heavier(9_u16, 8)), (Stone(3), 9));
    assert!(Stone(11).is_heavy() && !100_u16.is_heavy());
    assert_eq!([shifted::<1, true>(5), shifted::<-1, false>(5)], [11, 4]);
    assert_eq!(room_after(1), 8);
}
