/* BLAS is loaded on first use, since OpenBLAS starts threads that sparse solves have no use for. */
#include "blas_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "entries.h"
#include "team.h"

/* A process has one BLAS, and OpenBLAS one thread count, so all contexts share this. */
static struct {
    pthread_mutex_t lock;
    bool is_loaded;
    routines of[AXEB_COMPLEX_DOUBLE + 1];
    int (*get_threads)(void); /* NULL unless BLAS has a thread pool of its own */
    void (*set_threads)(int);
    int callers_threads;
    void *(*take_buffer)(int); /* NULL unless BLAS keeps a buffer for each caller */
    void (*return_buffer)(void *);
    int buffers;
    long calls_in_progress, most_calls;
    pthread_cond_t call_ended;
} blas = {.lock = PTHREAD_MUTEX_INITIALIZER, .call_ended = PTHREAD_COND_INITIALIZER};

typedef struct candidate {
    const char *file, *prefix; /* of its symbols */
} candidate;

typedef struct opened {
    void *handle;
    const char *prefix;
} opened;

/* The second is that of the Python package scipy-openblas32, on the run path of a wheel's libaxeb.
 * The system's comes before it because SuperLU calls that one, whose threads must then be held. */
enum { OPENBLAS, FROM_WHEEL, ANY_BLAS, CANDIDATES };
static const candidate candidates[CANDIDATES] = {[OPENBLAS] = {"libopenblas.so.0", ""},
                                                 [FROM_WHEEL] = {"libscipy_openblas.so", "scipy_"},
                                                 [ANY_BLAS] = {"libblas.so.3", ""}};

/* ---- Workspace ---- */

/* OpenBLAS asks for a thread's buffer until it gets one, which under a limit is for ever. */
static axeb_status check_room(const queue *q, int threads) {
    enum { MIB_PER_THREAD = 144, MIB_OF_CODE = 64 }; /* the first with a stack */
    size_t mib = (size_t)threads * MIB_PER_THREAD + (blas.is_loaded ? 0 : MIB_OF_CODE);
    void *room = mmap(NULL, mib << 20, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return FAIL(q->message, AXEB_OUT_OF_MEMORY,
                    "out of host memory: BLAS needs %zu MiB of address space for its threads; "
                    "raise the limit, or lower OMP_NUM_THREADS",
                    mib);
    munmap(room, mib << 20);
    return AXEB_OK;
}

/* OpenBLAS keeps a buffer once it has had it, so later allocations cannot take the room. */
static axeb_status reserve_buffers(const queue *q) {
    int wanted = (int)smaller(team_most(q), blas.most_calls);
    if (!blas.take_buffer || wanted <= blas.buffers || blas.calls_in_progress > 0)
        return AXEB_OK;
    TRY(check_room(q, wanted - blas.buffers));
    void *buffers[MOST_THREADS];
    for (int k = 0; k < wanted; k++)
        buffers[k] = blas.take_buffer(0);
    for (int k = 0; k < wanted; k++)
        blas.return_buffer(buffers[k]);
    blas.buffers = wanted;
    return AXEB_OK;
}

/* ---- Loading ---- */

static bool find_function(opened library, const char *name, void *slot) {
    char symbol[48];
    snprintf(symbol, sizeof symbol, "%s%s", library.prefix, name);
    void *address = dlsym(library.handle, symbol);
    memcpy(slot, &address, sizeof address);
    return address != NULL;
}

static bool find_routine(opened library, int type, const char *stem, void *slot) {
    char name[8];
    snprintf(name, sizeof name, "%c%s_", "sdcz"[type - AXEB_FLOAT], stem);
    return find_function(library, name, slot);
}

/* How OpenBLAS was built. Another BLAS does not say. */
static const char *configuration_of(opened library) {
    const char *(*configuration)(void) = NULL;
    return find_function(library, "openblas_get_config", &configuration) ? configuration() : "";
}

/* OpenBLAS has workspace for as many callers as it was built for, and complains of more. Built
 * without threads or locks, it would give two callers the same workspace. */
static long most_callers(const char *configuration) {
    static const char key[] = "MAX_THREADS=";
    if (strstr(configuration, "SINGLE_THREADED") && !strstr(configuration, "USE_LOCKING"))
        return 1;
    const char *found = strstr(configuration, key);
    long most = found ? strtol(found + strlen(key), NULL, 10) : 0;
    return most > 0 ? most : LONG_MAX;
}

static void find_thread_pool(opened library) {
    enum { USES_PTHREADS = 1 };
    int (*threading)(void) = NULL;
    if (find_function(library, "openblas_get_parallel", &threading) &&
        threading() == USES_PTHREADS &&
        find_function(library, "openblas_set_num_threads", &blas.set_threads))
        find_function(library, "openblas_get_num_threads", &blas.get_threads);
}

/* It stays loaded, with its threads, until the process ends. */
static bool try_to_load(candidate c, message *why_not) {
    opened library = {dlopen(c.file, RTLD_LAZY | RTLD_LOCAL), c.prefix};
    if (!library.handle)
        return message_set(why_not, "%s", dlerror()), false;
    const char *configuration = configuration_of(library);
    if (strstr(configuration, "USE64BITINT"))
        return message_set(why_not, "%s has 64-bit integers", c.file), false;
    for (int type = AXEB_FLOAT; type <= AXEB_COMPLEX_DOUBLE; type++)
        if (!find_routine(library, type, "gemm", &blas.of[type].gemm) ||
            !find_routine(library, type, "gemv", &blas.of[type].gemv))
            return message_set(why_not, "%s lacks gemm or gemv", c.file), false;
    find_thread_pool(library);
    if (find_function(library, "blas_memory_free", &blas.return_buffer))
        find_function(library, "blas_memory_alloc", &blas.take_buffer);
    blas.most_calls = most_callers(configuration);
    return true;
}

/* A forked child has none of the threads that held the lock or were in a call. */
static void forget_other_threads(void) {
    pthread_mutex_init(&blas.lock, NULL);
    pthread_cond_init(&blas.call_ended, NULL);
    blas.calls_in_progress = 0;
}

/* OpenBLAS interrupts the process if a thread of its pool cannot be started. */
static axeb_status check_pool(const queue *q) {
    const char *text = getenv("OPENBLAS_NUM_THREADS");
    long asked = text ? strtol(text, NULL, 10) : 0;
    int threads = (int)smaller(asked > 0 ? asked : omp_get_max_threads(), omp_get_num_procs());
    if (!can_start_threads(threads - 1, 0))
        return FAIL(q->message, AXEB_OUT_OF_MEMORY,
                    "out of threads, or of memory for them: BLAS would start %d; raise the limit, "
                    "or set OPENBLAS_NUM_THREADS=1",
                    threads - 1);
    return AXEB_OK;
}

/* The threads of OpenBLAS's pool take their buffers as it loads. */
static axeb_status load(const queue *q) {
    if (blas.is_loaded)
        return AXEB_OK;
    if (!dlopen(candidates[OPENBLAS].file, RTLD_LAZY | RTLD_NOLOAD)) {
        TRY(check_room(q, omp_get_max_threads() - 1 + team_most(q)));
        TRY(check_pool(q));
    }
    message why_not = {0};
    for (int k = 0; k < CANDIDATES && !blas.is_loaded; k++)
        blas.is_loaded = try_to_load(candidates[k], &why_not);
    if (!blas.is_loaded)
        return FAIL(q->message, AXEB_NO_DEVICE,
                    "dense work on the CPU needs %s or %s, with 32-bit integers (%s); install "
                    "OpenBLAS, which Debian calls libopenblas0",
                    candidates[OPENBLAS].file, candidates[ANY_BLAS].file, why_not.text);
    (void)pthread_atfork(NULL, NULL, forget_other_threads);
    return AXEB_OK;
}

axeb_status cpu_load_blas(queue *q) {
    pthread_mutex_lock(&blas.lock);
    axeb_status status = load(q);
    if (status == AXEB_OK)
        status = reserve_buffers(q);
    pthread_mutex_unlock(&blas.lock);
    return status;
}

const routines *blas_routines(axeb_type type) {
    return &blas.of[type];
}

/* ---- One thread for each call ---- */

/* The first call to begin takes OpenBLAS's pool down to one thread, and the last to end restores
 * it. A BLAS that is built on OpenMP follows the calling thread's own count, which this returns. */
int blas_begin_call(void) {
    pthread_mutex_lock(&blas.lock);
    while (blas.calls_in_progress == blas.most_calls)
        pthread_cond_wait(&blas.call_ended, &blas.lock);
    if (blas.calls_in_progress++ == 0 && blas.get_threads) {
        blas.callers_threads = blas.get_threads();
        blas.set_threads(1);
    }
    pthread_mutex_unlock(&blas.lock);

    int openmp_threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return openmp_threads;
}

void blas_end_call(int openmp_threads) {
    omp_set_num_threads(openmp_threads);

    pthread_mutex_lock(&blas.lock);
    if (--blas.calls_in_progress == 0 && blas.get_threads)
        blas.set_threads(blas.callers_threads);
    pthread_cond_signal(&blas.call_ended);
    pthread_mutex_unlock(&blas.lock);
}

axeb_status cpu_with_serial_blas(axeb_status (*work)(void *), void *argument) {
    int threads = blas_begin_call();
    axeb_status status = work(argument);
    blas_end_call(threads);
    return status;
}
