#[cfg(not(miri))]
#[stipula::contracts]
pub mod names {
    use self::inner::{Kind as Sort, deep::*};
    use core::cmp::{self, Ordering};

    type Result<T> = core::result::Result<T, Sort>;
    type Row = [u16; WIDTH];

    const WIDTH: usize = inner::BASE * 2;
    static SQUARES: Row = squares();
    const SUMS: [u16; 3] = {
        let mut sums = [0; 3];
        let mut i = 0;
        while i < sums.len() {
            sums[i] = square(i) + 1;
            i += 1;
        }
        sums
    };
    const NAMES: &[(&str, i8)] = &[("a", -1), ("bc", 2)];
    const _: () = assert!(WIDTH.is_power_of_two());

    const fn square(i: usize) -> u16 {
        (i * i) as u16
    }

    const fn squares() -> Row {
        let mut row = [0; WIDTH];
        let mut i = 0;
        while i < WIDTH {
            row[i] = square(i);
            i += 1;
        }
        row
    }

    mod inner {
        pub const BASE: usize = 2;
        const OFFSET: isize = -3;

        #[derive(Debug, PartialEq, Clone, Copy)]
        pub enum Kind {
            Low = OFFSET,
            Next,
            High = Self::Next as isize + 202,
        }

        pub(super) mod deep {
            pub fn r#type() -> super::Kind {
                super::Kind::Next
            }

            pub(in super::super) fn shadowed() -> usize {
                super::super::WIDTH
            }
        }
    }

    fn shadowed() -> u8 {
        1
    }

    pub struct Frame {
        bytes: [u8; Self::LEN],
    }

    impl Frame {
        const LEN: usize = WIDTH + 1;

        pub const fn new() -> Frame {
            Frame { bytes: [0; Self::LEN] }
        }

        #[cfg(test)]
        fn dump(&self) -> String {
            format!("{:?}", self.bytes)
        }
    }

    const EMPTY: Frame = Frame::new();

    #[cfg(target_pointer_width = "16")]
    fn width() -> u8 {
        16
    }

    #[cfg(not(target_pointer_width = "16"))]
    fn width() -> u8 {
        #[cfg(test)]
        return 0;
        32
    }

    fn order(a: u8, b: u8) -> Result<u8> {
        match a.cmp(&b) {
            Ordering::Less => Ok(cmp::max(a, b)),
            Ordering::Equal => Err(Sort::Low),
            cmp::Ordering::Greater => Result::Err(Sort::High),
        }
    }

    pub fn run() {
        const LOCAL: u8 = 5;
        let helper = 1;
        {
            fn helper() -> u8 {
                LOCAL
            }
            assert_eq!(helper(), 5);
        }
        assert_eq!(helper + shadowed() + width(), 34);
        assert_eq!(inner::deep::shadowed() + EMPTY.bytes.len(), 9);
        assert_eq!((SQUARES[3], SUMS[2], NAMES[1].0.len()), (9, 5, 2));
        assert_eq!((r#type() as i32, Sort::High as i32), (-2, 200));
        assert_eq!((order(1, 2), order(2, 2)), (Ok(2), Err(Sort::Low)));
        assert!(core::f32::consts::PI > 3.0 && f64::MAX < f64::INFINITY && core::primitive::u8::BITS == 8);
    }

    #[cfg(test)]
    mod tests {
        #[test]
        fn anything_goes() {
            println!("{}", super::EMPTY.dump());
        }
    }
}
