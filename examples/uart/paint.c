/* For `make painted`: fills the free stack with a pattern, runs the firmware, and sends how many bytes of it were used. */
#include <stdbool.h>
#include <stdint.h>

#define PAINT 0xC5C5C5C5u
#define WORDS 512
#define UART (*(volatile uint32_t *)0x4000C000)

bool __real_uart_run(void);

bool __wrap_uart_run(void) {
    volatile uint32_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    for (int at = 1; at <= WORDS; at++) top[-at] = PAINT;
    const bool result = __real_uart_run();
    int used = WORDS;
    while (top[-used] == PAINT) used--;
    for (int place = 1000; place > 0; place /= 10) UART = (uint32_t)('0' + 4 * used / place % 10);
    UART = '\n';
    return result;
}
