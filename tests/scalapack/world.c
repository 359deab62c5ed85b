#include "world.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int Csys2blacs_handle(MPI_Comm ranks);
void Cfree_blacs_system_handle(int handle);
void Cblacs_gridinit(int *context, const char *order, int rows, int cols);
void Cblacs_gridmap(int *context, const int *map, int stride, int rows, int cols);
void Cblacs_gridinfo(int context, int *rows, int *cols, int *row, int *col);
void Cblacs_gridexit(int context);
void pb_topset_(int *context, const char *operation, const char *scope, const char *topology);

struct world world;
static char subject[200];

/* ---- Grids ---- */

static int mapped_grid(grid_plan plan) {
    int size = plan.rows * plan.cols, context = -1, map[16];
    MPI_Comm some;
    MPI_Comm_split(MPI_COMM_WORLD, world.rank == 0 && size < world.size ? MPI_UNDEFINED : 0, 0,
                   &some);
    if (some == MPI_COMM_NULL)
        return context;
    for (int k = 0; k < size; k++)
        map[k] = size - 1 - k;
    int handle = context = Csys2blacs_handle(some);
    Cblacs_gridmap(&context, map, plan.rows, plan.rows, plan.cols);
    Cfree_blacs_system_handle(handle);
    MPI_Comm_free(&some);
    return context;
}

bool open_grid(grid_plan plan) {
    world.plan = plan;
    if (plan.order == 'M') {
        world.context = mapped_grid(plan);
    } else {
        world.context = Csys2blacs_handle(MPI_COMM_WORLD);
        Cblacs_gridinit(&world.context, &plan.order, plan.rows, plan.cols);
    }
    Cblacs_gridinfo(world.context, &plan.rows, &plan.cols, &world.row, &world.col);
    MPI_Comm_split(MPI_COMM_WORLD, world.row < 0, 0, &world.ranks);
    return world.row >= 0;
}

/* ScaLAPACK's QR routines can leave their ring broadcast set for the whole process. On the next
 * grid, it would wait for ever for the ranks that were not in this one. */
void close_grid(void) {
    pb_topset_(&world.context, "Broadcast", "Rowwise", " ");
    if (world.row >= 0)
        Cblacs_gridexit(world.context);
    MPI_Comm_free(&world.ranks);
}

bool is_last_of_grid(void) {
    return world.row == world.plan.rows - 1 && world.col == world.plan.cols - 1;
}

int sum_over_grid(int value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, world.ranks);
    return value;
}

/* ---- Expectations ---- */

void begin_case(int turn, const char *format, ...) {
    world.type = "dzsc"[turn % 4];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(subject, sizeof subject, format, arguments);
    va_end(arguments);
}

void expect_at(bool holds, const char *what, const char *file, int line) {
    if (holds)
        return;
    printf("%s:%d: FAILED: %s\n  in %s, type %c, at (%d, %d) of grid %dx%d%c\n", file, line, what,
           subject, world.type, world.row, world.col, world.plan.rows, world.plan.cols,
           world.plan.order);
    fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

void expect_equal_at(int value, int wanted, const char *what, const char *file, int line) {
    if (value != wanted)
        printf("%s is %d, and should be %d\n", what, value, wanted);
    expect_at(value == wanted, what, file, line);
}

void *zeros(size_t count, size_t size) {
    void *block = calloc(count > 0 ? count : 1, size);
    if (!block)
        abort();
    return block;
}

/* ---- Standard error ---- */

static FILE *heard;
static int real_errors;

void listen_to_errors(void) {
    heard = tmpfile();
    real_errors = dup(STDERR_FILENO);
    expect(heard && dup2(fileno(heard), STDERR_FILENO) >= 0);
}

void expect_lines(int count, const char *words) {
    dup2(real_errors, STDERR_FILENO);
    close(real_errors);
    rewind(heard);
    int lines = 0;
    for (char line[1000]; fgets(line, sizeof line, heard); lines++) {
        if (!strstr(line, words))
            printf("\"%s\" is not in: %s", words, line);
        expect(strstr(line, words));
    }
    fclose(heard);
    expect_equal(sum_over_grid(lines), count);
}

void expect_one_line(const char *words) {
    expect_lines(1, words);
}
