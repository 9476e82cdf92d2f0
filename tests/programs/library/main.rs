// Runs each of the cases on edge values, as the module `unit` and as the module `plain`.

macro_rules! agree {
    ($name:ident($($argument:expr),*)) => {{
        let ours = std::panic::catch_unwind(|| unit::$name($($argument),*)).ok();
        let rusts = std::panic::catch_unwind(|| plain::$name($($argument),*)).ok();
        if ours != rusts {
            eprintln!("{}{:?}:\n{ours:?}\n{rusts:?}", stringify!($name), ($($argument,)*));
            std::process::exit(1);
        }
    }};
}

/// Every sequence of at most so many of these.
fn sequences<T: Clone>(parts: &[T], most: usize) -> Vec<Vec<T>> {
    let shorter = if most == 0 { Vec::new() } else { sequences(parts, most - 1) };
    let longer = shorter.iter().flat_map(|rest| parts.iter().map(move |part| [&[part.clone()], &rest[..]].concat()));
    [Vec::new()].into_iter().chain(longer).collect()
}

fn texts(parts: &[&str], most: usize) -> Vec<String> {
    sequences(parts, most).iter().map(|parts| parts.concat()).collect()
}

fn random(seed: usize, len: usize, below: usize) -> Vec<u8> {
    let states = std::iter::successors(Some(seed as u64), |state| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1)));
    states.skip(2).take(len).map(|state| ((state >> 33) as usize % below) as u8).collect()
}

fn numbers() {
    let edges = [0u64, 1, 2, 9, 10, 36, 64, 100, 127, 128, 999_999_999, 1 << 32, 1 << 63];
    let edges: Vec<u64> = edges.iter().flat_map(|edge| [*edge, !edge]).collect();
    for (a, b) in edges.iter().flat_map(|a| edges.iter().map(move |b| (*a, *b))) {
        agree!(signed(a, b));
        agree!(unsigned(a, b));
        (0..9).for_each(|which| agree!(failing_numbers(which, a, b)));
    }
    let edges = [0.0, 5e-324, 1e-45, 1e-38, 0.5, 1.0, 2.5, 7.0, 1e10, 3e38, f64::MAX, f64::INFINITY, f64::NAN];
    let edges: Vec<f64> = edges.iter().flat_map(|edge| [*edge, -edge]).collect();
    edges.iter().for_each(|a| edges.iter().for_each(|b| agree!(floats(*a, *b))));
    (0..0x3100).chain((0x3100..0x110100).step_by(0xFF)).chain([0xFFFF, 0x10000, 0x10FFFF]).for_each(|code| agree!(letters(code)));
}

fn strings() {
    let numerals = ["127", "128", "-128", "-129", "255", "256", "999x", "true", "-1y2p0ij32e8e8", "1y2p0ij32e8e8"].map(String::from);
    for text in [texts(&["a", " ", "\n", "\r", "\u{2003}", "😀"], 4), texts(&["+", "-", "0", "9"], 3), numerals.into()].concat() {
        agree!(text(text.as_str()));
    }
    for text in texts(&["a", "b", "é"], 5) {
        for pattern in texts(&["a", "b", "é"], 2) {
            agree!(by_text(text.as_str(), pattern.as_str()));
            agree!(by_letter(text.as_str(), pattern.as_str()));
        }
    }
    for text in texts(&["a", "€"], 3) {
        (0..9).for_each(|which| [0, 1, 2, 3, 4, 9, usize::MAX].into_iter().for_each(|at| agree!(failing_text(which, text.as_str(), at))));
    }
    // Long patterns that nearly repeat themselves, in text that nearly repeats them.
    for seed in 0..3000 {
        let mut bytes: Vec<u8> = random(seed, 1 + seed % 7, 2 + seed % 2).into_iter().cycle().take(90).collect();
        random(seed + 1, seed % 4, 90).into_iter().for_each(|at| bytes[at as usize] ^= 1);
        let text: String = bytes.iter().map(|byte| char::from(b'a' + byte)).collect();
        agree!(by_text(&text[seed % 31..], &text[seed % 47..][..17 + seed % 13]));
    }
    for bytes in sequences(&[0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1, 0xC2, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5], 4) {
        agree!(utf8(&bytes));
        agree!(utf8(&[b"some more text", &bytes[..], b"and more"].concat()));
    }
}

fn collections() {
    for items in sequences(&[0, 1, 2, 3, 200], 4) {
        agree!(slices(&items));
        agree!(adapters(&items));
        agree!(sorting(&items));
        (0..10).for_each(|which| [0, 1, 2, 4, usize::MAX].into_iter().for_each(|at| agree!(vectors(which, &items, at))));
    }
    for seed in 0..600 {
        let mut items = random(seed, seed, [2, 7, 256][seed % 3]);
        agree!(queues(&random(seed, 60, 256)));
        agree!(sorting(&items));
        items[..seed / (1 + seed % 2)].sort_by_key(|item| if seed % 4 < 2 { *item } else { !item });
        agree!(sorting(&items));
    }
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    numbers();
    strings();
    collections();
}
