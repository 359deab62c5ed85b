/* What a report says of the method "refine", on one device or on a grid. */
#ifndef AXEB_NARROW_ACCOUNT_H
#define AXEB_NARROW_ACCOUNT_H

#include "status.h"

/* Starts as zero. */
typedef struct narrow_account {
    bool fell_back;
    int64_t abandoned_steps; /* that no report has counted yet */
    message text;
} narrow_account;

/* After a solve with factors in single precision that calls_for_double(). */
void account_for_fallback(narrow_account *a, axeb_report *report, const message *cause);

/* After the last solve of a call. The report then points into the account. */
void account_conclude(narrow_account *a, axeb_report *report, axeb_status status);

#endif
