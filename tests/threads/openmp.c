/* GCC's OpenMP hands work over by means that ThreadSanitizer does not see. These stand in for the
 * calls that GCC makes of it, on threads that are started and joined for each region. */
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include <axeb/axeb.h>

enum { MOST_MEMBERS = 16 };

typedef struct member {
    void (*run)(void *);
    void *argument;
    int number, team_size;
    pthread_t thread;
} member;

static _Thread_local member self = {.team_size = 1};

static void *take_part(void *as) {
    const member *m = as;
    member outer = self;
    self = (member){.number = m->number, .team_size = m->team_size};
    m->run(m->argument);
    self = outer;
    return NULL;
}

AXEB_API void GOMP_parallel(void (*run)(void *), void *argument, unsigned threads, unsigned flags) {
    (void)flags;
    member team[MOST_MEMBERS];
    int size = threads < 1 ? 1 : threads < MOST_MEMBERS ? (int)threads : MOST_MEMBERS;
    for (int k = 0; k < size; k++) {
        team[k] = (member){run, argument, .number = k, .team_size = size};
        if (k > 0 && pthread_create(&team[k].thread, NULL, take_part, &team[k]) != 0)
            abort();
    }
    take_part(&team[0]);
    for (int k = 1; k < size; k++)
        pthread_join(team[k].thread, NULL);
}

AXEB_API int omp_get_thread_num(void) {
    return self.number;
}

AXEB_API int omp_get_num_threads(void) {
    return self.team_size;
}
