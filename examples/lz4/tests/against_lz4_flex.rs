//! Checks the codec against `lz4_flex`, an independent implementation.

mod samples;

use lz4_flex::frame::{BlockMode, FrameDecoder, FrameEncoder, FrameInfo};
use proven_lz4::descriptor::{BlockSize, Header};
use proven_lz4::errors::{Error, Part};
use proven_lz4::{decode, encode, packer, unpacker, xxh32};
use std::io::{Read, Write};

fn contents() -> impl Iterator<Item = Vec<u8>> {
    let lens = (0..40).chain([270, 4096, 65_536, 200_000]);
    lens.flat_map(|len| [samples::noise(len), samples::text(len), samples::runs(len)])
}

fn framed(header: Header, content: &[u8]) -> Vec<u8> {
    let mut frame = vec![0; encode::bound(&header, content.len()).unwrap()];
    let len = encode::frame(header, content, &mut frame).unwrap();
    frame[..len].to_vec()
}

fn unframed(frames: &[u8], room: usize) -> Result<Vec<u8>, Error> {
    let mut content = vec![0; room];
    decode::frames(frames, &mut content).map(|len| content[..len].to_vec())
}

#[test]
fn blocks_cross_both_ways() {
    for content in contents() {
        let mut block = vec![0; packer::bound(content.len())];
        let len = packer::pack(&content, &mut block).unwrap();
        assert_eq!(lz4_flex::block::decompress(&block[..len], content.len()).unwrap(), content);

        let mut back = vec![0; content.len()];
        assert_eq!(unpacker::unpack(&lz4_flex::block::compress(&content), &mut back), Ok(content.len()));
        assert_eq!(back, content);
    }
}

#[test]
fn frames_cross_both_ways() {
    for (nth, content) in contents().enumerate() {
        let [linked, block_checksums, content_checksum, sized] = [1, 2, 4, 8].map(|bit| nth & bit == 0);
        let content_size = sized.then_some(content.len() as u64);
        let header = Header { block_size: BlockSize::Kib64, linked, block_checksums, content_checksum, content_size };
        let mut back = Vec::new();
        FrameDecoder::new(&framed(header, &content)[..]).read_to_end(&mut back).unwrap();
        assert_eq!(back, content);

        let info = FrameInfo::new()
            .block_size(lz4_flex::frame::BlockSize::Max64KB)
            .block_mode(if linked { BlockMode::Linked } else { BlockMode::Independent })
            .block_checksums(block_checksums)
            .content_checksum(content_checksum)
            .content_size(content_size);
        let mut theirs = FrameEncoder::with_frame_info(info, Vec::new());
        theirs.write_all(&content).unwrap();
        let frame = theirs.finish().unwrap();
        // `lz4_flex` writes the size of a short content unasked.
        let read = decode::first_header(&frame).unwrap();
        assert_eq!(read, Header { content_size: content_size.or(read.content_size), ..header });
        assert_eq!(unframed(&frame, content.len()), Ok(content));
    }
}

#[test]
fn a_damaged_block_is_refused_or_read_as_lz4_flex_reads_it() {
    let block = lz4_flex::block::compress(&samples::text(600));
    for (at, change) in (0..block.len()).flat_map(|at| [(at, 0x01), (at, 0x10), (at, 0xFF)]) {
        let mut damaged = block.clone();
        damaged[at] ^= change;
        let mut ours = vec![0; 700];
        let ours = unpacker::unpack(&damaged, &mut ours).map(|len| ours[..len].to_vec());
        assert_eq!(ours.ok(), lz4_flex::block::decompress(&damaged, 700).ok(), "byte {at} ^ {change}");
    }
}

#[test]
fn faults_are_named() {
    let content = samples::text(1000);
    let frame = framed(Header { content_checksum: true, ..Header::default() }, &content);
    assert_eq!(unframed(&frame, 999), Err(Error::OutputFull));
    assert!((1..frame.len()).all(|len| unframed(&frame[..len], 1000) == Err(Error::Truncated)));
    assert_eq!(unframed(b"RIFF", 0), Err(Error::BadMagic(u32::from_le_bytes(*b"RIFF"))));
    for (at, part) in [(5, Part::Header), (frame.len() - 1, Part::Content)] {
        let mut damaged = frame.clone();
        damaged[at] ^= 0x10;
        assert!(matches!(unframed(&damaged, 1000), Err(Error::Checksum { of, .. }) if of == part));
    }
    assert_eq!(Error::BadOffset.to_string(), "a match starts before the data");
}

#[test]
fn frames_follow_each_other_and_skippable_ones_are_skipped() {
    let frame = |content: &[u8]| framed(Header::default(), content);
    let frames = [frame(b"one "), b"\x53\x2A\x4D\x18\x02\0\0\0hi".to_vec(), frame(b"two")].concat();
    assert_eq!(unframed(&frames, 7).unwrap(), b"one two");
}

#[test]
fn a_hash_does_not_depend_on_how_its_data_is_cut() {
    let data = samples::noise(100);
    for size in 1..40 {
        let mut hasher = xxh32::Hasher::default();
        data.chunks(size).for_each(|piece| hasher.update(piece));
        assert_eq!(hasher.finish(), xxh32::hash(&data));
    }
}
