//! Each family of inferred invariants.

super::cases! {
    a_bound_from_the_test: infers
        "pub fn f(a: &[u8]) -> &[u8] { let mut i = 0; while i < a.len() && a[i] != 0 { i += «1 ~ 2»; } &a[..i] }"
    two_variables_close_in: infers
        "pub fn f(a: &[u8], x: u8) -> &[u8] {
             let (mut lo, mut hi) = (0, a.len());
             while lo < hi { let mid = lo + (hi - lo) / 2; if a[mid] < x { lo = mid + «1 ~ 2» } else { hi = mid } }
             &a[lo..hi]
         }"
    a_scaled_sum: infers
        "#[requires(a.len() <= «16843009 ~ 16843010»)] pub fn f(a: &[u8]) -> u32 { let mut sum = 0; for &x in a { sum += u32::from(x); } sum }"
    strides: infers
        "#[requires(dst.len() >= 4 * (src.len() / «3 ~ 4»))]
         pub fn f(src: &[u8], dst: &mut [u8]) { let (mut i, mut out) = (0, 0); while i + 3 <= src.len() { dst[out + 3] = src[i]; i += 3; out += 4; } }"
    parity: infers
        "#[requires(a.len() % «2 ~ 3» == 0)] pub fn f(a: &mut [u8]) { let mut i = 0; while i < a.len() { a[i + 1] = 0; i += 2; } }"
    a_conserved_sum: infers
        "#[requires(a.len() + b.len() <= out.len() «+ 0 ~ + 2»)]
         pub fn f(a: &[u8], b: &[u8], out: &mut [u8]) {
             let (mut i, mut j, mut k) = (0, 0, 0);
             while i < a.len() && j < b.len() { if a[i] < b[j] { i += 1 } else { j += 1 } out[k] = 0; k += 1; }
         }"
    a_mask: infers
        "#[requires(keys.len() > 0)]
         pub fn f(keys: &[u32], key: u32) -> usize {
             let mask = keys.len() «- 1 ~ - 0»;
             let mut slot = key as usize & mask;
             while keys[slot] != key { slot = (slot + 1) & mask; }
             slot
         }"
    a_running_product: infers
        "#[requires(w * h <= image.len() «+ 0 ~ + 1»)]
         pub fn f(image: &mut [u8], w: usize, h: usize) { let mut at = 0; for _ in 0..h { for _ in 0..w { image[at] = 0; at += 1; } } }"
    a_quadratic_sum: infers
        "#[requires(data.len() <= «5552 ~ 5553» && a < 65521 && b < 65521)]
         pub fn f(data: &[u8], mut a: u32, mut b: u32) -> u32 { for &x in data { a += u32::from(x); b += a; } b }"
    digits_run_out: infers
        "pub fn f(mut x: u32, out: &mut [u8; «10 ~ 9»]) { let mut n = 0; while x > 0 { out[n] = (x % 10) as u8; x /= 10; n += 1; } }
         pub fn g(mut x: u64, out: &mut [u8; «10 ~ 9»]) { let mut n = 0; while x >= 0x80 { x >>= 7; n += 1; } out[n] = x as u8; }
         pub fn h(mut x: u16, out: &mut [u8; «4 ~ 3»]) { let mut n = 0; loop { out[n] = 0; n += 1; x >>= 4; if x == 0 { break; } } }"
    digits_pile_up: infers
        "pub fn f(s: &[u8; «9 ~ 10»]) -> u32 { let mut x = 0; for &c in s { x = x * 10 + u32::from(c % 10); } x }"
    a_filter_stays_in_range: infers
        "pub fn f(a: &[u8]) -> u16 { let mut y = 0u16; for &x in a { y = (y * 7 + u16::from(x)) / «8 ~ 6»; } y }"
    a_count_pays_for_a_byte: infers
        "#[requires(dst.len() > src.len() + src.len() / «10 ~ 11»)]
         pub fn f(src: &[u8], dst: &mut [u8]) {
             let (mut out, mut column) = (0, 0);
             for &c in src { out += 1; column += 1; if column == 10 { out += 1; column = 0; } else if c == 0 { column = 0; } }
             dst[out] = 0;
         }"
    fields_behind_a_borrow: infers
        "pub struct Out { len: usize, all: [u8; 8] }
         impl Out { pub fn set(&mut self, a: &[u8]) -> &[u8] { self.len = 0; for &x in a { if self.len «< ~ <=» 8 { self.len += 1; } } &self.all[..self.len] } }"
    all_elements_grow_slowly: infers
        "#[requires(data.len() «<= ~ <= 1 +» u16::MAX)]
         pub fn f(data: &[u8]) -> [u16; 256] { let mut counts = [0; 256]; for &x in data { counts[usize::from(x)] += 1; } counts }"
    all_elements_are_indices: infers
        "pub fn f(a: &[u8; 16]) -> u8 {
             let mut order = [0usize; 16];
             for i in 0..16 { order[i] = «15 ~ 16» - i; }
             let mut x = 0;
             for i in 0..16 { x ^= a[order[i]]; }
             x
         }"
    a_fact_about_a_payload: infers
        "pub fn f(a: &[u8]) -> u8 { let mut best = None; for i in 0..a.len() { if a[i] > 9 { best = Some(i «+ 0 ~ + 1»); } } match best { Some(i) => a[i], None => 0 } }"
    a_fact_under_a_flag: infers
        "pub fn f(a: &[u8]) -> u8 { let (mut found, mut at) = («false ~ true», 0); for i in 0..a.len() { if a[i] > 9 { found = true; at = i; } } if found { a[at] } else { 0 } }"
    a_slice_that_shrinks: infers
        "pub fn f(all: &[u8]) -> usize { let mut rest = all; while rest.len() > 1 { rest = &rest[2..]; } all.len() - rest.len() «- 0 ~ - 1» }"
    an_inner_loop_keeps_the_outer_bound: infers
        "pub fn f(s: &[u8]) -> &[u8] {
             let mut at = 0;
             while at < s.len() && s[at] != 0 { at += 1; while at < s.len() && s[at] == b' ' { at += «1 ~ 2»; } }
             &s[at..]
         }"
    links_lead_backwards: infers
        "pub fn f(a: &[u8; 8]) { let (mut back, mut k) = ([0usize; 8], 0); for i in 1..8 { while k > 0 && a[i] != a[k] { k = back[k - 1]; } k += «1 ~ 2»; back[i] = k; } }"
    a_bound_from_a_test_of_something_else: infers
        "#[requires(k < a.len())]
         pub fn f(a: &[usize], k: usize) { let (mut lo, mut hi) = (0, a.len() - 1); loop { let at = a[lo].clamp(lo, hi); if at < k { lo = at + «1 ~ 2» } else if at > k { hi = at - 1 } else { return } } }"
    what_a_round_reads_is_no_invariant: refutes
        "pub fn f(a: &[u8]) { let mut last = 0; for &x in a { assert!(last «<= 255 ~ == 0 || last == u32::from(x)»); last = u32::from(x); } }"
}
