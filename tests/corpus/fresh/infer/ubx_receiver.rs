//@ expect: proven
//@ needs: core integers arrays calls everyday

// Assembles the frames of a GPS receiver, one byte at a time.
#[stipula::contracts]
pub mod ubx {
    const ROOM: usize = 64;

    #[derive(Clone, Copy)]
    enum State {
        Sync,
        Length,
        Payload { wanted: usize, got: usize },
        Check { len: usize },
    }

    /// Copies the first whole frame's payload to `payload`, and returns it.
    pub fn first_frame<'a>(bytes: &[u8], payload: &'a mut [u8; ROOM]) -> Option<&'a [u8]> {
        let mut state = State::Sync;
        let mut sum = 0u16;
        for &byte in bytes {
            state = match state {
                State::Sync if byte == 0xB5 => State::Length,
                State::Sync => State::Sync,
                State::Length => {
                    sum = 0;
                    match usize::from(byte) {
                        0 => State::Check { len: 0 },
                        wanted @ 1..=ROOM => State::Payload { wanted, got: 0 },
                        _ => State::Sync,
                    }
                }
                State::Payload { wanted, got } => {
                    payload[got] = byte;
                    sum = (sum + u16::from(byte)) & 0xFF;
                    if got + 1 == wanted {
                        State::Check { len: wanted }
                    } else {
                        State::Payload {
                            wanted,
                            got: got + 1,
                        }
                    }
                }
                State::Check { len } if sum == u16::from(byte) => return Some(&payload[..len]),
                State::Check { .. } => State::Sync,
            };
        }
        None
    }
}

fn main() {
    let mut payload = [0; 64];
    assert_eq!(
        ubx::first_frame(&[0, 0xB5, 99, 0xB5, 2, 3, 4, 7], &mut payload).unwrap(),
        [3, 4]
    );
    assert_eq!(ubx::first_frame(&[0xB5, 1, 3, 4], &mut payload), None);
}
