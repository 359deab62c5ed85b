/* The kernels of leaves.h. Later files use earlier ones. */
#include "divide.inc"
#include "strip.inc"

#include "columns.inc"

#include "cholesky.inc"
#include "gram.inc"
#include "measure.inc"
#include "reflect.inc"
#include "thin.inc"
#include "upper.inc"

#include "substitute.inc"

static const leaves TYPED(all) = {
    TYPED(factor_strip),      TYPED(substitute),         TYPED(multiply_thin),
    TYPED(measure),           TYPED(reflect_strip),      TYPED(form_t),
    TYPED(factor_gram),       TYPED(rebuild_reflectors), TYPED(divide_by_upper),
    TYPED(multiply_by_upper), TYPED(add_gram),           TYPED(store_gram)};
