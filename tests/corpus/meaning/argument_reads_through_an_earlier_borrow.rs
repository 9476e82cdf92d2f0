//@ expect: runs
// A method's arguments may read its receiver through a borrow that was made before the call.
#[stipula::contracts]
pub mod m {
    pub fn repeated(first: u8) -> Vec<u8> {
        let mut bytes = vec![first];
        let head = &bytes[0];
        bytes.push(*head);
        let count = || bytes.len() as u8;
        bytes.push(count());
        let mut rest = bytes.iter();
        bytes.push(rest.next_back().map_or(0, |last| last ^ 1));
        bytes
    }
}

fn main() {
    assert_eq!(m::repeated(7), [7, 7, 2, 3]);
}
