//! Enough of `std::io` to scan the code that reads and writes through its traits. None of it has C.

#[opaque_type]
pub struct Error;

pub type Result<T> = crate::result::Result<T, Error>;

/// Rust's has variants that nobody can name, and other discriminants.
macro_rules! kinds {
    ($($name:ident)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ErrorKind { $($name,)* __Unnamed }
    };
}

kinds! {
    NotFound PermissionDenied ConnectionRefused ConnectionReset HostUnreachable NetworkUnreachable ConnectionAborted
    NotConnected AddrInUse AddrNotAvailable NetworkDown BrokenPipe AlreadyExists WouldBlock NotADirectory IsADirectory
    DirectoryNotEmpty ReadOnlyFilesystem StaleNetworkFileHandle InvalidInput InvalidData TimedOut WriteZero StorageFull
    NotSeekable QuotaExceeded FileTooLarge ResourceBusy ExecutableFileBusy Deadlock CrossesDevices TooManyLinks
    InvalidFilename ArgumentListTooLong Interrupted Unsupported UnexpectedEof OutOfMemory Other
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SeekFrom {
    Start(u64),
    End(i64),
    Current(i64),
}

impl Error {
    #[rust_only]
    #[never_fails]
    pub fn new<E>(kind: ErrorKind, error: E) -> Error;
    #[rust_only]
    #[never_fails]
    pub fn other<E>(error: E) -> Error;
    #[rust_only]
    #[never_fails]
    pub fn kind(&self) -> ErrorKind;
    #[rust_only]
    #[never_fails]
    fn of(kind: ErrorKind) -> Error;

    fn unless_interrupted(self) -> Result<()> {
        if self.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(self) }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Error {
        Error::of(kind)
    }
}

#[assumed]
pub trait Read {
    fn read(&mut self, buf: &mut [u8]) -> Result<usize>;
    #[rust_only]
    fn read_exact(&mut self, buf: &mut [u8]) -> Result<()> {
        let mut done = 0;
        while done != buf.len() {
            match self.read(&mut buf[done..]) {
                Ok(0) => return Err(Error::of(ErrorKind::UnexpectedEof)),
                Ok(count) => {
                    assert!(count <= buf.len() - done, "`read` has counted more bytes than its buffer has");
                    done += count;
                }
                Err(error) => error.unless_interrupted()?,
            }
        }
        Ok(())
    }
    #[rust_only]
    fn read_to_end(&mut self, buf: &mut Vec<u8>) -> Result<usize>;
    #[rust_only]
    fn read_to_string(&mut self, buf: &mut String) -> Result<usize>;
    fn by_ref(&mut self) -> &mut Self {
        self
    }
    #[rust_only]
    #[final]
    fn bytes(self) -> Bytes<Self> where Self: Sized {
        Bytes { inner: self }
    }
}

#[assumed]
pub trait BufRead: Read {
    fn fill_buf(&mut self) -> Result<&[u8]>;
    fn consume(&mut self, amount: usize);
    #[rust_only]
    fn read_until(&mut self, byte: u8, buf: &mut Vec<u8>) -> Result<usize>;
    #[rust_only]
    fn read_line(&mut self, buf: &mut String) -> Result<usize>;
}

#[assumed]
pub trait Write {
    fn write(&mut self, buf: &[u8]) -> Result<usize>;
    fn flush(&mut self) -> Result<()>;
    #[rust_only]
    fn write_all(&mut self, mut buf: &[u8]) -> Result<()> {
        while !buf.is_empty() {
            match self.write(buf) {
                Ok(0) => return Err(Error::of(ErrorKind::WriteZero)),
                Ok(count) => buf = &buf[count..],
                Err(error) => error.unless_interrupted()?,
            }
        }
        Ok(())
    }
    #[rust_only]
    fn write_fmt(&mut self, args: crate::fmt::Arguments<'_>) -> Result<()>;
    fn by_ref(&mut self) -> &mut Self {
        self
    }
}

#[assumed]
pub trait Seek {
    fn seek(&mut self, pos: SeekFrom) -> Result<u64>;
    #[rust_only]
    fn rewind(&mut self) -> Result<()>;
    #[rust_only]
    fn stream_position(&mut self) -> Result<u64>;
}

pub mod prelude {
    pub use super::{BufRead, Read, Seek, Write};
}

impl Read for &[u8] {
    fn read(&mut self, buf: &mut [u8]) -> Result<usize> {
        let count = if buf.len() < self.len() { buf.len() } else { self.len() };
        let (head, rest) = self.split_at(count);
        buf[..count].copy_from_slice(head);
        *self = rest;
        Ok(count)
    }

    fn read_exact(&mut self, buf: &mut [u8]) -> Result<()> {
        if buf.len() > self.len() {
            *self = &self[self.len()..];
            return Err(Error::of(ErrorKind::UnexpectedEof));
        }
        let (head, rest) = self.split_at(buf.len());
        buf.copy_from_slice(head);
        *self = rest;
        Ok(())
    }
}

impl BufRead for &[u8] {
    fn fill_buf(&mut self) -> Result<&[u8]> {
        Ok(*self)
    }

    fn consume(&mut self, amount: usize) {
        *self = &self[amount..];
    }
}

impl Write for Vec<u8> {
    fn write(&mut self, buf: &[u8]) -> Result<usize> {
        self.extend_from_slice(buf);
        Ok(buf.len())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    fn write_all(&mut self, buf: &[u8]) -> Result<()> {
        self.extend_from_slice(buf);
        Ok(())
    }
}

impl Write for &mut [u8] {
    fn write(&mut self, buf: &[u8]) -> Result<usize> {
        let count = if buf.len() < self.len() { buf.len() } else { self.len() };
        let (head, rest) = crate::mem::take(self).split_at_mut(count);
        head.copy_from_slice(&buf[..count]);
        *self = rest;
        Ok(count)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    fn write_all(&mut self, buf: &[u8]) -> Result<()> {
        if self.write(buf)? == buf.len() { Ok(()) } else { Err(Error::of(ErrorKind::WriteZero)) }
    }
}

impl<R: Read + ?Sized> Read for &mut R {
    fn read(&mut self, buf: &mut [u8]) -> Result<usize> {
        R::read(*self, buf)
    }

    fn read_exact(&mut self, buf: &mut [u8]) -> Result<()> {
        R::read_exact(*self, buf)
    }
}

impl<W: Write + ?Sized> Write for &mut W {
    fn write(&mut self, buf: &[u8]) -> Result<usize> {
        W::write(*self, buf)
    }

    fn flush(&mut self) -> Result<()> {
        W::flush(*self)
    }

    fn write_all(&mut self, buf: &[u8]) -> Result<()> {
        W::write_all(*self, buf)
    }
}

pub struct Bytes<R> {
    inner: R,
}

impl<R: Read> Iterator for Bytes<R> {
    type Item = Result<u8>;

    fn next(&mut self) -> Option<Result<u8>> {
        let mut byte = [0];
        loop {
            match self.inner.read(&mut byte) {
                Ok(count) => return (count > 0).then_some(Ok(byte[0])),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }

    #[rust_only]
    #[never_fails]
    fn size_hint(&self) -> (usize, Option<usize>);
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Cursor<T> {
    inner: T,
    position: u64,
}

impl<T> Cursor<T> {
    #[rust_only]
    pub const fn new(inner: T) -> Cursor<T> {
        Cursor { inner, position: 0 }
    }

    pub fn into_inner(self) -> T {
        self.inner
    }

    pub const fn get_ref(&self) -> &T {
        &self.inner
    }

    pub const fn get_mut(&mut self) -> &mut T {
        &mut self.inner
    }

    pub const fn position(&self) -> u64 {
        self.position
    }

    pub const fn set_position(&mut self, position: u64) {
        self.position = position;
    }
}

fn start_in(bytes: &[u8], position: u64) -> usize {
    if position < bytes.len() as u64 { position as usize } else { bytes.len() }
}

impl<T: AsRef<[u8]>> Read for Cursor<T> {
    fn read(&mut self, buf: &mut [u8]) -> Result<usize> {
        let bytes = self.inner.as_ref();
        let mut rest = &bytes[start_in(bytes, self.position)..];
        let count = rest.read(buf)?;
        self.position += count as u64;
        Ok(count)
    }

    fn read_exact(&mut self, buf: &mut [u8]) -> Result<()> {
        let bytes = self.inner.as_ref();
        let mut rest = &bytes[start_in(bytes, self.position)..];
        let result = rest.read_exact(buf);
        self.position = if result.is_ok() { self.position + buf.len() as u64 } else { self.inner.as_ref().len() as u64 };
        result
    }
}

impl Write for Cursor<&mut [u8]> {
    fn write(&mut self, buf: &[u8]) -> Result<usize> {
        let start = start_in(self.inner, self.position);
        let mut rest = &mut self.inner[start..];
        let count = rest.write(buf)?;
        self.position += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}
