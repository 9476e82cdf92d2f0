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
    what_holds_of_all_holds_so_far: infers
        "#[ensures(forall(|k: usize| k < a.len() ==> a[k] <= result))]
         pub fn f(a: &[u8]) -> u8 { let mut most = 0; for &x in a { if x «> ~ <» most { most = x; } } most }
         #[ensures(forall(|k: usize| k < a.len() ==> a[k] == old(a)[k] / 2))] pub fn g(a: &mut [u8]) { for x in a { *x /= «2 ~ 3»; } }"
    bits_run_out: infers
        "pub fn f(mut x: u64, out: &mut [u32; «64 ~ 63»]) { let mut n = 0; while x != 0 { out[n] = x.trailing_zeros(); x &= x - 1; n += 1; } }"
    a_gap_is_halved: infers
        "pub fn f(a: &[u8; «255 ~ 256»], path: &mut [usize; 8]) {
             let (mut lo, mut hi, mut n) = (0, a.len(), 0);
             while lo < hi { let mid = (lo + hi) / 2; if a[mid] < 9 { lo = mid + 1 } else { hi = mid } path[n] = mid; n += 1; }
         }"
    few_rounds_are_followed_one_by_one: infers
        "pub fn f(n: u32) -> u32 { let mut product = 1; for i in 1..=n.min(«12 ~ 13») { product *= i; } product }
         const DAYS: [u16; 3] = [31, 28, 31];
         #[requires(day < «90 ~ 91»)] pub fn g(mut day: u16) -> usize { let mut m = 0; while day >= DAYS[m] { day -= DAYS[m]; m += 1; } m }"
    digits_are_counted: infers
        "pub fn f(s: &[u8]) { let (mut x, mut n) = (0u16, 0); for &c in s { if c > 9 { (x, n) = (0, 0); } else if n < «4 ~ 5» { x = x * 10 + u16::from(c); n += 1; } } }"
    a_state_keeps_its_bounds: infers
        "#[derive(Clone, Copy)] enum State { Idle, Body { left: usize, at: usize } }
         pub fn f(s: &[u8], out: &mut [u8; 16]) {
             let mut state = State::Idle;
             for &c in s {
                 state = match state {
                     State::Idle if 1 <= c && c <= «16 ~ 17» => State::Body { left: usize::from(c), at: 0 },
                     State::Body { left, at } if left > 0 => { out[at] = c; State::Body { left: left - 1, at: at + 1 } }
                     _ => State::Idle,
                 };
             }
         }"
    a_table_grows_by_its_writes: infers
        "pub fn f(weights: &[u8; 50], values: &[u8; 50]) -> u32 {
             let mut best = [«0u32 ~ u32::MAX - 999»; 256];
             for i in 0..50 { let w = usize::from(weights[i]); for c in (w..256).rev() { best[c] = best[c].max(best[c - w] + u32::from(values[i])); } }
             best[255]
         }"
    a_stride_that_is_no_constant: infers
        "#[requires(bits <= 16 && count < 1000 && count * bits <= 8 * out.len() «+ 0 ~ + 8»)]
         pub fn f(count: usize, bits: usize, out: &mut [u8]) {
             let (mut held, mut at, _) = (0, 0, count * bits);
             for _ in 0..count { held += bits; while held >= 8 { out[at] = 0; at += 1; held -= 8; } }
         }"
    a_hash_hides_nothing: infers
        "pub fn f(s: &[u8; 99], seen: &[usize; 16]) -> &[u8] {
             let (mut anchor, mut at) = (0, 1);
             while at + 2 < s.len() {
                 let slot = u32::from_le_bytes([s[at], s[at + 1], s[at + 2], 0]).wrapping_mul(2_654_435_761) >> 28;
                 if seen[slot as usize] < at { at += 3; anchor = at «+ 0 ~ + 1»; } else { at += 1 + (at - anchor) / 32; }
             }
             &s[anchor..]
         }"
    a_flag_counts_as_a_number: infers
        "#[requires(dst.len() >= src.len() / «2 ~ 3»)]
         pub fn f(src: &[u8], dst: &mut [u8]) { let (mut half, mut out) = (false, 0); for &c in src { if c == 0 { continue; } if half { dst[out] = c; out += 1; } half = !half; } }"
    only_the_last_block_is_short: infers
        "#[requires(dst.len() > src.len() + src.len() / «128 ~ 129»)]
         pub fn f(src: &[u8], dst: &mut [u8]) {
             let (mut at, mut out) = (0, 0);
             while at < src.len() { let n = (src.len() - at).min(128); dst[out + n] = 0; out += n + 1; at += n; }
         }"
    a_work_list_holds_indices: infers
        "#[requires(first < seen.len())]
         pub fn f(seen: &mut [bool], first: usize) {
             let mut work = vec![first];
             while let Some(at) = work.pop() { if !seen[at] && at + 1 «< ~ <=» seen.len() { work.push(at + 1); } }
         }"
    a_tile_lies_in_its_picture: infers
        "#[requires(h % «8 ~ 4» == 0 && x < w && w * h <= pixels.len())]
         pub fn f(pixels: &mut [u8], w: usize, h: usize, x: usize) { for top in (0..h).step_by(8) { for y in 0..8 { pixels[(top + y) * w + x] = 0; } } }"
    chunks_count_the_rows: infers
        "#[requires(w > 0 && pixels.len() == w * h && h <= sums.len() «+ 0 ~ + 1»)]
         pub fn f(pixels: &[u8], w: usize, h: usize, sums: &mut [u8]) {
             for (y, row) in pixels.chunks_exact(w).enumerate() { sums[y] = row[0]; }
         }"
    what_a_round_reads_is_no_invariant: refutes
        "pub fn f(a: &[u8]) { let mut last = 0; for &x in a { assert!(last «<= 255 ~ == 0 || last == u32::from(x)»); last = u32::from(x); } }"
}
