//! Plain Rust calls tiny getters of IPv4 and UDP views, as the user of a packet library would.

mod harness;
use harness::{digest, fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod wire {
    #[derive(Clone, Copy)]
    pub struct Ipv4<'a> {
        bytes: &'a [u8],
    }

    #[derive(Clone, Copy)]
    pub struct Udp<'a> {
        bytes: &'a [u8],
    }

    #[inline]
    fn be16(bytes: &[u8], at: usize) -> u16 {
        u16::from_be_bytes([bytes[at], bytes[at + 1]])
    }

    impl<'a> Ipv4<'a> {
        #[inline]
        pub fn parse(bytes: &'a [u8]) -> Option<Self> {
            if bytes.len() < 20 || bytes[0] >> 4 != 4 {
                return None;
            }
            let packet = Ipv4 { bytes };
            let (header, total) = (packet.header_len(), packet.total_len());
            if header < 20 || header > total || total > bytes.len() { None } else { Some(packet) }
        }

        #[inline]
        pub fn header_len(&self) -> usize {
            (self.bytes[0] & 0x0f) as usize * 4
        }

        #[inline]
        pub fn total_len(&self) -> usize {
            be16(self.bytes, 2) as usize
        }

        #[inline]
        pub fn is_fragment(&self) -> bool {
            be16(self.bytes, 6) & 0x3fff != 0
        }

        #[inline]
        pub fn ttl(&self) -> u8 {
            self.bytes[8]
        }

        #[inline]
        pub fn protocol(&self) -> u8 {
            self.bytes[9]
        }

        #[inline]
        pub fn source(&self) -> u32 {
            u32::from_be_bytes(self.bytes[12..16].try_into().unwrap())
        }

        #[inline]
        pub fn destination(&self) -> u32 {
            u32::from_be_bytes(self.bytes[16..20].try_into().unwrap())
        }

        #[inline]
        pub fn payload(&self) -> &'a [u8] {
            &self.bytes[self.header_len()..self.total_len()]
        }
    }

    impl<'a> Udp<'a> {
        #[inline]
        pub fn parse(bytes: &'a [u8]) -> Option<Self> {
            if bytes.len() < 8 { None } else { Some(Udp { bytes }) }
        }

        #[inline]
        pub fn source_port(&self) -> u16 {
            be16(self.bytes, 0)
        }

        #[inline]
        pub fn destination_port(&self) -> u16 {
            be16(self.bytes, 2)
        }
    }
}

fn main() {
    let mut seed = 19;
    let packets: Vec<Vec<u8>> = (0..black_box(2000))
        .map(|_| {
            let len = 48 + next(&mut seed) % 80;
            let mut p: Vec<u8> = (0..len).map(|_| next(&mut seed) as u8).collect();
            p[0] = match next(&mut seed) % 100 { 0 => 0x60, 1 | 2 => 0x46, _ => 0x45 };
            p[2..4].copy_from_slice(&(len as u16).to_be_bytes());
            p[6..8].copy_from_slice(&[if next(&mut seed) % 100 == 0 { 0x20 } else { 0x40 }, 0]);
            p[9] = if next(&mut seed) % 10 == 0 { 6 } else { 17 };
            p
        })
        .collect();

    let (flows, ns) = fastest(|| {
        let mut flows = [0u64; 64];
        for _ in 0..20 {
            for bytes in black_box(&packets) {
                let Some(ip) = wire::Ipv4::parse(bytes) else { continue };
                if ip.ttl() == 0 || ip.is_fragment() {
                    continue;
                }
                let mut flow = ip.source() ^ ip.destination().rotate_left(16);
                if ip.protocol() == 17 && let Some(udp) = wire::Udp::parse(ip.payload()) {
                    flow ^= (udp.source_port() as u32) << 16 | udp.destination_port() as u32;
                }
                flows[(flow.wrapping_mul(0x9e37_79b9) >> 26) as usize] += ip.total_len() as u64;
            }
        }
        flows
    });
    println!("{} {ns}", digest(flows));
}
