/* A problem as the SuiteSparse collection packs it: a tar archive with the matrix in NAME.mtx or
 * NAME.rb, its right-hand sides in NAME_b, and whatever else belongs to it in other NAME_ files. */
#ifndef AXEB_PROBLEM_H
#define AXEB_PROBLEM_H

#include "data.h"
#include "input.h"

axeb_status problem_read(input *archive, struct queue *cpu, axeb_data **d);

#endif
