#[stipula::contracts]
pub mod patterns {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Shape {
        Dot,
        Line(u8),
        Box { width: u8, height: u8 },
    }

    #[derive(Debug, PartialEq)]
    pub struct Pair(u8, u8, u8);

    const LIMIT: u8 = 9;
    const MAGIC: &[u8] = b"qoif";

    fn area(shape: &Shape) -> u8 {
        use Shape::*;
        match shape {
            Dot | Line(0) => 0,
            Line(n @ 1..=LIMIT) | Box { width: n, height: 1 } => *n,
            &Line(n) => n / 2,
            Box { width, height } if width > height => width - height,
            Box { width, .. } => *width,
        }
    }

    fn grow(shape: &mut Option<Shape>) {
        if let Some(Shape::Line(n)) = shape
            && let Some(more) = n.checked_add(1)
            && more < LIMIT
        {
            *n = more;
        }
    }

    fn kind(bytes: &[u8]) -> u8 {
        match bytes {
            [] => 0,
            MAGIC => 1,
            b"ab" => 2,
            [b'0'..=b'9', rest @ ..] => 3 + rest.len() as u8,
            [first, .., last] if first == last => 20,
            [.., 0x80..=0xff] => 21,
            _ => 22,
        }
    }

    fn word(text: &str) -> i8 {
        match text {
            "on" | "yes" => 1,
            "" => i8::MIN,
            _ => -1,
        }
    }

    fn sign(n: i8) -> u8 {
        match n {
            i8::MIN..-1 => 0,
            -1 => 1,
            0.. => 2,
        }
    }

    fn ends((a, _): (u8, bool), Pair(b, .., c): Pair, &d: &u8, _: u8) -> u8 {
        a + b + c + d
    }

    pub fn run() {
        assert_eq!(area(&Shape::Dot) + area(&Shape::Line(4)) + area(&Shape::Line(20)), 14);
        assert_eq!(area(&Shape::Box { height: 1, width: 7 }) + area(&Shape::Box { width: 5, height: 2 }), 10);
        let mut shape = Some(Shape::Line(1));
        grow(&mut shape);
        assert!(matches!(shape, Some(Shape::Line(n)) if n == 2));
        assert_eq!([kind(b""), kind(b"qoif"), kind(b"ab"), kind(b"123"), kind(b"xyx"), kind(b"\xff")], [0, 1, 2, 5, 20, 21]);
        assert_eq!((sign(word("")), sign(word("no")), sign(word("on"))), (0, 1, 2));
        assert_eq!(ends((1, true), Pair(2, 50, 3), &4, 0), 10);
        let mut block = [1u8, 2, 3, 4];
        let [head, tail @ ..] = &mut block;
        core::mem::swap(head, &mut tail[2]);
        let [ref x, mut y, ..] = block;
        y += x;
        [block[0], _] = [y, 0];
        assert_eq!(block, [6, 2, 3, 1]);
        let mut stack = Vec::new();
        stack.push((1u8, 'a'));
        while let Some((n, c)) = stack.pop() {
            assert!(n == 1 && c.is_ascii_lowercase());
        }
    }
}
