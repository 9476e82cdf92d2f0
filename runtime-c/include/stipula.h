/* What the header of every Stipula unit needs, and the two functions that a C program may replace.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_H
#define STIPULA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Is told of a failed check: its kind, its text, the function, the file and the line. The message lives as long as the
 * program. The handler may exit, reset or `longjmp`; if it returns, the program is halted. To throw from it, compile
 * the units with -fexceptions.
 *
 * Define this function to replace the default, which prints the message and aborts, or on bare metal just halts.
 * Where the compiler has no weak symbols, also compile the units with -DSTP_CUSTOM_TRAP_HANDLER. */
void stp_trap_handler(const char *message);

/* Allocates when `old_bytes` is 0, frees when `new_bytes` is 0, and otherwise resizes. NULL means out of memory, and
 * traps. Only units that need the heap call it.
 *
 * Define this function to replace the default, which uses `realloc` and `free`; a freestanding program has no default.
 * Where the compiler has no weak symbols, also compile the units with -DSTP_CUSTOM_ALLOCATOR. */
void *stp_realloc(void *old, size_t old_bytes, size_t new_bytes, size_t align);

#ifdef __cplusplus
}
#endif

/* The tags of `Option` and `Result`. */
enum { STP_NONE = 0, STP_SOME = 1, STP_OK = 0, STP_ERR = 1 };

/* Rust aligns 128-bit integers as the platform aligns `__int128`, and on x86 to 16 bytes even without one. */
#if defined(__GNUC__) && defined(__SIZEOF_INT128__)
#define STP_ALIGN_128 __attribute__((__aligned__(__alignof__(__int128_t))))
#elif defined(__GNUC__) && defined(__i386__)
#define STP_ALIGN_128 __attribute__((__aligned__(16)))
#else
#define STP_ALIGN_128
#endif

/* A `u128`, or an `i128` in two's complement. */
typedef struct STP_ALIGN_128 stp_128 {
#if defined(__BYTE_ORDER__) && defined(__ORDER_BIG_ENDIAN__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    uint64_t high, low;
#else
    uint64_t low, high;
#endif
} stp_u128, stp_i128;

/* C99 has no `_Static_assert`. The compiler's message shows `name`. */
#define STP_STATIC_ASSERT(condition, name) extern char stp_##name[(condition) ? 1 : -1]

#endif
