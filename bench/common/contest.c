#include "contest.h"

#include <string.h>
#include <time.h>

entrant new_entrant(void *work, int setting, const char *setting_name) {
    entrant e = {work, setting, no_figures(NOT_RUN)};
    e.figures.setting = setting_name;
    return e;
}

void time_entrants(const session *s, trial steps, entrant *entrants, int count, result *r) {
    trial trials[1 + MOST_SETTINGS];
    for (int k = 0; k < count; k++) {
        trials[k] = steps;
        trials[k].user = &entrants[k];
    }
    time_trials(&s->device, trials, count, s->args.repeat);

    for (int k = 0; k < count; k++) {
        entrants[k].figures.outcome = trials[k].outcome;
        entrants[k].figures.ms = trials[k].ms;
        keep_best(k ? &r->peer : &r->ours, entrants[k].figures);
    }
}

void time_entrant(const device *d, trial steps, entrant *e, int repeat) {
    steps.user = e;
    time_trials(d, &steps, 1, repeat);
    e->figures.outcome = steps.outcome;
    e->figures.ms = steps.ms;
}

void let_threads_rest(const device *d) {
    const struct timespec rest = {.tv_nsec = 150000000};
    if (d->threads > 1)
        nanosleep(&rest, NULL);
}

const char *group_of(const output *out, const char *name, axeb_type type) {
    static const char *const groups[] = {[AXEB_FLOAT] = "s",
                                         [AXEB_DOUBLE] = "d",
                                         [AXEB_COMPLEX_FLOAT] = "c",
                                         [AXEB_COMPLEX_DOUBLE] = "z"};
    for (const char *const *own = own_cases(out->suite, &out->session->device); *own; own++)
        if (strcmp(name, *own) == 0)
            return groups[type];
    return "extra";
}

double peak_bytes(axeb_context *context, const device *d) {
    int64_t peak = 0;
    require(context, axeb_memory_use(context, d->space, NULL, &peak));
    return (double)peak;
}

outcome axeb_outcome(const axeb_context *context, axeb_status status) {
    if (status == AXEB_OK)
        return DONE;
    complain("axeb: %s", axeb_message(context));
    return FAILED;
}
