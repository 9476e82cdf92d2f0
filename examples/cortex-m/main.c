/* The firmware. Its last sample is out of range, so the generated code calls the trap handler. */
#include "board.h"
#include "meter.h"

static void print(const char *text) {
    for (; *text != '\0'; text++) {
        while (board_uart_room() == 0) {}
        board_uart_put((uint8_t)*text);
    }
}

/* Replaces the default, which on bare metal just halts. A product would log the message and reset. */
void stp_trap_handler(const char *message) {
    print("trap: ");
    print(message);
    print("\n");
    board_power_off();
}

int main(void) {
    meter_report(0);
    meter_report(2048);
    meter_report(4095);
    meter_report(5000);
    print("not reached\n");
    return 0;
}
