/* A result as one line of JSON. */
#ifndef BENCH_JSON_H
#define BENCH_JSON_H

#include "result.h"
#include "suite.h"

void print_json(const session *s, const suite *from, const result *r);

#endif
