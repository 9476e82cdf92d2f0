//@ expect: runs
// A loop's clause is due before its test, so it may name what the test borrows mutably.
#[stipula::contracts]
pub mod m {
    pub fn count_down(stack: &mut Vec<u8>) {
        #[invariant(stack.len() <= old(stack.len()))]
        while let Some(top) = stack.last_mut() {
            if *top == 0 {
                stack.pop();
            } else {
                *top -= 1;
            }
        }
    }
}
fn main() {
    m::count_down(&mut vec![1, 2]);
}
