/* In these two, a NULL list of rows counts 0, 1, ... */
static inline void TYPED(subtract)(int32_t count, const NUMBER *restrict column,
                                   const int32_t *rows, NUMBER multiplier, NUMBER *restrict x) {
    for (int32_t i = 0; i < count; i++)
        x[rows ? rows[i] : i] -= column[i] * multiplier;
}

static inline NUMBER TYPED(dot)(int32_t count, const NUMBER *column, const int32_t *rows,
                                const NUMBER *x) {
    NUMBER sums[4] = {0};
    int32_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += column[i + k] * x[rows ? rows[i + k] : i + k];
    for (; i < count; i++)
        sums[0] += column[i] * x[rows ? rows[i] : i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static inline const NUMBER *TYPED(column)(const supernodes *f, supernode s, int32_t j) {
    return (const NUMBER *)f->values + s.start + (int64_t)j * s.height;
}

static void TYPED(solve_lower)(const supernodes *f, void *vector, void *work) {
    NUMBER *x = vector, *part = work;
    for (int32_t k = 0; k < f->count; k++) {
        supernode s = supernode_at(f, k);
        if (s.width < WIDE_SUPERNODE) {
            for (int32_t j = 0, below = 1; j < s.width; j++, below++)
                TYPED(subtract)
            (s.height - below, TYPED(column)(f, s, j) + below, s.rows + below, x[s.first + j], x);
            continue;
        }
        for (int32_t i = 0; i < s.height; i++)
            part[i] = x[s.rows[i]];
        for (int32_t j = 0, below = 1; j < s.width; j++, below++)
            TYPED(subtract)
        (s.height - below, TYPED(column)(f, s, j) + below, NULL, part[j], part + below);
        for (int32_t i = 0; i < s.height; i++)
            x[s.rows[i]] = part[i];
    }
}

static void TYPED(solve_upper)(const supernodes *f, void *vector) {
    const NUMBER *upper = f->upper_values;
    NUMBER *x = vector;
    for (int32_t k = f->count - 1; k >= 0; k--) {
        supernode s = supernode_at(f, k);
        for (int32_t j = s.width - 1; j >= 0; j--) {
            const NUMBER *column = TYPED(column)(f, s, j);
            const int32_t *p = f->upper_offsets + s.first + j;
            NUMBER solved = x[s.first + j] /= column[j];
            TYPED(subtract)(j, column, NULL, solved, x + s.first);
            TYPED(subtract)(p[1] - p[0], upper + p[0], f->upper_rows + p[0], solved, x);
        }
    }
}

static void TYPED(solve_upper_transposed)(const supernodes *f, void *vector) {
    const NUMBER *upper = f->upper_values;
    NUMBER *x = vector;
    for (int32_t k = 0; k < f->count; k++) {
        supernode s = supernode_at(f, k);
        for (int32_t j = 0; j < s.width; j++) {
            const NUMBER *column = TYPED(column)(f, s, j);
            const int32_t *p = f->upper_offsets + s.first + j;
            NUMBER known = TYPED(dot)(p[1] - p[0], upper + p[0], f->upper_rows + p[0], x) +
                           TYPED(dot)(j, column, NULL, x + s.first);
            x[s.first + j] = (x[s.first + j] - known) / column[j];
        }
    }
}

static void TYPED(solve_lower_transposed)(const supernodes *f, void *vector, void *work) {
    NUMBER *x = vector, *part = work;
    for (int32_t k = f->count - 1; k >= 0; k--) {
        supernode s = supernode_at(f, k);
        if (s.width < WIDE_SUPERNODE) {
            for (int32_t j = s.width - 1, below = s.width; j >= 0; j--, below--)
                x[s.first + j] -=
                    TYPED(dot)(s.height - below, TYPED(column)(f, s, j) + below, s.rows + below, x);
            continue;
        }
        for (int32_t i = 0; i < s.height; i++)
            part[i] = x[s.rows[i]];
        for (int32_t j = s.width - 1, below = s.width; j >= 0; j--, below--)
            x[s.first + j] = part[j] -=
                TYPED(dot)(s.height - below, TYPED(column)(f, s, j) + below, NULL, part + below);
    }
}
