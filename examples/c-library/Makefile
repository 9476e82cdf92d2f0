# `make run` proves cobs.rs, builds its C into a static library, and runs a C program that uses it.
# c/ holds the generated C for reading; the build makes its own.

# With the tool installed, this is `cargo stipula`.
STIPULA ?= cargo run --quiet --package cargo-stipula --
BUILD ?= ../../target/c-library
CFLAGS ?= -O2 -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror

$(BUILD)/demo: main.c $(BUILD)/libcobs.a
	$(CC) $(CFLAGS) -I$(BUILD) $^ -o $@

$(BUILD)/libcobs.a: $(BUILD)/cobs.c
	$(CC) $(CFLAGS) -c $< -o $(BUILD)/cobs.o
	$(AR) rcs $@ $(BUILD)/cobs.o

$(BUILD)/cobs.c: cobs.rs
	$(STIPULA) compile $< -o $(BUILD)

.PHONY: run
run: $(BUILD)/demo
	$<
