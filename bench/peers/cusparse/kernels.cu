#include "kernels.h"

namespace {

__device__ void set_step(coefficients *c, cuDoubleComplex step) {
    c->step = step;
    c->minus_step = make_cuDoubleComplex(-step.x, -step.y);
}

__global__ void alpha_kernel(coefficients *c) {
    c->rho = c->r0_r;
    c->alpha = cuCdiv(c->rho, c->r0_v);
    set_step(c, c->alpha);
}

__global__ void omega_kernel(coefficients *c) {
    c->omega = cuCdiv(c->t_r, c->t_t);
    set_step(c, c->omega);
}

__global__ void beta_kernel(coefficients *c) {
    c->beta = cuCmul(cuCdiv(c->r0_r, c->rho), cuCdiv(c->alpha, c->omega));
}

__global__ void cg_beta_kernel(coefficients *c) {
    c->beta = cuCdiv(c->r0_r, c->rho);
}

cudaError_t launch_one_thread(void (*kernel)(coefficients *), coefficients *c) {
    kernel<<<1, 1>>>(c);
    return cudaGetLastError();
}

/* A thread takes several values, to keep enough loads in flight for the full bandwidth. */
constexpr unsigned THREADS = 256, PER_THREAD = 4, PER_BLOCK = THREADS * PER_THREAD;

unsigned blocks_for(size_t count, unsigned per_block) {
    return static_cast<unsigned>((count + per_block - 1) / per_block);
}

template <class From, class To>
__global__ void convert_kernel(size_t count, const From *__restrict__ from, To *__restrict__ to) {
    size_t first = size_t{blockIdx.x} * PER_BLOCK + threadIdx.x;
#pragma unroll
    for (unsigned k = 0; k < PER_THREAD; k++)
        if (size_t i = first + k * THREADS; i < count)
            to[i] = static_cast<To>(from[i]);
}

template <class From, class To>
cudaError_t convert(size_t count, const From *from, To *to) {
    convert_kernel<<<blocks_for(count, PER_BLOCK), THREADS>>>(count, from, to);
    return cudaGetLastError();
}

__device__ double times(double a, double b) {
    return a * b;
}

__device__ cuDoubleComplex times(cuDoubleComplex a, cuDoubleComplex b) {
    return cuCmul(a, b);
}

__device__ double reciprocal(double a) {
    return a == 0 ? 1 : 1 / a;
}

__device__ cuDoubleComplex reciprocal(cuDoubleComplex a) {
    cuDoubleComplex one = make_cuDoubleComplex(1, 0);
    return a.x == 0 && a.y == 0 ? one : cuCdiv(one, a);
}

template <class T>
__global__ void diagonal_kernel(axeb_csr a, T *reciprocals) {
    int64_t row = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (row >= a.rows)
        return;
    auto offsets = static_cast<const int32_t *>(a.offsets);
    auto columns = static_cast<const int32_t *>(a.columns);
    int32_t k = offsets[row], end = offsets[row + 1];
    while (k < end && columns[k] != row)
        k++;
    reciprocals[row] = reciprocal(k < end ? static_cast<const T *>(a.values)[k] : T{});
}

template <class T>
cudaError_t invert_diagonal_as(const axeb_csr &a, void *reciprocals) {
    diagonal_kernel<<<blocks_for(a.rows, THREADS), THREADS>>>(a, static_cast<T *>(reciprocals));
    return cudaGetLastError();
}

template <class T>
__global__ void jacobi_kernel(size_t count, const T *__restrict__ reciprocals,
                              const T *__restrict__ r, T *__restrict__ z) {
    size_t first = size_t{blockIdx.x} * PER_BLOCK + threadIdx.x;
#pragma unroll
    for (unsigned k = 0; k < PER_THREAD; k++)
        if (size_t i = first + k * THREADS; i < count)
            z[i] = times(reciprocals[i], r[i]);
}

template <class T>
cudaError_t apply_jacobi_as(size_t count, const void *reciprocals, const void *r, void *z) {
    jacobi_kernel<<<blocks_for(count, PER_BLOCK), THREADS>>>(
        count, static_cast<const T *>(reciprocals), static_cast<const T *>(r), static_cast<T *>(z));
    return cudaGetLastError();
}

} // namespace

cudaError_t find_alpha(coefficients *c) {
    return launch_one_thread(alpha_kernel, c);
}

cudaError_t find_omega(coefficients *c) {
    return launch_one_thread(omega_kernel, c);
}

cudaError_t find_beta(coefficients *c) {
    return launch_one_thread(beta_kernel, c);
}

cudaError_t find_cg_beta(coefficients *c) {
    return launch_one_thread(cg_beta_kernel, c);
}

cudaError_t invert_diagonal(const axeb_csr *a, void *reciprocals) {
    return a->type == AXEB_DOUBLE ? invert_diagonal_as<double>(*a, reciprocals)
                                  : invert_diagonal_as<cuDoubleComplex>(*a, reciprocals);
}

cudaError_t apply_jacobi(const axeb_csr *a, const void *reciprocals, const void *r, void *z) {
    return a->type == AXEB_DOUBLE ? apply_jacobi_as<double>(a->rows, reciprocals, r, z)
                                  : apply_jacobi_as<cuDoubleComplex>(a->rows, reciprocals, r, z);
}

cudaError_t to_single(size_t reals, const double *from, float *to) {
    return convert(reals, from, to);
}

cudaError_t to_double(size_t reals, const float *from, double *to) {
    return convert(reals, from, to);
}
