#include "streams.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"

typedef struct task {
    struct task *next;
    moment after;
    void (*run)(void *); /* NULL for a task that only waits */
    max_align_t argument[];
} task;

/* The counts outlast a stream's destruction, so that its moments stay valid. */
struct stream {
    bool is_in_use;
    task *first, *last;
    int64_t queued, done;
    double priority;
};

enum { MOST_STREAMS = 64 };

static _Thread_local stream streams[MOST_STREAMS] = {{.is_in_use = true}};
static _Thread_local uint64_t current_seed, draws;

static double draw(void) {
    return random_unit(current_seed, draws++);
}

static stream *named(stream *s) {
    return s ? s : &streams[0];
}

static bool has_happened(moment m) {
    return named(m.stream)->done >= m.tasks;
}

/* The ready stream of highest priority goes next. Priorities change seldom, so one stream can fall
 * far behind, which a fair choice at each turn would almost never let it do. */
static bool run_one(void) {
    stream *chosen = NULL;
    for (stream *s = streams; s < streams + MOST_STREAMS; s++)
        if (s->first && has_happened(s->first->after) &&
            (!chosen || s->priority > chosen->priority))
            chosen = s;
    if (!chosen)
        return false;
    task *t = chosen->first;
    chosen->first = t->next;
    if (t->run)
        t->run(t->argument);
    free(t);
    chosen->done++;
    if (draw() < 0.05)
        chosen->priority = draw();
    return true;
}

void run_until(moment m) {
    while (!has_happened(m))
        run_one();
}

void streams_finish(void) {
    while (run_one())
        continue;
}

void streams_seed(uint64_t seed) {
    current_seed = seed, draws = 0;
    for (stream *s = streams; s < streams + MOST_STREAMS; s++)
        s->priority = draw();
}

stream *stream_create(void) {
    for (stream *s = streams; s < streams + MOST_STREAMS; s++)
        if (!s->is_in_use) {
            s->is_in_use = true;
            return s;
        }
    abort();
}

void stream_destroy(stream *s) {
    run_until(stream_end(s));
    s->is_in_use = false;
}

moment stream_end(stream *s) {
    return (moment){s, named(s)->queued};
}

static task *append(stream *s, size_t argument_bytes) {
    task *t = calloc(1, sizeof *t + argument_bytes);
    if (!t)
        abort();
    *(s->first ? &s->last->next : &s->first) = t;
    s->last = t;
    s->queued++;
    return t;
}

void stream_follow(stream *s, moment m) {
    append(named(s), 0)->after = m;
}

/* Under one seed in four the device keeps up with the host, for a host that is slow to read. */
void stream_submit(stream *s, void (*run)(void *), const void *argument, size_t bytes) {
    task *t = append(named(s), bytes);
    t->run = run;
    memcpy(t->argument, argument, bytes);
    if (current_seed % 4 == 3 && draw() < 0.5)
        streams_finish();
}
