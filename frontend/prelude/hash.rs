//! What the library's types feed a hasher is not specified, so `Hash` stays Rust.

#[assumed]
pub trait Hash {
    #[rust_only]
    fn hash<H: Hasher>(&self, state: &mut H);
    #[rust_only]
    fn hash_slice<H: Hasher>(data: &[Self], state: &mut H);
}

macro_rules! writes {
    ($($write:ident $ty:ident $write_signed:ident $signed:ident)*) => {$(
        fn $write(&mut self, i: $ty) {
            self.write(&i.to_ne_bytes())
        }

        fn $write_signed(&mut self, i: $signed) {
            self.$write(i as $ty)
        }
    )*};
}

#[assumed]
pub trait Hasher {
    fn finish(&self) -> u64;
    fn write(&mut self, bytes: &[u8]);

    writes! {
        write_u8 u8 write_i8 i8 write_u16 u16 write_i16 i16 write_u32 u32 write_i32 i32 write_u64 u64 write_i64 i64
        write_u128 u128 write_i128 i128 write_usize usize write_isize isize
    }
}

#[assumed]
pub trait BuildHasher {
    type Hasher: Hasher;

    fn build_hasher(&self) -> Self::Hasher;
}
