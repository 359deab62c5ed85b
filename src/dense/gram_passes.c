#include "gram_passes.h"

/* Enough for any condition number that rounding leaves. More fail where the rounding errors are
 * themselves of low rank, as with equal rows. */
enum { MOST_PASSES = 4 };

int64_t gram_width_after(gram_outcome failure, int64_t cols, int64_t strip_width) {
    if (failure.passes > 0 || cols <= 2 * strip_width)
        return 0;
    return divide_up(cols, 2 * strip_width) * strip_width;
}

axeb_status gram_restore_r(const qr_room *room, queue *q, gram_outcome outcome, view r) {
    const dense_backend *dense = q->backend->dense;
    if (outcome.passes == 0)
        return AXEB_OK;
    if (!outcome.is_good)
        TRY(dense->compose(q, r, (origins){ZEROS, KEPT, KEPT}, NO_SOURCE));
    return dense->multiply_by_upper(q, r, view_square(room->taken, (span){0, r.cols}));
}

axeb_status gram_precondition(qr_room *room, queue *q, view a, gram_outcome *outcome) {
    const dense_backend *dense = q->backend->dense;
    for (int pass = 0;; pass++) {
        view whole = room->gram, g = view_square(whole, (span){0, a.cols});
        gram_verdict found = NO_USE;
        TRY(dense->gram(q, a, g));
        TRY(dense->factor_gram(q, g, &found));
        *outcome =
            (gram_outcome){pass, found == GOOD_ENOUGH || (found == FAIR && room->takes_fair)};
        if (found == NO_USE)
            return qr_check_input(room, a);
        room->guard = NULL;
        if (outcome->is_good || pass == MOST_PASSES)
            return AXEB_OK;
        TRY(dense->divide_by_upper(q, a, g));
        TRY(gram_restore_r(room, q, (gram_outcome){pass, true}, g));
        room->gram = room->taken, room->taken = whole;
    }
}
