/* A Krylov solve with the rows split over all the ranks. */
#include <inttypes.h>
#include <stdlib.h>

#include "methods.h"
#include "progress.h"
#include "split.h"
#include "transpose.h"

typedef struct share {
    outcome own; /* its system is this rank's rows, of the transpose if that is asked for */
    double *b, *guess;
    row_arrays transposed;
    axeb_grid_sparse *matrix;
} share;

/* Rank 0 then frees the whole columns, before the solver needs the memory. */
static axeb_status hand_out(cli *c, const matrix *a, vectors *whole, int64_t count, double **own) {
    *own = allocate(c, a->rows * count, (size_t)a->width * sizeof **own);
    TRY(all_have(c, *own));
    TRY(scatter_rows(c, (columns){count, a->cols, a->rows, a->width}, whole->values, *own));
    axeb_data_destroy(whole->data);
    *whole = (vectors){.count = whole->count};
    return AXEB_OK;
}

static axeb_status take_rows(cli *c, const order *o, share *mine, linear_system *whole) {
    linear_system *s = &mine->own.system;
    axeb_csr rows;
    int64_t first_row = 0;
    TRY(library(c, axeb_mpi_data_csr(crew_of(c)->data, type_of(o), &rows, &first_row)));
    s->a = matrix_of(rows);
    if (o->transposed)
        TRY(transpose_rows(c, &s->a, first_row, &mine->transposed));
    if (o->has_b) {
        TRY(hand_out(c, &s->a, &whole->b, o->right_hand_sides, &mine->b));
        s->b = (vectors){.values = mine->b, .count = o->right_hand_sides};
    } else {
        TRY(agree(c, system_sum_rows(c, s, first_row)));
    }
    if (o->guesses > 0)
        TRY(hand_out(c, &s->a, &whole->guess, o->guesses, &mine->guess));
    s->guess = (vectors){.values = mine->guess, .count = o->guesses};
    return agree(c, outcome_take_x(c, &mine->own, s->a.rows));
}

static axeb_status send_to_devices(cli *c, share *mine) {
    crew *w = crew_of(c);
    csr_from_one copy;
    axeb_status status = agree(c, count_from_one(c, &mine->own.system.a, &copy));
    if (status == AXEB_OK)
        status = library(c, axeb_mpi_sparse_create(w->grid, &copy.csr, &mine->matrix));
    free_indices(&copy);
    axeb_grid_data_destroy(w->data), w->data = NULL;
    free_rows(&mine->transposed);
    system_drop_matrix(&mine->own.system);
    TRY(status);

    axeb_grid_sparse_info info = {.size = sizeof info};
    (void)axeb_grid_sparse_describe(mine->matrix, &info);
    place(c, &mine->own.placement, info.device, info.device_reason);
    return AXEB_OK;
}

/* A column that falls short does not stop the others, so that the best iterate is whole. The first
 * such failure is the one reported, unless a stop or a worse one ends the run. */
static axeb_status solve_columns(cli *c, outcome *o, axeb_grid_solver *solver) {
    const linear_system *s = &o->system;
    axeb_status first_failure = AXEB_OK;
    put_guess_in_x(o);
    for (int64_t k = 0; k < s->b.count; k++) {
        axeb_report report = {.size = sizeof report};
        axeb_status status = axeb_mpi_solver_solve(solver, system_column(s, &s->b, k),
                                                   system_column(s, &s->guess, k),
                                                   o->x + k * s->a.rows * s->a.width, &report);
        outcome_add(o, &report);
        bool done = has_x(status, &report);
        if (status == AXEB_STOPPED && done) {
            o->columns_done = s->b.count;
            status = library(c, status);
            explain_stop(c, o, k);
            return status;
        }
        if (status != AXEB_OK && (first_failure == AXEB_OK || !done)) {
            first_failure = library(c, status);
            if (s->b.count > 1 && done)
                explain(c, "that was right-hand side %" PRId64, k + 1);
        }
        if (!done)
            break;
        o->columns_done++;
    }
    return first_failure;
}

static axeb_status solve_share(cli *c, const order *o, share *mine, linear_system *whole) {
    double start = seconds_now();
    TRY(take_rows(c, o, mine, whole));
    TRY(send_to_devices(c, mine));
    mine->own.total.setup_seconds = seconds_now() - start;

    axeb_grid_solver *solver = NULL;
    TRY(library(c, axeb_mpi_solver_create(mine->matrix, &solver)));
    axeb_status status = solve_columns(c, &mine->own, solver);
    progress_clear();
    axeb_grid_solver_destroy(solver);
    return status;
}

static axeb_status gather_x(cli *c, const order *o, const outcome *own, outcome *whole) {
    int64_t rows = o->wants_x || o->unknowns < FIRST_VALUES ? o->unknowns : FIRST_VALUES;
    TRY(agree(c, crew_of(c)->rank == 0 ? outcome_take_x(c, whole, rows) : AXEB_OK));
    columns shape = {own->columns_done, rows, own->system.a.rows, o->width};
    TRY(gather_rows(c, shape, own->x, whole->x));
    whole->columns_done = own->columns_done;
    return AXEB_OK;
}

axeb_status iterate_on_rows(cli *c, const order *o, outcome *whole) {
    share mine = {.own = outcome_blank()};
    axeb_status status = solve_share(c, o, &mine, &whole->system);
    axeb_grid_sparse_destroy(mine.matrix);
    free(mine.b), free(mine.guess), free_rows(&mine.transposed);
    system_free(&mine.own.system);

    whole->placement = mine.own.placement, whole->total = mine.own.total,
    whole->words = mine.own.words;
    axeb_status gathered = mine.own.columns_done > 0 ? gather_x(c, o, &mine.own, whole) : AXEB_OK;
    free(mine.own.x);
    return gathered == AXEB_OK ? status : gathered;
}
