/* Start-up code and hardware layer for the LM3S6965, a Cortex-M3, as QEMU emulates it. */
#include "board.h"

#define UART_DATA (*(volatile uint32_t *)0x4000C000)
#define UART_FLAGS (*(volatile uint32_t *)0x4000C018)
#define UART_TRANSMIT_FULL 0x20u

uint32_t board_uart_room(void) {
    return UART_FLAGS & UART_TRANSMIT_FULL ? 0 : 1;
}

void board_uart_put(uint8_t byte) {
    UART_DATA = byte;
}

/* Ends the emulator, by the semihosting call SYS_EXIT with ADP_Stopped_ApplicationExit. */
void board_power_off(void) {
    __asm__ volatile("movs r0, #0x18\n movw r1, #0x0026\n movt r1, #2\n bkpt 0xAB" ::: "r0", "r1");
}

int main(void);

/* The firmware has no variable to initialize, which link.ld makes sure of. */
static void reset(void) {
    main();
    board_power_off();
}

/* The vector table, after the first stack pointer: reset, NMI and hard fault. */
__attribute__((section(".vectors"), used))
static void (*const vectors[])(void) = {reset, board_power_off, board_power_off};
