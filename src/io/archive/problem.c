/* The members come in any order, and a pipe cannot be read twice. So the candidate with the
 * shortest name so far is held as the matrix, and a fault in it counts only if it stays. */
#include "problem.h"

#include "source.h"
#include "tar.h"

typedef struct candidate {
    axeb_data *data; /* NULL while there is none */
    member_name name;
    size_t stem; /* the length of its path without the ending */
    axeb_status status;
    message fault;
} candidate;

typedef struct problem {
    input *archive;
    struct queue *cpu;
    candidate matrix, sides;
    name_list names;
    char family[MEMBER_NAME_BYTES + 1]; /* how every stem starts, with "_" after it */
    bool has_twin;                      /* another stem is as short as the matrix's */
} problem;

static bool ends_with(const char *text, size_t length, const char *ending) {
    size_t tail = strlen(ending);
    return length >= tail && memcmp(text + length - tail, ending, tail) == 0;
}

static size_t length_without_gz(const char *path) {
    return strlen(path) - (ends_with(path, strlen(path), ".gz") ? 3 : 0);
}

static size_t stem_of(const char *path) {
    size_t length = length_without_gz(path);
    const char *dot = memrchr(path, '.', length);
    return dot && !strchr(dot, '/') ? (size_t)(dot - path) : length;
}

static bool names_sides(const candidate *c) {
    return ends_with(c->name.path, c->stem, "_b");
}

/* Notes are text too, so a table is no candidate. A damaged matrix is one by its name, lest its
 * right-hand side be taken for it. macOS adds a "._" file for each one's attributes. */
static bool is_candidate(const char *path, line ahead) {
    const char *slash = strrchr(path, '/');
    size_t length = length_without_gz(path);
    if (strncmp(slash ? slash + 1 : path, "._", 2) == 0)
        return false;
    return source_is_marked(ahead) || ends_with(path, length, ".mtx") ||
           ends_with(path, length, ".rb");
}

static void note_family(problem *p, const candidate *c) {
    char own[sizeof p->family] = {0};
    memcpy(own, c->name.path, c->stem);
    own[c->stem] = '_';
    if (!p->matrix.data)
        memcpy(p->family, own, sizeof own);
    size_t shared = 0;
    while (own[shared] && own[shared] == p->family[shared])
        shared++;
    p->family[shared] = '\0';
    name_list_add(&p->names, c->name.path);
}

static void replace(candidate *place, const candidate *c) {
    data_destroy(place->data);
    *place = *c;
}

/* Where the candidate is to be held, or NULL. */
static candidate *place_for(problem *p, const candidate *c) {
    if (!p->matrix.data || c->stem < p->matrix.stem) {
        if (names_sides(&p->matrix))
            replace(&p->sides, &p->matrix), p->matrix.data = NULL;
        p->has_twin = false;
        return &p->matrix;
    }
    p->has_twin |= c->stem == p->matrix.stem;
    return names_sides(c) && (!p->sides.data || c->stem < p->sides.stem) ? &p->sides : NULL;
}

static axeb_status consider(problem *p, const tar_member *member, input *in) {
    line ahead;
    TRY(input_peek(in, &ahead));
    if (!is_candidate(member->name.path, ahead))
        return AXEB_OK;
    candidate c = {.name = member->name, .stem = stem_of(member->name.path)};
    note_family(p, &c);
    candidate *place = place_for(p, &c);
    if (!place)
        return AXEB_OK;
    replace(place, &c);
    place->status = source_read_member(in, p->cpu, &place->data);
    place->fault = *in->arena.heap->message;
    return is_cut_short(place->status) ? place->status : AXEB_OK;
}

static axeb_status read_members(problem *p) {
    for (;;) {
        tar_member member;
        input in;
        TRY(tar_next(p->archive, &member));
        if (member.bytes < 0)
            return AXEB_OK;
        axeb_status status = input_open_part(&in, p->archive, member.bytes, member.name.label);
        if (status == AXEB_OK)
            status = consider(p, &member, &in);
        input_close(&in);
        TRY(status);
        TRY(tar_leave(p->archive, &member, in.left));
    }
}

static axeb_status outcome_of(const problem *p, const candidate *c) {
    if (c->status != AXEB_OK)
        *p->archive->arena.heap->message = c->fault;
    return c->status;
}

static axeb_status attach_sides(problem *p) {
    axeb_data *a = p->matrix.data, *b = p->sides.data;
    if (!b || p->sides.stem != p->matrix.stem + 2)
        return AXEB_OK;
    TRY(outcome_of(p, &p->sides));
    if (b->rows != a->rows)
        return REJECT(p->archive, "%s has %lld rows, but %s has %lld", p->sides.name.path,
                      (long long)b->rows, p->matrix.name.path, (long long)a->rows);
    data_destroy(a->sides);
    a->doubt = a->doubt ? a->doubt : b->doubt;
    a->sides = b, p->sides.data = NULL;
    return AXEB_OK;
}

static axeb_status choose(problem *p) {
    TRY(read_members(p));
    if (!p->matrix.data)
        return REJECT(p->archive, "the tar archive holds no Matrix Market, Harwell- or "
                                  "Rutherford-Boeing, NumPy or PETSc file");
    if (p->has_twin || strlen(p->family) != p->matrix.stem + 1)
        return REJECT(p->archive,
                      "the tar archive holds several matrices: %s; pass one, as in "
                      "tar -xOf ARCHIVE MEMBER | axeb solve -",
                      p->names.text);
    TRY(outcome_of(p, &p->matrix));
    return attach_sides(p);
}

axeb_status problem_read(input *archive, struct queue *cpu, axeb_data **d) {
    problem p = {.archive = archive, .cpu = cpu};
    axeb_status status = choose(&p);
    *d = p.matrix.data;
    data_destroy(p.sides.data);
    return status;
}
