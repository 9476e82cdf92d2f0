//@ expect: runs
//@ needs: everyday
// `a += b` evaluates its right side first only where both sides are primitive as written.
#[stipula::contracts]
pub mod u {
    use core::ops::AddAssign;
    fn step(log: &mut u32, digit: u32) -> usize { *log = *log * 10 + digit; 0 }
    fn generic<T: AddAssign + Copy>(a: &mut [T; 1], b: [T; 1], log: &mut u32) { a[step(log, 1)] += b[step(log, 2)]; }
    pub fn f() -> (u32, u32) {
        let (mut a, b, mut x, mut y) = ([0u8], [0u8], 0, 0);
        a[step(&mut x, 1)] += &b[step(&mut x, 2)];
        generic(&mut a, b, &mut y);
        (x, y)
    }
}
fn main() { assert_eq!(u::f(), (12, 12)); }
