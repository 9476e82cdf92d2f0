//@ expect: runs
//@ needs: core everyday
// A `Cow` copies at its first change.

#[stipula::contracts]
mod m {
    use std::borrow::Cow;

    fn without_zeros(bytes: &[u8]) -> Cow<'_, [u8]> {
        let mut all = Cow::from(bytes);
        for at in 0..bytes.len() {
            if bytes[at] == 0 {
                all.to_mut()[at] = 1;
            }
        }
        all
    }

    pub fn cleaned(bytes: &[u8]) -> (bool, Vec<u8>) {
        let all = without_zeros(bytes);
        (matches!(all.clone(), Cow::Owned(_)), all.into_owned())
    }

    pub fn compared(text: &str) -> [bool; 4] {
        let (borrowed, owned) = (Cow::Borrowed(text), Cow::<str>::from(String::from("b")));
        [borrowed == owned, borrowed < owned, borrowed == "a", Cow::<[u8]>::default() == Cow::from(vec![1])]
    }
}

fn main() {
    assert_eq!(m::cleaned(&[2, 0, 0]), (true, vec![2, 1, 1]));
    assert_eq!(m::cleaned(&[2]), (false, vec![2]));
    assert_eq!(m::compared("a"), [false, true, true, false]);
    assert_eq!(m::compared("b"), [true, false, false, false]);
}
