/* The public calls that only a binding to another language needs. */
#include "context.h"

axeb_status axeb_fail(axeb_context *context, axeb_status status, const char *cause) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    REQUIRE(context, cause);
    return FAIL(&context->message, status, "%s", cause);
}

axeb_status axeb_reset_options(axeb_context *context) {
    if (!context)
        return AXEB_BAD_ARGUMENT;
    context->options = context->first_options;
    return AXEB_OK;
}
