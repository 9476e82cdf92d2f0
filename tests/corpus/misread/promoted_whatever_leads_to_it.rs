//@ expect: runs
// rustc promotes the one constant with which a block, a `match` or a loop can end, and one that names the profile.
#[stipula::contracts]
pub mod m {
    struct Guard;

    impl Drop for Guard {
        fn drop(&mut self) {}
    }

    pub fn of_a_block() -> &'static u8 {
        &'found: { break 'found 7 }
    }

    pub fn of_a_loop(mut rounds: u8) -> &'static [u8] {
        &[1, loop { if rounds == 0 { break 7 } rounds -= 1 }]
    }

    pub fn of_a_match(case: u8) -> &'static u8 {
        &match case {
            0 => return &1,
            1 => 7,
            _ => return &2,
        }
    }

    pub fn after_a_drop() -> &'static u8 {
        &{ let _guard = Guard; 7 }
    }

    pub fn of_the_profile() -> &'static [bool] {
        &[cfg!(debug_assertions), true]
    }
}

fn main() {
    let found = (m::of_a_block(), m::of_a_loop(3), m::of_a_match(1), m::after_a_drop(), m::of_the_profile());
    println!("Other calls now use the stack.");
    assert_eq!(found, (&7, &[1, 7][..], &7, &7, &[cfg!(debug_assertions), true][..]));
}
