/* Failures: a status travels up the calls, and its cause is left in a message. */
#ifndef AXEB_STATUS_H
#define AXEB_STATUS_H

#include <axeb/axeb.h>
#include <stdbool.h>

typedef struct message {
    char text[1024];
} message;

enum { ACCOUNT_BYTES = 4096 }; /* for what a solve says that it tried */

/* Replaces the text. The arguments may point into it. */
void message_set(message *m, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool is_machine_fault(axeb_status status) {
    return status >= AXEB_OUT_OF_MEMORY;
}

/* Whether the work ended in its midst, so that nothing follows from it about the input. */
static inline bool is_cut_short(axeb_status status) {
    return status == AXEB_STOPPED || is_machine_fault(status);
}

/* Leaves a message and yields the status: return FAIL(m, AXEB_BAD_FILE, "%s is empty", path); */
#define FAIL(m, status, ...) (message_set((m), __VA_ARGS__), (status))

/* Returns from the caller if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        axeb_status tried = (call);                                                                \
        if (tried != AXEB_OK)                                                                      \
            return tried;                                                                          \
    } while (0)

#endif
