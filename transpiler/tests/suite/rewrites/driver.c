/* Calls each function on each input, and prints a line for each call: its trap or its result, and all that it can change.
 * With an argument, it reads such lines, and skips the calls that trapped in them. */
#include <inttypes.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "m.h"

typedef stp_option_u64 Function(const uint8_t *, size_t, const uint8_t *, size_t, const uint32_t *, size_t, uint8_t *, size_t,
                                m_Pair *, size_t, m_State *, size_t, uint8_t);
static Function *const functions[] = {FUNCTIONS};

static jmp_buf trapped;
static const char *message;
static uint64_t seed, hash;

void stp_trap_handler(const char *text) {
    message = text;
    longjmp(trapped, 1);
}

static uint32_t below(uint32_t limit) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(seed >> 32) % limit;
}

static void add(uint64_t value) { hash = (hash ^ value) * 0x100000001B3u; }

/* Text, with one byte in so many of another kind. Each buffer has its exact size, for the sanitizer. */
static uint8_t *text(size_t len, uint32_t rarity) {
    uint8_t *bytes = malloc(len);
    for (size_t i = 0; i < len; i++) {
        bytes[i] = below(rarity) ? (uint8_t)('a' + below(26)) : below(2) ? (uint8_t)"#\" \\\n7"[below(6)] : (uint8_t)below(256);
    }
    return bytes;
}

static void call(Function *function, uint64_t input) {
    static const uint32_t lengths[] = {0, 1, 5, 15, 16, 17, 33, 64, 130, 200, 260, 400, 530, 700}, rarities[] = {1, 6, 40, 300, 9999};
    static m_State state;
    seed = input, hash = 0, message = "";
    const size_t len = lengths[input % 14], rarity = rarities[below(5)], b_len = len + below(3);
    const size_t out_len = below(4) ? len * (below(2) ? 1 : 6) + below(9) : len / 2, n = below(4) ? len - (len && below(2)) : below(2) ? len / 3 : len + 2;
    uint8_t *a = text(len, (uint32_t)rarity), *b = text(b_len, 3), *out = text(out_len, (uint32_t)rarity);
    uint32_t *w = malloc(4 * len), is_large = below(3) == 0;
    m_Pair *pairs = malloc(len * sizeof *pairs);
    for (size_t i = 0; i < len; i++) {
        w[i] = is_large ? below(UINT32_MAX) : below((uint32_t)rarity) ? (uint32_t)(100 + 3 * i) : 70 + below(9);
        pairs[i] = (m_Pair){.key = a[i], .value = (uint8_t)below(256)};
        if (below((uint32_t)rarity)) b[i] = a[i];
    }
    const uint32_t sums[] = {0, 1, 65000, UINT32_MAX - 9000, INT32_MAX - 500};
    const uint64_t words[] = {1, 10, 0xFFFFFFFF, UINT64_MAX - 99999, 0x8000000000000001u, 0};
    state = (m_State){.pos = below(3), .sum = sums[below(5)], .bits = words[below(6)], .table = {9, 8, 7, 200}, .buf = {a, 0, 0}};
    const uint8_t k = below(2) ? '#' : (uint8_t)below(below(2) ? 4 : 256);
    if (setjmp(trapped) == 0) {
        const stp_option_u64 result = function(a, len, b, b_len, w, len, out, out_len, pairs, len, &state, n, k);
        add(result.tag == STP_SOME ? result.some : 12345);
    }
    for (size_t i = 0; i < out_len; i++) add(out[i]);
    for (size_t i = 0; i < len; i++) add((uint64_t)pairs[i].key << 8 | pairs[i].value);
    for (size_t i = 0; i < state.buf.len; i++) add(state.buf.ptr[i]);
    for (size_t i = 0; i < 8; i++) add(state.table[i]);
    add(state.pos), add(state.sum), add(state.bits), add(state.last);
    if (state.buf.capacity != 0) free(state.buf.ptr);
    free(a), free(b), free(out), free(w), free(pairs);
}

int main(int count, char **args) {
    FILE *earlier = count > 1 ? fopen(args[1], "r") : NULL;
    for (size_t nth = 0; nth < sizeof functions / sizeof *functions; nth++) {
        for (uint64_t input = 0; input < INPUTS; input++) {
            char line[1000];
            if (earlier && fgets(line, sizeof line, earlier) && strstr(line, "failed")) {
                fputs(line, stdout);
                continue;
            }
            call(functions[nth], input);
            printf("%zu %" PRIu64 " %" PRIx64 " %s\n", nth, input, hash, message);
            fflush(stdout);
        }
    }
    return 0;
}
