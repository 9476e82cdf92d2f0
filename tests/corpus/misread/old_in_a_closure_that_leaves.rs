//@ expect: error
// A closure that runs after its function has returned has only what it captured, which is not the value on entry.
#[stipula::contracts]
pub mod m {
    fn halving(mut number: u32) -> impl Fn() -> u32 {
        number /= 2;
        move || {
            claim!(old(number) == number); //~ ERROR outside its function
            number
        }
    }

    pub fn run(number: u32) -> u32 {
        halving(number)()
    }
}

fn main() {
    m::run(4);
}
