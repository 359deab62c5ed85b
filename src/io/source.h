/* The choice of a reader by what an input starts with. */
#ifndef AXEB_SOURCE_H
#define AXEB_SOURCE_H

#include "data.h"
#include "input.h"

/* Makes a matrix, with its sides if the input has any. Destroy *d after a failure too. */
axeb_status source_read(input *in, struct queue *cpu, axeb_data **d);

/* The same within a tar archive, where no further one is looked for. */
axeb_status source_read_member(input *in, struct queue *cpu, axeb_data **d);

/* Whether it starts with the mark of a format that is read. A table has none. */
bool source_is_marked(line ahead);

/* Whether source_read() would read it as Matrix Market. */
bool source_is_market(line ahead);

#endif
