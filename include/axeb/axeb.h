/* axeb: solves Ax = b on a CPU or a GPU.
 *
 * Conventions
 * - Every call that can fail returns a status, and axeb_message() then names the cause.
 * - An array may be in host or GPU memory; axeb finds out which. A matrix on the CPU takes host
 *   arrays only. Host results are complete on return. GPU results are ordered on the context's
 *   stream.
 * - A handle belongs to the context it was made in and is destroyed before it, and before the
 *   matrix it was made from. Destroying NULL does nothing.
 * - One thread at a time uses a context and its handles. Contexts are independent.
 * - Rows in messages count from the index base of the caller's matrix.
 */
#ifndef AXEB_H
#define AXEB_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define AXEB_API __attribute__((visibility("default")))
#else
#define AXEB_API
#endif

#define AXEB_VERSION "0.1.0"

/** The version of the library that is running. */
AXEB_API const char *axeb_version(void);

/* ---- Statuses ------------------------------------------------------------------------------ */

/** Later releases add values. A value's hundreds give its class, and the command's exit code. */
typedef enum axeb_status {
    AXEB_OK = 0,

    /* 1xx: the input is valid, but was not solved. */
    AXEB_ZERO_PIVOT = 100,
    AXEB_BREAKDOWN = 101,
    AXEB_STAGNATION = 102,
    AXEB_ITERATION_LIMIT = 103,
    AXEB_OVERFLOW = 104, /**< A factor does not fit the precision that holds it. */
    AXEB_STOPPED = 105,  /**< A callback asked to stop. */
    AXEB_SINGULAR = 106,
    AXEB_INACCURATE = 107, /**< Growth in the factors, or underflow, spoiled x or its check. */
    AXEB_RANK_DEFICIENT = 108,

    /* 2xx: the input is at fault. */
    AXEB_BAD_ARGUMENT = 200,
    AXEB_BAD_FILE = 201,
    AXEB_NON_FINITE = 202,

    /* 3xx: the machine is. */
    AXEB_OUT_OF_MEMORY = 300,
    AXEB_NO_DEVICE = 301,
    AXEB_DEVICE_ERROR = 302,
    AXEB_WRITE_ERROR = 303
} axeb_status;

/** A fixed name such as "zero_pivot". */
AXEB_API const char *axeb_status_name(axeb_status status);

/* ---- Contexts and options ------------------------------------------------------------------ */

/** Options, devices, memory and the last message. */
typedef struct axeb_context axeb_context;

/** Creates a context, with options from the environment (AXEB_MAX_ITER sets "max-iter").
 *  If a variable is bad, the context is still made, to carry the message. */
AXEB_API axeb_status axeb_context_create(axeb_context **context);
AXEB_API void axeb_context_destroy(axeb_context *context);

/** The cause of the latest failure. Valid until the next call in this context. */
AXEB_API const char *axeb_message(const axeb_context *context);

/** Sets an option, such as "rtol" to "1e-10". A NULL value restores the default, which for "rtol"
 *  is 1e-8, or 1e-5 for a matrix in single precision. */
AXEB_API axeb_status axeb_set_option(axeb_context *context, const char *key, const char *value);

typedef struct axeb_option_info {
    const char *key;
    const char *values; /**< "auto|cg|bicgstab", or a placeholder such as "N". NULL for a switch,
                             which takes "on" or "off". */
    const char *default_value;
    const char *help;
} axeb_option_info;

/** Describes option 0, 1, ...; NULL after the last. */
AXEB_API const axeb_option_info *axeb_option_at(int index);

/** Runs later GPU work on this cudaStream_t, after waiting for earlier work. The default is NULL,
 *  CUDA's default stream. A stream must last until it is replaced or the context is destroyed. */
AXEB_API axeb_status axeb_set_stream(axeb_context *context, void *stream);

/** Waits until the context's GPU work is done. */
AXEB_API axeb_status axeb_wait(axeb_context *context);

/** Waits for all work that this process has queued on any stream of any GPU, for callers that do
 *  not know which streams made their data. It starts no GPU. Returns AXEB_NO_DEVICE if the calling
 *  thread uses CUDA and axeb cannot. */
AXEB_API axeb_status axeb_wait_for_gpus(axeb_context *context);

/** If a launcher such as mpirun or srun started this process, confines the context to a rank's
 *  share of the node, as a grid does: one of the GPUs for host arrays, and part of the cores. The
 *  options "device" and "threads" override it. Call it before any work. It needs no MPI. */
AXEB_API axeb_status axeb_share_node(axeb_context *context);

/* ---- Watching and stopping ----------------------------------------------------------------- */

/** Later releases may add values. */
typedef enum axeb_stage {
    AXEB_READING = 1,
    AXEB_SETTING_UP = 2,
    AXEB_FACTORING = 3,
    AXEB_ITERATING = 4, /**< A Krylov method. */
    AXEB_REFINING = 5,  /**< Solves with whole factors, and their corrections. */
    AXEB_WRITING = 6
} axeb_stage;

/** How far a call has come. The library makes it, and later releases add members at its end. */
typedef struct axeb_progress {
    axeb_stage stage;
    /** Of this stage's work, from 0 to 1: by bytes, rows, operations, or the logarithm of the best
     *  residual. NaN if it is unknown. It starts anew if the stage does. */
    double share;

    int64_t iteration;        /**< From 0 in each column, and on through all its attempts. */
    double relative_residual; /**< The method's own estimate; NaN before there is one. */
    double tolerance;         /**< What a sparse solve must bring that to; otherwise NaN. */
    int64_t column, columns; /**< The right-hand side, from 0, of so many that are taken in turn. */

    /* Of sparse solves; otherwise 0 and "". The strings are the report's, and last for ever. */
    int attempt; /**< 1 for a column's first choice of method, 2 for the next, ... */
    const char *method, *precond;
} axeb_progress;

/** Hears of each iteration, and between the steps of other long work, on the thread that made the
 *  call. It must be quick, and must not use the context. Any result but 0 ends the call with
 *  AXEB_STOPPED, unless its work is just done. Then no other method is tried, X has the best
 *  iterate if the report has a residual, and the handles can be used again. What was being factored
 *  in place is lost. A call that does not wait for the GPU is not watched. */
typedef int (*axeb_watcher)(void *user, const axeb_progress *progress);

/** Watches the context's later calls. NULL ends that. */
AXEB_API axeb_status axeb_set_watcher(axeb_context *context, axeb_watcher watcher, void *user);

/* ---- Devices and memory -------------------------------------------------------------------- */

typedef struct axeb_device_info {
    size_t size;     /**< Set to sizeof(axeb_device_info) before the call. */
    char name[16];   /**< A value for the option "device": "cpu", "cuda:0". */
    char model[112]; /**< The maker's name for it. */
    int64_t memory_bytes;
    int units;      /**< Threads of a CPU, multiprocessors of a GPU. */
    int capability; /**< 90 for compute capability 9.0; 0 for a CPU. */
} axeb_device_info;

/** Describes device `index`: 0 is the CPU and 1 + K is cuda:K. After the last it returns
 *  AXEB_NO_DEVICE, and the message says why there are no more. */
AXEB_API axeb_status axeb_device_at(axeb_context *context, int index, axeb_device_info *info);

typedef enum axeb_space {
    AXEB_HOST = 0,
    AXEB_GPU = 1,
    AXEB_PINNED = 2 /**< Page-locked host memory: the ring that carries dense matrices to a GPU. */
} axeb_space;

typedef struct axeb_allocator {
    /** Returns memory aligned to 16 bytes or more, or NULL. */
    void *(*allocate)(void *user, size_t bytes);
    /** Called once no queued work uses the block. */
    void (*release)(void *user, void *block, size_t bytes);
    void *user;
} axeb_allocator;

/** Takes the memory of one space from the caller; NULL restores axeb's own. The context must hold
 *  no memory in that space. */
AXEB_API axeb_status axeb_set_allocator(axeb_context *context, axeb_space space,
                                        const axeb_allocator *allocator);

/** The bytes that the context and its handles take now, workspace included, and the most they have
 *  taken. Either pointer may be NULL. */
AXEB_API axeb_status axeb_memory_use(axeb_context *context, axeb_space space, int64_t *bytes,
                                     int64_t *peak_bytes);

/** A context keeps its pinned ring and the GPU memory that it frees, to use them again. This waits
 *  for its work, and gives both back. */
AXEB_API axeb_status axeb_trim_memory(axeb_context *context);

/** *gpu is K if the address is in device or managed memory of cuda:K, and otherwise -1. */
AXEB_API axeb_status axeb_locate(axeb_context *context, const void *address, int *gpu);

/** Copies between any two memories, after the context's earlier work. It is complete on return.
 *  The two ranges must not overlap. */
AXEB_API axeb_status axeb_copy(axeb_context *context, void *to, const void *from, size_t bytes);

/* ---- Arrays that the caller owns ----------------------------------------------------------- */

/** A complex number is two reals, the real part first. Arrays of AXEB_COMPLEX_DOUBLE in GPU memory
 *  must align to 16 bytes and those of AXEB_COMPLEX_FLOAT to 8, as CUDA's own types do. */
typedef enum axeb_type {
    AXEB_FLOAT = 1,
    AXEB_DOUBLE = 2,
    AXEB_COMPLEX_FLOAT = 3,
    AXEB_COMPLEX_DOUBLE = 4
} axeb_type;

/** Compressed sparse rows. Columns may be unsorted; duplicates add up; stored zeros stay in the
 *  pattern. Rows and columns each number under 2^31. */
typedef struct axeb_csr {
    axeb_type type;
    int base;        /**< 0 or 1: the first index, in offsets and columns alike. */
    int offset_bits; /**< 32 or 64. */
    int column_bits; /**< 32 or 64. */
    int64_t rows, cols, nnz;
    const void *offsets; /**< rows + 1 of them. */
    const void *columns; /**< nnz of them. */
    const void *values;  /**< nnz of them. */
} axeb_csr;

/** A dense matrix by columns: entry (i, j) is values[i + j * stride]. A call writes to the values
 *  only where it says so. */
typedef struct axeb_dense {
    axeb_type type;
    int64_t rows, cols, stride;
    void *values;
} axeb_dense;

typedef enum axeb_op { AXEB_PLAIN = 0, AXEB_TRANSPOSE = 1, AXEB_CONJUGATE_TRANSPOSE = 2 } axeb_op;

/** The rows x cols block of `a` that starts at (row, col), counted from 0. If it does not lie
 *  within `a`, the result has -1 rows, and every call refuses it. */
AXEB_API axeb_dense axeb_submatrix(axeb_dense a, int64_t row, int64_t col, int64_t rows,
                                   int64_t cols);

/* ---- Sparse matrices ----------------------------------------------------------------------- */

/** A checked copy of a sparse matrix, on one device. */
typedef struct axeb_sparse axeb_sparse;

/** Copies `csr` to the device that the option "device" names. With "auto", arrays in GPU memory
 *  stay on their GPU, and host arrays go to a GPU if there is one and they are large. */
AXEB_API axeb_status axeb_sparse_create(axeb_context *context, const axeb_csr *csr,
                                        axeb_sparse **matrix);
AXEB_API void axeb_sparse_destroy(axeb_sparse *matrix);

/** axeb_sparse_create(), but converts the values to `type`, which later values and all vectors then
 *  have. Complex values need a complex type, and one too large for it gives AXEB_NON_FINITE. */
AXEB_API axeb_status axeb_sparse_create_as(axeb_context *context, const axeb_csr *csr,
                                           axeb_type type, axeb_sparse **matrix);

/** Replaces the values, given in the order of those at creation. On failure the old ones stay. */
AXEB_API axeb_status axeb_sparse_set_values(axeb_sparse *matrix, const void *values);

/** The matrix's own arrays, in its device's memory: 0-based, sorted, without duplicates, with
 *  64-bit offsets and 32-bit columns. */
AXEB_API axeb_status axeb_sparse_view(const axeb_sparse *matrix, axeb_csr *out);

/** Copies those arrays out. Any of the three may be NULL. */
AXEB_API axeb_status axeb_sparse_export(const axeb_sparse *matrix, int64_t *offsets,
                                        int32_t *columns, void *values);

/** Where the matrix lives: "cpu" or "cuda:K". */
AXEB_API const char *axeb_sparse_device(const axeb_sparse *matrix);

/** Why "auto" left the matrix on the CPU; otherwise empty. */
AXEB_API const char *axeb_sparse_device_reason(const axeb_sparse *matrix);

/** y = alpha A x + beta y. The scalars are on the host and of the matrix's type; NULL means
 *  alpha = 1 and beta = 0. With beta = 0, y is not read. x and y must not overlap. */
AXEB_API axeb_status axeb_sparse_multiply(const axeb_sparse *matrix, const void *alpha,
                                          const void *x, const void *beta, void *y);

/* ---- Sparse triangular solves -------------------------------------------------------------- */

/** The part of a square matrix to solve with. Other entries are ignored. */
typedef enum axeb_triangle {
    AXEB_LOWER = 1,
    AXEB_UPPER = 2,
    AXEB_UNIT_LOWER = 3, /**< Ones stand for the diagonal, stored or not. */
    AXEB_UNIT_UPPER = 4
} axeb_triangle;

typedef struct axeb_triangular axeb_triangular;

/** Prepares solves with the matrix's present values.
 *  Returns AXEB_ZERO_PIVOT if the diagonal has a gap or a zero; the message names its row. */
AXEB_API axeb_status axeb_triangular_create(const axeb_sparse *matrix, axeb_triangle triangle,
                                            axeb_triangular **triangular);
AXEB_API void axeb_triangular_destroy(axeb_triangular *triangular);

/** Takes up the values given by axeb_sparse_set_values(), with no new analysis. */
AXEB_API axeb_status axeb_triangular_update(axeb_triangular *triangular);

/** Solves T x = b. x may be b. */
AXEB_API axeb_status axeb_triangular_solve(axeb_triangular *triangular, const void *b, void *x);

/* ---- Incomplete factors -------------------------------------------------------------------- */

/** ILU(0) in the natural order: L U = A on A's pattern. */
typedef struct axeb_ilu axeb_ilu;

/** Analyses the pattern, and reads the option "factor-precision". A gap in the diagonal is
 *  reported by axeb_ilu_factor(), so that there is a handle to ask for its row. */
AXEB_API axeb_status axeb_ilu_analyse(const axeb_sparse *matrix, axeb_ilu **ilu);
AXEB_API void axeb_ilu_destroy(axeb_ilu *ilu);

/** Factors the matrix's present values. Returns AXEB_ZERO_PIVOT if a pivot is missing or vanishes,
 *  and AXEB_OVERFLOW if the factors do not fit their precision. */
AXEB_API axeb_status axeb_ilu_factor(axeb_ilu *ilu);

/** Factors new values, given in the order of those at the matrix's creation, with no new analysis.
 *  The matrix keeps its own values. Values that are refused as not finite leave the old factors;
 *  after a zero pivot or an overflow there are none. */
AXEB_API axeb_status axeb_ilu_refactor(axeb_ilu *ilu, const void *values);

/** Analyses and factors in the matrix's own memory, and then frees all that applying the factors
 *  does not need. The matrix must have no other handles, and is gone whatever the result.
 *  axeb_ilu_factor(), axeb_ilu_refactor() and axeb_ilu_factors() refuse these factors. */
AXEB_API axeb_status axeb_ilu_consume(axeb_sparse *matrix, axeb_ilu **ilu);

/** How the factors are stored: "single" or "double", or "" if there are none. By default those of a
 *  double matrix are rounded to single, unless one would leave its range. */
AXEB_API const char *axeb_ilu_precision(const axeb_ilu *ilu);

typedef enum axeb_pivot {
    AXEB_PIVOT_FINE = 0,
    AXEB_PIVOT_STRUCTURAL = 1, /**< The pattern has no diagonal entry in that row. */
    AXEB_PIVOT_NUMERICAL = 2   /**< Elimination left it zero. */
} axeb_pivot;

/** What the latest factorization met. Unless that is AXEB_PIVOT_FINE, *row is the first such row,
 *  counted from the caller's index base. */
AXEB_API axeb_pivot axeb_ilu_zero_pivot(const axeb_ilu *ilu, int64_t *row);

/** Solves L U z = r, in the arithmetic of the matrix's type whatever holds the factors.
 *  z may be r. */
AXEB_API axeb_status axeb_ilu_apply(axeb_ilu *ilu, const void *r, void *z);

/** The row order in which the factors are kept: position k holds row order[k], counted from 0. */
AXEB_API axeb_status axeb_ilu_order(const axeb_ilu *ilu, int32_t *order);

/** axeb_ilu_apply() for vectors kept in that order, which saves permuting them. */
AXEB_API axeb_status axeb_ilu_apply_ordered(axeb_ilu *ilu, const void *r, void *z);

/** Copies the factors out, in the matrix's type and on the pattern of axeb_sparse_view(): L below
 *  the diagonal, without its ones, and U on and above. They are as
 *  elimination left them, before any rounding to single precision. */
AXEB_API axeb_status axeb_ilu_factors(const axeb_ilu *ilu, void *values);

/* ---- Checked sparse solves ----------------------------------------------------------------- */

/** Filled on failure too. Residuals are recomputed from A and b, and are NaN if there is no x. */
typedef struct axeb_report {
    size_t size;                  /**< Set to sizeof(axeb_report) before the call. */
    const char *method;           /**< As the option names it. These three last for ever. */
    const char *precond;          /**< Likewise, or "custom"; "none" for a direct solve. */
    const char *factor_precision; /**< "single" or "double"; "" if no choice was made. */
    int64_t iterations;           /**< Of every method that was tried, or of refinement. */
    int64_t restarts; /**< From the true residual, so not those that "restart" asks of GMRES. */
    double relative_residual; /**< |b - Ax| over |b| or the first residual ("relative-to"). */
    double backward_error;    /**< |b - Ax| / (|A|_F |x| + |b|) in 2-norms, except by QR. */
    double setup_seconds, solve_seconds;
    double spmv_seconds, apply_seconds, vector_seconds; /**< Zero without the option "profile". */

    /* These three are never NULL, and last until the next call in the context. */
    const char *device;        /**< "cpu" or "cuda:K"; "" if the work did not start. */
    const char *device_reason; /**< Why "auto" took the CPU; otherwise "". */
    const char *warning;       /**< Set if under three digits of x can be trusted; otherwise "". */

    /* Of LU and QR, whose set-up includes the factorization. The first two are otherwise NaN, but
     * a sparse direct solve estimates the condition of A once it is equilibrated. */
    double condition_estimate; /**< In the one norm, of op(A) or of R; infinite if singular. */
    double flop_rate;          /**< Of the factorization, in real operations a second. */
    double panel_seconds, swap_seconds, update_seconds; /**< Zero without the option "profile". */
    double transfer_seconds, communication_seconds;     /**< Likewise. */

    /* Of sparse solves. The strings are never NULL. */
    const char *ordering; /**< "natural", "rcm", "multicolor" or "fill-reducing"; for ever. */
    const char *account;  /**< What was tried and why, in plain words and a line to each step. It
                               lasts until the next call in the context. */
    double fill;          /**< The entries of the factors over those of A; 0 without factors. */

    /** 1 if "refine" gave way to LU in double precision. `method` is then "lu". Either way,
     *  `account` tells what became of it, and `factor_precision` which factors gave X. */
    int fell_back;
} axeb_report;

/** Sets up, solves A x = b and checks the answer. What the context's options leave open, it chooses
 *  by itself, and it moves on from a choice that fails. `guess` may be NULL for zero; x may be b or
 *  the guess; `report` may be NULL. Returns AXEB_OK only if the recomputed residual meets the
 *  tolerance. When it ends short of that, x is the best iterate. When no method can start, x is
 *  untouched. */
AXEB_API axeb_status axeb_sparse_solve(const axeb_sparse *matrix, const void *b, const void *guess,
                                       void *x, axeb_report *report);

/** The same solve with its set-up kept, for many right-hand sides or time steps. */
typedef struct axeb_solver axeb_solver;

/** Reads the options that shape the set-up. Each solve reads only the tolerances, "relative-to",
 *  "max-iter", "threads" and "profile". */
AXEB_API axeb_status axeb_solver_create(const axeb_sparse *matrix, axeb_solver **solver);
AXEB_API void axeb_solver_destroy(axeb_solver *solver);

/** Computes z = M^-1 r for a fixed linear M; with "gmres" it may change from call to call. Both
 *  are in the memory of the matrix's device, where the work goes on `stream`. Any result but 0 ends
 *  the solve with AXEB_STOPPED. */
typedef int (*axeb_preconditioner)(void *user, const void *r, void *z, void *stream);

/** Uses the caller's preconditioner in place of the option "precond". Call it before solving. */
AXEB_API axeb_status axeb_solver_set_preconditioner(axeb_solver *solver, axeb_preconditioner apply,
                                                    void *user);

/** Hears of iteration 0, 1, ... in order, with the method's own estimate of the relative residual.
 *  A GPU may be some iterations ahead. Any result but 0 ends the solve with AXEB_STOPPED. */
typedef int (*axeb_monitor)(void *user, int64_t iteration, double relative_residual);

AXEB_API axeb_status axeb_solver_set_monitor(axeb_solver *solver, axeb_monitor monitor, void *user);

/** Sees the iterate of iteration 1, 2, ..., after the monitor has heard of it. "gmres" has one only
 *  where it restarts or ends. x lasts until the call returns, and is in the memory of the matrix's
 *  device, ordered on `stream`. Any result but 0 ends the solve with AXEB_STOPPED. */
typedef int (*axeb_observer)(void *user, int64_t iteration, const void *x, void *stream);

/** An observer changes no result. It costs a vector, two passes over that in each iteration, and on
 *  a GPU a wait. NULL removes it. */
AXEB_API axeb_status axeb_solver_set_observer(axeb_solver *solver, axeb_observer observer,
                                              void *user);

/** As axeb_sparse_solve(). The first call sets up. After axeb_sparse_set_values() the next call
 *  refactors, with no new analysis unless the values call for another choice. */
AXEB_API axeb_status axeb_solver_solve(axeb_solver *solver, const void *b, const void *guess,
                                       void *x, axeb_report *report);

/** Solves op(A) X = B on the same set-up, column by column. `guess` may be NULL, and X may be B or
 *  the guess. A column that is not solved does not keep the others from being tried: the status and
 *  the message are those of the first such. The report has the worst residuals, adds up the
 *  iterations and times, and otherwise tells of the last column. */
AXEB_API axeb_status axeb_solver_solve_many(axeb_solver *solver, axeb_op op, const axeb_dense *b,
                                            const axeb_dense *guess, const axeb_dense *x,
                                            axeb_report *report);

/** The estimates of the latest solve, from iteration 0: *count of them, valid until the next. */
AXEB_API const double *axeb_solver_history(const axeb_solver *solver, int64_t *count);

/* ---- Dense LU, with LAPACK's meaning ------------------------------------------------------- */

/* These calls work where the option "device" says. With "auto", a matrix in GPU memory stays on its
 * GPU, and a host matrix goes to a GPU if that pays and it fits. Rows and columns each number under
 * 2^31, and messages count them from 1.
 *
 * `info` may be NULL. Once the arguments have passed it gets LAPACK's value, 0 or the first k with
 * U(k, k) = 0, or one of the two below. If it is in GPU memory, as the other arrays are, the call
 * does not wait for the GPU: the status then covers the arguments alone, only `info` tells of the
 * values, and the results are written whatever it says. Overflow then goes unreported.
 *
 * With the option "no-checks", AXEB_NON_FINITE and AXEB_OVERFLOW are never returned by the three
 * calls that work in place, and axeb_getrs() solves with singular factors too. */

enum { AXEB_INFO_NON_FINITE = -1, AXEB_INFO_BAD_PIVOT = -2 };

/** LAPACK's ipiv: step k swapped row k with row rows[k - 1], all counted from 1. */
typedef struct axeb_pivots {
    int bits; /**< 32 or 64. */
    void *rows;
} axeb_pivots;

/** Factors P A = L U in place, with min(rows, cols) pivots. NULL pivots mean no pivoting.
 *  A zero on U's diagonal gives AXEB_SINGULAR with complete factors, or AXEB_ZERO_PIVOT without
 *  pivoting. AXEB_NON_FINITE leaves A untouched. Factors that overflow give AXEB_OVERFLOW, in place
 *  of AXEB_SINGULAR too. */
AXEB_API axeb_status axeb_getrf(axeb_context *context, const axeb_dense *a,
                                const axeb_pivots *pivots, int *info);

/** Overwrites B with the solution of op(A) X = B, given A's factors. B is untouched if it is not
 *  finite, a pivot names no row, or U has a zero on its diagonal, which gives axeb_getrf()'s
 *  status. AXEB_OVERFLOW means that X is not finite. B must not overlap the factors. */
AXEB_API axeb_status axeb_getrs(axeb_context *context, axeb_op op, const axeb_dense *lu,
                                const axeb_pivots *pivots, const axeb_dense *b, int *info);

/** axeb_getrf(), then axeb_getrs(). It keeps no copy of A, so it cannot check X as
 *  axeb_dense_solve() does. */
AXEB_API axeb_status axeb_gesv(axeb_context *context, const axeb_dense *a,
                               const axeb_pivots *pivots, const axeb_dense *b, int *info);

typedef enum axeb_direction { AXEB_FORWARD = 1, AXEB_BACKWARD = -1 } axeb_direction;

/** Makes the swaps of steps `first` to `last`, counted from 1, in A. AXEB_BACKWARD undoes them.
 *  There are none if `last` is `first` - 1. A is untouched if one of their pivots names no row. */
AXEB_API axeb_status axeb_laswp(axeb_context *context, const axeb_dense *a,
                                const axeb_pivots *pivots, int64_t first, int64_t last,
                                axeb_direction direction);

typedef enum axeb_norm {
    AXEB_NORM_ONE = 1,
    AXEB_NORM_INFINITY = 2,
    AXEB_NORM_FROBENIUS = 3,
    AXEB_NORM_MAX = 4 /**< The largest modulus. */
} axeb_norm;

/** *result, on the host, is that norm of A. It is NaN if an entry is. */
AXEB_API axeb_status axeb_lange(axeb_context *context, axeb_norm norm, const axeb_dense *a,
                                double *result);

/** Estimates 1 / (|A| |A^-1|) in the one or infinity norm, from A's factors and that norm of A.
 *  *rcond is on the host, and is 0 if A is singular. Factors that are not finite are refused. */
AXEB_API axeb_status axeb_gecon(axeb_context *context, axeb_norm norm, const axeb_dense *lu,
                                double a_norm, double *rcond);

/** det A = (sign[0] + i sign[1]) exp(*log_modulus), from A's factors. Both are on the host. A
 *  singular A gives a zero sign and minus infinity. */
AXEB_API axeb_status axeb_logdet(axeb_context *context, const axeb_dense *lu,
                                 const axeb_pivots *pivots, double *log_modulus, double sign[2]);

/** Where the latest dense call with valid sizes worked: "cpu" or "cuda:K", or "" if nowhere. */
AXEB_API const char *axeb_dense_device(const axeb_context *context);

/** Why "auto" took the CPU for that call; otherwise empty. Valid until the next dense call. */
AXEB_API const char *axeb_dense_device_reason(const axeb_context *context);

/* ---- Dense QR, with LAPACK's meaning ------------------------------------------------------- */

/* These calls choose their device as those of LU do, but they always wait for it in part. Input
 * that is not finite gives AXEB_NON_FINITE, and all input is then as it was. Of reflectors, only
 * what lies below the diagonal is input. An R, a C or an X that comes out not finite gives
 * AXEB_OVERFLOW. The option "no-checks" lets both pass. `tau` is of the matrix's type. No two
 * arrays of a call overlap, unless it says so. */

/** Factors A = Q R in place, for any shape and rank. R lies on and above the diagonal, which is
 *  real. Q is the product of min(rows, cols) reflectors I - tau[k] v v^H, where v has a one in
 *  row k and below it what column k of A holds. */
AXEB_API axeb_status axeb_geqrf(axeb_context *context, const axeb_dense *a, void *tau);

/** Overwrites A, whose first columns hold `count` reflectors, with the first a->cols columns of
 *  their product. Needs count <= cols <= rows. The two names are one function. */
AXEB_API axeb_status axeb_orgqr(axeb_context *context, const axeb_dense *a, int64_t count,
                                const void *tau);
AXEB_API axeb_status axeb_ungqr(axeb_context *context, const axeb_dense *a, int64_t count,
                                const void *tau);

typedef enum axeb_side { AXEB_LEFT = 1, AXEB_RIGHT = 2 } axeb_side;

/** Overwrites C with op(Q) C, or on the right with C op(Q), for the min(rows, cols) reflectors that
 *  axeb_geqrf() left in `qr`. A complex Q refuses AXEB_TRANSPOSE. The two names are one function.
 */
AXEB_API axeb_status axeb_ormqr(axeb_context *context, axeb_side side, axeb_op op,
                                const axeb_dense *qr, const void *tau, const axeb_dense *c);
AXEB_API axeb_status axeb_unmqr(axeb_context *context, axeb_side side, axeb_op op,
                                const axeb_dense *qr, const void *tau, const axeb_dense *c);

/** Thin A = Q R by the fastest route that is as accurate as Householder's. Q is rows x k and R
 *  is k x cols for k = min(rows, cols), with zeros below a real diagonal of either sign. Q may be
 *  the first k columns of A, which saves a copy and spoils any others; otherwise A is untouched. */
AXEB_API axeb_status axeb_qr(axeb_context *context, const axeb_dense *a, const axeb_dense *q,
                             const axeb_dense *r);

/** Solves op(A) X = B for an A of full rank: in the least-squares sense if op(A) is tall, and with
 *  the least norm if it is wide. `b` has max(rows, cols) rows. B comes in its first rows and X
 *  leaves in them; any rows below X have the norm of each column's residual. A complex A refuses
 *  AXEB_TRANSPOSE. A ends as axeb_geqrf() leaves it, or if it is wide as LAPACK's gelqf does; only
 *  a wide A is copied. X is not checked as axeb_dense_solve() checks it.
 *
 *  AXEB_RANK_DEFICIENT leaves B untouched. It means that changing each column of A (each row, if A
 *  is wide) by 4 max(rows, cols)^(1/4) epsilon of its length can make them dependent, and the
 *  message names one that is then a combination of others. "no-checks" leaves this test out. */
AXEB_API axeb_status axeb_gels(axeb_context *context, axeb_op op, const axeb_dense *a,
                               const axeb_dense *b);

/* ---- Checked dense solves ------------------------------------------------------------------ */

/** Solves op(A) X = B, and leaves A and B untouched. X may be B if A is square. A square A is
 *  factored by LU, unless the option "method" is "qr". Any other is factored by QR, which "lu"
 *  refuses: X is then the least-squares solution if op(A) is tall, and that of least norm if it is
 *  wide. `report` may be NULL; its residuals are those of the worst columns.
 *
 *  Returns AXEB_OK only if each column's recomputed backward error is at rounding level, after
 *  refinement if it needs that; otherwise AXEB_INACCURATE, or AXEB_OVERFLOW if it was never finite.
 *  That level is 8 sqrt(n) epsilon, where n is the larger of A's sizes. After these two, and after
 *  AXEB_SINGULAR, X is the best iterate, which may be zero. But if A's factors cannot be used, X is
 *  untouched and the report's residuals are NaN.
 *
 *  LU's factors cannot be used after a pivot of exactly zero or an overflow. If no digit of X is
 *  sure, as with a condition estimate beyond 1 / epsilon, it returns AXEB_SINGULAR unless each
 *  residual meets "rtol" or "atol". No other call reads the option "no-pivot".
 *
 *  The method "refine" is for a square A in double or complex double, and "auto" takes it where
 *  that saves time. It equilibrates A, factors it in single precision, and refines each column
 *  until |b - Ax| <= sqrt(n) 2^-53 |A| |x| in the infinity norm, as LAPACK's dsgesv does, both for
 *  A and for the equilibrated A. If that will not be reached, or A may be singular, it falls back
 *  to "lu", whose outcome is then the call's.
 *
 *  QR's cannot be used after an overflow, or AXEB_RANK_DEFICIENT as in axeb_gels(). Its backward
 *  error and condition estimate are those of A with its columns (its rows, if it is wide) scaled to
 *  about one length. A least-squares residual may be of any size: the backward error bounds the
 *  relative change in A and B that makes X their exact solution. Of a wide system it covers the
 *  equations alone: that the norm of X is least follows from the factors, and is not checked. */
AXEB_API axeb_status axeb_dense_solve(axeb_context *context, axeb_op op, const axeb_dense *a,
                                      const axeb_dense *b, const axeb_dense *x,
                                      axeb_report *report);

/** The same solve of a square system with its factors kept, for right-hand sides that come one
 *  after another. */
typedef struct axeb_dense_solver axeb_dense_solver;

/** Factors A, on the device that axeb_dense_solve() would take, and fails as that does if the
 *  factors cannot be used. It reads the options "block", "no-pivot" and "method", which may be "lu"
 *  or "refine"; "auto" means "lu", whose solves cost least. Each solve reads A again, so A must
 *  stay in place and unchanged until the solver is destroyed. */
AXEB_API axeb_status axeb_dense_solver_create(axeb_context *context, const axeb_dense *a,
                                              axeb_dense_solver **solver);
AXEB_API void axeb_dense_solver_destroy(axeb_dense_solver *solver);

/** As axeb_dense_solve(). Once "refine" has fallen back, here or at creation, the solver keeps the
 *  factors in double precision. */
AXEB_API axeb_status axeb_dense_solver_solve(axeb_dense_solver *solver, axeb_op op,
                                             const axeb_dense *b, const axeb_dense *x,
                                             axeb_report *report);

/* ---- Workspace of the dense calls ---------------------------------------------------------- */

typedef enum axeb_routine {
    AXEB_GETRF = 1,
    AXEB_GETRS = 2,
    AXEB_GESV = 3,
    AXEB_LASWP = 4,
    AXEB_LANGE = 5,
    AXEB_GECON = 6,
    AXEB_LOGDET = 7,
    AXEB_DENSE_SOLVE = 8,
    AXEB_GEQRF = 9,
    AXEB_ORGQR = 10,
    AXEB_ORMQR = 11,
    AXEB_QR = 12,
    AXEB_GELS = 13
} axeb_routine;

/** *bytes is the most that the routine takes of its device's memory, for a rows x cols A and that
 *  many right-hand sides. `arrays` tells where the caller's are: unless that is AXEB_GPU, or the
 *  option "device" is "cpu", the copies that a GPU needs are counted too. This starts no device.
 *  For AXEB_ORMQR, A holds the reflectors, and the right-hand sides are C's columns, or on the
 *  right its rows. It reads the options "method" and "block", and holds for every op. */
AXEB_API axeb_status axeb_dense_workspace(axeb_context *context, axeb_routine routine,
                                          axeb_type type, int64_t rows, int64_t cols,
                                          int64_t right_hand_sides, axeb_space arrays,
                                          int64_t *bytes);

/* ---- Files and generated problems ---------------------------------------------------------- */

/** A matrix in host memory, read or generated, in AXEB_DOUBLE or AXEB_COMPLEX_DOUBLE. */
typedef struct axeb_data axeb_data;

typedef enum axeb_layout { AXEB_COORDINATE = 1, AXEB_ARRAY = 2 } axeb_layout;

typedef enum axeb_field {
    AXEB_FIELD_REAL = 1,
    AXEB_FIELD_COMPLEX = 2,
    AXEB_FIELD_INTEGER = 3,
    AXEB_FIELD_PATTERN = 4
} axeb_field;

typedef enum axeb_symmetry {
    AXEB_GENERAL = 1,
    AXEB_SYMMETRIC = 2,
    AXEB_SKEW_SYMMETRIC = 3,
    AXEB_HERMITIAN = 4
} axeb_symmetry;

/** How a file stores a matrix. When writing, a zero member follows the matrix: coordinate for CSR
 *  and array for dense, real or complex by its type, and general. */
typedef struct axeb_format {
    axeb_layout layout;
    axeb_field field;
    axeb_symmetry symmetry;
} axeb_format;

/** Matrix Market's words, such as "coordinate", "real" and "skew-symmetric"; NULL if unknown. */
AXEB_API const char *axeb_layout_name(axeb_layout layout);
AXEB_API const char *axeb_field_name(axeb_field field);
AXEB_API const char *axeb_symmetry_name(axeb_symmetry symmetry);

/** Reads a file in any format that axeb_data_file_format() names, or a SuiteSparse tar archive,
 *  gzipped or not. The content decides which, never the name. "-" is standard input, and a name
 *  such as "gen:poisson7:100" generates a problem. */
AXEB_API axeb_status axeb_data_load(axeb_context *context, const char *name, axeb_data **data);

/** The same for right-hand sides or guesses that should have `length` elements each. That is only a
 *  hint, which settles a text table that could be read in two ways; 0 gives axeb_data_load(). The
 *  result has the file's shape, so check it: a single vector may be a row. */
AXEB_API axeb_status axeb_data_load_vectors(axeb_context *context, const char *name, int64_t length,
                                            axeb_data **data);
AXEB_API void axeb_data_destroy(axeb_data *data);

/** How the source stored it. The views below always hold both triangles. */
AXEB_API axeb_format axeb_data_format(const axeb_data *data);

/** What was read: "Matrix Market", "Harwell-Boeing", "Rutherford-Boeing", "NumPy .npy",
 *  "NumPy .npz", "PETSc binary", "text table" or "generated". For a tar archive, its member's. */
AXEB_API const char *axeb_data_file_format(const axeb_data *data);

/** Why the file may not hold the matrix that was meant, though it was read: it may be cut within
 *  its last number, or be half of a symmetric matrix. Otherwise "". The text lasts for ever. */
AXEB_API const char *axeb_data_warning(const axeb_data *data);

/** The right-hand sides that came in the same file, one to a column; or NULL. `data` owns them, so
 *  do not destroy them. They may be real where the matrix is complex, and the reverse. */
AXEB_API axeb_data *axeb_data_sides(axeb_data *data);

/** Turns real values into complex ones. Earlier views become invalid. */
AXEB_API axeb_status axeb_data_make_complex(axeb_data *data);

/** Views that last as long as `data`, converted on first use. The CSR is 0-based, sorted and
 *  without duplicates, with 64-bit offsets and 32-bit columns; made from an array, it leaves out
 *  zeros. */
AXEB_API axeb_status axeb_data_csr(axeb_data *data, axeb_csr *out);
AXEB_API axeb_status axeb_data_dense(axeb_data *data, axeb_dense *out);

/** Write a matrix in host memory to `path`, whole or not at all, with digits enough to read back
 *  exactly. The name ends in .mtx, .mm, .npy, .npz, .csv or .txt, with .gz to compress; "-" is
 *  Matrix Market on standard output. .npy and .npz keep the matrix's type. `format` may be NULL,
 *  and a field or symmetry that would lose values is refused. Only Matrix Market follows all of it:
 *  the others hold real or complex values in both triangles, and only .npz can be sparse. */
AXEB_API axeb_status axeb_write_csr(axeb_context *context, const char *path, const axeb_csr *matrix,
                                    const axeb_format *format);
AXEB_API axeb_status axeb_write_dense(axeb_context *context, const char *path,
                                      const axeb_dense *matrix, const axeb_format *format);

/** Fails as writing to `path` would, but writes nothing: ask before a long computation. */
AXEB_API axeb_status axeb_write_check(axeb_context *context, const char *path);

/** The same two for bytes of any kind, which are written as they are, under any name. */
AXEB_API axeb_status axeb_write_bytes(axeb_context *context, const char *path, const void *bytes,
                                      size_t count);
AXEB_API axeb_status axeb_write_bytes_check(axeb_context *context, const char *path);

/* ---- For bindings to other languages ------------------------------------------------------- */

/** Makes `cause` the context's message and returns `status`, so that a failure that a binding finds
 *  looks like any other. */
AXEB_API axeb_status axeb_fail(axeb_context *context, axeb_status status, const char *cause);

/** Puts all options back as the defaults and the environment set them when the context was made, so
 *  that one context can serve calls that each bring their own. */
AXEB_API axeb_status axeb_reset_options(axeb_context *context);

#ifdef __cplusplus
}
#endif

#endif
