/* Rust's operations on `u128` and `i128`. They are functions, so that one text serves compilers with and without
 * `__int128`.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_I128_H
#define STIPULA_I128_H

#include "stipula_core.h"

#if STP_GNU && defined(__SIZEOF_INT128__)
#define STP_HAS_INT128 1
#else
#define STP_HAS_INT128 0
#endif

STP_INLINE stp_u128 stp_128(uint64_t high, uint64_t low) { return (stp_u128){.high = high, .low = low}; }
STP_INLINE stp_u128 stp_128_from_u64(uint64_t x) { return stp_128(0, x); }
STP_INLINE stp_i128 stp_128_from_i64(int64_t x) { return stp_128(x < 0 ? UINT64_MAX : 0, (uint64_t)x); }
STP_INLINE bool stp_128_is_zero(stp_u128 x) { return (x.high | x.low) == 0; }
STP_INLINE bool stp_i128_is_negative(stp_i128 x) { return x.high >> 63 != 0; }

#define STP_U128_MAX stp_128(UINT64_MAX, UINT64_MAX)
#define STP_I128_MAX stp_128(INT64_MAX, UINT64_MAX)
#define STP_I128_MIN stp_128(UINT64_C(1) << 63, 0)

/* ---- The same for both types ---- */

STP_INLINE stp_u128 stp_128_not(stp_u128 x) { return stp_128(~x.high, ~x.low); }
STP_INLINE stp_u128 stp_128_and(stp_u128 a, stp_u128 b) { return stp_128(a.high & b.high, a.low & b.low); }
STP_INLINE stp_u128 stp_128_or(stp_u128 a, stp_u128 b) { return stp_128(a.high | b.high, a.low | b.low); }
STP_INLINE stp_u128 stp_128_xor(stp_u128 a, stp_u128 b) { return stp_128(a.high ^ b.high, a.low ^ b.low); }

STP_INLINE stp_u128 stp_128_add(stp_u128 a, stp_u128 b) {
    return stp_128(a.high + b.high + (a.low + b.low < a.low), a.low + b.low);
}

STP_INLINE stp_u128 stp_128_sub(stp_u128 a, stp_u128 b) {
    return stp_128(a.high - b.high - (a.low < b.low), a.low - b.low);
}

STP_INLINE stp_u128 stp_128_negate_if(bool negative, stp_u128 x) {
    return negative ? stp_128_sub(stp_128(0, 0), x) : x;
}

STP_INLINE stp_u128 stp_128_product(uint64_t a, uint64_t b) {
#if STP_HAS_INT128
    const __uint128_t product = (__uint128_t)a * b;
    return stp_128((uint64_t)(product >> 64), (uint64_t)product);
#else
    uint64_t a_low = a & UINT32_MAX, b_low = b & UINT32_MAX;
    uint64_t first = (a >> 32) * b_low + (a_low * b_low >> 32);
    uint64_t second = a_low * (b >> 32) + (first & UINT32_MAX);
    return stp_128((a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b);
#endif
}

STP_INLINE stp_u128 stp_128_mul(stp_u128 a, stp_u128 b) {
    return stp_128_add(stp_128_product(a.low, b.low), stp_128(a.high * b.low + a.low * b.high, 0));
}

/* `n` is below 128, in all shifts. */
STP_INLINE stp_u128 stp_128_shl(stp_u128 x, uint32_t n) {
    return n >= 64 ? stp_128(x.low << (n - 64), 0) : stp_128(x.high << n | x.low >> 1 >> (63 - n), x.low << n);
}

STP_INLINE stp_u128 stp_u128_shr(stp_u128 x, uint32_t n) {
    return n >= 64 ? stp_128(0, x.high >> (n - 64)) : stp_128(x.high >> n, x.low >> n | x.high << 1 << (63 - n));
}

/* ---- Unsigned ---- */

/* Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
STP_INLINE int stp_u128_compare(stp_u128 a, stp_u128 b) {
    if (a.high != b.high) return a.high < b.high ? -1 : 1;
    return (a.low > b.low) - (a.low < b.low);
}

STP_INLINE stp_u128 stp_u128_div(stp_u128 a, stp_u128 b) {
#if STP_HAS_INT128 && defined(__x86_64__)
    /* The quotient has 64 bits, as for a product modulo a word. It is volatile, as it must not run ahead of this test. */
    if (b.high == 0 && a.high < b.low) {
        __asm__ __volatile__("div %2" : "+a"(a.low), "+d"(a.high) : "r"(b.low) : "cc");
        return stp_128(0, a.low);
    }
#endif
#if STP_HAS_INT128
    __uint128_t quotient = ((__uint128_t)a.high << 64 | a.low) / ((__uint128_t)b.high << 64 | b.low);
    return stp_128((uint64_t)(quotient >> 64), (uint64_t)quotient);
#else
    stp_u128 quotient = stp_128(0, 0);
    for (uint32_t bit = 128; bit-- > 0;) {
        quotient = stp_128_shl(quotient, 1);
        if (stp_u128_compare(stp_u128_shr(a, bit), b) >= 0) {
            a = stp_128_sub(a, stp_128_shl(b, bit));
            quotient.low |= 1;
        }
    }
    return quotient;
#endif
}

STP_INLINE bool stp_u128_add_fits(stp_u128 a, stp_u128 b) { return stp_u128_compare(a, stp_128_not(b)) <= 0; }
STP_INLINE bool stp_u128_sub_fits(stp_u128 a, stp_u128 b) { return stp_u128_compare(a, b) >= 0; }

STP_INLINE bool stp_u128_mul_fits(stp_u128 a, stp_u128 b) {
    if (a.high != 0 && b.high != 0) return false;
    stp_u128 cross = a.high != 0 ? stp_128_product(a.high, b.low) : stp_128_product(a.low, b.high);
    return cross.high == 0 && stp_u64_add_fits(cross.low, stp_128_product(a.low, b.low).high);
}

STP_INLINE bool stp_u128_is_power_of_two(stp_u128 x) { return stp_count_ones(x.high) + stp_count_ones(x.low) == 1; }

/* ---- Signed ---- */

STP_INLINE int stp_i128_compare(stp_i128 a, stp_i128 b) {
    return stp_u128_compare(stp_128_xor(a, STP_I128_MIN), stp_128_xor(b, STP_I128_MIN));
}

STP_INLINE stp_i128 stp_i128_shr(stp_i128 x, uint32_t n) {
    return stp_i128_is_negative(x) ? stp_128_not(stp_u128_shr(stp_128_not(x), n)) : stp_u128_shr(x, n);
}

STP_INLINE stp_u128 stp_i128_abs(stp_i128 x) { return stp_128_negate_if(stp_i128_is_negative(x), x); }
STP_INLINE bool stp_i128_signs_differ(stp_i128 a, stp_i128 b) { return stp_i128_is_negative(stp_128_xor(a, b)); }
STP_INLINE stp_i128 stp_i128_limit(bool negative) { return negative ? STP_I128_MIN : STP_I128_MAX; }

STP_INLINE stp_i128 stp_i128_div(stp_i128 a, stp_i128 b) {
    return stp_128_negate_if(stp_i128_signs_differ(a, b), stp_u128_div(stp_i128_abs(a), stp_i128_abs(b)));
}

STP_INLINE bool stp_i128_add_fits(stp_i128 a, stp_i128 b) {
    return stp_i128_signs_differ(a, b) || !stp_i128_signs_differ(a, stp_128_add(a, b));
}

STP_INLINE bool stp_i128_sub_fits(stp_i128 a, stp_i128 b) {
    return !stp_i128_signs_differ(a, b) || !stp_i128_signs_differ(a, stp_128_sub(a, b));
}

STP_INLINE bool stp_i128_mul_fits(stp_i128 a, stp_i128 b) {
    stp_u128 x = stp_i128_abs(a), y = stp_i128_abs(b);
    return stp_u128_mul_fits(x, y) &&
           stp_u128_compare(stp_128_mul(x, y), stp_i128_limit(stp_i128_signs_differ(a, b))) <= 0;
}

/* ---- Built on those, for each type ---- */

#define STP_INTEGER_128(N, T) \
    STP_INLINE T stp_##N##_wrapping_add(T a, T b) { return stp_128_add(a, b); } \
    STP_INLINE T stp_##N##_wrapping_sub(T a, T b) { return stp_128_sub(a, b); } \
    STP_INLINE T stp_##N##_wrapping_mul(T a, T b) { return stp_128_mul(a, b); } \
    STP_INLINE T stp_##N##_rem(T a, T b) { return stp_128_sub(a, stp_128_mul(stp_##N##_div(a, b), b)); } \
    STP_INLINE T stp_##N##_min(T a, T b) { return stp_##N##_compare(a, b) < 0 ? a : b; } \
    STP_INLINE T stp_##N##_max(T a, T b) { return stp_##N##_compare(a, b) > 0 ? a : b; } \
    STP_INLINE T stp_##N##_rotate_left(T x, uint32_t n) { \
        return stp_128_or(stp_128_shl(x, n & 127), stp_u128_shr(x, (0 - n) & 127)); \
    } \
    STP_INLINE T stp_##N##_rotate_right(T x, uint32_t n) { return stp_##N##_rotate_left(x, 0 - n); } \
    STP_INLINE T stp_##N##_swap_bytes(T x) { return stp_128(stp_swap_bytes(x.low), stp_swap_bytes(x.high)); } \
    STP_INLINE T stp_##N##_reverse_bits(T x) { return stp_128(stp_reverse_bits(x.low), stp_reverse_bits(x.high)); } \
    STP_INLINE uint32_t stp_##N##_count_ones(T x) { return stp_count_ones(x.high) + stp_count_ones(x.low); } \
    STP_INLINE uint32_t stp_##N##_leading_zeros(T x) { \
        return x.high != 0 ? stp_u64_leading_zeros(x.high) : 64 + stp_u64_leading_zeros(x.low); \
    } \
    STP_INLINE uint32_t stp_##N##_trailing_zeros(T x) { \
        return x.low != 0 ? stp_u64_trailing_zeros(x.low) : 64 + stp_u64_trailing_zeros(x.high); \
    } \
    STP_POWERS(N, T, stp_128(0, 1))

STP_INTEGER_128(u128, stp_u128)
STP_SATURATING(u128, stp_u128, add, stp_u128, STP_U128_MAX)
STP_SATURATING(u128, stp_u128, sub, stp_u128, stp_128(0, 0))
STP_SATURATING(u128, stp_u128, mul, stp_u128, STP_U128_MAX)
STP_SATURATING(u128, stp_u128, pow, uint32_t, STP_U128_MAX)

STP_INTEGER_128(i128, stp_i128)
STP_SATURATING(i128, stp_i128, add, stp_i128, stp_i128_limit(stp_i128_is_negative(a)))
STP_SATURATING(i128, stp_i128, sub, stp_i128, stp_i128_limit(stp_i128_is_negative(a)))
STP_SATURATING(i128, stp_i128, mul, stp_i128, stp_i128_limit(stp_i128_signs_differ(a, b)))
STP_SATURATING(i128, stp_i128, pow, uint32_t, stp_i128_limit(stp_i128_is_negative(a) && (b & 1)))

STP_INLINE stp_i128 stp_i128_rem_euclid(stp_i128 a, stp_i128 b) {
    stp_i128 rest = stp_i128_rem(a, b);
    return stp_i128_is_negative(rest) ? stp_128_add(rest, stp_i128_abs(b)) : rest;
}

STP_INLINE stp_i128 stp_i128_div_euclid(stp_i128 a, stp_i128 b) {
    if (!stp_i128_is_negative(stp_i128_rem(a, b))) return stp_i128_div(a, b);
    return stp_128_add(stp_i128_div(a, b), stp_128_from_i64(stp_i128_is_negative(b) ? 1 : -1));
}

/* ---- Rust's `as`, to and from floats ---- */

#ifdef STIPULA_FLOAT_H
#define STP_TWO_TO_64 18446744073709551616.0

STP_INLINE stp_u128 stp_u128_from_float(double x) {
    if (x >= STP_TWO_TO_64 * STP_TWO_TO_64) return STP_U128_MAX;
    uint64_t high = stp_u64_from_float(x / STP_TWO_TO_64);
    return stp_128(high, stp_u64_from_float(x - (double)high * STP_TWO_TO_64));
}

STP_INLINE stp_i128 stp_i128_from_float(double x) {
    return stp_128_negate_if(x < 0, stp_u128_min(stp_u128_from_float(stp_f64_abs(x)), stp_i128_limit(x < 0)));
}

/* Rounds once: the bits that are shifted out leave a trace in the lowest bit, far below those that the float keeps. */
#define STP_128_TO_FLOAT(N, T) \
    STP_INLINE T stp_u128_to_##N(stp_u128 x) { \
        if (x.high == 0) return (T)x.low; \
        uint32_t excess = stp_bit_length(x.high); \
        uint64_t top = stp_u128_shr(x, excess).low | (x.low << (64 - excess) != 0); \
        return (T)top * (T)(UINT64_C(1) << (excess - 1)) * 2; \
    } \
    STP_INLINE T stp_i128_to_##N(stp_i128 x) { \
        return stp_i128_is_negative(x) ? -stp_u128_to_##N(stp_i128_abs(x)) : stp_u128_to_##N(x); \
    }

STP_128_TO_FLOAT(f32, float)
STP_128_TO_FLOAT(f64, double)
#endif

#endif
