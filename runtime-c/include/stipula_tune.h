/* What the tuned copies of functions need. None of it changes a result.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_TUNE_H
#define STIPULA_TUNE_H

#include "stipula_core.h"

/* Whether to spend code on speed. Define it as 0 or 1 to choose for yourself. It takes gcc 8 or clang in any case. */
#if !STP_GNU || !(defined(__clang__) || __GNUC__ >= 8)
#undef STP_TUNED
#define STP_TUNED 0
#elif !defined(STP_TUNED)
#if __STDC_HOSTED__ && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define STP_TUNED 1
#else
#define STP_TUNED 0
#endif
#endif

#if !STP_TUNED
#define STP_IF_TUNED_RETURN(call) (void)0
#define STP_IF_TUNED_RUN(call) (void)0
#else
#define STP_IF_TUNED_RETURN(call) return call
#define STP_IF_TUNED_RUN(call) call; return

#define STP_SMALL static STP_ALWAYS_INLINE STP_UNUSED

/* With the keyword, an older clang hands loaded elements on from round to round, and then cannot vectorise the loop. */
#if defined(__clang__) && __clang_major__ < 16
#define STP_RESTRICT
#else
#define STP_RESTRICT restrict
#endif

/* ---- Branches and loops ---- */

#define STP_RARELY(...) __builtin_expect(__VA_ARGS__, 0)
#define STP_USUALLY(...) __builtin_expect(__VA_ARGS__, 1)

/* STP_INDEPENDENT stands before a loop in which no round touches memory that another writes, and STP_UNROLL before one
 * that gcc should unroll; clang chooses well by itself, but for STP_UNROLL_ALL, which leaves no loop. STP_SCALAR before a
 * loop, with STP_ONE_BY_ONE() inside it, keeps a compiler from vectorising it at a loss. */
#define STP_PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define STP_INDEPENDENT
#define STP_UNROLL(times)
#define STP_UNROLL_ALL(times) STP_PRAGMA(clang loop unroll(full))
#define STP_SCALAR STP_PRAGMA(clang loop vectorize(disable) interleave(disable))
#define STP_ONE_BY_ONE() (void)0
#else
#define STP_INDEPENDENT STP_PRAGMA(GCC ivdep)
#define STP_UNROLL(times) STP_PRAGMA(GCC unroll times)
#define STP_UNROLL_ALL STP_UNROLL
#define STP_SCALAR
#define STP_ONE_BY_ONE() __asm__("" : : )
#endif

/* ---- Selects ----
 *
 * `STP_SELECT(T, u64_lt, a, b, yes, no)` is `a < b ? yes : no`, where the test is hard to predict and both values are safe
 * to compute; `u64_lt_32` is for values of up to 32 bits. Compilers like to make a branch of that again, so on x86-64 it is
 * spelled in instructions. In a loop that is to be vectorised, it is `STP_SELECT_LANES(T, test, yes, no)`. */

#ifdef __x86_64__
#define STP_CHOICE(name, T, V, op, code) \
    STP_SMALL V stp_select_##name(T a, T b, V yes, V no) { \
        __asm__("cmp {%2, %1|%1, %2}\n\tcmov" code " {%3, %0|%0, %3}" : "+r"(no) : "r"(a), "re"(b), "r"(yes) : "cc"); \
        return no; \
    }
#else
#define STP_CHOICE(name, T, V, op, code) STP_SMALL V stp_select_##name(T a, T b, V yes, V no) { return a op b ? yes : no; }
#endif
#define STP_ORDER(name, T, op, code) STP_CHOICE(name, T, uint64_t, op, code) STP_CHOICE(name##_32, T, uint32_t, op, code)
#define STP_ORDERS(N, T, less, greater) \
    STP_ORDER(N##_eq, T, ==, "e") STP_ORDER(N##_ne, T, !=, "ne") \
    STP_ORDER(N##_lt, T, <, less) STP_ORDER(N##_le, T, <=, less "e") \
    STP_ORDER(N##_gt, T, >, greater) STP_ORDER(N##_ge, T, >=, greater "e")
STP_ORDERS(u32, uint32_t, "b", "a")
STP_ORDERS(u64, uint64_t, "b", "a")
STP_ORDERS(i32, int32_t, "l", "g")
STP_ORDERS(i64, int64_t, "l", "g")

/* Variadic, since the commas of a compound literal would part a macro's arguments. */
#define STP_SELECT(T, order, ...) ((T)stp_select_##order(__VA_ARGS__))
#define STP_SELECT_ADDRESS(T, order, ...) ((T)(uintptr_t)stp_select_##order(__VA_ARGS__))

#define STP_BLEND(T) \
    STP_SMALL T stp_blend_##T(bool test, T yes, T no) { return (T)(no ^ ((yes ^ no) & (T)(0 - (T)test))); }
STP_BLEND(uint8_t)
STP_BLEND(uint16_t)
STP_BLEND(uint32_t)
STP_BLEND(uint64_t)
STP_BLEND(size_t)
STP_BLEND(int8_t)
STP_BLEND(int16_t)
STP_BLEND(int32_t)
STP_BLEND(int64_t)
STP_BLEND(ptrdiff_t)
#define STP_SELECT_LANES(T, ...) stp_blend_##T(__VA_ARGS__)

/* ---- Words and copies ---- */

#define STP_WORD_STORE(N, T) \
    STP_SMALL void stp_##N##_store_le(uint8_t *to, T word) { \
        if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) word = stp_##N##_swap_bytes(word); \
        __builtin_memcpy(to, &word, sizeof word); \
    }
STP_WORD_STORE(u16, uint16_t)
STP_WORD_STORE(u32, uint32_t)
STP_WORD_STORE(u64, uint64_t)

/* Copies from WIDTH to 2 * WIDTH bytes as two moves, which may overlap. */
#define STP_COPY_ENDS(to, from, bytes, WIDTH) \
    do { \
        unsigned char head[WIDTH], tail[WIDTH]; \
        __builtin_memcpy(head, from, WIDTH); \
        __builtin_memcpy(tail, from + bytes - WIDTH, WIDTH); \
        __builtin_memcpy(to, head, WIDTH); \
        __builtin_memcpy(to + bytes - WIDTH, tail, WIDTH); \
    } while (0)

/* As `memmove`, with no call for a few bytes. It touches no byte outside the two ranges. */
STP_SMALL void stp_copy_short(void *target, const void *source, size_t bytes) {
    unsigned char *to = target;
    const unsigned char *from = source;
    if (__builtin_constant_p(bytes) && bytes <= 32) {
        /* A compiler keeps two parts in registers more readily than one. */
        const size_t first = bytes > 16 ? 16 : bytes > 8 ? 8 : bytes > 4 ? 4 : bytes / 2;
        unsigned char head[16], tail[16];
        __builtin_memcpy(head, from, first);
        __builtin_memcpy(tail, from + first, bytes - first);
        __builtin_memcpy(to, head, first);
        __builtin_memcpy(to + first, tail, bytes - first);
    } else if (bytes - 4 <= 12) {
        /* Four moves cover any of these lengths, with no further branch. */
        const size_t second = bytes / 8 * 4, third = bytes - 4 - second;
        uint32_t words[4];
        __builtin_memcpy(&words[0], from, 4);
        __builtin_memcpy(&words[1], from + second, 4);
        __builtin_memcpy(&words[2], from + third, 4);
        __builtin_memcpy(&words[3], from + bytes - 4, 4);
        __builtin_memcpy(to, &words[0], 4);
        __builtin_memcpy(to + second, &words[1], 4);
        __builtin_memcpy(to + third, &words[2], 4);
        __builtin_memcpy(to + bytes - 4, &words[3], 4);
    } else if (bytes > 32) {
        __builtin_memmove(to, from, bytes);
    } else if (bytes > 16) {
        STP_COPY_ENDS(to, from, bytes, 16);
    } else if (bytes != 0) {
        const unsigned char first = from[0], middle = from[bytes / 2], last = from[bytes - 1];
        to[0] = first, to[bytes / 2] = middle, to[bytes - 1] = last;
    }
}

/* 0 if two ranges are equal, with no call for a few bytes. */
STP_SMALL int stp_differ(const void *first, const void *second, size_t bytes) {
    const unsigned char *a = first, *b = second;
    if (__builtin_constant_p(bytes) || bytes > 16) return stp_compare(a, b, bytes);
    if (bytes < 4) return bytes != 0 && ((a[0] ^ b[0]) | (a[bytes / 2] ^ b[bytes / 2]) | (a[bytes - 1] ^ b[bytes - 1])) != 0;
    const size_t middle = bytes / 8 * 4;
#define STP_WORDS_DIFFER(at) (stp_u32_from_le_bytes(a + (at)) ^ stp_u32_from_le_bytes(b + (at)))
    return (STP_WORDS_DIFFER(0) | STP_WORDS_DIFFER(middle) | STP_WORDS_DIFFER(bytes - 4 - middle) |
            STP_WORDS_DIFFER(bytes - 4)) != 0;
}

/* Continues the pattern of the `period` bytes before `to`. */
static STP_NEVER_INLINE STP_UNUSED void stp_repeat_pattern(unsigned char *to, size_t period, size_t bytes) {
    const unsigned char *from = to - period;
    for (; period < bytes; to += period, bytes -= period, period *= 2) stp_copy_short(to, from, period);
    stp_copy_short(to, from, bytes);
}

/* Copies one byte at a time, from the first on, or does what comes to the same. */
STP_SMALL void stp_copy_ascending(void *to, const void *from, size_t bytes) {
    const size_t distance = (uintptr_t)to - (uintptr_t)from;
    if (distance >= bytes) {
        stp_copy_short(to, from, bytes);
    } else if (distance != 0) {
        stp_repeat_pattern(to, distance, bytes);
    }
}

/* ---- Searches ----
 *
 * `STP_FIND(T, count, limit, small, passes)` raises `count` from 0 to the first lane in which `passes` is 0, or to
 * `limit`, which is at least one vector of `T`. Counts below `small` are likely to follow a pattern. In `passes`,
 * STP_LANES is the vector at an address, and STP_EACH_LANE one that has the same value throughout. */

#define STP_VECTOR(T) \
    typedef T stp_vector_##T __attribute__((__vector_size__(16))); \
    STP_SMALL stp_vector_##T stp_lanes_##T(const T *at) { \
        stp_vector_##T lanes; \
        __builtin_memcpy(&lanes, at, sizeof lanes); \
        return lanes; \
    } \
    STP_SMALL stp_vector_##T stp_each_lane_##T(T value) { return (stp_vector_##T){0} + value; }
STP_VECTOR(char)
STP_VECTOR(uint8_t)
STP_VECTOR(uint16_t)
STP_VECTOR(uint32_t)
STP_VECTOR(uint64_t)
STP_VECTOR(int8_t)
STP_VECTOR(int16_t)
STP_VECTOR(int32_t)
#define STP_LANES(T, ...) stp_lanes_##T(__VA_ARGS__)
#define STP_EACH_LANE(T, ...) stp_each_lane_##T(__VA_ARGS__)

/* Whether a byte is 0, of a vector whose bytes are all 0 or all ones; and if so, the first. */
STP_SMALL bool stp_find_zero(stp_vector_char bytes, size_t *at) {
#ifdef __SSE2__
    const unsigned zeros = (unsigned)__builtin_ia32_pmovmskb128(bytes) ^ 0xFFFF;
    if (zeros == 0) return false;
    *at = (unsigned)__builtin_ctz(zeros);
#else
    const stp_vector_uint64_t halves = ~(stp_vector_uint64_t)bytes;
    if ((halves[0] | halves[1]) == 0) return false;
    const uint64_t half = halves[0] != 0 ? halves[0] : halves[1];
    const int bit = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_clzll(half) : __builtin_ctzll(half);
    *at = (halves[0] != 0 ? 0u : 8u) + (unsigned)bit / 8;
#endif
    return true;
}

/* Its argument. A small one is found by branches, so that where those are predicted nothing waits for the vector. */
STP_SMALL size_t stp_predicted(size_t count, size_t small) {
    if (count >= small) return count;
    size_t guess = 0;
    _Pragma("GCC unroll 8") for (size_t tried = 0; tried < 7; tried++) {
        __asm__ __volatile__("" : "+r"(guess), "+r"(count));
        if (count <= tried) break;
        guess = tried + 1;
    }
    return guess;
}

#define STP_FIND(T, count, limit, small, ...) \
    for (size_t stp_at;; count += 16 / sizeof(T)) { \
        if (STP_RARELY(count > limit - 16 / sizeof(T))) { \
            if (count == limit) break; \
            count = limit - 16 / sizeof(T); \
            __asm__("" : : ); \
        } \
        if (stp_find_zero((stp_vector_char)(__VA_ARGS__), &stp_at)) { \
            count = stp_predicted(count + stp_at / sizeof(T), small); \
            break; \
        } \
    } \
    (void)0

/* ---- Division by a number that seldom changes ----
 *
 * `stp_u32_quotient(n, d, stp_u32_reciprocal(d))` is `n / d`, by the method of Granlund and Montgomery. The reciprocal of
 * 0 is defined, and of no use. */

#define STP_DIVISION(N, T, WIDE, BITS) \
    STP_SMALL T stp_##N##_reciprocal(T d) { \
        return d == 0 ? 0 : (T)(((((WIDE)1 << stp_bit_length(d - 1)) - d) << BITS) / d) + 1; \
    } \
    STP_SMALL T stp_##N##_quotient(T n, T d, T reciprocal) { \
        const T high = (T)((WIDE)n * reciprocal >> BITS); \
        return (high + ((n - high) >> (d > 1))) >> (63 - __builtin_clzll((d - 1) | 1)); \
    } \
    STP_SMALL T stp_##N##_remainder(T n, T d, T reciprocal) { return n - stp_##N##_quotient(n, d, reciprocal) * d; }
STP_DIVISION(u32, uint32_t, uint64_t, 32)
STP_DIVISION(u64, uint64_t, __uint128_t, 64)

/* `n % d`, where `n` is mostly less. */
STP_SMALL size_t stp_usize_wrapped(size_t n, size_t d) {
    if (STP_RARELY(n >= d)) {
        __asm__ __volatile__("");
        return n % d;
    }
    return n;
}

/* `n / d` for a positive `d`, in a form that has vectors. In floats, both must be below 2^18 in magnitude. With a half
 * added, the quotient is too far from any integer for rounding to matter. Other operands give some value. */
#if defined(__SSE2_MATH__) || (defined(__aarch64__) && defined(__ARM_FP))
STP_SMALL int32_t stp_float_quotient(int32_t n, int32_t d) {
    const int32_t twice = (int32_t)((uint32_t)n << 10) >> 9;
    return (int32_t)((float)(twice + (n >> 31 | 1)) / (float)stp_i32_max(d, 1) * 0.5f);
}
STP_SMALL int32_t stp_double_quotient(int32_t n, int32_t d) {
    return (int32_t)(((double)n + 0.5 * (double)(n >> 31 | 1)) / (double)stp_i32_max(d, 1));
}
#else
STP_SMALL int32_t stp_double_quotient(int32_t n, int32_t d) { return n / stp_i32_max(d, 1); }
#define stp_float_quotient stp_double_quotient
#endif

/* ---- Newer instructions ----
 *
 * `STP_VECTORISED(T, name, (parameters), (their names))` is the head `T name(parameters)` of a function whose body is
 * compiled plain, for AVX2 and for AVX-512; a call runs the newest that the processor has. STP_WITH_BMI leaves out the
 * last. For a function that returns nothing, add `_VOID`. Define STP_NO_DISPATCH to keep the plain version alone. */

#if defined(__x86_64__) && defined(__SSE2__) && !defined(STP_NO_DISPATCH)
#include <cpuid.h>

#define STP_AVX2 "avx2,bmi,bmi2,lzcnt,popcnt,pclmul"
/* Processors with all of these keep their clock rate under 512-bit integer code. */
#define STP_AVX512 STP_AVX2 ",avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi,avx512vnni" STP_AVX512_OWN
#ifdef __clang__
#define STP_AVX512_OWN ",avx512vpopcntdq"
#else
/* For the counts of bits, see `stp_count_ones`. With the widest vectors, a short loop would do all its rounds one by one. */
#define STP_AVX512_OWN ",prefer-vector-width=256"
#endif

STP_INLINE bool stp_has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* 1 for plain code, 2 for STP_AVX2, 3 for STP_AVX512: the most that the processor has and the system saves. */
static STP_NEVER_INLINE STP_UNUSED int stp_find_vector_level(void) {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !stp_has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT | bit_PCLMUL)) return 1;
    if (!__get_cpuid(0x80000001, &a, &b, &c, &d) || !stp_has_all(c, bit_LZCNT)) return 1;
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !stp_has_all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return 1;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!stp_has_all(saved, 0x06)) return 1;
    if (!stp_has_all(b, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | 1u << 31 /* VL */)) return 2;
    return stp_has_all(c, bit_AVX512VBMI | bit_AVX512VNNI | bit_AVX512VPOPCNTDQ) && stp_has_all(saved, 0xE6) ? 3 : 2;
}

STP_INLINE int stp_vector_level(void) {
    static int known;
    int level = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (STP_RARELY(level == 0)) __atomic_store_n(&known, level = stp_find_vector_level(), __ATOMIC_RELAXED);
    return level;
}

#define STP_VERSIONS(MOST, RETURN, T, name, parameters, arguments) \
    static STP_ALWAYS_INLINE T stp_body_##name parameters; \
    __attribute__((__target__(STP_AVX512))) static T stp_avx512_##name parameters { RETURN stp_body_##name arguments; } \
    __attribute__((__target__(STP_AVX2))) static T stp_avx2_##name parameters { RETURN stp_body_##name arguments; } \
    STP_NEVER_INLINE static T stp_plain_##name parameters { RETURN stp_body_##name arguments; } \
    static T name parameters { \
        const int stp_level = stp_vector_level(); \
        RETURN (MOST == 3 && stp_level == 3 ? stp_avx512_##name : stp_level > 1 ? stp_avx2_##name : stp_plain_##name) \
            arguments; \
    } \
    static STP_ALWAYS_INLINE T stp_body_##name parameters

/* ---- Cyclic redundancy checks ----
 *
 * `stp_crc` gives the state of a CRC of `width` bits after more bytes, where `stp_has_crc()`. It works on the polynomial P
 * of degree 64 that is the CRC's own times a power of x. `k` holds P and x^128 / P without their highest terms, and then
 * the remainders of x^128, x^192, x^512 and x^576. */

#define stp_has_crc() (stp_vector_level() > 1)
#define STP_CRC_PART __attribute__((__target__(STP_AVX2))) STP_SMALL

typedef long long stp_polynomial __attribute__((__vector_size__(16)));

STP_CRC_PART stp_polynomial stp_crc_pair(uint64_t low, uint64_t high) {
    return (stp_polynomial)(stp_vector_uint64_t){low, high};
}

/* Sixteen bytes as a polynomial, whose highest term is the first bit. */
STP_CRC_PART stp_polynomial stp_crc_load(const uint8_t *at, bool is_reflected) {
    const stp_vector_char backwards = {15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0};
    const stp_vector_char mirror = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
    const stp_vector_uint8_t bytes =
        (stp_vector_uint8_t)__builtin_ia32_pshufb128((stp_vector_char)stp_lanes_uint8_t(at), backwards);
    if (!is_reflected) return (stp_polynomial)bytes;
    const stp_vector_uint8_t low = (stp_vector_uint8_t)__builtin_ia32_pshufb128(mirror, (stp_vector_char)(bytes & 15));
    const stp_vector_uint8_t high = (stp_vector_uint8_t)__builtin_ia32_pshufb128(mirror, (stp_vector_char)(bytes >> 4));
    return (stp_polynomial)(low << 4 | high);
}

/* The same remainder as `value` times x^n, where `by` holds the remainders of x^n and x^(n + 64). */
STP_CRC_PART stp_polynomial stp_crc_fold(stp_polynomial value, stp_polynomial by) {
    return __builtin_ia32_pclmulqdq128(value, by, 0x00) ^ __builtin_ia32_pclmulqdq128(value, by, 0x11);
}

/* The remainder itself, by Barrett's method. */
STP_CRC_PART uint64_t stp_crc_reduce(stp_polynomial value, const uint64_t k[6]) {
    const stp_polynomial both = stp_crc_pair(k[0], k[1]);
    const stp_polynomial quotient = value ^ __builtin_ia32_pclmulqdq128(value, both, 0x11);
    return (uint64_t)(value ^ __builtin_ia32_pclmulqdq128(quotient, both, 0x01))[0];
}

__attribute__((__target__(STP_AVX2))) STP_INLINE
uint64_t stp_crc(uint64_t state, const uint8_t *at, size_t len, uint32_t width, bool is_reflected, const uint64_t k[6]) {
    state = is_reflected ? stp_reverse_bits(state) : state << (64 - width);
    if (len >= 16) {
        const stp_polynomial by_16 = stp_crc_pair(k[2], k[3]), by_64 = stp_crc_pair(k[4], k[5]);
        stp_polynomial sum = stp_crc_load(at, is_reflected) ^ stp_crc_pair(0, state);
        at += 16, len -= 16;
        if (len >= 48) {
            stp_polynomial sums[4] = {sum};
            for (int i = 1; i < 4; i++, at += 16, len -= 16) sums[i] = stp_crc_load(at, is_reflected);
            for (; len >= 64; len -= 64) {
                for (int i = 0; i < 4; i++, at += 16) sums[i] = stp_crc_fold(sums[i], by_64) ^ stp_crc_load(at, is_reflected);
            }
            sum = sums[0];
            for (int i = 1; i < 4; i++) sum = stp_crc_fold(sum, by_16) ^ sums[i];
        }
        for (; len >= 16; at += 16, len -= 16) sum = stp_crc_fold(sum, by_16) ^ stp_crc_load(at, is_reflected);
        state = stp_crc_reduce(__builtin_ia32_pclmulqdq128(sum, by_16, 0x01) ^ stp_crc_pair(0, (uint64_t)sum[0]), k);
    }
    for (size_t count; len != 0; at += count, len -= count) {
        uint64_t bytes = 0;
        count = len < 8 ? len : 8;
        for (size_t i = 0; i < count; i++) bytes |= (uint64_t)at[i] << 8 * i;
        state ^= is_reflected ? stp_reverse_bits(bytes) : stp_swap_bytes(bytes);
        state = stp_crc_reduce(stp_crc_pair(state << 1 << (8 * count - 1), state >> (64 - 8 * count)), k);
    }
    return is_reflected ? stp_reverse_bits(state) : state >> (64 - width);
}

#else
#define STP_VERSIONS(MOST, RETURN, T, name, parameters, arguments) static T name parameters
#define stp_has_crc() false
#define stp_crc(state, at, len, width, is_reflected, k) ((void)(k), state)
#endif

#define STP_VECTORISED(T, name, parameters, arguments) STP_VERSIONS(3, return, T, name, parameters, arguments)
#define STP_VECTORISED_VOID(name, parameters, arguments) STP_VERSIONS(3, , void, name, parameters, arguments)
#define STP_WITH_BMI(T, name, parameters, arguments) STP_VERSIONS(2, return, T, name, parameters, arguments)
#define STP_WITH_BMI_VOID(name, parameters, arguments) STP_VERSIONS(2, , void, name, parameters, arguments)

#endif
#endif
