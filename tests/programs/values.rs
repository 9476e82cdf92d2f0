//! Every kind of type, by value in both directions.
#![forbid(unsafe_code)]
#![deny(missing_docs)]

/// The unit.
#[stipula::contracts]
mod pass {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Point(pub i16, pub i64);

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Nothing;

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Level {
        Low = -3,
        High = 400,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Shape {
        Empty,
        Dot(u8),
        Line { from: Point, width: Option<bool> },
        Wide(u128, (u8, u32, u8)),
    }

    /// `gap` has an alignment in Rust, and does not exist in C.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Gapped {
        pub first: u8,
        pub gap: [u64; 0],
        pub second: u8,
    }

    pub mod inner {
        #[derive(Debug, PartialEq)]
        pub struct Secret {
            value: Option<u16>,
        }

        pub fn hide(value: u16) -> Secret {
            Secret { value: Some(value) }
        }

        impl Secret {
            pub fn reveal(self) -> u16 {
                self.value.unwrap_or(0)
            }
        }
    }

    pub fn scalars(a: i8, b: u16, c: bool, d: f32, e: char, f: i128) -> (i8, u16, bool, f32, char, i128) {
        (a.wrapping_neg(), !b, !c, -d, e, !f)
    }

    pub fn narrow(a: i8, b: u8) -> i8 {
        a.wrapping_add(b as i8)
    }

    pub fn letter(upper: bool) -> char {
        if upper { 'Ä' } else { 'ä' }
    }

    pub fn turn((a, b, c): (u8, u32, u16), _: Nothing, mut by: u8) -> (u16, u8, u32) {
        by = by.wrapping_add(a);
        (c, by, b)
    }

    pub fn mirror(Point(x, y): Point) -> Point {
        Point(y as i16, i64::from(x))
    }

    pub fn other(level: Level) -> Level {
        if level == Level::Low { Level::High } else { Level::Low }
    }

    pub fn grow(shape: Shape) -> Shape {
        match shape {
            Shape::Empty => Shape::Dot(1),
            Shape::Dot(at) => Shape::Line { from: Point(-1, i64::from(at)), width: Some(true) },
            Shape::Line { from, width } => Shape::Wide(from.1 as u128, (1, 2, u8::from(width == Some(true)))),
            Shape::Wide(size, (a, b, c)) => Shape::Wide(!size, (c, b, a)),
        }
    }

    pub fn flip(value: Result<Option<u8>, (bool, u64)>) -> Result<(bool, u64), Option<u8>> {
        match value {
            Ok(inner) => Err(inner),
            Err(inner) => Ok(inner),
        }
    }

    pub fn rotate(cells: [Option<Level>; 3]) -> [Option<Level>; 3] {
        [cells[1], cells[2], cells[0]]
    }

    pub fn swap(gapped: &mut Gapped) -> Gapped {
        let before = *gapped;
        gapped.first = before.second;
        gapped.second = before.first;
        before
    }

    pub fn nothing(_: (), _: &Nothing, empty: [u32; 0]) -> Option<[u32; 0]> {
        Some(empty)
    }

    pub fn shrink(value: u32) -> Result<u8, core::num::TryFromIntError> {
        u8::try_from(value)
    }

    pub fn to_byte(value: i32) -> Result<u8, core::num::TryFromIntError> {
        u8::try_from(value)
    }

    pub fn fail_alike(a: i32, b: i32) -> bool {
        u8::try_from(a) == u8::try_from(b)
    }

    pub fn which(errors: &[core::num::TryFromIntError], wanted: core::num::TryFromIntError) -> Option<usize> {
        let mut at = 0;
        while at < errors.len() && errors[at] != wanted {
            at += 1;
        }
        if at < errors.len() { Some(at) } else { None }
    }

    pub fn order(a: u8, b: u8) -> core::cmp::Ordering {
        a.cmp(&b)
    }
}

/// A unit of one function.
#[stipula::contracts]
#[ensures(result >= a && result >= b)]
fn larger(a: u32, b: u32) -> u32 {
    a.max(b)
}

stipula::block! {
    struct Share { each: u32, rest: Option<u32> }

    @requires(parts != 0)
    fn share(total: u32, parts: u32) -> Share {
        Share { each: total / parts, rest: if total.is_multiple_of(parts) { None } else { Some(total % parts) } }
    }
}

fn main() {
    use pass::*;
    assert_eq!(scalars(-5, 1, true, 1.5, '€', 1 << 100), (5, 0xFFFE, false, -1.5, '€', !(1 << 100)));
    assert_eq!(i32::from(narrow(-100, 200)), 100);
    assert_eq!([letter(true), letter(false)], ['Ä', 'ä']);
    assert_eq!(turn((1, 70_000, 300), Nothing, 2), (300, 3, 70_000));
    assert_eq!(mirror(Point(-2, 9)), Point(9, -2));
    assert_eq!([other(Level::Low), other(Level::High)], [Level::High, Level::Low]);

    assert_eq!(grow(Shape::Empty), Shape::Dot(1));
    let line = grow(Shape::Dot(7));
    assert_eq!(line, Shape::Line { from: Point(-1, 7), width: Some(true) });
    assert_eq!(grow(line), Shape::Wide(7, (1, 2, 1)));
    assert_eq!(grow(Shape::Wide(0, (1, 2, 3))), Shape::Wide(u128::MAX, (3, 2, 1)));

    assert_eq!(flip(Ok(Some(3))), Err(Some(3)));
    assert_eq!(flip(Ok(None)), Err(None));
    assert_eq!(flip(Err((true, u64::MAX))), Ok((true, u64::MAX)));
    assert_eq!(rotate([None, Some(Level::High), Some(Level::Low)]), [Some(Level::High), Some(Level::Low), None]);

    let mut gapped = Gapped { first: 1, gap: [], second: 2 };
    assert_eq!(swap(&mut gapped), Gapped { first: 1, gap: [], second: 2 });
    assert_eq!((gapped.first, gapped.second), (2, 1));
    assert_eq!(nothing((), &Nothing, []), Some([]));
    assert_eq!(inner::hide(513).reveal(), 513);
    // From Rust 1.97 on, these errors differ.
    let errors = [u8::try_from(256).err(), u8::try_from(-1).err(), core::num::NonZeroU8::try_from(0).err()];
    let errors = errors.map(Option::unwrap);
    assert_eq!([to_byte(256), to_byte(-1)], [Err(errors[0]), Err(errors[1])]);
    assert_eq!([fail_alike(256, -1), fail_alike(-1, -2)], [errors[0] == errors[1], true]);
    for wanted in errors {
        assert_eq!(which(&errors, wanted), errors.iter().position(|error| *error == wanted));
    }
    assert_eq!([shrink(255), shrink(256)], [u8::try_from(255_u32), u8::try_from(256_u32)]);
    assert_eq!([order(1, 2), order(2, 2), order(3, 2)], [1.cmp(&2), 2.cmp(&2), 3.cmp(&2)]);

    assert_eq!(larger(3, 4), 4);
    let Share { each, rest } = share(11, 3);
    assert_eq!((each, rest), (3, Some(2)));

    #[stipula::contracts]
    mod in_a_body {
        pub fn twice(x: u8) -> Option<u8> {
            x.checked_mul(2)
        }
    }
    assert_eq!([in_a_body::twice(100), in_a_body::twice(200)], [Some(200), None]);
}
