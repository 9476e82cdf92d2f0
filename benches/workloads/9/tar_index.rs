//! Lists the members of a tar archive: checks each header, reads its octal fields, and totals the sizes by suffix.

mod harness;
use harness::{below, next, report};

#[stipula::contracts]
pub mod tar {
    const BLOCK: usize = 512;

    #[derive(Debug)]
    pub enum Error {
        Truncated,
        BadNumber,
        BadChecksum(usize),
    }

    #[derive(Debug, Default, Hash)]
    pub struct Listing {
        pub files: u32,
        pub folders: u32,
        pub source_bytes: u64,
        pub newest: u64,
    }

    fn octal(field: &[u8]) -> Result<u64, Error> {
        let mut value = 0;
        for &digit in field.iter().take_while(|&&byte| byte != 0 && byte != b' ') {
            if !(b'0'..=b'7').contains(&digit) {
                return Err(Error::BadNumber);
            }
            value = value * 8 + (digit - b'0') as u64;
        }
        Ok(value)
    }

    pub fn checksum(header: &[u8]) -> u64 {
        let mut sum = 0;
        for (at, &byte) in header.iter().enumerate() {
            sum += if (148..156).contains(&at) { b' ' } else { byte } as u64;
        }
        sum
    }

    pub fn list(archive: &[u8]) -> Result<Listing, Error> {
        let (mut listing, mut at) = (Listing::default(), 0);
        loop {
            let header = archive.get(at..at + BLOCK).ok_or(Error::Truncated)?;
            if header.iter().all(|&byte| byte == 0) {
                return Ok(listing);
            }
            if octal(&header[148..156])? != checksum(header) {
                return Err(Error::BadChecksum(at));
            }
            let name = &header[..header[..100].iter().position(|&byte| byte == 0).unwrap_or(100)];
            let size = octal(&header[124..136])?;
            match header[156] {
                b'5' => listing.folders += 1,
                _ => listing.files += 1,
            }
            if name.ends_with(b".rs") || name.ends_with(b".c") {
                listing.source_bytes += size;
            }
            listing.newest = listing.newest.max(octal(&header[136..148])?);
            at += BLOCK + (size as usize).div_ceil(BLOCK) * BLOCK;
        }
    }
}

fn main() {
    let (seed, mut archive) = (&mut 3, Vec::new());
    for _ in 0..600 {
        let (mut header, kind) = ([0; 512], below(seed, 5));
        let name = format!("project/part{}/file{}{}", below(seed, 30), next(seed), ["/", ".rs", ".c", ".md", ".toml"][kind]);
        let size = if kind == 0 { 0 } else { below(seed, 900) };
        header[..name.len()].copy_from_slice(name.as_bytes());
        header[124..135].copy_from_slice(format!("{size:011o}").as_bytes());
        header[136..147].copy_from_slice(format!("{:011o}", next(seed)).as_bytes());
        header[156] = if kind == 0 { b'5' } else { b'0' };
        let sum = tar::checksum(&header);
        header[148..154].copy_from_slice(format!("{sum:06o}").as_bytes());
        archive.extend(header);
        archive.resize(archive.len() + size.div_ceil(512) * 512, b'x');
    }
    archive.extend([0; 1024]);
    report("tar_index", (), |_| tar::list(&archive).unwrap());
}
