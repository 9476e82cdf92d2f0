#[stipula::contracts]
pub mod inference {
    fn widen(x: u64) -> u64 {
        x
    }

    fn literals(n: u32) {
        let late = 1;
        let shifted = late << n;
        assert!(widen(shifted) == 1 << 40);
        let fallen = 300;
        assert!(fallen as u8 == 44);
        assert!(!0 as u8 == 255 && (!0 as u64) == u64::MAX);
        assert!((if n > 0 { -1 } else { 300 }) as u32 == u32::MAX);
        assert!({ 200 } as u8 == 200 && 65 as char == 'A');
        assert!((1 << 31) as i64 == -2147483648);
        let third = 1.0 / 3.0;
        let narrow: f32 = third;
        assert!(narrow == 0.33333334 && 1. + 0.5 == 1.5 && 2f32 * 1e1 == 20.0);
        let mut total = 0;
        for i in 0..4 {
            total += [250u8, 1, 1, 1][i];
        }
        assert_eq!(total.wrapping_add(3), 0);
        let mut best = None;
        for x in [3, 9, 4] {
            best = match best {
                Some(old) if old > x => Some(old),
                _ => Some(x),
            };
        }
        assert_eq!(best, Some(9u16));
        let same = 7;
        assert_eq!(same.min(3) + same.clamp(0, 5), 8);
        let cast: usize = n as _;
        assert_eq!(cast, 40);
    }

    fn total(values: &[u8]) -> u32 {
        let mut sum = 0;
        for value in values {
            sum += u32::from(*value);
        }
        sum
    }

    fn first(values: &[u8; 3], long: bool) -> Option<&[u8]> {
        if long { Some(values) } else { Some(&values[..1]) }
    }

    fn bump(x: &mut u8) {
        *x += 1;
    }

    fn coercions() {
        let mut array = [1, 2, 3];
        let vector = vec![4, 5];
        assert_eq!(total(&array) + total(&vector) + total(&mut array) + total(b"\x01") + total(&[]), 22);
        let twice = &&array;
        assert_eq!(total(*twice) + twice.len() as u32 + u32::from(twice[0]), 10);
        let chosen = if array[0] > 1 { &array } else { &vector[..] };
        assert!(chosen == [4, 5] && chosen == &[4, 5] && vector == chosen && *chosen == vector[..]);
        let rows: [&[u8]; 2] = [&array, &vector];
        assert_eq!(rows[1].len() + first(&array, true).unwrap().len(), 5);
        let cell = &mut array[0];
        bump(cell);
        bump(cell);
        let shared: &u8 = cell;
        assert!(shared + 1 == 4 && shared * shared == 9 && shared < &5 && !shared == 252);
        assert_eq!(total(&*vector) + total(&array as &[u8]), 17);
    }

    fn conversions(bytes: &[u8]) -> Option<u32> {
        let word = u32::from_le_bytes(bytes[..4].try_into().ok()?);
        let pair: [u8; 2] = bytes[4..].try_into().unwrap();
        let borrowed = <&[u8; 2]>::try_from(&bytes[4..]).ok()?;
        let small: u8 = word.try_into().ok()?;
        let wide: u64 = small.into();
        assert!(u8::try_from(wide + 300).is_err() && usize::try_from(word).is_ok() && pair == *borrowed);
        assert!(char::from(65) == 'A' && u32::from('A') == 65 && f64::from(small) == 7.0 && u8::from(true) == 1);
        Some(word + u32::from(pair[1]))
    }

    fn give_up() -> ! {
        panic!("no {}", 1 + 1)
    }

    fn diverging(n: u8) -> u8 {
        let found = 'search: {
            for i in 0..n {
                if i * i > n {
                    break 'search i;
                }
            }
            give_up()
        };
        let (mut a, mut b) = (0, 1);
        let last = loop {
            (a, b) = (b, a + b);
            if b > found {
                break a;
            }
        };
        let Some(sum) = last.checked_add(found) else { return 0 };
        let late;
        if sum > 3 {
            late = sum
        } else {
            unreachable!()
        }
        late
    }

    fn double(x: i32) -> i32 {
        x * 2
    }

    fn negate(x: i32) -> i32 {
        -x
    }

    const STEPS: [fn(i32) -> i32; 2] = [double, negate];

    pub fn run() {
        literals(40);
        coercions();
        assert_eq!(conversions(&[7, 0, 0, 0, 1, 2]), Some(9));
        assert_eq!(diverging(10), 7);
        let step = if STEPS[0](1) == 2 { negate } else { double };
        assert_eq!(step(STEPS[1](4)), 4);
    }
}
