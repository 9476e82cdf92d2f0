/* Registers, fences, critical sections and shared values. Only units that use one include this.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_HARDWARE_H
#define STIPULA_HARDWARE_H

#include "stipula_core.h"

#define STP_DEVICE static STP_ALWAYS_INLINE STP_UNUSED

/* ---- Registers ---- */

#if defined(STP_IN_RUST) && STP_HAS_OS
#define STP_REGISTER_MODEL
#endif

#ifdef STP_REGISTER_MODEL
#define STP_REGISTER(bits, T) \
    STP_DEVICE T stp_read_##bits(size_t address) { return (T)stp_register_model(address, sizeof(T), NULL); } \
    STP_DEVICE void stp_write_##bits(size_t address, T word) { \
        const uint64_t written = word; \
        (void)stp_register_model(address, sizeof(T), &written); \
    }
#else
#define STP_REGISTER(bits, T) \
    STP_DEVICE T stp_read_##bits(size_t address) { return *(volatile T *)address; } \
    STP_DEVICE void stp_write_##bits(size_t address, T word) { *(volatile T *)address = word; }
#endif
STP_REGISTER(8, uint8_t)
STP_REGISTER(16, uint16_t)
STP_REGISTER(32, uint32_t)
STP_REGISTER(64, uint64_t)

#define stp_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define stp_compiler_fence() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* ---- Critical sections ----
 *
 * A section is two words: what its end restores, and whether it is still open, as it is when a trap unwinds past it. */

#if STP_GNU && defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M' && !defined(STP_IN_RUST) && \
    !defined(STP_CUSTOM_CRITICAL_SECTION)
STP_DEVICE void stp_mask_interrupts(uint64_t *saved) {
    uint32_t mask;
    __asm__ __volatile__("mrs %0, primask\n\tcpsid i" : "=r"(mask) : : "memory");
    *saved = mask;
}
STP_DEVICE void stp_restore_interrupts(const uint64_t *saved) {
    __asm__ __volatile__("msr primask, %0" : : "r"((uint32_t)*saved) : "memory");
}
#define stp_critical_acquire stp_mask_interrupts
#define stp_critical_release stp_restore_interrupts
#endif

STP_DEVICE void stp_critical_enter(uint64_t section[2]) {
    stp_critical_acquire(section);
    section[1] = 1u;
}

STP_DEVICE void stp_critical_leave(uint64_t section[2]) {
    if (section[1] != 0u) {
        section[1] = 0u;
        stp_critical_release(section);
    }
}

STP_DEVICE void stp_critical_drop(uint64_t (*section)[2]) { stp_critical_leave(*section); }

/* ---- Shared values ---- */

/* A cell starts with its content. */
#define stp_shared_take(cell) ((void *)(cell))
#define stp_shared_give_back(value) ((void)(value))

#ifdef STP_IN_RUST
#define stp_shared_is_unchecked(state) ((state) != 0u)
#else
#define stp_shared_is_unchecked(state) ((void)(state), false)
#endif

#endif
