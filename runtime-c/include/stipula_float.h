/* Rust's operations on floats, with no need for the math library.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_FLOAT_H
#define STIPULA_FLOAT_H

#include "stipula_core.h"

/* Rust rounds every operation by itself, to its own type, as IEEE 754 says. */
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "this unit needs IEEE 754 arithmetic: compile it without -ffast-math"
#endif
#if defined(STP_SOFT_FLOAT)
#ifndef __clang__
#error "this unit has floats, and its target no registers for them: only clang can compile that, so set CC=clang"
#endif
#elif (defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)) || \
    (defined(_M_IX86_FP) && _M_IX86_FP < 2)
#error "this unit needs floats without excess precision: on x86, a target with SSE2, and in C -msse2 -mfpmath=sse"
#endif
#if defined(_MSC_VER) && !STP_ATTRIBUTES
#pragma fp_contract(off)
#elif defined(__clang__) || !(defined(__GNUC__) || defined(__TINYC__))
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__) && !defined(__STRICT_ANSI__)
#pragma GCC optimize("fp-contract=off")
#endif
STP_STATIC_ASSERT(sizeof(float) == 4 && sizeof(double) == 8, floats_must_have_32_and_64_bits);

#if STP_ATTRIBUTES
#define STP_INFINITY __builtin_inff()
#define STP_NAN __builtin_nanf("")
#elif defined(_MSC_VER)
/* It refuses to divide constants by zero. */
#define STP_INFINITY ((float)(1e300 * 1e300))
#define STP_NAN (-(float)(STP_INFINITY * 0.0f))
#else
#define STP_INFINITY (1.0f / 0.0f)
#define STP_NAN (0.0f / 0.0f)
#endif

/* From `WHOLE` on, every value of the type is an integer. */
#define STP_FLOAT(N, T, U, SIGN, WHOLE) \
    STP_INLINE U stp_##N##_to_bits(T x) { union { T value; U bits; } both; both.value = x; return both.bits; } \
    STP_INLINE T stp_##N##_from_bits(U x) { union { T value; U bits; } both; both.bits = x; return both.value; } \
    STP_INLINE T stp_##N##_abs(T x) { return stp_##N##_from_bits(stp_##N##_to_bits(x) & ~SIGN); } \
    STP_INLINE T stp_##N##_copysign(T x, T sign) { \
        return stp_##N##_from_bits((stp_##N##_to_bits(x) & ~SIGN) | (stp_##N##_to_bits(sign) & SIGN)); \
    } \
    STP_INLINE T stp_##N##_min(T a, T b) { return b < a || a != a ? b : a; } \
    STP_INLINE T stp_##N##_max(T a, T b) { return b > a || a != a ? b : a; } \
    STP_INLINE T stp_##N##_trunc(T x) { \
        return stp_##N##_abs(x) < WHOLE ? stp_##N##_copysign((T)(U)stp_##N##_abs(x), x) : x; \
    } \
    STP_INLINE T stp_##N##_floor(T x) { T whole = stp_##N##_trunc(x); return whole > x ? whole - 1 : whole; } \
    STP_INLINE T stp_##N##_ceil(T x) { T whole = stp_##N##_trunc(x); return whole < x ? whole + 1 : whole; } \
    STP_INLINE T stp_##N##_round(T x) { \
        T whole = stp_##N##_trunc(x); \
        return stp_##N##_abs(x - whole) * 2 >= 1 ? whole + stp_##N##_copysign(1, x) : whole; \
    }

STP_FLOAT(f32, float, uint32_t, UINT32_C(0x80000000), 8388608.0f)
STP_FLOAT(f64, double, uint64_t, UINT64_C(0x8000000000000000), 4503599627370496.0)

/* Long division. Each subtraction is of a value within a factor of two, so none rounds. */
STP_INLINE double stp_f64_rem(double a, double b) {
    double rest = stp_f64_abs(a), divisor = stp_f64_abs(b), part = divisor;
    if (!(divisor > 0) || !(rest < (double)STP_INFINITY)) return (double)STP_NAN;
    while (part * 2 <= rest) part *= 2;
    for (; rest >= divisor; part /= 2) {
        if (rest >= part) rest -= part;
    }
    return stp_f64_copysign(rest, a);
}

STP_INLINE float stp_f32_rem(float a, float b) { return (float)stp_f64_rem((double)a, (double)b); }

STP_INLINE double stp_f64_sqrt(double x) {
#if STP_GNU && defined(__NO_MATH_ERRNO__) && defined(__OPTIMIZE__) && (defined(__SSE2__) || defined(__aarch64__)) && \
    !defined(STP_SOFT_FLOAT)
    return __builtin_sqrt(x);
#else
    if (x < 0) return (double)STP_NAN;
    if (!(x > 0 && x < (double)STP_INFINITY)) return x;
    double scale = 1;
    for (; x >= 4; x /= 4) scale *= 2;
    for (; x < 1; x *= 4) scale /= 2;
    /* The root of a value in 1..4, bit by bit, with one bit more than a double has. It is never a tie. */
    uint64_t rest = (uint64_t)(x * 9007199254740992.0), root = 0;
    for (uint64_t bit = UINT64_C(1) << 53; bit != 0; bit >>= 1, rest <<= 1) {
        if (rest >= 2 * root + bit) {
            rest -= 2 * root + bit;
            root += bit;
        }
    }
    return (double)((root + 1) >> 1) / 4503599627370496.0 * scale;
#endif
}

/* A double has more than twice the digits of a float, so rounding twice does no harm. */
STP_INLINE float stp_f32_sqrt(float x) { return (float)stp_f64_sqrt((double)x); }

/* Rust's `as`: it truncates and saturates, and NaN gives 0. A float converts to a double exactly. */
#define STP_FROM_FLOAT(N, T, MIN, MAX) \
    STP_INLINE T stp_##N##_from_float(double x) { \
        if (x >= (double)MAX) return MAX; \
        if (x <= (double)MIN) return MIN; \
        return x != x ? 0 : (T)x; \
    }

STP_FROM_FLOAT(u8, uint8_t, 0, UINT8_MAX)
STP_FROM_FLOAT(u16, uint16_t, 0, UINT16_MAX)
STP_FROM_FLOAT(u32, uint32_t, 0, UINT32_MAX)
STP_FROM_FLOAT(u64, uint64_t, 0, UINT64_MAX)
STP_FROM_FLOAT(usize, size_t, 0, SIZE_MAX)
STP_FROM_FLOAT(i8, int8_t, INT8_MIN, INT8_MAX)
STP_FROM_FLOAT(i16, int16_t, INT16_MIN, INT16_MAX)
STP_FROM_FLOAT(i32, int32_t, INT32_MIN, INT32_MAX)
STP_FROM_FLOAT(i64, int64_t, INT64_MIN, INT64_MAX)
STP_FROM_FLOAT(isize, ptrdiff_t, PTRDIFF_MIN, PTRDIFF_MAX)

#endif
