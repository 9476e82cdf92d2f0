//@ expect: runs
//@ needs: everyday
// A listed instance has only the methods whose bounds it meets.
#[stipula::contracts(strict)]
pub mod u {
    fn put(bytes: &mut [u8], value: u16) { bytes[..2].copy_from_slice(&value.to_be_bytes()) }
    #[instances(Packet<&[u8]>, Packet<&mut [u8]>)]
    pub struct Packet<T> { pub buffer: T }
    impl<T: AsMut<[u8]>> Packet<T> {
        pub fn set(&mut self, value: u16) {
            let bytes = self.buffer.as_mut();
            if bytes.len() >= 2 { put(&mut bytes[0..2], value) }
        }
    }
}
fn main() {
    let mut bytes = [0; 2];
    u::Packet { buffer: &mut bytes[..] }.set(0x0102);
    assert_eq!(bytes, [1, 2]);
}
