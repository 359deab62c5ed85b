/* The matching of largest product, by shortest augmenting paths (Duff and Koster, 2001).
 *
 * The scales are the dual variables. At all times no scaled entry is above 1 and every matched one
 * is 1, which proves a full matching the best. An entry's slack is how far its size is below 0. */
#include "frontier.h"
#include "sizes.h"

enum { FREE = -1 };

/* Distances. No path leads on from a dead end to a free column, nor ever will. Its scale is left
 * behind, so the slacks that lead to it may be far below 0. */
static const int64_t unreached = INT64_MAX, dead_end = INT64_MIN;

typedef struct matching {
    sized s;
    int32_t *row_of, *column_of;

    /* Of a search */
    int64_t *distance;
    int32_t *via; /* the row that each column was reached from */
    frontier frontier;
    int32_t *settled, settled_count; /* the columns whose distance is final */
    bool is_joint;                   /* it starts from all free rows */
    int32_t *root_of;                /* if so, the one that each column was reached from */
    reached goal;                    /* if not, the nearest free column so far */
    int64_t visits;                  /* of entries, by all searches */
} matching;

static void pair(matching *m, int32_t row, int32_t column) {
    m->row_of[column] = row, m->column_of[row] = column;
}

static int64_t slack(const sized *s, int32_t row, int64_t p) {
    return -(s->sizes[p] + s->rows[row] + s->columns[s->a->columns[p]]);
}

static bool is_tight(const sized *s, int32_t row, int64_t p) {
    return p != NO_ENTRY && s->sizes[p] != NO_SIZE && slack(s, row, p) == 0;
}

/* ---- The start ---- */

/* Tries the scales that suit a definite matrix: one over the roots of the diagonal. */
static bool roots_prove_diagonal(const sized *s) {
    const csr *a = s->a;
    for (int32_t i = 0; i < a->rows; i++) {
        int64_t p = find_entry(a, i, i);
        if (p == NO_ENTRY || s->sizes[p] == NO_SIZE)
            return false;
        s->rows[i] = s->columns[i] = -divide_down(s->sizes[p], 2);
    }
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            if (s->sizes[p] != NO_SIZE && slack(s, i, p) < -1) /* the halves were rounded */
                return false;
    return true;
}

/* Brings the largest entry of each row to 1, and then that of each column. */
static void scale_by_largest(const sized *s) {
    const csr *a = s->a;
    for (int32_t j = 0; j < a->rows; j++)
        s->columns[j] = UINT32_MAX;
    for (int32_t i = 0; i < a->rows; i++) {
        int64_t largest = NO_SIZE;
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            largest = larger(largest, s->sizes[p]);
        s->rows[i] = -largest;
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            if (s->sizes[p] != NO_SIZE)
                s->columns[a->columns[p]] =
                    smaller(s->columns[a->columns[p]], largest - s->sizes[p]);
    }
}

static void pair_greedily(matching *m) {
    const csr *a = m->s.a;
    for (int32_t i = 0; i < a->rows; i++)
        m->row_of[i] = m->column_of[i] = is_tight(&m->s, i, find_entry(a, i, i)) ? i : FREE;
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; m->column_of[i] == FREE && p < a->offsets[i + 1]; p++)
            if (m->row_of[a->columns[p]] == FREE && is_tight(&m->s, i, p))
                pair(m, i, a->columns[p]);
}

/* ---- One augmenting path ---- */

/* A column as near as the row is settled at once. It may leave a stale twin in the heap. */
static void reach_from(matching *m, int32_t row, int64_t so_far) {
    const sized s = m->s;
    m->visits += s.a->offsets[row + 1] - s.a->offsets[row];
    for (int64_t p = s.a->offsets[row], end = s.a->offsets[row + 1]; p < end; p++) {
        reached r = {so_far + slack(&s, row, p), s.a->columns[p]};
        int64_t known = m->distance[r.column];
        if (r.distance >= smaller(known, m->goal.distance) || s.sizes[p] == NO_SIZE)
            continue;
        m->via[r.column] = row;
        if (m->row_of[r.column] == FREE && !m->is_joint) {
            m->goal = r;
            continue;
        }
        m->distance[r.column] = r.distance;
        frontier *f = &m->frontier;
        if (r.distance == so_far)
            m->settled[m->settled_count++] = r.column;
        else
            frontier_raise(f, known == unreached ? f->count++ : f->place[r.column], r);
    }
}

static bool settle_nearest(matching *m) {
    while (m->frontier.count > 0 && m->frontier.heap[0].distance < m->goal.distance) {
        reached r = frontier_pop(&m->frontier);
        if (r.distance == m->distance[r.column]) {
            m->settled[m->settled_count++] = r.column;
            return true;
        }
    }
    return false;
}

static void begin_search(matching *m, bool is_joint) {
    m->is_joint = is_joint, m->goal = (reached){unreached, FREE};
    m->settled_count = m->frontier.count = 0;
}

/* Dijkstra's method, with slacks as lengths. */
static void search_from(matching *m, int32_t root) {
    begin_search(m, false);
    reach_from(m, root, 0);
    for (int32_t k = 0; k < m->settled_count || settle_nearest(m); k++) {
        int32_t column = m->settled[k];
        if (m->distance[column] >= m->goal.distance)
            return;
        reach_from(m, m->row_of[column], m->distance[column]);
    }
}

/* Takes the slack out of all paths up to that length, once their roots have risen by it, and
 * forgets the distances. */
static void rescale(matching *m, int64_t length) {
    for (int32_t k = 0; k < m->settled_count; k++) {
        int32_t column = m->settled[k];
        int64_t lead = length - m->distance[column];
        m->s.columns[column] -= lead;
        if (m->row_of[column] != FREE)
            m->s.rows[m->row_of[column]] += lead;
        m->distance[column] = unreached;
    }
    for (int32_t k = 0; k < m->frontier.count; k++)
        m->distance[m->frontier.heap[k].column] = unreached;
}

static void swap_along_path(matching *m, int32_t column) {
    while (column != FREE) {
        int32_t row = m->via[column], given_up = m->column_of[row];
        pair(m, row, column);
        column = given_up;
    }
}

static bool augment(matching *m, int32_t root) {
    search_from(m, root);
    if (m->goal.column == FREE) {
        for (int32_t k = 0; k < m->settled_count; k++)
            m->distance[m->settled[k]] = dead_end;
        return false;
    }
    m->s.rows[root] += m->goal.distance;
    rescale(m, m->goal.distance);
    swap_along_path(m, m->goal.column);
    return true;
}

/* ---- Many paths at once ---- */

/* Goes on until it has met so many free columns, and returns how far it went. */
static int64_t search_jointly(matching *m, int32_t wanted) {
    int64_t length = 0;
    for (int32_t k = 0; k < m->settled_count || (wanted > 0 && settle_nearest(m)); k++) {
        int32_t column = m->settled[k], from = m->via[column], before = m->column_of[from];
        m->root_of[column] = before == FREE ? from : m->root_of[before];
        length = m->distance[column];
        if (m->row_of[column] == FREE)
            wanted--;
        else
            reach_from(m, m->row_of[column], length);
    }
    return length;
}

/* Paths from different roots share nothing, so one search serves each root that comes first to a
 * free column. Returns whether it did better than a search from one root. */
static bool augment_jointly(matching *m) {
    int32_t n = m->s.a->rows, roots = 0, served = 0;
    begin_search(m, true);
    for (int32_t i = 0; i < n; i++)
        if (m->column_of[i] == FREE)
            roots++, reach_from(m, i, 0);
    int64_t length = search_jointly(m, roots / 2 + 1);
    for (int32_t i = 0; i < n; i++)
        m->s.rows[i] += m->column_of[i] == FREE ? length : 0;
    rescale(m, length);
    for (int32_t k = 0; k < m->settled_count; k++) {
        int32_t column = m->settled[k];
        if (m->row_of[column] == FREE && m->column_of[m->root_of[column]] == FREE)
            served++, swap_along_path(m, column);
    }
    return served > 1;
}

/* ---- The whole ---- */

/* A search passes through a dense row if its root has a better claim to that row's column than all
 * roots before. In the matrix's order each may have, and in a scattered one few do. */
static int32_t augment_scattered(matching *m) {
    uint32_t n = (uint32_t)m->s.a->rows, range = 1;
    while (range < n)
        range *= 2;
    uint32_t stride = (uint32_t)(0.6180339887 * range) | 1;
    int32_t unmatched = 0;
    for (uint32_t k = 0, i = 0; k < range; k++, i = (i + stride) & (range - 1))
        unmatched += i < n && m->column_of[i] == FREE && !augment(m, (int32_t)i);
    return unmatched;
}

/* In a mesh each search stays near its root. In a random pattern the later ones each cover much of
 * the matrix, and joint ones take over. */
static int32_t augment_all(matching *m) {
    enum { VISITS_AN_ENTRY = 8 };
    int32_t n = m->s.a->rows, unmatched = 0, i = 0;
    for (; i < n && m->visits <= VISITS_AN_ENTRY * m->s.a->nnz; i++)
        unmatched += m->column_of[i] == FREE && !augment(m, i);
    if (i == n)
        return unmatched;
    for (bool pays = true; pays;)
        pays = augment_jointly(m);
    return augment_scattered(m);
}

static axeb_status match_all(arena *scratch, matching *m, int32_t *unmatched) {
    int32_t n = m->s.a->rows;
    TRY(TAKE(scratch, m->column_of, n));
    TRY(TAKE(scratch, m->distance, n));
    TRY(TAKE(scratch, m->via, n));
    TRY(TAKE(scratch, m->root_of, n));
    TRY(TAKE(scratch, m->settled, n));
    TRY(TAKE(scratch, m->frontier.heap, n));
    TRY(TAKE(scratch, m->frontier.place, n));
    for (int32_t j = 0; j < n; j++)
        m->distance[j] = unreached;

    scale_by_largest(&m->s);
    pair_greedily(m);
    *unmatched = augment_all(m);

    for (int32_t i = 0, j = 0; i < n; i++)
        for (; m->column_of[i] == FREE; j++)
            if (m->row_of[j] == FREE)
                pair(m, i, j);
    return AXEB_OK;
}

static bool diagonal_is_tight(const sized *s) {
    for (int32_t i = 0; i < s->a->rows; i++)
        if (!is_tight(s, i, find_entry(s->a, i, i)))
            return false;
    return true;
}

static axeb_status match(arena *scratch, const csr *a, int32_t *order, scales out,
                         int32_t *unmatched) {
    matching m = {.row_of = order};
    TRY(take_sizes(scratch, a, &m.s));
    bool stays = roots_prove_diagonal(&m.s);
    if (!stays)
        TRY(match_all(scratch, &m, unmatched));
    if (stays || diagonal_is_tight(&m.s))
        for (int32_t k = 0; k < a->rows; k++)
            order[k] = k;

    if (*unmatched > 0 || !export_scales(&m.s, out)) {
        TRY(balance_sizes(scratch, &m.s));
        export_scales(&m.s, out);
    }
    return AXEB_OK;
}

axeb_status match_rows(heap *host, const csr *a, int32_t *order, scales out, int32_t *unmatched) {
    arena scratch = {.heap = host};
    *unmatched = 0;
    axeb_status status = match(&scratch, a, order, out, unmatched);
    arena_clear(&scratch);
    return status;
}
