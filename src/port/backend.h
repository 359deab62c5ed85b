/* The interface that algorithms are written against, and that each back end implements.
 *
 * Arrays are in the back end's memory unless marked "host". An entry may return before its work
 * has run, except one with a host result. Results depend on nothing but the input, the device and
 * its thread count. Any length may be zero.
 */
#ifndef AXEB_BACKEND_H
#define AXEB_BACKEND_H

#include "adjustment.h"
#include "arena.h"
#include "arnoldi.h"
#include "traits.h"

typedef struct backend backend;
typedef struct dense_backend dense_backend;

/* Work on one device, run in order. A back end's own state follows this in memory. */
typedef struct queue {
    const struct backend *backend;
    char name[16];
    struct message *message;
    heap *host;
    heap *memory; /* the same heap on a CPU */
    void *stream; /* GPU: the caller's */
    int threads;  /* CPU: how many to use, or 0 for all */

    bool exports_memory; /* GPU: other processes may map what is allocated now */
} queue;

static inline bool is_on_gpu(const queue *q) {
    return q->memory != q->host;
}

/* Work to do while messages travel. It is queued on the lane that it is given. */
typedef struct meanwhile {
    axeb_status (*run)(void *argument, queue *lane); /* NULL for none */
    void *argument;
} meanwhile;

#define NOTHING_MEANWHILE ((meanwhile){0})

typedef void host_task(void *job, int part);

/* A row or position that does not exist. It is larger than any that does. */
#define NOWHERE INT64_MAX

/* The first fault of each kind in a caller's pattern, or NOWHERE. */
typedef struct pattern_faults {
    int64_t bad_offset; /* a k with offsets[k] below offsets[k - 1], or wrong at either end */
    int64_t bad_column; /* a position whose column is out of range */
    int64_t unsorted;   /* a row whose columns do not ascend strictly */
    int64_t gap;        /* a row without a diagonal entry */
} pattern_faults;

/* Entry p of a sorted matrix is the sum, in order, of the caller's entries sources[runs[p]] to
 * sources[runs[p + 1] - 1]. */
typedef struct merge {
    int64_t *runs, *sources;
} merge;

/* The first row with each kind of fault in a factor's values, or NOWHERE. */
typedef struct value_faults {
    int64_t zero_pivot;
    int64_t overflow; /* an entry, as it is stored, is not finite */
    bool underflow;   /* some entry of any row is_below_single() */
} value_faults;

/* Which triangles to solve with: one axeb_triangle, or a unit lower and then an upper one. */
typedef enum sweep_kind {
    SWEEP_LOWER = AXEB_LOWER,
    SWEEP_UPPER = AXEB_UPPER,
    SWEEP_UNIT_LOWER = AXEB_UNIT_LOWER,
    SWEEP_UNIT_UPPER = AXEB_UNIT_UPPER,
    SWEEP_BOTH
} sweep_kind;

/* Triangles packed for solving, in a row order of the back end's choice. */
typedef struct sweeps sweeps;

/* A matrix packed for products in such an order. */
typedef struct product product;

/* A rank's product comes in two parts. The rim has every row that multiplies a ghost, and perhaps
 * others. */
typedef enum region { ALL_ROWS, INTERIOR, RIM } region;

/* Of `all` items, among which the interior's come first. */
static inline span region_of(region which, int64_t interior, int64_t all) {
    span items = {which == RIM ? interior : 0, which == INTERIOR ? interior : all};
    return items;
}

/* What the steps of a Krylov iteration share. */
typedef struct step {
    recurrence *state;
    const int32_t *gate; /* the step does nothing if this is not zero when its turn comes */
    enum event event;    /* ends with recurrence_advance(state, event, the sums over y) */
    const void *partner; /* of the dot product; may be NULL, x or y */
    region rows;         /* those that a product writes and sums */
} step;

/* y = x + a u + b w, with a and b from the state. A term whose coefficient is zero is not read.
 * y may be any of the others; with y = x and no terms, it only sums. */
typedef struct combination {
    axeb_type type;
    int64_t length;
    void *y;
    const void *x, *u, *w;
    coefficient a, b;
    void *iterates[2]; /* if y is NULL: x = iterates[state->current], y = iterates[state->next] */

    /* One of two more things may be done in the same pass. Unless d is NULL, z = d y, element by
     * element, which is then the step's partner. */
    const void *d;
    void *z;
    /* Unless this is ZERO, there is no w and no event, and with u as it was before,
     * iterates[state->current] = iterates[state->previous] + owed u. */
    coefficient owed;
} combination;

/* The vectors of a period of GMRES. */
typedef struct basis {
    axeb_type type;
    int64_t length, stride;
    void *v, *z; /* Z has scalars.restart columns, and V one more */
    arnoldi scalars;
    int32_t shares;  /* the most parts that a dot product may be cut into */
    scalar *partial; /* room for those of restart + 1 dot products */
} basis;

struct backend {
    const dense_backend *dense;

    /* ---- The queue ---- */

    void (*close)(queue *q);
    /* Bracket each public call, to make the queue's device current and then restore the old one. */
    axeb_status (*enter)(queue *q);
    void (*leave)(queue *q);
    /* Fails while the stream is being captured into a graph. NULL where there are no graphs. */
    axeb_status (*refuse_capture)(queue *q);
    axeb_status (*wait)(queue *q);
    /* Waits, and gives freed memory back to the system. NULL where none is kept. */
    axeb_status (*trim)(queue *q);
    /* Either side may be host memory, which is free for other use on return. */
    axeb_status (*copy)(queue *q, void *to, const void *from, size_t bytes);
    axeb_status (*zero)(queue *q, void *to, size_t bytes);

    /* ---- Vectors ---- */

    axeb_status (*norm)(queue *q, axeb_type type, int64_t length, const void *x, double *host_norm);
    /* The first position that is not finite, or NOWHERE. */
    axeb_status (*find_non_finite)(queue *q, axeb_type type, int64_t length, const void *x,
                                   int64_t *host_position);
    /* y[k] = scale x[order[k]], and y[order[k]] += x[k]. A NULL order is the identity. */
    axeb_status (*gather)(queue *q, axeb_type type, int64_t length, const int32_t *order,
                          double scale, const void *x, void *y);
    axeb_status (*scatter_add)(queue *q, axeb_type type, int64_t length, const int32_t *order,
                               const void *x, void *y);
    /* y = x, of another type. A complex x needs a complex y. */
    axeb_status (*convert)(queue *q, int64_t length, axeb_type x_type, const void *x,
                           axeb_type y_type, void *y);
    /* x[k] = random_unit(seed, k) - 1/2 */
    axeb_status (*randomize)(queue *q, axeb_type type, int64_t length, uint64_t seed, void *x);
    /* y[k] = d[k] x[order[k]]. With a NULL order, y may be x. */
    axeb_status (*scale)(queue *q, axeb_type type, int64_t length, const void *d,
                         const int32_t *order, const void *x, void *y, const int32_t *gate);
    /* indices[k] = table[indices[k]] */
    axeb_status (*look_up)(queue *q, int64_t count, const int32_t *table, int32_t *indices);
    axeb_status (*combine)(queue *q, const combination *c, const step *s);
    /* weights = [V w]^H w, over the period's `vectors` columns, and then arnoldi_advance(). Unless
     * z is NULL, it becomes the column of Z that belongs to the last of those. */
    axeb_status (*project)(queue *q, const basis *b, const void *w, const void *z, const step *s);
    /* y = factor (w + V weights), over the period's `terms` columns, and the next column = y.
     * y may be w. If w is NULL, only y = factor Z weights. */
    axeb_status (*expand)(queue *q, const basis *b, const void *w, void *y, const step *s);

    /* ---- Sparse matrices ---- */

    /* Fills a's offsets, columns and `lower` from the pattern of `source`, reading nothing out of
     * bounds however wrong it is. After a bad offset the other faults mean nothing; `gap` and
     * `lower` hold only for a sorted pattern. A column is bad if it has no number. The arrays of
     * `source` may be a's own. */
    axeb_status (*import_pattern)(queue *q, const axeb_csr *source, numbering columns, csr *a,
                                  pattern_faults *host_faults);
    /* Sorts a's valid pattern in place and merges duplicates, lowering a->nnz and setting `lower`.
     * m->sources has the old nnz elements, and m->runs one more. */
    axeb_status (*sort_pattern)(queue *q, csr *a, const merge *m, int64_t *host_gap);
    axeb_status (*merge_values)(queue *q, const csr *a, const merge *m, const void *from, void *to);
    /* y = alpha A x + beta y; y is not read if beta is zero. */
    axeb_status (*multiply)(queue *q, const csr *a, scalar alpha, const void *x, scalar beta,
                            void *y);
    /* r[i] = row_residual(i), from residual.h. r is neither b nor x. */
    axeb_status (*residual)(queue *q, const csr *a, const void *b, const void *x, void *r);
    /* d[i] = 1 / a[i][i], for a pattern without a gap. */
    axeb_status (*invert_diagonal)(queue *q, const csr *a, void *d, value_faults *host_faults);

    axeb_status (*survey)(queue *q, const csr *a, traits *host_traits);
    /* Gives each row of square `a` the lowest colour that none of its lower columns has, and orders
     * the rows by colour, stably. */
    axeb_status (*order_by_colour)(queue *q, const csr *a, int32_t *order);
    /* Fills the offsets, sorted columns and values of `to` with op(B), where `a` is square and
     * B(k, l) = a(order[k], order[l]). A NULL order is the identity. */
    axeb_status (*rearrange)(queue *q, const csr *a, const int32_t *order, axeb_op op,
                             const csr *to);

    /* Lists, in any order, the source_column() of each entry that is not `own`. With a NULL list
     * it only counts. */
    axeb_status (*list_foreign)(queue *q, const axeb_csr *source, span own, int64_t *list,
                                int64_t *host_count);
    /* Finds the excerpt's offsets, which begin at `start`. Both numberings have the same `own`. */
    axeb_status (*measure_excerpt)(queue *q, const excerpt *e, int64_t start, int64_t *offsets);
    /* Fills the columns and values of `to`, which has those offsets. */
    axeb_status (*copy_excerpt)(queue *q, const excerpt *e, const csr *to);

    /* Packs `a`, which is square but for its ghosts, with rows and own columns renumbered: position
     * k is row order[k]. The order may be NULL, and with ghosts it is that or a sweeps_order().
     * Both outlive the product, which is made anew when the values change. */
    axeb_status (*product_create)(queue *q, const csr *a, const int32_t *order, product **out);
    /* y = A x, in that order. x begins with its ghosts, which the interior does not read. */
    axeb_status (*product_step)(queue *q, const product *p, const void *x, void *y, const step *s);
    void (*product_destroy)(product *p);

    /* ---- Triangles ---- */

    /* Of the lower triangle of square `a`. NULL where their number costs the sweeps little. */
    axeb_status (*count_levels)(queue *q, const csr *a, int32_t *host_levels);
    /* Analyses square `a`, which outlives the result. Only unit triangles may have a gap. */
    axeb_status (*sweeps_create)(queue *q, const csr *a, sweep_kind kind, sweeps **out);
    /* Position k holds row order[k]. NULL is the identity. */
    const int32_t *(*sweeps_order)(const sweeps *s);
    /* Replaces each of some rows by its position in that order. */
    axeb_status (*sweeps_place)(queue *q, const sweeps *s, int64_t count, int32_t *rows);
    /* ILU(0) in place, on values in a's pattern and type. Needs SWEEP_BOTH. A zero pivot does not
     * stop it: sweeps_load() finds the first. */
    axeb_status (*eliminate)(queue *q, const sweeps *s, adjustment how, void *values);
    /* Packs values that are in a's pattern and type, and may be called again. `narrow` rounds what
     * lies off the diagonal to single precision. A row is divided by its pivot first, and the
     * pivot's inverse kept in a's type, so that the scale of the matrix does not matter. */
    axeb_status (*sweeps_load)(queue *q, sweeps *s, const void *values, bool narrow,
                               value_faults *host_faults);
    /* Solves in the arithmetic of a's type. The vectors are in sweeps_order() if `ordered`, and in
     * a's otherwise. x may be b. The gate may be NULL, and must be unless they are ordered.
     * a's arrays may have been freed. */
    axeb_status (*sweeps_solve)(queue *q, sweeps *s, const void *b, void *x, bool ordered,
                                const int32_t *gate);
    void (*sweeps_destroy)(sweeps *s);

    /* ---- Host work of other layers. NULL on a GPU. ---- */

    /* How many threads are worth using for `work`, counted in entries touched. */
    int (*count_threads)(const queue *q, int64_t work);
    /* Calls run(job, k) for each k below `parts`, in any order or at once, and waits for all. */
    void (*run_parts)(queue *q, int parts, host_task *run, void *job);
};

/* What a back end offers before it has a queue. The CUDA library exports one. */
typedef struct driver {
    const char *version; /* AXEB_VERSION when it was built */
    axeb_status (*describe)(int ordinal, axeb_device_info *info, message *m);
    /* The device that holds this address, or -1 for host memory. NULL on a CPU. */
    int (*locate)(const void *address);
    /* The calling thread's device. NULL on a CPU. */
    int (*current)(void);
    /* How many devices there are, which is 0 if none can be used. NULL on a CPU. */
    int (*count)(void);
    /* Waits for all work on every device that the process has started. NULL on a CPU. */
    axeb_status (*finish)(message *m);
    /* `shared` gives the message, the two heaps and the stream. A GPU makes memory->allocator draw
     * on *callers if that has functions at the time of each allocation, and on its own pool if not.
     */
    axeb_status (*open)(int ordinal, const queue *shared, const axeb_allocator *callers,
                        queue **out);
} driver;

extern const driver cpu_driver;

#endif
