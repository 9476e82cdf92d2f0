//! The text of the C, for shapes that a reader would notice.

use crate::support::*;
use expect_test::{Expect, expect};
use stipula_transpiler::Options;

/// Compares the definitions in a unit's source.
#[track_caller]
fn check(proofs: Proofs, items: &str, expected: Expect) {
    let output = emitted_with(&unit(items), proofs, Options { plain: true, ..Options::default() });
    expected.assert_eq(&output.definitions.into_iter().map(|(_, span)| &output.source[span]).collect::<String>());
}

#[test]
fn conditions_and_calls_are_expressions_again() {
    let items = "
        fn next(at: &mut u32) -> u32 { *at += 1; *at }
        fn is_odd(x: u32) -> bool { x % 2 == 1 }
        pub fn f(mut at: u32, a: &[u32]) -> u32 {
            while at < 9 && is_odd(next(&mut at)) { at += 2; }
            let first = if is_odd(at) { a[0] } else { a[1] };
            next(&mut at) * first + next(&mut at)
        }";
    check(
        Proofs::On,
        items,
        expect![[r#"
        static uint32_t m_next(uint32_t *at) {
            (*at)++;
            return *at;
        }
        static bool m_is_odd(uint32_t x) {
            return x % 2 == 1;
        }
        uint32_t m_f(uint32_t at, const uint32_t *a, size_t a_len) {
            (void)a_len;
            while (at < 9 && m_is_odd(m_next(&at))) {
                STP_MAY_SPIN();
                at += 2;
            }
            const uint32_t first = m_is_odd(at) ? a[0] : a[1];
            const uint32_t next_result = m_next(&at);
            const uint32_t next_result_2 = m_next(&at);
            return next_result * first + next_result_2;
        }
    "#]],
    );
}

#[test]
fn a_match_is_a_switch_unless_it_breaks() {
    let items = "
        pub enum Op { Push(u8), Pop, Clear }
        pub fn depth(op: Op, now: u8) -> u8 { match op { Op::Push(_) => now + 1, Op::Pop => now - 1, Op::Clear => 0 } }
        pub fn blanks(text: &[u8]) -> u32 {
            let mut count = 0;
            for &byte in text { match byte { b' ' => count += 1, b'\\t' => count += 8, _ => break } }
            count
        }";
    check(
        Proofs::On,
        items,
        expect![[r#"
        uint8_t m_depth(m_Op op, uint8_t now) {
            switch (op.tag) {
            case m_Op_Push:
                return (uint8_t)(now + 1);
            case m_Op_Pop:
                return (uint8_t)(now - 1);
            default:
                return 0;
            }
        }
        uint32_t m_blanks(const uint8_t *text, size_t text_len) {
            uint32_t count = 0;
            for (size_t i = 0; i < text_len; i++) {
                const uint8_t byte = text[i];
                if (byte == ' ') {
                    count++;
                } else if (byte == '\t') {
                    count += 8;
                } else {
                    break;
                }
            }
            return count;
        }
    "#]],
    );
}

#[test]
fn a_question_mark_leaves_one_named_temporary() {
    let items = "
        fn digit(byte: u8) -> Option<u8> { byte.checked_sub(b'0') }
        pub fn f(text: [u8; 2]) -> Option<u32> {
            let tens = digit(text[0])? as u32;
            let ones = digit(text[1])?;
            Some(tens * 10 + ones as u32)
        }";
    check(
        Proofs::On,
        items,
        expect![[r#"
            static stp_option_u8 m_digit(uint8_t byte) {
                if (byte >= '0') return (stp_option_u8){.tag = STP_SOME, .some = (uint8_t)(byte - '0')};
                return (stp_option_u8){.tag = STP_NONE};
            }
            stp_option_u32 m_f(const uint8_t text[2]) {
                const stp_option_u8 tens_result = m_digit(text[0]);
                if (tens_result.tag == STP_NONE) return (stp_option_u32){.tag = STP_NONE};
                const uint32_t tens = tens_result.some;
                const stp_option_u8 ones_result = m_digit(text[1]);
                if (ones_result.tag == STP_NONE) return (stp_option_u32){.tag = STP_NONE};
                const uint8_t ones = ones_result.some;
                return (stp_option_u32){.tag = STP_SOME, .some = tens * 10 + ones};
            }
        "#]],
    );
}

#[test]
fn casts_stand_only_where_c_would_differ_or_warn() {
    let items = "
        pub fn f(a: u8, b: u16, c: i32, d: u64) -> u64 {
            let wide = u64::from(a) + d + (1 << 20);
            let mixed = (u32::from(b) << 16 | u32::from(a)) as u64;
            let wrapped = b.wrapping_mul(b) ^ a.wrapping_add(1) as u16;
            wide + mixed + (1 << a) + wrapped as u64 + (c << 1).unsigned_abs() as u64
        }";
    check(
        Proofs::On,
        items,
        expect![[r#"
        uint64_t m_f(uint8_t a, uint16_t b, int32_t c, uint64_t d) {
            const uint64_t wide = a + d + (1 << 20);
            const uint64_t mixed = ((uint32_t)b << 16) | a;
            const uint16_t wrapped = stp_u16_wrapping_mul(b, b) ^ (uint8_t)(a + 1);
            return wide + mixed + (UINT64_C(1) << a) + wrapped +
                    stp_i32_unsigned_abs((int32_t)((uint32_t)c << 1));
        }
    "#]],
    );
}

#[test]
fn a_quantifier_is_a_loop_with_no_needless_guard() {
    let items = "
        #[requires(w * h <= a.len())]
        #[requires(forall(|i: usize| i + 1 < a.len() ==> a[i] <= a[i + 1]))]
        #[requires(exists(|i: usize| i < a.len() && a[i] == 0))]
        pub fn f(a: &[i8], w: usize, h: usize) {}";
    check(
        Proofs::On,
        items,
        expect![[r#"
        void m_f(const int8_t *a, size_t a_len, size_t w, size_t h) {
            if (stp_usize_saturating_mul(w, h) > a_len) {
                stp_trap("requires check failed: `w * h <= a.len()` in m::f at m.rs:1");
            }
            for (size_t i = 0; i < stp_usize_saturating_sub(a_len, 1); i++) {
                if (a[i] > a[i + 1]) {
                    stp_trap("requires check failed: `forall(|i: usize| i + 1 < a.len() ==> a[i] <= a[i + 1])` in m::f at m.rs:2");
                }
            }
            bool found = false;
            for (size_t i = 0; i < a_len; i++) {
                if (a[i] == 0) {
                    found = true;
                    break;
                }
            }
            if (!found) {
                stp_trap("requires check failed: `exists(|i: usize| i < a.len() && a[i] == 0)` in m::f at m.rs:3");
            }
        }
    "#]],
    );
}

#[test]
fn the_ensures_stand_once() {
    let items = "
        #[ensures(*x == old(*x) || result)]
        pub fn f(x: &mut u8) -> bool { if *x == 0 { return false; } *x /= 2; true }";
    check(
        Proofs::Off,
        items,
        expect![[r#"
        bool m_f(uint8_t *x) {
            const uint8_t old_x = *x;
            bool result;
            if (*x == 0) {
                result = false;
            } else {
                *x /= 2;
                result = true;
            }
            if (*x != old_x && !result) {
                stp_trap("ensures check failed: `*x == old(*x) || result` in m::f at m.rs:1");
            }
            return result;
        }
    "#]],
    );
}

#[test]
fn an_unread_variable_is_not_read_before_it_has_a_value() {
    let items = "pub fn f(x: u8) { let pair; pair = (x, 1); let mut copy; if x > 0 { copy = pair; copy.0 = 2; } }";
    check(
        Proofs::On,
        items,
        expect![[r#"
        void m_f(uint8_t x) {
            const stp_tuple2_u8_i32 pair = {x, 1};
            stp_tuple2_u8_i32 copy;
            (void)&copy;
            if (x > 0) {
                copy = pair;
                copy._0 = 2;
            }
        }
    "#]],
    );
}

#[test]
fn line_directives_lead_the_compiler_to_the_rust() {
    let unit = unit("pub fn f(x: u32) -> u32 {\nlet y = x / 2;\ny + x }");
    let output = emitted_with(&unit, Proofs::On, Options { line_directives: true, ..Options::default() });
    assert!(
        output.source.contains("#line 2 \"m.rs\"\n    const uint32_t y = x / 2;\n#line 3 \"m.rs\"\n"),
        "{}",
        output.source
    );
    assert!(output.source.ends_with(&format!("#line {} \"m.c\"\n", output.source.lines().count() + 1)));
    assert!(!emitted(&unit, Proofs::On).source.contains("#line"));
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let text = include_str!("../programs/ownership.rs");
    let [first, second] = [text, &text.replace('\n', "\r\n")].map(|text| emitted(&read(text, 64)[0], Proofs::Off));
    assert_eq!((first.source, first.header, first.glue), (second.source, second.header, second.glue));
}

#[test]
fn an_insertion_moves_the_rest_at_once() {
    check(
        Proofs::On,
        "pub fn f(all: &mut Vec<u32>, at: usize) { all.insert(at, 7); }",
        expect![[r#"
        void m_f(stp_vec_u32 *all, size_t at) {
            stp_vec_u32_push(all, 7);
            const size_t at_2 = all->len - at;
            const uint32_t moved = all->ptr[at + (at_2 - 1)];
            stp_copy(all->ptr + (at + 1), all->ptr + at, (at_2 - 1) * sizeof(uint32_t));
            all->ptr[at] = moved;
        }
    "#]],
    );
}
