/* The quick way through a Matrix Market file: blocks of plain lines, shared among threads. */
#ifndef AXEB_MARKET_BLOCK_H
#define AXEB_MARKET_BLOCK_H

#include "assembly/assemble.h"
#include "batch.h"
#include "read.h"
#include "scan.h"

/* The tables that all the blocks of a file use. */
typedef struct block_parser {
    scanner numbers;
    bool has_batches;
    batch_parser batches;
} block_parser;

void block_parser_init(block_parser *p, const market_reader *r);

/* Adds the entries of the next block of lines to the list, until it is full or a line is unusual or
 * wrong. *left is the number of the block's lines that remain for market_take_entry(). */
axeb_status market_take_block(market_reader *r, const block_parser *parser, assembly *a,
                              int64_t *left);

#endif
