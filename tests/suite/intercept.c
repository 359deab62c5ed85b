/* A library calls another through a table of addresses, which the loader fills and this rewrites.
 * Unlike a malloc() of the test's own, that leaves a sanitizer's in place. */
#include "intercept.h"

#include <errno.h>
#include <fnmatch.h>
#include <link.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct {
    bool (*refuses)(void *user);
    void *user;
    int64_t blocks;
    bool refuses_threads;
} state;

/* ---- The stand-ins ---- */

static bool is_refused(void) {
    bool refused = state.refuses && state.refuses(state.user);
    if (refused)
        errno = ENOMEM;
    return refused;
}

static void *counted(void *block, int change) {
    if (block && state.refuses)
        state.blocks += change;
    return block;
}

static void *our_malloc(size_t bytes) {
    return is_refused() ? NULL : counted(malloc(bytes), 1);
}

static void *our_calloc(size_t count, size_t size) {
    return is_refused() ? NULL : counted(calloc(count, size), 1);
}

static int our_posix_memalign(void **block, size_t alignment, size_t bytes) {
    int error = is_refused() ? ENOMEM : posix_memalign(block, alignment, bytes);
    counted(error ? NULL : *block, 1);
    return error;
}

static void our_free(void *block) {
    free(counted(block, -1));
}

static void *our_mmap(void *start, size_t bytes, int access, int flags, int file, off_t offset) {
    return is_refused() ? MAP_FAILED : mmap(start, bytes, access, flags, file, offset);
}

static FILE *our_fopen(const char *name, const char *mode) {
    return is_refused() ? NULL : fopen(name, mode);
}

static locale_t our_newlocale(int categories, const char *name, locale_t base) {
    return is_refused() ? NULL : counted(newlocale(categories, name, base), 1);
}

static void our_freelocale(locale_t locale) {
    freelocale(counted(locale, -1));
}

static int our_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *),
                              void *argument) {
    return state.refuses_threads ? EAGAIN : pthread_create(thread, how, run, argument);
}

typedef void function(void);

typedef struct stand_in {
    const char *name;  /* a shell pattern */
    function *address; /* NULL for an allocating function that axeb has no use for */
} stand_in;

#define OUR(name)                                                                                  \
    { #name, (function *)our_##name }

static const stand_in for_memory[] = {OUR(malloc),
                                      OUR(calloc),
                                      OUR(posix_memalign),
                                      OUR(free),
                                      OUR(mmap),
                                      OUR(fopen),
                                      OUR(newlocale),
                                      OUR(freelocale),
                                      {.name = "realloc*"},
                                      {.name = "aligned_alloc"},
                                      {.name = "mremap"},
                                      {.name = "str*dup"},
                                      {.name = "*asprintf*"},
                                      {.name = "getline"},
                                      {.name = "*getdelim"},
                                      {.name = "f[dm]*open"},
                                      {.name = "open_memstream"},
                                      {.name = "gz*open*"},
                                      {0}};
static const stand_in for_threads[] = {OUR(pthread_create), {0}};

/* ---- Putting them in place ---- */

typedef struct job {
    const char *libraries; /* a pattern of fnmatch()'s extended kind */
    const stand_in *stand_ins;
    const char *missed;
} job;

/* NOLINTBEGIN(performance-no-int-to-ptr) */

/* By now the loader has made the addresses among these absolute. */
static uintptr_t dynamic_entry(const struct dl_phdr_info *library, ElfW(Sxword) tag) {
    const ElfW(Phdr) *segment = library->dlpi_phdr;
    while (segment->p_type != PT_DYNAMIC)
        segment++;
    const ElfW(Dyn) *entry = (void *)(library->dlpi_addr + segment->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_ptr : 0;
}

static void rewrite(uintptr_t slot, function *address) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect((void *)(slot - slot % page), page, PROT_READ | PROT_WRITE) != 0)
        abort();
    *(function **)slot = address;
}

static void rewrite_table(const struct dl_phdr_info *library, job *j, int start, int bytes) {
    const ElfW(Sym) *symbols = (void *)dynamic_entry(library, DT_SYMTAB);
    const char *names = (void *)dynamic_entry(library, DT_STRTAB);
    const ElfW(Rela) *slots = (void *)dynamic_entry(library, start);
    size_t count = symbols && names && slots ? dynamic_entry(library, bytes) / sizeof *slots : 0;
    for (size_t k = 0; k < count; k++) {
        const char *name = names + symbols[ELF64_R_SYM(slots[k].r_info)].st_name;
        const stand_in *s = j->stand_ins;
        while (*name && s->name && fnmatch(s->name, name, 0) != 0)
            s++;
        if (*name && s->address)
            rewrite(library->dlpi_addr + slots[k].r_offset, s->address);
        else if (*name && s->name)
            j->missed = name;
    }
}

/* NOLINTEND(performance-no-int-to-ptr) */

static int visit(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    job *j = argument;
    const char *file = strrchr(library->dlpi_name, '/');
    if (file && fnmatch(j->libraries, file + 1, FNM_EXTMATCH) == 0) {
        rewrite_table(library, j, DT_JMPREL, DT_PLTRELSZ);
        rewrite_table(library, j, DT_RELA, DT_RELASZ);
    }
    return 0;
}

/* libaxeb_cuda holds CUDA's runtime, whose failures are not ours to mend. */
const char *intercept_allocations(bool (*refuses)(void *user), void *user) {
    job j = {"libaxeb?(_checked|_mpi|_pot3d|_scalapack).so*", for_memory, NULL};
    dl_iterate_phdr(visit, &j);
    state.refuses = refuses, state.user = user;
    return j.missed;
}

void stop_intercepting(void) {
    state.refuses = NULL;
}

int64_t intercepted_blocks(void) {
    return state.blocks;
}

void refuse_threads(bool is_on) {
    dl_iterate_phdr(visit, &(job){"lib@(axeb|axeb_checked|gomp|omp).so*", for_threads, NULL});
    state.refuses_threads = is_on;
}
