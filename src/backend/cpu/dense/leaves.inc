/* The kernels of leaves.h. Later files use earlier ones. */
#include "columns.inc"
#include "divide.inc"

#include "slabs.inc"
#include "strip.inc"

#include "cholesky.inc"
#include "finite.inc"
#include "gram.inc"
#include "measure.inc"
#include "reflect.inc"
#include "substitute.inc"
#include "thin.inc"
#include "tiled.inc"
#include "upper.inc"

static const leaves TYPED(all) = {
    .rival_blas = rival_blas,
    .factor_strip = TYPED(factor_strip),
    .substitute_singly = TYPED(substitute_singly),
    .substitute = TYPED(substitute),
    .multiply_thin = TYPED(multiply_thin),
    .multiply_in_tiles = TYPED(multiply_in_tiles),
    .all_finite = TYPED(all_finite),
    .measure = TYPED(measure),
    .reflect_singly = TYPED(reflect_singly),
    .reflect_strip = TYPED(reflect_strip),
    .form_t = TYPED(form_t),
    .factor_gram = TYPED(factor_gram),
    .rebuild_reflectors = TYPED(rebuild_reflectors),
    .divide_by_upper = TYPED(divide_by_upper),
    .multiply_by_upper = TYPED(multiply_by_upper),
    .add_gram = TYPED(add_gram),
    .store_gram = TYPED(store_gram),
};
