#include "ledger.h"

#include <stdlib.h>
#include <string.h>

#include "gpu.h"
#include "intercept.h"

/* Blocks are full of NaN, and aligned no better than the header promises. */
enum { ALIGNMENT = 16 };

static void *host_allocate(size_t bytes) {
    return memset(malloc(bytes), -1, bytes);
}

static const struct {
    void *(*allocate)(size_t bytes);
    void (*release)(void *block);
} sources[] = {[AXEB_HOST] = {host_allocate, free},
               [AXEB_GPU] = {gpu_allocate, gpu_free},
               [AXEB_PINNED] = {gpu_allocate_pinned, gpu_free_pinned}};

static bool refuses(void *user) {
    ledger *l = user;
    return ++l->calls == l->refused_call;
}

static void *allocate(void *user, size_t bytes) {
    ledger *l = user;
    if (refuses(l))
        return NULL;
    l->bytes += (int64_t)bytes;
    l->peak_bytes = l->bytes > l->peak_bytes ? l->bytes : l->peak_bytes;
    return (char *)sources[l->space].allocate(bytes + ALIGNMENT) + ALIGNMENT;
}

static void release(void *user, void *block, size_t bytes) {
    ledger *l = user;
    l->bytes -= (int64_t)bytes;
    sources[l->space].release((char *)block - ALIGNMENT);
}

axeb_space device_space(void) {
    return test.on_gpu ? AXEB_GPU : AXEB_HOST;
}

int64_t bytes_held(axeb_space space) {
    int64_t bytes = -1;
    assert_ok(axeb_memory_use(test.context, space, &bytes, NULL));
    return bytes;
}

axeb_status draw_on(ledger *l) {
    return axeb_set_allocator(test.context, l->space, &(axeb_allocator){allocate, release, l});
}

static void renew_context(ledger *l) {
    test.context = new_context(test.stream);
    assert_ok(draw_on(l));
}

ledger *start_counting(axeb_space space) {
    ledger *l = scratch(1, sizeof *l);
    l->space = space;
    renew_context(l);
    return l;
}

static void end_interception(void *unused) {
    (void)unused;
    stop_intercepting();
}

ledger *start_intercepting(void) {
    ledger *l = scratch(1, sizeof *l);
    const char *missed = intercept_allocations(refuses, l);
    defer(end_interception, NULL);
    assert_flawless(missed ? flaw("intercept.c has no stand-in for %s()", missed) : NULL);
    return l;
}

void refuse_each_allocation(axeb_space space, axeb_status (*work)(void *), void *argument) {
    axeb_context *original = test.context;
    ledger *l = scratch(1, sizeof *l);
    for (int64_t call = 1; l->calls >= l->refused_call; call++) {
        size_t mark = mark_deferred();
        *l = (ledger){.space = space, .refused_call = call};
        set_subject("allocation %ld refused in space %d", call, (int)space);
        renew_context(l);
        axeb_status status = work(argument);
        if (l->calls >= call)
            assert_fails(status, AXEB_OUT_OF_MEMORY, "memory");
        else
            assert_ok(status);
        release_deferred(mark);
        assert_equal(l->bytes, 0);
    }
    assert_true(l->calls > 0);
    test.context = original;
}
