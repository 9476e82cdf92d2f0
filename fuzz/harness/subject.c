/* Runs the generated C as the file `plan` says, and prints one line for each run. `programs.h` is generated. */

#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CASES = 256, MOST_WORDS = 256, SECONDS_FOR_A_RUN = 20 };

static uint64_t cases[MOST_CASES][MOST_WORDS];
static uint64_t seen;
static long live_blocks;
static jmp_buf trapped;
static char trap_message[2048];

void stp_fuzz_trap(const char *message, size_t len) {
    snprintf(trap_message, sizeof trap_message, "%.*s", (int)len, message);
    for (char *at = trap_message; (at = strchr(at, '\n'));) *at = ' ';
    longjmp(trapped, 1);
}

void *stp_fuzz_realloc(void *old, size_t old_bytes, size_t new_bytes, size_t align) {
    (void)align;
    live_blocks += (old_bytes == 0) - (new_bytes == 0);
    if (new_bytes == 0) {
        free(old);
        return NULL;
    }
    return realloc(old_bytes ? old : NULL, new_bytes);
}

static double as_double(uint64_t word) {
    double value;
    memcpy(&value, &word, sizeof value);
    return value;
}

/* Each argument has a block of exactly its size, so that the address sanitizer sees any access past it. */
#define LOAD(name, convert)                                         \
    free(name);                                                     \
    name##_len = *words++;                                          \
    name = malloc(name##_len * sizeof *name);                       \
    for (size_t i = 0; i < name##_len; i++) name[i] = convert(*words++);

#define SHOW(name) \
    for (size_t i = 0; i < name##_len; i++) printf(", %" PRIu64, (uint64_t)name[i]);

#include "programs.h"

static void read_cases(FILE *file) {
    static char line[MOST_WORDS * 21];
    for (size_t index = 0; fgets(line, sizeof line, file); index++) {
        char *rest = line;
        for (size_t at = 0; at < MOST_WORDS; at++) cases[index][at] = strtoull(rest, &rest, 10);
    }
}

static void run(size_t program, uint8_t probe) {
    seen = 0;
    live_blocks = 0;
    trap_message[0] = '\0';
    alarm(SECONDS_FOR_A_RUN);
    if (setjmp(trapped) == 0) {
        uint64_t value = call(program, probe);
        printf("%s %" PRIu64, live_blocks ? "leaks" : "returns", value);
    } else {
        printf("traps 0");
    }
    printf(" [%" PRIu64, seen);
    show();
    printf("]\t%s\n", trap_message);
    fflush(stdout);
}

int main(void) {
    FILE *plan = fopen("plan", "r");
    size_t program, index;
    uint8_t probe;
    read_cases(fopen("cases", "r"));
    while (fscanf(plan, "%zu %zu %" SCNu8, &program, &index, &probe) == 3) {
        load(cases[index]);
        run(program, probe);
    }
    return 0;
}
