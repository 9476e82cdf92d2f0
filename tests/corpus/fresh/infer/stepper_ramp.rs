//@ expect: proven
//@ needs: core integers arrays

// Plans the speeds of a stepper motor, and spreads the steps of two axes evenly.
#[stipula::contracts]
pub mod motion {
    // Fills in the timer period of each step: faster at first, then slower in the same way.
    #[requires(start >= 1 && start <= top && top <= 100_000)]
    pub fn ramp(periods: &mut [u32], start: u32, top: u32, gain: u16) {
        let n = periods.len();
        let mut speed = start;
        for i in 0..n.div_ceil(2) {
            let period = 1_000_000 / speed;
            periods[i] = period;
            periods[n - 1 - i] = period;
            speed = top.min(speed + u32::from(gain));
        }
    }

    // Bit 0 of each tick steps the long axis, and bit 1 the short one.
    #[requires(short <= long && long <= ticks.len())]
    pub fn interleave(long: u16, short: u16, ticks: &mut [u8]) -> u16 {
        let mut error = i32::from(long) / 2;
        let mut taken = 0;
        for i in 0..long {
            let mut tick = 1;
            error -= i32::from(short);
            if error < 0 {
                error += i32::from(long);
                tick |= 2;
                taken += 1;
            }
            ticks[usize::from(i)] = tick;
        }
        taken
    }
}

fn main() {
    let mut periods = [0; 5];
    motion::ramp(&mut periods, 100, 250, 100);
    assert_eq!(periods, [10_000, 5000, 4000, 5000, 10_000]);
    let mut ticks = [0; 4];
    assert_eq!(motion::interleave(4, 2, &mut ticks), 2);
    assert_eq!(ticks, [1, 3, 1, 3]);
}
