//! Types with a layout that their author chose.

mod counting;

#[stipula::contracts]
mod unit {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(64))]
    pub struct Line(pub u8);

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(4))]
    pub enum Flag {
        Off,
        On,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(8))]
    pub struct Gap;

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Mixed(pub u8, pub Gap, pub u8, pub Flag, pub Option<Line>);

    #[derive(Clone, Debug, PartialEq)]
    #[compact]
    pub enum Slot {
        Empty,
        Full { key: u64, value: u32 },
        List(u8, Vec<u8>, (), bool),
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[compact]
    pub struct Padded {
        pub a: u8,
        pub wide: u64,
        pub r#type: Option<bool>,
    }

    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(i8)]
    pub enum Tagged<T> {
        Small(u8, T) = -2,
        Wide { value: u64 } = 5,
        Neither,
    }

    pub fn next(line: Line, lines: &mut [Line], mut more: Vec<Line>) -> (Line, Vec<Line>) {
        lines[1] = line;
        more.push(lines[0]);
        (Line(line.0.wrapping_add(1)), more)
    }

    pub fn turn(mixed: &mut Mixed, with: fn(&Option<Line>) -> Line) -> Mixed {
        let before = *mixed;
        *mixed = Mixed(before.2, Gap, before.0, Flag::On, Some(with(&before.4)));
        before
    }

    pub fn age(slots: &mut [Slot]) {
        for slot in slots {
            *slot = match slot {
                Slot::Empty => Slot::List(1, vec![2], (), true),
                Slot::Full { key, value } => Slot::Full { key: u64::from(*value), value: *key as u32 },
                Slot::List(..) => Slot::Empty,
            };
        }
    }

    pub fn pad(padded: Padded) -> Padded {
        Padded { a: padded.wide as u8, wide: u64::from(padded.a), r#type: Some(padded.r#type.is_none()) }
    }

    pub fn widen(tagged: Tagged<u16>) -> Tagged<u16> {
        match tagged {
            Tagged::Small(a, b) => Tagged::Wide { value: u64::from(a) + u64::from(b) },
            Tagged::Wide { .. } => Tagged::Neither,
            Tagged::Neither => Tagged::Small(1, 300),
        }
    }
}

use unit::*;

fn main() {
    counting::allocations(|| {
        let mut lines = [Line(1), Line(2)];
        assert_eq!(next(Line(7), &mut lines, vec![Line(3)]), (Line(8), vec![Line(3), Line(1)]));
        assert_eq!(lines, [Line(1), Line(7)]);

        let before = Mixed(1, Gap, 2, Flag::Off, Some(Line(3)));
        let mut mixed = before;
        assert_eq!(turn(&mut mixed, |line| Line(line.unwrap().0 + 1)), before);
        assert_eq!(mixed, Mixed(2, Gap, 1, Flag::On, Some(Line(4))));

        let mut slots = [Slot::Empty, Slot::Full { key: 1, value: 2 }, Slot::List(0, vec![9], (), false)];
        age(&mut slots);
        assert_eq!(slots, [Slot::List(1, vec![2], (), true), Slot::Full { key: 2, value: 1 }, Slot::Empty]);
    });
    assert_eq!(pad(Padded { a: 1, wide: 2, r#type: None }), Padded { a: 2, wide: 1, r#type: Some(true) });
    assert_eq!((size_of::<Padded>(), size_of::<Tagged<u16>>()), (16, 16));
    assert_eq!([widen(Tagged::Neither), widen(widen(Tagged::Neither))], [Tagged::Small(1, 300), Tagged::Wide { value: 301 }]);
    assert_eq!(widen(Tagged::Wide { value: 0 }), Tagged::Neither);
}
