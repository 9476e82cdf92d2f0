//! Random functions of the shapes that tuning rewrites, and of shapes that are one step from those.

/// What every function may use.
pub const PRELUDE: &str = r#"
    pub struct State { pub pos: usize, pub sum: u32, pub bits: u64, pub last: u8, pub table: [u8; 8], pub buf: Vec<u8> }
    #[derive(Clone, Copy)] pub struct Pair { pub key: u16, pub value: u8 }
    enum Token<'a> { Word(&'a [u8]), Byte(u8), Pair(u8, u32), End }
    struct Cursor<'a> { rest: &'a [u8], taken: usize }
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    const CLASS: [u8; 256] = { let mut t = [255; 256]; let mut i = 0; while i < 26 { t[97 + i] = i as u8; i += 1; } t[32] = 40; t };
    const CRC: [u32; 256] = {
        let mut t = [0; 256]; let mut i = 0;
        while i < 256 { let mut c = i as u32; let mut j = 0; while j < 8 { c = if c & 1 == 1 { c >> 1 ^ 0x82F6_3B78 } else { c >> 1 }; j += 1; } t[i] = c; i += 1; }
        t
    };
    impl State {
        fn peek(&self, a: &[u8]) -> Option<u8> { a.get(self.pos).copied() }
        fn put(&mut self, byte: u8) { self.buf.push(byte); self.last = byte; }
        fn count(&mut self, by: u8) -> Result<u32, u8> { if by == b'#' { return Err(self.last); } self.sum += by as u32; Ok(self.sum) }
        #[inline(never)] fn stir(&mut self) { self.sum = self.sum.rotate_left(3) ^ self.pos as u32 ^ self.buf.len() as u32; }
    }
    impl<'a> Cursor<'a> {
        fn byte(&mut self) -> Option<u8> { let (&first, rest) = self.rest.split_first()?; self.rest = rest; self.taken += 1; Some(first) }
        fn token(&mut self) -> Result<Token<'a>, usize> {
            let start = self.rest;
            Ok(match self.byte() {
                None => Token::End,
                Some(b'#') => return Err(self.taken),
                Some(b'0'..=b'9') => Token::Pair(self.byte().ok_or(7usize)?, self.taken as u32),
                Some(b'a'..=b'z') => {
                    while let [b'a'..=b'z' | b'_', rest @ ..] = self.rest { self.rest = rest; }
                    Token::Word(&start[..start.len() - self.rest.len()])
                }
                Some(other) => Token::Byte(other),
            })
        }
    }
    fn half(byte: u8) -> Option<u8> { if byte == b'"' { None } else { Some(byte / 2) } }
    fn bump(slot: &mut u8, by: u8) { *slot = slot.wrapping_add(by); }
    fn size(token: Token) -> usize { match token { Token::Word(w) => w.len(), Token::Byte(_) => 1, Token::Pair(_, at) => at as usize, Token::End => 0 } }
    #[inline(never)] fn look(s: &State) -> usize { s.pos % 8 }
    #[inline(never)] fn last(s: &mut State, x: u8) -> Option<u64> { s.sum += x as u32; (x > 9).then_some(s.sum as u64) }
    #[derive(Clone, Copy)] struct Lanes([u32; 4]);
    #[derive(Clone, Copy)] enum Slot { Free, Gone, Used(u16, u64) }
    #[inline(never)] fn far(slot: &mut u8, by: u8) { *slot += by & 1; }
"#;

/// Each name stands after a `$` for one of its texts. Those before the `|` entry name nothing that can recur.
const RULES: &[(&str, &[&str])] = &[
    (
        "LOOP",
        &[
            "$HEAD { $S }",
            "$HEAD { $S $S }",
            "$HEAD { $EXIT }",
            "$HEAD { $EXIT $STREAM }",
            "$HEAD { $STREAM }",
            "$HEAD { $STREAM $STREAM }",
            "$HEAD { $BRANCH }",
            "$HEAD { $BRANCH $S }",
            "$HEAD { $MIX }",
            "$HEAD { $MIX }",
            "$HEAD { $S $EXIT $S }",
            "$SCAN",
            "$SCAN",
            "$SCAN",
            "$TRICKY",
            "$OWNED",
            "$PACKED",
            "$RELAYED",
            "for _ in 0..2 { $HEAD { $S } $SCAN }",
            "'outer: for y0 in 0..3 { $HEAD { if a[i] == k { continue 'outer; } $S z += y0; } }",
        ],
    ),
    (
        "HEAD",
        &[
            "for i in 0..a.len()",
            "for i in 0..a.len()",
            "for i in 0..n",
            "for i in 1..n",
            "for i in 1..a.len().min(out.len())",
            "for i in (0..n).rev()",
            "for i in (k as usize & 3..a.len()).step_by(2)",
            "for i in 0..=n",
            "for (i, _) in a.iter().zip(b).enumerate()",
            "for i in 0..a.len() / 4",
        ],
    ),
    (
        "I",
        &[
            "i",
            "i",
            "i",
            "i",
            "i + 1",
            "i - 1",
            "i + z % 3",
            "2 * i",
            "n - i",
            "i / 2",
            "(i + 1) % n",
            "(i + n - 1) % n",
            "(i + 1).min(n - 1)",
            "i.saturating_sub(1)",
        ],
    ),
    ("D", &["a[i]", "a[i]", "a[i]", "b[i]", "a[$I]", "out[i]", "out[i - 1]", "w[i] as u8", "pairs[i].value"]),
    (
        "V",
        &[
            "$D",
            "$D",
            "$D",
            "x",
            "y",
            "k",
            "s.last",
            "7u8",
            "200u8",
            "(i as u8)",
            "|",
            "($V).wrapping_add($V)",
            "(($V) >> 1)",
            "($V).min($V)",
            "(($V) ^ ($V))",
            "(if $C { $V } else { $V })",
            "(($V) + 1)",
            "(($V) / (k | 1))",
            "(($V) % k)",
            "DIGITS[($V) as usize & 15]",
            "CLASS[($V) as usize]",
            "s.table[($V) as usize % 8]",
            "half($V).unwrap_or(y)",
            "((($V) as i32 * 3 - 100).clamp(0, 255) as u8)",
        ],
    ),
    (
        "C",
        &[
            "($D) < x",
            "($D) >= k",
            "a[i] > b[i]",
            "($D) & 4 != 0",
            "($D) == b' '",
            "a[i].is_ascii_lowercase()",
            "i > 0",
            "i + 1 < n",
            "i == 0",
            "w[i] < w[z]",
            "|",
            "($C && $C)",
            "($C || $C)",
            "!($C)",
            "(i + 1 < a.len() && a[i + 1] > $V)",
            "($V) < ($V)",
        ],
    ),
    (
        "RARE",
        &[
            "a[i] == b'\"'",
            "a[i] == k",
            "a[i] != b[i]",
            "a[i] >= 0x80",
            "matches!(a[i], b'#' | b'\"' | 0..=0x1f)",
            "CLASS[a[i] as usize] == 255",
            "w[i] == 77",
            "w[i] < w[i - 1]",
            "(w[i] as i32) < -5",
            "a[i] == b'#' && b[i + 1] == b'a'",
            "pairs[i].key == 35",
            "out[i] == b'#'",
            "a[2 * i] == b'#'",
            "i == n / 2",
            "x == 9",
        ],
    ),
    (
        "EXIT",
        &[
            "if $RARE { break; }",
            "if $RARE { return Some(i as u64); }",
            "if $RARE { z += 1; continue; }",
            "x ^= half(a[i])?;",
            "assert!(!($RARE));",
        ],
    ),
    (
        "STREAM",
        &[
            "out[i] = $V;",
            "out[$I] = $V;",
            "out[i] = a[i];",
            "if a[i] < b[i] { out[z] = x; z += 1; }",
            "out[i] = if a[i] < b[i] { a[i] / 2 } else { k };",
            "out[i + (k as usize & 7)] = out[i];",
            "out[i] = out[i + 2];",
            "s.buf.push($V);",
            "s.put(a[i]);",
            "out[z] = a[i]; z += 1;",
            "s.sum += ($V) as u32;",
            "sum += w[i];",
            "big += w[i] as u64 * k as u64;",
            "signed += (a[i] as i32 - 90) * n as i32;",
            "x = x.max($V);",
            "out[4 * i..][..4].copy_from_slice(&w[i].to_be_bytes());",
            "out[3 * i..3 * i + 3].copy_from_slice(&w[i].to_le_bytes()[1..]);",
            "out[6 * i..][..6].copy_from_slice(&(w[i] as u64 * 0x1234_5677).to_be_bytes()[..6]);",
            "s.buf.extend_from_slice(&[$V, k]);",
            "out[4 * i] = $V; out[4 * i + 1] = $V; out[4 * i + 2] = out[4 * i]; out[4 * i + 3] = 255;",
            "out[4 * i] = $V; out[4 * i + 1] = $V; out[4 * i + 2] = $V; out[4 * i + 3] = k;",
            "sum ^= w[i] / (n as u32 + 1);",
            "big ^= (big ^ w[i] as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) % s.bits;",
            "for j in 0..3 { signed += a[i + j] as i32 * (j as i32 - 1); }",
            "sum = (w[i] >> 8).min((a[i] as u32).min(sum) + 1);",
            "big = (w[i] as u64 + 2).max(big.max(b[i] as u64) + 1);",
            "if w[i] < w[z] { z = i; }",
            "out[i] = a[i].wrapping_sub(y); y = $D;",
            "out[i] = x ^ y; x = y; y = a[i] / 2;",
            "if a[i] < 97 { seen = false; } else if !seen { seen = true; z += 1; }",
            "if a[i] != y { big += 1; } y = a[i];",
            "if $C { z += 1; }",
            "if $C { sum += 1; } else { s.sum += 1; }",
            "if a[i] > k { big += b[i] as u64; }",
            "if $C { out[z] = $V; z += 1; }",
            "if a[i] > b[i] { s.buf.push(a[i] ^ k); }",
            "signed += w[i] as i32 >> (k & 31);",
            "signed -= w[i] as i16 as i32 * b[i] as i32;",
            "big += w[i] as u64 * w[i] as u64; big += 1;",
            "out[i] = (w[i] as i32 * (k as i32 - 100) - w[i + 1] as i32) as u8;",
            "out[i] = (w[i] as i64 * s.bits as i64 + signed as i64) as u8;",
            "out[i] = out[i].max(out[i + (k as usize & 3) - 1] + (k & 1));",
            "out[i] = ((a[i] as i32 * 300 - 40_000) / (b[i] as i32 + 1)) as u8;",
            "out[i] = (w[i] as i32 % (w[i + 1] as u16 as i32 + 1)) as u8;",
            "sum += a[i].abs_diff(b[i]) as u32;",
            "x ^= a[z]; z = (z + 3) % n;",
            "out[i] = match out[i] { c @ b'a'..=b'z' => (c - 84) % 26, c @ b'0'..=b'9' => c / 2, c => c };",
        ],
    ),
    ("P", &["x", "y", "x", "s.last", "out[i]", "out[i - 1]", "s.table[2]", "out[z]"]),
    (
        "BRANCH",
        &[
            "if $C { $SET }",
            "if $C { $SET } else { $SET }",
            "if $C { if $C { $SET } }",
            "if $C { $SET } else if $C { $SET } else { $SET }",
        ],
    ),
    (
        "SET",
        &[
            "$P = $V;",
            "$P = $V; $P = $V;",
            "let t = $V; $P = $V; $P = t;",
            "z += 1;",
            "out[z] = a[i]; z += 1;",
            "s.buf.push(a[i]);",
            "out.swap(i, z); z += 1;",
            "pairs[z] = pairs[i];",
            "pairs[i] = Pair { key: x as u16, value: $V };",
            "sum += 1; x = y;",
        ],
    ),
    (
        "S",
        &[
            "$STREAM",
            "$SET",
            "$BRANCH",
            "$EXIT",
            "s.stir();",
            "s.pos += 1;",
            "bump(&mut s.last, $V);",
            "far(&mut s.last, $V);",
            "far(&mut x, s.last);",
            "y = s.count($V).ok()? as u8;",
            "{ let r = if $C { &mut x } else { &mut s.last }; *r ^= 5; }",
            "{ let r = &mut out[i]; bump(r, y); y = *r; }",
            "x ^= s.buf.pop().unwrap_or(1);",
            "if s.buf.len() > 5 { s.buf[3] ^= x; std::mem::swap(&mut s.buf, &mut own); }",
            "own.push(y); y ^= own[own.len() / 2];",
            "s.buf.extend_from_slice(&a[i / 2..i]);",
            "out.copy_within(i / 2..i, k as usize & 7);",
            "{ let view = &mut s.buf[..]; if let Some(first) = view.first_mut() { *first ^= x; } }",
            "z ^= size(c.token().ok()?) & 7;",
            "match c.token() { Ok(Token::Word(t)) => x ^= t[0], Ok(Token::Pair(p, _)) => y ^= p, Ok(Token::End) => break, Ok(_) => {} Err(at) => z = at }",
            "held = if $C { Some(&a[i..]) } else { None };",
            "if let Some(t) = held { x ^= t[0]; }",
            "pair = (pair.1, pair.0 ^ $V);",
        ],
    ),
    (
        "MIX",
        &[
            "sum ^= a[i] as u32; for _ in 0..8 { sum = if sum & 1 != 0 { sum >> 1 ^ 0xEDB8_8320 } else { sum >> 1 }; }",
            "sum = CRC[(sum as u8 ^ a[i]) as usize] ^ sum >> 8;",
            "sum = CRC[(sum as u8 ^ a[i]) as usize] ^ sum >> 7;",
            "big ^= (a[i] as u64) << 56; for _ in 0..8 { big = big << 1 ^ (big >> 63) * 0x42F0_E1EB_A9EA_3693; }",
            "x ^= b[i]; for _ in 0..8 { x = x << 1 ^ 7 & (x >> 7).wrapping_neg(); }",
            "x ^= b[i]; for _ in 0..7 { x = x << 1 ^ 7 & (x >> 7).wrapping_neg(); }",
            "s.sum ^= (a[i] as u32) << 16; for _ in 0..8 { s.sum <<= 1; if s.sum & 0x100_0000 != 0 { s.sum ^= 0x186_4CFB; } }",
            "sum = (sum + a[i] as u32) % 65521; s.sum = (s.sum + sum) % 65521;",
            "sum = (sum + a[i] as u32) % 255; s.sum = (s.sum + sum) % 251;",
            "sum = (sum >> 8 | (a[i] as u32) << 24) ^ CRC[sum as u8 as usize];",
            "sum = (sum >> 8 | (a[i] as u32) << 16) ^ CRC[sum as u8 as usize];",
            "for _ in 0..8 { s.sum <<= 1; if s.sum & 0x100_0000 != 0 { s.sum ^= 0x186_4CFB; } } s.sum ^= a[i] as u32;",
            "for _ in 0..8 { big = big << 1 ^ (big >> 63) * 0x42F0_E1EB_A9EA_3693; } big ^= a[i] as u64;",
            "sum += a[i] as u32; s.sum += sum;",
            "x = x.wrapping_add($D); y = y.wrapping_add(x);",
            "sum = sum.wrapping_mul(31).wrapping_add(($D) as u32);",
            "big = (big << 5).wrapping_add(big).wrapping_sub(w[i] as u64).wrapping_add(3);",
            "sum = ((sum as u64 * 257 + a[i] as u64) % 1_000_003) as u32;",
            "sum = sum.wrapping_mul(33) ^ a[i] as u32;",
            "sum = sum.wrapping_add((a[i] as i8) as u32); s.sum = s.sum.wrapping_sub(sum);",
        ],
    ),
    // Each is one step from a rewrite, which would be wrong for it or must take care.
    (
        "TRICKY",
        &[
            "for i in 0..n { if a[i].is_ascii_alphanumeric() || a[i] == b'_' { s.stir(); } else { z += (b[i] as char).to_digit(16).unwrap_or(99) as usize; } }",
            "for row in 0..k % 3 { let mut least = u32::MAX; for i in 0..n { let far = a[i] as u32 * b[i] as u32 + row as u32; if far < least { (z, least) = (i, far); } } sum ^= least; }",
            "for i in 0..n { s.last ^= a[i]; s.last = s.last.rotate_left(1); x ^= s.last; y ^= s.last; if a[i] == k { far(&mut s.last, 1); } }",
            "for i in 0..n { s.pos += 1; s.pos ^= 1; s.pos += a[i] as usize; far(&mut x, a[i]); }",
            "for i in 0..n { s.pos += 1; s.pos ^= 1; s.pos += a[i] as usize; s.pos ^= 4; if a[i] == k { z ^= look(s); } }",
            "'all: { for i in 0..n { s.pos += 1; s.pos ^= a[i] as usize; if a[i] == k { break 'all; } } z = 1; }",
            "own.push(1); for i in 0..n { x ^= own[0]; own.push(a[i]); if a[i] == k { own = vec![x, y]; } }",
            "for i in 0..n { if a[i] > b[i] { out[i] = x; y = out[i / 2 * 2]; } }",
            "for i in 0..n { out[i] = a[i] ^ 1; out[i + 1] = out[i]; if out[i] == k { break; } }",
            "for i in 0..n { out[i] = a[(i + n - 2) % n].wrapping_add(a[(i + n - 1) % n]); }",
            "for i in 0..n { if a[i] < b[i] { signed = w[i] as i32 + 0x7FFF_FF00; } else { sum ^= 1; } }",
            "for i in 0..n { if a[i] < 32 { sum ^= w[i] << a[i]; } else { x ^= 1; } }",
            "for i in 0..n { let r = &mut out[z]; z = i; *r ^= a[i]; }",
            "for i in 0..n { let mut t = a[i]; let r = if a[i] > k { &mut t } else { &mut y }; *r ^= 1; t = 5; far(&mut t, 1); x ^= t; }",
            "for i in 0..n { for j in (0..3).rev() { sum = sum.rotate_left(3) ^ (a[i] as u32) << j; } }",
            "signed = -signed.max(0); for i in 0..n { signed -= a[i] as i32; }",
            "signed = -signed.max(0); for i in 0..n { signed -= (w[i] as i32).min(1 << 23); }",
            "for i in 0..n { out[i] = out[3].wrapping_add(a[i]); if out[5] == k { break; } }",
            "for i in 1..n { if out[2] == a[i] { break; } out[i] = b[i]; }",
            "for i in 4..n { out[i] = out[i - z - 4].wrapping_add(a[i]); }",
            "for row in 0..2 { for i in 20..n { out[i] = out[i - 20].wrapping_add(a[i] + row); } }",
            "for i in 0..n { if a[i] == k { seen = !seen; } out[i] = a[i] ^ seen as u8; }",
            "for i in 0..n { out[i] = a[i] ^ seen as u8; seen = a[i] > k && !seen; }",
            "for i in 0..n { big ^= w[i] as u64 * s.bits; }",
            "for i in 0..n { if a[i] > k { out[z] = a[i]; } if b[i] > 100 { z += 1; } }",
            "for i in 1..n { if out[i - 1] >= 0x80 { break; } out[i] = a[i]; }",
            "for i in 0..n { if a[i] > b[i] { out[i] = a[i]; } }",
            "for i in 0..n { sum = (sum % 255 + a[i] as u32) % 255; s.sum = (s.sum % 255 + sum) % 251; }",
            "for i in 0..n { sum = (sum + a[i] as u32) % 255; s.sum = (s.sum + sum) % 255 % 251; }",
            "for i in 0..n { x = x.saturating_add(a[i] & 1); y = y.wrapping_add(x); }",
            "for i in 0..n { if a[i] > 110 && b[i + 9] > 110 { x ^= b[i + 9]; y ^= 1; } else { x ^= 3; } }",
            "for i in 0..n { sum ^= w[i] / (x as u32 + 1); big ^= w[i] as u64 % (z + 1) as u64; z += 1; }",
            "z = 1; for i in 0..n { big ^= i as u64 * 999 / z as u64; z += 1; }",
            "for i in 0..n { let small = (w[i] & 0xFF) + 7; out[i] = (small / 65_539 + small % 65_541) as u8; }",
            "for i in 0..n { match a[i] { b'a' => x ^= 1, b'b' => y ^= 1, b'c' => z += 1, b'd' => sum ^= 1, b'e' => big ^= 1, b'#' => break, _ => {} } }",
            "for i in 0..n { let t = a[i]; if t < b'b' { x ^= 1; } else if t == b'b' { y ^= 1; } else if t == b'c' { s.stir(); } else if t <= b'e' { z += 1; } else { sum ^= 1; } }",
        ],
    ),
    // Each has a table of rows, `Vec`s of its own, or orders.
    (
        "OWNED",
        &[
            "$ROWS for i in 0..n { rows[i % 3].truncate(a[i] as usize % 16); rows[2 - i % 3].push(b[i]); } $DIGEST",
            "$ROWS for (row, &len) in rows.iter_mut().zip(a) { row.truncate(len as usize % 16); } $DIGEST",
            "$ROWS for i in 0..n { let row = &mut rows[i % 3]; if a[i] < b[i] { row.push(a[i]); } else if a[i] > k { row.pop(); } } $DIGEST",
            "$ROWS for r in 0..3 { for i in 0..n.min(9) { rows[r][i] ^= rows[k as usize % 4][i].wrapping_add(a[r]); } } $DIGEST",
            "$ROWS for r in 0..3 { for i in 0..n.min(40) { x ^= rows[r][0]; rows[k as usize % 3].push(a[i]); y ^= rows[r].len() as u8; } } $DIGEST",
            "$ROWS for i in 0..n { out[i] = rows[1][2]; if a[i] == k { rows.swap(1, 2); rows[0] = vec![x; 3]; } } $DIGEST",
            "$ROWS for i in 0..n.min(30) { rows.insert(a[i] as usize % 3, vec![b[i]; 2]); own = rows.remove(b[i] as usize % 4); } $DIGEST",
            "$ROWS for i in 0..n.min(30) { let row = a[..i % 5].to_vec(); rows.push(row); } $DIGEST",
            "own = a.iter().map(|byte| byte / k).collect(); for i in (1..=n).rev() { s.buf.push(own[i - 1]); }",
            "for i in 0..n { s.buf.extend_from_slice(&w[i].to_be_bytes()); s.buf.extend_from_slice(&(s.buf.len() as u16).to_le_bytes()); }",
            "for i in 0..n { let bytes = sum.to_le_bytes(); if a[i] > k { sum = sum.wrapping_add(w[i]); } out[4 * i..][..4].copy_from_slice(&bytes); }",
            "for i in 0..n { s.table.copy_within(1.., 0); s.table[7] = a[i]; s.table.copy_within(..3, 2); x ^= s.table[3]; }",
            "for i in 0..n { if (a[i], w[i]) < (x, sum) { (x, sum) = (b[i], w[i] / 2); } z += (a[i], b[i]).cmp(&(y, k)).is_ge() as usize; }",
            "for i in 0..n { let order = x.cmp(&a[i]); x = b[i]; if order.is_lt() { y ^= 1; } signed += order as i32; }",
            "for i in 0..n { if let Ok(at) | Err(at) = w.binary_search(&(a[i] as u32 * 3)) { z ^= at; } }",
            "for i in 0..n { $ORDERS }",
            "for i in 0..n { let len = i % 20; let mut copy = a[..len].to_vec(); if let Some(byte) = copy.get_mut(i / 20) { *byte ^= 1; } big = big.rotate_left(1) ^ (copy[..] == a[..len]) as u64; }",
            "for piece in a.chunks(8) { let mut block = [k; 8]; block[..piece.len()].copy_from_slice(piece); for (own, &byte) in s.table.iter_mut().zip(piece) { *own ^= byte; } big = big.rotate_left(1) ^ u64::from_le_bytes(block); }",
            "let mut grid = [[0u8, 1], [1, 0]]; for i in 0..n { grid[grid[0][0] as usize] = [a[i] & 1, grid[0][0]]; x = x.rotate_left(1) ^ grid[1][1] ^ grid[0][1] << 1; }",
            "for i in 0..n { let (p, q) = (w[i] as i32 - 200, a[i] as i8); if p < signed { big ^= p as u64; signed = q as i32; } if q.wrapping_mul(3) > b[i] as i8 { signed = p; y ^= if q < 0 { 27 } else { 0 }; } }",
            "for i in 0..n { out[z] = pairs[i].value; out[z + 1] = out[z / 2] ^ pairs[i].value; y ^= out[z / 2]; pairs[i / 2].value ^= 1; x ^= pairs[i].value; z = a[i] as usize % 2; }",
            "for i in 0..n { if i > 3 { x ^= b[k as usize]; } out[i] = x; }",
            "for i in 0..n { if a[i] < b[i] { sum ^= 64; } if a[i] > k { x |= 4; } if b[i] > a[i] { y -= 1; } else { signed -= 8; } }",
        ],
    ),
    // Each has a buffer of bits, digits, a small array, or zeros.
    (
        "PACKED",
        &[
            "let mut bits = 0u32; for i in 0..n { big |= (a[i] as u64) << bits; bits += b[i] as u32 % 19; while bits >= 8 { s.buf.push(big as u8); big >>= 8; bits -= 8; } }",
            "let mut bits = 0u32; for i in 0..n { big = big << (a[i] & 7) | b[i] as u64; bits += a[i] as u32 & 7; while bits >= 8 { bits -= 8; out[z] = (big >> bits) as u8; z += 1; } }",
            "let mut bits = 0u32; for i in 0..n { while bits < 12 && z < b.len() { big |= (b[z] as u64) << bits; z += 1; bits += 8; } bits = bits.checked_sub(a[i] as u32 % 13)?; big >>= a[i] % 13; }",
            "let mut bits = 0u8; for i in 0..n { let wanted = a[i] % 17; while bits < wanted { big = big << 8 | *b.get(s.pos)? as u64; s.pos += 1; bits += 8; } bits -= wanted; sum ^= (big >> bits) as u32; }",
            "let mut bits = 0u8; for i in 0..n { bits += a[i] % 11; while bits >= 8 { if z == 40 { break; } z += 1; bits -= 8; } }",
            "for i in 0..n { out[i] = match a[i] { c @ b'0'..=b'9' => c - b'0', c @ b'a'..=b'z' => c - b'a' + 10, _ => return Some(i as u64) }; }",
            "for i in 0..n { x = match a[i] { c @ b'a'..=b'm' => c + x / 2, c @ b'n'..=b'z' => c - 100, c @ b' ' => c, _ => continue }; s.stir(); y ^= x; }",
            "for i in 0..n { if a[i] < b'a' { x = a[i] + 200; } else if a[i] > b'y' || a[i] == b'#' { break; } else { x = a[i] - b'b'; } sum ^= x as u32; }",
            "let (mut p, mut q) = (Lanes([sum, 0, 1, 2]), Lanes([s.sum; 4])); for four in a.chunks_exact(4) { for j in 0..4 { p.0[j] += four[j] as u32; q.0[j] += p.0[j]; } } p = q; big ^= (p.0[0] ^ p.0[1] ^ q.0[2] ^ q.0[3]) as u64;",
            "let (mut p, mut q) = (0u32, sum); for _ in 0..40 { for &byte in a { p += byte as u32; q += p; } } big ^= q as u64;",
            "let (mut p, mut q) = (1u32, 0u32); for &byte in a { p += q + byte as u32; q += p; } big ^= q as u64;",
            "let mut t = [1u32, 2, 3]; for i in 0..n { t[0] ^= w[i]; t = [t[2], t[0], t[1] / 2]; let u = t; t[1] += u[i % 3] & 7; } sum ^= t[0] ^ t[2];",
            "let by = [signed, k as i32 - 9, w[0] as i32, s.bits as i32]; for i in 0..n.saturating_sub(16) { let mut all = 0; for j in 0..16 { all += by[j % 4] * (a[i + j] as i32 - b[i + j / 2] as i32); } out[i] = (all >> 3) as u8; }",
            "let mut t = [[sum, 2], [3, 4]]; for i in 0..n { t[1][0] ^= w[i]; t[0][1] = t[1][i & 1]; } sum ^= t[0][1];",
            "for i in 0..n { let mut p = pairs[i]; p.key += p.value as u16; pairs[i / 2].value ^= 1; pairs[i] = p; }",
            "own = b.to_vec(); for i in 0..n { let at = w[i] as usize % own.len(); own[at] ^= a[i]; x ^= own[i % own.len()]; }",
            "own = b.to_vec(); for i in 0..n { x ^= own[w[i] as usize % own.len()]; if a[i] == k { own.pop(); } }",
            "let mut slots = vec![Slot::Free; n]; slots.resize(n + 2, Slot::Gone); slots.resize(n + 3, Slot::Used(0, 0)); let none = vec![None::<char>; 2]; for slot in &slots { z += match slot { Slot::Free => 1, Slot::Gone => 5, Slot::Used(p, q) => 9 + *p as usize + *q as usize }; } seen = none[1].is_some();",
            "for _ in 0..n { let (mut value, mut shift) = (0u64, 0u32); loop { let byte = c.byte()?; if shift > 60 { break; } value |= (byte as u64 & 31) << shift; shift += 5; if byte == k { continue; } if byte & 6 == 0 { break; } } big = big.rotate_left(1) ^ value; }",
            "let mut slots = [Slot::Gone; 4]; let mut links = [Some(1u8), None, Some(2), Some(0)]; for i in 0..n { let at = a[i] as usize % 4; slots[at] = match slots[at] { Slot::Used(p, q) => Slot::Used(q as u16, p as u64 + 1), Slot::Gone => Slot::Used(b[i] as u16, 9), Slot::Free => Slot::Gone }; links[links[0].unwrap_or(0) as usize % 4] = if b[i] > k { links[at] } else { Some(b[i]) }; links[at] = links[b[i] as usize % 4].filter(|link| *link != k); if let Slot::Used(p, q) = slots[i % 4] { big = big.rotate_left(3) ^ p as u64 ^ q << 9; } x = x.rotate_left(1) ^ links[i % 4].unwrap_or(7); }",
            "for i in 0..n { pairs[pairs[0].key as usize % 2] = Pair { key: pairs[0].value as u16, value: pairs[0].key as u8 ^ a[i] }; }",
            "own.push(k); for i in 0..n { if a[i] == k { return last(s, b[i]); } own.resize(i + 2, 0); x ^= own[i]; }",
        ],
    ),
    // Each reads what the round before has stored, or nearly that.
    (
        "RELAYED",
        &[
            "for i in 0..n { out[i + 1] = if a[i] == b[i] { out[i] / 2 } else { out[i].max(a[i]) + 1 }; }",
            "for i in (0..n).rev() { let at = k as usize % 3 + i; if a[i] > k { out[at] = out[at + 1] ^ a[i]; } else { out[at] = b[i]; x ^= out[at + 1]; } }",
            "for i in (1..=n).rev() { out[n - i + 1] = out[n - i] ^ a[i]; if a[i] == k { break; } }",
            "for i in (1..n).rev() { out[i] = out[i - 1] ^ a[i]; }",
            "for i in 0..n { if i > 0 { x ^= out[i - 1]; } out[i] = a[i]; out[i] ^= x; }",
            "for i in 1..n { if a[i] > b[i] { out[i] = out[i - 1] ^ a[i]; } x ^= out[i - 1]; }",
            "for i in 1..n { out[i] = out[i - 1] ^ a[i]; out[a[i] as usize % 4 + i - 1] ^= 1; }",
            "for i in 1..n { out[i] = out[i - 1] ^ a[i]; far(&mut out[i], b[i]); }",
            "for i in 1..n { if a[i] > b[i] { s.stir(); continue; } out[i] = out[i - 1] ^ a[i]; }",
            "for i in 1..n { 'skip: { if a[i] > b[i] { s.stir(); break 'skip; } out[i] = out[i - 1] ^ a[i]; } }",
            "for i in 1..n { out[z + i] = out[z + i - 1] ^ a[i]; z = b[i] as usize % 2; }",
            "for i in 1..n { let at = z + i; z = b[i] as usize % 2; out[at] = out[z + i - 1] ^ a[i]; }",
            "for i in 1..n { let at = b[i] as usize % 2; out[at + i] = out[at + i - 1] ^ a[i]; x ^= at as u8; }",
            "for i in 1..n { out[i + out[3] as usize % 2] = out[i + out[3] as usize % 2 - 1] ^ a[i]; }",
            "for i in (1..n).step_by(2) { out[i] = out[i - 1] ^ a[i]; }",
            "for i in 1..n { out[2 * i] = out[2 * i - 1] ^ a[i]; }",
            "for i in 1..n { out[i + i / 2] = out[i + i / 2 - 1] ^ a[i]; }",
            "let mut t = [[k; 8]; 8]; for i in 1..n.min(8) { t[i][i] = t[i][i - 1] ^ a[i]; x ^= t[i][i]; }",
        ],
    ),
    ("ROWS", &["let mut rows = vec![vec![k; 12], b[..b.len().min(20)].to_vec(), vec![7; 9]];"]),
    ("DIGEST", &["for row in &rows { s.buf.extend_from_slice(row); s.buf.push(0); }"]),
    (
        "ORDERS",
        &[
            "let (p, q) = (a[i], b[i]); own.push((p <= q && p != q) as u8 | ((p < q || p == q) as u8) << 1 | ((p > q || p < q) as u8) << 2 \
            | ((p >= q && p <= q) as u8) << 3 | ((p > q && p == q) as u8) << 4 | ((p >= q || p != q) as u8) << 5 | ((p != q && p >= q) as u8) << 6); \
            x = x.rotate_left(1) ^ own[i];",
        ],
    ),
    ("STOP", &["b'\"'", "b'#' | b'\\n'", "0x80..", "b'\"' | b'\\\\' | 0..=0x1f", "b'0'..=b'9' | b'A'..=b'Z' | b'#'"]),
    (
        "SCAN",
        &[
            "while z < a.len() && !matches!(a[z], $STOP) { z += 1; }",
            "while a[z] != k { z += 1; }",
            "while z < n && z < 300 && a[z] == b[z + (k as usize & 1)] { z += 1; }",
            "while let Some(byte) = s.peek(a) { if matches!(byte, $STOP) { break; } s.pos += 1; }",
            "loop { match s.peek(a)? { b'#' => s.pos += 2, $STOP => break, _ => s.pos += 1 } }",
            "while let Some(byte) = c.byte() { if matches!(byte, $STOP) { s.put(b'%'); s.put(byte & 15); } else { s.buf.push(byte); } }",
            "while let [byte, rest @ ..] = c.rest { if matches!(*byte, $STOP) { break; } c.rest = rest; sum += 2; }",
            "while z < a.len() { if a[z] < 0x80 { z += 1; sum += 1; } else { for j in 1..3 { x ^= *a.get(z + j)?; } z += 2; } }",
            "while z < w.len() && w[z] != 77 { out[z] = a[z]; z += 1; }",
            "while out[z] != b'#' { out[z + 1] = out[z]; z += 1; }",
            "z = n; while z > 0 && a[z - 1] != b'#' { z -= 1; }",
            "for chunk in a.chunks(3) { s.put(DIGITS[chunk[0] as usize >> 4]); s.buf.push(if chunk.len() > 2 { chunk[2] } else { k }); }",
            "for j in 0..n as u8 { if a[j as usize] == b'#' { break; } x = j; }",
            "for j in -3..n as i32 { signed += j; out[(j + 3) as usize] = j as u8; }",
            "loop { match c.token().ok()? { Token::End => break, token => z += size(token) } }",
            "for row in 0..3 { for i in row..n { out[row + i] = a[i].min(b[i]) ^ row as u8; } }",
            "for row in 0..3 { for i in row..n { out[i] = out[i].wrapping_add(a[i - row]); } }",
            "for i in 0..n { let mut j = 0; while j < k as usize % 4 && a[i + j] == b[j] { j += 1; } if j == k as usize % 4 { z += 1; } }",
            "'at: for i in 0..n { for j in 0..z + b.len() % 3 { if a[i + j] != b[j] { continue 'at; } } return Some(i as u64); }",
        ],
    ),
];

fn rule(name: &str) -> &'static [&'static str] {
    RULES.iter().find(|(known, _)| *known == name).unwrap().1
}

/// Each shape once in its plainest loop.
pub fn shapes() -> impl Iterator<Item = String> {
    let rounds = ["STREAM", "MIX"].into_iter().flat_map(rule).map(|round| format!("for i in 0..n {{ {round} }}"));
    rounds
        .chain(["SCAN", "TRICKY", "OWNED", "PACKED", "RELAYED"].into_iter().flat_map(rule).map(|scan| scan.to_string()))
}

pub struct Generator(pub u64);

impl Generator {
    fn expand(&mut self, text: &str, depth: u8) -> String {
        let Some((before, rest)) = text.split_once('$') else { return text.to_owned() };
        let (name, after) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_uppercase()).unwrap_or(rest.len()));
        let texts: Vec<&&str> =
            rule(name).iter().take_while(|text| depth > 0 || **text != "|").filter(|text| **text != "|").collect();
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        let chosen = self.expand(
            texts[(self.0 >> 33) as usize % texts.len()],
            depth.saturating_sub(matches!(name, "V" | "C").into()),
        );
        format!("{before}{chosen}{}", self.expand(after, depth))
    }

    pub fn function(&mut self, nth: usize, shape: &str) -> String {
        format!(
            "pub fn f{nth}(a: &[u8], b: &[u8], w: &[u32], out: &mut [u8], pairs: &mut [Pair], s: &mut State, n: usize, k: u8) -> Option<u64> {{
                 let (mut x, mut y, mut z, mut sum, mut big, mut signed, mut pair) = (3u8, k, 0usize, s.sum, s.bits, s.sum as i32, (1u8, 2u8));
                 let (mut c, mut own, mut held, mut seen) = (Cursor {{ rest: b, taken: 0 }}, Vec::<u8>::new(), None::<&[u8]>, k > 99);
                 {}
                 let small = [x, y, pair.0, pair.1, own.len() as u8, c.rest.len() as u8, c.taken as u8, held.is_some() as u8 + 2 * seen as u8];
                 Some(u64::from_le_bytes(small) ^ big.rotate_left(9) ^ (z as u64) << 20 ^ (sum as u64) << 3 ^ (signed as u64) << 31)
             }}\n",
            self.expand(shape, 1 + nth as u8 % 2)
        )
    }
}
