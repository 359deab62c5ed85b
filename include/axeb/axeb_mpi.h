/* axeb on a grid of MPI ranks. Link libaxeb_mpi beside libaxeb. Beyond the conventions of axeb.h:
 *
 * - The calls named axeb_mpi_* are collective, as are those that create and destroy a grid. Every
 *   rank of the grid makes them, with the same arguments but for addresses and strides, and the
 *   same options but for "threads" and the K of "cuda:K".
 * - Every rank gets the same status, message and `info`, also when one rank alone fails or the
 *   arguments differ. Only a NULL for the grid, the first matrix or the solver fails on its rank
 *   alone.
 * - On a spare rank the axeb_mpi_* calls succeed and set `info` to 0, so it need not make them.
 * - Results are complete on return, in GPU memory too. `info` is in host memory.
 * - Only the calling thread uses MPI.
 */
#ifndef AXEB_MPI_H
#define AXEB_MPI_H

#include <mpi.h>

#include "axeb.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Grids --------------------------------------------------------------------------------- */

typedef struct axeb_grid axeb_grid;

typedef enum axeb_grid_order {
    AXEB_ROW_MAJOR = 0,   /**< The rank at (row, col) is row * cols + col. */
    AXEB_COLUMN_MAJOR = 1 /**< It is row + col * rows. */
} axeb_grid_order;

/** Arranges the first rows * cols ranks of `ranks`; the others are spare. A side of 0 is as long as
 *  the ranks allow, so 0 x 1 puts them all in one column. If both are 0, axeb picks a shape for LU
 *  that uses them all. Every rank of the communicator makes this call, and may free the
 *  communicator afterwards. From now on the context takes the GPU that its rank on the node names,
 *  and its share of the node's cores, unless options or the place of the arrays say otherwise. */
AXEB_API axeb_status axeb_grid_create(axeb_context *context, MPI_Comm ranks, int rows, int cols,
                                      axeb_grid_order order, axeb_grid **grid);

/** The same without communicating, for a layer under a program that cannot be made to call it
 *  on every rank at once. Nothing is compared between the ranks. The communicator must outlast the
 *  grid, whose messages travel on it under `tag` until the first collective call. */
AXEB_API axeb_status axeb_grid_attach(axeb_context *context, MPI_Comm ranks, int tag, int rows,
                                      int cols, axeb_grid_order order, axeb_grid **grid);

/** Collective. Call it before MPI_Finalize(). */
AXEB_API void axeb_grid_destroy(axeb_grid *grid);

typedef struct axeb_grid_info {
    size_t size; /**< Set to sizeof(axeb_grid_info) before the call. */
    int rows, cols;
    int rank;     /**< In the communicator. */
    int row, col; /**< Of this rank, counted from 0; both are -1 if it is spare. */
    /** Of the latest collective call: "mpi", "shared-memory", "nccl", "cuda-aware-mpi" or
     *  "pinned-ring"; "" if it had none. The text lasts for ever. */
    const char *transport;
    int64_t block; /**< That of the latest factorization or solve; 0 on a grid of one rank. */
    /** The matrix data that this rank has sent and received since the grid was made. A broadcast
     *  counts as one message on each rank that it reaches, and one on its root. */
    int64_t messages_sent, bytes_sent, messages_received, bytes_received;
    int64_t reductions; /**< The sums over all ranks that sparse solves have taken since then. */
} axeb_grid_info;

AXEB_API axeb_status axeb_grid_describe(const axeb_grid *grid, axeb_grid_info *info);

/** The K of the cuda:K on which this rank should allocate: unless the context has a GPU already or
 *  "device" names one, its rank on the node modulo the number of GPUs. Not collective. */
AXEB_API axeb_status axeb_grid_gpu(axeb_grid *grid, int *ordinal);

/* ---- Block-cyclic layouts ------------------------------------------------------------------ */

enum { AXEB_EVERYWHERE = -1 };

/** The rows of a matrix, dealt out to the grid's rows in blocks; or likewise its columns. */
typedef struct axeb_axis {
    int64_t length;      /**< ScaLAPACK's M or N. */
    int64_t block;       /**< MB or NB. */
    int source;          /**< RSRC or CSRC. With AXEB_EVERYWHERE each process holds them all. */
    int64_t first_block; /**< The length of the first block, or 0 if it is as the others. */
} axeb_axis;

/* Indices and processes count from 0. These four return -2 if an argument is out of range. */

/** How many of them `process` holds: ScaLAPACK's numroc. */
AXEB_API int64_t axeb_local_length(axeb_axis axis, int processes, int process);
/** The process that holds `index`, or AXEB_EVERYWHERE: indxg2p. */
AXEB_API int axeb_owner(axeb_axis axis, int processes, int64_t index);
/** Its place there: indxg2l. */
AXEB_API int64_t axeb_local_index(axeb_axis axis, int processes, int64_t index);
/** The way back: indxl2g. */
AXEB_API int64_t axeb_global_index(axeb_axis axis, int processes, int process, int64_t local);

/** A matrix on a grid. Each rank keeps its entries by columns, in host or GPU memory. */
typedef struct axeb_distributed {
    axeb_grid *grid;
    axeb_type type;
    axeb_axis rows, cols;
    int64_t stride; /**< ScaLAPACK's LLD. */
    void *values;   /**< May be NULL on a rank that holds none. */
} axeb_distributed;

/** This rank's entries. If `a` is not valid, the result has -1 rows. */
AXEB_API axeb_dense axeb_local_part(axeb_distributed a);

/** The rows x cols block of `a` that starts at (row, col), counted from 0, so at IA - 1 and JA - 1.
 *  If it does not lie within `a`, the result has -1 rows, and every call refuses it. */
AXEB_API axeb_distributed axeb_distributed_submatrix(axeb_distributed a, int64_t row, int64_t col,
                                                     int64_t rows, int64_t cols);

/* ---- Moving matrices ----------------------------------------------------------------------- */

/* Each array may be in host or GPU memory, whatever the others are. Source and destination have one
 * type and size, and do not overlap. */

/** `root` is a rank of the grid, and `whole` is read on that rank alone. */
AXEB_API axeb_status axeb_mpi_scatter(const axeb_distributed *to, const axeb_dense *whole,
                                      int root);
AXEB_API axeb_status axeb_mpi_gather(const axeb_distributed *from, const axeb_dense *whole,
                                     int root);

/** The two may be on different grids, made from one context and the same ranks in the same order.
 *  The call is then collective over the larger. */
AXEB_API axeb_status axeb_mpi_redistribute(const axeb_distributed *from,
                                           const axeb_distributed *to);

/** Swaps two vectors of one length on one grid. Each is a submatrix with one row or one column.
 *  They are the same, or share no entry. */
AXEB_API axeb_status axeb_mpi_swap(const axeb_distributed *x, const axeb_distributed *y);

/** The same swap, but only the ranks that hold a part of x or y need to call it. They do not
 *  compare arguments or outcomes, so if it fails on one rank, others may wait for ever. What passes
 *  between ranks goes through host memory. */
AXEB_API axeb_status axeb_swap_among_owners(const axeb_distributed *x, const axeb_distributed *y);

/* ---- LU ------------------------------------------------------------------------------------ */

/* These mean what their namesakes in axeb.h do. Every rank holds all the pivots, which count from
 * the first row of the submatrix. All matrices are on one grid, each in any layout.
 *
 * If any rank's matrices are in GPU memory, all ranks work on GPUs. Otherwise the option "device"
 * decides; axeb_dense_device() tells the outcome. A layout that does not suit LU is copied to one
 * that does, with square blocks of the option "block". */

AXEB_API axeb_status axeb_mpi_getrf(const axeb_distributed *a, const axeb_pivots *pivots,
                                    int *info);
AXEB_API axeb_status axeb_mpi_getrs(axeb_op op, const axeb_distributed *lu,
                                    const axeb_pivots *pivots, const axeb_distributed *b,
                                    int *info);
AXEB_API axeb_status axeb_mpi_gesv(const axeb_distributed *a, const axeb_pivots *pivots,
                                   const axeb_distributed *b, int *info);

/* ---- QR ------------------------------------------------------------------------------------ */

/* These mean what their namesakes in axeb.h do, and treat devices and layouts as LU does, but any
 * blocks of rows suit them. A tall matrix is quickest on a grid of one column. Every rank holds all
 * of `tau`. axeb_mpi_orgqr() and axeb_mpi_ormqr() take complex matrices too. */

AXEB_API axeb_status axeb_mpi_geqrf(const axeb_distributed *a, void *tau);
/** `count` is the number of reflectors. */
AXEB_API axeb_status axeb_mpi_orgqr(const axeb_distributed *a, int64_t count, const void *tau);
AXEB_API axeb_status axeb_mpi_ormqr(axeb_side side, axeb_op op, const axeb_distributed *qr,
                                    const void *tau, const axeb_distributed *c);
AXEB_API axeb_status axeb_mpi_qr(const axeb_distributed *a, const axeb_distributed *q,
                                 const axeb_distributed *r);

/* ---- Checked solves, and workspace --------------------------------------------------------- */

/** axeb_dense_solve() on a grid. The report's times and device are this rank's. If B has more
 *  columns than a block, they are solved for a block at a time; if "refine" then falls back, the
 *  blocks that it has finished stand. An A that is not square, tall or wide, is quickest on a grid
 *  of one column. */
AXEB_API axeb_status axeb_mpi_solve(axeb_op op, const axeb_distributed *a,
                                    const axeb_distributed *b, const axeb_distributed *x,
                                    axeb_report *report);

/** axeb_dense_solver on a grid. It copies `a` but not its values, which must stay in place and
 *  unchanged. It is destroyed before its grid; destroying is not collective. After a failure of the
 *  machine in mid-solve, the next solve factors A again. */
typedef struct axeb_grid_dense_solver axeb_grid_dense_solver;

AXEB_API axeb_status axeb_mpi_dense_solver_create(const axeb_distributed *a,
                                                  axeb_grid_dense_solver **solver);
AXEB_API void axeb_grid_dense_solver_destroy(axeb_grid_dense_solver *solver);
AXEB_API axeb_status axeb_mpi_dense_solver_solve(axeb_grid_dense_solver *solver, axeb_op op,
                                                 const axeb_distributed *b,
                                                 const axeb_distributed *x, axeb_report *report);

/** *bytes is the most that a routine with a collective call above takes of this rank's device, as
 *  in axeb_dense_workspace(). That holds for B, C and R in any layout, and for Q in A's. Pass
 *  AXEB_GPU only if every rank's arrays are there. The values of `a` are not read. */
AXEB_API axeb_status axeb_grid_workspace(axeb_routine routine, const axeb_distributed *a,
                                         int64_t right_hand_sides, axeb_space arrays,
                                         int64_t *bytes);

/** The block that LU likes best for a rows x cols matrix in that memory. Not collective. */
AXEB_API int64_t axeb_grid_block(const axeb_grid *grid, int64_t rows, int64_t cols,
                                 axeb_space arrays);

/* ---- Sparse systems ------------------------------------------------------------------------ */

/* These mean what their namesakes in axeb.h do. Each rank holds consecutive rows of a square
 * matrix, in the order of the ranks and whatever the grid's shape, and the same rows of each
 * vector. A rank may hold none, and its vectors may then be NULL. Messages count rows in the whole
 * matrix. A matrix is destroyed after its solvers and before its grid; destroying is not
 * collective. */

typedef struct axeb_grid_sparse axeb_grid_sparse;

/** `own_rows` has this rank's `rows` and `nnz`, and offsets that start at the base. Its `cols` and
 *  columns are those of the whole matrix, whose order may exceed 2^31. The widths of the
 *  indices may differ between ranks. The option "device" decides for all ranks; with "auto" they
 *  all work on GPUs if any rank's arrays are in GPU memory. */
AXEB_API axeb_status axeb_mpi_sparse_create(axeb_grid *grid, const axeb_csr *own_rows,
                                            axeb_grid_sparse **matrix);
AXEB_API void axeb_grid_sparse_destroy(axeb_grid_sparse *matrix);

typedef struct axeb_grid_sparse_info {
    size_t size;       /**< Set to sizeof(axeb_grid_sparse_info) before the call. */
    int64_t rows, nnz; /**< Of the whole matrix, with duplicates merged. */
    int64_t first_row; /**< This rank's, counted from 0. */
    int64_t own_rows;
    int64_t ghosts; /**< The elements of other ranks that this rank's rows multiply. */
    int neighbours; /**< The ranks that those come from. */
    const char *device, *device_reason; /**< This rank's. They last as long as the matrix. */
} axeb_grid_sparse_info;

AXEB_API axeb_status axeb_grid_sparse_describe(const axeb_grid_sparse *matrix,
                                               axeb_grid_sparse_info *info);

/** If any rank's values are refused, all ranks keep their old ones. */
AXEB_API axeb_status axeb_mpi_sparse_set_values(axeb_grid_sparse *matrix, const void *values);

/** It works on a copy of x, so here y may be x. */
AXEB_API axeb_status axeb_mpi_sparse_multiply(axeb_grid_sparse *matrix, const void *alpha,
                                              const void *x, const void *beta, void *y);

/** Each rank's ILU(0) is that of the block where its rows meet its columns. The option "overlap"
 *  widens the block by so many layers of neighbouring rows, and "schwarz" says what becomes of
 *  their results. A NULL guess is zero on that rank. The report's times and device are this
 *  rank's; its factor precision is "double" if any rank's is. */
AXEB_API axeb_status axeb_mpi_sparse_solve(axeb_grid_sparse *matrix, const void *b,
                                           const void *guess, void *x, axeb_report *report);

typedef struct axeb_grid_solver axeb_grid_solver;

/** It reads "overlap" and "schwarz" too. All ranks must have the same options for the set-up. */
AXEB_API axeb_status axeb_mpi_solver_create(axeb_grid_sparse *matrix, axeb_grid_solver **solver);
AXEB_API void axeb_grid_solver_destroy(axeb_grid_solver *solver);

/** All ranks set one, or none does. They call it equally often, so it may communicate, and make
 *  collective calls on the grid that leave this solver and its matrix's values alone. If one of
 *  those fails, it must return at once. */
AXEB_API axeb_status axeb_grid_solver_set_preconditioner(axeb_grid_solver *solver,
                                                         axeb_preconditioner apply, void *user);

/** Any rank may have one, which makes no collective call on the grid. If one asks to stop, all do
 *  within the next iteration. */
AXEB_API axeb_status axeb_grid_solver_set_monitor(axeb_grid_solver *solver, axeb_monitor monitor,
                                                  void *user);

AXEB_API axeb_status axeb_mpi_solver_solve(axeb_grid_solver *solver, const void *b,
                                           const void *guess, void *x, axeb_report *report);

AXEB_API const double *axeb_grid_solver_history(const axeb_grid_solver *solver, int64_t *count);

/* ---- Files and generated problems ---------------------------------------------------------- */

/** A matrix in the host memory of a grid's ranks. It is destroyed before the grid. */
typedef struct axeb_grid_data axeb_grid_data;

/** axeb_data_load() on a grid; a spare rank gets NULL. Each rank generates its own part of a
 *  generated problem. Rank 0 alone opens files. It deals Matrix Market out as it reads, and holds
 *  any other format whole until the call returns. `block` is the side of the square blocks of
 *  axeb_mpi_data_dense(), which start on rank 0. A 0 stands for the option "block", or failing that
 *  for what suits LU. */
AXEB_API axeb_status axeb_mpi_load(axeb_grid *grid, const char *name, int64_t block,
                                   axeb_grid_data **data);
AXEB_API void axeb_grid_data_destroy(axeb_grid_data *data);

typedef struct axeb_grid_data_info {
    size_t size; /**< Set to sizeof(axeb_grid_data_info) before the call. */
    axeb_format format;
    int64_t rows, cols, nnz; /**< As axeb_data_csr() would give them. */
} axeb_grid_data_info;

AXEB_API axeb_status axeb_grid_data_describe(const axeb_grid_data *data, axeb_grid_data_info *info);

/** As axeb_data_file_format(), axeb_data_warning() and axeb_data_sides(), and the same on every
 *  rank. The sides have the block that was asked for the matrix. */
AXEB_API const char *axeb_grid_data_file_format(const axeb_grid_data *data);
AXEB_API const char *axeb_grid_data_warning(const axeb_grid_data *data);
AXEB_API axeb_grid_data *axeb_grid_data_sides(axeb_grid_data *data);

/* These views last as long as `data`, and are converted on first use. `type` is
 * AXEB_COMPLEX_DOUBLE, which makes real values complex and earlier views invalid, or for real
 * values AXEB_DOUBLE. */

/** There are no gaps between a rank's columns. */
AXEB_API axeb_status axeb_mpi_data_dense(axeb_grid_data *data, axeb_type type,
                                         axeb_distributed *out);

/** This rank's rows of axeb_data_csr()'s view, as axeb_mpi_sparse_create() takes them. Each of P
 *  ranks gets rows / P, and the first rows % P get one more. `first_row`, which may be NULL, gets
 *  the first of them, counted from 0. */
AXEB_API axeb_status axeb_mpi_data_csr(axeb_grid_data *data, axeb_type type, axeb_csr *own_rows,
                                       int64_t *first_row);

/* ---- For bindings to other languages ------------------------------------------------------- */

/** axeb_grid_create() for a communicator's integer handle in Fortran. */
AXEB_API axeb_status axeb_grid_create_fortran(axeb_context *context, int ranks, int rows, int cols,
                                              axeb_grid_order order, axeb_grid **grid);

/** If any rank brings a failure, such as one from axeb_fail(), all get its status and message. */
AXEB_API axeb_status axeb_mpi_agree(axeb_grid *grid, axeb_status status);

#ifdef __cplusplus
}
#endif

#endif
