//@ expect: proven
//@ needs: core integers arrays calls everyday

// A byte queue that is filled and drained in at most two copies.
#[stipula::contracts]
pub mod fifo {
    #[invariant(!self.data.is_empty() && self.start < self.data.len() && self.len <= self.data.len())]
    pub struct Fifo<'a> {
        data: &'a mut [u8],
        start: usize,
        len: usize,
    }

    impl<'a> Fifo<'a> {
        #[requires(!data.is_empty())]
        pub fn new(data: &'a mut [u8]) -> Self {
            Fifo {
                data,
                start: 0,
                len: 0,
            }
        }

        pub fn write(&mut self, bytes: &[u8]) -> usize {
            let room = self.data.len();
            let count = bytes.len().min(room - self.len);
            let end = (self.start + self.len) % room;
            let (first, second) = bytes[..count].split_at(count.min(room - end));
            self.data[end..end + first.len()].copy_from_slice(first);
            self.data[..second.len()].copy_from_slice(second);
            self.len += count;
            count
        }

        pub fn read(&mut self, out: &mut [u8]) -> usize {
            let mut done = 0;
            while done < out.len() && self.len > 0 {
                let run = self
                    .len
                    .min(self.data.len() - self.start)
                    .min(out.len() - done);
                out[done..][..run].copy_from_slice(&self.data[self.start..][..run]);
                self.start += run;
                if self.start == self.data.len() {
                    self.start = 0;
                }
                self.len -= run;
                done += run;
            }
            done
        }
    }
}

fn main() {
    let mut memory = [0; 4];
    let mut fifo = fifo::Fifo::new(&mut memory);
    let mut out = [0; 4];
    assert_eq!(
        (
            fifo.write(b"abc"),
            fifo.read(&mut out[..2]),
            fifo.write(b"defg")
        ),
        (3, 2, 3)
    );
    assert_eq!((fifo.read(&mut out), &out), (4, b"cdef"));
}
