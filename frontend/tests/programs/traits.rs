#[stipula::contracts]
pub mod traits {
    use core::marker::PhantomData;
    use core::ops::{Add, AddAssign, BitOr, Mul, Neg};

    pub trait Word: Copy + Default {
        const BYTES: usize;
        const TWICE: usize = Self::BYTES * 2;
        type Wide;

        fn widen(self) -> Self::Wide;
        /// The integers have a method of this name, too.
        fn count_ones(self) -> u32;

        fn is_blank(self) -> bool {
            self.count_ones() == 100
        }
    }

    impl Word for u8 {
        const BYTES: usize = 1;
        type Wide = u16;

        fn widen(self) -> u16 {
            self.into()
        }

        fn count_ones(self) -> u32 {
            100 + self.count_ones()
        }
    }

    impl Word for u32 {
        const BYTES: usize = size_of::<Self>();
        type Wide = u64;

        fn widen(self) -> Self::Wide {
            self as _
        }

        fn count_ones(self) -> u32 {
            0
        }

        fn is_blank(self) -> bool {
            true
        }
    }

    fn through_bound<W: Word>(words: &[W]) -> (u32, usize, W::Wide) {
        let first = words[0];
        (first.count_ones() + W::count_ones(W::default()), W::TWICE, <W as Word>::widen(first))
    }

    #[instances(largest<u8>, largest::<i32>)]
    pub fn largest<T>(a: T, b: T) -> T
    where
        T: Ord + Copy,
    {
        if a > b { a } else { a.max(b) }
    }

    fn sum<T: Add<Output = T> + Copy, const N: usize>(values: [T; N]) -> T {
        let mut total = values[0];
        for i in 1..N {
            total = total + values[i];
        }
        total
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Fixed(i32);

    impl Add for Fixed {
        type Output = Self;

        fn add(self, other: Self) -> Self {
            Self(self.0 + other.0)
        }
    }

    impl Mul<i32> for Fixed {
        type Output = Fixed;

        fn mul(self, by: i32) -> Self::Output {
            Fixed(self.0 * by)
        }
    }

    impl Mul<Fixed> for i32 {
        type Output = Fixed;

        fn mul(self, by: Fixed) -> Fixed {
            by * self
        }
    }

    impl Neg for Fixed {
        type Output = Fixed;

        fn neg(self) -> Fixed {
            Fixed(-self.0)
        }
    }

    impl AddAssign<u8> for Fixed {
        fn add_assign(&mut self, more: u8) {
            self.0 += i32::from(more);
        }
    }

    #[derive(Debug, Clone, Copy)]
    pub struct Flags(u8);

    impl Flags {
        pub const READ: Self = Self(1);
        pub const WRITE: Flags = Flags(2);
    }

    impl BitOr for Flags {
        type Output = Flags;

        fn bitor(self, other: Flags) -> Flags {
            Flags(self.0 | other.0)
        }
    }

    /// Equal in the low bit alone.
    impl PartialEq for Flags {
        fn eq(&self, other: &Self) -> bool {
            (self.0 ^ other.0) & 1 == 0
        }
    }

    impl Default for Flags {
        fn default() -> Self {
            Flags::READ | Self::WRITE
        }
    }

    #[derive(Default, Debug, PartialEq, Clone, Copy, PartialOrd)]
    pub enum Mode {
        Off,
        #[default]
        Slow,
        Fast = 1 << 4,
    }

    impl TryFrom<u8> for Mode {
        type Error = Low;

        fn try_from(code: u8) -> Result<Self, Self::Error> {
            match code {
                0 => Ok(Self::Off),
                16 => Ok(Self::Fast),
                _ => Err(Low(code)),
            }
        }
    }

    #[derive(Default)]
    struct Config {
        flags: Flags,
        mode: Mode,
        gain: (Fixed, [u8; 2]),
    }

    #[derive(Debug, PartialEq)]
    pub struct Low(u8);

    #[derive(Debug, PartialEq)]
    pub enum High {
        Low(Low),
        Range,
    }

    impl From<Low> for High {
        fn from(low: Low) -> Self {
            High::Low(low)
        }
    }

    impl From<core::num::TryFromIntError> for High {
        fn from(_: core::num::TryFromIntError) -> Self {
            Self::Range
        }
    }

    impl core::fmt::Display for High {
        fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
            write!(f, "{:?}", mode(0))
        }
    }

    fn mode(code: u32) -> Result<Mode, High> {
        let code = u8::try_from(code)?;
        Ok(code.try_into()?)
    }

    trait Sink {
        type Error;

        fn put(&mut self, byte: u8) -> Result<(), Self::Error>;

        fn put_all(&mut self, bytes: &[u8]) -> Result<(), Self::Error> {
            for &byte in bytes {
                self.put(byte)?;
            }
            Ok(())
        }
    }

    #[instances(Stack<u8, 2>)]
    pub struct Stack<T, const N: usize = 4> {
        items: [T; N],
        len: usize,
    }

    impl<T: Copy + Default, const N: usize> Stack<T, N> {
        const LAST: usize = N - 1;

        pub fn new() -> Self {
            Self { items: [T::default(); N], len: 0 }
        }

        pub fn push(&mut self, item: T) -> Result<(), T> {
            if self.len > Self::LAST {
                return Err(item);
            }
            self.items[self.len] = item;
            self.len += 1;
            Ok(())
        }
    }

    impl<const N: usize> Sink for Stack<u8, N> {
        type Error = Low;

        fn put(&mut self, byte: u8) -> Result<(), Low> {
            if self.push(byte).is_ok() { Ok(()) } else { Err(Low(byte)) }
        }
    }

    impl<S: Sink> Sink for &mut S {
        type Error = S::Error;

        fn put(&mut self, byte: u8) -> Result<(), Self::Error> {
            (**self).put(byte)
        }
    }

    fn greet(mut sink: impl Sink<Error = Low>) -> Result<(), High> {
        sink.put_all(b"hey")?;
        Ok(())
    }

    struct Open;
    struct Closed;

    struct Port<State> {
        pin: u8,
        state: PhantomData<State>,
    }

    impl Port<Closed> {
        fn open(self) -> Port<Open> {
            Port { pin: self.pin + 1, state: PhantomData }
        }

        fn level(&self) -> u8 {
            0
        }
    }

    impl Port<Open> {
        fn level(&self) -> u8 {
            self.pin
        }
    }

    #[derive(PartialEq, PartialOrd)]
    struct Version(u8, (Mode, f32));

    fn length(bytes: impl AsRef<[u8]>) -> usize {
        bytes.as_ref().len()
    }

    fn scaled<T: From<u8> + Mul<Output = T>>(by: impl Into<T>) -> T {
        by.into() * T::from(200)
    }

    pub fn run() {
        let doubled: u32 = scaled(2u16);
        assert_eq!(doubled, 400);
        assert!(Version(1, (Mode::Fast, 0.0)) > Version(1, (Mode::Slow, 9.0)) && (1, 2) <= (1, 2) && (2, 0) > (1, 5));
        assert!(!(Version(1, (Mode::Off, f32::NAN)) >= Version(1, (Mode::Off, 0.0))));
        assert_eq!(length([1, 2]) + length("abc") + length(&vec![1][..]), 6);
        assert_eq!(3u8.count_ones(), 2);
        assert_eq!(through_bound(&[3u8]), (202, 2, 3));
        assert_eq!(through_bound::<u32>(&[5]), (0, 8, 5));
        assert!(0u8.is_blank() && !1u8.is_blank() && 1u32.is_blank());
        assert_eq!(largest(3, 200u8) + sum([1, 2, 3]), 206);
        let mut x = -sum([Fixed(1), Fixed(2)]) * 2 + 3 * Fixed(1);
        x += 5;
        assert_eq!(x, Fixed(2));
        let config = Config { mode: Mode::Fast, ..Default::default() };
        assert!(config.flags == Flags::READ && config.flags != Flags::WRITE && config.flags.0 == 3);
        assert!(config.mode > Mode::default() && config.mode as u8 == 16 && config.gain.clone() == (Fixed(0), [0; 2]));
        assert_eq!([mode(16), mode(3), mode(300)], [Ok(Mode::Fast), Err(Low(3).into()), Err(High::Range)]);
        let (mut small, mut large) = (Stack::<u8, 2>::new(), <Stack<_>>::new());
        assert_eq!(greet(&mut small), Err(High::Low(Low(b'y'))));
        assert!(greet(&mut large).is_ok() && large.len == 3);
        let port: Port<Closed> = Port { pin: 1, state: PhantomData };
        assert_eq!(port.level() + port.open().level(), 2);
    }
}
