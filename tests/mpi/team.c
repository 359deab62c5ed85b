#include "team.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_WAIT = 40 /* seconds */ };

grid_team team;

static const char *running;
static bool has_stopped;
static char last_words[400];

/* ---- Meetings ---- */

static void give_up(int signal) {
    (void)signal;
    _exit(write(STDERR_FILENO, last_words, strlen(last_words)) < 0 ? 2 : EXIT_FAILURE);
}

static void watch_for_hangs(void) {
    snprintf(last_words, sizeof last_words, "rank %d hangs in %s with %s\n", team.rank, running,
             test.subject);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    alarm(LONGEST_WAIT);
}

typedef struct news {
    int64_t failed, largest, largest_negated;
} news;

static news exchange(bool failed, int64_t value) {
    news n = {failed, value, -value};
    watch_for_hangs();
    if (!has_stopped)
        MPI_Allreduce(MPI_IN_PLACE, &n, 3, MPI_INT64_T, MPI_MAX, team.ranks);
    has_stopped |= n.failed != 0;
    return n;
}

/* The rank that failed gives the report. */
static news heed(news n) {
    if (n.failed)
        skip();
    return n;
}

int64_t meet(int64_t value) {
    return heed(exchange(false, value)).largest;
}

bool is_same_everywhere(const void *bytes, size_t count) {
    uint64_t hash = 0;
    for (size_t k = 0; k < count; k++)
        hash = hash * 1000003 + ((const unsigned char *)bytes)[k];
    news n = heed(exchange(false, (int64_t)(hash & INT64_MAX)));
    return n.largest == -n.largest_negated;
}

axeb_status agreed(axeb_status status) {
    char outcome[600];
    snprintf(outcome, sizeof outcome, "%s \"%s\"", axeb_status_name(status),
             status == AXEB_OK ? "" : axeb_message(test.context));
    if (!is_same_everywhere(outcome, strlen(outcome)))
        assert_flawless(flaw("the ranks disagree; rank %d got %s", team.rank, outcome));
    return status;
}

void begin_together(const char *name) {
    running = name;
    has_stopped = false;
    watch_for_hangs();
}

void end_together(bool finished) {
    if (!finished && !has_stopped)
        print_error("rank %d left %s with %s\n", team.rank, running, test.subject);
    exchange(!finished, 0);
    has_stopped = true;
}

/* ---- Grids ---- */

grid_team arranged(int rows, int cols, axeb_grid_order order) {
    grid_team t = team;
    t.rows = rows, t.cols = cols, t.order = order;
    t.row = order == AXEB_ROW_MAJOR ? t.rank / cols : t.rank % rows;
    t.col = order == AXEB_ROW_MAJOR ? t.rank % cols : t.rank / rows;
    if (t.rank >= rows * cols)
        t.row = t.col = -1;
    return t;
}

/* A rank that has failed destroys the grid too, as it cleans up. */
static void destroy_grid(void *grid) {
    news n = exchange(false, 0);
    axeb_grid_destroy(grid);
    heed(n);
}

axeb_grid *defer_grid(axeb_grid *grid) {
    return defer(destroy_grid, grid);
}

grid_team with_new_grid(int rows, int cols, axeb_grid_order order) {
    grid_team t = arranged(rows, cols, order);
    assert_ok(together(axeb_grid_create(test.context, t.ranks, rows, cols, order, &t.grid)));
    defer_grid(t.grid);
    return t;
}

void renew_grid(void) {
    team = with_new_grid(team.rows, team.cols, team.order);
}

axeb_grid_info described(const axeb_grid *grid) {
    axeb_grid_info info = {.size = sizeof info};
    assert_ok(axeb_grid_describe(grid, &info));
    return info;
}

axeb_grid_info traffic_since(axeb_grid_info before) {
    axeb_grid_info now = described(team.grid);
    now.messages_sent -= before.messages_sent, now.bytes_sent -= before.bytes_sent;
    now.messages_received -= before.messages_received, now.bytes_received -= before.bytes_received;
    now.reductions -= before.reductions;
    return now;
}
