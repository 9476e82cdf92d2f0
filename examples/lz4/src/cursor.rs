/// Reading and writing little-endian numbers, front to back.
#[stipula::contracts]
pub mod bytes {
    use crate::error::errors;
    use errors::Error;

    pub struct Reader<'a> {
        rest: &'a [u8],
    }

    impl<'a> Reader<'a> {
        #[panics(never)]
        pub fn new(input: &'a [u8]) -> Self {
            Reader { rest: input }
        }

        /// What has not been read.
        #[panics(never)]
        pub fn rest(&self) -> &'a [u8] {
            self.rest
        }

        #[panics(never)]
        pub fn is_empty(&self) -> bool {
            self.rest.is_empty()
        }

        #[panics(never)]
        #[ensures(match result { Ok(taken) => taken.len() == len, Err(_) => true })]
        pub fn take(&mut self, len: usize) -> Result<&'a [u8], Error> {
            let (taken, rest) = self.rest.split_at_checked(len).ok_or(Error::Truncated)?;
            self.rest = rest;
            Ok(taken)
        }

        #[panics(never)]
        pub fn u8(&mut self) -> Result<u8, Error> {
            Ok(self.take(1)?[0])
        }

        #[panics(never)]
        pub fn u32(&mut self) -> Result<u32, Error> {
            Ok(u32::from_le_bytes(self.array()?))
        }

        #[panics(never)]
        pub fn u64(&mut self) -> Result<u64, Error> {
            Ok(u64::from_le_bytes(self.array()?))
        }

        fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
            Ok(self.take(N)?.try_into().unwrap())
        }
    }

    #[invariant(self.len <= self.buffer.len())]
    pub struct Writer<'a> {
        buffer: &'a mut [u8],
        len: usize,
    }

    impl<'a> Writer<'a> {
        #[panics(never)]
        pub fn new(buffer: &'a mut [u8]) -> Self {
            Writer { buffer, len: 0 }
        }

        /// How many bytes have been written.
        #[panics(never)]
        pub fn position(&self) -> usize {
            self.len
        }

        /// The room that is left, to be filled and then passed with [`Writer::skip`].
        #[panics(never)]
        pub fn spare(&mut self) -> &mut [u8] {
            &mut self.buffer[self.len..]
        }

        #[panics(never)]
        pub fn skip(&mut self, len: usize) -> Result<(), Error> {
            if len > self.buffer.len() - self.len {
                return Err(Error::OutputFull);
            }
            self.len += len;
            Ok(())
        }

        #[panics(never)]
        pub fn put(&mut self, data: &[u8]) -> Result<(), Error> {
            let Some(room) = self.buffer[self.len..].get_mut(..data.len()) else {
                return Err(Error::OutputFull);
            };
            room.copy_from_slice(data);
            self.len += data.len();
            Ok(())
        }

        #[panics(never)]
        pub fn u32(&mut self, value: u32) -> Result<(), Error> {
            self.put(&value.to_le_bytes())
        }
    }
}
