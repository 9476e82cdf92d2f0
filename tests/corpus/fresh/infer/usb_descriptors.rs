//@ expect: proven
//@ needs: core integers arrays calls everyday

// Finds the endpoints of an interface in a USB configuration descriptor.
#[stipula::contracts]
pub mod usb {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub struct Endpoint {
        pub address: u8,
        pub max_packet: u16,
    }

    #[invariant(self.at <= self.bytes.len())]
    pub struct Walker<'a> {
        bytes: &'a [u8],
        at: usize,
    }

    impl<'a> Walker<'a> {
        pub fn new(bytes: &'a [u8]) -> Walker<'a> {
            Walker { bytes, at: 0 }
        }

        #[ensures(match result { Some(descriptor) => descriptor.len() >= 2, None => true })]
        pub fn next(&mut self) -> Option<&'a [u8]> {
            let rest = &self.bytes[self.at..];
            let length = usize::from(*rest.first()?);
            if length < 2 || length > rest.len() {
                return None;
            }
            self.at += length;
            Some(&rest[..length])
        }
    }

    pub fn endpoints(configuration: &[u8], class: u8, found: &mut [Endpoint; 4]) -> usize {
        let mut walker = Walker::new(configuration);
        let mut inside = false;
        let mut count = 0;
        while let Some(descriptor) = walker.next() {
            match descriptor[1] {
                4 if descriptor.len() >= 9 => inside = descriptor[5] == class,
                5 if inside && descriptor.len() >= 7 => {
                    let max_packet = u16::from_le_bytes([descriptor[4], descriptor[5]]) & 0x7FF;
                    found[count] = Endpoint {
                        address: descriptor[2],
                        max_packet,
                    };
                    count += 1;
                    if count == found.len() {
                        break;
                    }
                }
                _ => {}
            }
        }
        count
    }
}

fn main() {
    let configuration = [9, 4, 0, 0, 1, 3, 1, 1, 0, 7, 5, 0x81, 3, 8, 0, 10, 0];
    let mut found = [usb::Endpoint::default(); 4];
    assert_eq!(usb::endpoints(&configuration, 3, &mut found), 1);
    assert_eq!(
        found[0],
        usb::Endpoint {
            address: 0x81,
            max_packet: 8
        }
    );
    assert_eq!(usb::endpoints(&configuration, 8, &mut found), 0);
}
