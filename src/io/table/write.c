#include <string.h>

#include "number.h"
#include "table.h"

/* With a point in every number, "1.0,5.0" cannot be taken for one with a decimal comma. */
static void put_real(output *out, double value) {
    char *first = out->at;
    out->at = print_real(first, value);
    *out->at = '\0';
    char *exponent = first + strcspn(first, ".e");
    if (*exponent == '.')
        return;
    memmove(exponent + 2, exponent, (size_t)(out->at - exponent));
    exponent[0] = '.', exponent[1] = '0';
    out->at += 2;
}

/* As Python spells it: 1.5-2.0j. */
static void put_value(output *out, axeb_field field, scalar value) {
    put_real(out, value.re);
    if (field != AXEB_FIELD_COMPLEX)
        return;
    if (!signbit(value.im))
        *out->at++ = '+';
    put_real(out, value.im);
    *out->at++ = 'j';
}

axeb_status table_write(output *out, const axeb_data *d, char separator) {
    for (int64_t i = 0; i < d->rows; i++)
        for (int64_t j = 0; j < d->cols; j++) {
            put_value(out, d->format.field, data_at(d, i, j));
            *out->at++ = (char)(j + 1 < d->cols ? separator : '\n');
            TRY(output_make_room(out));
        }
    return AXEB_OK;
}
