#include "arguments.h"

#include "dense.h"
#include "support.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: axeb-bench SUITE [options] [FILE...]\n"
    "Times axeb beside a peer library, and checks every result.\n"
    "Each FILE, or name such as gen:poisson7:50, is an extra case.\n"
    "\n"
    "Suites\n"
    "  sparse         ILU(0) and BiCGStab; phases setup, apply, spmv and total;\n"
    "                 auto: axeb's own choices, against the peer's fastest way to an answer;\n"
    "                 dropin-load and dropin-apply for POT3D's three functions;\n"
    "                 under mpirun, ranks-cg and ranks-bicgstab\n"
    "  lu             dense LU; phases factor and solve; any case such as z:3000 may be named\n"
    "                 under mpirun, on a grid of ranks against ScaLAPACK; further phases\n"
    "                 relinked, dropin, dropin-cold and one-device\n"
    "  qr             dense QR; phases factor, explicit and explicit-ill; any case such as\n"
    "                 z:90000x64 may be named\n"
    "  refine         dense solves from single-precision factors; phases total and fallback;\n"
    "                 any case such as z:3000 may be named\n"
    "  panel          tall panels such as d:9000x256, and products: the scaling model's rates\n"
    "\n"
    "Options\n"
    "  --device D     auto (default), cpu, cuda or cuda:K\n"
    "  --case TEXT    only cases whose name contains TEXT; may be repeated\n"
    "  --phase NAME   only this phase; may be repeated\n"
    "  --repeat N     timed runs per figure (default: up to 7, fewer if they are slow)\n"
    "  --threads N    CPU threads (default: all; against PETSc, one for each of its ranks)\n"
    "  --no-peer      time axeb alone\n"
    "  --no-irs       in refine, leave out cuSOLVER's refinement solver\n"
    "  --json         one JSON object per case and phase, in place of the table\n"
    "\n"
    "Options of the phase auto\n"
    "  --set KEY=VALUE,...   time axeb with these options; may be repeated, for a row each\n"
    "  --peer-seconds N      stop a solve of the peer after N seconds (default: 60, and SuperLU\n"
    "                        gets no matrix of over 100000 rows)\n"
    "\n"
    "Options of lu under mpirun\n"
    "  --grid PxQ, --block NB             axeb's layout (default: its own choice)\n"
    "  --peer-grid PxQ, --peer-block NB   ScaLAPACK's (default: the best that a search finds)\n"
    "  --peer-only                        time ScaLAPACK alone\n"
    "\n"
    "Exit codes: 0 done; 1 a result of axeb failed its check; 2 bad usage or input;\n"
    "3 out of memory, or no such device.\n";

static const struct option options[] = {
    {"device", required_argument, NULL, 'd'},
    {"case", required_argument, NULL, 'c'},
    {"phase", required_argument, NULL, 'p'},
    {"repeat", required_argument, NULL, 'r'},
    {"threads", required_argument, NULL, 't'},
    {"set", required_argument, NULL, 's'},
    {"peer-seconds", required_argument, NULL, 'S'},
    {"no-peer", no_argument, NULL, 'n'},
    {"no-irs", no_argument, NULL, 'i'},
    {"peer-only", no_argument, NULL, 'o'},
    {"grid", required_argument, NULL, 'g'},
    {"block", required_argument, NULL, 'b'},
    {"peer-grid", required_argument, NULL, 'G'},
    {"peer-block", required_argument, NULL, 'B'},
    {"json", no_argument, NULL, 'j'},
    {"help", no_argument, NULL, 'h'},
    {0},
};

enum { MOST = 10000 };

static int parse_count(const char *option, const char *text) {
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > MOST)
        die(EXIT_USAGE, "%s takes a whole number from 1 to %d, not \"%s\"", option, MOST, text);
    return (int)value;
}

static void parse_grid(const char *option, const char *text, layout *l) {
    char *end;
    long rows = strtol(text, &end, 10);
    long cols = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || rows < 1 || rows > MOST || cols < 1 || cols > MOST)
        die(EXIT_USAGE, "%s takes rows and columns, as in 2x4, not \"%s\"", option, text);
    l->rows = (int)rows;
    l->cols = (int)cols;
}

static void append(words *list, const char *word) {
    list->at[list->count++] = word;
}

static void take_option(arguments *args, int key, const char *value) {
    switch (key) {
    case 'd':
        args->device = value;
        break;
    case 'c':
        append(&args->cases, value);
        break;
    case 'p':
        append(&args->phases, value);
        break;
    case 'r':
        args->repeat = parse_count("--repeat", value);
        break;
    case 't':
        args->threads = parse_count("--threads", value);
        break;
    case 's':
        if (args->sets.count == MOST_SETS)
            die(EXIT_USAGE, "--set may be given %d times at most", MOST_SETS);
        append(&args->sets, value);
        break;
    case 'S':
        args->peer_seconds = parse_count("--peer-seconds", value);
        break;
    case 'n':
        args->no_peer = true;
        break;
    case 'i':
        args->no_irs = true;
        break;
    case 'o':
        args->peer_only = true;
        break;
    case 'g':
        parse_grid("--grid", value, &args->layout);
        break;
    case 'b':
        args->layout.block = parse_count("--block", value);
        break;
    case 'G':
        parse_grid("--peer-grid", value, &args->peer_layout);
        break;
    case 'B':
        args->peer_layout.block = parse_count("--peer-block", value);
        break;
    case 'j':
        args->json = true;
        break;
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    default:
        die(EXIT_USAGE, "see --help for the options");
    }
}

arguments arguments_parse(int argc, char **argv) {
    size_t room = (size_t)argc * sizeof(char *);
    arguments args = {.device = "auto",
                      .files.at = allocate(room),
                      .cases.at = allocate(room),
                      .phases.at = allocate(room),
                      .sets.at = allocate(room)};
    for (int key; (key = getopt_long(argc, argv, "h", options, NULL)) != -1;)
        take_option(&args, key, optarg);
    if (optind == argc)
        die(EXIT_USAGE, "name a suite, as in \"axeb-bench sparse\"; see --help");
    if (args.no_peer && args.peer_only)
        die(EXIT_USAGE, "--no-peer and --peer-only leave nothing to time");
    args.suite = argv[optind];
    if (args.sets.count && (strcmp(args.suite, "sparse") != 0 || !wants_phase(&args, "auto")))
        die(EXIT_USAGE, "--set is an option of the sparse suite's phase auto");
    if (args.no_irs && strcmp(args.suite, "refine") != 0)
        die(EXIT_USAGE, "--no-irs is an option of the suite refine");
    if (args.sets.count && !args.phases.count)
        append(&args.phases, "auto");
    for (int i = optind + 1; i < argc; i++)
        append(&args.files, argv[i]);
    return args;
}

void arguments_free(arguments *args) {
    free(args->files.at);
    free(args->cases.at);
    free(args->phases.at);
    free(args->sets.at);
}

static bool is_among(const char *word, const char *const *list, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, list[i]) == 0)
            return true;
    return false;
}

void arguments_check_phases(const arguments *args, const char *const *phases, int count) {
    for (int i = 0; i < args->phases.count; i++)
        if (!is_among(args->phases.at[i], phases, count))
            die(EXIT_USAGE, "the suite %s has no phase \"%s\"; see --help", args->suite,
                args->phases.at[i]);
}

bool contains(const words *list, const char *word) {
    return is_among(word, list->at, list->count);
}

bool has_grid_options(const arguments *args) {
    return args->layout.rows || args->layout.block || args->peer_layout.rows ||
           args->peer_layout.block || args->peer_only;
}

bool selects_case(const char *text, const char *name) {
    return names_shape(text) ? strcmp(name, text) == 0 : strstr(name, text) != NULL;
}

bool wants_case(const arguments *args, const char *name) {
    for (int i = 0; i < args->cases.count; i++)
        if (selects_case(args->cases.at[i], name))
            return true;
    return args->cases.count == 0;
}

bool wants_phase(const arguments *args, const char *phase) {
    return args->phases.count == 0 || contains(&args->phases, phase);
}
