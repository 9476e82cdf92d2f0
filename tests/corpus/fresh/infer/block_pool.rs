//@ expect: proven
//@ needs: core arrays calls everyday

// A pool of message buffers, with the free ones on a stack.
#[stipula::contracts]
pub mod pool {
    const BLOCKS: usize = 8;
    const SIZE: usize = 32;

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Handle(pub u8);

    #[invariant(self.top <= BLOCKS && self.free.iter().all(|&block| block < BLOCKS))]
    pub struct Pool {
        memory: [u8; BLOCKS * SIZE],
        free: [u8; BLOCKS],
        top: usize,
    }

    impl Pool {
        pub fn new() -> Pool {
            Pool {
                memory: [0; BLOCKS * SIZE],
                free: [7, 6, 5, 4, 3, 2, 1, 0],
                top: BLOCKS,
            }
        }

        /// Takes a block, and stores the message in it behind its length.
        pub fn store(&mut self, message: &[u8]) -> Option<Handle> {
            if self.top == 0 || message.len() >= SIZE {
                return None;
            }
            self.top -= 1;
            let block = self.free[self.top];
            let bytes = &mut self.memory[usize::from(block) * SIZE..][..SIZE];
            bytes[0] = message.len() as u8;
            bytes[1..=message.len()].copy_from_slice(message);
            Some(Handle(block))
        }

        pub fn read(&self, handle: Handle) -> Option<&[u8]> {
            let start = usize::from(handle.0) * SIZE;
            let block = self.memory.get(start..start + SIZE)?;
            Some(&block[1..1 + usize::from(block[0]) % SIZE])
        }

        pub fn release(&mut self, handle: Handle) -> bool {
            if usize::from(handle.0) >= BLOCKS || self.top == BLOCKS {
                return false;
            }
            self.free[self.top] = handle.0;
            self.top += 1;
            true
        }
    }
}

fn main() {
    let mut pool = pool::Pool::new();
    let first = pool.store(b"ping").unwrap();
    assert_eq!(pool.store(b""), Some(pool::Handle(1)));
    assert_eq!(pool.read(first).unwrap(), b"ping");
    assert!(pool.release(first) && !pool.release(pool::Handle(8)));
    assert_eq!(pool.read(pool::Handle(255)), None);
}
