/* axeb-bench: times axeb beside a peer library. docs/benchmarks.md describes the method. */
#include "common/ceilings.h"
#include "common/output.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const suite *find_suite(const char *name) {
    static const suite *const suites[] = {&sparse_suite, &lu_suite,    &qr_suite,
                                          &refine_suite, &panel_suite, NULL};
    for (const suite *const *s = suites; *s; s++)
        if (strcmp(name, (*s)->name) == 0)
            return *s;
    die(EXIT_USAGE, "there is no suite \"%s\"; see --help", name);
}

static bool is_under_mpirun(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK");
}

/* That program links MPI, so this one starts where there is none. */
static _Noreturn void become_grid_program(char **argv) {
    char path[PATH_MAX];
    path_beside(path, "axeb-bench-grid");
    execv(path, argv);
    die(EXIT_MACHINE, "under mpirun, lu needs %s, which is built where MPI is installed: %s", path,
        strerror(errno));
}

static void check_sets(const words *sets) {
    axeb_context *context = new_context();
    for (int i = 0; i < sets->count; i++)
        set_options(context, sets->at[i]);
    axeb_context_destroy(context);
}

/* axeb lends SuperLU its allocator only if it is the first to load it, as it is in most programs.
 * SuperLU's and PETSc's modules would come before it. The peers' own calls still get malloc(). */
static void load_axebs_superlu(void) {
    char path[PATH_MAX];
    path_beside(path, "libaxeb_superlu.so");
    dlopen(path, RTLD_NOW);
}

/* Only on the CPU does that phase have a peer of its own. */
static const peer *start_auto_peer(const session *s, const suite *chosen) {
    if (s->args.no_peer || !chosen->cpu_auto_peer.stem || !wants_phase(&s->args, "auto"))
        return NULL;
    int ranks;
    return s->device.space == AXEB_GPU ? s->peer
                                       : peer_start(chosen->cpu_auto_peer, &s->device, &ranks);
}

static void start(session *s, const suite *chosen) {
    s->device = device_find(s->args.device);
    bool on_gpu = s->device.space == AXEB_GPU;
    if (!on_gpu)
        s->device.threads = s->args.threads ? s->args.threads : s->device.info.units;

    if (!on_gpu && chosen->cpu_auto_peer.stem)
        load_axebs_superlu();
    peer_module module = on_gpu ? chosen->gpu_peer : chosen->cpu_peer;
    s->ranks = 1;
    bool is_auto_alone = s->args.phases.count == 1 && contains(&s->args.phases, "auto");
    if (chosen->is_dense || (!s->args.no_peer && (on_gpu || !is_auto_alone)))
        s->library = peer_start(module, &s->device, &s->ranks);
    if (chosen->is_dense && !s->library)
        die(EXIT_MACHINE, "the suite %s needs %s to check its results", chosen->name,
            module.library);
    s->peer = s->args.no_peer || chosen->has_no_rival ? NULL : s->library;
    s->auto_peer = start_auto_peer(s, chosen);
    if (is_auto_alone)
        s->peer = s->auto_peer;

    if (!on_gpu && !s->args.threads && !chosen->is_dense && !is_auto_alone)
        s->device.threads = s->ranks;
    s->device.bytes_per_ms = copy_bandwidth(&s->device);
}

static void run_if_wanted(output *out, const char *name, const char *source) {
    if (wants_case(&out->session->args, name))
        out->suite->run_case(out->session, out, name, source);
}

static void run_own_cases(output *out) {
    const suite *chosen = out->suite;
    for (const char *const *name = own_cases(chosen, &out->session->device); *name; name++) {
        char source[64];
        snprintf(source, sizeof source, "%s%s", chosen->source_prefix, *name);
        run_if_wanted(out, *name, source);
    }
}

static bool matches_own_case(const output *out, const char *text) {
    for (const char *const *name = own_cases(out->suite, &out->session->device); *name; name++)
        if (selects_case(text, *name))
            return true;
    return false;
}

static void run_named_cases(output *out) {
    const arguments *args = &out->session->args;
    for (int i = 0; i < args->cases.count && out->suite->is_case_name; i++) {
        const char *name = args->cases.at[i];
        if (out->suite->is_case_name(name) && !matches_own_case(out, name) &&
            !contains(&args->files, name))
            out->suite->run_case(out->session, out, name, name);
    }
}

static void run_files(output *out) {
    const words *files = &out->session->args.files;
    for (int i = 0; i < files->count; i++) {
        const char *slash = strrchr(files->at[i], '/');
        run_if_wanted(out, slash ? slash + 1 : files->at[i], files->at[i]);
    }
}

int main(int argc, char **argv) {
    session s = {.args = arguments_parse(argc, argv)};
    output out = {.session = &s, .suite = find_suite(s.args.suite)};
    if (out.suite == &lu_suite && is_under_mpirun())
        become_grid_program(argv);
    if (has_grid_options(&s.args))
        die(EXIT_USAGE, "grids, blocks and --peer-only are options of lu under mpirun");
    arguments_check_phases(&s.args, out.suite->phases, out.suite->phase_count);
    check_sets(&s.args.sets);

    start(&s, out.suite);
    run_own_cases(&out);
    run_named_cases(&out);
    run_files(&out);
    if (s.library)
        s.library->stop();

    if (out.lines == 0)
        die(EXIT_USAGE, "--case matches no case with the wanted phases on %s", s.device.info.name);
    output_summary(&out);
    arguments_free(&s.args);
    return out.failures ? EXIT_WRONG : EXIT_SUCCESS;
}
