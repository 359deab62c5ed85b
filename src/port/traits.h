/* What one pass over a square matrix tells of it. Of a rank's rows, ghost columns count only
 * towards dominance and signs. All are counts, so that they add up across threads and ranks. */
#ifndef AXEB_TRAITS_H
#define AXEB_TRAITS_H

#include "sparse_rows.h"

typedef struct traits {
    /* Rows whose diagonal entry */
    int64_t zero;     /* is absent or zero */
    int64_t positive; /* is real and positive */
    int64_t negative; /* is real and negative */
    int64_t dominant; /* is not zero, and to rounding as large as all the others together */
    int64_t weak;     /* is under a hundredth of the largest in its row, or zero */

    /* Entries off the diagonal, other than stored zeros, that */
    int64_t unpaired;      /* have no stored mirror image */
    int64_t not_hermitian; /* differ from its conjugate by more than rounding, or are unpaired */
    int64_t like_signed;   /* are anything but real and opposite in sign to a real diagonal */

    /* The distance from the diagonal to the farthest entry of each row, added up. */
    int64_t reach;
} traits;

PORTABLE void traits_add(traits *sum, const traits *part) {
    sum->zero += part->zero, sum->positive += part->positive, sum->negative += part->negative;
    sum->dominant += part->dominant, sum->weak += part->weak;
    sum->unpaired += part->unpaired, sum->not_hermitian += part->not_hermitian;
    sum->like_signed += part->like_signed, sum->reach += part->reach;
}

#endif
