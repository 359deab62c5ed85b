#include "account.h"

#include <stdio.h>
#include <string.h>

static void write_line(account *a, const char *line) {
    (void)snprintf(a->text + a->kept, sizeof a->text - a->kept, "%s%s", a->kept ? "\n" : "", line);
}

void account_keep(account *a) {
    a->kept = strlen(a->text);
}

void account_open(account *a, const strategy *s) {
    message line;
    a->text[0] = '\0', a->kept = 0;
    if (!strategy_is_free(s))
        return;
    describe_facts(&s->facts, &line);
    write_line(a, line.text);
    account_keep(a);
}

/* Each of these begins with a comma. */
static void list_details(const recipe *r, double shift, message *to) {
    message_set(to, "%s%s", r->matched ? ", rows matched" : "", r->scaled ? ", scaled" : "");
    if (r->method != METHOD_DIRECT && r->ordering != ORDERING_NATURAL)
        message_set(to, "%s, %s order", to->text, ordering_name(r));
    if (r->precond == PRECOND_ILUT)
        message_set(to, "%s, dropping below %g", to->text, r->drop_tolerance);
    if (r->relaxation > 0)
        message_set(to, "%s, relaxed by %.4g", to->text, r->relaxation);
    if (shift > 0)
        message_set(to, "%s, shifted by %.2g", to->text, shift);
}

void account_tell(account *a, const choice *c, const char *factors, double shift,
                  const char *ending) {
    const recipe *r = &c->recipe;
    message line, details;
    list_details(r, shift, &details);
    if (details.text[0])
        message_set(&details, " (%s)", details.text + strlen(", "));
    message_set(&line, "tried %s with %s%s, because %s: %s",
                r->method == METHOD_DIRECT ? "a direct solve" : method_name(r),
                strcmp(factors, "none") == 0 ? "no preconditioner" : factors, details.text, c->why,
                ending);
    write_line(a, line.text);
}
