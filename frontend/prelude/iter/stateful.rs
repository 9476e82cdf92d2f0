//! The adapters that remember something between items.

#[derive(Clone)]
pub struct SkipWhile<I, P> {
    iter: I,
    test: P,
    is_skipping: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for SkipWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        for item in &mut self.iter {
            self.is_skipping = self.is_skipping && !crate::intrinsics::finds::<I>(|| !(self.test)(&item));
            if !self.is_skipping {
                return Some(item);
            }
        }
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.iter.size_hint().1)
    }

    fn __each<F: FnMut(I::Item)>(mut self, mut run: F) {
        for item in self.iter {
            self.is_skipping = self.is_skipping && !crate::intrinsics::finds::<I>(|| !(self.test)(&item));
            if !self.is_skipping {
                run(item);
            }
        }
    }
}

/// An adapter that ends at the first item for which it gives `None`.
macro_rules! until_none {
    ([$($generics:tt)*] $name:ty, $own:ident $item:ident => $made:expr) => {
        impl<B, I: Iterator, $($generics)*> Iterator for $name {
            type Item = B;

            fn next(&mut $own) -> Option<B> {
                let $item = $own.iter.next()?;
                $made
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (0, self.iter.size_hint().1)
            }

            fn __each<G: FnMut(B)>(mut $own, mut run: G) {
                for $item in $own.iter {
                    let Some(made) = $made else { break };
                    run(made);
                }
            }
        }
    };
}

#[derive(Clone)]
pub struct MapWhile<I, P> {
    iter: I,
    change: P,
}

#[derive(Clone)]
pub struct Scan<I, St, F> {
    iter: I,
    state: St,
    step: F,
}

until_none!([P: FnMut(I::Item) -> Option<B>] MapWhile<I, P>, self item => (self.change)(item));
until_none!([St, F: FnMut(&mut St, I::Item) -> Option<B>] Scan<I, St, F>, self item => (self.step)(&mut self.state, item));

#[derive(Clone)]
pub struct Inspect<I, F> {
    iter: I,
    look: F,
}

impl<I: Iterator, F: FnMut(&I::Item)> Iterator for Inspect<I, F> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.iter.next().inspect(&mut self.look)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.iter.size_hint()
    }

    fn __each<G: FnMut(I::Item)>(mut self, mut run: G) {
        for item in self.iter {
            (self.look)(&item);
            run(item);
        }
    }
}

impl<I: DoubleEndedIterator, F: FnMut(&I::Item)> DoubleEndedIterator for Inspect<I, F> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.iter.next_back().inspect(&mut self.look)
    }
}

impl<I: ExactSizeIterator, F: FnMut(&I::Item)> ExactSizeIterator for Inspect<I, F> {
    fn len(&self) -> usize {
        self.iter.len()
    }
}

#[derive(Clone)]
pub struct Fuse<I> {
    iter: I,
    is_done: bool,
}

impl<I: Iterator> Fuse<I> {
    fn unless_done<F: FnOnce(&mut I) -> Option<I::Item>>(&mut self, take: F) -> Option<I::Item> {
        let item = if self.is_done { None } else { take(&mut self.iter) };
        self.is_done = item.is_none();
        item
    }
}

impl<I: Iterator> Iterator for Fuse<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.unless_done(I::next)
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        self.unless_done(|iter| I::nth(iter, skipped))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.is_done { (0, Some(0)) } else { self.iter.size_hint() }
    }

    fn __each<F: FnMut(I::Item)>(self, run: F) {
        if !self.is_done {
            self.iter.__each(run);
        }
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Fuse<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.unless_done(I::next_back)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Fuse<I> {
    fn len(&self) -> usize {
        if self.is_done { 0 } else { self.iter.len() }
    }
}

pub struct Peekable<I: Iterator> {
    iter: I,
    /// What `iter` gave when it was last looked at, if that is yet to be given.
    peeked: Option<Option<I::Item>>,
}

impl<I: Iterator> Peekable<I> {
    pub fn peek(&mut self) -> Option<&I::Item> {
        let iter = &mut self.iter;
        self.peeked.get_or_insert_with(|| iter.next()).as_ref()
    }

    pub fn peek_mut(&mut self) -> Option<&mut I::Item> {
        let iter = &mut self.iter;
        self.peeked.get_or_insert_with(|| iter.next()).as_mut()
    }

    pub fn next_if(&mut self, test: impl FnOnce(&I::Item) -> bool) -> Option<I::Item> {
        if self.peek().is_some_and(test) { self.peeked.take().flatten() } else { None }
    }

    pub fn next_if_eq<T: ?Sized>(&mut self, wanted: &T) -> Option<I::Item> where I::Item: PartialEq<T> {
        self.next_if(|item| *item == *wanted)
    }
}

impl<I: Iterator + Clone> Clone for Peekable<I> where I::Item: Clone {
    fn clone(&self) -> Self {
        Peekable { iter: self.iter.clone(), peeked: self.peeked.clone() }
    }
}

impl<I: Iterator> Iterator for Peekable<I> {
    type Item = I::Item;
    const __FINITE: bool = I::__FINITE;

    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.peeked.take() { item } else { self.iter.next() }
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        let skipped = match self.peeked.take() {
            Some(kept) if kept.is_none() || skipped == 0 => return kept,
            Some(_) => unsafe { skipped - 1 },
            None => skipped,
        };
        self.iter.nth(skipped)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if let Some(None) = self.peeked {
            return (0, Some(0));
        }
        let ((least, most), kept) = (self.iter.size_hint(), self.peeked.is_some() as usize);
        (least.saturating_add(kept), most.and_then(|most| most.checked_add(kept)))
    }

    fn __left(&self) -> int {
        self.iter.__left() + self.peeked.is_some() as int
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Peekable<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        match &mut self.peeked {
            Some(None) => None,
            Some(kept) => self.iter.next_back().or_else(|| kept.take()),
            None => self.iter.next_back(),
        }
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Peekable<I> {}

#[derive(Clone)]
pub struct Cycle<I> {
    whole: I,
    iter: I,
}

impl<I: Iterator + Clone> Iterator for Cycle<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if let Some(item) = self.iter.next() {
            return Some(item);
        }
        self.iter = self.whole.clone();
        self.iter.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self.whole.size_hint() {
            (0, Some(0)) => (0, Some(0)),
            (0, _) => (0, None),
            _ => (usize::MAX, None),
        }
    }
}
