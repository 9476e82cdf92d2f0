/* What the header of every Stipula unit needs, and the functions that a C program may replace.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_H
#define STIPULA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* gcc's attributes. clang has them even where it does not pose as gcc. */
#if defined(__GNUC__) || defined(__clang__)
#define STP_ATTRIBUTES 1
#else
#define STP_ATTRIBUTES 0
#endif

/* In a Rust program, a unit's hooks are those of its own shared library. Elsewhere no library can take another's. */
#if defined(STP_IN_RUST) && STP_ATTRIBUTES && defined(__ELF__)
#define STP_HOOK __attribute__((__visibility__("hidden")))
#else
#define STP_HOOK
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Is told of a failed check: its kind, its text, the function, the file and the line. The message lives as long as the
 * program. The handler may exit, reset or `longjmp`; if it returns, the program is halted. To throw from it, compile
 * the units with -fexceptions.
 *
 * Define this function to replace the default, which prints the message and aborts, or on bare metal just halts.
 * Where the compiler has no weak symbols, also compile the units with -DSTP_CUSTOM_TRAP_HANDLER. */
STP_HOOK void stp_trap_handler(const char *message);

/* The same for a unit that was compiled with `--numbered-traps`. `traps.tsv` has the message of each site. */
STP_HOOK void stp_trap_site_handler(unsigned site);

/* Allocates when `old_bytes` is 0, frees when `new_bytes` is 0, and otherwise resizes. NULL means out of memory, and
 * traps. Only units that need the heap call it.
 *
 * Define this function to replace the default, which uses `realloc` and `free`; a freestanding program has no default.
 * Where the compiler has no weak symbols, also compile the units with -DSTP_CUSTOM_ALLOCATOR. */
STP_HOOK void *stp_realloc(void *old, size_t old_bytes, size_t new_bytes, size_t align);

/* Define these for a unit with a `Shared` value. The first keeps all other threads and interrupts from acquiring, and
 * saves what the second needs to undo that. Pairs of calls nest. On a Cortex-M, a unit masks interrupts by itself unless
 * it is compiled with -DSTP_CUSTOM_CRITICAL_SECTION. */
STP_HOOK void stp_critical_acquire(uint64_t *saved);
STP_HOOK void stp_critical_release(const uint64_t *saved);

/* With -DSTP_REGISTER_MODEL, each access to a register is a call of this function. For a read, `written` is NULL. */
STP_HOOK uint64_t stp_register_model(size_t address, size_t bytes, const uint64_t *written);

#ifdef __cplusplus
}
#endif

/* The tags of `Option` and `Result`. */
enum { STP_NONE = 0, STP_SOME = 1, STP_OK = 0, STP_ERR = 1 };

/* Rust aligns 128-bit integers as the platform aligns `__int128`, and on x86 and 64-bit ARM to 16 bytes even without
 * one. A Rust program defines the number that its target has. */
#if defined(STP_ALIGNMENT_128)
#elif STP_ATTRIBUTES && defined(__SIZEOF_INT128__)
#define STP_ALIGNMENT_128 __alignof__(__int128_t)
#elif defined(__i386__) || defined(__x86_64__) || defined(__aarch64__) || defined(_M_IX86) || defined(_M_X64) || \
    defined(_M_ARM64)
#define STP_ALIGNMENT_128 16
#endif

/* C99 has no way to ask for an alignment. */
#if defined(_MSC_VER) && !STP_ATTRIBUTES
#define STP_ALIGNED(bytes) __declspec(align(bytes))
#elif STP_ATTRIBUTES
#define STP_ALIGNED(bytes) __attribute((__aligned__(bytes)))
#elif defined(__TINYC__)
/* tcc garbles an argument that is aligned to more than 16 bytes, so it is made to refuse the type. */
#define STP_ALIGNED(bytes) __attribute((__aligned__((bytes) <= 16 ? (bytes) : -1)))
#endif

#if defined(STP_ALIGNMENT_128) && defined(STP_ALIGNED)
#define STP_ALIGN_128 STP_ALIGNED(STP_ALIGNMENT_128)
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
