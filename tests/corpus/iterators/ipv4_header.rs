//@ expect: proven
//@ needs: core integers arrays calls everyday

// Checks an IPv4 header, options and all, and finds the payload.
#[stipula::contracts]
pub mod ipv4 {
    #[derive(Debug, PartialEq)]
    pub enum Error {
        Short,
        Malformed,
        Checksum,
    }

    #[derive(Debug, PartialEq)]
    pub struct Header {
        pub protocol: u8,
        pub source: [u8; 4],
        pub payload_len: usize,
    }

    fn ones_complement_sum(header: &[u8]) -> u16 {
        header.chunks_exact(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]])).fold(0u16, |sum, word| {
            let (low, carry) = sum.overflowing_add(word);
            low + u16::from(carry)
        })
    }

    fn check_options(options: &[u8]) -> Result<(), Error> {
        let mut at = 0;
        while at < options.len() {
            match options[at] {
                0 => break,
                1 => at += 1,
                _ if options.len() - at < 2 => return Err(Error::Malformed),
                _ => {
                    let size = usize::from(options[at + 1]);
                    if size < 2 || size > options.len() - at {
                        return Err(Error::Malformed);
                    }
                    at += size;
                }
            }
        }
        Ok(())
    }

    pub fn parse(packet: &[u8]) -> Result<Header, Error> {
        if packet.len() < 20 {
            return Err(Error::Short);
        }
        let header_len = usize::from(packet[0] & 0x0F) * 4;
        let total = usize::from(u16::from_be_bytes([packet[2], packet[3]]));
        if packet[0] >> 4 != 4 || header_len < 20 || total < header_len {
            return Err(Error::Malformed);
        }
        if total > packet.len() {
            return Err(Error::Short);
        }
        let (header, payload) = packet[..total].split_at(header_len);
        check_options(&header[20..])?;
        if ones_complement_sum(header) != 0xFFFF {
            return Err(Error::Checksum);
        }
        let mut source = [0; 4];
        source.copy_from_slice(&header[12..16]);
        Ok(Header {
            protocol: header[9],
            source,
            payload_len: payload.len(),
        })
    }
}

fn main() {
    let mut packet = [0; 115];
    packet[..12].copy_from_slice(b"\x45\x00\x00\x73\x00\x00\x40\x00\x40\x11\xB8\x61");
    packet[12..20].copy_from_slice(&[192, 168, 0, 1, 192, 168, 0, 199]);
    let header = ipv4::parse(&packet).unwrap();
    assert_eq!((header.protocol, header.payload_len), (17, 95));
    assert_eq!(header.source, [192, 168, 0, 1]);
    assert_eq!(ipv4::parse(&packet[..114]), Err(ipv4::Error::Short));
    assert_eq!(ipv4::parse(&[]), Err(ipv4::Error::Short));
    packet[0] = 0x46;
    packet[20..24].copy_from_slice(&[0x94, 4, 0, 0]);
    assert_eq!(ipv4::parse(&packet), Err(ipv4::Error::Checksum));
    packet[20..24].copy_from_slice(&[1, 1, 1, 0x94]);
    assert_eq!(ipv4::parse(&packet), Err(ipv4::Error::Malformed));
}
