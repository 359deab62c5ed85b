#include "rig.h"

#include "random.h"
#include "types.h"

const driver *gpu_driver;

static void *allocate(void *user, size_t bytes) {
    rig *r = user;
    return ++r->allocations == r->refused ? NULL : host_allocator().allocate(NULL, bytes);
}

void rig_open(rig *r) {
    *r = (rig){.host = {host_allocator(), "host", .message = &r->message},
               .device = {.name = "GPU", .message = &r->message}};
    r->host.allocator.allocate = allocate, r->host.allocator.user = r;
    queue shared = {.message = &r->message, .host = &r->host, .memory = &r->host};
    assert_ok(cpu_driver.open(0, &shared, NULL, &r->cpu));
    r->cpu->threads = 1;
    r->q = r->cpu;
    shared.memory = &r->device;
    if (gpu_driver)
        assert_ok(gpu_driver->open(0, &shared, &r->no_allocator, &r->q));
    assert_ok(r->q->backend->enter(r->q));
    r->on_host.heap = &r->host, r->on_device.heap = r->q->memory;
}

void rig_close(rig *r) {
    arena_clear(&r->on_device);
    arena_clear(&r->on_host);
    r->q->backend->leave(r->q);
    if (gpu_driver)
        r->q->backend->close(r->q);
    r->cpu->backend->close(r->cpu);
    assert_int_equal(r->host.bytes + r->device.bytes, 0);
}

/* ---- Matrices ---- */

static double complex noise(int32_t i, int32_t j) {
    uint64_t k = 2 * ((uint64_t)i << 20 | (uint64_t)j);
    return random_unit(7, k) - 0.5 + (random_unit(7, k + 1) - 0.5) * (double complex)I;
}

double complex mesh(int32_t n, int32_t i, int32_t j) {
    int32_t distance = i < j ? j - i : i - j, side = (int32_t)sqrt(n);
    return i == j ? 4 + noise(i, j) : distance == 1 || distance == side ? noise(i, j) : NAN;
}

double complex shuffled_mesh(int32_t n, int32_t i, int32_t j) {
    return mesh(n, (7 * i + 3) % n, j) * (i % 2 ? 3 : 0.25);
}

double complex full(int32_t n, int32_t i, int32_t j) {
    return noise(i, j) + (j == (i + 1) % n ? sqrt(n) : 0);
}

static void *sent(rig *r, const void *from, int64_t count, size_t size) {
    void *to = NULL;
    assert_ok(arena_take(&r->on_device, &to, count, size));
    assert_ok(r->q->backend->copy(r->q, to, from, (size_t)count * size));
    return to;
}

void rig_matrix(rig *r, axeb_type type, int32_t n, formula *entry) {
    csr a = {.type = type, .rows = n, .cols = n};
    arena_clear(&r->on_device);
    arena_clear(&r->on_host);
    assert_ok(TAKE(&r->on_host, a.offsets, n + 1));
    assert_ok(TAKE(&r->on_host, a.columns, (int64_t)n * n));
    for (int32_t i = 0; i <= n; i++) {
        a.offsets[i] = a.nnz;
        for (int32_t j = 0; j < n && i < n; j++)
            if (!isnan(creal(entry(n, i, j))))
                a.columns[a.nnz++] = j;
    }
    assert_ok(arena_take(&r->on_host, &a.values, a.nnz, type_size(type)));
    r->a = r->resident = a;
    r->resident.offsets = sent(r, a.offsets, n + 1, sizeof *a.offsets);
    r->resident.columns = sent(r, a.columns, a.nnz, sizeof *a.columns);
    assert_ok(arena_take(&r->on_device, &r->resident.values, a.nnz, type_size(type)));
    rig_values(r, entry);
}

void rig_values(rig *r, formula *entry) {
    const csr *a = &r->a;
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++)
            set_scalar(a->type, a->values, p, scalar_from(entry(a->rows, i, a->columns[p])));
    assert_ok(r->q->backend->copy(r->q, r->resident.values, a->values,
                                  (size_t)a->nnz * type_size(a->type)));
}

/* ---- Solves ---- */

direct *rig_factor(rig *r) {
    direct *d = NULL;
    assert_ok(direct_analyse(r->q, r->cpu, &r->resident, 1, INT64_MAX, &d));
    assert_ok(direct_factor(d));
    return d;
}

static double complex wanted(const csr *a, int32_t i) {
    return type_is_complex(a->type) ? noise(i, 0) : creal(noise(i, 0));
}

static void multiply_wanted(const csr *a, axeb_op op, double complex *b) {
    memset(b, 0, (size_t)a->rows * sizeof *b);
    for (int32_t i = 0; i < a->rows; i++)
        for (int64_t p = a->offsets[i]; p < a->offsets[i + 1]; p++) {
            double complex value = complex_from(scalar_at(a->type, a->values, p));
            if (op == AXEB_PLAIN)
                b[i] += value * wanted(a, a->columns[p]);
            else
                b[a->columns[p]] += (op == AXEB_TRANSPOSE ? value : conj(value)) * wanted(a, i);
        }
}

axeb_status rig_solve(rig *r, direct *d, axeb_op op, double *error) {
    const csr *a = &r->a;
    double complex *b = NULL, *x = NULL;
    assert_ok(TAKE(&r->on_host, b, a->rows));
    assert_ok(TAKE(&r->on_host, x, a->rows));
    multiply_wanted(a, op, b);
    for (int32_t i = 0; i < a->rows; i++)
        set_scalar(a->type, x, i, scalar_from(b[i]));
    void *resident = sent(r, x, a->rows, type_size(a->type));
    axeb_status status = direct_solve(d, op, resident, resident);
    assert_ok(r->q->backend->copy(r->q, x, resident, (size_t)a->rows * type_size(a->type)));
    *error = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        double here = cabs(complex_from(scalar_at(a->type, x, i)) - wanted(a, i));
        *error = isnan(here) ? INFINITY : fmax(*error, here);
    }
    arena_drop(&r->on_device, resident);
    arena_drop(&r->on_host, b);
    arena_drop(&r->on_host, x);
    return status;
}

void assert_solves(rig *r, direct *d) {
    for (axeb_op op = AXEB_PLAIN; op <= AXEB_CONJUGATE_TRANSPOSE; op++) {
        double error = 0;
        assert_ok(rig_solve(r, d, op, &error));
        if (error > 1000 * type_epsilon(r->a.type))
            fail_msg("%s of type %d, op %d: error %g", direct_name(d), r->a.type, op, error);
    }
}

void assert_says(const rig *r, const char *words) {
    if (!strstr(r->message.text, words))
        fail_msg("\"%s\" is not in \"%s\"", words, r->message.text);
}
