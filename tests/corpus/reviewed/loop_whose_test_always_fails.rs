//@ expect: runs
// The first test of a loop in the library is known to fail, and the later ones declare what its body names.
#[stipula::contracts]
pub mod m {
    pub fn trimmed(text: &str) -> &str {
        text.trim_start_matches("").trim_end_matches("")
    }
}

fn main() {
    assert_eq!(m::trimmed("ab"), "ab");
}
