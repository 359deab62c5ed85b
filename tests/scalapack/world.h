/* The ranks, the grid and the case under test. A failed expectation ends every rank. */
#ifndef AXEB_TEST_WORLD_H
#define AXEB_TEST_WORLD_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* 'R' and 'C' order the first ranks by rows and by columns. 'M' maps them in reverse, within a
 * communicator that leaves out rank 0 if it can. */
typedef struct grid_plan {
    int rows, cols;
    char order;
} grid_plan;

extern struct world {
    int rank, size;
    bool gpu_arrays;    /* axeb's routines get copies in GPU memory */
    bool gpu_is_behind; /* those are still on their way as a call starts; all ranks work in it */
    bool is_brief;      /* ranks that share a real GPU take turns at each wait, which is slow */
    const char *device; /* where the log should say that LU and QR ran */

    grid_plan plan;
    int context, row, col; /* all -1 outside the grid */
    MPI_Comm ranks;        /* those of the grid */
    char type;             /* 's', 'd', 'c' or 'z' */
} world;

/* Every rank calls both. The first is true on those of the grid. */
bool open_grid(grid_plan plan);
void close_grid(void);

bool is_last_of_grid(void);
int sum_over_grid(int value);

/* Names the case for a report of its failure, and takes the types in turn. */
void begin_case(int turn, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define expect(condition) expect_at(condition, #condition, __FILE__, __LINE__)
#define expect_equal(value, wanted) expect_equal_at(value, wanted, #value, __FILE__, __LINE__)
void expect_at(bool holds, const char *what, const char *file, int line);
void expect_equal_at(int value, int wanted, const char *what, const char *file, int line);

void *zeros(size_t count, size_t size);

/* Collective. Between these calls the grid wrote so many lines to standard error, each with those
 * words. */
void listen_to_errors(void);
void expect_lines(int count, const char *words);
void expect_one_line(const char *words);

/* The tests. The first four work in an open grid, and `turn` says which type comes first. */
void test_lu(int turn);
void test_qr(int turn);
void test_swap(int turn);
void test_arguments(void);
void test_bad_variable(void);
void test_failures(void);
void test_missing_device(void);
void test_log(void);
void test_grids_are_freed(void);

#endif
