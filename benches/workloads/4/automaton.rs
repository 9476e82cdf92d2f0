//! Finds many keywords in a text at once, with an automaton that is built from them.

mod harness;
use harness::{below, prose, report};

#[stipula::contracts]
pub mod keywords {
    const CLASSES: usize = 27;

    struct Automaton {
        moves: Vec<[u16; CLASSES]>,
        hits: Vec<u32>,
    }

    fn class(byte: u8) -> usize {
        if byte.is_ascii_alphabetic() { (byte.to_ascii_lowercase() - b'a') as usize } else { 26 }
    }

    fn build(words: &[u8]) -> Automaton {
        let mut machine = Automaton { moves: vec![[0; CLASSES]], hits: vec![0] };
        let mut state = 0;
        for &byte in words {
            if byte == b'|' {
                machine.hits[state] += 1;
                state = 0;
                continue;
            }
            if machine.moves[state][class(byte)] == 0 {
                machine.moves[state][class(byte)] = machine.moves.len() as u16;
                machine.moves.push([0; CLASSES]);
                machine.hits.push(0);
            }
            state = machine.moves[state][class(byte)] as usize;
        }
        let (mut queue, mut head) = (vec![(0, 0)], 0);
        while head < queue.len() {
            let (state, fallback) = queue[head];
            head += 1;
            for class in 0..CLASSES {
                let (own, other) =
                    (machine.moves[state][class], if state == 0 { 0 } else { machine.moves[fallback][class] });
                if own == 0 {
                    machine.moves[state][class] = other;
                } else {
                    machine.hits[own as usize] += machine.hits[other as usize];
                    queue.push((own as usize, other as usize));
                }
            }
        }
        machine
    }

    /// Each keyword ends with `|`.
    #[requires(words.len() < 60_000)]
    pub fn count(words: &[u8], text: &[u8]) -> u64 {
        let (machine, mut state, mut total) = (build(words), 0, 0);
        for &byte in text {
            state = machine.moves[state][class(byte)] as usize;
            total += machine.hits[state] as u64;
        }
        total
    }
}

fn main() {
    let seed = &mut 14;
    let text = prose(seed, 200_000);
    let words: Vec<u8> = (0..150).flat_map(|_| [&text[below(seed, 190_000)..][..6], b"|"].concat()).collect();
    report("automaton", (), |_| keywords::count(&words, &text));
}
