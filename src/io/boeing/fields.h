/* Numbers in the fixed fields of a Fortran format. */
#ifndef AXEB_FIELDS_H
#define AXEB_FIELDS_H

#include "input.h"

typedef struct field_format {
    int64_t per_line, width, indent;
    int64_t decimals; /* of a number that has no point */
    int64_t scale;    /* the power of ten that divides a number that has no exponent */
} field_format;

/* Takes a format with one kind of field, such as (16I5), (1P,4D20.12) or (3(1X,ES24.16E3)). */
axeb_status take_field_format(const input *in, line *l, const char *what, field_format *format);

/* A run of numbers that starts on a new line. The caller sets the first four members. */
typedef struct fields {
    input *in;
    field_format format;
    const char *what; /* names one of them */
    int64_t count;

    int64_t taken;
    line rest;
    bool by_words;
    bool is_narrow; /* a whole line had fields of a column less than declared */
} fields;

axeb_status fields_take_whole(fields *f, int64_t *value);
axeb_status fields_take_real(fields *f, double *value);

#endif
