/* Errands that make every call of axeb_mpi.h, with each allocation of one rank refused in turn.
 * test_memory.c does the same to calls in awkward layouts. */
#include "errands.h"
#include "grid_sparse_suite.h"

enum { ORDER = 12, NARROW = 5, ROOT = 0 };

#define TOGETHER(r, call) CALL(r, together(call))

static axeb_distributed dealt_on(runner *r, axeb_grid *grid, int64_t rows, int64_t cols,
                                 int64_t block) {
    axeb_distributed a = {grid,
                          test.type,
                          {.length = rows, .block = block},
                          .cols = {.length = cols, .block = block}};
    a.stride = axeb_local_length(a.rows, team.rows, team.row) + 1;
    size_t bytes =
        (size_t)(a.stride * axeb_local_length(a.cols, team.cols, team.col)) * type_size();
    a.values = bring(r, address_of(r->has->sides, (int64_t)ORDER * ORDER * team.rank, 0), bytes);
    return a;
}

static axeb_distributed dealt(runner *r, int64_t rows, int64_t cols) {
    return dealt_on(r, team.grid, rows, cols, 4);
}

/* ---- Dense matrices ---- */

static void move(runner *r) {
    axeb_distributed a = dealt(r, ORDER, NARROW), b = dealt_on(r, team.grid, ORDER, NARROW, 3);
    axeb_distributed top = axeb_distributed_submatrix(a, 0, 0, 1, NARROW);
    axeb_distributed lower = axeb_distributed_submatrix(a, 5, 0, 1, NARROW);
    axeb_dense whole = bring_blank_dense(r, ORDER, NARROW);
    TOGETHER(r, axeb_mpi_gather(&b, &whole, ROOT));
    TOGETHER(r, axeb_mpi_scatter(&a, &whole, ROOT));
    TOGETHER(r, axeb_mpi_swap(&top, &lower));
    TOGETHER(r, axeb_mpi_redistribute(&a, &b));
    CALL(r, axeb_swap_among_owners(&top, &lower));
}

static void use_lu(runner *r) {
    axeb_distributed a = dealt(r, ORDER, ORDER), b = dealt(r, ORDER, 2);
    axeb_pivots pivots = {32, bring_blank(r, ORDER, sizeof(int32_t))};
    TOGETHER(r, axeb_mpi_getrf(&a, &pivots, NULL));
    TOGETHER(r, axeb_mpi_getrs(AXEB_PLAIN, &a, &pivots, &b, NULL));
}

static void use_reflectors(runner *r) {
    axeb_distributed a = dealt(r, ORDER, NARROW), c = dealt(r, ORDER, 2);
    void *tau = bring_blank(r, NARROW, type_size());
    TOGETHER(r, axeb_mpi_geqrf(&a, tau));
    TOGETHER(r, axeb_mpi_ormqr(AXEB_LEFT, AXEB_PLAIN, &a, tau, &c));
    TOGETHER(r, axeb_mpi_orgqr(&a, NARROW, tau));
}

static void make_thin_factors(runner *r) {
    axeb_distributed a = dealt(r, ORDER, NARROW), upper = dealt(r, NARROW, NARROW);
    TOGETHER(r, axeb_mpi_qr(&a, &a, &upper));
}

static void solve_shape(runner *r, int64_t rows, int64_t cols) {
    axeb_distributed a = dealt(r, rows, cols), b = dealt(r, rows, 1), x = dealt(r, cols, 1);
    axeb_report report = {.size = sizeof report};
    TOGETHER(r, axeb_mpi_solve(AXEB_PLAIN, &a, &b, &x, &report));
    note_report(r, &report);
}

static void solve_tall(runner *r) {
    solve_shape(r, ORDER, NARROW);
}

static void solve_wide(runner *r) {
    solve_shape(r, NARROW, ORDER);
}

static void solve_square(runner *r) {
    solve_shape(r, ORDER, ORDER);
}

static void keep_factors(runner *r) {
    axeb_distributed a = dealt(r, ORDER, ORDER), b = dealt(r, ORDER, 1);
    axeb_grid_dense_solver *solver = NULL;
    TOGETHER(r, axeb_mpi_dense_solver_create(&a, &solver));
    TOGETHER(r, axeb_mpi_dense_solver_solve(solver, AXEB_TRANSPOSE, &b, &b, NULL));
    axeb_grid_dense_solver_destroy(solver);
}

/* ---- Sparse matrices ---- */

static axeb_csr own_rows;

static axeb_grid_sparse *shared(runner *r) {
    axeb_grid_sparse *a = NULL;
    TOGETHER(r, axeb_mpi_sparse_create(team.grid, &own_rows, &a));
    return a;
}

static void multiply_and_solve(runner *r) {
    void *b = bring_sides(r, own_rows.rows).values;
    axeb_grid_sparse *a = shared(r);
    axeb_grid_sparse_info info = {.size = sizeof info};
    CALL(r, axeb_grid_sparse_describe(a, &info));
    TOGETHER(r, axeb_mpi_sparse_multiply(a, NULL, b, NULL, b));
    TOGETHER(r, axeb_mpi_sparse_solve(a, b, NULL, b, NULL));
    axeb_grid_sparse_destroy(a);
}

static int copy_vector(void *user, const void *from, void *to, void *stream) {
    (void)stream;
    return axeb_copy(user, to, from, (size_t)own_rows.rows * type_size()) != AXEB_OK;
}

static void solve_with_callback(runner *r) {
    void *b = bring_sides(r, own_rows.rows).values, *x = bring_sides(r, own_rows.rows).values;
    axeb_grid_sparse *a = shared(r);
    axeb_grid_solver *solver = NULL;
    TOGETHER(r, axeb_mpi_solver_create(a, &solver));
    CALL(r, axeb_grid_solver_set_preconditioner(solver, copy_vector, r->context));
    CALL(r, axeb_grid_solver_set_monitor(solver, NULL, NULL));
    TOGETHER(r, axeb_mpi_sparse_set_values(a, own_rows.values));
    TOGETHER(r, axeb_mpi_solver_solve(solver, b, NULL, x, NULL));
    axeb_grid_solver_destroy(solver);
    axeb_grid_sparse_destroy(a);
}

/* ---- Grids, and loading onto them. load/ does the same with files ---- */

static void solve_on_own_grid(runner *r, axeb_grid *grid) {
    axeb_distributed a = dealt_on(r, grid, ORDER, ORDER, 4), b = dealt_on(r, grid, ORDER, 1, 4);
    axeb_pivots pivots = {32, bring_blank(r, ORDER, sizeof(int32_t))};
    axeb_grid_info info = {.size = sizeof info};
    int64_t bytes = 0;
    int gpu = 0;
    CALL(r, axeb_grid_describe(grid, &info));
    CALL(r, axeb_grid_workspace(AXEB_GESV, &a, 1, AXEB_HOST, &bytes));
    CALL(r, test.on_gpu ? axeb_grid_gpu(grid, &gpu) : AXEB_OK);
    TOGETHER(r, axeb_mpi_agree(grid, AXEB_OK));
    TOGETHER(r, axeb_mpi_gesv(&a, &pivots, &b, NULL));
    axeb_grid_destroy(grid);
}

static void create_grid(runner *r) {
    axeb_grid *grid = NULL;
    TOGETHER(r, axeb_grid_create_fortran(r->context, MPI_Comm_c2f(team.ranks), team.rows, team.cols,
                                         team.order, &grid));
    axeb_grid_destroy(grid);
    TOGETHER(r, axeb_grid_create(r->context, team.ranks, team.rows, team.cols, team.order, &grid));
    axeb_grid_destroy(grid);
}

static void attach_grid(runner *r) {
    axeb_grid *grid = NULL;
    CALL(r, axeb_grid_attach(r->context, team.ranks, 1, team.rows, team.cols, team.order, &grid));
    solve_on_own_grid(r, grid);
}

static void load_problem(runner *r) {
    axeb_grid_data *data = NULL;
    axeb_grid_data_info info = {.size = sizeof info};
    axeb_csr rows = {0};
    axeb_distributed a = {0};
    TOGETHER(r, axeb_mpi_load(team.grid, "gen:poisson5:4", 3, &data));
    CALL(r, axeb_grid_data_describe(data, &info));
    TOGETHER(r, axeb_mpi_data_csr(data, AXEB_DOUBLE, &rows, NULL));
    note(r, rows.values, (size_t)rows.nnz * sizeof(double));
    TOGETHER(r, axeb_mpi_data_dense(data, AXEB_DOUBLE, &a));
    axeb_dense part = axeb_local_part(a);
    note(r, part.values, (size_t)(part.rows * part.cols) * sizeof(double));
    axeb_grid_data_destroy(data);
}

static const errand grid_errands[] = {
    {"moves", .run = move},
    {"LU", use_lu, .options = "block=4"},
    {"LU in a copy", use_lu, "block=3", .has_other_ways = true},
    {"reflectors", use_reflectors, .options = "block=4"},
    {"reflectors in a copy", use_reflectors, "block=3", .has_other_ways = true},
    {"thin QR", make_thin_factors, .options = "block=4"},
    {"least squares", solve_tall, .options = "block=4"},
    {"least norm", solve_wide, .options = "block=4"},
    {"refine", solve_square, .options = "block=4 method=refine"},
    {"kept factors", keep_factors, .options = "block=4"},
    {"a sparse solve", multiply_and_solve, .options = "rtol=1e-2"},
    {"ILUT", multiply_and_solve, .options = "rtol=1e-2 precond=ilut overlap=1"},
    {"a callback", solve_with_callback, .options = "rtol=1e-2 method=bicgstab"},
    {"a new grid", .run = create_grid},
    {"an attached grid", attach_grid, .options = "block=4"},
    {"loading", .run = load_problem}};

/* The errands have different victims. */
static void sweep(ledger *l) {
    renew_grid();
    own_rows = own_csr(with_diagonal_times(16, convection(4)), EVENLY, 0);
    runner *r = new_runner(small_supplies(), NULL);
    int64_t refusals = 0;
    for (int k = 0; k < (int)COUNT(grid_errands); k++)
        refusals += sweep_errand(r, &grid_errands[k], l, team.rank == k % team.size, meet);
    assert_at_most(1, refusals);
}

TEST(sweep_refuses_one_rank_host_memory, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    test.context = new_context(test.stream);
    sweep(start_intercepting());
}

TEST(sweep_refuses_one_rank_gpu_memory, IN_DOUBLE | GPU_ONLY | HOST_ARRAYS | ON_2X2) {
    sweep(start_counting(AXEB_GPU));
}
