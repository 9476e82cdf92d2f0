/* All the C that is written by hand: the vector table, and what runs before and after `uart_run`. */
#include <stdbool.h>
#include <stddef.h>

bool uart_run(void);
void uart_interrupt(void);

extern char data_start[], data_end[], data_image[], bss_end[];

/* A compiler may call this in any program. */
void *memset(void *to, int byte, size_t count) {
    for (volatile char *at = to; count > 0; count--) *at++ = (char)byte;
    return to;
}

/* Ends the emulator by the semihosting call SYS_EXIT, as an application that succeeds or as one that fails. */
static void power_off(bool has_succeeded) {
    register unsigned call __asm__("r0") = 0x18, reason __asm__("r1") = has_succeeded ? 0x20026 : 0x20023;
    __asm__ volatile("bkpt 0xAB" : : "r"(call), "r"(reason));
}

static void fault(void) {
    power_off(false);
}

static void reset(void) {
    const char *from = data_image;
    for (volatile char *to = data_start; to < bss_end; to++) *to = to < data_end ? *from++ : 0;
    power_off(uart_run());
}

/* After the first stack pointer: reset, NMI and hard fault; and the sixth interrupt line, which is the UART's. */
__attribute__((section(".vectors"), used))
static void (*const vectors[])(void) = {reset, fault, fault, [20] = uart_interrupt};
