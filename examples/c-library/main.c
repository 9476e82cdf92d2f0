/* A plain C program that uses the library generated from cobs.rs. */
#include <stdio.h>

#include "cobs.h"

static void show(const char *what, const uint8_t *bytes, size_t len) {
    printf("%s:", what);
    for (size_t i = 0; i < len; i++) printf(" %02x", bytes[i]);
    printf("\n");
}

static void receive(uint8_t *frame, size_t len) {
    stp_result_slice_u8_cobs_Error packet = cobs_decode(frame, len);
    if (packet.tag == STP_OK) {
        show("packet", packet.as.ok.ptr, packet.as.ok.len);
    } else {
        printf("refused: %s\n", packet.as.err == cobs_Error_Truncated ? "truncated" : "zero byte");
    }
}

/* With any argument, it breaks a precondition, and the default trap handler stops it. */
int main(int argc, char **argv) {
    const uint8_t packet[] = {0x11, 0x22, 0x00, 0x33};
    uint8_t frame[cobs_MAX_PACKET + 1];
    (void)argv;

    size_t len = cobs_encode(packet, sizeof packet, frame, argc > 1 ? 2 : sizeof frame);
    show("frame", frame, len);
    receive(frame, len);

    cobs_encode(packet, sizeof packet, frame, sizeof frame);
    receive(frame, len - 1);
    return 0;
}
