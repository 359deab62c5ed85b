/* The kernel of survey.c. */

__attribute__((flatten)) static void TYPED(survey_share)(const void *job, span share,
                                                         tally *found) {
    (void)found;
    const survey_job j = *(const survey_job *)job;
    traits t = {0};
    span rows = team_span(j.a.rows, share.begin, j.shares);
    for (int32_t row = (int32_t)rows.begin; row < rows.end; row++) {
        scalar diagonal = diagonal_entry(TYPE_TAG, &j.a, row);
        row_weight others = survey_entries(TYPE_TAG, &j.a, row, diagonal, 0, 1, &t);
        survey_diagonal(TYPE_TAG, &j.a, row, diagonal, others, &t);
    }
    j.parts[share.begin] = t;
}
