/* getrs and gesv solve. Up to BLOCK / 4 right-hand sides take one way, and more another. */
#include "grid_suite.h"

TEST(getrs_solves_in_each_op_with_few_and_many_columns, IN_ALL_TYPES) {
    const int64_t columns[] = {1, BLOCK / 4, BLOCK / 4 + 1, 3 * BLOCK + 2};
    dense a = random_dense(N, N, 1);
    for (int k = 0; k < 3 * (int)COUNT(columns); k++)
        check_grid_getrs((axeb_op)(k % 3), a, placing_at(k % 2), columns[k / 3], placing_at(k % 2));
}

TEST(getrs_takes_a_and_b_in_any_layouts, IN_DOUBLE_TYPES) {
    dense a = random_dense(N, N, 1);
    for (int k = 0; k < 2 * PLACINGS; k++)
        check_grid_getrs((axeb_op)(k % 3), a, placing_at(k), k % 2 ? 11 : 2,
                         placing_at(3 * k + (int)test.type));
}

TEST(getrs_takes_sizes_at_block_edges_and_empty_systems, IN_DOUBLE) {
    const int64_t sizes[] = {0, 1, 7, 8, 9, 16, 17, 24, 49};
    for (int k = 0; k < 2 * (int)COUNT(sizes); k++)
        check_grid_getrs((axeb_op)(k / 2 % 2), random_dense(sizes[k / 2], sizes[k / 2], 1),
                         placing_at(k / 4 % 2), k % 2 ? BLOCK + 1 : 1, placing_at(k / 4 % 2));
    check_grid_getrs(AXEB_PLAIN, random_dense(N, N, 1), placing_at(0), 0, placing_at(3));
}

/* On a CPU, or if there are two, the grid columns take turns in rounds. The last round may be
 * short, and a step may be narrower than a block. */
TEST(getrs_takes_any_number_of_rounds, IN_DOUBLE_TYPES | NATIVE_ARRAYS | ON_ALL_RANKS) {
    for (int k = 0; k < 12; k++) {
        placing p = placing_at(k % 2);
        p.block = k % 5 == 4 ? BLOCK / 2 : BLOCK;
        int64_t n = (team.cols + k) * BLOCK - k % 4;
        check_grid_getrs((axeb_op)(k % 3), random_dense(n, n, k), p, 1 + k / 6, p);
    }
}

TEST(gesv_takes_a_and_b_in_any_layouts, IN_ALL_TYPES) {
    for (int k = 0; k < PLACINGS; k++)
        check_grid_gesv(random_dense(N, N, k), placing_at(k), (k + (int)test.type) % 2 ? 19 : 1,
                        placing_at(k < 2 ? k : 2 * k));
}

TEST(gesv_takes_empty_systems_and_factors_without_right_hand_sides, IN_DOUBLE) {
    check_grid_gesv(zero_dense(0, 0), placing_at(0), 3, placing_at(1));
    check_grid_gesv(random_dense(1, 1, 1), placing_at(1), 50, placing_at(3));
    check_grid_gesv(random_dense(N, N, 1), placing_at(2), 0, placing_at(0));
}

TEST(solves_work_without_pivots, IN_DOUBLE_TYPES) {
    for (int k = 0; k < 4; k++) {
        placing p = placing_at(k);
        p.no_pivots = true;
        check_grid_getrs((axeb_op)(k % 3), dominant(N, N), p, k % 2 ? 1 : 9, p);
        check_grid_gesv(dominant(N, N), p, k % 2 ? 9 : 1, p);
    }
}

/* The two lie side by side, as in an augmented matrix, so their local columns adjoin. */
TEST(gesv_takes_a_and_b_from_one_matrix, IN_DOUBLE) {
    for (int k = 0; k < 4; k++) {
        int64_t columns = k % 2 ? 1 : 9;
        dense both = random_dense(N, N + columns, 1);
        dealt *d = deal(both, placing_at(k));
        set_subject("%s", words_for(d->placing));
        set_number("block", BLOCK);
        axeb_distributed a = axeb_distributed_submatrix(d->part, 0, 0, N, N);
        axeb_distributed b = axeb_distributed_submatrix(d->part, 0, N, N, columns);
        axeb_pivots *pivots = placed_pivots(NULL, N, PLAINLY);
        assert_ok(together(axeb_mpi_gesv(&a, pivots, &b, NULL)));
        assert_flawless(flaw_in_solution(axeb_submatrix(collect(d), 0, N, N, columns), AXEB_PLAIN,
                                         axeb_submatrix(both, 0, 0, N, N),
                                         axeb_submatrix(both, 0, N, N, columns)));
    }
}

/* Only the first rank to hold a part of B has it on the GPU. */
TEST(gesv_takes_every_rank_to_the_gpu_if_one_array_is_there, IN_DOUBLE | GPU_ONLY | HOST_ARRAYS) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 3, 2);
    set_option("device", "auto");
    check_grid_gesv(a, in_place(BLOCK), 3, in_place(BLOCK));
    assert_string_equal(axeb_dense_device(test.context), "cpu");

    dealt *lu = deal(a, in_place(BLOCK));
    axeb_pivots *pivots = placed_pivots(NULL, N, PLAINLY);
    test.gpu_arrays = team.rank == 0;
    dealt *x = deal(b, in_place(BLOCK));
    assert_ok(together(axeb_mpi_gesv(&lu->part, pivots, &x->part, NULL)));
    assert_non_null(strstr(axeb_dense_device(test.context), "cuda"));
    assert_flawless(flaw_in_solution(collect(x), AXEB_PLAIN, a, b));
}

TEST(gesv_waits_for_input_on_the_contexts_stream, IN_DOUBLE | GPU_ONLY | NATIVE_ARRAYS) {
    dense a = random_dense(N, N, 1), b = random_dense(N, 1, 2);
    for (int k = 0; k < 4; k += 3) {
        set_number("block", BLOCK);
        dealt *lu = deal(a, placing_at(k)), *x = deal(b, placing_at(k));
        axeb_pivots *pivots = placed_pivots(NULL, N, PLAINLY);
        test.stream = team.stream;
        lu->part.values = arriving_late(entries_of(lu->image));
        test.stream = NULL;
        assert_ok(together(axeb_mpi_gesv(&lu->part, pivots, &x->part, NULL)));
        assert_flawless(flaw_in_solution(collect(x), AXEB_PLAIN, a, b));
    }
}
