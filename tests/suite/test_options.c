/* Options, statuses and the list of devices. */
#include <stdlib.h>
#include <string.h>

#include "suite.h"

static axeb_status try_option(const char *key, const char *value) {
    return axeb_set_option(test.context, key, value);
}

static outcome solve_a_small_problem(void) {
    matrix a = convection(10);
    return solve(a, random_vector(a.rows, 1));
}

TEST(unknown_option_suggests_the_nearest, IN_DOUBLE | HOST_ARRAYS) {
    assert_fails(try_option("maxiter", "5"), AXEB_BAD_ARGUMENT, "max-iter");
    assert_fails(try_option("factor_precison", "auto"), AXEB_BAD_ARGUMENT, "factor-precision");
    assert_fails(try_option("metod", "cg"), AXEB_BAD_ARGUMENT, "method");
    assert_fails(try_option("grid", "2x2"), AXEB_BAD_ARGUMENT, "grid");
    assert_null(strstr(axeb_message(test.context), "nearest"));
    assert_fails(try_option(NULL, "cg"), AXEB_BAD_ARGUMENT, "");
}

TEST(bad_value_is_refused_by_its_key_and_changes_nothing, IN_DOUBLE | HOST_ARRAYS) {
    const char *bad[][2] = {{"method", "c"},     {"method", "cg|bicgstab"},
                            {"precond", ""},     {"device", "gpu"},
                            {"device", "cuda:"}, {"device", "cuda:-1"},
                            {"rtol", "-1e-3"},   {"rtol", "nan"},
                            {"rtol", "1e-3x"},   {"atol", "inf"},
                            {"atol", ""},        {"max-iter", "-1"},
                            {"max-iter", "2.5"}, {"max-iter", "99999999999999999999"},
                            {"threads", "-2"},   {"profile", "maybe"}};
    vector before = solve_a_small_problem().x;
    for (size_t k = 0; k < COUNT(bad); k++) {
        set_subject("%s = \"%s\"", bad[k][0], bad[k][1]);
        assert_fails(try_option(bad[k][0], bad[k][1]), AXEB_BAD_ARGUMENT, bad[k][0]);
    }
    assert_true(distance(solve_a_small_problem().x, before) == 0);
}

TEST(null_value_restores_the_default, IN_DOUBLE | HOST_ARRAYS) {
    name_plain_recipe(test.context);
    set_option("max-iter", "1");
    assert_fails(solve_a_small_problem().status, AXEB_ITERATION_LIMIT, "");
    set_option("max-iter", NULL);
    assert_ok(solve_a_small_problem().status);
}

TEST(reset_restores_every_option, IN_DOUBLE | HOST_ARRAYS) {
    name_plain_recipe(test.context);
    set_option("max-iter", "1");
    set_option("rtol", "0");
    assert_fails(solve_a_small_problem().status, AXEB_ITERATION_LIMIT, "");
    assert_ok(axeb_reset_options(test.context));
    assert_ok(solve_a_small_problem().status);
}

TEST(every_option_is_described_and_takes_its_default, IN_DOUBLE | HOST_ARRAYS) {
    assert_null(axeb_option_at(-1));
    assert_non_null(axeb_option_at(0));
    for (int k = 0; axeb_option_at(k); k++) {
        const axeb_option_info *option = axeb_option_at(k);
        assert_true(strlen(option->help) > 0);
        set_option(option->key, option->default_value);
    }
}

TEST(solver_keeps_the_set_up_options_it_was_made_with, IN_DOUBLE | HOST_ARRAYS) {
    matrix a = diffusion(10);
    set_option("method", "cg");
    set_option("precond", "jacobi");
    axeb_solver *solver = new_solver(import(a));
    set_option("method", "bicgstab");
    set_option("precond", "ilu0");
    axeb_report report = solve_with(solver, random_vector(a.rows, 1)).report;
    assert_string_equal(report.method, "cg");
    assert_string_equal(report.precond, "jacobi");
}

static axeb_status create_with_variable(const char *name, const char *value) {
    setenv(name, value, 1);
    axeb_status status = axeb_context_create(&test.context);
    unsetenv(name);
    defer(destroy_context, test.context);
    return status;
}

TEST(environment_sets_options, IN_DOUBLE | HOST_ARRAYS) {
    assert_ok(create_with_variable("AXEB_MAX_ITER", "2"));
    name_plain_recipe(test.context);
    assert_int_equal(solve_a_small_problem().report.iterations, 2);
    assert_fails(create_with_variable("AXEB_RTOL", "small"), AXEB_BAD_ARGUMENT, "AXEB_RTOL");
}

TEST(statuses_have_fixed_names, IN_DOUBLE | HOST_ARRAYS) {
    assert_string_equal(axeb_status_name(AXEB_ZERO_PIVOT), "zero_pivot");
    assert_string_equal(axeb_status_name(AXEB_ITERATION_LIMIT), "iteration_limit");
    assert_string_equal(axeb_status_name(AXEB_OUT_OF_MEMORY), "out_of_memory");
    assert_non_null(axeb_status_name((axeb_status)999));
}

TEST(library_has_the_version_of_its_header, IN_DOUBLE | HOST_ARRAYS) {
    assert_string_equal(axeb_version(), AXEB_VERSION);
}

TEST(devices_are_listed_from_the_cpu_on, IN_DOUBLE | HOST_ARRAYS) {
    for (int index = 0; index <= test.on_gpu; index++) {
        axeb_device_info info = {.size = sizeof info};
        assert_ok(axeb_device_at(test.context, index, &info));
        assert_string_equal(info.name, index == 0 ? "cpu" : "cuda:0");
        assert_true(info.units > 0 && info.memory_bytes > 0 && strlen(info.model) > 0);
        assert_true((info.capability == 0) == (index == 0));
    }
}

TEST(absent_device_is_an_error_and_no_fallback, IN_DOUBLE | HOST_ARRAYS) {
    axeb_device_info info = {.size = sizeof info};
    assert_fails(axeb_device_at(test.context, 100, &info), AXEB_NO_DEVICE, "");

    set_option("device", "cuda:99");
    axeb_csr csr = csr_of(banded(3, 1));
    axeb_sparse *a = NULL;
    assert_fails(axeb_sparse_create(test.context, &csr, &a), AXEB_NO_DEVICE, "");
}
