/* The heap: the default allocator, and `Vec`. Only units that allocate include this.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_HEAP_H
#define STIPULA_HEAP_H

#include "stipula_core.h"

#if __STDC_HOSTED__ && !defined(STP_CUSTOM_ALLOCATOR)
#include <stdlib.h>
#ifdef STP_WEAK
STP_WEAK
#else
#define stp_realloc stp_default_realloc
STP_INLINE
#endif
void *stp_realloc(void *old, size_t old_bytes, size_t new_bytes, size_t align) {
    void *memory = NULL;
    if (align <= 2 * sizeof(void *)) {
        if (new_bytes != 0) return realloc(old_bytes == 0 ? NULL : old, new_bytes);
        free(old);
        return NULL;
    }
    /* That is more than `malloc` promises. What it gave is kept just before the aligned memory. */
    if (new_bytes != 0) {
        unsigned char *block = malloc(new_bytes + align);
        if (block == NULL) return NULL;
        memory = block + (align - (uintptr_t)block % align);
        ((void **)memory)[-1] = block;
        stp_copy(memory, old, stp_usize_min(old_bytes, new_bytes));
    }
    if (old_bytes != 0) free(((void **)old)[-1]);
    return memory;
}
#endif

/* `new_bytes` is not 0. */
STP_INLINE void *stp_resize(void *old, size_t old_bytes, size_t new_bytes, size_t align) {
    void *memory = stp_realloc(old_bytes == 0 ? NULL : old, old_bytes, new_bytes, align);
    if (memory == NULL) stp_trap("out of memory");
    return memory;
}

/* From so many bytes on, memory comes from the system, which clears a page only when it is first touched. Rust's
 * allocator can say so. */
#ifdef stp_zeroed
#define STP_LEAST_ZEROED 65536u
STP_HOOK void *stp_zeroed(size_t bytes, size_t align);
#define STP_PUSH_ZEROED(vec, count, T) \
    if (vec->capacity == 0 && count >= STP_LEAST_ZEROED / sizeof(T) + 1) { \
        const size_t capacity = stp_grown(0, 0, count, sizeof(T)); \
        vec->ptr = stp_zeroed(capacity * sizeof(T), STP_ALIGNOF(T)); \
        vec->len = vec->capacity = capacity; \
        return; \
    }
#else
#define STP_PUSH_ZEROED(vec, count, T)
#endif

STP_INLINE void stp_free(void *memory, size_t bytes, size_t align) {
    if (bytes != 0) stp_realloc(memory, bytes, 0, align);
}

/* The capacity to which a `Vec` grows for `more` elements. Doubling keeps the cost of a push constant on average. */
STP_INLINE size_t stp_grown(size_t len, size_t capacity, size_t more, size_t size) {
    size_t most = size == 0 ? SIZE_MAX : PTRDIFF_MAX / size;
    if (more > most - len) stp_trap("capacity overflow");
    return stp_usize_max(len + more, capacity > most / 2 ? most : capacity * 2);
}

/* For how many elements a push to a full `Vec` makes room at least. A small machine has no memory to spare. */
#define STP_LEAST_ROOM(size) (sizeof(size_t) < 8u || (size) > 256u ? 1u : (size) == 1u ? 16u : 4u)

/* The methods of the `Vec` type V, whose elements have SIZE bytes. Elements of size 0 need no memory. `forget` empties
 * a `Vec` whose contents have been moved elsewhere, and `free` one that still owns them. */
#define STP_VEC_STORAGE(V, SIZE, ALIGN) \
    STP_INLINE void V##_reserve(V *vec, size_t more) { \
        if (SIZE != 0u && more <= vec->capacity - vec->len) return; \
        size_t capacity = stp_grown(vec->len, vec->capacity, more, SIZE); \
        if (SIZE == 0u) return; \
        vec->ptr = stp_resize((void *)vec->ptr, vec->capacity * SIZE, capacity * SIZE, ALIGN); \
        vec->capacity = capacity; \
    } \
    STP_INLINE void V##_extend(V *vec, const void *items, size_t count) { \
        V##_reserve(vec, count); \
        if (SIZE != 0u) stp_copy((char *)vec->ptr + vec->len * SIZE, items, count * SIZE); \
        vec->len += count; \
    } \
    STP_INLINE void V##_forget(V *vec) { *vec = (V){STP_NOWHERE, 0, 0}; } \
    STP_INLINE void V##_free(V *vec) { \
        stp_free((void *)vec->ptr, vec->capacity * SIZE, ALIGN); \
        V##_forget(vec); \
    }

/* Likewise, for elements that C can pass by value. */
#define STP_VEC(V, T) \
    STP_VEC_STORAGE(V, sizeof(T), STP_ALIGNOF(T)) \
    STP_INLINE void V##_push(V *vec, T item) { \
        if (vec->len == vec->capacity) V##_reserve(vec, STP_LEAST_ROOM(sizeof(T))); \
        vec->ptr[vec->len++] = item; \
    } \
    STP_INLINE void V##_push_repeated(V *vec, T item, size_t count) { \
        V##_reserve(vec, count); \
        T *end = vec->ptr + vec->len; \
        for (size_t i = 0; i < count; i++) end[i] = item; \
        vec->len += count; \
    } \
    STP_INLINE void V##_push_zeros(V *vec, size_t count) { \
        STP_PUSH_ZEROED(vec, count, T) \
        V##_reserve(vec, count); \
        unsigned char *end = (unsigned char *)(vec->ptr + vec->len); \
        for (size_t i = 0; i < count * sizeof(T); i++) end[i] = 0; \
        vec->len += count; \
    }

STP_INLINE void stp_swap_items(unsigned char *items, size_t a, size_t b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = items[a * size + i];
        items[a * size + i] = items[b * size + i];
        items[b * size + i] = byte;
    }
}

STP_INLINE void stp_sift_down(unsigned char *items, size_t root, size_t len, size_t size) {
    for (size_t child; (child = 2 * root + 1) < len; root = child) {
        if (child + 1 < len && stp_compare(items + child * size, items + (child + 1) * size, size) < 0) child++;
        if (stp_compare(items + root * size, items + child * size, size) >= 0) return;
        stp_swap_items(items, root, child, size);
    }
}

/* Heapsort, by the items' bytes. */
STP_INLINE void stp_sort(unsigned char *items, size_t len, size_t size) {
    for (size_t root = len / 2; root-- > 0;) stp_sift_down(items, root, len, size);
    for (size_t last = len; last-- > 1;) {
        stp_swap_items(items, 0, last, size);
        stp_sift_down(items, 0, last, size);
    }
}

/* Whether two sequences of `len` integers hold the same values, equally often. */
STP_INLINE bool stp_is_permutation(const void *a, const void *b, size_t len, size_t size) {
    size_t bytes = len * size;
    if (stp_compare(a, b, bytes) == 0) return true;
    if (bytes > PTRDIFF_MAX / 2) stp_trap("capacity overflow");
    unsigned char *copies = stp_resize(NULL, 0, 2 * bytes, 1);
    stp_copy(copies, a, bytes);
    stp_copy(copies + bytes, b, bytes);
    stp_sort(copies, len, size);
    stp_sort(copies + bytes, len, size);
    bool same = stp_compare(copies, copies + bytes, bytes) == 0;
    stp_free(copies, 2 * bytes, 1);
    return same;
}

#endif
