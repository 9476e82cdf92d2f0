//! Plain Rust parses addresses, checks headers, and looks up routes, one packet at a time.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod net {
    #[derive(Clone, Copy)]
    pub struct Route {
        pub prefix: u32,
        pub bits: u8,
        pub port: u8,
    }

    pub fn parse(text: &[u8]) -> Option<u32> {
        let (mut address, mut part, mut dots) = (0u32, 0u32, 0);
        for &byte in text {
            match byte {
                b'0'..=b'9' if part < 100 => part = part * 10 + (byte - b'0') as u32,
                b'.' if dots < 3 && part < 256 => (address, part, dots) = (address << 8 | part, 0, dots + 1),
                _ => return None,
            }
        }
        (dots == 3 && part < 256).then_some(address << 8 | part)
    }

    pub fn checksum(header: &[u8]) -> u16 {
        let mut sum = 0u32;
        for pair in header.chunks_exact(2) {
            sum += u16::from_be_bytes([pair[0], pair[1]]) as u32;
        }
        while sum > 0xFFFF {
            sum = (sum & 0xFFFF) + (sum >> 16);
        }
        !sum as u16
    }

    pub fn lookup(routes: &[Route], address: u32) -> Option<u8> {
        let mut best: Option<&Route> = None;
        for route in routes {
            let matches = (route.prefix ^ address) as u64 >> (32 - route.bits) == 0;
            if matches && best.is_none_or(|best| best.bits < route.bits) {
                best = Some(route);
            }
        }
        best.map(|route| route.port)
    }
}

fn main() {
    let seed = &mut 2;
    let routes: Vec<_> = (0..12).map(|port| net::Route { prefix: next(seed), bits: 1 + port / 2, port }).collect();
    let packet = |_| (std::net::Ipv4Addr::from(next(seed)).to_string(), (0..20).map(|_| next(seed) as u8).collect::<Vec<_>>());
    let packets: Vec<_> = (0..8000).map(packet).collect();
    report("route_table", (), |_| {
        let port = |text: &String| net::lookup(&routes, net::parse(text.as_bytes())?);
        packets.iter().map(|(text, header)| port(text).unwrap_or(0) as u64 + net::checksum(header) as u64).sum::<u64>()
    });
}
