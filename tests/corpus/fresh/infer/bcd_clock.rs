//@ expect: proven
//@ needs: core integers arrays calls

// Keeps the time of day, and exchanges it with a clock chip in binary-coded decimal.
#[stipula::contracts]
pub mod clock {
    #[invariant(self.hours < 24 && self.minutes < 60 && self.seconds < 60)]
    pub struct Time {
        hours: u8,
        minutes: u8,
        seconds: u8,
    }

    fn from_bcd(byte: u8) -> u8 {
        (byte >> 4) * 10 + (byte & 15)
    }

    fn to_bcd(value: u8) -> u8 {
        value / 10 * 16 + value % 10
    }

    impl Time {
        pub fn read(registers: &[u8; 3]) -> Option<Time> {
            let seconds = from_bcd(registers[0] & 0x7F);
            let minutes = from_bcd(registers[1]);
            let hours = from_bcd(registers[2] & 0x3F);
            if seconds > 59 || minutes > 59 || hours > 23 {
                return None;
            }
            Some(Time {
                hours,
                minutes,
                seconds,
            })
        }

        pub fn registers(&self) -> [u8; 3] {
            [
                to_bcd(self.seconds),
                to_bcd(self.minutes),
                to_bcd(self.hours),
            ]
        }

        // Returns how often midnight has passed.
        pub fn advance(&mut self, ticks: u32) -> u32 {
            let mut days = 0;
            for _ in 0..ticks {
                self.seconds += 1;
                if self.seconds == 60 {
                    self.seconds = 0;
                    self.minutes += 1;
                }
                if self.minutes == 60 {
                    self.minutes = 0;
                    self.hours += 1;
                }
                if self.hours == 24 {
                    self.hours = 0;
                    days += 1;
                }
            }
            days
        }

        pub fn text(&self) -> [u8; 8] {
            let mut text = *b"00:00:00";
            let parts = [self.hours, self.minutes, self.seconds];
            for i in 0..3 {
                text[3 * i] = b'0' + parts[i] / 10;
                text[3 * i + 1] = b'0' + parts[i] % 10;
            }
            text
        }
    }
}

fn main() {
    let mut time = clock::Time::read(&[0x58, 0x59, 0x23]).unwrap();
    assert_eq!(time.advance(63), 1);
    assert_eq!((&time.text(), time.registers()), (b"00:01:01", [1, 1, 0]));
    assert!(clock::Time::read(&[0, 0xFF, 0]).is_none());
}
