#include "costs.h"

/* Rates of a core of a recent server, and of an H100. */
static const double CPU_ENTRY = 1e-9, CPU_ROW = 4e-9, CPU_UPDATE = 1.5e-9;
static const double GPU_BYTE = 1 / 2.5e12, GPU_LAUNCH = 2.5e-6, GPU_LEVEL = 0.3e-6;
static const double THRESHOLD_ENTRY = 600e-9, DIRECT_ENTRY = 200e-9, FRONT_SQUARED = 1e-9;

static double host_entries(const facts *f) {
    return f->nnz * (type_is_complex(f->type) ? 2 : 1) / f->ranks;
}

/* A product, an apply and the vector steps between them, which is half an iteration of BiCGStab. */
static double round_seconds(const facts *f, const recipe *r, double fill) {
    if (!f->on_gpu)
        return CPU_ENTRY * host_entries(f) * (1 + fill) + CPU_ROW * f->rows / f->ranks;
    double size = (double)type_size(f->type), vectors = fill > 0 ? 18 : 13;
    double bytes = (f->nnz * (size + 4 + 8 * fill) + f->rows * size * vectors) / f->ranks;
    double levels = fill == 0 ? 0 : r->ordering == ORDERING_MULTICOLOR ? 50 : f->depth * fill;
    return GPU_BYTE * bytes + GPU_LAUNCH * (fill > 0 ? 6 : 3) + GPU_LEVEL * levels;
}

double iteration_seconds(const facts *f, const recipe *r, double fill) {
    return round_seconds(f, r, fill) * (r->method == METHOD_CG ? 1 : 2);
}

/* Each entry left of the diagonal takes half of another row. */
double ilu0_seconds(const facts *f) {
    return f->on_gpu ? 0 : CPU_UPDATE * (host_entries(f) / 2) * (f->nnz / fmax(f->rows, 1) / 2);
}

/* The work of elimination grows as the square of the fill. */
double threshold_seconds(const facts *f, double fill) {
    enum { ITERATIONS = 30 };
    recipe usual = {.method = METHOD_GMRES, .ordering = ORDERING_RCM};
    fill = fmax(fill, USUAL_FILL);
    return THRESHOLD_ENTRY * host_entries(f) * pow(fill / USUAL_FILL, 2) +
           ITERATIONS * iteration_seconds(f, &usual, fill);
}

/* Even the fill of a flat mesh grows with its size. */
double least_direct_seconds(const facts *f) {
    return DIRECT_ENTRY * host_entries(f) * fmax(1, cbrt(f->rows / 1e4));
}

double ordering_seconds(double front) {
    return FRONT_SQUARED * front * front;
}
