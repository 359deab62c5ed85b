#include "run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "help.h"
#include "text.h"

axeb_status begin(cli *c, char **arguments) {
    /* axeb calls BLAS from threads of its own. A pool of OpenBLAS's would only spin beside them. */
    setenv("OPENBLAS_NUM_THREADS", "1", 0);
    scan_common_flags(c, arguments);
    return c->wants_version ? AXEB_OK : parse_arguments(c, arguments);
}

static void finish_json(cli *c, axeb_status status) {
    if (!c->json.started) {
        json *j = report_json(c, status);
        if (c->command && c->command->report_nothing)
            c->command->report_nothing(j);
    }
    json_close(&c->json, '}');
    putchar('\n');
}

static axeb_status run(cli *c, axeb_status status) {
    if (c->wants_version) {
        printf("axeb %s\n", axeb_version());
        return AXEB_OK;
    }
    if (c->wants_help) {
        print_help(c->command);
        return AXEB_OK;
    }
    if (status == AXEB_OK)
        status = c->command->run(c);
    if (c->wants_json)
        finish_json(c, status);
    return status;
}

int run_and_report(cli *c, axeb_status status) {
    status = run(c, status);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == AXEB_OK)
        status = FAIL(c, AXEB_WRITE_ERROR, "cannot write standard output: %s", strerror(errno));
    if (status != AXEB_OK)
        print_line(stderr, "axeb: ", "%s", c->message);
    return (int)status / 100;
}

/* The number in the first of these variables that a launcher has set, or -1. */
static long from_launcher(const char *open_mpi, const char *pmi, const char *with_pmix) {
    const char *value = getenv(open_mpi) ? getenv(open_mpi) : getenv(pmi);
    if (!value && getenv("PMIX_RANK"))
        value = getenv(with_pmix);
    return value ? strtol(value, NULL, 10) : -1;
}

long launcher_rank(void) {
    return from_launcher("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK");
}

long launcher_size(void) {
    return from_launcher("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS");
}
