/* The hardware layer. meter.rs declares the two UART functions with their contracts. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

uint32_t board_uart_room(void);
void board_uart_put(uint8_t byte);
void board_power_off(void);

#endif
