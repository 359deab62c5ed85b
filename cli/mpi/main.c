/* The command on MPI ranks. */
#include <stdlib.h>

#include "crew.h"
#include "interrupt.h"
#include "run.h"
#include "watcher.h"

/* FNV-1a, with the final NUL, so that words stay apart. */
static uint64_t mix(uint64_t hash, const char *word) {
    for (; word && *word; word++)
        hash = (hash ^ (unsigned char)*word) * 0x100000001B3U;
    return hash * 0x100000001B3U;
}

/* The library compares its own options, some of which may differ. */
static axeb_status require_one_task(cli *c) {
    uint64_t hash = mix(0xCBF29CE484222325U, c->context ? c->command->name : NULL);
    for (int k = 0; k < MOST_OPERANDS; k++)
        hash = mix(hash, c->operands[k]);
    for (int k = 0; k < MOST_FLAGS; k++)
        hash = mix(hash, c->flags[k]);
    uint64_t common[] = {hash, ~hash};
    MPI_Allreduce(MPI_IN_PLACE, common, 2, MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
    if (common[0] == ~common[1])
        return AXEB_OK;
    return FAIL(c, AXEB_BAD_ARGUMENT,
                "the ranks were given different arguments; "
                "with AXEB_MPI=off in the environment, each works alone");
}

/* Under another MPI's launcher each process believes it is alone, and would do all the work. */
static axeb_status require_company(cli *c) {
    if (c->ranks->count > 1 || launcher_size() <= 1)
        return AXEB_OK;
    return FAIL(c, AXEB_BAD_ARGUMENT,
                "%ld ranks were started, but MPI finds only this one; "
                "use the mpirun of the MPI that axeb was built with",
                launcher_size());
}

static axeb_status assemble(cli *c, char **arguments) {
    TRY(agree(c, begin(c, arguments)));
    TRY(require_company(c));
    TRY(require_one_task(c));
    if (!c->context || c->command != &solve_command)
        return AXEB_OK;
    axeb_status status =
        library(c, axeb_grid_create(c->context, MPI_COMM_WORLD, c->grid_rows, c->grid_cols,
                                    AXEB_ROW_MAJOR, &crew_of(c)->grid));
    long long wanted = (long long)c->grid_rows * c->grid_cols;
    if (wanted > c->ranks->count)
        explain(c, "start axeb with mpirun -np %lld", wanted);
    return status;
}

static int lead_to_the_end(cli *c, axeb_status status) {
    watcher_start(c);
    order end = {END, .exit_code = run_and_report(c, status)};
    share_order(&end);
    return end.exit_code;
}

static int follow_to_the_end(cli *c) {
    order o = {0};
    c->report = NULL, c->quiet = true;
    watcher_start(c);
    for (share_order(&o); o.step != END; share_order(&o))
        follow(c, &o);
    return o.exit_code;
}

/* The launcher tells how the first rank ended, so all end alike. */
static void share_signal(void) {
    int number = interrupt_signal();
    MPI_Allreduce(MPI_IN_PLACE, &number, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    interrupt_adopt(number);
}

/* Left to itself, Open MPI would start a daemon for a process that is alone. */
static void start_mpi(void) {
    if (launcher_rank() < 0)
        setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
}

int axeb_command_on_ranks(char **arguments) {
    start_mpi();
    int count = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    crew w = {.ranks = lead(count)};
    MPI_Comm_rank(MPI_COMM_WORLD, &w.rank);

    cli c = {.ranks = &w.ranks};
    axeb_status status = assemble(&c, arguments);
    int exit_code = w.rank == 0 ? lead_to_the_end(&c, status) : follow_to_the_end(&c);

    free(w.moved_values);
    axeb_grid_data_destroy(w.data);
    axeb_grid_destroy(w.grid);
    axeb_context_destroy(c.context);
    share_signal();
    MPI_Finalize();
    watcher_finish();
    return exit_code;
}
