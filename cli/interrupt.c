#include "interrupt.h"

#include <signal.h>
#include <stdatomic.h>

#include "cli.h"

/* timeout(1) signals its child and then the whole group, which is meant as one. */
enum { SAME_SIGNAL_MS = 200 };

/* Any thread may take the signal. */
static atomic_int caught;
static atomic_llong first_ms;

static void end_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

static void note(int number) {
    long long none = 0, now = (long long)(1000 * seconds_now());
    if (atomic_compare_exchange_strong(&first_ms, &none, now))
        caught = number;
    else if (now - first_ms > SAME_SIGNAL_MS)
        end_by(number);
}

/* A signal that the parent chose to ignore stays ignored, as for a script's background job. */
static void catch_unless_ignored(int number) {
    struct sigaction before, action = {.sa_handler = note, .sa_flags = SA_RESTART};
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

void interrupt_catch(void) {
    catch_unless_ignored(SIGINT);
    catch_unless_ignored(SIGTERM);
}

int interrupt_signal(void) {
    return caught;
}

void interrupt_adopt(int number) {
    caught = number;
}

void interrupt_pass_on(void) {
    if (caught)
        end_by(caught);
}
