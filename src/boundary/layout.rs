//! Compares a type's two forms at compile time. Of the Rust form we use only what `repr(C)` promises, or what
//! `size_of`, `align_of` and `offset_of!` measure.

/// The largest `Option` or `Result` that is converted by way of the stack.
pub(super) const MOST_MOVED: usize = 4 << 10;

#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub size: usize,
    pub align: usize,
}

impl Extent {
    /// What has no size does not exist in C, so there it has no alignment either.
    const NOTHING: Extent = Extent { size: 0, align: 1 };

    pub const fn of<T>() -> Extent {
        Extent { size: size_of::<T>(), align: align_of::<T>() }
    }

    /// Adds a field at the end, as C does, and returns its offset.
    const fn push(&mut self, field: Extent) -> usize {
        let offset = self.size.next_multiple_of(field.align);
        *self = self.or(Extent { size: offset + field.size, align: field.align });
        offset
    }

    /// The union of the two, before its padding.
    const fn or(self, other: Extent) -> Extent {
        let size = if self.size > other.size { self.size } else { other.size };
        Extent { size, align: if self.align > other.align { self.align } else { other.align } }
    }

    const fn padded(self) -> Extent {
        Extent { size: self.size.next_multiple_of(self.align), align: self.align }
    }
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub(super) rust: Extent,
    pub(super) c: Extent,
    /// Both forms are the same bytes.
    pub(super) direct: bool,
    /// Each part begins at the same offset in both forms, or is converted apart from both.
    pub(super) aligned_parts: bool,
    /// Where an enum's fields begin, in Rust and in C.
    pub(super) payload: (usize, usize),
}

impl Layout {
    /// A value can be converted where it lies, without moving its direct parts. A field that is larger in C then
    /// takes the padding after it.
    pub(super) const fn in_place(&self) -> bool {
        self.aligned_parts && self.rust.size == self.c.size && self.rust.align >= self.c.align
    }

    /// A type with the C form `C`, which is converted as a whole.
    pub(super) const fn whole<T, C>() -> Layout {
        Layout::parts(Extent::of::<C>(), false, true).closed::<T>()
    }

    pub(super) const fn scalar<T>() -> Layout {
        Layout { direct: true, ..Layout::whole::<T, T>() }
    }

    /// An `Option` or `Result`, whose variants have these payloads.
    pub(super) const fn choice<T>(first: Layout, second: Layout) -> Layout {
        let layout = Layout::enumeration::<T, u8>(&[&[first], &[second]], 1);
        Layout { direct: false, aligned_parts: size_of::<T>() <= MOST_MOVED, ..layout }
    }

    /// Rust has laid the type out as it likes, and its fields are reached by matching on it.
    pub const fn matched(self) -> Layout {
        Layout { direct: false, aligned_parts: false, ..self }
    }

    pub(super) const fn array<T>(element: Layout, len: usize) -> Layout {
        let c = Extent { size: element.c.size * len, align: element.c.align };
        Layout::parts(c, element.direct, element.in_place()).closed::<T>()
    }

    pub(super) const fn tuple<T>(fields: &[Layout], offsets: &[usize]) -> Layout {
        Layout::sequence(fields, Some(offsets)).closed::<T>()
    }

    /// A `repr(C)` struct, with at least this alignment.
    pub const fn structure<T>(fields: &[Layout], align: usize) -> Layout {
        Layout::sequence(fields, None).aligned(align).closed::<T>()
    }

    /// A `repr(C, Tag)` enum, or one with no fields that is `repr(Tag)`.
    pub const fn enumeration<T, Tag>(variants: &[&[Layout]], align: usize) -> Layout {
        let mut union = Layout::sequence(&[], None);
        let mut at = 0;
        while at < variants.len() {
            let variant = Layout::sequence(variants[at], None);
            (union.rust, union.c) = (union.rust.or(variant.rust), union.c.or(variant.c));
            union.include(variant, true);
            at += 1;
        }
        let mut layout = Layout::scalar::<Tag>();
        layout.payload = (layout.rust.push(union.rust), layout.c.push(union.c.padded()));
        layout.include(union, layout.payload.0 == layout.payload.1);
        layout.aligned(align).closed::<T>()
    }

    const fn aligned(self, align: usize) -> Layout {
        Layout { c: self.c.or(Extent { size: 0, align }), ..self }
    }

    const fn parts(c: Extent, direct: bool, aligned_parts: bool) -> Layout {
        Layout { rust: Extent::NOTHING, c, direct, aligned_parts, payload: (0, 0) }
    }

    /// Fields one after another. In Rust they are at `offsets`, or else where `repr(C)` puts them.
    const fn sequence(fields: &[Layout], offsets: Option<&[usize]>) -> Layout {
        let mut layout = Layout::parts(Extent::NOTHING, true, true);
        let mut at = 0;
        while at < fields.len() {
            let field = fields[at];
            let rust = if let Some(offsets) = offsets { offsets[at] } else { layout.rust.push(field.rust) };
            let c = layout.c.push(field.c);
            layout.include(field, rust == c || field.rust.size == 0 && field.c.size == 0);
            at += 1;
        }
        layout.c = layout.c.padded();
        layout
    }

    const fn include(&mut self, part: Layout, same_offset: bool) {
        self.direct &= part.direct && same_offset;
        self.aligned_parts &= part.aligned_parts && same_offset;
    }

    /// Compares the C form that the parts add up to with the Rust type `T`.
    const fn closed<T>(mut self) -> Layout {
        self.rust = Extent::of::<T>();
        self.c = if self.c.size == 0 { Extent::NOTHING } else { self.c.padded() };
        let same_size = self.rust.size == self.c.size;
        self.direct &= same_size && (self.rust.align == self.c.align || self.c.size == 0);
        self
    }
}
