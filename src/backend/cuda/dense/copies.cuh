// Copies into shared memory that run behind a thread's back, from compute capability 8.0 on.
#pragma once

// Copies the first `count` of RUN values, which make 4, 8 or 16 aligned bytes. The rest become
// zero.
template <int RUN, class V>
__device__ void copy_later(V *to, const V *from, int count) {
#if __CUDA_ARCH__ >= 800
    unsigned address = __cvta_generic_to_shared(to), bytes = count * sizeof(V);
    if constexpr (RUN * sizeof(V) == 16)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
                     "r"(bytes));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], %3, %2;" ::"r"(address), "l"(from),
                     "r"(bytes), "n"(RUN * sizeof(V)));
#else
    for (int k = 0; k < RUN; k++)
        to[k] = k < count ? from[k] : V(0);
#endif
}

// Closes a batch of copies.
__device__ inline void commit_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

// The block waits for all its batches but the last PENDING.
template <int PENDING>
__device__ void await_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
#endif
    __syncthreads();
}
