/* The traits of a matrix. */
#include "survey.h"

#include "cpu.h"
#include "team.h"

typedef struct survey_job {
    csr a;
    int shares;
    traits *parts; /* one for each share */
} survey_job;

#define KERNELS "survey.inc"
#include "each_type.h"

axeb_status cpu_survey(queue *q, const csr *a, traits *found) {
    traits parts[MOST_THREADS];
    survey_job job = {*a, team_size(q, a->nnz), parts};
    team_each(q, a->nnz, FOR_TYPE(a->type, survey_share), &job);
    *found = (traits){0};
    for (int k = 0; k < job.shares; k++)
        traits_add(found, &parts[k]);
    return AXEB_OK;
}
