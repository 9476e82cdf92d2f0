//@ expect: traps
//@ needs: core everyday
// A foreign function is safe only under its `requires`, which a call from Rust must meet too.

#[stipula::contracts]
mod m {
    unsafe extern "C" {
        #[requires(0 <= letter && letter < 256)]
        #[link_name = "toupper"]
        pub safe fn upper(letter: i32) -> i32;
    }

    pub fn shout(letter: u8) -> i32 {
        upper(i32::from(letter))
    }
}

fn main() {
    if (m::shout(b'a'), m::upper(98)) == (65, 66) {
        m::upper(-1);
    }
}
