/* The checks of grid_suite.h for calls that only move entries. */
#include "grid_suite.h"

void check_scatter_and_gather(dense a, placing p, int root) {
    size_t mark = mark_deferred();
    set_subject("%ld x %ld %s and the root %d", a.rows, a.cols, words_for(p), root);
    dense blank = zero_dense(a.rows, a.cols);
    dealt *d = deal(blank, p);
    layout l = {.before = p.margin};
    window given = window_on(a, l), taken = window_on(blank, l);
    bool is_root = team.rank == root;
    assert_ok(together(axeb_mpi_scatter(&d->part, is_root ? &given.part : NULL, root)));
    assert_flawless(flaw_in_share(d, a));
    assert_ok(together(axeb_mpi_gather(&d->part, &taken.part, root)));
    assert_flawless(difference(read_window(taken), is_root ? a : blank));
    assert_flawless(difference(read_window(given), a));
    assert_flawless(flaw_in_share(d, a));
    release_deferred(mark);
}

void check_redistribution(dense a, grid_team giver, placing from, grid_team taker, placing to) {
    size_t mark = mark_deferred();
    set_subject("%ld x %ld from %s on %dx%d to %s on %dx%d", a.rows, a.cols, words_for(from),
                giver.rows, giver.cols, words_for(to), taker.rows, taker.cols);
    dealt *source = deal_to(giver, a, from);
    dealt *target = deal_to(taker, zero_dense(a.rows, a.cols), to);
    assert_ok(together(axeb_mpi_redistribute(&source->part, &target->part)));
    assert_flawless(flaw_in_share(target, a));
    assert_flawless(flaw_in_share(source, a));
    release_deferred(mark);
}

static axeb_distributed vector_in(const dealt *d, line l, int64_t length) {
    return axeb_distributed_submatrix(d->part, l.row, l.col, l.is_row ? 1 : length,
                                      l.is_row ? length : 1);
}

static void swap_by_hand(int64_t length, dense a, line x, dense b, line y) {
    for (int64_t k = 0; k < length; k++) {
        number kept = get(a, x.row, x.col);
        put(a, x.row, x.col, get(b, y.row, y.col));
        put(b, y.row, y.col, kept);
        ++*(x.is_row ? &x.col : &x.row);
        ++*(y.is_row ? &y.col : &y.row);
    }
}

static bool holds_some(axeb_distributed v) {
    return hand_of(v.rows, team.rows, team.row).count && hand_of(v.cols, team.cols, team.col).count;
}

static dense matrix_around(line l, int64_t length, int64_t seed) {
    return random_dense(l.row + (l.is_row ? 2 : length), l.col + (l.is_row ? length : 2), seed);
}

void check_swap(int64_t length, line x, placing of_x, line y, const placing *of_y) {
    size_t mark = mark_deferred();
    set_subject("%ld along %c from (%ld, %ld) %s and %c from (%ld, %ld) %s", length, "CR"[x.is_row],
                x.row, x.col, words_for(of_x), "CR"[y.is_row], y.row, y.col,
                of_y ? words_for(*of_y) : "of the same");
    dense a = of_y ? matrix_around(x, length, 1) : random_dense(N, N, 1);
    dense b = of_y ? matrix_around(y, length, 2) : a;
    dealt *first = deal(a, of_x), *second = of_y ? deal(b, *of_y) : first;
    axeb_distributed u = vector_in(first, x, length), v = vector_in(second, y, length);
    for (int among_owners = 0; among_owners < 2; among_owners++) {
        bool is_owner = holds_some(u) || holds_some(v);
        meet(0);
        if (!among_owners)
            assert_ok(agreed(axeb_mpi_swap(&u, &v)));
        else if (is_owner)
            assert_ok(axeb_swap_among_owners(&u, &v));
        swap_by_hand(length, a, x, b, y);
        assert_flawless(flaw_in_share(first, a));
        assert_flawless(flaw_in_share(second, b));
    }
    release_deferred(mark);
}
