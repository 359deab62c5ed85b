#include "report.h"

#include "call.h"

axeb_report report_blank(void) {
    return (axeb_report){.method = "",
                         .precond = "",
                         .factor_precision = "",
                         .relative_residual = NAN,
                         .backward_error = NAN,
                         .device = "",
                         .device_reason = "",
                         .warning = "",
                         .condition_estimate = NAN,
                         .flop_rate = NAN,
                         .ordering = "",
                         .account = ""};
}

axeb_report report_of_dense(const axeb_context *context, const char *method) {
    axeb_report report = report_blank();
    report.method = method, report.precond = "none";
    report.device = context->dense_queue->name, report.device_reason = context->device_reason.text;
    return report;
}

void report_keep_account(axeb_context *context, axeb_report *report) {
    copy_text(context->account, sizeof context->account, report->account);
    report->account = context->account;
}

axeb_status report_check(axeb_context *context, const axeb_report *callers) {
    if (callers && callers->size < sizeof callers->size)
        return FAIL(&context->message, AXEB_BAD_ARGUMENT,
                    "set report->size to sizeof(axeb_report) before the call");
    return AXEB_OK;
}

axeb_status report_deliver(axeb_status status, axeb_report found, axeb_report *callers) {
    if (callers)
        fill_sized(callers, &found, sizeof found);
    return status;
}
