//! Iterators. Besides `next`, each can run a closure on all its items, by `__each`. A `for` and every consumer are built
//! on that, so that a chain of adapters over a counted source becomes one counted loop.

mod adapters;
mod exact;
mod traits;

pub use adapters::{Chain, Filter, FilterMap, TakeWhile};
pub use exact::{Cloned, Copied, Enumerate, Map, Rev, Skip, StepBy, Take, Zip};
pub use traits::{DoubleEndedIterator, ExactSizeIterator, Extend, FromIterator, FusedIterator, IntoIterator, Iterator, Product, Sum};
