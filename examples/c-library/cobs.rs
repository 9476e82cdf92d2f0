/// Consistent Overhead Byte Stuffing: rewrites a packet so that it holds no zero byte,
/// which can then mark its end on a serial line.
#[stipula::contracts(strict)]
pub mod cobs {
    /// The most bytes that one packet may have.
    pub const MAX_PACKET: usize = 254;

    /// Why a frame was refused.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Error {
        /// It holds a zero byte.
        Zero,
        /// It ends inside a group.
        Truncated,
    }

    /// Writes the frame for `packet`, and returns its length.
    #[requires(packet.len() <= MAX_PACKET)]
    #[requires(frame.len() > packet.len())]
    #[ensures(result == packet.len() + 1)]
    #[panics(never)]
    pub fn encode(packet: &[u8], frame: &mut [u8]) -> usize {
        let mut group = 0;
        for (at, &byte) in packet.iter().enumerate() {
            if byte == 0 {
                frame[group] = (at + 1 - group) as u8;
                group = at + 1;
            } else {
                frame[at + 1] = byte;
            }
        }
        frame[group] = (packet.len() + 1 - group) as u8;
        packet.len() + 1
    }

    /// Decodes a frame in place, and returns the packet.
    #[requires(!frame.is_empty() && frame.len() <= MAX_PACKET + 1)]
    #[panics(never)]
    pub fn decode(frame: &mut [u8]) -> Result<&[u8], Error> {
        let mut next_group = 0;
        for at in 0..frame.len() {
            let byte = frame[at];
            if byte == 0 {
                return Err(Error::Zero);
            }
            if at == next_group {
                next_group += byte as usize;
                frame[at] = 0;
            }
        }
        if next_group == frame.len() { Ok(&frame[1..]) } else { Err(Error::Truncated) }
    }
}
