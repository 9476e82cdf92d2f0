//@ expect: proven
//@ needs: core integers arrays calls everyday

// Answers the Modbus requests that read and write holding registers.
#[stipula::contracts]
pub mod modbus {
    #[derive(Debug, PartialEq)]
    pub enum Exception {
        Function,
        Address,
        Value,
    }

    fn word(bytes: &[u8], at: usize) -> u16 {
        u16::from_be_bytes([bytes[at], bytes[at + 1]])
    }

    /// Returns the length of the reply.
    pub fn serve(
        request: &[u8],
        registers: &mut [u16],
        reply: &mut [u8; 253],
    ) -> Result<usize, Exception> {
        if request.len() < 5 {
            return Err(Exception::Value);
        }
        let first = usize::from(word(request, 1));
        let count = usize::from(word(request, 3));
        if !matches!(count, 1..=125) {
            return Err(Exception::Value);
        }
        if first + count > registers.len() {
            return Err(Exception::Address);
        }
        match request[0] {
            3 => {
                reply[0] = 3;
                reply[1] = count as u8 * 2;
                for (i, value) in registers[first..first + count].iter().enumerate() {
                    reply[2 + 2 * i..4 + 2 * i].copy_from_slice(&value.to_be_bytes());
                }
                Ok(2 + 2 * count)
            }
            16 if request.len() == 6 + 2 * count => {
                for (i, pair) in request[6..].chunks_exact(2).enumerate() {
                    registers[first + i] = word(pair, 0);
                }
                reply[..5].copy_from_slice(&request[..5]);
                Ok(5)
            }
            _ => Err(Exception::Function),
        }
    }
}

fn main() {
    let (mut registers, mut reply) = ([0; 4], [0; 253]);
    assert_eq!(
        modbus::serve(&[16, 0, 3, 0, 1, 2, 0x12, 0x34], &mut registers, &mut reply),
        Ok(5)
    );
    assert_eq!(
        modbus::serve(&[3, 0, 2, 0, 2], &mut registers, &mut reply),
        Ok(6)
    );
    assert_eq!(reply[..6], [3, 4, 0, 0, 0x12, 0x34]);
    assert_eq!(
        modbus::serve(&[3, 0, 3, 0, 2], &mut registers, &mut reply),
        Err(modbus::Exception::Address)
    );
}
