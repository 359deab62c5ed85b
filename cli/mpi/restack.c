/* A file tells its layout and shape only once it is open, and by then the grid is made. So a matrix
 * that wants another grid is moved to it. */
#include "crew.h"

static bool names_spare_ranks(const cli *c) {
    return c->grid_rows > 0 && c->grid_rows * c->grid_cols < c->ranks->count;
}

axeb_status enlist_all(cli *c) {
    crew *w = crew_of(c);
    if (!names_spare_ranks(c))
        return AXEB_OK;
    axeb_grid_destroy(w->grid);
    return library(c, axeb_grid_create(c->context, MPI_COMM_WORLD, 0, 0, AXEB_ROW_MAJOR, &w->grid));
}

/* On one column, QR's panels are as short on each rank as they can be, and no rank waits for its
 * turn. */
bool suits_another_grid(const cli *c, const linear_system *s) {
    axeb_grid_info now = describe_grid(crew_of(c)->grid);
    if (c->grid_rows > 0)
        return now.rows != c->grid_rows || now.cols != c->grid_cols;
    bool is_long = s->a.rows / 2 >= s->a.cols || s->a.cols / 2 >= s->a.rows;
    return now.cols > 1 && method_for(c, s) == BY_QR && is_long;
}

static axeb_status move_to(cli *c, axeb_distributed *to) {
    crew *w = crew_of(c);
    axeb_grid_info g = describe_grid(to->grid);
    int64_t share = (to->rows.length + g.rows - 1) / g.rows;
    if (c->grid_rows == 0 && 0 < share && share < to->rows.block)
        to->rows.block = share;
    int64_t rows = g.row < 0 ? 0 : axeb_local_length(to->rows, g.rows, g.row);
    int64_t cols = g.row < 0 ? 0 : axeb_local_length(to->cols, g.cols, g.col);
    to->stride = rows > 0 ? rows : 1;
    to->values = w->moved_values =
        allocate(c, rows * cols, (to->type == AXEB_DOUBLE ? 1 : 2) * sizeof(double));
    TRY(all_have(c, to->values));
    return library(c, axeb_mpi_redistribute(&w->a, to));
}

axeb_status restack(cli *c) {
    crew *w = crew_of(c);
    axeb_distributed to = w->a;
    TRY(library(c, axeb_grid_create(c->context, MPI_COMM_WORLD, c->grid_rows,
                                    c->grid_rows ? c->grid_cols : 1, AXEB_ROW_MAJOR, &to.grid)));
    axeb_status status = move_to(c, &to);
    axeb_grid_data_destroy(w->data);
    axeb_grid_destroy(w->grid);
    w->data = NULL, w->grid = to.grid;
    w->a = describe_grid(to.grid).row < 0 ? (axeb_distributed){0} : to;
    return status;
}
