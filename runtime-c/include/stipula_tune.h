/* What makes generated loops fast on a large processor. None of it changes a result.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_TUNE_H
#define STIPULA_TUNE_H

#include "stipula_core.h"

/* Whether to spend code and tables on speed. Define it as 0 or 1 to choose for yourself. */
#ifndef STP_TUNED
#if STP_GNU && __STDC_HOSTED__ && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && SIZE_MAX > UINT32_MAX
#define STP_TUNED 1
#else
#define STP_TUNED 0
#endif
#endif

/* ---- Selects ----
 *
 * `STP_SELECT(T, test, yes, no)` is `test ? yes : no`, where the test is hard to predict and both values are safe to
 * compute. */

#if STP_TUNED && defined(__has_builtin)
#if __has_builtin(__builtin_unpredictable)
#define STP_EITHER(test) __builtin_unpredictable(test)
#elif __has_builtin(__builtin_expect_with_probability)
#define STP_EITHER(test) __builtin_expect_with_probability(test, 1, 0.5)
#endif
#endif

#ifndef STP_EITHER
#define STP_EITHER(test) (test)
#endif

#define STP_SELECTOR(T) \
    static STP_ALWAYS_INLINE STP_UNUSED T stp_select_##T(bool test, T yes, T no) { return STP_EITHER(test) ? yes : no; }
STP_SELECTOR(uint8_t)
STP_SELECTOR(uint16_t)
STP_SELECTOR(uint32_t)
STP_SELECTOR(uint64_t)
STP_SELECTOR(size_t)
STP_SELECTOR(int8_t)
STP_SELECTOR(int16_t)
STP_SELECTOR(int32_t)
STP_SELECTOR(int64_t)
STP_SELECTOR(ptrdiff_t)
/* Variadic, since the commas of a compound literal would part a macro's arguments. */
#define STP_SELECT(T, ...) stp_select_##T(__VA_ARGS__)

/* Its argument. Keeps a compiler from regrouping a chain of operations that is in its fastest order already. */
static STP_ALWAYS_INLINE STP_UNUSED int64_t stp_keep_apart(int64_t value) {
#if STP_TUNED && STP_GNU
    __asm__("" : "+r"(value));
#endif
    return value;
}

/* ---- Tables ----
 *
 * The 256 entries of a table in which entry `i` is the exclusive or of the arguments that the bits of `i` pick. */

#define STP_XOR_TABLE(a, b, c, d, e, f, g, h) {STP_XOR_256(0, a, b, c, d, e, f, g, h)}
#define STP_XOR_256(x, a, b, c, d, e, f, g, h) STP_XOR_64(x, a, b, c, d, e, f), STP_XOR_64(x ^ g, a, b, c, d, e, f), \
    STP_XOR_64(x ^ h, a, b, c, d, e, f), STP_XOR_64(x ^ g ^ h, a, b, c, d, e, f)
#define STP_XOR_64(x, a, b, c, d, e, f) STP_XOR_16(x, a, b, c, d), STP_XOR_16(x ^ e, a, b, c, d), \
    STP_XOR_16(x ^ f, a, b, c, d), STP_XOR_16(x ^ e ^ f, a, b, c, d)
#define STP_XOR_16(x, a, b, c, d) STP_XOR_4(x, a, b), STP_XOR_4(x ^ c, a, b), \
    STP_XOR_4(x ^ d, a, b), STP_XOR_4(x ^ c ^ d, a, b)
#define STP_XOR_4(x, a, b) x, x ^ a, x ^ b, x ^ a ^ b

/* ---- Shapes that compilers vectorise well, or should not ---- */

static STP_ALWAYS_INLINE STP_UNUSED void stp_store_4_bytes(uint8_t *to, uint8_t a, uint8_t b, uint8_t c, uint8_t d) {
#if STP_TUNED && STP_GNU && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    const uint32_t word = a | (uint32_t)b << 8 | (uint32_t)c << 16 | (uint32_t)d << 24;
    __builtin_memcpy(to, &word, sizeof word);
#else
    to[0] = a, to[1] = b, to[2] = c, to[3] = d;
#endif
}

/* Keeps gcc from building vectors out of single table lookups, which is slower than the plain loop. */
#if STP_TUNED && STP_GNU && !defined(__clang__)
#define STP_ONE_BY_ONE() __asm__("")
#else
#define STP_ONE_BY_ONE() (void)0
#endif

/* ---- Vector instructions ----
 *
 * `STP_VECTORISED(T, name, (parameters), (their names))` is the head `T name(parameters)` of a function whose body is
 * compiled for several sets of vector instructions; a call runs the widest that the processor has. For a function that
 * returns nothing it is `STP_VECTORISED_VOID`. Define STP_NO_DISPATCH to keep the plain version alone. */

#if STP_TUNED && STP_GNU && defined(__x86_64__) && !defined(STP_NO_DISPATCH) && (defined(__clang__) || __GNUC__ >= 8)
#include <cpuid.h>

#define STP_AVX2 "avx2,bmi,bmi2,lzcnt,popcnt"
/* Processors with all of these keep their clock rate under 512-bit integer code. */
#define STP_AVX512 STP_AVX2 ",avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi,avx512vnni,avx512vpopcntdq"

STP_INLINE bool stp_has_all(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

/* 1 for plain code, 2 for STP_AVX2, 3 for STP_AVX512: the most that the processor has and the system saves. */
static STP_NEVER_INLINE STP_UNUSED int stp_find_vector_level(void) {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !stp_has_all(c, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return 1;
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
    if (__builtin_expect(level == 0, 0)) __atomic_store_n(&known, level = stp_find_vector_level(), __ATOMIC_RELAXED);
    return level;
}

#define STP_VERSIONS(RETURN, T, name, id, parameters, arguments) \
    static STP_ALWAYS_INLINE T stp_body_##id parameters; \
    __attribute__((__target__(STP_AVX512))) static T stp_avx512_##id parameters { RETURN stp_body_##id arguments; } \
    __attribute__((__target__(STP_AVX2))) static T stp_avx2_##id parameters { RETURN stp_body_##id arguments; } \
    STP_NEVER_INLINE static T stp_plain_##id parameters { RETURN stp_body_##id arguments; } \
    T name parameters { \
        int stp_level = stp_vector_level(); \
        RETURN (stp_level == 3 ? stp_avx512_##id : stp_level == 2 ? stp_avx2_##id : stp_plain_##id) arguments; \
    } \
    static STP_ALWAYS_INLINE T stp_body_##id parameters
#else
#define STP_VERSIONS(RETURN, T, name, id, parameters, arguments) T name parameters
#endif

#define STP_VECTORISED(T, name, parameters, arguments) STP_VERSIONS(return, T, name, of_##name, parameters, arguments)
#define STP_VECTORISED_VOID(name, parameters, arguments) STP_VERSIONS(, void, name, of_##name, parameters, arguments)

#endif
