#include "narrow_account.h"

#include <inttypes.h>
#include <math.h>

static const char *plural(int64_t count) {
    return count == 1 ? "" : "s";
}

void account_for_fallback(narrow_account *a, axeb_report *report, const message *cause) {
    a->fell_back = true, a->abandoned_steps = report->iterations;
    message_set(&a->text,
                "LU in single precision: given up after %" PRId64 " step%s of refinement, as %s\n"
                "LU in double precision took its place",
                report->iterations, plural(report->iterations), cause->text);
    report->iterations = 0, report->warning = "";
    report->relative_residual = report->backward_error = report->condition_estimate = NAN;
}

void account_conclude(narrow_account *a, axeb_report *report, axeb_status status) {
    if (!a->fell_back && status == AXEB_OK)
        message_set(&a->text, "LU in single precision: refined to double in %" PRId64 " step%s",
                    report->iterations, plural(report->iterations));
    report->method = a->fell_back ? "lu" : "refine";
    report->factor_precision = a->fell_back ? "double" : "single";
    report->fell_back = a->fell_back;
    report->account = a->fell_back || status == AXEB_OK ? a->text.text : "";
    report->iterations += a->abandoned_steps;
    a->abandoned_steps = 0;
}
