#include "pivots.h"

#include <stdio.h>

/* How many of the rows above this one are on this rank. */
static int64_t held_above(const call *c, const operand *a, int64_t row) {
    axeb_axis above = a->rows;
    above.length = row;
    return axeb_local_length(above, c->blacs.rows, c->blacs.row);
}

/* Like ScaLAPACK, every process row writes each block's pivots after those that it has, where its
 * own next block overwrites them. p?laswp needs what remains of the last block. */
void spread_pivots(const call *c, const operand *a, const int *pivots, int count, int *ipiv) {
    int *next = ipiv;
    for (int k = 0; k < count; k++) {
        if (k == 0 || (a->row + k) % a->rows.block == 0)
            next = ipiv + held_above(c, a, a->row + k);
        *next++ = (int)a->row + pivots[k];
    }
}

static bool refuse(call *c, const operand *a, int k, const char *flaw) {
    char cause[160];
    snprintf(cause, sizeof cause, "IPIV's entry for row %d %s", (int)a->row + k + 1, flaw);
    call_fail(c, AXEB_BAD_ARGUMENT, cause);
    return false;
}

bool collect_pivots(call *c, const operand *a, const int *ipiv, int *pivots) {
    /* The maximum of the complements gives the least, to compare the process columns. */
    int *complements = pivots + a->m;
    const int *next = ipiv + held_above(c, a, a->row);
    for (int k = 0; k < a->m; k++) {
        bool is_held = axeb_owner(a->rows, c->blacs.rows, a->row + k) == c->blacs.row;
        pivots[k] = is_held ? *next++ : INT_MIN;
        complements[k] = is_held ? ~pivots[k] : INT_MIN;
    }
    call_reduce(c, pivots, a->m, MPI_INT, MPI_MAX);
    call_reduce(c, complements, a->m, MPI_INT, MPI_MAX);

    for (int k = 0; k < a->m; k++) {
        if (pivots[k] != ~complements[k])
            return refuse(c, a, k, "differs between process columns");
        if (pivots[k] <= a->row || pivots[k] > a->row + a->m)
            return refuse(c, a, k, "names no row of the submatrix");
        pivots[k] -= (int)a->row;
    }
    return true;
}
