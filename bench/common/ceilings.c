#include "ceilings.h"

#include "timing.h"

enum { COPY_BYTES = 256 << 20 };

typedef struct copy_job {
    const device *device;
    char *to, *from;
} copy_job;

static outcome copy_in_parts(void *user) {
    const copy_job *job = user;
    int parts = job->device->threads ? job->device->threads : 1;
    size_t bytes = COPY_BYTES / (size_t)parts;
#pragma omp parallel for num_threads(parts)
    for (int part = 0; part < parts; part++) {
        size_t start = (size_t)part * bytes;
        job->device->memory->copy(job->to + start, job->from + start, bytes);
    }
    return DONE;
}

double copy_bandwidth(const device *d) {
    copy_job job = {d, d->memory->allocate(COPY_BYTES), d->memory->allocate(COPY_BYTES)};
    d->memory->clear(job.from, COPY_BYTES);
    trial t = {.warm_up = copy_in_parts,
               .run = copy_in_parts,
               .user = &job,
               .calls = d->space == AXEB_GPU ? 20 : 1};
    time_trials(d, &t, 1, 3);
    d->memory->release(job.to);
    d->memory->release(job.from);
    return 2.0 * COPY_BYTES / t.ms;
}

typedef outcome product(axeb_dense a, axeb_dense b, axeb_dense c);

typedef struct product_job {
    product *subtract;
    axeb_dense a, b, c;
} product_job;

static outcome multiply(void *user) {
    const product_job *job = user;
    return job->subtract(job->a, job->b, job->c);
}

int64_t large_product_size(const device *d) {
    return d->space == AXEB_GPU ? 8192 : 3072;
}

static double rate_of(product *subtract, const device *d, axeb_type type, int64_t n,
                      int64_t depth) {
    product_job job = {subtract, device_random_matrix(d, type, n, depth, 0),
                       device_random_matrix(d, type, depth, n, 0),
                       device_random_matrix(d, type, n, n, 0)};
    trial t = {.warm_up = multiply, .run = multiply, .user = &job, .calls = 1};
    time_trials(d, &t, 1, 3);
    void *blocks[] = {job.a.values, job.b.values, job.c.values};
    device_release(d, blocks, COUNT(blocks));
    return flops_of(type, (double)(n * n * depth)) / t.ms;
}

double measure_product(const session *s, axeb_type type, int64_t n, int64_t depth) {
    return rate_of(s->library->subtract_product, &s->device, type, n, depth);
}

double split_product_rate(const session *s) {
    static double rate;
    int64_t n = large_product_size(&s->device);
    if (rate == 0 && s->library->subtract_half_product)
        rate = rate_of(s->library->subtract_half_product, &s->device, AXEB_FLOAT, n, n / 4) * 2 / 3;
    return rate;
}

double product_rate(const session *s, axeb_type type) {
    static double rates[AXEB_COMPLEX_DOUBLE + 1];
    int64_t n = large_product_size(&s->device);
    if (rates[type] == 0)
        rates[type] = measure_product(s, type, n, n / 4);
    return rates[type];
}
