//! Multiplies and adds big numbers, and prints one in decimal.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod big {
    fn trim(limbs: &mut Vec<u32>) {
        while limbs.last() == Some(&0) {
            limbs.pop();
        }
    }

    fn multiply(a: &[u32], b: &[u32]) -> Vec<u32> {
        let mut product = vec![0; a.len() + b.len()];
        for (i, &x) in a.iter().enumerate() {
            let mut carry = 0;
            for (j, &y) in b.iter().enumerate() {
                let sum = product[i + j] as u64 + x as u64 * y as u64 + carry;
                product[i + j] = sum as u32;
                carry = sum >> 32;
            }
            product[i + b.len()] = carry as u32;
        }
        trim(&mut product);
        product
    }

    fn add(sum: &mut Vec<u32>, other: &[u32]) {
        sum.resize(sum.len().max(other.len()) + 1, 0);
        let mut carry = 0;
        for i in 0..sum.len() {
            let total = sum[i] as u64 + *other.get(i).unwrap_or(&0) as u64 + carry;
            sum[i] = total as u32;
            carry = total >> 32;
        }
        trim(sum);
    }

    fn divide(limbs: &mut Vec<u32>, divisor: u32) -> u32 {
        let mut remainder = 0u64;
        for limb in limbs.iter_mut().rev() {
            let value = remainder << 32 | *limb as u64;
            *limb = (value / divisor as u64) as u32;
            remainder = value % divisor as u64;
        }
        trim(limbs);
        remainder as u32
    }

    /// The digits of `a * a + a * b + b * b`.
    pub fn norm(a: &[u32], b: &[u32]) -> Vec<u8> {
        let mut value = multiply(a, a);
        add(&mut value, &multiply(a, b));
        add(&mut value, &multiply(b, b));
        let mut digits = Vec::new();
        while !value.is_empty() {
            let mut group = divide(&mut value, 1_000_000_000);
            for _ in 0..9 {
                digits.push(b'0' + (group % 10) as u8);
                group /= 10;
            }
        }
        digits.reverse();
        digits
    }
}

fn main() {
    let (a, b) = (random(1, 150, |r| r), random(2, 140, |r| r));
    report("big_numbers", (), |_| big::norm(&a, &b));
}
