/* An array file as a series of dense pieces of bounded size, which cover it once. */
#ifndef AXEB_PIECES_H
#define AXEB_PIECES_H

#include "read.h"
#include "view.h"

typedef struct piece {
    int64_t row, col;
    view values; /* valid until the next piece is taken; empty after the last */
} piece;

typedef struct pieces {
    arena arena;
    const axeb_data *matrix;
    market_reader *array;
    int64_t most;     /* entries in a piece */
    int64_t row, col; /* where the next begins */
    double *values, *mirrored;
    piece mirror; /* of the latest, if that came from a triangle */
} pieces;

/* Call pieces_close() after a failure too. */
axeb_status pieces_open(pieces *p, market_reader *array, int64_t bytes);
axeb_status pieces_next(pieces *p, piece *next);
void pieces_close(pieces *p);

#endif
