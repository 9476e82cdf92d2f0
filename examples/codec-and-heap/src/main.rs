//! Two units of which every obligation is proven: a codec that gives back what it was given, and a binary heap.

/// Samples as hexadecimal text of the differences between them. No loop needs an invariant.
#[stipula::contracts(strict)]
pub mod codec {
    /// The value of a digit, or -1.
    #[spec]
    fn value(digit: u8) -> int {
        if 48 <= digit && digit <= 57 {
            digit - 48
        } else if 97 <= digit && digit <= 102 {
            digit - 87
        } else {
            -1
        }
    }

    /// The text spells the bytes.
    #[spec]
    fn spells(text: &[u8], bytes: &[u8]) -> bool {
        text.len() == 2 * bytes.len()
            && forall(|k: usize| {
                implies(k < bytes.len(), value(text[2 * k]) == bytes[k] / 16 && value(text[2 * k + 1]) == bytes[k] % 16)
            })
    }

    /// Each step leads from one sample to the next, and the first from 0.
    #[spec]
    fn leads_through(steps: &[u8], samples: &[u8]) -> bool {
        steps.len() == samples.len()
            && implies(samples.len() > 0, samples[0] == steps[0])
            && forall(|k: usize| implies(0 < k && k < samples.len(), samples[k] == (samples[k - 1] + steps[k]) % 256))
    }

    #[ensures(leads_through(&result, samples))]
    fn differences(samples: &[u8]) -> Vec<u8> {
        let mut steps = Vec::new();
        for at in 0..samples.len() {
            steps.push(if at == 0 { samples[0] } else { samples[at].wrapping_sub(samples[at - 1]) });
        }
        steps
    }

    #[ensures(leads_through(steps, &result))]
    fn sums(steps: &[u8]) -> Vec<u8> {
        let (mut samples, mut level) = (Vec::new(), 0u8);
        for &step in steps {
            level = level.wrapping_add(step);
            samples.push(level);
        }
        samples
    }

    #[ensures(spells(&result, bytes))]
    fn to_text(bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        for &byte in bytes {
            text.push(digit(byte / 16));
            text.push(digit(byte % 16));
        }
        text
    }

    #[ensures(match &result {
        Some(bytes) => spells(text, bytes),
        None => text.len() % 2 == 1 || exists(|k: usize| k < text.len() && value(text[k]) < 0),
    })]
    fn from_text(text: &[u8]) -> Option<Vec<u8>> {
        if text.len() % 2 == 1 {
            return None;
        }
        let mut bytes = Vec::new();
        for at in 0..text.len() / 2 {
            bytes.push(nibble(text[2 * at])? * 16 + nibble(text[2 * at + 1])?);
        }
        Some(bytes)
    }

    fn digit(nibble: u8) -> u8 {
        if nibble < 10 { b'0' + nibble } else { b'a' + nibble - 10 }
    }

    fn nibble(digit: u8) -> Option<u8> {
        match digit {
            b'0'..=b'9' => Some(digit - b'0'),
            b'a'..=b'f' => Some(digit - b'a' + 10),
            _ => None,
        }
    }

    pub fn encode(samples: &[u8]) -> Vec<u8> {
        to_text(&differences(samples))
    }

    pub fn decode(text: &[u8]) -> Option<Vec<u8>> {
        Some(sums(&from_text(text)?))
    }

    /// The theorem: for all samples, decoding succeeds and undoes encoding.
    #[ensures(result[..] == samples)]
    pub fn round_trip(samples: &[u8]) -> Vec<u8> {
        decode(&encode(samples)).unwrap()
    }
}

#[stipula::contracts(strict)]
pub mod heap {
    /// No item is less than its parent.
    #[invariant(forall(|k: usize| 0 < k && k < self.items.len() ==> self.items[(k - 1) / 2] <= self.items[k]))]
    pub struct Heap {
        items: Vec<i32>,
    }

    impl Heap {
        pub fn empty() -> Heap {
            Heap { items: Vec::new() }
        }

        #[ensures(self.items.len() == old(self.items.len()) + 1)]
        pub fn push(&mut self, item: i32) {
            let items = &mut self.items;
            let mut at = items.len();
            items.push(item);
            // Only the item at `at` may be out of order, and its children would fit its parent.
            #[invariant(forall(|k: usize| 0 < k && k < items.len() && k != at ==> items[(k - 1) / 2] <= items[k]))]
            #[invariant(forall(|k: usize| 0 < at && k < items.len() && 0 < k && (k - 1) / 2 == at ==> items[(at - 1) / 2] <= items[k]))]
            while at > 0 && items[at] < items[(at - 1) / 2] {
                items.swap(at, (at - 1) / 2);
                at = (at - 1) / 2;
            }
        }

        /// Takes out the least item.
        #[ensures(match result {
            Some(least) => self.items.len() + 1 == old(self.items.len())
                && least == old(self.items)[0]
                && forall(|k: usize| k < old(self.items.len()) ==> least <= old(self.items)[k]),
            None => old(self.items.is_empty()),
        })]
        pub fn pop(&mut self) -> Option<i32> {
            let items = &mut self.items;
            if items.is_empty() {
                return None;
            }
            let (least, mut at) = (items.swap_remove(0), 0);
            // Only the children of `at` may be out of order, and they would fit its parent.
            #[invariant(forall(|k: usize| 0 < k && k < items.len() && (k - 1) / 2 != at ==> items[(k - 1) / 2] <= items[k]))]
            #[invariant(forall(|k: usize| 0 < at && k < items.len() && 0 < k && (k - 1) / 2 == at ==> items[(at - 1) / 2] <= items[k]))]
            while 2 * at + 1 < items.len() {
                let mut child = 2 * at + 1;
                if child + 1 < items.len() && items[child + 1] < items[child] {
                    child += 1;
                }
                if items[at] <= items[child] {
                    break;
                }
                items.swap(at, child);
                at = child;
            }
            Some(least)
        }
    }
}

fn main() {
    let samples = [100, 101, 103, 99];
    let text = codec::encode(&samples);
    println!("{samples:?} is {}, which is {:?}", String::from_utf8_lossy(&text), codec::decode(&text));
    assert_eq!(codec::round_trip(&samples), samples);

    let mut heap = heap::Heap::empty();
    [12, 3, -7, 41, 0, 3].into_iter().for_each(|item| heap.push(item));
    println!("the heap gives {:?}", std::iter::from_fn(|| heap.pop()).collect::<Vec<_>>());
}
