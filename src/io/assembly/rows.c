#include "rows.h"

axeb_status spares_take(axeb_data *d, spares *s, int parts) {
    enum { APART = 16 }; /* so that no two threads write to one cache line */
    int64_t total = 0;
    for (int k = 0; k < parts; k++)
        total += s->needs[k] + APART;
    TRY(TAKE(&d->arena, s->of[0].columns, total));
    TRY(TAKE(&d->arena, s->of[0].values, total * d->width));
    for (int k = 1; k < parts; k++) {
        int64_t room = s->needs[k - 1] + APART;
        s->of[k] = (entries){s->of[k - 1].columns + room, s->of[k - 1].values + room * d->width};
    }
    return AXEB_OK;
}

void spares_drop(axeb_data *d, const spares *s) {
    entries_drop(d, s->of[0]);
}

static int64_t first_run_from(const int64_t *starts, int64_t count, int64_t position) {
    int64_t low = 0, high = count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (starts[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

span share_of_runs(const int64_t *starts, int64_t count, int parts, int part) {
    span s = crew_share(starts[count], parts, part);
    return (span){first_run_from(starts, count, s.begin),
                  part == parts - 1 ? count : first_run_from(starts, count, s.end)};
}
