#include "device.h"
#include "support.h"

#include <cuda_runtime_api.h>

static void insist(cudaError_t error, const char *action) {
    if (error != cudaSuccess)
        die(EXIT_MACHINE, "cannot %s: %s", action, cudaGetErrorString(error));
}

static void *gpu_allocate(size_t bytes) {
    void *block = NULL;
    insist(cudaMalloc(&block, bytes), "allocate GPU memory");
    return block;
}

static void gpu_release(void *block) {
    insist(cudaFree(block), "free GPU memory");
}

static void gpu_copy(void *to, const void *from, size_t bytes) {
    insist(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "copy GPU memory");
}

static void gpu_clear(void *block, size_t bytes) {
    insist(cudaMemset(block, 0, bytes), "clear GPU memory");
}

static void gpu_draw(random_reals r) {
    draw_on_gpu(r);
    insist(cudaGetLastError(), "draw random numbers on the GPU");
}

static void gpu_sum_rows(row_sums r) {
    sum_rows_on_gpu(r);
    insist(cudaGetLastError(), "sum rows on the GPU");
}

static void gpu_wait(void) {
    insist(cudaDeviceSynchronize(), "finish the GPU's work");
}

const memory *gpu_memory(int ordinal) {
    static const memory gpu = {gpu_allocate, gpu_release,  gpu_copy, gpu_clear,
                               gpu_draw,     gpu_sum_rows, gpu_wait};
    insist(cudaSetDevice(ordinal), "select the GPU");
    return &gpu;
}
