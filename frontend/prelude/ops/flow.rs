use ControlFlow::{Break, Continue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ControlFlow<B, C = ()> {
    Continue(C),
    Break(B),
}

impl<B, C> ControlFlow<B, C> {
    pub const fn is_break(&self) -> bool {
        matches!(self, Break(_))
    }

    pub const fn is_continue(&self) -> bool {
        matches!(self, Continue(_))
    }

    pub fn break_value(self) -> Option<B> {
        if let Break(value) = self { Some(value) } else { None }
    }

    pub fn continue_value(self) -> Option<C> {
        if let Continue(value) = self { Some(value) } else { None }
    }

    pub fn map_break<T>(self, change: impl FnOnce(B) -> T) -> ControlFlow<T, C> {
        match self {
            Continue(value) => Continue(value),
            Break(value) => Break(change(value)),
        }
    }

    pub fn map_continue<T>(self, change: impl FnOnce(C) -> T) -> ControlFlow<B, T> {
        match self {
            Continue(value) => Continue(change(value)),
            Break(value) => Break(value),
        }
    }
}

/// What a step of `try_fold` may give.
pub(crate) trait Try {
    type Output;
    fn from_output(output: Self::Output) -> Self;
    fn goes_on(&self) -> bool;
    /// It goes on.
    fn output(self) -> Self::Output;
}

macro_rules! going_on {
    ([$($generics:tt)*] $name:ty, $variant:ident) => {
        impl<$($generics)*> Try for $name {
            type Output = T;

            fn from_output(output: T) -> Self {
                $variant(output)
            }

            fn goes_on(&self) -> bool {
                matches!(self, $variant(_))
            }

            fn output(self) -> T {
                let $variant(output) = self;
                output
            }
        }
    };
}

going_on!([T] Option<T>, Some);
going_on!([T, E] Result<T, E>, Ok);
going_on!([T, B] ControlFlow<B, T>, Continue);
