/* The passes of GMRES over its basis. Each goes through the rows in chunks, so that the one vector
 * that meets every column stays in the nearest cache. */
#include <string.h>

#include "cpu.h"
#include "inner.h"

enum { CHUNK_BYTES = 16384 };

typedef struct basis_job {
    const basis *b;
    const period *period;
    kernel *combine;
    const char *w, *z;
    char *y;
    int64_t size, shares;
} basis_job;

static basis_job job_for(const queue *q, const basis *b, const step *s, const void *w) {
    return (basis_job){b, &s->state->period, loops_for(q, b->type).combine, w,
                       .size = (int64_t)type_size(b->type)};
}

static char *column(const basis_job *j, void *columns, int64_t k) {
    return (char *)columns + k * j->b->stride * j->size;
}

static span next_chunk(const basis_job *j, int64_t begin, int64_t end) {
    return (span){begin, smaller(begin + CHUNK_BYTES / j->size, end)};
}

static void copy_rows(const basis_job *j, char *to, const char *from, span rows) {
    memcpy(to + rows.begin * j->size, from + rows.begin * j->size,
           (size_t)(span_length(rows) * j->size));
}

static void project_chunk(const basis_job *j, span rows, scalar *dots) {
    int32_t vectors = j->period->vectors;
    tally found = {0};
    for (int32_t k = 0; k < larger(vectors, 1); k++) {
        const void *partner = k < vectors ? column(j, j->b->v, k) : NULL;
        found.sums = (sums){0};
        j->combine(&(combine_job){(void *)j->w, j->w, .partner = partner, .summed = true}, rows,
                   &found);
        if (partner)
            dots[k] = scalar_plus(dots[k], found.sums.dot);
    }
    dots[vectors].re += found.sums.square;
    if (j->z)
        copy_rows(j, column(j, j->b->z, vectors - 1), j->z, rows);
}

static void project_shares(const void *job, span shares, tally *found) {
    (void)found;
    const basis_job *j = job;
    int64_t count = j->period->vectors + 1, length = j->b->length;
    for (int64_t share = shares.begin; share < shares.end; share++) {
        scalar *dots = j->b->partial + share * count;
        memset(dots, 0, (size_t)count * sizeof *dots);
        int64_t end = length * (share + 1) / j->shares;
        for (span rows = next_chunk(j, length * share / j->shares, end); rows.begin < end;
             rows = next_chunk(j, rows.end, end))
            project_chunk(j, rows, dots);
    }
}

static int64_t work_of(const basis *b, int64_t columns) {
    return b->length * larger(columns, ELEMENT_WORK);
}

axeb_status cpu_project(queue *q, const basis *b, const void *w, const void *z, const step *s) {
    if (gate_is_shut(s->gate))
        return AXEB_OK;
    basis_job job = job_for(q, b, s, w);
    int64_t count = job.period->vectors + 1, work = work_of(b, count);
    job.z = z, job.shares = smaller(team_size(q, work), b->shares);
    team_share(q, job.shares, work, project_shares, &job);
    for (int64_t k = 0; k < count; k++) {
        scalar sum = {0};
        for (int64_t share = 0; share < job.shares; share++)
            sum = scalar_plus(sum, b->partial[share * count + k]);
        b->scalars.weights[k] = sum;
    }
    arnoldi_advance(b->scalars, s->state, s->event);
    return AXEB_OK;
}

/* Term -1 is w, and those beyond the last are zero. */
static scalar term(const basis_job *j, int32_t k, const void **vector) {
    if (k >= j->period->terms)
        return (scalar){0};
    *vector = k < 0 ? j->w : column(j, j->w ? j->b->v : j->b->z, k);
    return scalar_scaled(k < 0 ? (scalar){1, 0} : j->b->scalars.weights[k], j->period->factor);
}

static void expand_rows(const void *job, span all, tally *found) {
    const basis_job *j = job;
    char *sum = j->w ? column(j, j->b->v, j->period->terms) : j->y;
    for (span rows = next_chunk(j, all.begin, all.end); rows.begin < all.end;
         rows = next_chunk(j, rows.end, all.end)) {
        memset(sum + rows.begin * j->size, 0, (size_t)(span_length(rows) * j->size));
        for (int32_t k = j->w ? -1 : 0; k < j->period->terms; k += 2) {
            combine_job two = {.y = sum, .x = sum};
            two.a = term(j, k, &two.u), two.b = term(j, k + 1, &two.w);
            j->combine(&two, rows, found);
        }
        if (j->w)
            copy_rows(j, j->y, sum, rows);
    }
}

axeb_status cpu_expand(queue *q, const basis *b, const void *w, void *y, const step *s) {
    basis_job job = job_for(q, b, s, w);
    job.y = y;
    if (!gate_is_shut(s->gate))
        team_share(q, b->length, work_of(b, job.period->terms + 1), expand_rows, &job);
    return AXEB_OK;
}
