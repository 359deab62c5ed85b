#include <stdio.h>

#include "market.h"
#include "number.h"

static bool is_stored(const axeb_data *d, int64_t row, int64_t k) {
    return row >= first_stored_row(d->format.symmetry, d->columns[k]);
}

static int64_t count_stored(const axeb_data *d) {
    int64_t count = 0;
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t k = d->offsets[i]; k < d->offsets[i + 1]; k++)
            count += is_stored(d, i, k);
    return count;
}

static void put_pair(output *out, int64_t first, int64_t second) {
    out->at = print_count(out->at, (uint64_t)first);
    *out->at++ = ' ';
    out->at = print_count(out->at, (uint64_t)second);
}

static void put_value(output *out, axeb_field field, scalar value) {
    out->at = print_real(out->at, value.re);
    if (field == AXEB_FIELD_COMPLEX) {
        *out->at++ = ' ';
        out->at = print_real(out->at, value.im);
    }
}

static axeb_status write_header(output *out, const axeb_data *d) {
    out->at +=
        snprintf(out->at, OUTPUT_LINE_BYTES, "%%%%MatrixMarket matrix %s %s %s",
                 market_layout_name((int)d->format.layout), market_field_name((int)d->format.field),
                 market_symmetry_name((int)d->format.symmetry));
    TRY(output_end_line(out));
    put_pair(out, d->rows, d->cols);
    if (d->format.layout == AXEB_COORDINATE) {
        *out->at++ = ' ';
        out->at = print_count(out->at, (uint64_t)count_stored(d));
    }
    return output_end_line(out);
}

static axeb_status write_coordinates(output *out, const axeb_data *d) {
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t k = d->offsets[i]; k < d->offsets[i + 1]; k++) {
            if (!is_stored(d, i, k))
                continue;
            put_pair(out, i + 1, d->columns[k] + 1);
            if (d->format.field != AXEB_FIELD_PATTERN) {
                *out->at++ = ' ';
                put_value(out, d->format.field, value_at(d->width, d->values, k));
            }
            TRY(output_end_line(out));
        }
    return AXEB_OK;
}

static axeb_status write_array(output *out, const axeb_data *d) {
    for (int64_t j = 0; j < d->cols; j++)
        for (int64_t i = first_stored_row(d->format.symmetry, j); i < d->rows; i++) {
            put_value(out, d->format.field, data_at(d, i, j));
            TRY(output_end_line(out));
        }
    return AXEB_OK;
}

axeb_status market_write(output *out, const axeb_data *d) {
    TRY(write_header(out, d));
    return d->format.layout == AXEB_COORDINATE ? write_coordinates(out, d) : write_array(out, d);
}
