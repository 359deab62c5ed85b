/* The published matrices in the folder AXEB_DATA. */
#include "grid_sparse_suite.h"
#include "published.h"

/* Rounding alone moves the counts of such matrices by a good part. */
static void check_published(matrix a, const char *method, row_cut cut, int overlap) {
    vector b = row_sums(a);
    set_option("method", method);
    set_number("overlap", overlap);
    outcome o = solve_once(share_from(1, a, cut), b, NULL);
    assert_solved(o, a, b);
    inverse m = schwarz(a, cut, overlap, strcmp(method, "cg") != 0);
    int64_t textbook = textbook_history(method, a, m, b, default_rtol()).length - 1;
    assert_at_most(o.report.iterations, 1.3 * (double)textbook + 3);
}

TEST(sparse_published_matrices_are_solved, IN_DOUBLE) {
    const struct {
        const char *name, *method;
        row_cut cut;
        int overlap;
    } cases[] = {{"nos3", "cg", UNEVENLY, 0},
                 {"1138_bus", "cg", FIRST_EMPTY, 1},
                 {"sherman1", "bicgstab", MIDDLE_EMPTY, 0},
                 {"orsirr_1", "bicgstab", UNEVENLY, 2},
                 {"swang1", "bicgstab", LAST_EMPTY, 0},
                 {"qc324.converted", "bicgstab", EVENLY, 1}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        size_t mark = mark_deferred();
        check_published(published(cases[k].name), cases[k].method, cases[k].cut, cases[k].overlap);
        release_deferred(mark);
    }
}

TEST(sparse_published_matrix_with_a_gap_has_its_first_one_named, IN_DOUBLE) {
    matrix a = published("e05r0000");
    int64_t row = 0;
    while (entry(a, row, row))
        row++;
    outcome o = solve_once(share_from(1, a, UNEVENLY), random_vector(a.rows, 1), NULL);
    assert_fails(o.status, AXEB_ZERO_PIVOT, "structural");
    assert_names_row(row + 1);
}
