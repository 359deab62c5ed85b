#include "strategy.h"

#include "costs.h"
#include "dense_backend.h"
#include "node.h"
#include "opening.h"
#include "outlook.h"

enum {
    FEWEST_ITERATIONS = 8,   /* that a rate can be read from */
    BRIEF_TRIAL = 30,        /* iterations, of a choice that works soon or not at all */
    MOST_UNREVIEWED = 1000,  /* iterations, however dear the next choice is */
    ALWAYS_AFFORDABLE = 5000 /* iterations; a lower max-iter is no reason to escalate */
};

/* A choice runs for at least this part of the time that the next would take. Convergence often
 * speeds up, and this bounds what leaving too soon can cost. */
static const double TRIAL = 0.2;

static const double HOPELESS = 1e9;   /* iterations */
static const double NEGLIGIBLE = 0.1; /* seconds, which are not worth a less sure choice */

void strategy_init(strategy *s, const matrix *a, partners *p, whole_factors *w, const options *o) {
    *s = (strategy){.a = a, .partners = p, .whole = w, .wishes = *o, .sides = 1};
}

bool strategy_picks_precond(const strategy *s) {
    return s->wishes.precond == PRECOND_AUTO && !s->has_custom && s->wishes.method != METHOD_DIRECT;
}

bool strategy_is_free(const strategy *s) {
    return s->wishes.method == METHOD_AUTO || strategy_picks_precond(s);
}

axeb_status strategy_budget(strategy *s, int64_t *bytes) {
    if (s->budget == 0) {
        double all = (double)(s->wishes.max_memory ? s->wishes.max_memory : share_of_memory() / 2);
        TRY(partners_add_up(s->partners, &all, 1));
        s->budget = (int64_t)fmin(all, 0x1p62);
    }
    *bytes = s->budget;
    return AXEB_OK;
}

/* ---- Direct solves ---- */

static axeb_status offer_direct(strategy *s, double within, const char *why, choice *c) {
    TRY(study_direct(s, within));
    if (direct_seconds(s) < within)
        *c = (choice){{.method = METHOD_DIRECT, .precond = PRECOND_DIRECT}, why};
    return AXEB_OK;
}

static axeb_status offer_first_direct(strategy *s, choice *c) {
    double incomplete = ilu0_seconds(&s->facts);
    if (may_go_direct(s) && whole_is_current(s->whole))
        return offer_direct(s, INFINITY, "its factors are at hand", c);
    if (incomplete > least_direct_seconds(&s->facts))
        return offer_direct(s, incomplete, "such long rows make ILU(0) dearer", c);
    return AXEB_OK;
}

/* ILUT may fail where a direct solve does not, so that is worth a few times as long. */
static double worth_of_thresholds(const strategy *s, double fill) {
    return 4 * threshold_seconds(&s->facts, fill) * s->sides;
}

/* ---- Iterative ones ---- */

static bool suits_cg(const strategy *s, const recipe *r) {
    bool restricted = s->partners && s->wishes.overlap > 0 && s->wishes.schwarz != SCHWARZ_ADDITIVE;
    return s->facts.is_hermitian && s->facts.is_one_signed && !r->matched && !restricted &&
           !s->has_custom;
}

static recipe with_method(const strategy *s, recipe r, int64_t method) {
    if (s->wishes.method == METHOD_AUTO)
        r.method = method;
    return r;
}

/* Whether ILUT, which needs no diagonal, is among the choices. */
static bool may_use_thresholds(const strategy *s) {
    bool is_named = s->wishes.precond == PRECOND_ILUT && !s->has_custom;
    return is_named || (strategy_picks_precond(s) && s->wishes.method != METHOD_CG);
}

static bool starts_with_thresholds(const strategy *s) {
    const facts *f = &s->facts;
    bool is_poor = s->wishes.matching != CHOICE_ON && (f->zeros > 0 || f->weak > f->rows / 10);
    return may_use_thresholds(s) && (is_poor || s->wishes.precond == PRECOND_ILUT);
}

static choice opening(const strategy *s) {
    recipe r = recipe_as_named(&s->wishes);
    if (!strategy_is_free(s))
        return (choice){r, "the options name it"};
    if (starts_with_thresholds(s))
        return (choice){0};
    r = with_method(s, r, suits_cg(s, &r) ? METHOD_CG : METHOD_BICGSTAB);
    if (strategy_picks_precond(s))
        return choose_opening(&s->facts, &s->wishes, r);
    return (choice){r, "it is the cheapest method that suits the matrix"};
}

/* What the opening saved on, if it was not this already. */
static choice plain(const strategy *s) {
    recipe r = recipe_as_named(&s->wishes);
    if (!strategy_is_free(s) || starts_with_thresholds(s))
        return (choice){0};
    if (!strategy_picks_precond(s))
        return (choice){with_method(s, r, METHOD_GMRES), "it assumes nothing of the matrix"};
    recipe first = opening(s).recipe;
    bool was_bold = first.precond == PRECOND_JACOBI || first.relaxation != r.relaxation ||
                    first.ordering != r.ordering || (first.method != r.method && s->partners);
    return (choice){r, was_bold ? "it assumes less of the matrix" : NULL};
}

/* ILUT's fill is needless if only the order of the rows is at fault, and dear in a random pattern.
 */
static axeb_status offer_matching(strategy *s, choice *c) {
    bool is_poor = starts_with_thresholds(s), pays = false;
    bool may_help = is_poor || (s->setback == GOT_NOWHERE && !s->facts.is_dominant);
    if (!may_help || s->partners || !strategy_picks_precond(s) || !may_use_thresholds(s) ||
        s->wishes.matching != CHOICE_AUTO || threshold_seconds(&s->facts, USUAL_FILL) < NEGLIGIBLE)
        return AXEB_OK;
    if (is_poor)
        TRY(is_merely_shuffled(s, &pays));
    const char *why = pays ? "the large entries only need to be brought to the diagonal"
                           : "fill would be dear in so scattered a pattern";
    if (!pays)
        TRY(is_tangled(s, &pays));
    *c = (choice){recipe_as_named(&s->wishes), pays ? why : NULL};
    c->recipe.matched = true;
    return AXEB_OK;
}

/* The scales of columns can make a diagonal look weak, and do not matter to ILU(0). */
static choice despite_weakness(const strategy *s) {
    bool may_do = starts_with_thresholds(s) && strategy_picks_precond(s) && s->facts.zeros == 0;
    return (choice){recipe_as_named(&s->wishes),
                    may_do ? "a weak diagonal may be a mere matter of units" : NULL};
}

/* Strong convection makes the solves with incomplete factors blow up, but not GMRES itself. */
static choice without_factors(const strategy *s) {
    recipe r = with_method(s, recipe_as_named(&s->wishes), METHOD_GMRES);
    r.precond = PRECOND_JACOBI, r.relaxation = 0;
    bool may_do = s->setback == GOT_NOWHERE && strategy_picks_precond(s) &&
                  !starts_with_thresholds(s) && !s->facts.is_hermitian && r.method == METHOD_GMRES;
    return (choice){r, may_do ? "the factors seem to be unstable" : NULL};
}

/* Half of the budget goes to the factors, which are held twice while they are made, and half to
 * the two bases of GMRES. */
static axeb_status fit_budget(strategy *s, recipe *r) {
    queue *q = s->a->queue;
    int64_t budget = 0, room = INT64_MAX;
    TRY(strategy_budget(s, &budget));
    if (is_on_gpu(q) && !s->partners)
        TRY(q->backend->dense->free_memory(q, &room));
    budget = smaller(budget, room);
    double quarter = (double)budget / 4, size = (double)type_size(s->facts.type);
    r->max_fill = fmin(r->max_fill, fmax(1, quarter / (s->facts.nnz * (size + 4))));
    r->restart = (int64_t)fmin((double)r->restart, fmax(5, quarter / (s->facts.rows * size)));
    return AXEB_OK;
}

static axeb_status offer_no_factors(strategy *s, choice *c) {
    *c = without_factors(s);
    return c->why ? fit_budget(s, &c->recipe) : AXEB_OK;
}

/* Factors that keep small entries pivot by themselves, and are spoiled by rounding to single. */
static axeb_status offer_threshold(strategy *s, rung which, choice *c) {
    static const struct threshold_step {
        double drop_tolerance;
        bool matched;
        const char *why;
    } steps[] = {
        [LOOSE_THRESHOLD] = {1e-3, true,
                             "it brings large entries to the diagonal, and keeps large fill"},
        [TIGHT_THRESHOLD] = {1e-6, true, "it keeps more of the fill"},
        [FULL_THRESHOLD] = {1e-9, false,
                            "it keeps all the fill that it may, and finds its own pivots"}};
    const struct threshold_step *t = &steps[which];
    const options *o = &s->wishes;
    if (!strategy_is_free(s) || !may_use_thresholds(s))
        return AXEB_OK;
    recipe r = with_method(s, recipe_as_named(o), METHOD_GMRES);
    r.precond = PRECOND_ILUT, r.relaxation = 0, r.mends_pivots = true;
    r.matched = o->matching == CHOICE_AUTO ? t->matched : r.matched;
    r.scaled = o->scaling != CHOICE_OFF;
    if (o->ordering == ORDERING_AUTO)
        r.ordering = ORDERING_RCM;
    if (o->precond == PRECOND_AUTO)
        r.drop_tolerance = t->drop_tolerance;
    if (o->factor_precision == PRECISION_AUTO && r.drop_tolerance <= 1e-6)
        r.precision = PRECISION_DOUBLE;
    TRY(fit_budget(s, &r));
    *c = (choice){r, t->why};
    return AXEB_OK;
}

/* ---- The ladder ---- */

static bool was_tried(const strategy *s, const recipe *r) {
    for (int k = 0; k < s->count; k++)
        if (recipes_agree(&s->tried[k].recipe, r))
            return true;
    return false;
}

static bool has_hope(const strategy *s) {
    return isfinite(s->hope_seconds) && !s->singular.text[0];
}

/* Of the quickest step that may follow, for each right-hand side. */
static double next_seconds(const strategy *s, double fill) {
    bool has_thresholds = s->rung < FULL_THRESHOLD && may_use_thresholds(s);
    double thresholds = has_thresholds ? worth_of_thresholds(s, fill) : (double)INFINITY;
    return fmin(direct_seconds(s), thresholds) / s->sides;
}

/* A choice that was left for ILUT may be the quickest after all, now that ILUT has failed. */
static axeb_status offer_return(strategy *s, choice *c) {
    if (!has_hope(s) || !may_use_thresholds(s) || s->hope.precond == PRECOND_ILUT)
        return AXEB_OK;
    TRY(study_direct(s, worth_of_thresholds(s, s->fill)));
    if (2 * s->hope_seconds < next_seconds(s, s->fill))
        *c = (choice){s->hope, "what is left would cost more"};
    return AXEB_OK;
}

static axeb_status offer(strategy *s, rung which, choice *c) {
    switch (which) {
    case FIRST_DIRECT:
        return offer_first_direct(s, c);
    case OPENING:
        *c = opening(s);
        return AXEB_OK;
    case PLAIN:
        *c = plain(s);
        return AXEB_OK;
    case MATCHED:
        return offer_matching(s, c);
    case EARLY_DIRECT:
    case MIDDLE_DIRECT:
        return offer_direct(s, worth_of_thresholds(s, s->fill), "its factors cost little", c);
    case WEAK_DIAGONAL:
        *c = despite_weakness(s);
        return AXEB_OK;
    case NO_FACTORS:
        return offer_no_factors(s, c);
    case RETURN:
        return offer_return(s, c);
    case LAST_DIRECT:
        return offer_direct(s, INFINITY, "it is the last resort", c);
    case SECOND_CHANCE:
        *c = (choice){s->hope, has_hope(s) ? "nothing else did better" : NULL};
        return AXEB_OK;
    default:
        return offer_threshold(s, which, c);
    }
}

static axeb_status climb(strategy *s, rung from, bool *found) {
    for (s->rung = from; s->rung < RUNGS; s->rung++) {
        choice c = {0};
        TRY(offer(s, s->rung, &c));
        if (c.why && s->wishes.max_memory && c.recipe.method != METHOD_DIRECT)
            TRY(fit_budget(s, &c.recipe));
        bool may_repeat = s->rung == RETURN || s->rung == SECOND_CHANCE;
        *found = c.why && (may_repeat || !was_tried(s, &c.recipe));
        if (*found) {
            s->tried[s->count++] = c;
            break;
        }
    }
    return AXEB_OK;
}

axeb_status strategy_begin(strategy *s, bool *is_new) {
    choice before = opening(s);
    if (strategy_is_free(s) || s->wishes.max_memory)
        TRY(find_facts(s->a, s->partners, &s->facts));
    choice now = opening(s);
    *is_new = s->count == 0 || s->rung == RUNGS || !recipes_agree(&before.recipe, &now.recipe);
    s->is_inherited = !*is_new, s->has_outgrown = false;
    s->hope_seconds = INFINITY, s->singular.text[0] = '\0';
    if (s->is_inherited) {
        if (s->count > 1)
            s->tried[0] = (choice){strategy_choice(s)->recipe, "it suited the earlier values"};
        s->count = 1;
        return AXEB_OK;
    }
    bool found = false;
    s->count = 0, s->budget = 0, s->fill = 0;
    return climb(s, FIRST_DIRECT, &found);
}

axeb_status strategy_escalate(strategy *s, setback how, bool *found) {
    *found = false;
    s->setback = how;
    if (how != AT_ROUNDING_LEVEL) {
        rung next = s->is_inherited ? FIRST_DIRECT : s->rung + 1;
        s->is_inherited = false;
        return climb(s, next, found);
    }
    choice c = {0};
    TRY(offer_direct(s, 1, "it may round less", &c));
    *found = c.why != NULL;
    if (*found)
        s->tried[s->count++] = c, s->rung = SECOND_CHANCE;
    return AXEB_OK;
}

/* The iterations of the present choice that cost as much as the next would. */
static double rival_iterations(const strategy *s, double each) {
    double next = next_seconds(s, s->rung == RETURN ? s->fill : USUAL_FILL);
    return (isfinite(next) ? next : s->hope_seconds) / each;
}

static bool should_leave(const strategy *s, progress p, double each) {
    double rival = rival_iterations(s, each);
    bool has_next = isfinite(rival) || s->is_inherited || (s->rung == OPENING && plain(s).why);
    double most = s->rung == MATCHED || s->rung == NO_FACTORS ? BRIEF_TRIAL : MOST_UNREVIEWED;
    /* A return must leave iterations for the surer steps that it puts off. */
    double affordable =
        s->rung == RETURN ? p.allowed / 2 - p.done : fmax(p.allowed, ALWAYS_AFFORDABLE);
    return has_next && p.done >= fmin(TRIAL * rival, most) &&
           p.needed > fmin(rival + FEWEST_ITERATIONS, affordable);
}

axeb_status strategy_review(strategy *s, progress p, bool *leave) {
    const recipe *r = &strategy_choice(s)->recipe;
    *leave = false;
    bool is_last = s->rung >= SECOND_CHANCE && !s->is_inherited;
    if (!strategy_is_free(s) || is_last || p.done < FEWEST_ITERATIONS)
        return AXEB_OK;
    double each = iteration_seconds(&s->facts, r, p.fill);
    if (!should_leave(s, p, each))
        return AXEB_OK;
    TRY(study_direct(s, worth_of_thresholds(s, USUAL_FILL)));
    *leave = should_leave(s, p, each);
    if (*leave && fmin(p.needed, HOPELESS) * each < s->hope_seconds)
        s->hope = *r, s->hope_seconds = fmin(p.needed, HOPELESS) * each;
    return AXEB_OK;
}

const char *strategy_advice(const strategy *s) {
    if (s->wishes.method != METHOD_AUTO || !strategy_picks_precond(s))
        return "name neither the method nor the preconditioner, so that axeb can try more";
    if (!s->whole)
        return "there is no direct solve across ranks, so raise overlap or max-fill";
    if (s->wishes.no_direct)
        return "raise max-fill, or allow a direct solve";
    if (may_go_direct(s) || s->has_outgrown)
        return "a direct solve would not fit, so raise max-memory or max-fill";
    return "the matrix may be too ill-conditioned for this rtol";
}
