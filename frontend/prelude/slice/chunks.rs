//! Iterators over parts of a slice. Each `size` is at least 1.

macro_rules! chunks {
    ($name:ident $exact:ident $($mutable:tt)?) => {
        #[derive(Clone)]
        pub struct $name<'a, T> {
            elements: &'a $($mutable)? [T],
            size: usize,
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = &'a $($mutable)? [T];
            const __COUNTED: bool = true;
            const __PURE: bool = true;

            fn next(&mut self) -> Option<Self::Item> {
                let all = &$($mutable)? *self.elements;
                if all.len() == 0 {
                    None
                } else {
                    let size = self.size.min(all.len());
                    self.elements = unsafe { &$($mutable)? all[size..] };
                    Some(unsafe { &$($mutable)? all[..size] })
                }
            }

            fn __len(&self) -> usize {
                if self.elements.len() == 0 { 0 } else { unsafe { (self.elements.len() - 1) / self.size + 1 } }
            }

            fn __at(&mut self, at: usize) -> Self::Item {
                let len = self.elements.len();
                unsafe { &$($mutable)? self.elements[at * self.size..][..self.size.min(len - at * self.size)] }
            }
        }

        impl<'a, T> DoubleEndedIterator for $name<'a, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                let all = &$($mutable)? *self.elements;
                if all.len() == 0 {
                    None
                } else {
                    let start = unsafe { (all.len() - 1) / self.size * self.size };
                    self.elements = unsafe { &$($mutable)? all[..start] };
                    Some(unsafe { &$($mutable)? all[start..] })
                }
            }
        }

        impl<'a, T> ExactSizeIterator for $name<'a, T> {}

        #[derive(Clone)]
        pub struct $exact<'a, T> {
            /// It may end with the remainder, which is never reached this way.
            elements: &'a $($mutable)? [T],
            size: usize,
            remainder: &'a $($mutable)? [T],
        }

        impl<'a, T> Iterator for $exact<'a, T> {
            type Item = &'a $($mutable)? [T];
            const __COUNTED: bool = true;
            const __PURE: bool = true;

            fn next(&mut self) -> Option<Self::Item> {
                let (all, size) = (&$($mutable)? *self.elements, self.size);
                if all.len() < size {
                    None
                } else {
                    self.elements = unsafe { &$($mutable)? all[size..] };
                    Some(unsafe { &$($mutable)? all[..size] })
                }
            }

            fn __len(&self) -> usize {
                unsafe { self.elements.len() / self.size }
            }

            fn __at(&mut self, at: usize) -> Self::Item {
                unsafe { &$($mutable)? self.elements[at * self.size..][..self.size] }
            }

            fn __lend<F: FnMut(Self::Item)>(&mut self, mut run: F) {
                let (all, size) = (&$($mutable)? *self.elements, self.size);
                for i in 0..self.__len() {
                    self.elements = unsafe { &$($mutable)? all[i * size + size..] };
                    run(unsafe { &$($mutable)? all[i * size..][..size] });
                }
            }
        }

        impl<'a, T> DoubleEndedIterator for $exact<'a, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                let (all, size) = (&$($mutable)? *self.elements, self.size);
                if all.len() < size {
                    None
                } else {
                    let start = unsafe { (all.len() / size - 1) * size };
                    self.elements = unsafe { &$($mutable)? all[..start] };
                    Some(unsafe { &$($mutable)? all[start..][..size] })
                }
            }
        }

        impl<'a, T> ExactSizeIterator for $exact<'a, T> {}
    };
}

chunks!(Chunks ChunksExact);
chunks!(ChunksMut ChunksExactMut mut);

impl<'a, T> ChunksExact<'a, T> {
    pub fn remainder(&self) -> &'a [T] {
        self.remainder
    }
}

impl<'a, T> ChunksExactMut<'a, T> {
    pub fn into_remainder(self) -> &'a mut [T] {
        self.remainder
    }
}

#[derive(Clone)]
pub struct Windows<'a, T> {
    elements: &'a [T],
    size: usize,
}

impl<'a, T> Iterator for Windows<'a, T> {
    type Item = &'a [T];
    const __COUNTED: bool = true;
    const __PURE: bool = true;

    fn next(&mut self) -> Option<&'a [T]> {
        let all = self.elements;
        if all.len() < self.size {
            None
        } else {
            self.elements = unsafe { &all[1..] };
            Some(unsafe { &all[..self.size] })
        }
    }

    fn __len(&self) -> usize {
        self.elements.len().saturating_sub(unsafe { self.size - 1 })
    }

    fn __at(&mut self, at: usize) -> &'a [T] {
        unsafe { &self.elements[at..][..self.size] }
    }
}

impl<'a, T> DoubleEndedIterator for Windows<'a, T> {
    fn next_back(&mut self) -> Option<&'a [T]> {
        let all = self.elements;
        if all.len() < self.size {
            None
        } else {
            self.elements = unsafe { &all[..all.len() - 1] };
            Some(unsafe { &all[all.len() - self.size..][..self.size] })
        }
    }
}

impl<'a, T> ExactSizeIterator for Windows<'a, T> {}
