/* The program that `axeb-bench lu` becomes under mpirun. All ranks take one path through it. */
#include "common/ceilings.h"
#include "phases.h"
#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const phase_names[GRID_PHASES] = {
    [FACTOR] = "factor",           [SOLVE] = "solve",
    [RELINKED] = "relinked",       [DROPIN] = "dropin",
    [DROPIN_COLD] = "dropin-cold", [ONE_DEVICE] = "one-device"};

static const suite grid_suite = {
    .name = "lu", .is_dense = true, .phases = phase_names, .phase_count = GRID_PHASES};

static void check_grid(const char *option, layout l, int ranks) {
    if (l.rows && l.rows * l.cols != ranks)
        die_together(EXIT_USAGE, "%s %dx%d needs %d ranks, not %d", option, l.rows, l.cols,
                     l.rows * l.cols, ranks);
}

static void check_arguments(const arguments *args, int ranks) {
    if (is_root())
        arguments_check_phases(args, phase_names, GRID_PHASES);
    check_grid("--grid", args->layout, ranks);
    check_grid("--peer-grid", args->peer_layout, ranks);
    if (ranks > 1 && contains(&args->phases, phase_names[ONE_DEVICE]))
        die_together(EXIT_USAGE, "the phase one-device needs mpirun -np 1");
    for (int i = 0; i < args->files.count; i++)
        if (!names_random_matrix(args->files.at[i]))
            die_together(EXIT_USAGE, "under mpirun a case is a name such as d:6000, not \"%s\"",
                         args->files.at[i]);
}

static int count_gpus(void) {
    axeb_context *context = new_context();
    axeb_device_info info = {.size = sizeof info};
    int count = 0;
    while (axeb_device_at(context, 1 + count, &info) == AXEB_OK)
        count++;
    axeb_context_destroy(context);
    return count;
}

/* Nodes are taken to be alike. "auto" means GPUs if there is one for each rank. */
static void find_devices(grid_session *s, int gpus) {
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    const arguments *args = &s->base.args;
    const char *name = args->device;
    char own_gpu[24];
    snprintf(own_gpu, sizeof own_gpu, "cuda:%d", gpus ? rank_in(node) % gpus : 0);
    if (strcmp(name, "auto") == 0)
        name = roots_value(gpus >= size_of(node)) ? own_gpu : "cpu";
    else if (strcmp(name, "cuda") == 0)
        name = own_gpu;
    s->check_threads = usable_cores() > size_of(node) ? usable_cores() / size_of(node) : 1;
    MPI_Comm_free(&node);

    s->host = device_find("cpu");
    s->host.threads = args->threads ? args->threads : 1;
    s->base.device = strcmp(name, "cpu") == 0 ? s->host : device_find(name);
}

static void choose_phases(grid_session *s, bool has_gpu) {
    const arguments *args = &s->base.args;
    bool alone = s->base.ranks == 1;
    const bool by_default[GRID_PHASES] = {!alone, !alone, !alone, !alone && has_gpu, false, alone};
    for (int phase = 0; phase < GRID_PHASES; phase++) {
        bool is_named = contains(&args->phases, phase_names[phase]);
        s->runs[phase] = args->phases.count ? is_named : by_default[phase];
        s->runs[phase] &= phase <= SOLVE || !args->peer_only;
    }
    s->runs[DROPIN_COLD] |= s->runs[DROPIN];
}

/* The root tries first, so that only it tells of a module that is missing. */
static const peer *start_everywhere(peer_module module, const device *d) {
    int ranks = 0;
    const peer *found = is_root() ? peer_start(module, d, &ranks) : NULL;
    if (roots_value(found != NULL) && !is_root() && !(found = peer_start(module, d, &ranks)))
        exit(EXIT_MACHINE);
    return found;
}

/* Leaves out the phases that cannot run without ScaLAPACK, if it is missing or not wanted. */
static void start_peers(grid_session *s) {
    const arguments *args = &s->base.args;
    peer_module products = s->base.device.space == AXEB_GPU ? (peer_module){"cusolver", "cuSOLVER"}
                                                            : (peer_module){"openblas", "OpenBLAS"};
    s->base.library = start_everywhere(products, &s->base.device);
    if (!s->base.library)
        die_together(EXIT_MACHINE, "the suite lu needs %s for its floors", products.library);

    bool times_peer = !args->no_peer && (s->runs[FACTOR] || s->runs[SOLVE] || s->runs[RELINKED] ||
                                         s->runs[DROPIN_COLD]);
    if (times_peer || s->runs[DROPIN_COLD])
        s->scalapack = start_everywhere((peer_module){"scalapack", "ScaLAPACK"}, &s->host);
    s->base.peer = times_peer ? s->scalapack : NULL;
    if (args->peer_only && !s->base.peer)
        die_together(EXIT_MACHINE, "--peer-only needs ScaLAPACK, and the phase factor or solve");
    if (!s->scalapack)
        s->runs[DROPIN] = s->runs[DROPIN_COLD] = false;
    s->runs[RELINKED] &= s->base.peer || args->peer_layout.block;
}

/* A whole name means that case alone, though it may be a part of another's. */
static void run_cases(grid_session *s) {
    static const char *const usual[] = {"d:6000", NULL};
    static const char *const on_one_gpu[] = {"d:1024", "d:4096", "d:16384", NULL};
    const arguments *args = &s->base.args;
    bool is_one_gpu = s->base.ranks == 1 && s->base.device.space == AXEB_GPU;
    for (const char *const *name = is_one_gpu ? on_one_gpu : usual; *name; name++) {
        bool is_wanted = args->cases.count == 0;
        for (int i = 0; i < args->cases.count; i++)
            is_wanted |=
                !names_random_matrix(args->cases.at[i]) && strstr(*name, args->cases.at[i]);
        if (is_wanted)
            run_grid_case(s, *name);
    }
    for (int i = 0; i < args->cases.count; i++)
        if (names_random_matrix(args->cases.at[i]) && !contains(&args->files, args->cases.at[i]))
            run_grid_case(s, args->cases.at[i]);
    for (int i = 0; i < args->files.count; i++)
        if (wants_case(args, args->files.at[i]))
            run_grid_case(s, args->files.at[i]);
}

int main(int argc, char **argv) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    grid_session s = {.base = {arguments_parse(argc, argv), .ranks = size_of(MPI_COMM_WORLD)}};
    s.out = (output){.session = &s.base, .suite = &grid_suite};
    check_arguments(&s.base.args, s.base.ranks);

    int gpus = roots_value(is_root() ? count_gpus() : 0);
    find_devices(&s, gpus);
    choose_phases(&s, gpus > 0);
    start_peers(&s);
    if (s.runs[SOLVE])
        s.base.device.bytes_per_ms = total(MPI_COMM_WORLD, copy_bandwidth(&s.base.device));
    run_cases(&s);
    s.base.library->stop();

    if (roots_value(s.out.lines) == 0)
        die_together(EXIT_USAGE, "none of the cases and phases that were asked for can run");
    if (is_root())
        output_summary(&s.out);
    arguments_free(&s.base.args);
    MPI_Finalize();
    return s.out.failures ? EXIT_WRONG : EXIT_SUCCESS;
}
