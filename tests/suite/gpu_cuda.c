#include <cuda_runtime_api.h>
#include <string.h>
#include <time.h>

#include "gpu.h"
#include "harness.h"

#define assert_cuda(call) assert_string_equal(cudaGetErrorName(call), "cudaSuccess")

const char *gpu_absence(void) {
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    return error == cudaSuccess ? NULL : cudaGetErrorString(error);
}

bool gpu_holds(const void *address) {
    if (!test.on_gpu || !address)
        return false;
    struct cudaPointerAttributes attributes;
    assert_cuda(cudaPointerGetAttributes(&attributes, address));
    return attributes.type == cudaMemoryTypeDevice;
}

void *gpu_allocate(size_t bytes) {
    void *block = NULL;
    assert_cuda(cudaMalloc(&block, bytes > 0 ? bytes : 1));
    assert_cuda(cudaMemset(block, 0xFF, bytes));
    gpu_wait(NULL);
    return block;
}

void *gpu_allocate_managed(size_t bytes) {
    void *block = NULL;
    assert_cuda(cudaMallocManaged(&block, bytes > 0 ? bytes : 1, cudaMemAttachGlobal));
    return memset(block, 0xFF, bytes);
}

void gpu_free(void *block) {
    assert_cuda(cudaFree(block));
}

void *gpu_allocate_pinned(size_t bytes) {
    void *block = NULL;
    assert_cuda(cudaMallocHost(&block, bytes));
    return memset(block, 0xFF, bytes);
}

void gpu_free_pinned(void *block) {
    assert_cuda(cudaFreeHost(block));
}

int64_t gpu_free_bytes(void) {
    size_t free_bytes = 0, total_bytes = 0;
    assert_cuda(cudaMemGetInfo(&free_bytes, &total_bytes));
    return (int64_t)free_bytes;
}

void *gpu_stream_create(void) {
    cudaStream_t stream = NULL;
    assert_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

void gpu_stream_destroy(void *stream) {
    assert_cuda(cudaStreamDestroy(stream));
}

void gpu_copy(void *to, const void *from, size_t bytes, void *stream) {
    assert_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream));
}

static void CUDART_CB doze(void *unused) {
    (void)unused;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

void gpu_pause(void *stream) {
    assert_cuda(cudaLaunchHostFunc(stream, doze, NULL));
}

void gpu_wait(void *stream) {
    assert_cuda(cudaStreamSynchronize(stream));
}

void gpu_capture_begin(void *stream) {
    assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

void *gpu_capture_end(void *stream) {
    cudaGraph_t captured = NULL;
    cudaGraphExec_t graph = NULL;
    assert_cuda(cudaStreamEndCapture(stream, &captured));
    assert_cuda(cudaGraphInstantiateWithFlags(&graph, captured, 0));
    assert_cuda(cudaGraphDestroy(captured));
    return graph;
}

void gpu_graph_launch(void *graph, void *stream) {
    assert_cuda(cudaGraphLaunch(graph, stream));
}

void gpu_graph_destroy(void *graph) {
    assert_cuda(cudaGraphExecDestroy(graph));
}
