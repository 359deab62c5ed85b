/* Each rank's block is arranged and factored as a whole matrix would be. */
#include "grid_sparse_suite.h"
#include "precond_checks.h"

/* The factors of a band are exact, by whatever recipe they are made. */
TEST(sparse_precond_of_each_recipe_matches_schwarz_on_a_band, IN_DOUBLE_TYPES) {
    const char *recipes[][2] = {{"ilu0", "scaling"},
                                {"iluk", "rcm"},
                                {"iluk", "multicolor"},
                                {"ilut", ""},
                                {"ilut", "matching scaling rcm"}};
    shared_matrix s = share(banded(60, 3), UNEVENLY);
    set_number("fill-level", 100), set_number("drop-tolerance", 0);
    for (size_t k = 0; k < COUNT(recipes); k++)
        for (int overlap = 0; overlap <= 1; overlap++) {
            use_precond(recipes[k][0], recipes[k][1]);
            set_number("overlap", overlap);
            check_history(s, "gmres", schwarz(s.a, s.cut, overlap, true));
        }
}

TEST(sparse_precond_ic0_suits_cg_with_an_empty_rank, IN_DOUBLE_TYPES) {
    shared_matrix s = share(diffusion(SIDE), MIDDLE_EMPTY);
    for (int overlap = 0; overlap <= 1; overlap++) {
        use_precond("ic0", overlap ? "scaling" : "");
        set_option("method", "cg");
        set_number("overlap", overlap);
        check_history(s, "cg", schwarz(s.a, s.cut, overlap, false));
    }
}

TEST(sparse_precond_names_an_empty_row_on_every_rank, IN_DOUBLE) {
    matrix a = convection(SIDE);
    const int64_t row = POINTS - 3;
    for (int64_t p = a.offsets[row]; p < a.offsets[row + 1]; p++)
        a.values.at[p] = 0;
    shared_matrix s = share_from(1, a, EVENLY);
    vector b = random_vector(POINTS, 1);
    use_precond("ilut", "rcm");
    assert_fails(solve_once(s, b, NULL).status, AXEB_ZERO_PIVOT, "ILUT");
    assert_names_row(row + 1);
    use_precond("ilu0", "matching");
    assert_fails(solve_once(s, b, NULL).status, AXEB_SINGULAR, "structurally singular");
    assert_names_row(row + 1);
}
