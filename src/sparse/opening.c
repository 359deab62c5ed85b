#include "opening.h"

#include "costs.h"

/* How many iterations each takes for one of ILU(0) in the natural order. Jacobi needs a dominant
 * diagonal to do so well, and colours can do much worse, so theirs has a margin. */
static const double JACOBI_ITERATIONS = 3, MULTICOLOR_ITERATIONS = 2.5;

/* Keeping row sums tames the smooth errors of a diffusion problem. On a grid of length L, the best
 * part to leave out falls as 1 / L^2, until rounding takes over. */
static double relaxation_for(const facts *f) {
    double left_out = fmax(20 / (f->length * f->length), type_is_single(f->type) ? 1e-3 : 1e-5);
    return f->is_diffusive && f->ranks == 1 && left_out < 0.5 ? 1 - left_out : 0;
}

/* It gains only where the rows come plane by plane, so that the levels are few for the length. */
static double relaxed_iterations(const facts *f, double relaxation) {
    return f->depth <= 10 * f->length ? pow(1 - relaxation, 0.15) : 1;
}

static choice in_natural_order(const facts *f, const options *wishes, recipe base) {
    if (wishes->relaxation > 0 || base.ordering == ORDERING_MULTICOLOR || relaxation_for(f) == 0)
        return (choice){base, "it is the cheapest that is likely to do"};
    base.relaxation = relaxation_for(f);
    return (choice){base, "the signs are those of diffusion, where keeping row sums pays"};
}

choice choose_opening(const facts *f, const options *wishes, recipe base) {
    base.is_hermitian = f->is_hermitian && f->ranks == 1;
    bool is_definite =
        base.method == METHOD_CG && f->is_hermitian && f->is_one_signed && !base.matched;
    base.precond = is_definite && wishes->overlap == 0 ? PRECOND_IC0 : PRECOND_ILU0;
    choice natural = in_natural_order(f, wishes, base);
    if (!f->on_gpu || f->ranks > 1 || wishes->ordering != ORDERING_AUTO || wishes->relaxation > 0)
        return natural;

    recipe coloured = base, diagonal = base;
    coloured.ordering = ORDERING_MULTICOLOR, diagonal.precond = PRECOND_JACOBI;
    double by_levels =
        relaxed_iterations(f, natural.recipe.relaxation) * iteration_seconds(f, &base, 1);
    double by_colours = MULTICOLOR_ITERATIONS * iteration_seconds(f, &coloured, 1);
    double by_jacobi =
        f->is_dominant ? JACOBI_ITERATIONS * iteration_seconds(f, &diagonal, 0) : (double)INFINITY;
    if (by_levels <= fmin(by_colours, by_jacobi))
        return natural;
    return (choice){by_colours < by_jacobi ? coloured : diagonal,
                    "the GPU would mostly wait between the levels of the natural order"};
}
