#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scalar.h"

typedef enum kind { WORD, SWITCH, DEVICE, COUNT, NUMBER } kind;

typedef struct option {
    axeb_option_info info;
    kind kind;
    size_t offset;
    int64_t least, most; /* a number has no most if this is 0 */
} option;

#define AT(member) .offset = offsetof(options, member)

static const option table[] = {
    {{"device", "auto|cpu|cuda|cuda:K", "auto", "where to solve"}, DEVICE, AT(device)},
    {{"method", "auto|cg|bicgstab|gmres|direct|lu|qr|refine", "auto",
      "a Krylov method, a sparse direct solve, or dense LU, QR or refined single LU"},
     WORD,
     AT(method)},
    {{"precond", "auto|none|jacobi|ilu0|ic0|iluk|ilut", "auto", "the preconditioner"},
     WORD,
     AT(precond)},
    {{"ordering", "auto|natural|rcm|multicolor", "auto", "the order of elimination"},
     WORD,
     AT(ordering)},
    {{"matching", "auto|off|on", "auto", "swap rows to bring large entries to the diagonal"},
     WORD,
     AT(matching)},
    {{"scaling", "auto|off|on", "auto", "equilibrate rows and columns before factoring"},
     WORD,
     AT(scaling)},
    {{"fill-level", "K", "1", "the level of fill that iluk keeps"}, COUNT, AT(fill_level), 0, 1000},
    {{"drop-tolerance", "X", "1e-4", "ilut drops entries below X times the size of their row"},
     NUMBER,
     AT(drop_tolerance)},
    {{"max-fill", "F", "20", "incomplete factors hold at most F times A's entries"},
     NUMBER,
     AT(max_fill),
     1},
    {{"relaxation", "X", "0", "add this part of what ilu0, ic0 or iluk drops to the diagonal"},
     NUMBER,
     AT(relaxation),
     0,
     1},
    {{"restart", "N", "50", "iterations between the restarts of gmres"},
     COUNT,
     AT(restart),
     1,
     1000},
    {{"no-direct", NULL, "off", "auto never factors a sparse matrix whole"}, SWITCH, AT(no_direct)},
    {{"max-memory", "BYTES", "0", "the most for sparse factors and gmres; 0 is half the machine's"},
     COUNT,
     AT(max_memory),
     0,
     INT64_MAX},
    {{"factor-precision", "auto|double|single", "auto",
      "how incomplete factors are stored; auto tries single first"},
     WORD,
     AT(factor_precision)},
    {{"overlap", "N", "0", "layers of other ranks' rows in each rank's ILU"},
     COUNT,
     AT(overlap),
     0,
     INT32_MAX},
    {{"schwarz", "auto|additive|restricted", "auto",
      "add up the overlaps, or drop them; auto adds them for cg"},
     WORD,
     AT(schwarz)},
    {{"rtol", "X", "1e-8", "stop when |b - Ax| <= X |b|"}, NUMBER, AT(rtol)},
    {{"atol", "X", "0", "or when |b - Ax| <= X"}, NUMBER, AT(atol)},
    {{"relative-to", "rhs|initial", "rhs", "measure rtol against b, or the first residual"},
     WORD,
     AT(relative_to)},
    {{"max-iter", "N", "10000", "give up after N iterations"}, COUNT, AT(max_iter), 0, INT64_MAX},
    {{"block", "NB", "0", "columns in a panel of LU or QR; 0 lets the device choose"},
     COUNT,
     AT(block),
     0,
     INT32_MAX},
    {{"no-pivot", NULL, "off", "LU without row swaps"}, SWITCH, AT(no_pivot)},
    {{"no-checks", NULL, "off", "getrf, geqrf and their kin take any values, as LAPACK's do"},
     SWITCH,
     AT(no_checks)},
    {{"ring-fragments", "N", "2", "pinned buffers that carry dense matrices to a GPU"},
     COUNT,
     AT(ring_fragments),
     1,
     MOST_RING_FRAGMENTS},
    {{"ring-fragment-bytes", "N", "16777216", "the size of each"},
     COUNT,
     AT(ring_fragment_bytes),
     16,
     INT64_C(1) << 40},
    {{"transport", "auto|nccl|mpi|ring", "auto", "how matrices travel between ranks"},
     WORD,
     AT(transport)},
    {{"message-bytes", "N", "1073741824", "longer messages between ranks are cut to this size"},
     COUNT,
     AT(message_bytes),
     16,
     INT32_MAX},
    {{"threads", "N", "0", "CPU threads; 0 takes them all"}, COUNT, AT(threads), 0, 1024},
    {{"profile", NULL, "off", "time each phase, which slows a GPU"}, SWITCH, AT(profile)},
};

enum { OPTIONS = sizeof table / sizeof *table, LONGEST_KEY = 32 };

const axeb_option_info *options_describe(int index) {
    return index >= 0 && index < OPTIONS ? &table[index].info : NULL;
}

double options_default_rtol(axeb_type type) {
    return type_is_single(type) ? 1e-5 : 1e-8;
}

double options_tolerance(const options *o, axeb_type type, double reference) {
    double rtol = o->rtol >= 0 ? o->rtol : options_default_rtol(type);
    return fmax(rtol * reference, o->atol);
}

/* The place of `text` among words set apart by bars. */
static bool parse_word(const char *text, const char *words, int64_t *place) {
    for (*place = 0;; ++*place) {
        size_t length = strcspn(words, "|");
        if (strlen(text) == length && strncmp(text, words, length) == 0)
            return true;
        if (!words[length])
            return false;
        words += length + 1;
    }
}

static bool parse_count(const char *text, int64_t least, int64_t most, int64_t *count) {
    char *end = NULL;
    errno = 0;
    *count = strtoll(text, &end, 10);
    return isdigit((unsigned char)*text) && !*end && errno == 0 && *count >= least &&
           *count <= most;
}

static bool parse_device(const char *text, int64_t *device) {
    if (strncmp(text, "cuda:", 5) == 0)
        return parse_count(text + 5, 0, INT16_MAX, device);
    bool known = parse_word(text, "auto|cpu|cuda", device);
    *device += DEVICE_AUTO;
    return known;
}

static axeb_status parse_number(const option *row, const char *text, double *number, message *m) {
    const char *key = row->info.key;
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (!plain)
        return FAIL(m, AXEB_OUT_OF_MEMORY, "out of host memory for reading %s", key);
    char *end = NULL;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    if (end != text && !*end && isfinite(*number) && *number >= (double)row->least &&
        (!row->most || *number <= (double)row->most))
        return AXEB_OK;
    if (row->most)
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s takes a number from %d to %d, not \"%s\"", key,
                    (int)row->least, (int)row->most, text);
    return FAIL(m, AXEB_BAD_ARGUMENT, "%s takes a number that is %d or more, not \"%s\"", key,
                (int)row->least, text);
}

static axeb_status parse(const option *row, const char *text, options *o, message *m) {
    void *member = (char *)o + row->offset;
    const char *key = row->info.key, *words = row->kind == SWITCH ? "off|on" : row->info.values;
    if (row->kind == NUMBER)
        return parse_number(row, text, member, m);
    if (row->kind == COUNT && !parse_count(text, row->least, row->most, member))
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s takes a whole number from %lld to %lld, not \"%s\"",
                    key, (long long)row->least, (long long)row->most, text);
    if ((row->kind == DEVICE && !parse_device(text, member)) ||
        ((row->kind == WORD || row->kind == SWITCH) && !parse_word(text, words, member)))
        return FAIL(m, AXEB_BAD_ARGUMENT, "%s takes one of %s, not \"%s\"", key, words, text);
    return AXEB_OK;
}

/* Levenshtein's distance, one row of its table at a time. */
static size_t edit_distance(const char *text, const char *key) {
    size_t length = strlen(key), row[LONGEST_KEY + 1] = {0};
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *text; text++) {
        size_t corner = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = corner + (*text != key[j - 1]);
            size_t shift = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            corner = row[j];
            row[j] = replace < shift ? replace : shift;
        }
    }
    return row[length];
}

static const option *nearest_option(const char *key) {
    for (const option *row = table; row < table + OPTIONS; row++)
        if (strcmp(key, row->info.key) == 0)
            return row;
    const option *nearest = table;
    for (const option *row = table; row < table + OPTIONS; row++)
        if (edit_distance(key, row->info.key) < edit_distance(key, nearest->info.key))
            nearest = row;
    return nearest;
}

axeb_status options_set(options *o, const char *key, const char *value, message *m) {
    const option *row = nearest_option(key);
    size_t edits = edit_distance(key, row->info.key);
    if (2 * edits > strlen(row->info.key))
        return FAIL(m, AXEB_BAD_ARGUMENT, "unknown option \"%s\"", key);
    if (edits > 0)
        return FAIL(m, AXEB_BAD_ARGUMENT, "unknown option \"%s\"; the nearest is \"%s\"", key,
                    row->info.key);
    options changed = *o;
    TRY(parse(row, value ? value : row->info.default_value, &changed, m));
    if (!value && row->offset == offsetof(options, rtol))
        changed.rtol = -1;
    *o = changed;
    return AXEB_OK;
}

/* AXEB_MAX_ITER sets "max-iter". */
static axeb_status read_variable(options *o, const char *key, message *m) {
    char name[sizeof "AXEB_" + LONGEST_KEY];
    (void)snprintf(name, sizeof name, "AXEB_%s", key);
    for (char *c = name; *c; c++)
        if (*c == '-' || (*c >= 'a' && *c <= 'z'))
            *c = (char)(*c == '-' ? '_' : *c - 'a' + 'A');
    const char *value = getenv(name);
    axeb_status status = value && *value ? options_set(o, key, value, m) : AXEB_OK;
    return status ? FAIL(m, status, "%s in the environment: %s", name, m->text) : AXEB_OK;
}

axeb_status options_init(options *o, message *m) {
    for (int k = 0; k < OPTIONS; k++)
        TRY(options_set(o, table[k].info.key, NULL, m));
    for (int k = 0; k < OPTIONS; k++)
        TRY(read_variable(o, table[k].info.key, m));
    return AXEB_OK;
}
