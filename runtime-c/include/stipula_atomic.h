/* Rust's atomics. Only units that have one include this.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef STIPULA_ATOMIC_H
#define STIPULA_ATOMIC_H

#include "stipula_core.h"

/* C99 has no atomics, and those of C11 are types of their own, which a C caller's struct could not hold. */
#ifndef __ATOMIC_RELAXED
#error "this unit has atomics, which need the __atomic built-ins of gcc or clang"
#endif

#define STP_RELAXED __ATOMIC_RELAXED
#define STP_ACQUIRE __ATOMIC_ACQUIRE
#define STP_RELEASE __ATOMIC_RELEASE
#define STP_ACQ_REL __ATOMIC_ACQ_REL
#define STP_SEQ_CST __ATOMIC_SEQ_CST

#define STP_ATOMIC_LOAD __atomic_load_n
#define STP_ATOMIC_STORE __atomic_store_n
#define STP_ATOMIC_EXCHANGE_IF __atomic_compare_exchange_n

/* Each gives the content as it was. A signed sum wraps. */
#define STP_ATOMIC_SWAP __atomic_exchange_n
#define STP_ATOMIC_ADD __atomic_fetch_add
#define STP_ATOMIC_SUB __atomic_fetch_sub
#define STP_ATOMIC_AND __atomic_fetch_and
#define STP_ATOMIC_NAND __atomic_fetch_nand
#define STP_ATOMIC_OR __atomic_fetch_or
#define STP_ATOMIC_XOR __atomic_fetch_xor

#endif
