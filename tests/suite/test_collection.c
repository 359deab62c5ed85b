/* The square published matrices, solved with nothing named. */
#include <stdio.h>
#include <stdlib.h>

#include "published.h"
#include "suite.h"

enum { REGULAR = 44, SINGULAR = 3, LEAST_WITHOUT_DIRECT = 36 };

typedef struct listing {
    int count;
    char names[REGULAR + SINGULAR][64];
} listing;

static void close_file(void *file) {
    fclose(file);
}

/* The manifest's twelfth column is the residual that SciPy's splu reached, or a word. */
static listing square_matrices(bool solved_by_splu) {
    FILE *manifest = fopen(published_path("MANIFEST", ".tsv"), "r");
    assert_non_null(manifest);
    defer(close_file, manifest);
    listing found = {0};
    for (char line[4096]; fgets(line, sizeof line, manifest);) {
        char *rest = line, *fields[12], *end = NULL;
        for (size_t k = 0; k < COUNT(fields); k++)
            assert_non_null(fields[k] = strsep(&rest, "\t"));
        bool solved = strtod(fields[11], &end) <= 1e-8 && end != fields[11];
        if (strcmp(fields[1], fields[2]) != 0 || solved != solved_by_splu)
            continue;
        assert_true(found.count < (int)COUNT(found.names));
        snprintf(found.names[found.count++], sizeof *found.names, "%.*s",
                 (int)(strlen(fields[0]) - strlen(".mtx.gz")), fields[0]);
    }
    assert_equal(found.count, solved_by_splu ? REGULAR : SINGULAR);
    return found;
}

/* In long double, since x may be so large that a plainly rounded A x says nothing. */
static double true_residual(matrix a, vector b, vector x) {
    vector r = zeros(a.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        long double complex sum = b.at[i];
        for (int64_t p = a.offsets[i]; p < a.offsets[i + 1]; p++)
            sum -= (long double complex)a.values.at[p] * x.at[a.columns[p]];
        r.at[i] = (number)sum;
    }
    return norm(r) / norm(b);
}

/* Whether it was solved. Fails unless that is so, or the failure has a name and a message. */
static bool is_honestly_solved(matrix a, vector b) {
    outcome o = solve(a, b);
    if (o.status == AXEB_OK)
        assert_at_most(true_residual(a, b, o.x), 1.0001e-8);
    else
        assert_true(o.status / 100 == 1 && *axeb_message(test.context));
    return o.status == AXEB_OK;
}

/* The matrices that are solved both for b = A 1 and for b = A (random). It prints the others. */
static int count_solved(const listing *matrices) {
    int solved = 0;
    for (int k = 0; k < matrices->count; k++) {
        size_t mark = mark_deferred();
        matrix a = published(matrices->names[k]);
        if (is_honestly_solved(a, row_sums(a)) &&
            is_honestly_solved(a, times(a, random_vector(a.rows, 1))))
            solved++;
        else
            print_message("%s: %s\n", matrices->names[k], axeb_message(test.context));
        release_deferred(mark);
    }
    print_message("%d of %d are solved\n", solved, matrices->count);
    set_subject("all of them");
    return solved;
}

TEST(collection_is_solved_wherever_splu_solves_it, IN_DOUBLE | HOST_ARRAYS) {
    listing regular = square_matrices(true);
    assert_equal(count_solved(&regular), REGULAR);
}

TEST(collection_is_mostly_solved_without_a_direct_method, IN_DOUBLE | HOST_ARRAYS) {
    listing regular = square_matrices(true);
    set_option("no-direct", "on");
    assert_at_most(LEAST_WITHOUT_DIRECT, count_solved(&regular));
}

/* A random b lies outside the range of a singular matrix. */
TEST(collection_has_no_singular_matrix_that_gets_a_wrong_answer, IN_DOUBLE | HOST_ARRAYS) {
    listing singular = square_matrices(false);
    for (int k = 0; k < singular.count; k++) {
        matrix a = published(singular.names[k]);
        (void)is_honestly_solved(a, row_sums(a));
        assert_false(is_honestly_solved(a, random_vector(a.rows, 1)));
    }
}
