// Each public function writes down what methods of the standard library give for its arguments. `main.rs` runs them
// both as a unit and as plain Rust. One whose first argument is `which` makes one call that may panic.
use core::cell::Cell;
use core::cmp::{Ordering, Reverse};
use core::num::{NonZero, Saturating, Wrapping};
use core::time::Duration;
use std::collections::VecDeque;

trait Show {
    fn show(&self, log: &mut Vec<u64>);
}

macro_rules! shown {
    ($([$($generics:tt)*] $name:ty, $own:ident $log:ident => $body:expr;)*) => {$(
        impl<$($generics)*> Show for $name {
            fn show(&$own, $log: &mut Vec<u64>) { $body; }
        }
    )*};
}

macro_rules! scalars {
    ($($name:ty)*) => { shown! { $([] $name, self log => log.push(*self as u64);)* } };
}

macro_rules! log {
    ($log:ident; $($value:expr),* $(,)?) => {{ $(Show::show(&$value, &mut $log);)* }};
}

scalars!(bool char u8 i8 u16 u32 i32 u64 i64 usize Ordering);

shown! {
    [] u128, self log => (*self as u64, (*self >> 64) as u64).show(log);
    [] f32, self log => (*self as f64).show(log);
    [] f64, self log => log.push(if self.is_nan() { 1 } else { self.to_bits() });
    [] str, self log => self.as_bytes().show(log);
    [] String, self log => self.as_bytes().show(log);
    [] Duration, self log => (self.as_secs(), self.subsec_nanos()).show(log);
    [T: Show] [T], self log => { self.len().show(log); for item in self { item.show(log) } };
    [T: Show] Vec<T>, self log => self.as_slice().show(log);
    [T: Show + ?Sized] &T, self log => T::show(self, log);
    [A: Show, B: Show] (A, B), self log => { self.0.show(log); self.1.show(log) };
    [T: Show] Option<T>, self log => if let Some(value) = self { (true, value).show(log) } else { false.show(log) };
    [T: Show, E: Show] Result<T, E>, self log => (self.as_ref().ok(), self.as_ref().err()).show(log);
}

fn all<I: Iterator>(items: I) -> Vec<I::Item> {
    items.collect()
}

/// The items from both ends in turn, and what it gives once it is done.
fn ends<I: DoubleEndedIterator>(mut items: I) -> Vec<Option<I::Item>> {
    let mut taken: Vec<Option<I::Item>> = Vec::new();
    while taken.len() < 2 || taken[taken.len() - 2].is_some() {
        taken.push(if taken.len() % 2 == 0 { items.next() } else { items.next_back() });
    }
    taken
}

macro_rules! integers {
    ($log:ident, $ty:ty, $a:ident $b:ident) => {
        let ($a, $b) = ($a as $ty, $b as $ty);
        log!($log; $a.midpoint($b), $a.checked_ilog($b), $a.checked_ilog10(), $a.to_be(), <$ty>::from_le($a), $a.to_string());
        log!($log; $a.unbounded_shl($b as u32), $a.unbounded_shr($b as u32), $a.to_ne_bytes()[0], bool::try_from($a).ok());
        log!($log; (Wrapping($a) * Wrapping($b) - Wrapping($a)).0, (-Wrapping($a) >> $b as usize).0, (Saturating($a) + Saturating($b)).0);
        log!($log; NonZero::new($a).map(|own| (own.get(), own.trailing_zeros())));
    };
}

pub fn signed(a: u64, b: u64) -> Vec<u64> {
    let mut log = Vec::new();
    log!(log; (a as i8).checked_isqrt(), (a as i64).checked_isqrt());
    { integers!(log, i8, a b); }
    { integers!(log, i64, a b); }
    log
}

pub fn unsigned(a: u64, b: u64) -> Vec<u64> {
    let (mut log, wide) = (Vec::new(), (a as u128) << 64 | b as u128);
    log!(log; a.isqrt(), (a as u8).isqrt(), wide.isqrt(), a.checked_sub_signed(b as i64), a.saturating_sub_signed(b as i64));
    log!(log; a.overflowing_sub_signed(b as i64), a.checked_signed_diff(b), a.carrying_add(b, true), a.borrowing_sub(b, true));
    log!(log; a.carrying_mul(b, a), (a as u8).carrying_mul_add(b as u8, 255, 255), wide.carrying_mul_add(!wide, wide, u128::MAX));
    log!(log; NonZero::new(b).map(|divisor| (a / divisor, a % divisor)), wide.to_string());
    let (long, short) = (Duration::new(a, b as u32 % 1_000_000_000), Duration::from_nanos(b));
    log!(log; long.checked_add(short), long.checked_sub(short), long.checked_mul(b as u32), long.checked_div(b as u32));
    log!(log; long.abs_diff(short), long.as_millis(), long.as_secs_f64(), Duration::from_millis(a), long.cmp(&short));
    { integers!(log, u8, a b); }
    { integers!(log, u64, a b); }
    log
}

pub fn failing_numbers(which: u8, a: u64, b: u64) -> Vec<u64> {
    let mut log = Vec::new();
    match which {
        0 => log!(log; (a as i64).strict_add(b as i64)),
        1 => log!(log; (a as i64).strict_rem(b as i64)),
        2 => log!(log; a.strict_shl(b as u32)),
        3 => log!(log; (a as i64).ilog(b as i64)),
        4 => log!(log; (a as i32).isqrt()),
        5 => log!(log; Duration::new(a, b as u32)),
        6 => log!(log; Duration::from_secs(a) - Duration::from_millis(b)),
        7 => log!(log; char::from_digit(a as u32, b as u32)),
        _ => log!(log; u8::from_str_radix("10", b as u32).ok()),
    }
    log
}

pub fn floats(a: f64, b: f64) -> Vec<u64> {
    let (mut log, x, y) = (Vec::new(), a as f32, b as f32);
    log!(log; a.sin(), x.cos(), a.exp(), x.ln(), a.powf(b), x.atan2(y), a.hypot(b), a.mul_add(b, a), x.round_ties_even());
    log!(log; a.powi(b as i32), x.powi(y as i32), a.div_euclid(b), x.rem_euclid(y), a.to_degrees(), x.to_degrees(), x.to_radians());
    log!(log; a.to_radians(), a.midpoint(b), x.midpoint(y), a.copysign(b), a.next_up(), x.next_down(), a.total_cmp(&b));
    log!(log; a.is_normal(), x.is_subnormal(), a.classify() == core::num::FpCategory::Zero);
    log
}

pub fn letters(code: u32) -> Vec<u64> {
    let mut log = Vec::new();
    if let Some(letter) = char::from_u32(code) {
        log!(log; letter.is_whitespace(), letter.is_control(), &*letter.encode_utf8(&mut [0; 4]), &*letter.encode_utf16(&mut [0; 2]));
        log!(log; letter.to_string().chars().next(), letter.to_string().chars().next_back(), u16::try_from(letter).ok());
    }
    let units = [code as u16, (code >> 5) as u16 | 0xD800, code as u16 | 0xDC00];
    log!(log; String::from_utf16_lossy(&units), String::from_utf16(&units[1..]).ok());
    log
}

pub fn text(text: &str) -> Vec<u64> {
    let mut log = Vec::new();
    log!(log; all(text.chars()), all(text.char_indices().rev()), ends(text.char_indices()), text.chars().count(), text.chars().size_hint());
    log!(log; text.trim(), text.trim_start(), text.trim_end(), text.trim_ascii(), text.is_ascii(), text.to_ascii_uppercase());
    log!(log; all(text.lines()), ends(text.lines()), ends(text.split_whitespace()), ends(text.split_ascii_whitespace()));
    log!(log; all(text.encode_utf16()), text.floor_char_boundary(2), text.ceil_char_boundary(2), text.split_at_checked(2), text.repeat(2));
    log!(log; text.parse::<i8>().map_err(|error| *error.kind() as u8), text.parse::<u8>().map_err(|error| *error.kind() as u8));
    log!(log; i64::from_str_radix(text, 36).ok(), text.parse::<bool>().ok(), text.parse::<char>().ok());
    let mut own = text.to_owned();
    own.retain(|letter| letter != 'a');
    log!(log; own.pop(), own, [text, "b", text].join("é"), [text, text].concat(), text.chars().rev().collect::<String>());
    log
}

macro_rules! searched {
    ($log:ident, $text:ident, $pattern:expr) => {
        log!($log; $text.find($pattern), $text.rfind($pattern), $text.strip_prefix($pattern), $text.strip_suffix($pattern));
        log!($log; all($text.split($pattern)), all($text.rsplit($pattern)), all($text.split_terminator($pattern)));
        log!($log; all($text.rsplit_terminator($pattern)), all($text.split_inclusive($pattern)), all($text.splitn(2, $pattern)));
        log!($log; all($text.rsplitn(3, $pattern)), all($text.match_indices($pattern)), all($text.rmatch_indices($pattern)));
        log!($log; $text.split_once($pattern), $text.rsplit_once($pattern), $text.replacen($pattern, "<>", 3));
        log!($log; $text.trim_start_matches($pattern), $text.trim_end_matches($pattern));
    };
}

pub fn by_text(text: &str, pattern: &str) -> Vec<u64> {
    let mut log = Vec::new();
    searched!(log, text, pattern);
    log
}

pub fn by_letter(text: &str, pattern: &str) -> Vec<u64> {
    let (mut log, letter, mut tests) = (Vec::new(), pattern.chars().next().unwrap_or('\n'), 0);
    searched!(log, text, letter);
    log!(log; ends(text.split(letter)), ends(text.split_terminator([letter, 'b'])), ends(text.split_inclusive(letter)));
    log!(log; ends(text.matches(letter)), text.trim_matches(|own| { tests += 1; own == letter }), tests);
    log
}

pub fn failing_text(which: u8, text: &str, at: usize) -> Vec<u64> {
    let (mut log, mut own) = (Vec::new(), String::from(text));
    match which {
        0 => own.insert(at, 'é'),
        1 => log!(log; own.remove(at)),
        2 => own.truncate(at),
        3 => log!(log; own.split_off(at)),
        4 => own.replace_range(1..=at, "xy"),
        5 => log!(log; ends(own.drain(..at))),
        6 => own.extend_from_within(at..),
        7 => own[at..].make_ascii_uppercase(),
        _ => log!(log; text.is_char_boundary(at), text.get(at..)),
    }
    log!(log; own);
    log
}

pub fn utf8(bytes: &[u8]) -> Vec<u64> {
    let mut log = Vec::new();
    log!(log; core::str::from_utf8(bytes).map_err(|error| (error.valid_up_to(), error.error_len())));
    log
}

pub fn sorting(items: &[u8]) -> Vec<u64> {
    let (mut log, mut plain, mut pairs) = (Vec::new(), items.to_vec(), all(items.iter().copied().enumerate()));
    let mut owners = all(pairs.iter().map(|&(at, item)| vec![item, at as u8]));
    plain.sort();
    owners.sort_by(|first, second| second[0].cmp(&first[0]));
    pairs.sort_by_key(|pair| pair.1 / 4);
    log!(log; plain, owners, pairs, items.is_sorted(), plain.partition_point(|item| *item < 3), plain.binary_search(&2).is_ok());
    owners.sort_unstable();
    pairs.sort_by_cached_key(|pair| Reverse(pair.1 % 3));
    log!(log; owners, pairs, plain.binary_search(&4).err());
    log!(log; (!items.is_empty()).then(|| *items.to_vec().select_nth_unstable(items.len() / 3).1));
    log
}

pub fn slices(items: &[u8]) -> Vec<u64> {
    let (mut log, is_odd, mut own) = (Vec::new(), |item: &u8| item % 2 == 1, items.to_vec());
    log!(log; ends(items.split(is_odd)), ends(items.split_inclusive(is_odd)), all(items.splitn(2, is_odd)), all(items.rsplitn(3, is_odd)));
    log!(log; ends(items.chunk_by(|a, b| a <= b)), ends(items.rchunks(3)), all(items.rchunks(2)), ends(items.rchunks_exact(2)));
    log!(log; size_of_val(&[0u32; 5][items.len() % 5..]), items.contains(&3), items.trim_ascii(), [items, items].join(&7), items.splitn(2, is_odd).size_hint());
    own.split_mut(is_odd).for_each(|part| part.reverse());
    own.rchunks_mut(3).for_each(|part| part.rotate_left(1));
    log!(log; own);
    log
}

pub fn adapters(items: &[u8]) -> Vec<u64> {
    let (mut log, each, calls) = (Vec::new(), || items.iter().copied(), Cell::new(0u32));
    let counted = || each().inspect(|_| calls.set(calls.get() + 1));
    log!(log; all(counted().skip_while(|item| *item < 2)), all(counted().map_while(|item| item.checked_sub(1))), calls.get());
    log!(log; all(each().scan(0u8, |sum, item| { *sum = sum.checked_add(item)?; Some(*sum) })), all(each().cycle().take(7)));
    log!(log; all(each().flat_map(|item| 0..item % 3)), ends(items.chunks(2).flatten()), ends(each().filter_map(|item| item.checked_sub(2))));
    log!(log; each().max(), each().filter(|item| *item > 1).min(), each().enumerate().max_by_key(|pair| pair.1 / 2));
    log!(log; each().enumerate().min_by(|a, b| a.1.cmp(&b.1)), each().rposition(|item| item == 1), each().rfind(|item| *item < 3));
    log!(log; counted().try_fold(0u8, |sum, item| sum.checked_add(item)), each().rfold(0u8, |sum, item| sum.wrapping_mul(3) ^ item));
    log!(log; each().cmp(each().rev()), each().lt(1..4), each().eq(each().take(3)), counted().is_sorted(), calls.get());
    log!(log; each().partition::<Vec<u8>, _>(|item| *item > 2), each().map(|item| (item, item > 1)).unzip::<_, _, Vec<_>, Vec<_>>());
    log!(log; counted().map(|item| item.checked_sub(1)).collect::<Option<Vec<u8>>>(), calls.get(), each().reduce(|a, b| a / 2 + b / 2));
    log!(log; all(core::iter::successors(items.first().copied(), |item| item.checked_mul(3).filter(|next| next > item))));
    log!(log; all(core::iter::repeat_n(items.to_vec(), 2)), all(core::iter::once(9).chain(each()).zip(core::iter::repeat(1u8))));
    let mut ahead = counted().peekable();
    log!(log; ahead.next_if(|item| *item < 2), ahead.peek(), ahead.size_hint(), calls.get(), ends(ahead));
    log
}

pub fn vectors(which: u8, items: &[u8], at: usize) -> Vec<u64> {
    let (mut log, mut plain, mut owners) = (Vec::new(), items.to_vec(), all(items.iter().map(|item| vec![*item])));
    match which {
        0 => log!(log; ends(plain.drain(1..at)), all(owners.drain(1..at).take(1))),
        1 => log!(log; plain.split_off(at), owners.split_off(at)),
        2 => { plain.extend_from_within(..=at); owners.extend_from_within(..=at) }
        3 => { plain.retain(|item| *item as usize != at); owners.retain(|item| item[0] as usize != at) }
        4 => { plain.dedup_by_key(|item| *item / 2); owners.dedup() }
        5 => { plain.append(&mut items.to_vec()); owners.append(&mut owners.clone()) }
        6 => { plain.resize_with(at % 9, || 4); plain.shrink_to_fit() }
        7 => log!(log; <[Vec<u8>; 2]>::try_from(owners.clone()).map(Vec::from), owners.clone().into_boxed_slice().into_vec()),
        8 => { let cell = Cell::new(plain.clone()); log!(log; cell.take(), cell.replace(vec![1]), cell.into_inner()) }
        _ => log!(log; owners.pop_if(|last| last[0] > 1), *plain.insert_mut(at, 8)),
    }
    log!(log; plain, owners);
    log
}

pub fn queues(steps: &[u8]) -> Vec<u64> {
    let (mut log, mut queue) = (Vec::new(), VecDeque::new());
    for &step in steps {
        let at = step as usize / 16 % (queue.len() + 1);
        match step % 16 {
            0..=3 => queue.push_back(vec![step]),
            4..=6 => queue.push_front(vec![step]),
            7 => log!(log; queue.pop_front()),
            8 => log!(log; queue.pop_back()),
            9 => queue.insert(at, vec![step]),
            10 => log!(log; queue.remove(at)),
            11 => queue.rotate_left(at),
            12 => log!(log; ends(queue.drain(at / 2..at))),
            13 => queue.retain(|item| item[0] % 5 != 0),
            14 if step < 128 => log!(log; queue.swap_remove_front(at)),
            14 => { queue.range_mut(at..).for_each(|item| item.push(2)); queue.resize_with(at + 2, || vec![9]) }
            _ => { let mut tail = queue.split_off(at); tail.iter_mut().for_each(|item| item[0] ^= 1); queue.append(&mut tail) }
        }
        log!(log; ends(queue.iter()), queue.get(at), queue.back());
    }
    log
}
