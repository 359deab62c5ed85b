#include "grid_partners.h"

static grid_partners *self(partners *p) {
    return (grid_partners *)p;
}

static comm *comm_of(partners *p) {
    return self(p)->slab->halo.owners.comm;
}

static axeb_status agree(partners *p, axeb_status status) {
    return comm_agree(comm_of(p), status);
}

static axeb_status add_up(partners *p, double *values, int count) {
    return comm_add_up(comm_of(p), values, count);
}

static axeb_status resume(partners *p) {
    comm_of(p)->transport = self(p)->transport;
    return comm_resume(comm_of(p));
}

static axeb_status fetch(partners *p, void *x, bool ordered, meanwhile work) {
    halo *h = &self(p)->slab->halo;
    return halo_fetch(h, ordered ? self(p)->places : h->wanted, x, work);
}

static axeb_status follow_order(partners *base, const sweeps *order) {
    grid_partners *p = self(base);
    const halo *h = &p->slab->halo;
    queue *q = h->owners.queue;
    if (!p->places)
        TRY(TAKE(&p->memory, p->places, h->wanted_count));
    TRY(q->backend->copy(q, p->places, h->wanted, (size_t)h->wanted_count * sizeof *p->places));
    return order ? q->backend->sweeps_place(q, order, h->wanted_count, p->places) : AXEB_OK;
}

static axeb_status fill_block(partners *p, matrix **block) {
    TRY(subdomain_fill(&self(p)->subdomain));
    *block = &self(p)->subdomain.block;
    return AXEB_OK;
}

static axeb_status solve_overlapped(partners *p, block_solver solver, const void *r, void *z) {
    return subdomain_solve(&self(p)->subdomain, solver, r, z);
}

void grid_partners_init(grid_partners *p, slab *s, int64_t overlap, bool is_restricted) {
    *p = (grid_partners){.base = {agree, add_up, resume, fetch, follow_order, fill_block,
                                  overlap > 0 ? solve_overlapped : NULL,
                                  .waited = &s->halo.owners.comm->seconds},
                         .slab = s,
                         .subdomain = {s, overlap, .is_restricted = is_restricted},
                         .memory = {.heap = s->matrix.queue->memory}};
}

void grid_partners_free(grid_partners *p) {
    subdomain_free(&p->subdomain);
    arena_clear(&p->memory);
}
