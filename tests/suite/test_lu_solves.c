/* getrs and gesv. */
#include "dense_suite.h"

static void check_one_column(int64_t n) {
    check_getrs(random_dense(n, n, 1), 1, PLAINLY);
}

TEST(lu_solves_at_block_edges, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_edge(1, 1, check_one_column);
    for_each_edge(4, test.on_gpu ? 512 : 256, check_one_column);
}

TEST(lu_solves_a_large_system, IN_ALL_TYPES | NATIVE_ARRAYS) {
    int64_t n = test.on_gpu ? 2100 : 600;
    check_getrs(random_dense(n, n, 1), 1, PLAINLY);
    check_getrs(random_dense(n / 2, n / 2, 1), 3, PLAINLY);
}

/* From order 4096 a GPU solves in taller bands for floats, and for one transposed column it adds
 * across them. The ties make every step exact. */
TEST(lu_solves_large_systems_of_floats, 1 << AXEB_FLOAT | NATIVE_ARRAYS | GPU_ONLY) {
    const int64_t counts[] = {1, 1, 3, 4};
    for (int exact = 0; exact <= 1; exact++) {
        int64_t n = exact ? 4096 : 4225;
        dense a = exact ? tied(n, n) : random_dense(n, n, 1);
        axeb_dense *lu = placed(a);
        axeb_pivots *pivots = placed_pivots(NULL, n, PLAINLY);
        assert_ok(axeb_getrf(test.context, lu, pivots, NULL));
        for (size_t k = 0; k < COUNT(counts); k++) {
            axeb_op op = k % 2 ? AXEB_TRANSPOSE : AXEB_PLAIN;
            set_subject("n = %ld, op %c and %ld right-hand sides", n, "NT"[op], counts[k]);
            dense wanted = tied(n, counts[k]), b = dense_times(op, a, wanted);
            axeb_dense *x = placed(b);
            assert_ok(axeb_getrs(test.context, op, lu, pivots, x, NULL));
            assert_flawless(exact ? difference(copy_of(*x), wanted)
                                  : flaw_in_solution(copy_of(*x), op, a, b));
        }
    }
}

TEST(lu_solves_for_any_number_of_columns, IN_ALL_TYPES) {
    const int64_t counts[] = {0, 1, 2, 3, 4, 5, 8, 9, 16, 17, 100};
    dense a = random_dense(150, 150, 1);
    for (size_t k = 0; k < COUNT(counts); k++)
        check_getrs(a, counts[k], PLAINLY);
}

TEST(lu_solves_for_70000_columns, IN_ALL_TYPES) {
    check_getrs(random_dense(7, 7, 1), 70000, PLAINLY);
}

TEST(lu_solves_in_a_submatrix_and_leaves_the_rest, IN_ALL_TYPES) {
    dense a = random_dense(131, 131, 1);
    check_getrs(a, 1, (layout){.before = 1, .after = 1});
    check_getrs(a, 3, (layout){.before = 1});
    check_getrs(a, 20, (layout){.before = 3, .after = 5, .wide_pivots = true});
}

TEST(lu_solves_without_pivots, IN_ALL_TYPES) {
    check_getrs(dominant(131, 131), 1, (layout){.no_pivots = true});
    check_getrs(dominant(131, 131), 20, (layout){.no_pivots = true});
}

TEST(lu_solves_with_graded_tiny_and_huge_entries, IN_ALL_TYPES) {
    int extreme = extreme_exponent();
    for (int64_t columns = 1; columns <= 20; columns += 19) {
        check_getrs(grade(random_dense(70, 70, 1), extreme, 0, 0), columns, PLAINLY);
        check_getrs(grade(random_dense(71, 71, 1), -extreme, 0, 0), columns, PLAINLY);
        check_getrs(grade(random_dense(72, 72, 1), 0, extreme / 3, -extreme / 3), columns, PLAINLY);
    }
}

/* The inverses of these pivots overflow. Dividing by them is exact. */
TEST(lu_solves_with_subnormal_pivots, IN_ALL_TYPES) {
    dense a = grade(tied(70, 70), subnormal_exponent(), 0, 0);
    for (int turn = 0; turn < 4; turn++) {
        axeb_op op = turn % 2 ? AXEB_TRANSPOSE : AXEB_PLAIN;
        dense x = tied(70, turn < 2 ? 1 : 20);
        set_subject("op %c and %ld right-hand sides", "NT"[op], x.cols);
        answer s = getrs(op, lapack_getrf(a), dense_times(op, a, x), PLAINLY);
        assert_ok(s.status);
        assert_flawless(difference(s.x, x));
    }
}

/* x = (0, b2), though b1 over the first pivot is out of range. */
TEST(lu_solve_subtracts_before_it_divides, IN_ALL_TYPES) {
    bool single = type_is_single();
    double huge = single ? 0x1p80 : 0x1p800;
    dense a = zero_dense(2, 2), b = zero_dense(2, 1), x = zero_dense(2, 1);
    put(a, 0, 0, single ? 0x1p-55 : 0x1p-400), put(a, 0, 1, 1), put(a, 1, 1, 1);
    put(b, 0, 0, huge), put(b, 1, 0, huge), put(x, 1, 0, huge);
    answer s = getrs(AXEB_PLAIN, lapack_getrf(a), b, PLAINLY);
    assert_ok(s.status);
    assert_flawless(difference(s.x, x));
}

/* The inverse of a block of this L grows as 2^n, so multiplying by it would not be stable. */
TEST(lu_solves_stably_with_an_ill_conditioned_triangle, IN_ALL_TYPES) {
    int64_t n = 100;
    dense a = wilkinson(n);
    for (int64_t i = 0; i < n - 1; i++)
        put(a, i, n - 1, 0);
    factors f = lapack_getrf(a);
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_TRANSPOSE; op++) {
        dense b = dense_times(op, a, random_dense(n, 1, 2));
        assert_flawless(flaw_in_solution(getrs(op, f, b, PLAINLY).x, op, a, b));
    }
}

TEST(lu_solves_a_zero_right_hand_side_exactly, IN_ALL_TYPES) {
    dense b = zero_dense(70, 2);
    answer s = getrs(AXEB_PLAIN, lapack_getrf(random_dense(70, 70, 1)), b, PLAINLY);
    assert_ok(s.status);
    assert_flawless(difference(s.x, b));
}

static void check_gesv(dense a, int64_t columns, layout l) {
    set_subject("n = %ld and %ld right-hand sides", a.rows, columns);
    dense b = random_dense(a.rows, columns, 2);
    factors f;
    answer s = gesv(a, b, l, &f);
    assert_ok(s.status);
    assert_equal(s.info, 0);
    assert_flawless(flaw_in_factors(f, a));
    assert_flawless(flaw_in_solution(s.x, AXEB_PLAIN, a, b));
}

TEST(lu_gesv_factors_and_solves, IN_ALL_TYPES) {
    check_gesv(zero_dense(0, 0), 3, PLAINLY);
    check_gesv(random_dense(1, 1, 1), 1, PLAINLY);
    check_gesv(random_dense(40, 40, 1), 0, PLAINLY);
    check_gesv(random_dense(300, 300, 1), 1, (layout){.resident_info = true});
    check_gesv(random_dense(129, 129, 1), 17, (layout){1, 2, .wide_pivots = true});
    check_gesv(dominant(130, 130), 2, (layout){.no_pivots = true});
}

TEST(lu_info_may_be_null, IN_DOUBLE) {
    dense a = random_dense(70, 70, 1), b = random_dense(70, 1, 2);
    axeb_dense *lu = placed(a), *x = placed(b);
    axeb_pivots *pivots = placed_pivots(NULL, a.rows, PLAINLY);
    assert_ok(axeb_getrf(test.context, lu, pivots, NULL));
    assert_ok(axeb_getrs(test.context, AXEB_PLAIN, lu, pivots, x, NULL));
    assert_flawless(flaw_in_solution(copy_of(*x), AXEB_PLAIN, a, b));
    assert_status(axeb_gesv(test.context, placed(clear_column(a, 3)), pivots, x, NULL),
                  AXEB_SINGULAR);
}

static void check_stream_order(void) {
    dense a = random_dense(600, 600, 1), b = random_dense(a.rows, 2, 2);
    axeb_pivots *pivots = placed_pivots(NULL, a.rows, PLAINLY);
    int *infos = place((int[]){7, 7}, 2 * sizeof(int));
    axeb_dense lu = late(a);
    assert_ok(axeb_getrf(test.context, &lu, pivots, &infos[0]));
    axeb_dense x = late(b);
    assert_ok(axeb_getrs(test.context, AXEB_PLAIN, &lu, pivots, &x, &infos[1]));
    assert_flawless(flaw_in_solution(copy_of(x), AXEB_PLAIN, a, b));
    assert_memory_equal(fetch(infos, 2 * sizeof(int)), ((int[]){0, 0}), 2 * sizeof(int));
}

TEST(lu_follows_the_callers_stream, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    check_stream_order();
}

TEST(lu_follows_the_default_stream_after_another, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    check_gesv(random_dense(70, 70, 1), 1, PLAINLY);
    assert_ok(axeb_set_stream(test.context, test.stream = NULL));
    check_stream_order();
}

TEST(lu_mixes_host_and_gpu_arrays_in_one_call, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    dense a = random_dense(70, 70, 1), b = random_dense(a.rows, 2, 2);
    for (int on_host = 1; on_host < 7; on_host++) {
        set_subject("the arguments in mask %d on the host", on_host);
        axeb_dense lu = on_host & 1 ? copy_of(a) : late(a), x = on_host & 2 ? copy_of(b) : late(b);
        axeb_pivots pivots = *placed_pivots(NULL, a.rows, PLAINLY);
        if (on_host & 4)
            pivots.rows = fetch(pivots.rows, (size_t)(a.rows + 1) * sizeof(int32_t));
        assert_ok(axeb_gesv(test.context, &lu, &pivots, &x, NULL));
        assert_flawless(flaw_in_solution(copy_of(x), AXEB_PLAIN, a, b));
        factors f = {.lu = copy_of(lu), .pivots = read_pivots(&pivots, a.rows)};
        assert_flawless(flaw_in_factors(f, a));
    }
}
