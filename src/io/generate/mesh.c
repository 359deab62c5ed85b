/* A stand-in for an unstructured mesh: the graph Laplacian of random points in the unit cube, each
 * joined to those near it, with a small shift that makes it definite. */
#include <math.h>
#include <string.h>

#include "assembly/assemble.h"
#include "generate.h"
#include "random.h"
#include "sort.h"

enum { MEAN_NEIGHBOURS = 14, POINT_SEED = 1, SHIFT_SEED = 2, AXIS_BITS = 10, DISTRICT_LEVEL = 5 };

static const double largest_shift = 0.02;

typedef struct point {
    double x, y, z;
} point;

/* A cube of cells, whose points are kept or left out together. */
typedef struct district {
    int32_t first; /* the number of its first point */
    int32_t slot;  /* its place among those that are kept */
} district;

enum { LEFT_OUT = -1 };

/* Points along a Morton curve. It fills each cell of a 2^level grid before it enters the next, so
 * a cell's points are consecutive, and so are a district's. Only the districts in and beside those
 * of the wanted rows are kept. */
typedef struct cloud {
    int64_t count, kept;
    double radius;
    int level, district_level;
    uint32_t cell_bits; /* of a cell's place in its district */
    district *districts;
    point *points;
    int32_t *cell_starts;
} cloud;

/* The chance that two uniform points of the cube lie within r <= 1, allowing for its walls. */
static double chance_within(double r) {
    return r * r * r * (4 * M_PI / 3 + r * (-3 * M_PI / 2 + r * (8.0 / 5 - r / 6)));
}

static double joining_radius(int64_t count) {
    double others = (double)(count - 1), low = 0, high = 1;
    if (others * chance_within(high) <= MEAN_NEIGHBOURS)
        return 2; /* too few points: join them all */
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        *(others * chance_within(middle) < MEAN_NEIGHBOURS ? &low : &high) = middle;
    }
    return high;
}

static point seeded_point(int64_t k) {
    uint64_t first = 3 * (uint64_t)k;
    return (point){random_unit(POINT_SEED, first), random_unit(POINT_SEED, first + 1),
                   random_unit(POINT_SEED, first + 2)};
}

/* Puts two zeros before each of the low ten bits. */
static uint32_t spread(uint32_t bits) {
    bits &= 0x3FFU;
    bits = (bits | bits << 16U) & 0x030000FFU;
    bits = (bits | bits << 8U) & 0x0300F00FU;
    bits = (bits | bits << 4U) & 0x030C30C3U;
    return (bits | bits << 2U) & 0x09249249U;
}

static uint32_t morton(uint32_t x, uint32_t y, uint32_t z) {
    return spread(x) | spread(y) << 1U | spread(z) << 2U;
}

/* The cell that holds a coordinate, or the nearest one. */
static uint32_t cell_at(double x, int level) {
    uint32_t cells = 1U << (unsigned)level;
    if (x <= 0)
        return 0;
    return x >= 1 ? cells - 1 : (uint32_t)(x * cells);
}

/* The last ten levels of the point's place on the curve. */
static uint32_t place_on_curve(point p, int level) {
    return morton(cell_at(p.x, level), cell_at(p.y, level), cell_at(p.z, level));
}

/* A cell's place among those that are kept, or LEFT_OUT. */
static int64_t kept_cell(const cloud *c, uint32_t cell) {
    int64_t slot = c->districts[cell >> c->cell_bits].slot, cells = 1U << c->cell_bits;
    return slot == LEFT_OUT ? LEFT_OUT : slot * cells + (cell & (cells - 1));
}

/* How many points before a kept district's were left out. */
static int32_t skipped_before(const cloud *c, uint32_t place) {
    district in = c->districts[place];
    return in.first - c->cell_starts[(uint32_t)in.slot << c->cell_bits];
}

static void number_districts(cloud *c, int64_t districts) {
    for (int64_t k = 0; k <= districts; k++)
        c->districts[k] = (district){0, LEFT_OUT};
    for (int64_t k = 0; k < c->count; k++)
        c->districts[place_on_curve(seeded_point(k), c->district_level) + 1].first++;
    for (int64_t k = 0; k < districts; k++)
        c->districts[k + 1].first += c->districts[k].first;
}

/* A district is wider than the radius, so those that touch it hold all its points' neighbours. */
static void mark_around(cloud *c, uint32_t side, uint32_t x, uint32_t y, uint32_t z) {
    for (uint32_t k = 0; k < 27; k++) {
        uint32_t to[] = {x + k % 3 - 1, y + k / 3 % 3 - 1, z + k / 9 - 1};
        if (to[0] < side && to[1] < side && to[2] < side)
            c->districts[morton(to[0], to[1], to[2])].slot = 0;
    }
}

/* Returns the number of cells that are kept. */
static int64_t keep_districts(cloud *c, span rows) {
    uint32_t side = 1U << (unsigned)c->district_level, districts = side * side * side;
    for (uint32_t k = 0; k < districts; k++) {
        uint32_t x = k % side, y = k / side % side, z = k / side / side;
        const district *in = c->districts + morton(x, y, z);
        if (in[0].first < rows.end && in[1].first > rows.begin)
            mark_around(c, side, x, y, z);
    }
    int32_t slots = 0;
    for (district *in = c->districts; in < c->districts + districts; in++)
        if (in->slot != LEFT_OUT)
            in->slot = slots++, c->kept += in[1].first - in[0].first;
    return (uint32_t)slots << c->cell_bits;
}

/* A counting sort by cell, and then a sort of each cell by the next ten levels. */
static void order_points(cloud *c, int64_t cells, int32_t *places, int64_t *order) {
    memset(c->cell_starts, 0, (size_t)(cells + 1) * sizeof *c->cell_starts);
    for (int64_t k = 0; k < c->count; k++) {
        int64_t cell = kept_cell(c, place_on_curve(seeded_point(k), c->level));
        if (cell != LEFT_OUT)
            c->cell_starts[cell]++;
    }
    for (int64_t cell = 0; cell < cells; cell++)
        c->cell_starts[cell + 1] += c->cell_starts[cell];
    for (int64_t k = 0; k < c->count; k++) {
        point p = seeded_point(k);
        int64_t cell = kept_cell(c, place_on_curve(p, c->level));
        if (cell == LEFT_OUT)
            continue;
        int32_t at = --c->cell_starts[cell];
        places[at] = (int32_t)place_on_curve(p, c->level + AXIS_BITS);
        order[at] = k;
    }
    for (int64_t cell = 0; cell < cells; cell++) {
        int32_t start = c->cell_starts[cell];
        sort_row(places + start, order + start, c->cell_starts[cell + 1] - start);
    }
    for (int64_t k = 0; k < c->kept; k++)
        c->points[k] = seeded_point(order[k]);
}

static axeb_status make_cloud(arena *a, int64_t count, span rows, cloud *c) {
    *c = (cloud){.count = count, .radius = joining_radius(count)};
    while (ldexp(c->radius, c->level + 1) < 1)
        c->level++;
    c->district_level = (int)smaller(c->level, DISTRICT_LEVEL);
    c->cell_bits = (uint32_t)(3 * (c->level - c->district_level));
    int64_t districts = (int64_t)ldexp(1, 3 * c->district_level);
    TRY(TAKE(a, c->districts, districts + 1));
    number_districts(c, districts);

    int64_t cells = keep_districts(c, rows), *order = NULL;
    int32_t *places = NULL;
    TRY(TAKE(a, c->points, c->kept));
    TRY(TAKE(a, c->cell_starts, cells + 1));
    TRY(TAKE(a, places, c->kept));
    TRY(TAKE(a, order, c->kept));
    order_points(c, cells, places, order);
    arena_drop(a, places);
    arena_drop(a, order);
    return AXEB_OK;
}

/* The kept points from the one of that number on. Those of the wanted rows have no gaps. */
static const point *points_from(const cloud *c, int64_t number) {
    uint32_t place = 0;
    while (c->districts[place + 1].first <= number)
        place++;
    return c->points + (number - skipped_before(c, place));
}

/* Adds to the `count` points found so far. Writing every candidate and keeping only the near ones
 * avoids a branch that cannot be predicted; `found` needs one spare element for that. */
static int64_t search_cell(const cloud *c, uint32_t place, point p, int32_t *found, int64_t count) {
    double limit = c->radius * c->radius;
    int64_t cell = kept_cell(c, place);
    int32_t skipped = skipped_before(c, place >> c->cell_bits);
    for (int32_t k = c->cell_starts[cell], end = c->cell_starts[cell + 1]; k < end; k++) {
        double x = c->points[k].x - p.x, y = c->points[k].y - p.y, z = c->points[k].z - p.z;
        if (found)
            found[count] = k + skipped;
        count += x * x + y * y + z * z <= limit;
    }
    return count;
}

/* Counts the points within the radius of p, itself included, and lists them unless `found` is
 * NULL. */
static int64_t search(const cloud *c, point p, int32_t *found) {
    double r = c->radius;
    int level = c->level;
    int64_t count = 0;
    for (uint32_t z = cell_at(p.z - r, level); z <= cell_at(p.z + r, level); z++)
        for (uint32_t y = cell_at(p.y - r, level); y <= cell_at(p.y + r, level); y++)
            for (uint32_t x = cell_at(p.x - r, level); x <= cell_at(p.x + r, level); x++)
                count = search_cell(c, morton(x, y, z), p, found, count);
    return count;
}

axeb_status generate_mesh(axeb_data *d, const int64_t *sizes, int64_t first) {
    if (d->rows == 0)
        return data_take_sparse(d, 0);
    cloud c;
    TRY(make_cloud(&d->arena, sizes[0], (span){first, first + d->rows}, &c));
    const point *own = points_from(&c, first);
    int64_t nnz = 0;
    for (int64_t i = 0; i < d->rows; i++)
        nnz += search(&c, own[i], NULL);
    TRY(data_take_sparse(d, nnz + 1));

    for (int64_t i = 0; i < d->rows; i++) {
        int64_t start = d->offsets[i], length = search(&c, own[i], d->columns + start);
        double shift = largest_shift * random_unit(SHIFT_SEED, (uint64_t)(first + i));
        for (int64_t k = start; k < start + length; k++)
            d->values[k] = d->columns[k] == first + i ? (double)(length - 1) + shift : -1;
        d->offsets[i + 1] = start + length;
    }
    arena_drop(&d->arena, c.districts);
    arena_drop(&d->arena, c.points);
    arena_drop(&d->arena, c.cell_starts);
    return tidy_rows(d);
}
