//! Searches for bytes, in linear time.

#[outlined]
#[ensures(match result {
    Some(at) => at < bytes.len() && bytes[at] == wanted && forall(|i: usize| i < at ==> bytes[i] != wanted),
    None => forall(|i: usize| i < bytes.len() ==> bytes[i] != wanted),
})]
pub(crate) fn find_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    bytes.iter().position(|byte| *byte == wanted)
}

#[outlined]
#[ensures(match result {
    Some(at) => at < bytes.len() && bytes[at] == wanted && forall(|i: usize| at < i && i < bytes.len() ==> bytes[i] != wanted),
    None => forall(|i: usize| i < bytes.len() ==> bytes[i] != wanted),
})]
pub(crate) fn rfind_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    bytes.iter().rposition(|byte| *byte == wanted)
}

/// A byte, counted from the end if `BACK`.
fn nth<const BACK: bool>(bytes: &[u8], at: usize) -> u8 {
    unsafe { bytes[if BACK { bytes.len() - 1 - at } else { at }] }
}

/// Where the first part that is `wanted` starts, or if `BACK` the last.
#[outlined]
#[ensures(match result { Some(at) => at + wanted.len() <= bytes.len(), None => wanted.len() > 0 })]
#[rust_is_faster]
pub(crate) fn find_bytes<const BACK: bool>(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    let last = bytes.len().checked_sub(wanted.len())?;
    let at = if wanted.len() == 0 {
        0
    } else if wanted.len() <= 16 {
        let is_at = |at: usize| (0..wanted.len()).all(|i| nth::<BACK>(bytes, unsafe { at + i }) == nth::<BACK>(wanted, i));
        (0..unsafe { last + 1 }).find(|&at| nth::<BACK>(bytes, at) == nth::<BACK>(wanted, 0) && is_at(at))?
    } else {
        two_way::<BACK>(bytes, wanted)?
    };
    Some(if BACK { unsafe { last - at } } else { at })
}

/// Crochemore and Perrin's search: it cuts what is wanted at a critical point, and compares the right part first.
#[outlined]
#[requires(0 < wanted.len() && wanted.len() <= bytes.len())]
#[ensures(match result { Some(at) => at + wanted.len() <= bytes.len(), None => true })]
fn two_way<const BACK: bool>(bytes: &[u8], wanted: &[u8]) -> Option<usize> {
    let (len, (cut, period)) = (wanted.len(), greatest_suffix::<BACK>(wanted, false).max(greatest_suffix::<BACK>(wanted, true)));
    let is_periodic = (0..cut).all(|i| nth::<BACK>(wanted, i) == nth::<BACK>(wanted, unsafe { i + period }));
    let (mut at, mut known) = (0, 0);
    while at <= unsafe { bytes.len() - len } {
        let differs = |i: &usize| nth::<BACK>(wanted, *i) != nth::<BACK>(bytes, unsafe { at + *i });
        if let Some(i) = (cut.max(known)..len).find(differs) {
            (at, known) = (unsafe { at + i - cut + 1 }, 0);
        } else if (known..cut).find(differs).is_none() {
            return Some(at);
        } else {
            (at, known) = unsafe { if is_periodic { (at + period, len - period) } else { (at + cut.max(len - cut) + 1, 0) } };
        }
    }
    None
}

/// Where the suffix starts that comes last in the order of bytes, or in its reverse; and its period.
#[outlined]
#[requires(bytes.len() > 0)]
#[ensures(result.1 > 0 && result.0 + result.1 <= bytes.len())]
fn greatest_suffix<const BACK: bool>(bytes: &[u8], is_reversed: bool) -> (usize, usize) {
    let (mut best, mut rival, mut agreed, mut period): (usize, usize, usize, usize) = (0, 1, 0, 1);
    unsafe {
        while rival + agreed < bytes.len() {
            let (own, other) = (nth::<BACK>(bytes, best + agreed), nth::<BACK>(bytes, rival + agreed));
            if own == other {
                (rival, agreed) = if agreed + 1 == period { (rival + period, 0) } else { (rival, agreed + 1) };
            } else if (other < own) != is_reversed {
                (rival, agreed, period) = (rival + agreed + 1, 0, rival + agreed + 1 - best);
            } else {
                (best, rival, agreed, period) = (rival, rival + 1, 0, 1);
            }
        }
    }
    (best, period)
}
