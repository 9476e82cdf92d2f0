# `make run` proves meter.rs for a 32-bit target, links it into firmware with no C library, and runs that in QEMU.
# It needs gcc-arm-none-eabi and qemu-system-arm, but no Rust target. c/ holds the generated C for reading.

# With the tool installed, this is `cargo stipula`.
STIPULA ?= cargo run --quiet --package cargo-stipula --
BUILD ?= ../../target/cortex-m
WARNINGS = -std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror

$(BUILD)/firmware.elf: main.c board.c $(BUILD)/meter.c board.h link.ld
	arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -ffreestanding -nostdlib $(WARNINGS) \
		-I$(BUILD) -T link.ld $(filter %.c,$^) -lgcc -o $@

$(BUILD)/meter.c: meter.rs
	$(STIPULA) compile $< --target thumbv7m-none-eabi -o $(BUILD)

.PHONY: run
run: $(BUILD)/firmware.elf
	qemu-system-arm -machine lm3s6965evb -nic none -display none -monitor none -serial stdio -semihosting -kernel $<
