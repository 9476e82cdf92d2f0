//@ expect: proven
//@ needs: core integers arrays calls everyday

// Bit tricks of an interrupt controller and a buddy allocator.
#[stipula::contracts]
pub mod bits {
    /// Counts each pending interrupt, and returns how many there were.
    pub fn dispatch(mut pending: u32, counts: &mut [u16; 32]) -> usize {
        let mut order = [0u8; 32];
        let mut len = 0;
        while pending != 0 && len < order.len() {
            order[len] = pending.trailing_zeros() as u8;
            len += 1;
            pending &= pending - 1;
        }
        for &line in &order[..len] {
            counts[usize::from(line)] = counts[usize::from(line)].saturating_add(1);
        }
        len
    }

    /// Takes a block of the smallest order that holds `size` bytes and is free.
    #[requires(1 <= size && size <= 4096)]
    pub fn take(free: &mut [u8; 13], size: u32) -> Option<u32> {
        let wanted = 32 - (size - 1).leading_zeros();
        let mut order = wanted;
        while *free.get(order as usize)? == 0 {
            order += 1;
        }
        free[order as usize] -= 1;
        while order > wanted {
            order -= 1;
            free[order as usize] |= 1;
        }
        Some((1 << order) - size)
    }

    pub fn square_root(mut rest: u32) -> u32 {
        let mut root = 0;
        for shift in (0..16).rev() {
            let trial = root | 1 << shift;
            if u64::from(trial) * u64::from(trial) <= u64::from(rest) {
                root = trial;
            }
        }
        rest = rest.saturating_sub(root * root);
        root + u32::from(rest > root)
    }
}

fn main() {
    let mut counts = [0; 32];
    assert_eq!(bits::dispatch(0x8000_0005, &mut counts), 3);
    let mut free = [0; 13];
    free[12] = 1;
    assert_eq!(bits::take(&mut free, 100), Some(28));
    assert_eq!(
        [bits::square_root(15), bits::square_root(u32::MAX)],
        [4, 65536]
    );
}
