/* The automatic strategy: a ladder of recipes from cheap to sure, and when to leave each. It keeps
 * to whatever the options name. With partners, all ranks come to the same choices. */
#ifndef AXEB_STRATEGY_H
#define AXEB_STRATEGY_H

#include "facts.h"
#include "recipe.h"
#include "whole.h"

typedef enum rung {
    FIRST_DIRECT,
    OPENING,
    PLAIN,
    MATCHED,
    EARLY_DIRECT,
    WEAK_DIAGONAL,
    NO_FACTORS,
    LOOSE_THRESHOLD,
    RETURN,
    MIDDLE_DIRECT,
    TIGHT_THRESHOLD,
    FULL_THRESHOLD,
    LAST_DIRECT,
    SECOND_CHANCE,
    RUNGS
} rung;

/* Where the choices so far have left the residual. */
typedef enum setback { GOT_NOWHERE, FELL_SHORT, AT_ROUNDING_LEVEL } setback;

typedef struct choice {
    recipe recipe;
    const char *why; /* NULL if there is no such choice */
} choice;

typedef struct strategy {
    const matrix *a;
    partners *partners;
    whole_factors *whole; /* NULL if there can be no direct solve */
    options wishes;
    bool has_custom; /* preconditioner */
    double sides;    /* how many right-hand sides are still to come, this one included */
    double fill;     /* the most that incomplete factors have had */

    facts facts;
    int32_t front;  /* of the pattern; 0 until it is needed */
    int64_t budget; /* in bytes; 0 until it is needed */
    rung rung;
    choice tried[RUNGS]; /* the last is the present one */
    int count;
    bool is_inherited;   /* the present choice was made for earlier values */
    setback setback;     /* the latest */
    message singular;    /* why, once a direct solve has found the matrix so */
    bool has_outgrown;   /* a direct solve ran out of memory */
    recipe hope;         /* of those that were left, the one that was nearest its end */
    double hope_seconds; /* how near; infinite if none was */
} strategy;

void strategy_init(strategy *s, const matrix *a, partners *p, whole_factors *w, const options *o);

/* Whether the options leave anything to choose. */
bool strategy_is_free(const strategy *s);
/* Whether a preconditioner that cannot be made may be replaced. */
bool strategy_picks_precond(const strategy *s);

static inline const choice *strategy_choice(const strategy *s) {
    return &s->tried[s->count - 1];
}

/* Looks at the matrix's present values, and forgets what was tried. The present choice stays if
 * they lead to the same opening, unless the ladder has run out. Otherwise *is_new is set. */
axeb_status strategy_begin(strategy *s, bool *is_new);

/* Moves on to the next choice, if there is one, and from an inherited one to the top. At rounding
 * level only a quick direct solve is worth trying. */
axeb_status strategy_escalate(strategy *s, setback how, bool *found);

static inline bool strategy_has_run_out(const strategy *s) {
    return s->rung == RUNGS;
}

/* How the present choice is doing, in iterations. */
typedef struct progress {
    double done, needed, allowed; /* the second is a forecast, and may be infinite */
    double fill;
} progress;

/* Sets *leave if the next choice promises to be quicker than going on. */
axeb_status strategy_review(strategy *s, progress p, bool *leave);

/* What is left to the user once the ladder has run out. */
const char *strategy_advice(const strategy *s);

/* The bytes that factors may take. With partners the first call is collective. */
axeb_status strategy_budget(strategy *s, int64_t *bytes);

#endif
