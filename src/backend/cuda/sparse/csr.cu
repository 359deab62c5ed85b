// Kernels that check, sort and renumber CSR matrices.
#include "csr.h"
#include "rows.cuh"

namespace {

__global__ void convert_pattern(axeb_csr source, numbering columns, csr a, scratchpad *pad) {
    for (int64_t k = thread_index(); k <= a.rows; k += thread_count()) {
        int64_t offset = index_at(source.offset_bits, source.offsets, k);
        bool bad = k == 0 ? offset != source.base
                          : offset < index_at(source.offset_bits, source.offsets, k - 1);
        if (bad || (k == a.rows && offset != source.base + a.nnz))
            report_fault(pad, FOUND_BAD_OFFSET, k);
        a.offsets[k] = offset - source.base;
    }
    int64_t first_bad = NOWHERE;
#pragma unroll 4
    for (int64_t p = thread_index(); p < a.nnz; p += thread_count()) {
        int32_t column = numbering_local(columns, source_column(&source, p));
        if (column == UNNUMBERED)
            first_bad = min(first_bad, p);
        a.columns[p] = column;
    }
    if (first_bad != NOWHERE)
        report_fault(pad, FOUND_BAD_COLUMN, first_bad);
}

__global__ void survey_rows(csr a, int shift, scratchpad *pad) {
    if (pad->findings[FOUND_BAD_OFFSET] != ~0ull)
        return;
    share_rows(a, thread_index(), shift, [&](int32_t row, bool exists, int member, int lanes) {
        const int64_t first = a.offsets[row], end = exists ? a.offsets[row + 1] : first;
        const int32_t own = a.first_own + row;
        int lower = 0, diagonal = 0;
        bool sorted = true;
        for (int64_t p = first + member; p < end; p += lanes) {
            sorted &= p == first || a.columns[p - 1] < a.columns[p];
            lower += a.columns[p] < own, diagonal += a.columns[p] == own;
        }
        if (!sorted)
            report_fault(pad, FOUND_UNSORTED, row);
        lower = lanes_sum(lower, lanes), diagonal = lanes_sum(diagonal, lanes);
        if (!exists || member != 0)
            return;
        a.lower[row] = lower;
        if (diagonal == 0)
            report_fault(pad, FOUND_GAP, row);
        if (is_long_row(a, row))
            report_fault(pad, FOUND_LONG_ROW, row);
    });
}

__global__ void key_entries(csr a, const int32_t *position, bool transposes, uint64_t *keys,
                            int64_t *entries) {
    int64_t p = thread_index();
    if (p >= a.nnz)
        return;
    int64_t row = lower_bound(a.offsets, int64_t(a.rows), p + 1) - 1, column = a.columns[p];
    if (position)
        row = position[row], column = position[column];
    keys[p] = transposes ? column * a.rows + row : row * a.cols + column, entries[p] = p;
}

__global__ void flag_runs(int64_t count, const uint64_t *keys, bool *flags) {
    int64_t p = thread_index();
    if (p <= count)
        flags[p] = p == 0 || p == count || keys[p] != keys[p - 1];
}

// Sorting moved no entry out of its row, so a row's old offset is where its first run starts.
__global__ void merge_pattern(csr a, const uint64_t *keys, const int64_t *runs) {
    int64_t k = thread_index();
    if (k < a.nnz)
        a.columns[k] = int32_t(keys[runs[k]] % a.cols);
    if (k <= a.rows)
        a.offsets[k] = lower_bound(runs, a.nnz, a.offsets[k]);
}

template <class V>
__global__ void merge_values(int64_t nnz, merge m, const V *from, V *to) {
    int64_t p = thread_index();
    if (p >= nnz)
        return;
    V sum = from[m.sources[m.runs[p]]];
    for (int64_t k = m.runs[p] + 1; k < m.runs[p + 1]; k++)
        sum += from[m.sources[k]];
    to[p] = sum;
}

template <class V>
__global__ void invert_diagonal(csr a, V *d, scratchpad *pad) {
    int64_t row = thread_index();
    if (row < a.rows)
        d[row] = invert_pivot(static_cast<const V *>(a.values), a, int32_t(row), pad);
}

__global__ void measure_rows(csr a, const int32_t *order, int32_t *position, int64_t *lengths) {
    int64_t k = thread_index();
    if (k < a.rows) {
        int32_t row = order[k];
        position[row] = int32_t(k), lengths[k] = a.offsets[row + 1] - a.offsets[row];
    } else if (k == a.rows) {
        lengths[k] = 0;
    }
}

template <class V>
__global__ void renumber(csr a, int shift, const int32_t *order, const int32_t *position, csr to) {
    share_rows(to, thread_index(), shift, [&](int32_t k, bool exists, int member, int lanes) {
        const int64_t source = a.offsets[order[k]], target = to.offsets[k];
        const int64_t count = exists ? to.offsets[k + 1] - target : 0;
        for (int64_t i = member; i < count; i += lanes) {
            V value = static_cast<const V *>(a.values)[source + i];
            int32_t column = a.columns[source + i], own = column - a.first_own;
            to.columns[target + i] =
                own >= 0 && own < a.rows ? a.first_own + position[own] : column;
            static_cast<V *>(to.values)[target + i] = value;
        }
    });
}

__global__ void look_up(int64_t count, const int32_t *table, int32_t *indices) {
    if (thread_index() < count)
        indices[thread_index()] = table[indices[thread_index()]];
}

__global__ void flag_interior(csr a, const int32_t *order, int run, bool *interior, bool *rim) {
    int64_t k = thread_index();
    auto must_wait = [&](int32_t row) { return row_meets_ghost(&a, row) || is_long_row(a, row); };
    int waiting = lanes_sum(int(k < a.rows && must_wait(order ? order[k] : k)), run);
    if (k < a.rows && k % run == 0)
        interior[k / run] = waiting == 0, rim[k / run] = waiting > 0;
}

} // namespace

axeb_status launch_convert_pattern(queue *q, const axeb_csr *source, numbering columns,
                                   const csr *a) {
    return launch(q, striding(q, a->nnz + a->rows, 8), convert_pattern, *source, columns, *a,
                  gpu_of(q)->pad);
}

axeb_status launch_survey_rows(queue *q, const csr *a) {
    int shift = lane_shift_for(a, 8);
    return launch(q, int64_t(a->rows) << shift, survey_rows, *a, shift, gpu_of(q)->pad);
}

axeb_status launch_key_entries(queue *q, const csr *a, const int32_t *position, bool transposes,
                               uint64_t *keys, int64_t *entries) {
    return launch(q, a->nnz, key_entries, *a, position, transposes, keys, entries);
}

axeb_status launch_flag_runs(queue *q, int64_t count, const uint64_t *keys, bool *flags) {
    return launch(q, count + 1, flag_runs, count, keys, flags);
}

axeb_status launch_merge_pattern(queue *q, const csr *a, const uint64_t *keys,
                                 const int64_t *runs) {
    return launch(q, std::max(a->nnz, int64_t(a->rows) + 1), merge_pattern, *a, keys, runs);
}

axeb_status gpu_merge_values(queue *q, const csr *a, const merge *m, const void *from, void *to) {
    return with_type(a->type, [&](auto v) {
        return launch(q, a->nnz, merge_values<decltype(v)>, a->nnz, *m, from, to);
    });
}

axeb_status gpu_invert_diagonal(queue *q, const csr *a, void *d, value_faults *host_faults) {
    TRY(gpu_expect_faults(q));
    TRY(with_type(a->type, [&](auto v) {
        return launch(q, a->rows, invert_diagonal<decltype(v)>, *a, d, gpu_of(q)->pad);
    }));
    return gpu_read_value_faults(q, host_faults);
}

axeb_status launch_measure_rows(queue *q, const csr *a, const int32_t *order, int32_t *position,
                                int64_t *lengths) {
    return launch(q, int64_t(a->rows) + 1, measure_rows, *a, order, position, lengths);
}

axeb_status launch_renumber(queue *q, const csr *a, const int32_t *order, const int32_t *position,
                            const csr *to) {
    int shift = lane_shift_for(a, 2);
    return with_type(a->type, [&](auto v) {
        return launch(q, int64_t(a->rows) << shift, renumber<decltype(v)>, *a, shift, order,
                      position, *to);
    });
}

axeb_status gpu_look_up(queue *q, int64_t count, const int32_t *table, int32_t *indices) {
    return launch(q, count, look_up, count, table, indices);
}

axeb_status launch_flag_interior(queue *q, const csr *a, const int32_t *order, bool *interior,
                                 bool *rim) {
    return launch(q, a->rows, flag_interior, *a, order, rows_in_a_run(q, a), interior, rim);
}
