//! Iterators. Besides `next`, each can run a closure on all its items, by `__each`. A `for` and every consumer are built
//! on that, so that a chain of adapters over a counted source becomes one counted loop.

mod adapters;
mod comparing;
mod exact;
mod nested;
mod sources;
mod stateful;
mod totals;
mod traits;

pub use adapters::{Chain, Filter, FilterMap, TakeWhile};
pub use exact::{Cloned, Copied, Enumerate, Map, Rev, Skip, StepBy, Take, Zip};
pub use nested::{FlatMap, Flatten};
pub use sources::{Empty, FromFn, Once, Repeat, RepeatN, RepeatWith, Successors};
pub use sources::{chain, empty, from_fn, once, repeat, repeat_n, repeat_with, successors, zip};
pub use stateful::{Cycle, Fuse, Inspect, MapWhile, Peekable, Scan, SkipWhile};
pub use totals::{Extend, FromIterator, Product, Sum};
pub use traits::{DoubleEndedIterator, ExactSizeIterator, FusedIterator, IntoIterator, Iterator};

/// Declares an iterator over at most one item.
macro_rules! iterator_of_one {
    ([$($generics:tt)*] $name:ident[$($args:tt)*], $item:ty) => {
        #[derive(Clone)]
        pub struct $name<$($generics)*> {
            item: Option<$item>,
        }

        impl<$($generics)*> Iterator for $name<$($args)*> {
            type Item = $item;

            fn next(&mut self) -> Option<$item> {
                self.item.take()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.item.is_some() as usize, Some(self.item.is_some() as usize))
            }

            fn __each<F: FnMut($item)>(self, mut run: F) {
                if let Some(item) = self.item {
                    run(item);
                }
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name<$($args)*> {
            fn next_back(&mut self) -> Option<$item> {
                self.item.take()
            }
        }

        impl<$($generics)*> ExactSizeIterator for $name<$($args)*> {}
    };
}

pub(crate) use iterator_of_one;
