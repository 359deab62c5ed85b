#include "watcher.h"

#include <unistd.h>

#include "interrupt.h"
#include "progress.h"

/* The line must not run over a matrix that is being typed or shown. */
static bool uses_terminal(const cli *c, axeb_stage stage) {
    if (stage == AXEB_WRITING)
        return c->report == stderr && isatty(STDOUT_FILENO);
    for (int k = 0; stage == AXEB_READING && k < c->operand_count; k++)
        if (is_standard_input(c->operands[k]))
            return isatty(STDIN_FILENO);
    return false;
}

static int hear(void *user, const axeb_progress *p) {
    cli *c = user;
    c->heard.stage = p->stage, c->heard.column = p->column;
    if (!uses_terminal(c, p->stage))
        progress_note(p);
    if (c->listener.hear)
        c->listener.hear(c->listener.user, p);
    return interrupt_signal() && !(p->stage == AXEB_WRITING && c->finishes_writing);
}

void watcher_start(cli *c) {
    interrupt_catch();
    if (!c->quiet)
        progress_open();
    (void)axeb_set_watcher(c->context, hear, c);
}

void watcher_finish(void) {
    progress_close();
    interrupt_pass_on();
}
