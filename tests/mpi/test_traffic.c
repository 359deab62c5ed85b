/* The messages and bytes of each rank stay within what the algorithm needs. */
#include "grid_qr_suite.h"

/* In each of the K = n / NB steps, a rank sends at most, and receives at most:
 *
 *   1        for the panel's broadcast along its grid row, if Q > 1
 *   P - 1    for the rows that rise to the top, however many swaps there are
 *   P - 1    in one step of P, for the rows that sink in their place
 *   P - 1    in one step of Q, to gather the panel or to hand it back
 *   P - 1    in one step of Q, for the later swaps in that panel's columns */
static double most_messages(double n, double nb, double p, double q) {
    return n / nb * ((q > 1) + (p - 1) * (1 + 1 / p + 2 / q));
}

/* A grid row's part of all the panels is L = n^2 / 2P + 2 n NB entries, with their diagonal blocks,
 * and 256 bytes a step for the pivots. One grid column owns L / Q of that, and at most one first
 * panel more. A grid column's part of U is n^2 / 2Q + n NB. The broadcasts carry L; gathering takes
 * P - 1 owned parts, and the later swaps one; and a row of U goes to P - 1 others. */
static double most_bytes(double n, double nb, double p, double q) {
    double size = (double)type_size();
    double l = (n * n / (2 * p) + 2 * n * nb) * size + 256 * n / nb;
    double owned = l / q + n * nb / p * size, u = (n * n / (2 * q) + n * nb) * size;
    return (q > 1 ? l : 0) + (p > 1 ? p * owned + (p - 1) * u : 0);
}

static void check_traffic(int64_t n, int64_t block) {
    axeb_grid_info before = described(team.grid);
    assert_ok(grid_getrf(random_dense(n, n, 1), in_place(block)).status);
    axeb_grid_info t = traffic_since(before);
    double messages = most_messages((double)n, (double)block, team.rows, team.cols);
    double bytes = most_bytes((double)n, (double)block, team.rows, team.cols);
    assert_at_most(t.messages_sent, messages);
    assert_at_most(t.messages_received, messages);
    assert_at_most(t.bytes_sent, bytes);
    assert_at_most(t.bytes_received, bytes);

    /* The bounds are not idle. */
    assert_at_most(messages, 3 * meet(t.messages_received));
    assert_at_most(bytes, 6 * meet(t.bytes_received));
}

TEST(getrf_messages_grow_with_the_steps_and_bytes_with_the_share, IN_DOUBLE | NATIVE_ARRAYS) {
    check_traffic(192, 32);
    check_traffic(384, 32);
    check_traffic(384, 16);
}

/* A step's sums go straight to its owner, who waits for nothing but the block beside the diagonal.
 * So in each of two sweeps a rank hears once from each other grid column for each of its steps. */
static void check_rounds(void) {
    enum { ROUNDS = 3 };
    const int64_t n = (int64_t)ROUNDS * team.cols * BLOCK, others = team.cols - 1;
    factors f = grid_getrf(random_dense(n, n, 1), in_place(BLOCK));
    axeb_grid_info before = described(team.grid);
    placing p = in_place(BLOCK);
    assert_ok(grid_getrs(AXEB_PLAIN, f, p, random_dense(n, 1, 2), p).status);
    axeb_grid_info t = traffic_since(before);
    if (team.row < 0)
        return;
    /* Each sweep ends with X in one grid column. */
    bool collects = team.col == 0 || team.col == others;
    assert_equal(t.messages_received, (2 * ROUNDS + collects) * others);
    assert_equal(t.bytes_received, (2 + collects) * others * ROUNDS * BLOCK * (int64_t)type_size());
}

TEST(getrs_on_cpus_sends_each_step_its_own_rows, IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS) {
    if (!test.on_gpu)
        check_rounds();
}

TEST(getrs_on_two_grid_columns_goes_in_rounds_on_any_device, IN_DOUBLE | NATIVE_ARRAYS | ON_2X2) {
    team = with_new_grid(1, 2, AXEB_ROW_MAJOR);
    check_rounds();
}

static int64_t messages_to_solve(dense a, int64_t columns) {
    placing p = {.rows.block = 64, .cols.block = 64};
    dense x = random_dense(a.cols, columns, 2);
    axeb_grid_info before = described(team.grid);
    checked c = grid_solve(AXEB_PLAIN, a, p, dense_times(AXEB_PLAIN, a, x), p, p);
    assert_ok(c.status);
    assert_at_most(distance(entries_of(c.x), entries_of(x)), 1e-12 * norm(entries_of(x)));
    return meet(traffic_since(before).messages_sent);
}

TEST(tiny_system_takes_many_columns_at_a_time, IN_DOUBLE | NATIVE_ARRAYS | SEVERAL_RANKS) {
    enum { COLUMNS = 3000, FEW_MESSAGES = 300 };
    const int64_t shapes[][2] = {{1, 1}, {3, 3}, {3, 2}};
    for (size_t k = 0; k < COUNT(shapes); k++)
        assert_at_most(messages_to_solve(dominant(shapes[k][0], shapes[k][1]), COLUMNS),
                       FEW_MESSAGES);
}

/* The most that any rank sends for one panel of that width. Its top lies on the first rank. */
static axeb_grid_info traffic_of_panel(int64_t width, bool is_thin) {
    dense a = random_dense(2 * width * team.rows, width, 1);
    placing p = in_place(width);
    axeb_grid_info before = described(team.grid);
    assert_ok(is_thin ? grid_qr(a, p, NULL, p).status : grid_geqrf(a, p).status);
    axeb_grid_info t = traffic_since(before);
    return (axeb_grid_info){.messages_sent = meet(t.messages_sent),
                            .bytes_sent = meet(t.bytes_sent)};
}

/* On up to eight ranks, the root has up to four branches. It sends each a square, and tau. */
TEST(qr_panel_sends_as_many_messages_at_any_width, IN_DOUBLE | NATIVE_ARRAYS | ON_ALL_RANKS) {
    const int64_t branches = least(team.size - 1, 4);
    team = with_new_grid(team.size, 1, AXEB_ROW_MAJOR);
    for (int64_t width = 1; width <= 64; width *= 8)
        for (int is_thin = 0; is_thin < 2; is_thin++) {
            axeb_grid_info t = traffic_of_panel(width, is_thin);
            assert_equal(t.messages_sent, (2 - is_thin) * branches);
            assert_equal(t.bytes_sent,
                         branches * width * (width + !is_thin) * (int64_t)type_size());
        }
}

/* A step has one notice and, with P up to 4, two messages for each branch of its tree, and two for
 * each of three sums. */
TEST(qr_messages_grow_with_the_steps_alone, IN_DOUBLE | NATIVE_ARRAYS | SEVERAL_RANKS) {
    enum { STEPS = 6 };
    int64_t counts[2];
    for (int k = 0; k < 2; k++) {
        int64_t width = k ? 3 * BLOCK : BLOCK;
        axeb_grid_info before = described(team.grid);
        assert_ok(
            grid_geqrf(random_dense(width * 2 * STEPS, width * STEPS, 1), in_place(width)).status);
        counts[k] = meet(traffic_since(before).messages_sent);
    }
    assert_equal(counts[1], counts[0]);
    assert_at_most(counts[0], STEPS * (1 + 2 * (team.rows - 1) + 3 * 2));
}

static int64_t common_count(hand a, hand b) {
    int64_t count = 0;
    for (int64_t k = 0; k < a.count * b.count; k++)
        count += a.indices[k / b.count] == b.indices[k % b.count];
    return count;
}

TEST(redistribution_sends_only_what_changes_rank_in_one_message_to_each, IN_DOUBLE) {
    dense a = random_dense(N, N, 1);
    dealt *from = deal(a, in_place(1)), *to = deal(a, in_place(5));
    int64_t kept = common_count(from->rows, to->rows) * common_count(from->cols, to->cols);
    axeb_grid_info before = described(team.grid);
    assert_ok(together(axeb_mpi_redistribute(&from->part, &to->part)));
    axeb_grid_info t = traffic_since(before);
    assert_equal(t.messages_sent, team.size - 1);
    assert_equal(t.messages_received, team.size - 1);
    assert_equal(t.bytes_sent, (from->rows.count * from->cols.count - kept) * (int64_t)type_size());
    assert_equal(t.bytes_received, (to->rows.count * to->cols.count - kept) * (int64_t)type_size());
}
