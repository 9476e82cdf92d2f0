# `make run` proves uart.rs, links it into firmware with no C library, and sends that the frames of frames.txt in QEMU.
# `make stack` gives the deepest stack of each entry, and `make painted` what a run really uses.
# It needs gcc-arm-none-eabi and qemu-system-arm, but no Rust target. c/ holds the generated C for reading.

# With the tool installed, this is `cargo stipula`.
STIPULA ?= cargo run --quiet --package cargo-stipula --
BUILD ?= ../../target/uart
UNIT = uart.rs --target thumbv7m-none-eabi --numbered-traps
COMPILER = arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -ffreestanding -ffunction-sections \
	-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror
LINK = $(COMPILER) -nostdlib -Wl,--gc-sections -T link.ld $(filter %.c,$^) -o $@
QEMU = qemu-system-arm -machine lm3s6965evb -nic none -display none -monitor none -serial stdio -semihosting

$(BUILD)/firmware.elf: start.c $(BUILD)/uart.c link.ld
	$(LINK)

$(BUILD)/painted.elf: start.c paint.c $(BUILD)/uart.c link.ld
	$(LINK) -Wl,--wrap=uart_run

$(BUILD)/uart.c: uart.rs
	$(STIPULA) compile $(UNIT) -o $(BUILD)

.PHONY: run painted stack
run: $(BUILD)/firmware.elf
	$(QEMU) -kernel $< <frames.txt

painted: $(BUILD)/painted.elf
	$(QEMU) -kernel $< <frames.txt

# The default trap handler does nothing.
stack:
	$(STIPULA) stack $(UNIT) --with start.c --assume stp_trap_site_handler=0 --limit 128 -- $(COMPILER)
