#include "entries.h"

#include "cpu.h"
#include "team.h"

const dense_backend cpu_dense = {
    .prepare = cpu_load_blas,
    .count_threads = team_most,
    .with_serial_blas = cpu_with_serial_blas,
    .overlap = cpu_overlap,
    .follow = cpu_follow,
    .copy = cpu_copy_view,
    .copy_selected = cpu_copy_selected,
    .plan = cpu_plan,
    .factor_strip = cpu_factor_strip,
    .update = cpu_update,
    .swap_rows = cpu_swap_rows,
    .plan_qr = cpu_plan_qr,
    .reflect_strip = cpu_reflect_strip,
    .form_t = cpu_form_t,
    .reflect_singly = cpu_reflect_singly,
    .gram = cpu_gram,
    .factor_gram = cpu_factor_gram,
    .rebuild_reflectors = cpu_rebuild_reflectors,
    .divide_by_upper = cpu_divide_by_upper,
    .multiply_by_upper = cpu_multiply_by_upper,
    .multiply = cpu_multiply_views,
    .compose = cpu_compose,
    .solve_triangle = cpu_solve_triangle,
    .keep_signs = cpu_keep_signs,
    .rescale = cpu_rescale,
    .project_out = cpu_project_out,
    .clear_findings = cpu_clear_findings,
    .find = cpu_find,
    .measure = cpu_measure,
    .import_pivots = cpu_import_pivots,
    .export_pivots = cpu_export_pivots,
    .export_info = cpu_export_info,
};
