/* Choosing the size of the tiles.
 *
 * More tiles share the work among more SMs, but each step from one tile to the next on the longest
 * path costs a trip through L2. In a banded matrix every tile follows the one before, so the time
 * is about 2 SLICE_NS slices / tiles + STEP_NS tiles, where the 2 is for filling that pipeline.
 * Otherwise the longest path is taken to meet tiles^(2/3) of them.
 */
#include "schedule.h"

enum {
    SLICE_NS = 36, /* measured on an H200; only their ratio matters */
    STEP_NS = 800,
    SLICE_LANES = 32,
    MOST_TILES_PER_MULTIPROCESSOR = 4
};

/* One way to gather chunks into tiles. */
typedef struct tiling {
    int32_t chunks_each, tiles;
    int64_t span;      /* the levels that each tile spans, added up */
    int32_t followers; /* tiles that start later than all which run before them */
} tiling;

static tiling tiling_of(const level_survey *survey, int32_t chunks, int32_t each, bool upper) {
    tiling t = {.chunks_each = each, .tiles = (int32_t)divide_up(chunks, each)};
    int64_t latest_start = -1;
    for (int32_t turn = 0; turn < t.tiles; turn++) {
        int32_t first = (upper ? t.tiles - 1 - turn : turn) * each;
        uint32_t least = UINT32_MAX, greatest = 0;
        for (int32_t k = first; k < first + each && k < chunks; k++) {
            level_range range = survey->chunks[k];
            least = range.least < least ? range.least : least;
            greatest = ~range.not_greatest > greatest ? ~range.not_greatest : greatest;
        }
        t.span += greatest - least + 1;
        if (least > latest_start)
            t.followers++, latest_start = least;
    }
    return t;
}

/* A power of two is the likeliest size to cut a grid between its planes. */
static int32_t nearest_power_of_two(double x) {
    return (int32_t)exp2(fmax(0, round(log2(x))));
}

static int32_t choose_chunks_each(const gpu *g, const csr *a, bool upper,
                                  const level_survey *survey, int32_t chunks) {
    /* A lane takes a row, or about three entries of a long one. */
    double slices = fmax(a->rows, (double)(a->nnz - a->rows) / 2 / 3) / SLICE_LANES;
    double balance = 2 * SLICE_NS * slices / STEP_NS, units = g->multiprocessors;
    double wanted = fmin(sqrt(balance), units);
    tiling trial = tiling_of(survey, chunks, (int32_t)ceil(chunks / wanted), upper);
    if (2 * trial.followers < trial.tiles) {
        wanted = fmin(pow(1.5 * balance, 0.6), MOST_TILES_PER_MULTIPROCESSOR * units);
        return nearest_power_of_two(chunks / wanted);
    }

    /* In a band, levels of less than a slice gain nothing, nor do tiles that wait for an SM. */
    wanted *= fmin(1, slices / (double)trial.span);
    int32_t fewest = (int32_t)divide_up(chunks, g->multiprocessors);
    int32_t each = nearest_power_of_two(chunks / wanted);
    return wanted > 0.75 * units || each < fewest ? fewest : each;
}

void choose_tiles(const gpu *g, const csr *a, bool upper, const level_survey *survey,
                  int32_t chunk_rows, schedule *s) {
    int32_t chunks = (int32_t)divide_up(a->rows, chunk_rows);
    tiling t = tiling_of(survey, chunks, choose_chunks_each(g, a, upper, survey, chunks), upper);
    int64_t rows = (int64_t)t.chunks_each * chunk_rows;
    s->depth = (int32_t)tiling_of(survey, chunks, chunks, upper).span;
    s->tiles = t.tiles;
    s->tile_rows = rows < a->rows ? (int32_t)rows : a->rows;
    s->most_groups = t.span < a->rows ? t.span : a->rows;
}
