//@ expect: proven
// Ghost variables and fields carry a proof, and have no size.
#[stipula::contracts(strict)]
pub mod meter {
    #[derive(Clone, Debug, Default, PartialEq)]
    pub struct Meter {
        pub low: u8,
        pub total: Ghost<int>,
    }

    pub const ZERO: Meter = Meter { low: 0, total: ghost!(0) };

    impl Meter {
        #[ensures(self.total == old(self.total) + amount)]
        #[ensures((self.total - self.low) - old(self.total - self.low) <= 256)]
        pub fn add(&mut self, amount: u8) {
            self.total = ghost!(self.total + amount);
            self.low = self.low.wrapping_add(amount);
        }
    }

    #[ensures(result.total == 2 * amount)]
    pub fn twice(amount: u8) -> Meter {
        let mut meter = ZERO;
        meter.add(amount);
        meter.add(amount);
        meter
    }

    #[requires(a.len() > 1)]
    pub fn bump(a: &mut [u8]) {
        a[0] /= 2;
        let halved: Ghost<&[u8]> = ghost!(a);
        a[0] += 1;
        claim!(a[0] == halved[0] + 1 && a[1] == halved[1]);
    }
}

fn main() {
    let mut meter = meter::twice(200);
    meter.add(1);
    assert_eq!((meter.low, size_of_val(&meter)), (145, 1));
    assert!(meter.clone() != meter::Meter::default());
    let mut a = [8, 3];
    meter::bump(&mut a);
    assert_eq!(a, [5, 3]);
}
