// A trailing matrix of floats that is stored transposed, where a swap moves whole sectors of
// memory.
#include "arithmetic.cuh"

namespace {

constexpr int TILE = 64, SHARE = TILE * TILE / BLOCK, APART = BLOCK / TILE, BAND = 8;

// Row i of `rows` changes places with column partners[i] of `columns`, unless that is negative.
// Without partners both are one matrix, and each row changes places with the column of its number.
__global__ void __launch_bounds__(BLOCK)
    exchange(matrix<float> rows, matrix<float> columns, const int *partners) {
    __shared__ float tile[TILE][TILE + 1];
    __shared__ int partner[TILE];
    // Tiles are taken in bands, so that those under way lie in few pages.
    int across = divide_up(rows.cols, TILE), left = blockIdx.x / BAND % across * TILE;
    int top = (blockIdx.x / BAND / across * BAND + blockIdx.x % BAND) * TILE;
    if (top >= rows.rows || (!partners && left < top))
        return;
    if (int i = top + threadIdx.x; threadIdx.x < TILE)
        partner[threadIdx.x] = i >= rows.rows ? -1 : partners ? partners[i] : i;
    __syncthreads();

    int fast = threadIdx.x % TILE;
    auto each = [&](auto visit) {
#pragma unroll
        for (int k = 0; k < SHARE; k++)
            visit(k, threadIdx.x / TILE + k * APART);
    };
    auto moves = [&](int i, int j) {
        return partner[i] >= 0 && left + j < rows.cols && (partners || left + j > top + i);
    };
    float of_rows[SHARE], of_columns[SHARE];
    each([&](int k, int slow) {
        of_rows[k] = moves(fast, slow) ? rows(top + fast, left + slow) : 0;
        of_columns[k] = moves(slow, fast) ? columns(left + fast, partner[slow]) : 0;
    });
    each([&](int k, int slow) { tile[slow][fast] = of_rows[k]; });
    __syncthreads();
    each([&](int k, int slow) {
        if (moves(slow, fast))
            columns(left + fast, partner[slow]) = tile[fast][slow];
        tile[fast][slow] = of_columns[k];
    });
    __syncthreads();
    each([&](int, int slow) {
        if (moves(fast, slow))
            rows(top + fast, left + slow) = tile[slow][fast];
    });
}

} // namespace

axeb_status exchange_rows_with_columns(queue *q, view rows, view columns, const int *partners) {
    grid shape = {divide_up(rows.rows, BAND * TILE) * BAND * divide_up(rows.cols, TILE)};
    return launch(q, shape, exchange, matrix<float>(rows), matrix<float>(columns), partners);
}

axeb_status gpu_transpose_border(queue *q, view square, int64_t width) {
    return exchange_rows_with_columns(q, view_rows(square, {0, width}), square, nullptr);
}
