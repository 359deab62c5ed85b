#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "errands.h"
#include "gpu.h"
#include "intercept.h"

const errand *errand_at(int index) {
    const errand *lists[] = {sparse_errands, dense_errands, file_errands};
    for (size_t k = 0; k < COUNT(lists); k++)
        for (const errand *e = lists[k]; e->name; e++)
            if (index-- == 0)
                return e;
    return NULL;
}

const errand *errand_named(const char *name) {
    for (int k = 0; errand_at(k); k++)
        if (strcmp(errand_at(k)->name, name) == 0)
            return errand_at(k);
    abort();
}

/* ---- Calls ---- */

void leave_flaw(runner *r, const char *format, ...) {
    if (r->flaw[0])
        return;
    int length = snprintf(r->flaw, sizeof r->flaw, "%s: ", r->errand ? r->errand->name : "start");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(r->flaw + length, sizeof r->flaw - (size_t)length, format, arguments);
    va_end(arguments);
}

/* An earlier failure's message must not pass for this call's. */
bool is_on_course(runner *r) {
    axeb_fail(r->context, AXEB_BAD_ARGUMENT, "no cause was given");
    return !r->flaw[0];
}

bool must_repeat(runner *r, axeb_status status, const char *call) {
    if (status == AXEB_OK)
        return false;
    bool is_explained = !r->context || strstr(axeb_message(r->context), "memory");
    if (status != AXEB_OUT_OF_MEMORY || !is_explained || !r->expects_refusal)
        leave_flaw(r, "%s gave %s \"%s\"", call, axeb_status_name(status),
                   axeb_message(r->context));
    r->expects_refusal = false;
    return true;
}

/* ---- Arrays and results ---- */

void *bring(runner *r, const void *host, size_t bytes) {
    enum { ALIGNMENT = 256 };
    size_t start = r->used, taken = (bytes / ALIGNMENT + 1) * ALIGNMENT;
    if ((r->used += taken) > r->has->room_bytes)
        abort();
    size_t given = host ? bytes : 0;
    if (host)
        memcpy(r->mirror + start, host, bytes);
    memset(r->mirror + start + given, 0xFF, taken - given);
    if (r->room != r->mirror)
        gpu_copy(r->room + start, r->mirror + start, taken, r->stream);
    return r->room + start;
}

void *bring_blank(runner *r, int64_t count, size_t size) {
    return bring(r, NULL, (size_t)count * size);
}

axeb_dense bring_dense(runner *r, dense a) {
    a.values = bring(r, a.values, (size_t)(a.stride * a.cols) * type_size());
    return a;
}

axeb_dense bring_blank_dense(runner *r, int64_t rows, int64_t cols) {
    return bring_dense(r, shaped(rows, cols, NULL));
}

axeb_dense bring_sides(runner *r, int64_t rows) {
    return bring_dense(r, shaped(rows, r->has->sides.cols, r->has->sides.values));
}

axeb_csr bring_csr(runner *r, axeb_csr a) {
    a.offsets = bring(r, a.offsets, (size_t)((a.rows + 1) * a.offset_bits / 8));
    a.columns = bring(r, a.columns, (size_t)(a.nnz * a.column_bits / 8));
    a.values = bring(r, a.values, (size_t)a.nnz * type_size());
    return a;
}

/* Each step can be undone, so a change in one word always shows. */
void note(runner *r, const void *host, size_t bytes) {
    uint64_t digest = r->digest;
    for (size_t done = 0; host && done < bytes; done += sizeof digest) {
        uint64_t word = 0;
        if (bytes - done >= sizeof word)
            memcpy(&word, (const char *)host + done, sizeof word);
        else
            memcpy(&word, (const char *)host + done, bytes - done);
        digest = (digest ^ digest >> 29 ^ word) * 0x9E3779B97F4A7C15U;
    }
    r->digest = digest;
}

void note_report(runner *r, const axeb_report *report) {
    if (r->flaw[0])
        return;
    const double figures[] = {(double)report->iterations, report->relative_residual,
                              report->backward_error, report->condition_estimate};
    note(r, figures, sizeof figures);
    bool may_differ = r->errand->has_other_ways && r->expects_refusal;
    if (r->errand->account && !may_differ && !strstr(report->account, r->errand->account))
        leave_flaw(r, "the account is \"%s\"", report->account);
}

/* ---- Runners ---- */

static void take_room(runner *r) {
    r->mirror = aligned_alloc(4096, (r->has->room_bytes / 4096 + 1) * 4096);
    if (!r->mirror)
        abort();
    r->room = test.gpu_arrays ? gpu_allocate(r->has->room_bytes) : r->mirror;
}

static void free_room(void *argument) {
    runner *r = argument;
    if (r->room != r->mirror)
        gpu_free(r->room);
    free(r->mirror);
}

void runner_start(runner *r, const supplies *has, const char *options) {
    *r = (runner){has, options, .stream = test.gpu_arrays ? gpu_stream_create() : NULL};
    take_room(r);
}

void runner_renew_context(runner *r) {
    axeb_context_destroy(r->context);
    r->context = NULL;
    CALL(r, axeb_context_create(&r->context));
    CALL(r, axeb_set_stream(r->context, r->stream));
}

void runner_stop(runner *r) {
    axeb_context_destroy(r->context);
    free_room(r);
    if (r->stream)
        gpu_stream_destroy(r->stream);
}

runner *new_runner(const supplies *has, const char *options) {
    runner *r = scratch(1, sizeof *r);
    *r = (runner){has, options, .context = test.context, .stream = test.stream};
    take_room(r);
    return defer(free_room, r);
}

/* ---- Errands ---- */

static void set_options(runner *r, const char *options) {
    char key[32], value[32];
    for (int n = 0; options && sscanf(options, " %31[^=]=%31s%n", key, value, &n) == 2;
         options += n)
        CALL(r, axeb_set_option(r->context, key, value));
}

uint64_t run_errand(runner *r, const errand *e) {
    r->errand = e, r->used = 0, r->digest = 0;
    CALL(r, axeb_reset_options(r->context));
    CALL(r, axeb_set_option(r->context, "device", test.device));
    set_options(r, "ring-fragment-bytes=65536");
    set_options(r, r->options);
    set_options(r, e->options);
    e->run(r);
    CALL(r, axeb_wait(r->context));
    if (r->room != r->mirror) {
        gpu_copy(r->mirror, r->room, r->used, r->stream);
        gpu_wait(r->stream);
    }
    note(r, r->mirror, r->used);
    return r->digest;
}

void repeat_errand(runner *r, const errand *e, uint64_t digest) {
    if (run_errand(r, e) != digest)
        leave_flaw(r, "the bits differ from those of the first run");
}

/* ---- Sweeps ---- */

/* The context keeps its ring, which the next run would then not ask for. */
static int64_t held_after_errand(runner *r, const ledger *l) {
    if (l->space == AXEB_PINNED)
        CALL(r, axeb_trim_memory(r->context));
    int64_t host = 0, gpu = 0;
    CALL(r, axeb_memory_use(r->context, AXEB_HOST, &host, NULL));
    CALL(r, axeb_memory_use(r->context, AXEB_GPU, &gpu, NULL));
    return host + gpu + l->bytes + intercepted_blocks();
}

static void check_refusal(runner *r, const errand *e, uint64_t digest, bool was_refused) {
    bool has_failed = !r->expects_refusal;
    r->expects_refusal = false;
    assert_unflawed(r);
    assert_flawless(has_failed && !was_refused ? "it failed though nothing was refused" : NULL);
    bool may_differ = e->has_other_ways && was_refused && !has_failed;
    assert_flawless(r->digest == digest || may_differ ? NULL : "the bits have changed");
}

int64_t sweep_errand(runner *r, const errand *e, ledger *l, bool is_victim,
                     int64_t (*anywhere)(int64_t)) {
    set_subject("%s", e->name);
    uint64_t digest = run_errand(r, e);
    int64_t held = held_after_errand(r, l), call = 0;
    assert_unflawed(r);
    for (bool was_refused = true; was_refused;) {
        set_subject("%s, and allocation %ld refused in space %d", e->name, ++call, (int)l->space);
        l->refused_call = is_victim ? l->calls + call : 0;
        r->expects_refusal = true;
        run_errand(r, e);
        was_refused = is_victim && l->calls >= l->refused_call;
        was_refused = anywhere ? anywhere(was_refused) : was_refused;
        l->refused_call = 0;
        check_refusal(r, e, digest, was_refused);
        assert_at_most(held_after_errand(r, l), held);
    }
    return call - 1;
}
