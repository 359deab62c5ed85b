#include "facts.h"

/* Rows that reach no farther than this are taken for one chain, which is slow even to measure. */
enum { CHAIN_REACH = 4 };

static axeb_status find_depth(const matrix *a, facts *f) {
    queue *q = a->queue;
    int32_t levels = 0;
    f->depth = f->length;
    if (!q->backend->count_levels || f->ranks > 1 || f->length * CHAIN_REACH > f->rows)
        return AXEB_OK;
    TRY(q->backend->count_levels(q, &a->csr, &levels));
    f->depth = levels;
    return AXEB_OK;
}

axeb_status find_facts(const matrix *a, partners *p, facts *f) {
    queue *q = a->queue;
    traits t = {0};
    TRY(partners_agree(p, q->backend->survey(q, &a->csr, &t)));
    enum {
        ROWS,
        NNZ,
        RANKS,
        GPUS,
        ZEROS,
        WEAK,
        POSITIVE,
        NEGATIVE,
        DOMINANT,
        ODD,
        ALIKE,
        REACH,
        ALL
    };
    double sum[ALL] = {[ROWS] = a->csr.rows,
                       [NNZ] = (double)a->csr.nnz,
                       [RANKS] = 1,
                       [GPUS] = is_on_gpu(q),
                       [ZEROS] = (double)t.zero,
                       [WEAK] = (double)t.weak,
                       [POSITIVE] = (double)t.positive,
                       [NEGATIVE] = (double)t.negative,
                       [DOMINANT] = (double)t.dominant,
                       [ODD] = (double)t.not_hermitian,
                       [ALIKE] = (double)t.like_signed,
                       [REACH] = (double)t.reach};
    TRY(partners_add_up(p, sum, ALL));

    double rows = sum[ROWS];
    *f =
        (facts){.type = a->csr.type,
                .rows = rows,
                .nnz = sum[NNZ],
                .ranks = sum[RANKS],
                .on_gpu = sum[GPUS] == sum[RANKS],
                .zeros = sum[ZEROS],
                .weak = sum[WEAK],
                .is_hermitian = sum[ODD] == 0 && sum[ZEROS] + sum[POSITIVE] + sum[NEGATIVE] == rows,
                .is_one_signed = sum[POSITIVE] == rows || sum[NEGATIVE] == rows,
                .is_dominant = sum[DOMINANT] == rows,
                .length = sum[REACH] > 0 ? rows * rows / sum[REACH] : 1};
    f->is_diffusive = f->is_one_signed && f->is_dominant && sum[ALIKE] == 0;
    return find_depth(a, f);
}

void describe_facts(const facts *f, message *to) {
    message_set(to, "%s is %s%s",
                f->is_hermitian && f->ranks > 1 ? "each rank's block of the matrix" : "the matrix",
                f->is_hermitian ? "" : "not ",
                type_is_complex(f->type) ? "Hermitian" : "symmetric");
    if (f->zeros > 0)
        message_set(to, "%s, and its diagonal is zero in %.0f of %.0f rows", to->text, f->zeros,
                    f->rows);
    else if (f->weak > 0)
        message_set(to, "%s, and its diagonal is weak in %.0f of %.0f rows", to->text, f->weak,
                    f->rows);
    else
        message_set(to, "%s, and its diagonal is %s", to->text,
                    f->is_dominant     ? "dominant"
                    : f->is_one_signed ? "of one sign"
                                       : "full");
}
