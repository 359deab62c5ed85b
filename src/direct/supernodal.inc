static inline void TYPED(subtract)(int32_t count, const NUMBER *restrict column, NUMBER multiplier,
                                   NUMBER *restrict x) {
    for (int32_t i = 0; i < count; i++)
        x[i] -= column[i] * multiplier;
}

static inline void TYPED(subtract_at)(int32_t count, const NUMBER *column, const int32_t *rows,
                                      NUMBER multiplier, NUMBER *x) {
    for (int32_t i = 0; i < count; i++)
        x[rows[i]] -= column[i] * multiplier;
}

/* Several sums, so that each addition need not wait for the last. */
static inline NUMBER TYPED(dot)(int32_t count, const NUMBER *column, const NUMBER *x) {
    NUMBER sums[4] = {0};
    int32_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += column[i + k] * x[i + k];
    for (; i < count; i++)
        sums[0] += column[i] * x[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

static inline NUMBER TYPED(dot_at)(int32_t count, const NUMBER *column, const int32_t *rows,
                                   const NUMBER *x) {
    NUMBER even = 0, odd = count % 2 ? column[0] * x[rows[0]] : 0;
    for (int32_t i = count % 2; i < count; i += 2)
        even += column[i] * x[rows[i]], odd += column[i + 1] * x[rows[i + 1]];
    return even + odd;
}

static inline const NUMBER *TYPED(column)(const supernodes *f, supernode s, int32_t j) {
    return (const NUMBER *)f->values + s.start + (int64_t)j * s.height;
}

static void TYPED(solve_lower)(const supernodes *f, void *vector, void *work) {
    NUMBER *x = vector, *part = work;
    for (int32_t k = 0; k < f->count; k++) {
        supernode s = supernode_at(f, k);
        bool gathers = s.width >= WIDE_SUPERNODE;
        for (int32_t i = 0; gathers && i < s.height; i++)
            part[i] = x[s.rows[i]];
        for (int32_t j = 0, below = 1; j < s.width; j++, below++) {
            const NUMBER *column = TYPED(column)(f, s, j) + below;
            if (gathers)
                TYPED(subtract)(s.height - below, column, part[j], part + below);
            else
                TYPED(subtract_at)(s.height - below, column, s.rows + below, x[s.first + j], x);
        }
        for (int32_t i = 0; gathers && i < s.height; i++)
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
            TYPED(subtract)(j, column, solved, x + s.first);
            TYPED(subtract_at)(p[1] - p[0], upper + p[0], f->upper_rows + p[0], solved, x);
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
            NUMBER known = TYPED(dot_at)(p[1] - p[0], upper + p[0], f->upper_rows + p[0], x) +
                           TYPED(dot)(j, column, x + s.first);
            x[s.first + j] = (x[s.first + j] - known) / column[j];
        }
    }
}

static void TYPED(solve_lower_transposed)(const supernodes *f, void *vector, void *work) {
    NUMBER *x = vector, *part = work;
    for (int32_t k = f->count - 1; k >= 0; k--) {
        supernode s = supernode_at(f, k);
        bool gathers = s.width >= WIDE_SUPERNODE;
        for (int32_t i = 0; gathers && i < s.height; i++)
            part[i] = x[s.rows[i]];
        for (int32_t j = s.width - 1, below = s.width; j >= 0; j--, below--) {
            const NUMBER *column = TYPED(column)(f, s, j) + below;
            if (gathers)
                x[s.first + j] = part[j] -= TYPED(dot)(s.height - below, column, part + below);
            else
                x[s.first + j] -= TYPED(dot_at)(s.height - below, column, s.rows + below, x);
        }
    }
}
