#include "support.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "../../cli/text.h"

void complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line_from(stderr, "axeb-bench: ", format, values);
    va_end(values);
}

void die(int exit_code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line_from(stderr, "axeb-bench: ", format, values);
    va_end(values);
    exit(exit_code);
}

/* Large blocks then cost far fewer page faults, where the system takes the advice. */
static void advise_huge_pages(char *block, size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    size_t skipped = HUGE_PAGE - (uintptr_t)block % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(block + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *allocate(size_t bytes) {
    void *block = calloc(1, bytes ? bytes : 1);
    if (!block)
        die(EXIT_MACHINE, "out of host memory for %zu bytes", bytes);
    advise_huge_pages(block, bytes);
    return block;
}

double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}
