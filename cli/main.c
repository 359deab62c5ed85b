/* The plain program. For a run on MPI ranks it hands over to a module. */
#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "run.h"
#include "watcher.h"

typedef int module_entry(char **arguments);

/* Open MPI's plug-ins may look for its symbols in the global scope. */
static axeb_status load_module(cli *c, module_entry **entry) {
    Dl_info axeb;
    const char *slash = dladdr(axeb_version(), &axeb) ? strrchr(axeb.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*slibaxeb_command_mpi.so",
             slash ? (int)(slash + 1 - axeb.dli_fname) : 0, slash ? axeb.dli_fname : "");
    if (slash && access(path, F_OK) != 0)
        return FAIL(c, AXEB_NO_DEVICE, "this build has no MPI support");
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    *(void **)entry = module ? dlsym(module, "axeb_command_on_ranks") : NULL;
    return *entry ? AXEB_OK
                  : FAIL(c, AXEB_NO_DEVICE, "MPI support cannot be loaded (%s)", dlerror());
}

/* Rank 0 speaks for all. The first rank to fail ends the job, so the others give it time to. */
static int refuse_ranks(cli *c, axeb_status status) {
    explain(c, "run axeb without mpirun and --grid");
    if (launcher_rank() <= 0)
        return run_and_report(c, status);
    sleep(1);
    return (int)status / 100;
}

static bool is_mpi_off(void) {
    const char *mpi = getenv("AXEB_MPI");
    return mpi && strcmp(mpi, "off") == 0;
}

static int run_alone(cli *c, axeb_status status) {
    if (status == AXEB_OK && (c->grid_rows > 1 || c->grid_cols > 1))
        status = FAIL(c, AXEB_BAD_ARGUMENT, "--grid %dx%d needs MPI, but AXEB_MPI is off",
                      c->grid_rows, c->grid_cols);
    watcher_start(c);
    return run_and_report(c, status);
}

static int run(cli *c, char **arguments) {
    axeb_status status = begin(c, arguments);
    bool wants_ranks = launcher_size() > 1 || (status == AXEB_OK && c->grid_rows);
    if (!wants_ranks || is_mpi_off())
        return run_alone(c, status);
    module_entry *entry = NULL;
    status = load_module(c, &entry);
    return entry ? entry(arguments) : refuse_ranks(c, status);
}

int main(int argc, char **argv) {
    /* A limit on file size then fails the write, and the temporary file is removed. */
    signal(SIGXFSZ, SIG_IGN);

    cli c = {0};
    int exit_code = run(&c, argv + (argc > 0));
    axeb_context_destroy(c.context);
    watcher_finish();
    return exit_code;
}
