/* The quick way through a Matrix Market file: blocks of plain entries, parsed by several threads.
 */
#ifndef AXEB_MARKET_BLOCK_H
#define AXEB_MARKET_BLOCK_H

#include "assemble.h"
#include "market_read.h"

/* Adds the entries of the next block of lines to the list, until it is full or a line is unusual or
 * wrong. *left is the number of the block's lines that remain for market_take_entry(). */
axeb_status market_take_block(market_reader *r, assembly *a, int64_t *left);

#endif
