//! Tells types apart at compile time, and without the `'static` that `TypeId` wants.

/// A type, a const argument, or a list of generic arguments.
#[derive(Clone, Copy)]
pub struct Name {
    head: &'static str,
    args: &'static [Name],
    value: u128,
}

impl Name {
    pub const fn new(head: &'static str, args: &'static [Name]) -> Name {
        Name { head, args, value: 0 }
    }

    pub const fn constant(value: u128) -> Name {
        Name { head: "", args: &[], value }
    }

    pub const fn is(&self, other: &Name) -> bool {
        let (head, other_head) = (self.head.as_bytes(), other.head.as_bytes());
        let mut same =
            self.value == other.value && head.len() == other_head.len() && self.args.len() == other.args.len();
        let mut at = 0;
        while same && at < head.len() {
            same = head[at] == other_head[at];
            at += 1;
        }
        at = 0;
        while same && at < self.args.len() {
            same = self.args[at].is(&other.args[at]);
            at += 1;
        }
        same
    }

    /// Where this name is in `list`, or the length of the list.
    pub const fn position(&self, list: &[Name]) -> usize {
        let mut at = 0;
        while at < list.len() && !self.is(&list[at]) {
            at += 1;
        }
        at
    }
}
