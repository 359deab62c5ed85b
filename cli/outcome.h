/* What a solve did, over all its right-hand sides, and the two ways to tell it. */
#ifndef CLI_OUTCOME_H
#define CLI_OUTCOME_H

#include "system.h"

enum { FIRST_VALUES = 4 };

/* Copies of the report's strings that would not last. */
typedef struct words {
    char warning[256], account[8192];
} words;

typedef struct outcome {
    linear_system system;
    enum method method;
    bool skips_pivoting;
    placement placement;
    bool wants_x; /* if not, x may hold only its first FIRST_VALUES rows */
    double *x;
    int64_t columns_done; /* those for which x holds a solution or a best iterate */
    axeb_report total;    /* counts and times are sums; residuals are the worst */
    words words;
    struct convergence *convergence; /* NULL without --plot */
    double read_seconds;
    const char *written, *plotted; /* the files that hold x and the picture, or NULL */
} outcome;

outcome outcome_blank(void);
/* Room for so many rows of each column of x. */
axeb_status outcome_take_x(cli *c, outcome *o, int64_t rows);
/* Copies the report's warning and account, where it has them. */
void outcome_keep_words(outcome *o, const axeb_report *report);
/* The report of a sparse solve, for one column or more. */
void outcome_add(outcome *o, const axeb_report *part);

typedef struct phase {
    const char *name;
    double seconds;
} phase;

enum { MOST_PHASES = 5, LONGEST_LINE = 1024 };

/* Lists the phases that a profile has timed, and returns their count. */
int list_phases(const outcome *o, phase list[MOST_PHASES]);

/* Copies the first line of `text` out, and returns the rest; or NULL if there is none. */
const char *take_line(const char *text, char line[LONGEST_LINE]);

static inline const char *unless_empty(const char *text) {
    return text && *text ? text : NULL;
}

/* The readable report from the method on; the matrix and the device come before the solve. */
void report_outcome(const cli *c, const outcome *o, axeb_status solved);
void json_outcome(json *j, const outcome *o);

axeb_status plot_convergence(cli *c, const outcome *o, axeb_status solved, const char *path);

#endif
