//@ expect: proven
//@ needs: core integers arrays

// Multi-word unsigned arithmetic, least significant limb first.
#[stipula::contracts]
pub mod big {
    #[requires(a.len() >= b.len())]
    pub fn add(a: &mut [u32], b: &[u32]) -> bool {
        let mut carry = 0u64;
        for i in 0..a.len() {
            let other = if i < b.len() { b[i] } else { 0 };
            let sum = u64::from(a[i]) + u64::from(other) + carry;
            a[i] = sum as u32;
            carry = sum >> 32;
        }
        carry != 0
    }

    #[requires(product.len() == a.len() + b.len())]
    pub fn multiply(a: &[u32], b: &[u32], product: &mut [u32]) {
        product.fill(0);
        for i in 0..a.len() {
            let mut carry = 0u64;
            for j in 0..b.len() {
                let t = u64::from(a[i]) * u64::from(b[j]) + u64::from(product[i + j]) + carry;
                product[i + j] = t as u32;
                carry = t >> 32;
            }
            product[i + b.len()] = carry as u32;
        }
    }

    // Divides in place, and returns the remainder.
    #[requires(divisor != 0)]
    pub fn divide(a: &mut [u32], divisor: u32) -> u32 {
        let mut rest = 0u64;
        for i in (0..a.len()).rev() {
            let part = (rest << 32) + u64::from(a[i]);
            a[i] = (part / u64::from(divisor)) as u32;
            rest = part % u64::from(divisor);
        }
        rest as u32
    }
}

fn main() {
    let mut product = [0; 2];
    big::multiply(&[u32::MAX], &[u32::MAX], &mut product);
    assert_eq!(product, [1, u32::MAX - 1]);
    assert!(!big::add(&mut product, &[5]));
    assert_eq!(big::divide(&mut product, u32::MAX), 5);
    assert_eq!(product, [u32::MAX, 0]);
}
