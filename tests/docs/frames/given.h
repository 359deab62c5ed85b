/* What the frames of the C samples share: a system whose solution is (1, 2, 3). */
#ifndef GIVEN_H
#define GIVEN_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 3, nnz = 7, nrhs = 1 };

int offsets[] = {0, 2, 5, 7}, columns[] = {0, 1, 0, 1, 2, 1, 2};
double values[] = {2, -1, -1, 2, -1, -1, 2};
double a_values[] = {2, -1, 0, -1, 2, -1, 0, -1, 2}, b_values[] = {0, 0, 4};

/* Whether x has `count` elements of the solution, from index `first`. */
bool is_solution(const double *x, long first, long count) {
    for (long i = 0; i < count; i++)
        if (!(fabs(x[i] - (double)(first + i + 1)) < 1e-6))
            return false;
    return true;
}

#endif
