/* The CPU's own dense loops, on each of its paths, at the edges of their vectors, tiles and leaves.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "qr_suite.h"

static const layout inside = {.before = 1, .after = 2};

static void restore_path(void *path) {
    path ? setenv("AXEB_CPU_PATH", path, 1) : unsetenv("AXEB_CPU_PATH");
    free(path);
}

static void on_each_path(void (*check)(void)) {
    const char *paths[] = {"auto", "portable"}, *callers = getenv("AXEB_CPU_PATH");
    axeb_context *given = test.context;
    if (test.on_gpu)
        skip();
    defer(restore_path, callers ? strdup(callers) : NULL);
    for (size_t k = 0; k < COUNT(paths); k++) {
        setenv("AXEB_CPU_PATH", paths[k], 1);
        test.context = new_context(NULL);
        check();
    }
    test.context = given;
}

static void check_small_orders(void) {
    for (int64_t n = 1; n <= 50; n += n < 27 ? 1 : 23) {
        size_t mark = mark_deferred();
        check_random_getrf(n, n, inside);
        check_random_getrf(n, 53 - n, PLAINLY);
        check_getrf_equals_lapack(tied(n, n));
        check_getrs(random_dense(n, n, 1), n, inside);
        check_getrs(random_dense(n, n, 1), 30 - n % 27, PLAINLY);
        release_deferred(mark);
    }
}

TEST(lu_factors_and_solves_each_small_order_on_each_cpu_path, IN_ALL_TYPES | NATIVE_ARRAYS) {
    on_each_path(check_small_orders);
}

/* The swaps of such a panel are made within the solve, unless its triangle is too tall for that. */
static void check_tallest_leaves(void) {
    const int64_t tallest = type_size() == 4 ? 288 : type_size() == 8 ? 240 : 144;
    set_option("threads", "1");
    for (int64_t order = tallest - 1; order <= tallest + 1; order++) {
        size_t mark = mark_deferred();
        set_number("block", (double)order);
        check_random_getrf(order + 30, order + 157, inside);
        check_getrs(random_dense(order, order, 1), order / 2 + 1, PLAINLY);
        release_deferred(mark);
    }
}

TEST(lu_solves_with_the_tallest_leaves_on_each_cpu_path, IN_ALL_TYPES | NATIVE_ARRAYS) {
    on_each_path(check_tallest_leaves);
}

static void check_few_rows(void) {
    for (int64_t rows = 1; rows <= 26; rows++) {
        size_t mark = mark_deferred();
        check_random_qr(rows, 2 * rows + 17, rows % 2 ? inside : PLAINLY);
        release_deferred(mark);
    }
    check_random_qr(300, 90, inside);
}

TEST(qr_multiplies_any_few_rows_on_each_cpu_path, IN_ALL_TYPES | NATIVE_ARRAYS) {
    on_each_path(check_few_rows);
}

/* Up to four columns meet one reflector at a time, but not if threads share their rows. */
static void check_few_columns(void) {
    const int64_t shapes[][2] = {{1, 1}, {2, 5}, {9, 9}, {43, 20}, {1100, 3}, {15000, 2}};
    set_option("threads", "2");
    for (size_t k = 0; k < COUNT(shapes); k++) {
        size_t mark = mark_deferred();
        reflected h = lapack_geqrf(random_dense(shapes[k][0], shapes[k][1], 1));
        check_ormqr(h, 1, PLAINLY);
        check_ormqr(h, 4, inside);
        check_ormqr(h, 5, inside);
        release_deferred(mark);
    }
}

TEST(qr_reflects_a_few_columns_on_each_cpu_path, IN_ALL_TYPES | NATIVE_ARRAYS) {
    on_each_path(check_few_columns);
}

static void check_each_place(void) {
    for (int64_t k = 0, rows = 75; k < 2 * rows; k++) {
        size_t mark = mark_deferred();
        dense a = random_dense(rows, 2, 1);
        char place[32];
        snprintf(place, sizeof place, "A(%ld, %ld)", k % rows + 1, k / rows + 1);
        put(a, k % rows, k / rows, k % 3 ? NAN : INFINITY);
        assert_fails(getrf(a, PLAINLY).status, AXEB_NON_FINITE, place);
        assert_fails(getrf(a, inside).status, AXEB_NON_FINITE, place);
        release_deferred(mark);
    }
}

TEST(lu_finds_what_is_not_finite_anywhere_on_each_cpu_path, IN_ALL_TYPES | NATIVE_ARRAYS) {
    on_each_path(check_each_place);
}
