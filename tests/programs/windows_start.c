/* Stands in for the part of Microsoft's C runtime that is linked into every program. The rest is Wine's. */
int main(int count, char **arguments);
void exit(int status);

/* libgcc's way to probe a large frame is the same. */
#pragma comment(linker, "/alternatename:__chkstk=___chkstk_ms")

int _fltused, _tls_index;

/* C++ exceptions, which Rust's panics are, name the type of their description. */
void *type_info_methods[1] __asm__("??_7type_info@@6B@");

#pragma section(".tls", read, write)
#pragma section(".tls$ZZZ", read, write)
#pragma section(".CRT$XLA", read)
#pragma section(".CRT$XLZ", read)
__declspec(allocate(".tls")) char tls_start;
__declspec(allocate(".tls$ZZZ")) char tls_end;
__declspec(allocate(".CRT$XLA")) void *const before_callbacks = 0;
__declspec(allocate(".CRT$XLZ")) void *const after_callbacks = 0;

const struct {
    const void *start, *end, *index, *callbacks;
    int zeros, characteristics;
} _tls_used = {&tls_start, &tls_end, &_tls_index, &before_callbacks + 1, 0, 0};

/* Rust asks Windows for the arguments. */
void mainCRTStartup(void) { exit(main(0, 0)); }
