//@ expect: proven
//@ needs: core integers arrays calls everyday

// The Internet checksum (RFC 1071) of a UDP datagram, with its pseudo-header.
#[stipula::contracts]
pub mod udp {
    #[requires(data.len() <= 65535)]
    #[ensures(result <= 65535 * 32768)]
    fn sum_words(data: &[u8]) -> u32 {
        let mut sum = 0;
        for pair in data.chunks_exact(2) {
            sum += u32::from(u16::from_be_bytes([pair[0], pair[1]]));
        }
        if data.len() % 2 == 1 {
            sum += u32::from(data[data.len() - 1]) << 8;
        }
        sum
    }

    fn fold(mut sum: u32) -> u16 {
        while sum > 0xFFFF {
            sum = (sum & 0xFFFF) + (sum >> 16);
        }
        !u16::try_from(sum).unwrap()
    }

    /// Fills in the length and checksum fields.
    pub fn seal(source: [u8; 4], target: [u8; 4], datagram: &mut [u8]) -> Option<u16> {
        let Ok(length) = u16::try_from(datagram.len()) else {
            return None;
        };
        if length < 8 {
            return None;
        }
        datagram[4..6].copy_from_slice(&length.to_be_bytes());
        datagram[6..8].fill(0);
        let mut sum = 17 + u32::from(length);
        for address in [source, target].iter() {
            sum += u32::from(u16::from_be_bytes([address[0], address[1]]));
            sum += u32::from(u16::from_be_bytes([address[2], address[3]]));
        }
        let checksum = match fold(sum + sum_words(datagram)) {
            0 => 0xFFFF,
            other => other,
        };
        datagram[6..8].copy_from_slice(&checksum.to_be_bytes());
        Some(checksum)
    }
}

fn main() {
    assert_eq!(udp::seal([0; 4], [0; 4], &mut [0; 8]), Some(!33));
    assert_eq!(udp::seal([0; 4], [0; 4], &mut [0; 7]), None);
    assert!(udp::seal([255; 4], [255; 4], &mut [255; 65535]).is_some());
}
