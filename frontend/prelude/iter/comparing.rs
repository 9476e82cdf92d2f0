//! What the consumers that compare items have in common.

use crate::cmp::Ordering;
use crate::intrinsics::*;

pub(crate) fn exceeds<T: Ord>(first: &T, second: &T) -> bool {
    if is_integer_behind::<T>() { *first > *second } else { T::cmp(first, second).is_gt() }
}

/// The last item with the greatest key, or the first with the least.
pub(crate) fn best_by_key<I: Iterator, B: Ord, F: FnMut(&I::Item) -> B>(iter: I, mut key: F, wants_most: bool) -> Option<I::Item> {
    let keyed = iter.map(|item| (key(&item), item));
    let (_, best) = keyed.reduce(|best, next| if exceeds(&best.0, &next.0) == wants_most { best } else { next })?;
    Some(best)
}

/// The first order of two items that is not `Equal`, or else that of the lengths.
pub(crate) fn compare<A: Iterator, B: Iterator, F>(own: A, mut others: B, mut order_of: F) -> Option<Ordering>
where
    F: FnMut(A::Item, B::Item) -> Option<Ordering>,
{
    for item in own {
        let Some(other) = others.next() else { return Some(Ordering::Greater) };
        let order = order_of(item, other);
        if !matches!(order, Some(Ordering::Equal)) {
            return order;
        }
    }
    Some(if others.next().is_some() { Ordering::Less } else { Ordering::Equal })
}
