/* The dense problems. They are as large as memory, so the CPU's threads fill them. */
#include "backend.h"
#include "generate.h"
#include "random.h"

enum { SEED = 1 };

/* Entry (i, j) is number i + j * rows of a counter-based sequence. */
static axeb_status fill_run(axeb_data *part, int64_t local, int64_t length, int64_t number) {
    return part->cpu->backend->randomize(part->cpu, AXEB_DOUBLE, length,
                                         random_skip(SEED, (uint64_t)number), part->dense + local);
}

axeb_status generate_random(axeb_data *part, const portion *p) {
    if (part->rows == p->rows.length && part->cols == p->cols.length)
        return fill_run(part, 0, part->rows * part->cols, 0);
    for (int64_t col = 0; col < part->cols; col++) {
        int64_t j = cyclic_global(p->cols, p->place.col, col);
        for (int64_t row = 0, run = 0; row < part->rows; row += run) {
            int64_t i = cyclic_global(p->rows, p->place.row, row);
            run = smaller(cyclic_run(p->rows, i), part->rows - row);
            TRY(fill_run(part, row + col * part->rows, run, i + j * p->rows.length));
        }
    }
    return AXEB_OK;
}

axeb_status generate_flipped(axeb_data *part, const portion *p) {
    int64_t n = p->rows.length;
    TRY(part->cpu->backend->zero(part->cpu, part->dense,
                                 (size_t)(part->rows * part->cols) * sizeof *part->dense));
    for (int64_t col = 0; col < part->cols; col++) {
        int64_t middle = n - 1 - cyclic_global(p->cols, p->place.col, col);
        for (int64_t i = larger(middle - 1, 0); i <= middle + 1 && i < n; i++)
            if (cyclic_owner(p->rows, i) == p->place.row)
                part->dense[cyclic_local(p->rows, p->place.row, i) + col * part->rows] =
                    i == middle ? 2 : -1;
    }
    return AXEB_OK;
}
