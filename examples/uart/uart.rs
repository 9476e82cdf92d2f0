/// Firmware for the LM3S6965, a Cortex-M3. An interrupt puts what the UART receives into a ring. The main loop takes
/// frames such as `$text*HH` out of it, where `HH` is the exclusive or of the text, and answers each in capitals.
#[stipula::contracts(strict)]
pub mod uart {
    use core::sync::atomic::{AtomicU32, Ordering};
    use stipula::hardware::{ReadOnly, ReadWrite, Shared, WriteOnly};

    /// The line has seven data bits.
    #[derive(Clone, Copy)]
    #[invariant(self.0 < 0x80)]
    struct Ascii(u32);

    const RECEIVED: ReadOnly<u32> = unsafe { ReadOnly::at(0x4000_C000) };
    const TO_SEND: WriteOnly<Ascii> = unsafe { WriteOnly::at(0x4000_C000) };
    const FLAGS: ReadOnly<u32> = unsafe { ReadOnly::at(0x4000_C018) };
    const UNMASKED: ReadWrite<u32> = unsafe { ReadWrite::at(0x4000_C038) };
    const ENABLE_LINES: WriteOnly<u32> = unsafe { WriteOnly::at(0xE000_E100) };

    const NOTHING_RECEIVED: u32 = 1 << 4;
    const NO_ROOM_TO_SEND: u32 = 1 << 5;
    const ON_RECEIVING: u32 = 1 << 4;
    const UART_LINE: u32 = 1 << 5;

    const RING: usize = 16;
    const LONGEST: usize = 24;

    #[invariant(self.first < RING && self.len <= RING)]
    struct Ring {
        first: usize,
        len: usize,
        bytes: [u8; RING],
    }

    static INCOMING: Shared<Ring> = Shared::new(Ring { first: 0, len: 0, bytes: [0; RING] });
    static INTERRUPTS: AtomicU32 = AtomicU32::new(0);

    /// The UART's interrupt. While the ring is full, bytes wait in the UART.
    #[panics(never)]
    #[complexity(O(1))]
    pub fn interrupt() {
        INTERRUPTS.fetch_add(1, Ordering::Relaxed);
        INCOMING.with(|ring| {
            while ring.len < RING {
                if FLAGS.read() & NOTHING_RECEIVED != 0 {
                    return;
                }
                ring.bytes[(ring.first + ring.len) % RING] = RECEIVED.read() as u8;
                ring.len += 1;
            }
            UNMASKED.write(0);
        })
    }

    fn receive() -> u8 {
        loop {
            let taken = INCOMING.with(|ring| {
                UNMASKED.write(ON_RECEIVING);
                ring.len = ring.len.checked_sub(1)?;
                let byte = ring.bytes[ring.first];
                ring.first = (ring.first + 1) % RING;
                Some(byte)
            });
            if let Some(byte) = taken {
                return byte;
            }
        }
    }

    fn send(byte: u8) {
        while FLAGS.read() & NO_ROOM_TO_SEND != 0 {}
        TO_SEND.write(Ascii(u32::from(byte & 0x7F)));
    }

    fn digit(value: u8) -> u8 {
        b"0123456789ABCDEF"[usize::from(value & 15)]
    }

    /// Waits for a frame. Gives the length of its text, unless that is too long or fails its sum.
    fn receive_frame(text: &mut [u8; LONGEST]) -> Option<usize> {
        while receive() != b'$' {}
        let (mut len, mut sum) = (0, 0);
        loop {
            let byte = receive();
            if byte == b'*' {
                return (receive() == digit(sum >> 4) && receive() == digit(sum)).then_some(len);
            }
            *text.get_mut(len)? = byte;
            (len, sum) = (len + 1, sum ^ byte);
        }
    }

    fn send_frame(text: &[u8]) {
        let mut sum = 0;
        send(b'$');
        for byte in text {
            sum ^= byte.to_ascii_uppercase();
            send(byte.to_ascii_uppercase());
        }
        send(b'*');
        send(digit(sum >> 4));
        send(digit(sum));
        send(b'\n');
    }

    /// Answers frames until an empty one comes. Says whether any interrupt did.
    #[panics(never)]
    #[mem(no_alloc)]
    pub fn run() -> bool {
        ENABLE_LINES.write(UART_LINE);
        let mut text = [0; LONGEST];
        loop {
            match receive_frame(&mut text) {
                Some(0) => return INTERRUPTS.load(Ordering::Relaxed) != 0,
                Some(len) => send_frame(&text[..len]),
                None => send_frame(b"?"),
            }
        }
    }
}
