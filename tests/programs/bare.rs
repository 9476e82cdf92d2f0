//! A program with no `std`, no allocator and no unwinder. Its last call fails a check.
#![no_std]
#![no_main]

#[stipula::contracts]
mod reader {
    pub struct Reader<'a> {
        pub rest: &'a [u8],
        pub last: Option<bool>,
    }

    impl Reader<'_> {
        #[requires(!self.rest.is_empty())]
        pub fn byte(&mut self) -> (u8, bool) {
            let byte = self.rest[0];
            self.rest = &self.rest[1..];
            self.last = Some(byte > 127);
            (byte, self.rest.is_empty())
        }
    }
}

#[link(name = "c")]
unsafe extern "C" {
    safe fn exit(status: i32) -> !;
    safe fn putchar(byte: i32) -> i32;
}

struct Console;

impl core::fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        text.bytes().for_each(|byte| _ = putchar(byte.into()));
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    _ = core::fmt::write(&mut Console, format_args!("{}", info.message()));
    exit(7)
}

/// The host's `core` is built to unwind, and names this.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let mut reader = reader::Reader { rest: &[200], last: None };
    if reader.byte() != (200, true) || reader.last != Some(true) {
        return 1;
    }
    reader.byte().0.into()
}
