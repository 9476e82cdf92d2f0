/* What the source of every Stipula unit needs: traps, memory, and Rust's operations on integers up to 64 bits.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_CORE_H
#define STIPULA_CORE_H

#include "stipula.h"

/* ---- The compiler ---- */

/* What C leaves to the implementation, and generated code relies on. */
STP_STATIC_ASSERT((unsigned)-1 == 0xFFFFFFFF, int_must_have_32_bits);
STP_STATIC_ASSERT((int8_t)200 == -56 && (int32_t)0xFFFFFFFF == -1, conversion_to_signed_must_wrap);
STP_STATIC_ASSERT(-5 >> 1 == -3 && INT64_C(-5) >> 1 == -3, signed_right_shift_must_round_down);
STP_STATIC_ASSERT(sizeof(ptrdiff_t) == sizeof(size_t), ptrdiff_t_must_be_as_wide_as_size_t);

/* Define STP_PLAIN_C to use the plain C that stands beside each extension. */
#if !defined(STP_PLAIN_C) && (defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 5))
#define STP_GNU 1
#else
#define STP_GNU 0
#endif

#if STP_ATTRIBUTES
#define STP_UNUSED __attribute__((__unused__))
#define STP_COLD_EXIT __attribute__((__noreturn__, __cold__, __noinline__))
#define STP_ALWAYS_INLINE inline __attribute__((__always_inline__))
#define STP_NEVER_INLINE __attribute__((__noinline__))
#elif defined(_MSC_VER)
#define STP_UNUSED
#define STP_COLD_EXIT __declspec(noreturn) __declspec(noinline)
#define STP_ALWAYS_INLINE __forceinline
#define STP_NEVER_INLINE __declspec(noinline)
#else
#define STP_UNUSED
#define STP_COLD_EXIT
#define STP_ALWAYS_INLINE inline
#define STP_NEVER_INLINE
#endif
#define STP_INLINE static inline STP_UNUSED

#if STP_GNU
#define STP_ALIGNOF(type) (__extension__ _Alignof(type))
/* Frees a variable when a trap unwinds past it. On every other exit the code calls `drop` itself. */
#define STP_OWNED(drop) __attribute__((__cleanup__(drop)))
#elif defined(_MSC_VER)
#define STP_ALIGNOF(type) __alignof(type)
#define STP_OWNED(drop)
#else
#define STP_ALIGNOF(type) offsetof(struct { char before; type value; }, value)
#define STP_OWNED(drop)
#endif

/* Does the work of STP_OWNED for the statements between the two, where the compiler is Microsoft's. */
#if defined(_MSC_VER) && !STP_GNU
#define STP_GUARD() __try {
#define STP_END_GUARD(drop) } __finally { drop; }
#else
#define STP_GUARD() (void)0
#define STP_END_GUARD(drop) (void)0
#endif

#if STP_GNU && (defined(__ELF__) || defined(__APPLE__))
#define STP_WEAK __attribute__((__weak__))
#elif defined(__TINYC__) && !defined(STP_PLAIN_C)
#define STP_WEAK __attribute((weak))
#endif

/* The function behind a `fn` pointer. A Rust program makes it external. */
#ifndef STP_INDIRECT
#define STP_INDIRECT static STP_UNUSED
#endif

/* Binds a declaration to a symbol that C knows with another type, such as `strlen`. It has no plain C form. */
#define STP_QUOTE(text) #text
#define STP_QUOTE_VALUE(macro) STP_QUOTE(macro)
#if defined(_MSC_VER) && !STP_ATTRIBUTES && defined(_M_IX86)
#define STP_SYMBOL(name, symbol) __pragma(comment(linker, "/alternatename:_" #name "=_" symbol))
#elif defined(_MSC_VER) && !STP_ATTRIBUTES
#define STP_SYMBOL(name, symbol) __pragma(comment(linker, "/alternatename:" #name "=" symbol))
#elif defined(__USER_LABEL_PREFIX__)
#define STP_SYMBOL(name, symbol) __asm__(STP_QUOTE_VALUE(__USER_LABEL_PREFIX__) symbol)
#else
#define STP_SYMBOL(name, symbol) __asm__(symbol)
#endif

/* The divisor in a division of constants. Microsoft's compiler refuses a constant expression that divides by zero, even
 * one of floats or one that a test guards. With a comma it is no constant expression. */
#define STP_MAY_BE_ZERO(divisor) ((void)0, divisor)

/* Since C11, a compiler may remove a loop that does nothing, even if it never ends. In Rust such a loop spins. */
#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L && STP_GNU
#define STP_MAY_SPIN() __asm__ __volatile__("")
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define STP_MAY_SPIN() (void)*(volatile char *)&(char){0}
#else
#define STP_MAY_SPIN() (void)0
#endif

/* These warnings judge the Rust program, not its translation: a test that is always true, or an operation on a path
 * that a check or a proof rules out. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wtautological-constant-in-range-compare"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wfor-loop-analysis"
#pragma clang diagnostic ignored "-Wxor-used-as-pow"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wuninitialized"
#pragma clang diagnostic ignored "-Winteger-overflow"
#pragma clang diagnostic ignored "-Wconstant-conversion"
#pragma clang diagnostic ignored "-Wdivision-by-zero"
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
/* gcc takes `(uint8_t)~a == b` and `(a ^ 0xFF) == b` for comparisons of the promoted complement. */
#pragma GCC diagnostic ignored "-Wsign-compare"
/* And it sees a change of sign in `sum += (uint32_t)(int8_t)a`. */
#pragma GCC diagnostic ignored "-Wsign-conversion"
#endif
#if STP_ATTRIBUTES
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
#pragma GCC diagnostic ignored "-Wshift-count-negative"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#endif

/* ---- Traps ---- */

#if __STDC_HOSTED__ && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32))
#define STP_HAS_OS 1
#else
#define STP_HAS_OS 0
#endif

#if STP_HAS_OS && !(STP_GNU && defined(STP_CUSTOM_TRAP_HANDLER)) && !defined(STP_IN_RUST)
#include <stdio.h>
#include <stdlib.h>
#define STP_HALT() abort()
#elif STP_GNU
#define STP_HALT() __builtin_trap()
#elif defined(_MSC_VER)
#define STP_HALT() for (;;) __debugbreak()
#else
#define STP_HALT() for (;;) STP_MAY_SPIN()
#endif

#ifndef STP_CUSTOM_TRAP_HANDLER
#ifdef STP_WEAK
STP_WEAK
#else
#define stp_trap_handler stp_default_trap_handler
STP_INLINE
#endif
void stp_trap_handler(const char *message) {
#if STP_HAS_OS
    fprintf(stderr, "%s\n", message);
#else
    (void)message;
#endif
}
#endif

static STP_COLD_EXIT STP_UNUSED void stp_trap(const char *message) {
    stp_trap_handler(message);
    STP_HALT();
}

#ifdef STP_NUMBERED_TRAPS
#ifndef STP_CUSTOM_TRAP_HANDLER
#ifdef STP_WEAK
STP_WEAK
#else
#define stp_trap_site_handler stp_default_trap_site_handler
STP_INLINE
#endif
void stp_trap_site_handler(unsigned site) {
#if STP_HAS_OS
    fprintf(stderr, "check %u of traps.tsv failed\n", site);
#else
    (void)site;
#endif
}
#endif

static STP_COLD_EXIT STP_UNUSED void stp_trap_at(unsigned site) {
    stp_trap_site_handler(site);
    STP_HALT();
}
#endif

/* Marks a place that a check or a proof has ruled out. */
#if STP_GNU
#define STP_UNREACHABLE() __builtin_unreachable()
#else
#define STP_UNREACHABLE() for (;;) STP_HALT()
#endif

/* The code that frees variables while a trap unwinds names C's personality routine, which Rust does not link on every
 * system. Rust's own reads the same tables. */
#if defined(STP_RUST_PERSONALITY) && defined(__arm__)
int rust_eh_personality(int state, void *exception, void *context);
STP_HOOK STP_WEAK int __gcc_personality_v0(int state, void *exception, void *context) {
    return rust_eh_personality(state, exception, context);
}
#elif defined(STP_RUST_PERSONALITY)
int rust_eh_personality(int version, int actions, uint64_t kind, void *exception, void *context);
STP_HOOK STP_WEAK int __gcc_personality_v0(int version, int actions, uint64_t kind, void *exception, void *context) {
    return rust_eh_personality(version, actions, kind, exception, context);
}
#endif

/* ---- Memory ---- */

/* Where a reference to a value of size 0, or an empty `Vec`, points. It is never read or written. */
static STP_UNUSED struct {
#ifdef STP_WIDEST_ALIGNMENT
    STP_ALIGNED(STP_WIDEST_ALIGNMENT)
#endif
    stp_u128 room[1];
} stp_nowhere;
#define STP_NOWHERE ((void *)stp_nowhere.room)

/* The first length that no sequence has. */
#define STP_NO_LEN ((size_t)PTRDIFF_MAX + 1)

/* A freestanding program may lack `memmove` and `memcmp`, unless it is in Rust. */
#if STP_GNU && (__STDC_HOSTED__ || defined(STP_IN_RUST))
#define STP_HAS_MEMMOVE 1
#else
#define STP_HAS_MEMMOVE 0
#endif

/* As `memmove`. */
STP_INLINE void stp_copy(void *to, const void *from, size_t bytes) {
#if STP_HAS_MEMMOVE
    if (bytes != 0) __builtin_memmove(to, from, bytes);
#else
    unsigned char *target = to;
    const unsigned char *source = from;
    if ((uintptr_t)to <= (uintptr_t)from) {
        for (size_t i = 0; i < bytes; i++) target[i] = source[i];
    } else {
        for (size_t i = bytes; i-- > 0;) target[i] = source[i];
    }
#endif
}

/* As `memcmp`. */
STP_INLINE int stp_compare(const void *a, const void *b, size_t bytes) {
#if STP_HAS_MEMMOVE
    return bytes == 0 ? 0 : __builtin_memcmp(a, b, bytes);
#else
    const unsigned char *left = a, *right = b;
    for (size_t i = 0; i < bytes; i++) {
        if (left[i] != right[i]) return left[i] - right[i];
    }
    return 0;
#endif
}

/* ---- Bits ---- */

/* Where the processor has no instruction for it, gcc's built-in calls a function that Rust does not always link. Since
 * version 10, gcc makes that instruction of the plain C where there is one. */
STP_INLINE uint32_t stp_count_ones(uint64_t x) {
#if STP_GNU && !defined(__clang__) && (defined(__AVX512VPOPCNTDQ__) || defined(__AVX512BITALG__))
    /* With these instructions, gcc 12 gets wrong counts for a vector of constants. This keeps it from making vectors. */
    __asm__("" : "+r"(x));
#endif
#if STP_GNU && (defined(__clang__) || defined(__POPCNT__))
    return (uint32_t)__builtin_popcountll(x);
#else
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    x = (x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F;
    return (uint32_t)(x * 0x0101010101010101 >> 56);
#endif
}

/* The number of bits up to the highest one that is set. */
STP_INLINE uint32_t stp_bit_length(uint64_t x) {
#if STP_GNU
    return x == 0 ? 0 : 64 - (uint32_t)__builtin_clzll(x);
#else
    uint32_t count = 0;
    for (; x != 0; x >>= 1) count++;
    return count;
#endif
}

/* `x` is not 0. */
STP_INLINE uint32_t stp_lowest_one(uint64_t x) {
#if STP_GNU
    return (uint32_t)__builtin_ctzll(x);
#else
    return stp_count_ones(~x & (x - 1));
#endif
}

/* Exchanges each group of bits in `mask` with the group above it. */
STP_INLINE uint64_t stp_swap_groups(uint64_t x, uint64_t mask, int width) {
    return (x & mask) << width | (x >> width & mask);
}

STP_INLINE uint64_t stp_swap_bytes(uint64_t x) {
#if STP_GNU
    return __builtin_bswap64(x);
#else
    x = stp_swap_groups(x, 0x00FF00FF00FF00FF, 8);
    x = stp_swap_groups(x, 0x0000FFFF0000FFFF, 16);
    return stp_swap_groups(x, 0x00000000FFFFFFFF, 32);
#endif
}

STP_INLINE uint64_t stp_reverse_bits(uint64_t x) {
    x = stp_swap_groups(x, 0x5555555555555555, 1);
    x = stp_swap_groups(x, 0x3333333333333333, 2);
    return stp_swap_bytes(stp_swap_groups(x, 0x0F0F0F0F0F0F0F0F, 4));
}

/* A word from its bytes, which need no alignment. Compilers make one load of each. */
STP_INLINE uint16_t stp_u16_from_le_bytes(const uint8_t *at) { return (uint16_t)(at[0] | at[1] << 8); }
STP_INLINE uint16_t stp_u16_from_be_bytes(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }

#define STP_FROM_BYTES(N, T, HALF, order, low, high) \
    STP_INLINE T stp_##N##_from_##order##_bytes(const uint8_t *at) { \
        return stp_##HALF##_from_##order##_bytes(at + low) | \
               (T)stp_##HALF##_from_##order##_bytes(at + high) << sizeof(T) * 4; \
    }
STP_FROM_BYTES(u32, uint32_t, u16, le, 0, 2)
STP_FROM_BYTES(u32, uint32_t, u16, be, 2, 0)
STP_FROM_BYTES(u64, uint64_t, u32, le, 0, 4)
STP_FROM_BYTES(u64, uint64_t, u32, be, 4, 0)

/* ---- Integers ----
 *
 * `stp_u32_rotate_left` is Rust's `u32::rotate_left`, and so on. `stp_u32_add_fits(a, b)` is whether `a + b` fits.
 * In the macros, N is the Rust type, T the C type, U its unsigned twin, and W an unsigned type that is not promoted. */

#if STP_GNU
#define STP_FITS(N, T, op, plain) \
    STP_INLINE bool stp_##N##_##op##_fits(T a, T b) { T result; return !__builtin_##op##_overflow(a, b, &result); }
#else
#define STP_FITS(N, T, op, plain) \
    STP_INLINE bool stp_##N##_##op##_fits(T a, T b) { return plain; }
#endif

/* Squares and multiplies. The base is not squared after its last use, so only a power that is too large overflows. */
#define STP_POWERS(N, T, ONE) \
    STP_INLINE T stp_##N##_wrapping_pow(T base, uint32_t exponent) { \
        T power = ONE; \
        for (; exponent != 0; exponent >>= 1) { \
            if (exponent & 1) power = stp_##N##_wrapping_mul(power, base); \
            base = stp_##N##_wrapping_mul(base, base); \
        } \
        return power; \
    } \
    STP_INLINE bool stp_##N##_pow_fits(T base, uint32_t exponent) { \
        T power = ONE; \
        for (; exponent != 0; exponent >>= 1) { \
            if (exponent & 1) { \
                if (!stp_##N##_mul_fits(power, base)) return false; \
                power = stp_##N##_wrapping_mul(power, base); \
            } \
            if (exponent > 1 && !stp_##N##_mul_fits(base, base)) return false; \
            base = stp_##N##_wrapping_mul(base, base); \
        } \
        return true; \
    }

#define STP_INTEGER(N, T, U, W) \
    STP_INLINE T stp_##N##_min(T a, T b) { return a < b ? a : b; } \
    STP_INLINE T stp_##N##_max(T a, T b) { return a > b ? a : b; } \
    STP_INLINE T stp_##N##_wrapping_add(T a, T b) { return (T)((W)a + (W)b); } \
    STP_INLINE T stp_##N##_wrapping_sub(T a, T b) { return (T)((W)a - (W)b); } \
    STP_INLINE T stp_##N##_wrapping_mul(T a, T b) { return (T)((W)a * (W)b); } \
    STP_INLINE T stp_##N##_rotate_left(T x, uint32_t n) { \
        return (T)((W)(U)x << (n & (sizeof x * 8 - 1)) | (W)(U)x >> ((0 - n) & (sizeof x * 8 - 1))); \
    } \
    STP_INLINE T stp_##N##_rotate_right(T x, uint32_t n) { return stp_##N##_rotate_left(x, 0 - n); } \
    STP_INLINE T stp_##N##_swap_bytes(T x) { return (T)(stp_swap_bytes((U)x) >> (64 - sizeof x * 8)); } \
    STP_INLINE T stp_##N##_reverse_bits(T x) { return (T)(stp_reverse_bits((U)x) >> (64 - sizeof x * 8)); } \
    STP_INLINE uint32_t stp_##N##_count_ones(T x) { return stp_count_ones((U)x); } \
    STP_INLINE uint32_t stp_##N##_leading_zeros(T x) { return (uint32_t)sizeof x * 8 - stp_bit_length((U)x); } \
    STP_INLINE uint32_t stp_##N##_trailing_zeros(T x) { \
        return x == 0 ? (uint32_t)sizeof x * 8 : stp_lowest_one((U)x); \
    } \
    STP_POWERS(N, T, 1)

/* `limit` is the end of the range that a result which does not fit lies beyond. */
#define STP_SATURATING(N, T, op, B, limit) \
    STP_INLINE T stp_##N##_saturating_##op(T a, B b) { \
        if (stp_##N##_##op##_fits(a, b)) return stp_##N##_wrapping_##op(a, b); \
        return limit; \
    }

#define STP_UNSIGNED(N, T, W, MAX) \
    STP_FITS(N, T, add, a <= MAX - b) \
    STP_FITS(N, T, sub, a >= b) \
    STP_FITS(N, T, mul, b == 0 || a <= MAX / b) \
    STP_INTEGER(N, T, T, W) \
    STP_SATURATING(N, T, add, T, MAX) \
    STP_SATURATING(N, T, sub, T, 0) \
    STP_SATURATING(N, T, mul, T, MAX) \
    STP_SATURATING(N, T, pow, uint32_t, MAX) \
    STP_INLINE bool stp_##N##_is_power_of_two(T x) { return x != 0 && (x & (x - 1)) == 0; }

#define STP_SIGNED(N, T, U, W, MIN, MAX) \
    STP_FITS(N, T, add, b < 0 ? a >= MIN - b : a <= MAX - b) \
    STP_FITS(N, T, sub, b < 0 ? a <= MAX + b : a >= MIN + b) \
    STP_FITS(N, T, mul, a == 0 || b == 0 || (a > 0 ? (b > 0 ? a <= MAX / b : b >= MIN / a) \
                                                   : (b > 0 ? a >= MIN / b : a >= MAX / b))) \
    STP_INTEGER(N, T, U, W) \
    STP_SATURATING(N, T, add, T, b < 0 ? MIN : MAX) \
    STP_SATURATING(N, T, sub, T, b < 0 ? MAX : MIN) \
    STP_SATURATING(N, T, mul, T, (a < 0) != (b < 0) ? MIN : MAX) \
    STP_SATURATING(N, T, pow, uint32_t, a < 0 && (b & 1) ? MIN : MAX) \
    STP_INLINE T stp_##N##_abs(T x) { return (T)(x < 0 ? -x : x); } \
    STP_INLINE U stp_##N##_unsigned_abs(T x) { return (U)(x < 0 ? 0 - (W)x : (W)x); } \
    STP_INLINE T stp_##N##_div_euclid(T a, T b) { return (T)(a % b >= 0 ? a / b : b > 0 ? a / b - 1 : a / b + 1); } \
    STP_INLINE T stp_##N##_rem_euclid(T a, T b) { return (T)(a % b >= 0 ? a % b : b > 0 ? a % b + b : a % b - b); }

STP_UNSIGNED(u8, uint8_t, uint32_t, UINT8_MAX)
STP_UNSIGNED(u16, uint16_t, uint32_t, UINT16_MAX)
STP_UNSIGNED(u32, uint32_t, uint32_t, UINT32_MAX)
STP_UNSIGNED(u64, uint64_t, uint64_t, UINT64_MAX)
STP_UNSIGNED(usize, size_t, size_t, SIZE_MAX)
STP_SIGNED(i8, int8_t, uint8_t, uint32_t, INT8_MIN, INT8_MAX)
STP_SIGNED(i16, int16_t, uint16_t, uint32_t, INT16_MIN, INT16_MAX)
STP_SIGNED(i32, int32_t, uint32_t, uint32_t, INT32_MIN, INT32_MAX)
STP_SIGNED(i64, int64_t, uint64_t, uint64_t, INT64_MIN, INT64_MAX)
STP_SIGNED(isize, ptrdiff_t, size_t, size_t, PTRDIFF_MIN, PTRDIFF_MAX)

#endif
