/* QR against ScaLAPACK's own, with the reflectors of each library given to the other. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

typedef struct problem {
    int m, n;
    int q_cols, reflectors; /* of p?orgqr */
    int block[2], start[2], source;
} problem;

/* A brief run takes the first few. */
enum { BRIEF = 3 };

static const problem problems[] = {
    {24, 24, 24, 24, {8, 8}, {1, 1}, 0}, {61, 23, 23, 17, {7, 4}, {10, 7}, 1},
    {13, 29, 13, 13, {3, 5}, {2, 9}, 2}, {300, 150, 150, 150, {32, 20}, {6, 44}, 1},
    {40, 12, 12, 12, {4, 4}, {9, 5}, 0}, {17, 9, 9, 1, {1, 1}, {3, 2}, 1},
    {5, 4, 4, 4, {8, 8}, {1, 1}, 2},     {9, 1, 1, 1, {2, 3}, {2, 3}, 1},
    {1, 5, 1, 1, {2, 2}, {1, 2}, 1},     {10, 6, 6, 0, {2, 3}, {4, 2}, 0},
    {0, 3, 0, 0, {3, 3}, {4, 4}, 0},     {7, 0, 0, 0, {3, 2}, {2, 4}, 1},
};

/* One side's copy of a problem. WORK follows TAU in one array, as in p?gels, then a guard. */
typedef struct instance {
    matrix whole;
    part a;
    scratch w;
    size_t bytes;
} instance;

enum { ROOM = 20000, UNWRITTEN = 0x55 };

static void set_up(instance *s, problem p) {
    s->whole = random_matrix(layout_around(p.m, p.n, p.block, p.start, p.source), 1);
    s->a = (part){&s->whole, p.start[0], p.start[1], p.m, p.n};
    size_t tau_bytes = (size_t)s->whole.local[1] * entry_bytes();
    s->bytes = tau_bytes + ROOM * entry_bytes();
    char *array = memset(zeros(s->bytes, 1), UNWRITTEN, s->bytes);
    s->w = (scratch){array, array + tau_bytes, ROOM};
}

static void tear_down(instance *s) {
    free_matrix(&s->whole);
    free(s->w.tau);
}

static void take_factors(instance *to, const instance *from) {
    memcpy(to->whole.values, from->whole.values, from->whole.bytes);
    memcpy(to->w.tau, from->w.tau, (size_t)from->whole.local[1] * entry_bytes());
}

/* WORK(1) has the least LWORK, which is what was given, and nothing after it is written. */
static void expect_work_answered(const instance *s) {
    expect(entry_in(s->w.work, 0) == s->w.length);
    const char *end = (const char *)s->w.tau + s->bytes;
    for (const char *byte = (const char *)s->w.work + entry_bytes(); byte < end; byte++)
        expect(*byte == UNWRITTEN);
}

/* A query may give NULL for the arrays that it does not use. */
static matrix without_values(matrix a) {
    a.values = NULL;
    return a;
}

static void ask_for_work(instance *ours, problem p) {
    matrix nothing = without_values(ours->whole);
    part a = {&nothing, p.start[0], p.start[1], p.m, p.n};
    double complex answers[2] = {NAN, NAN};
    for (side s = OURS; s <= THEIRS; s++)
        expect_equal(call_geqrf(s, a, (scratch){NULL, &answers[s], -1}), 0);
    expect(entry_in(&answers[OURS], 0) == entry_in(&answers[THEIRS], 0));
    ours->w.length = (int)creal(entry_in(&answers[OURS], 0));
}

/* The last row has nothing below it, so either sign will do for its reflector. */
static void expect_same_factors(const instance *ours, const instance *theirs) {
    part a = ours->a, b = theirs->a;
    int last = a.m <= a.n ? a.m - 1 : -1;
    expect(same_outside(a, b.matrix));
    a.m = b.m = last >= 0 ? last : a.m;
    expect_close(a, b, 1e-4);
    for (int k = 0; k < ours->whole.local[1]; k++) {
        double complex x = entry_in(ours->w.tau, k), y = entry_in(theirs->w.tau, k);
        if (last < 0 || ours->whole.global[1][k] - a.col != last)
            expect(is_close(x, y, 1e-4));
    }
}

/* ScaLAPACK's p?ormqr turns A into R with these reflectors. */
static void expect_reduced(const instance *original, const instance *factored) {
    part a = original->a;
    scratch w = {factored->w.tau, original->w.work, original->w.length};
    expect_equal(call_their_ormqr(factored->a, a.m < a.n ? a.m : a.n, w, a), 0);
    double complex *found = gathered(a), *r = gathered(factored->a);
    for (int k = 0; k < a.m * a.n; k++)
        expect(is_close(found[k], k % a.m <= k / a.m ? r[k] : 0, 2e-5));
    free(found);
    free(r);
}

static void compare_q(problem p, const instance *factored) {
    instance sides[2], *ours = &sides[OURS];
    for (side s = OURS; s <= THEIRS; s++) {
        instance *q = &sides[s];
        set_up(q, p);
        take_factors(q, factored);
        q->a.n = p.q_cols;
        matrix nothing = without_values(q->whole);
        part sizes = {&nothing, q->a.row, q->a.col, q->a.m, q->a.n};
        expect_equal(call_orgqr(s, sizes, p.reflectors, (scratch){NULL, q->w.work, -1}), 0);
        q->w.length = (int)creal(entry_in(q->w.work, 0));
        memset(q->w.work, 0, entry_bytes());
        expect_equal(call_orgqr(s, q->a, p.reflectors, q->w), 0);
    }
    expect_equal(ours->w.length, sides[THEIRS].w.length);
    expect_work_answered(ours);
    expect_close(ours->a, sides[THEIRS].a, 2e-5);
    expect(same_outside(ours->a, &factored->whole));
    expect(memcmp(ours->w.tau, factored->w.tau, (size_t)ours->whole.local[1] * entry_bytes()) == 0);
    tear_down(&sides[OURS]);
    tear_down(&sides[THEIRS]);
}

static void compare(problem p) {
    instance original, ours, theirs;
    set_up(&original, p);
    set_up(&ours, p);
    set_up(&theirs, p);
    ask_for_work(&ours, p);
    expect_equal(call_geqrf(THEIRS, theirs.a, theirs.w), 0);
    expect_equal(call_geqrf(OURS, ours.a, ours.w), 0);
    expect_work_answered(&ours);
    expect_same_factors(&ours, &theirs);
    expect_reduced(&original, &ours);
    compare_q(p, &theirs);
    tear_down(&original);
    tear_down(&ours);
    tear_down(&theirs);
}

static void check_tau_within_work(void) {
    instance apart, within;
    set_up(&apart, problems[0]);
    set_up(&within, problems[0]);
    within.w.work = within.w.tau;
    for (instance **s = (instance *[]){&apart, &within, NULL}; *s; s++) {
        expect_equal(call_geqrf(OURS, (*s)->a, (*s)->w), 0);
        expect_equal(call_orgqr(OURS, (*s)->a, (*s)->a.n, (*s)->w), 0);
    }
    expect_close(within.a, apart.a, 2e-5);
    tear_down(&apart);
    tear_down(&within);
}

/* Neither is refused. Reflectors of lower rank are not unique, but they must still give R. */
static void check_spoiled_column(double value) {
    problem p = problems[1];
    instance original, s;
    set_up(&original, p);
    set_column(original.a, 6, value);
    set_up(&s, p);
    set_column(s.a, 6, value);
    expect_equal(call_geqrf(OURS, s.a, s.w), 0);
    double complex *r = gathered(s.a);
    expect(value == 0 ? r[6 + 6 * p.m] == 0 : isnan(cabs(r[6 + 6 * p.m])));
    if (value == 0)
        expect_reduced(&original, &s);
    free(r);
    tear_down(&original);
    tear_down(&s);
}

void test_qr(int turn) {
    for (int k = 0; k < (world.is_brief ? BRIEF : COUNT(problems)); k++) {
        begin_case(turn + k, "QR problem %d", k);
        world.gpu_is_behind = k == 0;
        compare(problems[k]);
    }
    begin_case(turn, "TAU within WORK");
    check_tau_within_work();
    begin_case(turn, "QR with a column of zeros or NaN");
    check_spoiled_column(0);
    check_spoiled_column(NAN);
}
