macro_rules! elements {
    ($name:ident $($mutable:tt)?) => {
        pub struct $name<'a, T> {
            elements: &'a $($mutable)? [T],
        }

        impl<'a, T> Iterator for $name<'a, T> {
            type Item = &'a $($mutable)? T;
            const __COUNTED: bool = true;
            const __PURE: bool = true;

            fn next(&mut self) -> Option<Self::Item> {
                let all = &$($mutable)? *self.elements;
                if all.len() == 0 {
                    None
                } else {
                    self.elements = unsafe { &$($mutable)? all[1..] };
                    Some(unsafe { &$($mutable)? all[0] })
                }
            }

            fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
                let len = self.elements.len();
                self.elements = unsafe { &$($mutable)? self.elements[skipped.min(len)..] };
                self.next()
            }

            fn __len(&self) -> usize {
                self.elements.len()
            }

            fn __at(&mut self, at: usize) -> Self::Item {
                unsafe { &$($mutable)? self.elements[at] }
            }

            fn __lend<F: FnMut(Self::Item)>(&mut self, mut run: F) {
                let all = &$($mutable)? *self.elements;
                for i in 0..all.len() {
                    self.elements = unsafe { &$($mutable)? all[i + 1..] };
                    run(unsafe { &$($mutable)? all[i] });
                }
            }
        }

        impl<'a, T> DoubleEndedIterator for $name<'a, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                let all = &$($mutable)? *self.elements;
                if all.len() == 0 {
                    None
                } else {
                    self.elements = unsafe { &$($mutable)? all[..all.len() - 1] };
                    Some(unsafe { &$($mutable)? all[all.len() - 1] })
                }
            }
        }

        impl<'a, T> ExactSizeIterator for $name<'a, T> {}

        impl<'a, T> $name<'a, T> {
            pub fn as_slice(&self) -> &'a [T] {
                &*self.elements
            }
        }
    };
}

elements!(Iter);
elements!(IterMut mut);

impl<'a, T> Clone for Iter<'a, T> {
    fn clone(&self) -> Self {
        Iter { elements: self.elements }
    }
}

impl<'a, T> IterMut<'a, T> {
    pub fn into_slice(self) -> &'a mut [T] {
        self.elements
    }
}
