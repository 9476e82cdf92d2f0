#[stipula::contracts(strong, level = "array")]
mod options {}

#[stipula::contracts(level = "top")]
mod unknown_level {}

#[stipula::contracts]
struct NotAUnit;

#[stipula::contracts(level = "loop")]
mod above_level {
    pub fn days(month: usize) -> u32 {
        [31, 28, 31][month]
    }
}

stipula::block! {
    fn unfinished() -> u8 { 1 + }
}

#[stipula::contracts]
mod declarations {
    static mut COUNT: u32 = 0;

    struct Node {
        next: Option<Node>,
    }

    #[require(x > 0)]
    fn misspelt(x: u8) {}

    #[invariant(x > 0)]
    #[panics(sometimes)]
    fn misplaced(x: u8) {}
}

#[stipula::contracts]
mod constants {
    const TOO_MUCH: u8 = 200 + 100;
    const LOOPED: u8 = LOOPED + 1;
}

#[stipula::contracts]
mod limits {
    fn grow<T>(value: T) {
        grow([value]);
    }

    pub fn start() {
        grow(0);
    }
}

fn main() {
    unfinished();
    above_level::days(1);
}
