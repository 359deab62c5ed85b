/* The dense half of the back-end interface. The conventions of backend.h hold here too, and any
 * view may be empty. No entry allocates from a heap or makes the host wait, unless it says so. */
#ifndef AXEB_DENSE_BACKEND_H
#define AXEB_DENSE_BACKEND_H

#include "backend.h"
#include "gram.h"
#include "norm.h"
#include "triangular.h"

/* Queues whose work may run at the same time, from the most pressing to the least. */
enum { URGENT, BULK, IDLE, LANES };

typedef axeb_status lane_work(void *argument, queue *const lanes[LANES]);

/* For each k in `steps`, in turn, row k changes places with row with[k]. Both count from 0 in some
 * whole matrix, whose row `origin` is the first of the view at hand. */
typedef struct swaps {
    int32_t *with; /* NULL for none */
    span steps;
    int64_t origin;
} swaps;

/* How a back end likes to take the next step of an LU. */
typedef struct lu_plan {
    int64_t panel_width;
    int64_t first_width;   /* if not 0, widths double from this: nothing overlaps the first panel */
    int64_t strip_width;   /* the most that factor_strip() takes at this height or less */
    bool panel_bound;      /* the panel takes longer than the update, so the device has time left */
    bool no_look_ahead;    /* the update is over sooner than another lane could take it */
    bool transposing_pays; /* swaps cost less if what lies beyond the panel is stored transposed */
    bool narrowing_pays;   /* factors in single precision save more time than refinement takes */
    bool splitting_pays;   /* and overlap_splitting() then saves more */
    int64_t wide_columns;  /* so many in double precision can be solved for with single factors */
} lu_plan;

/* Memory that is lent for a while. It aligns as the heap's blocks do. */
typedef struct loan {
    void *address;
    int64_t bytes;
} loan;

/* How a back end likes to take the next step of a QR. */
typedef struct qr_plan {
    int64_t panel_width; /* so many reflectors are applied at once */
    int64_t gram_width;  /* of strips that try Gram passes, up to widest_gram(); 0 if none should */
    int64_t strip_width; /* the most that reflect_strip() takes */
    bool panel_bound, no_look_ahead; /* as in lu_plan */
    bool reflects_singly; /* so few columns do not repay a T, and go to reflect_singly() */
} qr_plan;

/* op(a), as a factor of a product. */
typedef struct multiplicand {
    view a;
    axeb_op op;
} multiplicand;

static inline multiplicand as_it_is(view a) {
    multiplicand m = {a, AXEB_PLAIN};
    return m;
}

static inline multiplicand adjoint_of(view a) {
    multiplicand m = {a, AXEB_CONJUGATE_TRANSPOSE};
    return m;
}

/* The first two do not read their target. */
typedef enum assignment { BECOMES, BECOMES_MINUS, GAINS, LOSES } assignment;

/* Where the entries of one part of a matrix come from. */
typedef enum origin { KEPT, COPIED, ZEROS, ONES } origin;

typedef struct origins {
    origin below, diagonal, above;
} origins;

#define ALL_COPIED ((origins){COPIED, COPIED, COPIED})
#define ALL_ZEROS ((origins){ZEROS, ZEROS, ZEROS})
#define NO_SOURCE ((multiplicand){0})

/* Entry (i, j) of a selection is entry (rows[i], cols[j]) of `a`. A NULL list counts 0, 1, ... */
typedef struct selection {
    view a;
    const int32_t *rows, *cols;
} selection;

/* A factor for each row and each column. NULL stands for ones. */
typedef struct scaling {
    const double *rows, *cols;
} scaling;

/* Vectors x, and what they leave of some right-hand sides: r = b - A x. */
typedef struct iterate {
    view x, r;
} iterate;

typedef enum oddity { NOT_FINITE, EXACTLY_ZERO } oddity;

/* Places where an LU or a solve found something amiss, or -1. */
typedef struct lu_findings {
    int64_t non_finite_a, non_finite_b;
    int64_t bad_pivot; /* a pivot of the caller's that names no row */
    int64_t zero_pivot;
    int64_t overflow; /* in the result */
} lu_findings;

PORTABLE int lu_info(lu_findings found) {
    if (found.non_finite_a >= 0 || found.non_finite_b >= 0)
        return AXEB_INFO_NON_FINITE;
    return found.bad_pivot >= 0 ? AXEB_INFO_BAD_PIVOT : (int)(found.zero_pivot + 1);
}

/* Of the moduli in one row or column. A NaN among them makes `sum` NaN. */
typedef struct line_measure {
    double sum, largest;
    int64_t place; /* of the first that is largest */
    struct squares squares;
} line_measure;

typedef struct device_id {
    char bytes[16];
} device_id;

enum { MOST_MARKS = 16 };

struct dense_backend {
    /* Loads BLAS, and makes what else the entries below need. A repeated call costs little. */
    axeb_status (*prepare)(queue *q);
    /* The bytes that could be allocated now. NULL on a CPU. */
    axeb_status (*free_memory)(queue *q, int64_t *host_bytes);
    /* These two are NULL on a GPU. The second runs work that calls BLAS itself, and holds BLAS to
     * one thread meanwhile. */
    int (*count_threads)(const queue *q);
    axeb_status (*with_serial_blas)(axeb_status (*work)(void *), void *argument);

    /* ---- Lanes ---- */

    /* Calls `work`, whose lanes start after what is on q. What comes next on q follows them all,
     * even if `work` fails. Lanes take wait(), plan(), factor_strip(), update() and swap_rows(). A
     * GPU's lanes also take copies, marks and is_done(), and but for the idle one, products.
     * One lane at a time may take product_step(). */
    axeb_status (*overlap)(queue *q, lane_work *work, void *argument);
    /* The same for LU, but products in single precision may be formed from FP16 halves in `room`.
     * They keep about 22 bits where L is under 64 and U under 65504, and are not finite beyond
     * that. NULL where no plan has `splitting_pays`. */
    axeb_status (*overlap_splitting)(queue *q, loan room, lane_work *work, void *argument);
    /* What is queued on `later` from now on waits for what has been queued on `earlier`. */
    axeb_status (*follow)(queue *later, queue *earlier);

    /* ---- Copies ---- */

    /* Views of one type and shape that do not overlap. One may be in pinned host memory, which is
     * in use until the copy has run. */
    axeb_status (*copy)(queue *q, view to, view from);
    /* Copies the first rows x cols entries of a selection to another, which names none twice. */
    axeb_status (*copy_selected)(queue *q, selection to, selection from, int64_t rows,
                                 int64_t cols);
    /* These six are NULL where the back end's memory is the host's. */
    axeb_allocator (*pinned_allocator)(queue *q);
    bool (*is_pinned)(queue *q, const void *host_address);
    axeb_status (*mark)(queue *q, int which);
    /* The host waits for what was queued before that mark was last set, if it ever was. */
    axeb_status (*wait_for_mark)(queue *q, int which);
    /* Whether wait() would return at once. */
    axeb_status (*is_done)(queue *q, bool *done);
    /* A name that no other GPU has, whatever its ordinal in this process. */
    axeb_status (*identify)(queue *q, device_id *id);

    /* ---- LU ---- */

    /* For a trailing matrix of this size. It depends on the device and its thread count alone. */
    lu_plan (*plan)(const queue *q, axeb_type type, int64_t rows, int64_t cols);
    /* Factors the columns `strip` of a panel whose first row holds the strip's first pivot, as
     * LAPACK's getf2 does; the strip is no wider than tall. It sets s.with over s.steps, which
     * begin at s.origin, and makes those swaps in every column of the panel. */
    axeb_status (*factor_strip)(queue *q, view panel, span strip, swaps s);
    /* With factored columns l = [L1; L2], and b = [B1; B2] of the same height: makes the swaps in
     * b, then B1 = L1^-1 B1 for the unit lower L1, then B2 -= L2 B1. */
    axeb_status (*update)(queue *q, view l, view b, swaps s);
    /* Any row of `a` may be named. `backward` takes the steps from last to first. */
    axeb_status (*swap_rows)(queue *q, view a, swaps s, bool backward);
    /* These two are for the bulk lane, and NULL where no plan has `transposing_pays`. The first
     * exchanges the first `width` rows of a square with its first columns. The second is update(),
     * with swaps and a plan's width, where the last b.cols rows of b are stored transposed. */
    axeb_status (*transpose_border)(queue *q, view square, int64_t width);
    axeb_status (*update_transposed)(queue *q, view l, view b, swaps s);

    /* ---- QR. The queue and all lanes but the idle one take these. ---- */

    /* As plan(), for any sizes from 0 up. No width but gram_width is ever 0. */
    qr_plan (*plan_qr)(const queue *q, axeb_type type, int64_t rows, int64_t cols);
    /* LAPACK's geqr2 for any scale, on a strip no wider than tall. But R goes to square `r`, with
     * zeros below its diagonal, and `a` becomes all of V, with its ones and the zeros above them.
     */
    axeb_status (*reflect_strip)(queue *q, view a, void *tau, view r);
    /* Overwrites the upper triangle of V^H V, of up to widest_gram() columns, with the T that makes
     * I - V T V^H the product of the reflectors. Zeros go below the diagonal. */
    axeb_status (*form_t)(queue *q, view t, const void *tau);
    /* c = op(Q) c as by LAPACK's orm2r, for the reflectors below the diagonal of `qr`, which is no
     * wider than tall. NULL where no plan has `reflects_singly`. */
    axeb_status (*reflect_singly)(queue *q, multiplicand qr, const void *tau, view c);

    /* The upper triangle of g = a^H a, for up to widest_gram() columns; the rest of g may change.
     * However tall `a` is, the error is that of a sum of a few dozen terms. */
    axeb_status (*gram)(queue *q, view a, view g);
    /* Overwrites that triangle with its Cholesky factor as gram.h says, with zeros below. Waits. */
    axeb_status (*factor_gram)(queue *q, view g, gram_verdict *host_verdict);
    /* The reflectors of a strip whose Cholesky factor, in g, was at least FAIR, from its top:
     * top - S g = L U, where S(k) is -1 or 1, against the sign of the real part of step k's entry.
     * `top` becomes L with its ones and zeros, g becomes U, r = S g, and tau(k) = -U(k, k) / r(k,
     * k). If `ends` the strip has no more rows, and a real one's last step is no reflection: tau is
     * 0, and S has the entry's sign. */
    axeb_status (*rebuild_reflectors)(queue *q, view top, view g, bool ends, void *tau, view r);

    /* a = a u^-1, as stably as by substitution if gram.h let u pass; and a = a u. Only the upper
     * triangle of square u is read. A divisor has up to widest_gram() columns. */
    axeb_status (*divide_by_upper)(queue *q, view a, view u);
    axeb_status (*multiply_by_upper)(queue *q, view a, view u);
    /* c becomes, gains or loses the product a b, which may have no terms. c overlaps neither. */
    axeb_status (*multiply)(queue *q, view c, assignment how, multiplicand a, multiplicand b);
    /* Rewrites `to`, of any shape. Copied entries are those of op(from.a), which has that shape and
     * does not overlap it; without any, `from` is not read. */
    axeb_status (*compose)(queue *q, view to, origins parts, multiplicand from);

    /* ---- Solves ---- */

    /* b = op(T)^-1 b, for that triangle of square `t`. It has b's type, except as a plan's
     * `wide_columns` allows; b may then be only as accurate as in single precision. */
    axeb_status (*solve_triangle)(queue *q, view t, axeb_triangle triangle, axeb_op op, view b);
    /* Divides each entry by its modulus. Zero becomes one. */
    axeb_status (*keep_signs)(queue *q, view a);

    /* ---- Refinement ---- */

    /* to(i, j) = (from(i, j) by.rows[i]) by.cols[j], in double precision. `to` may be `from`, or
     * else apart from it and of either precision. Both are real, or both complex. */
    axeb_status (*rescale)(queue *q, view to, view from, scaling by);
    /* Column by column, subtracts the multiple of `direction` from `target` that leaves the least
     * 2-norm of target.r with its rows weighted. The types are double or complex double, and both x
     * may be empty. */
    axeb_status (*project_out)(queue *q, iterate target, iterate direction, const double *weights);

    /* ---- Inspection ---- */

    /* Sets each to -1. The entries that take one of them then keep the least place they find. */
    axeb_status (*clear_findings)(queue *q, lu_findings *found);
    /* The place of an odd entry (i, j) is i + j * a.rows. */
    axeb_status (*find)(queue *q, view a, oddity what, int64_t *first);
    /* One measure for each column, or for each row. Unless the weights are NULL, entry k of a line
     * counts weights[k] times. */
    axeb_status (*measure)(queue *q, view a, bool by_rows, const double *weights,
                           line_measure *lines);

    /* ---- The caller's pivots, which count from 1 ---- */

    /* Sets s.with over s.steps. A pivot outside 1 to `rows` becomes no swap, and its step is a
     * place for *first_bad. */
    axeb_status (*import_pivots)(queue *q, axeb_pivots from, int64_t rows, swaps s,
                                 int64_t *first_bad);
    axeb_status (*export_pivots)(queue *q, swaps s, axeb_pivots to);
    /* *info = lu_info(*found) */
    axeb_status (*export_info)(queue *q, const lu_findings *found, int *info);
};

/* overlap_splitting() if there is room for it, and otherwise overlap(). */
static inline axeb_status overlap_in(queue *q, loan room, lane_work *work, void *argument) {
    const dense_backend *dense = q->backend->dense;
    return room.bytes > 0 ? dense->overlap_splitting(q, room, work, argument)
                          : dense->overlap(q, work, argument);
}

#endif
