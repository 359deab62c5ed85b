/* What the drop-in prints, and how it ends the process. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "caller.h"
#include "intercept.h"
#include "ledger.h"

/* The parent's handlers would wait for threads that the child does not have. */
static void leave_at_once(int code, void *unused) {
    (void)unused;
    _exit(code);
}

typedef struct ending {
    int code; /* -1 after a signal */
    char printed[1024];
} ending;

static ending run_in_child(void (*calls)(arguments), arguments a) {
    FILE *log = tmpfile();
    assert_non_null(log);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(log), STDERR_FILENO);
        on_exit(leave_at_once, NULL);
        calls(a);
        exit(0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    ending e = {.code = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    rewind(log);
    e.printed[fread(e.printed, 1, sizeof e.printed - 1, log)] = '\0';
    fclose(log);
    return e;
}

/* The child must exit with that code and print just that. A text without a newline need only begin
 * the output. */
static void assert_ends(void (*calls)(arguments), arguments a, int code, const char *text) {
    ending e = run_in_child(calls, a);
    if (*text && !strchr(text, '\n'))
        e.printed[strlen(text)] = '\0';
    assert_string_equal(e.printed, text);
    assert_int_equal(e.code, code);
}

#define assert_load_ends(a, code, cause)                                                           \
    assert_ends(load_as_pot3d, a, code, "axeb: load_external_lu_solver: " cause)

static arguments sound(void) {
    return arguments_of(MATRIX(2, 2, 1, 1, 2));
}

static void apply_only(arguments a) {
    (void)a;
    lusol_cusparse((double[2]){0});
}

static void apply_too_late(arguments a) {
    load_as_pot3d(a);
    unload_external_lu_solver();
    apply_only(a);
}

static void apply_to_null(arguments a) {
    load_as_pot3d(a);
    external_lu_solver(NULL);
}

TEST(pot3d_exits_on_an_apply_without_a_matrix_or_a_vector, IN_DOUBLE | HOST_ARRAYS) {
    assert_ends(apply_only, sound(), 2, "axeb: lusol_cusparse: no matrix is loaded\n");
    assert_ends(apply_too_late, sound(), 2, "axeb: lusol_cusparse: no matrix is loaded\n");
    assert_ends(apply_to_null, sound(), 2, "axeb: external_lu_solver: x is NULL\n");
}

TEST(pot3d_exits_on_a_zero_pivot_and_names_its_row, IN_DOUBLE | HOST_ARRAYS) {
    assert_load_ends(arguments_of(MATRIX(2, 1, 1, 1, 1)), 1,
                     "ILU(0) met a zero pivot in row 2 (numerical");
    assert_load_ends(arguments_of(MATRIX(2, GAP, 1, 1, 1)), 1,
                     "ILU(0) met a zero pivot in row 1 (structural");
}

TEST(pot3d_exits_on_bad_arrays, IN_DOUBLE | HOST_ARRAYS) {
    arguments a = sound();
    assert_load_ends(((arguments){a.values, a.rowptr, a.col, -1, 4}), 2, "N is -1");
    assert_load_ends(((arguments){a.values, NULL, a.col, 2, 4}), 2, "rowptr is NULL");
    assert_load_ends(((arguments){NULL, a.rowptr, a.col, 2, 4}), 2, "the matrix's values are NULL");
    a.values[1] = NAN;
    assert_load_ends(a, 2, "values[1] is NaN");
    a.col[2] = 0;
    assert_load_ends(a, 2, "columns[2] is 0, outside 1 to 2");
    a.rowptr[0] = 0;
    assert_load_ends(a, 2, "offsets[0] is 0");
    a.rowptr[2] = INT_MIN;
    assert_load_ends(a, 2, "rowptr[N] is -2147483648");
}

TEST(pot3d_exits_on_a_bad_or_missing_device, IN_DOUBLE | HOST_ARRAYS) {
    set_variable("AXEB_DEVICE", "gpu");
    assert_load_ends(sound(), 2, "AXEB_DEVICE in the environment");
    set_variable("AXEB_DEVICE", "cuda:99");
    assert_load_ends(sound(), 3, "");
}

static void solve_twice(arguments a) {
    load_as_pot3d(a);
    apply_only(a), apply_only(a);
    unload_external_lu_solver(), unload_external_lu_solver();
}

TEST(pot3d_logs_only_if_asked, IN_DOUBLE | HOST_ARRAYS) {
    set_variable("AXEB_VERBOSE", "0");
    assert_ends(solve_twice, sound(), 0, "");
    set_variable("AXEB_VERBOSE", "1");
    assert_ends(solve_twice, sound(), 0,
                "axeb: load_external_lu_solver n=2 nnz=4 on cpu\n"
                "axeb: unload_external_lu_solver applies=2 on cpu\n");
}

/* The archive lies within the program, where nothing is intercepted. */
TEST(sweep_refuses_pot3d_memory_and_it_exits_with_3, IN_DOUBLE | HOST_ARRAYS) {
    ledger *l = start_intercepting();
    solve_twice(sound());
    int64_t needed = l->calls;
    assert_at_most(1, needed);
    assert_equal(intercepted_blocks(), 0);
    for (int64_t call = 1; call <= needed; call++) {
        set_subject("allocation %ld refused", call);
        l->refused_call = l->calls + call;
        ending e = run_in_child(solve_twice, sound());
        assert_equal(e.code, 3);
        assert_flaw(e.printed, "memory");
    }
}
