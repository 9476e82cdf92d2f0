//@ expect: proven
//@ needs: core integers arrays calls everyday

// Finds a file in a tar archive of a firmware update.
#[stipula::contracts]
pub mod tar {
    const BLOCK: usize = 512;

    fn octal(field: &[u8; 12]) -> Option<usize> {
        let mut value = 0;
        for &digit in field {
            match digit {
                b'0'..=b'7' => value = value * 8 + usize::from(digit - b'0'),
                0 | b' ' => break,
                _ => return None,
            }
        }
        Some(value)
    }

    fn name(header: &[u8]) -> &[u8] {
        let mut len = 0;
        while len < 100 && header[len] != 0 {
            len += 1;
        }
        &header[..len]
    }

    pub fn find<'a>(archive: &'a [u8], wanted: &[u8]) -> Option<&'a [u8]> {
        let mut at = 0;
        while at + BLOCK <= archive.len() {
            let header = &archive[at..at + BLOCK];
            let size = octal(header[124..136].try_into().unwrap())?;
            at += BLOCK;
            if size > archive.len() - at {
                return None;
            }
            if name(header) == wanted {
                return Some(&archive[at..at + size]);
            }
            at += size.div_ceil(BLOCK) * BLOCK;
        }
        None
    }
}

fn main() {
    let mut archive = [0; 1536];
    archive[0] = b'a';
    archive[512] = b'b';
    archive[636..638].copy_from_slice(b"02");
    archive[1024..1026].copy_from_slice(b"hi");
    assert_eq!(tar::find(&archive, b"b").unwrap(), b"hi");
    assert_eq!(tar::find(&archive, b"c"), None);
}
