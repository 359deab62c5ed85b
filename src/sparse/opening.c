#include "opening.h"

#include "costs.h"

/* How many iterations each takes for one of ILU(0) in the natural order, on diffusion problems. */
static const double JACOBI_ITERATIONS = 3, MULTICOLOR_ITERATIONS = 1.5;

/* Keeping row sums tames the smooth errors of a diffusion problem, and the longer its grid, the
 * more nearly they should be kept. */
static double relaxation_for(const facts *f) {
    return f->is_diffusive && f->ranks == 1 ? fmax(0, 1 - 1 / fmin(f->length, 1e4)) : 0;
}

static double relaxed_iterations(double relaxation) {
    return pow(1 - relaxation, 0.2);
}

choice choose_opening(const facts *f, const options *wishes, recipe base) {
    bool is_definite = base.method == METHOD_CG && f->is_hermitian && !base.matched;
    base.precond = is_definite ? PRECOND_IC0 : PRECOND_ILU0;
    choice best = {base, "it is the cheapest that is likely to do"};
    if (wishes->relaxation == 0 && base.ordering != ORDERING_MULTICOLOR && relaxation_for(f) > 0) {
        best.recipe.relaxation = relaxation_for(f);
        best.why = "the signs are those of diffusion, where factors that keep row sums do best";
    }
    if (!f->on_gpu || !f->is_dominant || f->ranks > 1 || wishes->ordering != ORDERING_AUTO)
        return best;

    recipe coloured = base, diagonal = base;
    coloured.ordering = ORDERING_MULTICOLOR, diagonal.precond = PRECOND_JACOBI;
    double natural = relaxed_iterations(best.recipe.relaxation) * iteration_seconds(f, &base, 1);
    double by_colours = MULTICOLOR_ITERATIONS * iteration_seconds(f, &coloured, 1);
    double by_jacobi = JACOBI_ITERATIONS * iteration_seconds(f, &diagonal, 0);
    if (natural <= fmin(by_colours, by_jacobi))
        return best;
    return (choice){by_colours < by_jacobi ? coloured : diagonal,
                    "the GPU would mostly wait between the levels of the natural order"};
}
