/* What was asked for in the options, and whether it suits the work. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli.h"

/* The index of one of the library's options, or of the command's own; or -1. */
int library_option(const char *key);
int own_flag(const command *cmd, const char *key);

/* Whether the command line, or failing that the environment, gives a library option this value. */
bool option_is(const cli *c, const char *key, const char *value);

/* Whether either gives it a value other than auto. */
bool is_named(const cli *c, const char *key);

bool names_lu(const cli *c); /* in double precision, or refined from single */
bool names_dense_method(const cli *c);
bool names_sparse_method(const cli *c);

/* How many the command may use for work of its own. */
int cpu_threads(const cli *c);

/* Sets c->grid_rows and c->grid_cols. */
axeb_status read_grid(cli *c);

/* NULL-ended lists of the options that only one kind of work reads, and of those that serve only
 * the library's other callers. */
extern const char *const sparse_options[], *const krylov_options[], *const ilu_options[];
extern const char *const dense_options[], *const lu_options[];
extern const char *const grid_options[], *const hidden_options[];

/* Refuses the latter on the command line, and undoes what the environment has set of them. */
axeb_status drop_hidden_options(cli *c);

bool is_listed(const char *key, const char *const *keys);

/* Fails if the command line asks for one of these, which does not apply to `work`. */
axeb_status refuse_options(cli *c, const char *const *keys, const char *work);
/* The same for those of sparse solves, Krylov methods and incomplete factors together. */
axeb_status refuse_sparse_options(cli *c, const char *work);

#endif
