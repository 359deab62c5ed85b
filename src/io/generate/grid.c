/* Constant stencils on a square or cubic grid, numbered with x fastest. */
#include <stdlib.h>

#include "generate.h"

typedef struct stencil {
    int dimensions;
    int reach; /* along how many axes a neighbour may differ: 1 for faces, 3 for corners too */
    double lower, centre, upper;
} stencil;

typedef struct step {
    int x, y, z;
    double value;
} step;

enum { MOST_STEPS = 27 };

/* Lists the stencil in the order of its columns. */
static int list_steps(stencil s, step *steps) {
    int count = 0;
    for (int k = 0; k < MOST_STEPS; k++) {
        step to = {k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1, s.centre};
        if (k != MOST_STEPS / 2)
            to.value = k < MOST_STEPS / 2 ? s.lower : s.upper;
        if (abs(to.x) + abs(to.y) + abs(to.z) <= s.reach && (s.dimensions == 3 || to.z == 0))
            steps[count++] = to;
    }
    return count;
}

static bool is_within(int64_t index, int64_t size) {
    return index >= 0 && index < size;
}

static axeb_status fill_grid(axeb_data *d, int64_t n, int64_t first, stencil s) {
    step steps[MOST_STEPS];
    int count = list_steps(s, steps);
    TRY(data_take_sparse(d, count * d->rows));

    int64_t x = first % n, y = first / n % n, z = first / n / n, next = 0;
    for (int64_t i = 0; i < d->rows; i++) {
        for (const step *to = steps; to < steps + count; to++) {
            if (!is_within(x + to->x, n) || !is_within(y + to->y, n) || !is_within(z + to->z, n))
                continue;
            d->columns[next] = (int32_t)(first + i + to->x + n * (to->y + n * to->z));
            d->values[next++] = to->value;
        }
        d->offsets[i + 1] = next;
        if (++x == n)
            x = 0, y++;
        if (y == n)
            y = 0, z++;
    }
    return AXEB_OK;
}

axeb_status generate_poisson5(axeb_data *d, const int64_t *sizes, int64_t first) {
    return fill_grid(d, sizes[0], first, (stencil){2, 1, -1, 4, -1});
}

axeb_status generate_poisson7(axeb_data *d, const int64_t *sizes, int64_t first) {
    return fill_grid(d, sizes[0], first, (stencil){3, 1, -1, 6, -1});
}

axeb_status generate_poisson27(axeb_data *d, const int64_t *sizes, int64_t first) {
    return fill_grid(d, sizes[0], first, (stencil){3, 3, -1, 26, -1});
}

axeb_status generate_convdiff7(axeb_data *d, const int64_t *sizes, int64_t first) {
    return fill_grid(d, sizes[0], first, (stencil){3, 1, -1.5, 7.5, -1});
}
