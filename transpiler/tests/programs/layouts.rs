//! Types of each shape that has a compact layout, made, changed, compared, cloned and freed.

#[stipula::contracts]
pub mod m {
    #[derive(Clone, Copy, PartialEq, Default)]
    struct Padded(u8, u64, u16);

    #[derive(Clone, Copy, PartialEq)]
    enum Slot {
        Empty,
        Deleted,
        Full { key: u64, tag: u32 },
    }

    #[derive(Clone, Copy, PartialEq)]
    enum Shape {
        Line { len: u32, color: u8 },
        Dot(u32),
        Nothing,
    }

    #[derive(Clone, PartialEq)]
    enum Owner {
        Bytes(Vec<u8>, bool),
        Words(u8, Vec<u32>),
    }

    #[derive(Clone, Copy, PartialEq)]
    enum Color {
        Red,
        Green = 7,
    }

    #[derive(Clone, PartialEq)]
    struct Niches<'a> {
        pointer: Option<&'a u8>,
        slice: Option<Option<&'a [u8]>>,
        vec: Option<Vec<u16>>,
        letter: Option<char>,
        color: Option<Option<Color>>,
        shape: Result<(), Shape>,
    }

    #[derive(Clone, Copy, PartialEq)]
    enum Link {
        End,
        To { weight: u8, color: Color },
    }

    pub struct Shown {
        pub small: u8,
        pub reached: Reached,
    }

    pub struct Reached(u8, u64, u8);

    const LINKS: [Link; 40] = [Link::End; 40];
    const SHAPES: [Shape; 40] = [Shape::Line { len: 0, color: 0 }; 40];
    const TRIPLES: [(u8, u32, u8); 2] = [(1, 2, 3), (4, 5, 6)];

    fn niches(n: u64, bytes: &[u8]) -> Niches<'_> {
        Niches {
            pointer: bytes.get(n as usize % 5),
            slice: [None, Some(None), Some(Some(&bytes[..0])), Some(Some(bytes))][n as usize % 4],
            vec: if n % 3 == 0 { None } else { Some(vec![n as u16; n as usize % 2]) },
            letter: if n % 2 == 0 { None } else { Some(char::MAX) },
            color: [None, Some(None), Some(Some(Color::Red)), Some(Some(Color::Green))][n as usize / 2 % 4],
            shape: [Ok(()), Err(Shape::Nothing), Err(Shape::Dot(n as u32))][n as usize % 3],
        }
    }

    fn weigh(all: &mut Niches) -> u64 {
        let slice = match all.slice {
            None => 1,
            Some(None) => 2,
            Some(Some(bytes)) => 3 + bytes.len() as u64,
        };
        let color = match all.color {
            None => 1,
            Some(None) => 2,
            Some(Some(color)) => 3 + color as u64,
        };
        let shape = match all.shape {
            Ok(()) => 1,
            Err(Shape::Dot(at)) => 2 + at as u64,
            Err(_) => 0,
        };
        let vec = if let Some(taken) = all.vec.take() { 1 + taken.len() as u64 } else { 0 };
        let scalars = *all.pointer.unwrap_or(&9) as u64 + all.letter.unwrap_or('a') as u64;
        (((slice * 31 + color) * 31 + shape) * 31 + vec) * 31 + scalars + all.vec.is_none() as u64
    }

    pub fn run(n: u64) -> u64 {
        let (mut sum, bytes) = (0u64, [3, 4, 5]);
        let (mut padded, mut slots) = ([Padded::default(); 3], vec![Slot::Empty; 4]);
        let (mut links, mut shapes, mut owners) = ([Link::End; 33], SHAPES, Vec::new());
        for i in 0..n {
            let (at, mut all) = (i as usize, niches(i, &bytes));
            sum = sum.wrapping_mul(1_000_003) ^ (all.clone() == niches(i / 2 * 2, &bytes)) as u64 ^ weigh(&mut all);
            padded[at % 3] = Padded(i as u8, padded[at % 2].1 + i, 7);
            slots[at % 4] = if i % 3 == 0 { Slot::Deleted } else { Slot::Full { key: sum, tag: i as u32 } };
            links[at] = if i % 2 == 0 { LINKS[at] } else { Link::To { weight: i as u8, color: Color::Red } };
            if let Shape::Line { len, color } = &mut shapes[at / 2] {
                (*len, *color) = (*len + 5, *color + 1);
            }
            owners.push(if i % 2 == 0 { Owner::Bytes(vec![1; at], true) } else { Owner::Words(2, vec![3]) });
            if let Slot::Full { key, tag } = slots[at % 3] {
                sum ^= key >> 3 ^ tag as u64;
            }
            if let Link::To { weight, .. } = links[at / 2 * 3 / 2] {
                sum ^= weight as u64;
            }
            let (a, b, c) = TRIPLES[at % 2];
            sum ^= (a as u64 * 100 + b as u64 * 10 + c as u64) << 8 ^ padded[1].1 << 20 ^ (padded[0].0 as u64) << 40;
            sum ^= ((owners[at / 2].clone() == owners[at]) as u64) << 50 ^ ((shapes[at / 3] == shapes[at]) as u64) << 51;
        }
        sum ^ (links[32] == Link::End) as u64
    }
}
