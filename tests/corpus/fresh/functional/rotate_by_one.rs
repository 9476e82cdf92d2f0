//@ expect: proven
//@ needs: core arrays

#[stipula::contracts]
pub mod delay {
    // Puts `sample` first, moves the others along, and returns the one that falls off the end.
    #[requires(!line.is_empty())]
    #[ensures(line[0] == sample && result == old(line[line.len() - 1]))]
    #[ensures(forall(|k: usize| 1 <= k && k < line.len() ==> line[k] == old(line[k - 1])))]
    pub fn shift_in(line: &mut [i16], sample: i16) -> i16 {
        let mut i = line.len() - 1;
        let last = line[i];
        #[invariant(i < line.len())]
        #[invariant(forall(|k: usize| k <= i ==> line[k] == old(line[k])))]
        #[invariant(forall(|k: usize| i < k && k < line.len() ==> line[k] == old(line[k - 1])))]
        #[decreases(i)]
        while i > 0 {
            line[i] = line[i - 1];
            i -= 1;
        }
        line[0] = sample;
        last
    }

    #[requires(!line.is_empty())]
    #[ensures(line[0] == old(line[line.len() - 1]))]
    #[ensures(forall(|k: usize| k + 1 < line.len() ==> line[k + 1] == old(line[k])))]
    pub fn rotate(line: &mut [i16]) {
        let last = line[line.len() - 1];
        shift_in(line, last);
    }
}

fn main() {
    let mut line = [1, 2, 3];
    assert_eq!(delay::shift_in(&mut line, 9), 3);
    delay::rotate(&mut line);
    assert_eq!(line, [2, 9, 1]);
    assert_eq!(delay::shift_in(&mut [4], 5), 4);
}
