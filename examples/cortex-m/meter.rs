/// A voltmeter's report: turns a 12-bit sample into text, and sends it through the board's UART.
#[stipula::contracts(strict)]
pub mod meter {
    /// The reference voltage of the converter.
    pub const FULL_SCALE_MV: u32 = 3300;

    unsafe extern "C" {
        /// How many bytes the UART can take now.
        #[ensures(result <= 16)]
        safe fn board_uart_room() -> u32;

        /// Sends a byte, on a line with seven data bits.
        #[requires(byte < 0x80)]
        safe fn board_uart_put(byte: u8);
    }

    #[requires(byte < 0x80)]
    fn send(byte: u8) {
        while board_uart_room() == 0 {}
        board_uart_put(byte);
    }

    /// The voltage that a sample stands for.
    #[requires(sample < 4096)]
    #[ensures(result <= FULL_SCALE_MV)]
    #[panics(never)]
    pub fn millivolts(sample: u16) -> u32 {
        u32::from(sample) * FULL_SCALE_MV / 4095
    }

    /// Sends a line such as `1.650 V`.
    #[requires(sample < 4096)]
    #[mem(no_alloc)]
    #[caps(board_uart_room, board_uart_put)]
    pub fn report(sample: u16) {
        let mv = millivolts(sample);
        send(b'0' + (mv / 1000) as u8);
        send(b'.');
        for place in [100, 10, 1] {
            send(b'0' + (mv / place % 10) as u8);
        }
        send(b' ');
        send(b'V');
        send(b'\n');
    }
}
