/* An estimate, to about 1%, of how many distinct positions a list has. */
#ifndef AXEB_CENSUS_H
#define AXEB_CENSUS_H

#include "entry_list.h"

/* Starts as zeros. */
typedef struct census {
    int64_t counted;  /* entries of the list that were hashed */
    int64_t distinct; /* among them, or in a list whose order shows it */
    uint32_t *lowest; /* hash in each bucket */
    uint32_t ceiling; /* hashes from here up are passed over */
} census;

/* Takes in the entries that are new, unless they are very few beside the rest. */
axeb_status census_update(axeb_data *d, census *c, entry_list *list);

#endif
