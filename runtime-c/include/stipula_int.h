/* The unbounded `int` of clauses, for values that may pass 128 bits. Every function that takes an `stp_int` by value
 * uses it up, `stp_int_copy` aside. A number stays on the stack up to STP_INT_LIMBS limbs, so a unit whose numbers are
 * known to fit in those needs no heap.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_INT_H
#define STIPULA_INT_H

#include "stipula_i128.h"

enum { STP_INT_LIMBS = 16 };

/* Two's complement, lowest limb first. With no limbs it is 0. */
typedef struct stp_int {
    size_t len;
    /* The number of limbs in `heap`, or 0 while they are in `small`. */
    size_t allocated;
    uint32_t *heap;
    uint32_t small[STP_INT_LIMBS];
} stp_int;

STP_INLINE uint32_t *stp_int_limbs(stp_int *x) { return x->allocated != 0 ? x->heap : x->small; }
STP_INLINE bool stp_int_is_negative(stp_int *x) { return x->len != 0 && stp_int_limbs(x)[x->len - 1] >> 31 != 0; }

/* Past its last limb, a number repeats its sign. */
STP_INLINE uint32_t stp_int_limb(stp_int *x, size_t i) {
    if (i < x->len) return stp_int_limbs(x)[i];
    return stp_int_is_negative(x) ? UINT32_MAX : 0;
}

/* `len` limbs of 0. */
STP_INLINE stp_int stp_int_new(size_t len) {
    stp_int x = {len, 0, NULL, {0}};
    if (len > STP_INT_LIMBS) {
#ifdef STIPULA_HEAP_H
        x.allocated = stp_grown(0, 0, len, sizeof *x.heap);
        x.heap = stp_resize(NULL, 0, len * sizeof *x.heap, sizeof *x.heap);
        for (size_t i = 0; i < len; i++) x.heap[i] = 0;
#else
        stp_trap("out of memory");
#endif
    }
    return x;
}

STP_INLINE void stp_int_drop(stp_int *x) {
#ifdef STIPULA_HEAP_H
    stp_free(x->heap, x->allocated * sizeof *x->heap, sizeof *x->heap);
#endif
    x->len = 0;
    x->allocated = 0;
}

/* Ends an operation: frees the operands, and drops the result's limbs that only repeat its sign. */
STP_INLINE stp_int stp_int_finish(stp_int result, stp_int *a, stp_int *b) {
    if (a != NULL) stp_int_drop(a);
    if (b != NULL) stp_int_drop(b);
    while (result.len != 0) {
        result.len--;
        uint32_t top = stp_int_limbs(&result)[result.len];
        if (top != stp_int_limb(&result, result.len)) {
            result.len++;
            break;
        }
    }
    return result;
}

STP_INLINE stp_int stp_int_copy(stp_int x) {
    stp_int copy = stp_int_new(x.len);
    for (size_t i = 0; i < x.len; i++) stp_int_limbs(&copy)[i] = stp_int_limb(&x, i);
    return copy;
}

/* ---- Conversions ---- */

STP_INLINE stp_int stp_int_from_bits(stp_u128 bits, bool negative) {
    stp_int x = stp_int_new(5);
    for (uint32_t i = 0; i < 4; i++) x.small[i] = (uint32_t)stp_u128_shr(bits, 32 * i).low;
    x.small[4] = negative ? UINT32_MAX : 0;
    return stp_int_finish(x, NULL, NULL);
}

STP_INLINE stp_int stp_int_from_u128(stp_u128 x) { return stp_int_from_bits(x, false); }
STP_INLINE stp_int stp_int_from_i128(stp_i128 x) { return stp_int_from_bits(x, stp_i128_is_negative(x)); }
STP_INLINE stp_int stp_int_from_u64(uint64_t x) { return stp_int_from_u128(stp_128_from_u64(x)); }
STP_INLINE stp_int stp_int_from_i64(int64_t x) { return stp_int_from_i128(stp_128_from_i64(x)); }

/* The lowest 128 bits. */
STP_INLINE stp_u128 stp_int_to_128(stp_int x) {
    stp_u128 bits = stp_128((uint64_t)stp_int_limb(&x, 3) << 32 | stp_int_limb(&x, 2),
                            (uint64_t)stp_int_limb(&x, 1) << 32 | stp_int_limb(&x, 0));
    stp_int_drop(&x);
    return bits;
}

/* ---- Order ---- */

STP_INLINE int stp_int_order(stp_int *a, stp_int *b) {
    if (stp_int_is_negative(a) != stp_int_is_negative(b)) return stp_int_is_negative(a) ? -1 : 1;
    for (size_t i = stp_usize_max(a->len, b->len); i-- > 0;) {
        if (stp_int_limb(a, i) != stp_int_limb(b, i)) return stp_int_limb(a, i) < stp_int_limb(b, i) ? -1 : 1;
    }
    return 0;
}

/* Negative, zero or positive, as `a` is less than, equal to or greater than `b`. */
STP_INLINE int stp_int_compare(stp_int a, stp_int b) {
    int order = stp_int_order(&a, &b);
    stp_int_drop(&a);
    stp_int_drop(&b);
    return order;
}

STP_INLINE stp_int stp_int_min(stp_int a, stp_int b) {
    return stp_int_order(&a, &b) < 0 ? stp_int_finish(a, &b, NULL) : stp_int_finish(b, &a, NULL);
}

STP_INLINE stp_int stp_int_max(stp_int a, stp_int b) {
    return stp_int_order(&a, &b) > 0 ? stp_int_finish(a, &b, NULL) : stp_int_finish(b, &a, NULL);
}

/* ---- Arithmetic ---- */

/* `limb` computes a limb of the result from those of the operands, x and y, and from `carry`. */
#define STP_INT_LIMBWISE(name, first_carry, limb) \
    STP_INLINE stp_int stp_int_##name(stp_int a, stp_int b) { \
        stp_int result = stp_int_new(stp_usize_max(a.len, b.len) + 1); \
        uint64_t carry = first_carry; \
        for (size_t i = 0; i < result.len; i++, carry >>= 32) { \
            uint32_t x = stp_int_limb(&a, i), y = stp_int_limb(&b, i); \
            carry = limb; \
            stp_int_limbs(&result)[i] = (uint32_t)carry; \
        } \
        return stp_int_finish(result, &a, &b); \
    }

STP_INT_LIMBWISE(add, 0, carry + x + y)
STP_INT_LIMBWISE(sub, 1, carry + x + (y ^ UINT32_MAX))
STP_INT_LIMBWISE(and, 0, x & y)
STP_INT_LIMBWISE(or, 0, x | y)
STP_INT_LIMBWISE(xor, 0, x ^ y)

STP_INLINE stp_int stp_int_negate_if(bool negative, stp_int x) { return negative ? stp_int_sub(stp_int_new(0), x) : x; }
STP_INLINE stp_int stp_int_abs(stp_int x) { return stp_int_negate_if(stp_int_is_negative(&x), x); }

STP_INLINE stp_int stp_int_mul(stp_int a, stp_int b) {
    stp_int product = stp_int_new(a.len + b.len);
    uint32_t *limbs = stp_int_limbs(&product);
    for (size_t i = 0; i < product.len; i++) {
        uint64_t factor = stp_int_limb(&a, i), carry = 0;
        for (size_t j = 0; factor != 0 && i + j < product.len; j++, carry >>= 32) {
            carry += factor * stp_int_limb(&b, j) + limbs[i + j];
            limbs[i + j] = (uint32_t)carry;
        }
    }
    return stp_int_finish(product, &a, &b);
}

STP_INLINE stp_int stp_int_pow(stp_int base, uint32_t exponent) {
    stp_int power = stp_int_from_u64(1);
    for (; exponent != 0; exponent >>= 1) {
        if (exponent & 1) power = stp_int_mul(power, stp_int_copy(base));
        if (exponent > 1) base = stp_int_mul(stp_int_copy(base), base);
    }
    return stp_int_finish(power, &base, NULL);
}

STP_INLINE stp_int stp_int_shl(stp_int x, uint32_t n) {
    stp_int result = stp_int_new(x.len + n / 32 + 1);
    for (size_t i = 0; i <= x.len; i++) {
        uint64_t pair = (uint64_t)stp_int_limb(&x, i) << 32 | (i == 0 ? 0 : stp_int_limb(&x, i - 1));
        stp_int_limbs(&result)[i + n / 32] = (uint32_t)(pair >> (32 - n % 32));
    }
    return stp_int_finish(result, &x, NULL);
}

STP_INLINE stp_int stp_int_shr(stp_int x, uint32_t n) {
    stp_int result = stp_int_new(x.len);
    for (size_t i = 0; i < x.len; i++) {
        uint64_t pair = (uint64_t)stp_int_limb(&x, i + n / 32 + 1) << 32 | stp_int_limb(&x, i + n / 32);
        stp_int_limbs(&result)[i] = (uint32_t)(pair >> n % 32);
    }
    return stp_int_finish(result, &x, NULL);
}

/* Long division of the magnitudes, a bit at a time. It truncates. */
STP_INLINE stp_int stp_int_div(stp_int a, stp_int b) {
    bool negative = stp_int_is_negative(&a) != stp_int_is_negative(&b);
    a = stp_int_abs(a);
    b = stp_int_abs(b);
    stp_int quotient = stp_int_new(a.len), rest = stp_int_new(0);
    for (size_t bit = a.len * 32; bit-- > 0;) {
        rest = stp_int_or(stp_int_shl(rest, 1), stp_int_from_u64(stp_int_limb(&a, bit / 32) >> bit % 32 & 1));
        if (stp_int_order(&rest, &b) >= 0) {
            rest = stp_int_sub(rest, stp_int_copy(b));
            stp_int_limbs(&quotient)[bit / 32] |= UINT32_C(1) << bit % 32;
        }
    }
    stp_int_drop(&rest);
    return stp_int_negate_if(negative, stp_int_finish(quotient, &a, &b));
}

STP_INLINE stp_int stp_int_rem(stp_int a, stp_int b) {
    stp_int quotient = stp_int_div(stp_int_copy(a), stp_int_copy(b));
    return stp_int_sub(a, stp_int_mul(quotient, b));
}

STP_INLINE stp_int stp_int_rem_euclid(stp_int a, stp_int b) {
    stp_int rest = stp_int_rem(a, stp_int_copy(b));
    return stp_int_is_negative(&rest) ? stp_int_add(rest, stp_int_abs(b)) : stp_int_finish(rest, &b, NULL);
}

STP_INLINE stp_int stp_int_div_euclid(stp_int a, stp_int b) {
    stp_int rest = stp_int_rem_euclid(stp_int_copy(a), stp_int_copy(b));
    return stp_int_div(stp_int_sub(a, rest), b);
}

#endif
