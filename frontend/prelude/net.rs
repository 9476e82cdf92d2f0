//! Addresses, which are plain data.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ipv4Addr {
    octets: [u8; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ipv6Addr {
    octets: [u8; 16],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum IpAddr {
    V4(Ipv4Addr),
    V6(Ipv6Addr),
}

macro_rules! addresses {
    ($($name:ident $variant:ident $bits:ident $len:literal)*) => {$(
        impl $name {
            pub const BITS: u32 = $bits::BITS;
            pub const UNSPECIFIED: $name = $name { octets: [0; $len] };

            pub const fn from_octets(octets: [u8; $len]) -> $name {
                $name { octets }
            }

            pub const fn octets(&self) -> [u8; $len] {
                self.octets
            }

            pub const fn from_bits(bits: $bits) -> $name {
                $name { octets: bits.to_be_bytes() }
            }

            pub const fn to_bits(self) -> $bits {
                $bits::from_be_bytes(self.octets)
            }

            pub const fn is_unspecified(&self) -> bool {
                self.to_bits() == 0
            }
        }

        impl From<[u8; $len]> for $name {
            fn from(octets: [u8; $len]) -> $name {
                $name { octets }
            }
        }

        impl From<$bits> for $name {
            fn from(bits: $bits) -> $name {
                $name::from_bits(bits)
            }
        }

        impl From<$name> for $bits {
            fn from(address: $name) -> $bits {
                address.to_bits()
            }
        }

        impl From<$name> for IpAddr {
            fn from(address: $name) -> IpAddr {
                IpAddr::$variant(address)
            }
        }
    )*};
}

addresses!(Ipv4Addr V4 u32 4 Ipv6Addr V6 u128 16);

impl Ipv4Addr {
    pub const LOCALHOST: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 1);
    pub const BROADCAST: Ipv4Addr = Ipv4Addr::new(255, 255, 255, 255);

    pub const fn new(a: u8, b: u8, c: u8, d: u8) -> Ipv4Addr {
        Ipv4Addr { octets: [a, b, c, d] }
    }

    pub const fn is_loopback(&self) -> bool {
        self.octets[0] == 127
    }

    pub const fn is_multicast(&self) -> bool {
        self.octets[0] >> 4 == 14
    }

    pub const fn is_broadcast(&self) -> bool {
        self.to_bits() == u32::MAX
    }

    pub const fn is_link_local(&self) -> bool {
        self.octets[0] == 169 && self.octets[1] == 254
    }

    pub const fn is_private(&self) -> bool {
        matches!(self.octets, [10, ..] | [172, 16..=31, ..] | [192, 168, ..])
    }
}

impl Ipv6Addr {
    pub const LOCALHOST: Ipv6Addr = Ipv6Addr::from_bits(1);

    pub const fn new(a: u16, b: u16, c: u16, d: u16, e: u16, f: u16, g: u16, h: u16) -> Ipv6Addr {
        let high = (a as u64) << 48 | (b as u64) << 32 | (c as u64) << 16 | d as u64;
        let low = (e as u64) << 48 | (f as u64) << 32 | (g as u64) << 16 | h as u64;
        Ipv6Addr::from_bits((high as u128) << 64 | low as u128)
    }

    pub const fn segments(&self) -> [u16; 8] {
        let [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = self.octets;
        [join(a, b), join(c, d), join(e, f), join(g, h), join(i, j), join(k, l), join(m, n), join(o, p)]
    }

    pub const fn is_loopback(&self) -> bool {
        self.to_bits() == 1
    }

    pub const fn is_multicast(&self) -> bool {
        self.octets[0] == 255
    }
}

impl From<[u16; 8]> for Ipv6Addr {
    fn from([a, b, c, d, e, f, g, h]: [u16; 8]) -> Ipv6Addr {
        Ipv6Addr::new(a, b, c, d, e, f, g, h)
    }
}

const fn join(high: u8, low: u8) -> u16 {
    u16::from_be_bytes([high, low])
}
