/* getrf on matrices of every shape, held in every way. */
#include "dense_suite.h"

static void check_square(int64_t n) {
    check_random_getrf(n, n, PLAINLY);
}

TEST(lu_factors_at_block_edges, IN_ALL_TYPES) {
    for_each_edge(1, 1, check_square);
    for_each_edge(4, 512, check_square);
}

TEST(lu_factors_near_1024, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for (int64_t n = test.on_gpu ? 1023 : 1025; n <= 1025; n++)
        check_square(n);
}

TEST(lu_factors_near_2048, IN_ALL_TYPES | NATIVE_ARRAYS | GPU_ONLY) {
    check_square(2048);
    check_square(2049 + 64);
}

TEST(lu_factors_a_large_host_matrix, IN_DOUBLE | HOST_ARRAYS) {
    check_square(2047);
}

static const int64_t oblongs[][2] = {{0, 5},   {1, 2},    {1, 700},   {2, 129},  {3, 5},
                                     {31, 33}, {64, 200}, {65, 1025}, {257, 600}};

static void check_oblongs(layout l) {
    for (size_t k = 0; k < COUNT(oblongs); k++) {
        check_random_getrf(oblongs[k][0], oblongs[k][1], l);
        check_random_getrf(oblongs[k][1], oblongs[k][0], l);
    }
}

TEST(lu_factors_tall_and_wide_matrices, IN_ALL_TYPES) {
    check_oblongs(PLAINLY);
}

/* A GPU's panel kernel is 64 columns wide, and changes its shape with the height. */
static void check_two_and_three_strips(int64_t rows) {
    check_random_getrf(rows, 70, PLAINLY);
    check_random_getrf(rows, 140, PLAINLY);
}

static void check_two_or_three_strips(int64_t rows) {
    check_random_getrf(rows, rows % 2 ? 70 : 140, PLAINLY);
}

TEST(lu_factors_panels_of_up_to_4097_rows, IN_ALL_TYPES | NATIVE_ARRAYS) {
    for_each_edge(128, 4096, test.on_gpu ? check_two_and_three_strips : check_two_or_three_strips);
}

TEST(lu_factors_panels_of_up_to_65537_rows, IN_ALL_TYPES | NATIVE_ARRAYS | GPU_ONLY) {
    for_each_edge(8192, 65536, check_two_or_three_strips);
}

TEST(lu_factors_300000_rows, IN_ALL_TYPES | NATIVE_ARRAYS) {
    check_random_getrf(300000, test.on_gpu ? 70 : 5, PLAINLY);
}

TEST(lu_factors_70000_columns, IN_ALL_TYPES) {
    check_random_getrf(9, 70000, PLAINLY);
}

TEST(lu_factors_70000_columns_in_several_panels, IN_DOUBLE | NATIVE_ARRAYS) {
    set_option("block", "32");
    check_random_getrf(70, 70000, PLAINLY);
}

/* From 4096 columns on, a GPU has a kernel for block rows that need no more swaps. It takes up to
 * 128 rows, in bands of 32. */
TEST(lu_factors_with_large_block_rows_of_any_height, IN_ALL_TYPES | NATIVE_ARRAYS | GPU_ONLY) {
    set_option("block", "161");
    check_random_getrf(290, 4500, (layout){.before = 1});
    set_option("block", "97");
    check_random_getrf(98, 4300, (layout){.no_pivots = true, .after = 1});
}

/* Each thread of a strip then holds 16 rows, whose numbers need all of 16 bits. */
TEST(lu_breaks_ties_in_float_strips_of_up_to_65536_rows,
     1 << AXEB_FLOAT | NATIVE_ARRAYS | GPU_ONLY) {
    const int64_t heights[] = {32769, 50001, 65536};
    for (size_t k = 0; k < COUNT(heights); k++) {
        dense a = random_dense(heights[k], 70, 1);
        for (int64_t j = 0; j < a.cols; j++)
            put(a, a.rows - 1 - j, j, 1000);
        check_getrf(a, PLAINLY);
        check_getrf_equals_lapack(tied(heights[k], 70));
    }
}

/* Odd and even strides, with the first entry at each alignment. */
TEST(lu_factors_a_submatrix_and_leaves_the_rest, IN_ALL_TYPES) {
    const int64_t margins[][2] = {{0, 1}, {1, 0}, {1, 1}, {2, 2}, {3, 14}};
    for (size_t k = 0; k < COUNT(margins); k++) {
        layout l = {.before = margins[k][0], .after = margins[k][1]};
        check_random_getrf(6, 6, l);
        check_random_getrf(200, 131, l);
        check_random_getrf(67, 150, l);
    }
    check_random_getrf(600, 600, (layout){.before = 1, .after = 2});
}

TEST(lu_writes_64_bit_pivots, IN_DOUBLE) {
    check_oblongs((layout){.wide_pivots = true});
}

TEST(lu_factors_without_pivoting, IN_ALL_TYPES) {
    layout l = {.no_pivots = true, .after = 1};
    check_oblongs(l);
    check_random_getrf(513, 513, l);
    check_random_getrf(test.on_gpu ? 20000 : 2000, 70, l);
}

/* With pivoting, the first step would take row 2. */
TEST(lu_without_pivoting_keeps_a_small_pivot, IN_ALL_TYPES) {
    factors f = getrf(shaped(2, 2, host_array(VECTOR(1, 8, 2, 4))), (layout){.no_pivots = true});
    assert_ok(f.status);
    assert_exact(f.lu.values, VECTOR(1, 8, 2, -12));
}

TEST(lu_factors_with_any_block, IN_ALL_TYPES | NATIVE_ARRAYS) {
    const int64_t cases[][3] = {{1, 20, 23},    {7, 75, 60},     {33, 150, 170},
                                {64, 193, 193}, {101, 400, 303}, {100000, 300, 333}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        set_number("block", (double)cases[k][0]);
        check_random_getrf(cases[k][1], cases[k][2], PLAINLY);
        check_getrf_equals_lapack(tied(cases[k][1], cases[k][2]));
    }
}

/* A GPU's products change kernels beyond 2^20 real entries of the result, from 512 terms on, and
 * with the alignment of the columns. With a block of 512, the first update beside the next panel is
 * 1388 x 876. The layouts give an even stride, an odd one, and an even one at an odd offset. */
TEST(lu_factors_with_large_updates_of_few_or_many_terms, IN_ALL_TYPES | NATIVE_ARRAYS | GPU_ONLY) {
    const int64_t blocks[] = {100, 512};
    const layout layouts[] = {PLAINLY, {.after = 1}, {.before = 1, .after = 1}};
    dense a = random_dense(1900, 1900, 1);
    for (size_t k = 0; k < COUNT(blocks) * COUNT(layouts); k++) {
        size_t mark = mark_deferred();
        set_subject("block %ld in layout %zu", blocks[k % 2], k / 2);
        set_number("block", (double)blocks[k % 2]);
        factors f = getrf(a, layouts[k / 2]);
        assert_ok(f.status);
        assert_flawless(flaw_in_probed_factors(f, a));
        release_deferred(mark);
    }
}

TEST(lu_works_with_any_number_of_cpu_threads, IN_DOUBLE | HOST_ARRAYS) {
    set_option("device", "cpu");
    for (int threads = 1; threads <= 5; threads += 2) {
        set_number("threads", threads);
        check_getrf_equals_lapack(tied(520, 520));
        check_getrs(random_dense(300, 300, 1), 100, PLAINLY);
    }
}

TEST(lu_gives_the_same_bits_twice, IN_ALL_TYPES) {
    dense a = random_dense(600, 600, 1);
    factors first = getrf(a, PLAINLY);
    assert_ok(first.status);
    assert_flawless(difference_in_factors(getrf(a, PLAINLY), first));
    for (int64_t columns = 1; columns <= 20; columns += 19) {
        dense b = random_dense(a.rows, columns, 2);
        for (axeb_op op = AXEB_PLAIN; op <= AXEB_TRANSPOSE; op++)
            assert_flawless(
                difference(getrs(op, first, b, PLAINLY).x, getrs(op, first, b, PLAINLY).x));
    }
}

static dense with_imaginary_parts_times(double factor, dense a) {
    dense scaled = copy_of(a);
    for (int64_t j = 0; j < a.cols; j++)
        for (int64_t i = 0; i < a.rows; i++)
            put(scaled, i, j, creal(get(a, i, j)) + I * (factor * cimag(get(a, i, j))));
    return scaled;
}

/* A derivative by a complex step needs that, and the usual way to save a real product loses it. */
TEST(lu_factors_are_linear_in_tiny_imaginary_parts,
     1 << AXEB_COMPLEX_FLOAT | 1 << AXEB_COMPLEX_DOUBLE | NATIVE_ARRAYS | GPU_ONLY) {
    dense a = dominant(1100, 1100);
    set_option("block", "512");
    factors one = getrf(with_imaginary_parts_times(0x1p-60, a), PLAINLY);
    factors other = getrf(with_imaginary_parts_times(0x1p-70, a), PLAINLY);
    double size = 0, gap = 0;
    for (int64_t j = 512; j < a.cols; j++)
        for (int64_t i = 512; i < j; i++) {
            double part = cimag(get(one.lu, i, j));
            size += fabs(part), gap += fabs(part - 0x1p10 * cimag(get(other.lu, i, j)));
        }
    assert_at_most(gap / size, 1e-5);
}
