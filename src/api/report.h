/* The report of a checked solve, which the caller gets whatever the outcome. */
#ifndef AXEB_REPORT_H
#define AXEB_REPORT_H

#include "context.h"

/* What is reported of a solve that did not start. */
axeb_report report_blank(void);

/* The same, once the context has chosen a device for a dense method. */
axeb_report report_of_dense(const axeb_context *context, const char *method);

/* Moves the account to the context, so that it outlasts the solver. */
void report_keep_account(axeb_context *context, axeb_report *report);

/* A NULL report passes both. The second returns `status`. */
axeb_status report_check(axeb_context *context, const axeb_report *callers);
axeb_status report_deliver(axeb_status status, axeb_report found, axeb_report *callers);

#endif
