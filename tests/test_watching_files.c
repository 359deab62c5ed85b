/* What a watcher hears of reading and writing, and what a stop leaves. */
#include <dirent.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <axeb/axeb.h>
#include <cmocka.h>

enum { NEVER = -1 };

static const char *const names[] = {"a.mtx", "a.mtx.gz", "a.npy", "a.npz", "a.csv"};
enum { NAMES = sizeof names / sizeof *names };

static axeb_context *context;
static axeb_dense matrix;

static struct {
    axeb_stage stage;
    int count, stop_at;
    double share; /* the latest */
} heard;

static int hear(void *user, const axeb_progress *p) {
    (void)user;
    assert_int_equal(p->stage, heard.stage);
    assert_false(p->share < 0 || p->share > 1);
    heard.share = p->share;
    return heard.count++ == heard.stop_at;
}

static void expect(axeb_stage stage, int stop_at) {
    heard.stage = stage, heard.count = 0, heard.stop_at = stop_at;
    assert_int_equal(axeb_set_watcher(context, hear, NULL), AXEB_OK);
}

static int64_t bytes_held(void) {
    int64_t bytes = 0;
    assert_int_equal(axeb_memory_use(context, AXEB_HOST, &bytes, NULL), AXEB_OK);
    return bytes;
}

static int count_files(void) {
    DIR *folder = opendir(".");
    int count = -2;
    while (folder && readdir(folder))
        count++;
    assert_true(folder && closedir(folder) == 0);
    return count;
}

static void write_whole(const char *name) {
    expect(AXEB_WRITING, NEVER);
    assert_int_equal(axeb_write_dense(context, name, &matrix, NULL), AXEB_OK);
}

static void a_read_of_any_format_tells_its_share_and_stops_at_any_point(void **state) {
    (void)state;
    for (int n = 0; n < NAMES; n++) {
        axeb_data *data = NULL;
        write_whole(names[n]);
        int64_t held = bytes_held();
        expect(AXEB_READING, NEVER);
        assert_int_equal(axeb_data_load(context, names[n], &data), AXEB_OK);
        assert_true(heard.count > 2 && heard.share > 0.5);
        axeb_data_destroy(data);
        for (int k = heard.count - 1; k >= 0; k--) {
            expect(AXEB_READING, k);
            assert_int_equal(axeb_data_load(context, names[n], &data), AXEB_STOPPED);
            assert_true(!data && heard.count == k + 1 && bytes_held() == held);
        }
        assert_int_equal(remove(names[n]), 0);
    }
}

static void a_write_that_is_stopped_leaves_the_earlier_file_and_no_other(void **state) {
    (void)state;
    for (int n = 0; n < NAMES; n++) {
        struct stat before, after;
        write_whole(names[n]);
        assert_int_equal(stat(names[n], &before), 0);
        assert_true(heard.count > 1);
        expect(AXEB_WRITING, heard.count - 1);
        assert_int_equal(axeb_write_dense(context, names[n], &matrix, NULL), AXEB_STOPPED);
        assert_int_equal(stat(names[n], &after), 0);
        assert_true(after.st_ino == before.st_ino && after.st_size == before.st_size);
        assert_int_equal(count_files(), 1);
        assert_int_equal(remove(names[n]), 0);
    }
}

int main(void) {
    char folder[] = "/tmp/axeb-watching-XXXXXX";
    axeb_data *data = NULL;
    if (!mkdtemp(folder) || chdir(folder) != 0 || axeb_context_create(&context) != AXEB_OK ||
        axeb_data_load(context, "gen:random:300", &data) != AXEB_OK ||
        axeb_data_dense(data, &matrix) != AXEB_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_read_of_any_format_tells_its_share_and_stops_at_any_point),
        cmocka_unit_test(a_write_that_is_stopped_leaves_the_earlier_file_and_no_other)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    axeb_data_destroy(data);
    axeb_context_destroy(context);
    return failures || rmdir(folder) != 0;
}
