//@ expect: proven
//@ needs: core integers arrays calls everyday

// Builds and reads MQTT PUBLISH packets of quality of service 0.
#[stipula::contracts]
pub mod mqtt {
    #[derive(Debug, PartialEq)]
    pub enum Error {
        Incomplete,
        Malformed,
        NoRoom,
    }

    fn remaining_length(packet: &[u8]) -> Result<(usize, usize), Error> {
        let mut value = 0;
        for (i, &byte) in packet.iter().skip(1).take(4).enumerate() {
            value += usize::from(byte & 0x7F) << (7 * i);
            if byte & 0x80 == 0 {
                return Ok((value, i + 2));
            }
        }
        Err(if packet.len() < 5 {
            Error::Incomplete
        } else {
            Error::Malformed
        })
    }

    /// The topic and the payload.
    pub fn parse(packet: &[u8]) -> Result<(&[u8], &[u8]), Error> {
        let (length, header) = remaining_length(packet)?;
        if packet[0] != 0x30 {
            return Err(Error::Malformed);
        }
        if packet.len() - header < length {
            return Err(Error::Incomplete);
        }
        let [high, low, rest @ ..] = &packet[header..header + length] else {
            return Err(Error::Malformed);
        };
        let topic = usize::from(*high) * 256 + usize::from(*low);
        if topic > rest.len() {
            return Err(Error::Malformed);
        }
        Ok(rest.split_at(topic))
    }

    #[requires(topic.len() + payload.len() <= 125)]
    pub fn build(topic: &str, payload: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let total = 4 + topic.len() + payload.len();
        if total > out.len() {
            return Err(Error::NoRoom);
        }
        let (head, body) = out[..total].split_at_mut(4);
        head.copy_from_slice(&[0x30, (total - 2) as u8, 0, topic.len() as u8]);
        body[..topic.len()].copy_from_slice(topic.as_bytes());
        body[topic.len()..].copy_from_slice(payload);
        Ok(total)
    }
}

fn main() {
    let mut wire = [0; 16];
    assert_eq!(mqtt::build("a/b", b"on", &mut wire), Ok(9));
    assert_eq!(mqtt::parse(&wire), Ok((&b"a/b"[..], &b"on"[..])));
    assert_eq!(mqtt::parse(&wire[..8]), Err(mqtt::Error::Incomplete));
    assert_eq!(mqtt::parse(&[0xFF; 6]), Err(mqtt::Error::Malformed));
}
