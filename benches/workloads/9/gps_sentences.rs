//! Checks and parses the NMEA sentences of a receiver, and measures the track.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod nmea {
    #[derive(Debug, Default, Hash)]
    pub struct Track {
        pub fixes: u32,
        pub rejected: u32,
        pub travelled: u64,
        pub highest: i64,
    }

    #[derive(Clone, Copy)]
    struct Fix {
        north: i64,
        east: i64,
        height: i64,
    }

    /// The digits of a number, without its point.
    fn fixed(field: &[u8]) -> Option<i64> {
        let mut value = 0i64;
        for &byte in field {
            match byte {
                b'0'..=b'9' => value = value.checked_mul(10)?.checked_add((byte - b'0') as i64)?,
                b'.' => {}
                _ => return None,
            }
        }
        Some(value)
    }

    fn angle(field: &[u8], side: &[u8]) -> Option<i64> {
        let digits = fixed(field)?;
        let minutes = digits / 1_000_000 * 600_000 + digits % 1_000_000;
        Some(if side == b"S" || side == b"W" { -minutes } else { minutes })
    }

    fn verified(line: &[u8]) -> Option<&[u8]> {
        let [b'$', body @ .., b'*', high, low] = line else { return None };
        let wanted = (*high as char).to_digit(16)? * 16 + (*low as char).to_digit(16)?;
        (body.iter().fold(0, |sum, byte| sum ^ byte) as u32 == wanted).then_some(body)
    }

    fn fix(body: &[u8]) -> Option<Fix> {
        let mut fields = body.split(|&byte| byte == b',').skip(2);
        let north = angle(fields.next()?, fields.next()?)?;
        let east = angle(fields.next()?, fields.next()?)?;
        Some(Fix { north, east, height: fixed(fields.nth(3)?)? })
    }

    pub fn follow(log: &[u8]) -> Track {
        let (mut track, mut last) = (Track::default(), None::<Fix>);
        for line in log.split(|&byte| byte == b'\n') {
            let Some(body) = verified(line) else {
                track.rejected += 1;
                continue;
            };
            if body.starts_with(b"GPGGA")
                && let Some(now) = fix(body)
            {
                if let Some(before) = last {
                    track.travelled += now.north.abs_diff(before.north) + now.east.abs_diff(before.east);
                }
                track.fixes += 1;
                track.highest = track.highest.max(now.height);
                last = Some(now);
            }
        }
        track
    }
}

fn main() {
    let (seed, mut log) = (&mut 2, String::new());
    for second in 0..2000 {
        let (a, b, c) = (below(seed, 10_000), below(seed, 10_000), below(seed, 1200));
        let body = match below(seed, 3) {
            0 => format!("GPVTG,{}.7,T,034.4,M,{}.5,N,010.2,K", c % 360, a % 50),
            _ => format!("GPGGA,{second:06},4807.{a:04},N,01131.{b:04},W,1,{},0.9,{c}.4,M,46.9,M,,", 4 + c % 9),
        };
        let sum = body.bytes().fold(u8::from(below(seed, 50) == 0), |sum, byte| sum ^ byte);
        log += &format!("${body}*{sum:02X}\n");
    }
    report("gps_sentences", (), |_| nmea::follow(log.as_bytes()));
}
