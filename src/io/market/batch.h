/* Plain lines of Matrix Market, parsed with AVX2. Each field is a pass over a batch of lines, so
 * that no step waits for the one before it, and most steps take four lines at once. */
#ifndef AXEB_BATCH_H
#define AXEB_BATCH_H

#include "assembly/entry_list.h"

enum { BATCH_LINES = 64, BATCH_POWERS = 256 };

typedef struct batch_parser {
    const axeb_data *data;
    double powers[BATCH_POWERS][2]; /* of ten, from -BATCH_POWERS / 2, as a head and a tail */
} batch_parser;

/* Returns false if the processor lacks AVX2, or is not rounding to nearest. */
bool batch_parser_init(batch_parser *p, const axeb_data *d);

typedef struct batch {
    uint64_t doubts; /* bit k is set if line k is unusual or wrong, and its entry is rubbish */
    char *starts[2 * BATCH_LINES + 1]; /* of the lines and of what follows them, and spare room */
} batch;

/* Parses BATCH_LINES lines into the start of `to`. Each must end in LF, and the last be followed by
 * 64 bytes that may be read. */
void batch_parse(const batch_parser *p, char *text, list_piece to, batch *b);

#endif
