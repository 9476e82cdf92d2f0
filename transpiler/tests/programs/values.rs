// Arrays, records, slices and pointers are values, as in Rust, wherever C would share or reorder them.
#[stipula::contracts]
pub mod m {
    #[derive(Clone, Copy, PartialEq)]
    pub struct Point {
        pub x: i32,
        pub y: i32,
    }

    #[derive(Clone, Copy, PartialEq)]
    pub struct Marker;

    #[derive(Clone, Copy, PartialEq)]
    pub struct Tile {
        pub none: [u32; 0],
        pub rows: [[u8; 2]; 2],
        pub marker: Marker,
        pub class: Option<[u8; 3]>,
    }

    #[derive(Clone, Copy, PartialEq)]
    #[repr(u32)]
    pub enum Magic {
        Low = 1,
        High = 0xFFFF_0000,
    }

    pub const LIMIT: u64 = 5;
    pub const NEGATIVE: i8 = -128;
    pub const WIDE: u128 = 1 << 100;
    pub static NAMES: [&str; 2] = ["what??!", "größe\0"];
    const ORIGIN: &Point = &Point { x: 0, y: -1 };
    const STEPS: [fn(Point, &[u8]) -> Point; 2] = [flip, shift];
    const NESTED: &[&[i16]] = &[&[1, -2], &[]];
    const HALVES: [f32; 3] = [0.5, f32::INFINITY, -0.0];

    fn flip(mut p: Point, _: &[u8]) -> Point {
        p = Point { x: p.y, y: p.x };
        p
    }

    #[requires(by.len() > 0)]
    fn shift(p: Point, by: &[u8]) -> Point {
        Point { x: p.x + by[0] as i32, ..p }
    }

    fn transposed(rows: [[u8; 2]; 2]) -> [[u8; 2]; 2] {
        [[rows[0][0], rows[1][0]], [rows[0][1], rows[1][1]]]
    }

    fn overwrite(before: [u8; 2], after: &mut [u8; 2]) -> u8 {
        after[0] = 9;
        before[0]
    }

    fn corner(rows: &[[u8; 2]]) -> u8 {
        rows[1][1]
    }

    fn arrays(first: bool) {
        let mut a = [1, 2];
        a = [a[1], a[0]];
        assert!(overwrite(a, &mut a) == 2 && a == [9, 1]);
        let mut rows = [a, if first { [3, 4] } else { a }];
        rows = transposed(rows);
        assert!(corner(&rows) == 4);
        let pointer: fn([[u8; 2]; 2]) -> [[u8; 2]; 2] = transposed;
        let tile = Tile { none: [], rows: pointer(rows), marker: Marker, class: Some([7; 3]) };
        let mut other = tile;
        other.rows = [a; 2];
        assert!(tile != other && tile.rows[1] == [3, 4] && tile.class == other.class && tile.marker == Marker);
        let order: &mut [usize] = &mut [1, 0, 2];
        order.swap(order[0], order[1]);
        order.fill(order[2] + 1);
        assert!(order == [3; 3]);
    }

    fn advance(mut input: &[u8]) -> u8 {
        fn take(cursor: &mut &[u8]) -> u8 {
            let byte = cursor[0];
            *cursor = &cursor[1..];
            byte
        }
        take(&mut input) * 10 + take(&mut input)
    }

    fn longer<'a>(a: &'a [u8], b: &'a [u8]) -> &'a [u8] {
        if a.len() > b.len() { a } else { b }
    }

    fn slices() {
        let mut bytes = [2, 1, 5, 6, 7];
        let mut rest = &bytes[..];
        rest = &rest[1..=rest[0] as usize];
        assert!(rest == [1, 5] && advance(rest) == 15 && longer(rest, b"abc") == b"abc");
        bytes.copy_within(0..4, 1);
        let (head, tail) = bytes.split_at_mut(2);
        head.copy_from_slice(&tail[1..]);
        tail.reverse();
        assert!(bytes == [5, 6, 6, 5, 1]);
        let nothing = [Marker; 4];
        let empty: [u32; 0] = [];
        assert!(nothing[1..].len() == 3 && nothing[2] == Marker && empty[..].first().is_none());
    }

    fn limit() -> &'static u64 {
        &LIMIT
    }

    fn next(counter: &mut u32) -> u32 {
        *counter += 1;
        *counter
    }

    fn order() {
        let mut counter = 0;
        let mut seen = [0; 8];
        seen[next(&mut counter) as usize] = next(&mut counter);
        assert!(seen[2] == 1);
        assert!(counter + next(&mut counter) * 10 + next(&mut counter) * 100 + counter * 1000 == 4432);
        let skipped = counter > 9 && next(&mut counter) > 0;
        while next(&mut counter) < 7 {}
        let _ = next(&mut counter) > 0;
        assert!(!skipped && counter == 8);
    }

    pub fn run() {
        let p = STEPS[1](STEPS[0](*ORIGIN, &[]), &[3]);
        assert!(p == Point { x: 2, y: 0 });
        arrays(true);
        slices();
        order();
        assert!(*limit() << 40 == 5 << 40 && -(NEGATIVE as i32) == 128 && (WIDE >> 99) as u8 == 2);
        assert!(NAMES[0].len() == 7 && NAMES[1] != "größe" && NESTED[0][1] == -2 && NESTED[1].is_empty());
        assert!(Magic::High as u32 == 0xFFFF_0000 && Magic::Low != Magic::High);
        assert!(HALVES[1] > HALVES[0] && HALVES[2].to_bits() == 1 << 31);
    }
}
