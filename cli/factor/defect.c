/* A complex number counts as the real block [re -im; im re], so one real product serves all. The
 * right factor and the result need only the first column of each block. */
#include "defect.h"

#include <float.h>
#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "exact_tile.h"
#include "threads.h"

/* A matrix as reals: its own, with the parts of a number one above the other; or whole blocks. */
typedef struct reals {
    const double *values;
    int64_t rows, cols, stride;
    double scale;
    bool in_blocks;
} reals;

/* target - left right, or with the left one transposed. */
typedef struct product {
    reals target, left, right;
    int width;    /* reals in a number */
    bool is_gram; /* the left is transposed, and the target is the identity */
} product;

typedef struct slabs {
    slab x, y;
} slabs;

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int width_of(axeb_dense a) {
    return a.type == AXEB_COMPLEX_DOUBLE ? 2 : 1;
}

static reals stacked(axeb_dense a, double scale) {
    return (reals){a.values, a.rows * width_of(a), a.cols, a.stride * width_of(a), scale, false};
}

static reals in_blocks(axeb_dense a) {
    reals r = stacked(a, 1);
    r.cols *= width_of(a);
    r.in_blocks = width_of(a) == 2;
    return r;
}

/* Copies `count` entries of column j, from row i on, to places that are `step` apart. */
static void read_column(const reals *a, int64_t i, int64_t j, int64_t count, double *to, int step) {
    const double *column = a->values + (a->in_blocks ? j / 2 : j) * a->stride;
    if (a->in_blocks && j % 2 == 1)
        for (int64_t k = 0; k < count; k++)
            to[k * step] = (i + k) % 2 == 1 ? column[i + k - 1] : -column[i + k + 1];
    else
        for (int64_t k = 0; k < count; k++)
            to[k * step] = a->scale * column[i + k];
}

/* What lies beyond the matrix stays as it was. */
static void read_slab(const reals *a, bool transposed, int64_t k, int depth, int64_t first,
                      slab *s) {
    if (transposed)
        for (int j = 0; j < depth; j++)
            read_column(a, first, k + j, smaller(TILE, a->rows - first), s->whole[j], 1);
    else
        for (int j = 0; j < smaller(TILE, a->cols - first); j++)
            read_column(a, k, first + j, depth, &s->whole[0][j], TILE);
}

/* Adds the terms from `first` up to `end`. */
static void multiply(const product *p, int64_t first, int64_t end, slabs *room, tile *t) {
    for (int64_t k = first; k < end; k += DEPTH) {
        int depth = (int)smaller(DEPTH, end - k);
        read_slab(&p->left, !p->is_gram, k, depth, t->row, &room->x);
        read_slab(&p->right, false, k, depth, t->col, &room->y);
        tile_add(t, &room->x, &room->y, depth);
    }
}

/* The terms of one tile, cut into stretches. The two counts are of terms. */
typedef struct long_sum {
    const product *product;
    tile *whole;
    int64_t end, stretch;
    _Atomic int64_t taken, merged;
} long_sum;

static void add_stretches(void *job) {
    long_sum *s = job;
    tile *t = s->whole;
    slabs room = {0};
    for (int64_t first; (first = atomic_fetch_add(&s->taken, s->stretch)) < s->end;) {
        tile part = {t->row, t->col, .rows = t->rows, .cols = t->cols};
        multiply(s->product, first, smaller(first + s->stretch, s->end), &room, &part);
        while (s->merged < first)
            sched_yield();
        tile_merge(t, &part);
        s->merged += s->stretch;
    }
}

static void multiply_together(const product *p, int64_t end, int threads, tile *t) {
    long_sum s = {p, t, end, .stretch = (end / DEPTH / threads + 1) * DEPTH};
    run_on_threads(threads, add_stretches, &s);
}

/* Those above a Gram matrix's diagonal count for their mirror images too. */
static double gram_squares(const tile *t, int width) {
    double sum = 0;
    for (int j = 0; j < t->cols; j++) {
        int64_t diagonal = (t->col + j) * width - t->row;
        for (int i = 0; i < smaller(t->rows, diagonal + width); i++) {
            double difference = ((i == diagonal) - t->coarse[j][i]) - t->rest[j][i];
            sum += (i < diagonal ? 2 : 1) * difference * difference;
        }
    }
    return sum;
}

static double target_squares(const tile *t, const reals *target) {
    double sum = 0, wanted[TILE];
    for (int j = 0; j < t->cols; j++) {
        read_column(target, t->row, t->col + j, t->rows, wanted, 1);
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < t->rows; i++) {
            double difference = (wanted[i] - t->coarse[j][i]) - t->rest[j][i];
            sum += difference * difference;
        }
    }
    return sum;
}

/* The squares of one tile of the difference. Any `helpers` share its sums out. */
static double tile_squares(const product *p, int64_t row, int64_t col, int helpers, slabs *room) {
    if (p->is_gram && row / p->width >= col + TILE)
        return 0;
    tile t = {row, col, .rows = (int)smaller(TILE, p->target.rows - row),
              .cols = (int)smaller(TILE, p->target.cols - col)};
    int64_t end = p->is_gram ? p->right.rows : smaller(p->right.rows, (col + TILE) * p->width);
    if (helpers > 0)
        multiply_together(p, end, helpers, &t);
    else
        multiply(p, 0, end, room, &t);
    return p->is_gram ? gram_squares(&t, p->width) : target_squares(&t, &p->target);
}

enum { BATCH = 4096, SHORTEST_STRETCH = 32 * DEPTH };

/* A run of tiles, which are numbered down the columns. */
typedef struct batch {
    const product *product;
    int helpers;
    int64_t down, first, count;
    _Atomic int64_t taken;
    double squares[BATCH];
} batch;

static void square_tiles(void *job) {
    batch *b = job;
    slabs room = {0};
    for (int64_t k; (k = b->taken++) < b->count;) {
        int64_t row = (b->first + k) % b->down * TILE, col = (b->first + k) / b->down * TILE;
        b->squares[k] = tile_squares(b->product, row, col, b->helpers, &room);
    }
}

/* The threads take a tile each. But a tall Q has few tiles and long sums, so there they share each
 * tile. All is added up in order, so a run can be repeated to the bit. */
static double defect(const product *p, int threads) {
    int64_t down = (p->target.rows + TILE - 1) / TILE;
    int64_t tiles = down * ((p->target.cols + TILE - 1) / TILE);
    int64_t stretches = p->right.rows / SHORTEST_STRETCH;
    int helpers = stretches > tiles ? (int)smaller(threads, stretches) : 0;
    double sum = 0;
    for (int64_t first = 0; first < tiles; first += BATCH) {
        batch b = {p, helpers, down, first, .count = smaller(BATCH, tiles - first)};
        run_on_threads(helpers ? 1 : (int)smaller(threads, b.count), square_tiles, &b);
        for (int64_t k = 0; k < b.count; k++)
            sum += b.squares[k];
    }
    return sqrt(sum);
}

double orthogonality_defect(axeb_dense q, int threads) {
    reals identity = {.rows = q.cols * width_of(q), .cols = q.cols};
    return defect(&(product){identity, in_blocks(q), stacked(q, 1), width_of(q), true}, threads);
}

static double largest_entry(reals a) {
    double largest = 0;
    for (int64_t j = 0; j < a.cols; j++)
#pragma omp simd reduction(max : largest)
        for (int64_t i = 0; i < a.rows; i++) {
            double size = fabs(a.values[i + j * a.stride]);
            largest = size > largest ? size : largest;
        }
    return largest;
}

static double norm(reals a) {
    double sum = 0;
    for (int64_t j = 0; j < a.cols; j++)
#pragma omp simd reduction(+ : sum)
        for (int64_t i = 0; i < a.rows; i++) {
            double value = a.scale * a.values[i + j * a.stride];
            sum += value * value;
        }
    return sqrt(sum);
}

/* The power of two that brings `size` just below 1, or as near as a double can. */
static double scale_for(double size) {
    int exponent = 0;
    (void)frexp(size, &exponent);
    return ldexp(1, exponent < DBL_MIN_EXP ? -DBL_MIN_EXP : -exponent);
}

double product_defect(axeb_dense a, axeb_dense q, axeb_dense r, int threads) {
    double scale = scale_for(largest_entry(stacked(a, 1)));
    double size = norm(stacked(a, scale)), shrink = size > 1 ? scale_for(size) : 1;
    product p = {stacked(a, scale * shrink), in_blocks(q), stacked(r, scale * shrink), width_of(a),
                 false};
    return defect(&p, threads) / (size > 0 ? size * shrink : 1);
}
