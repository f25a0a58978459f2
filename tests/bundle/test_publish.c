/* A writer is killed, and finds the disk full, at every system call that changes a folder. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "convert/write/publish.h"
#include "platform/files.h"
#include "reel/convert.h"
#include "support/check.h"

enum { KILLED = 42 };

static struct {
    unsigned calls, stop_at; /* From 1; 0 for never. */
    bool kills;              /* Otherwise the disk is full from then on. */
    bool cannot_exchange;
} fault;

static bool is_refused(bool needs_space) {
    if (fault.stop_at == 0 || ++fault.calls < fault.stop_at) return false;
    if (fault.kills) _exit(KILLED);
    errno = ENOSPC;
    return needs_space;
}

/* The linker's --wrap sends the library's calls here, and fixes these reserved names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(type, name, refused, parameters, arguments) \
    type __real_##name parameters; \
    type __wrap_##name parameters; \
    type __wrap_##name parameters { \
        return (refused) ? -1 : __real_##name arguments; \
    }
WRAP(ssize_t, write, is_refused(true), (int file, const void *data, size_t size), (file, data, size))
WRAP(int, mkdirat, is_refused(true), (int at, const char *name, mode_t mode), (at, name, mode))
WRAP(int, unlinkat, is_refused(false), (int at, const char *name, int flags), (at, name, flags))
WRAP(int, linkat, is_refused(true), (int a, const char *b, int c, const char *d, int e), (a, b, c, d, e))
WRAP(int, renameat, is_refused(true), (int a, const char *b, int c, const char *d), (a, b, c, d))
WRAP(int, renameat2, is_refused(true) || fault.cannot_exchange,
     (int a, const char *b, int c, const char *d, unsigned e), (a, b, c, d, e))
/* NOLINTEND(bugprone-reserved-identifier) */

static test_path path_in(const char *folder, const char *name) {
    test_path path;
    CHECK(name, snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < (int)sizeof path.text);
    return path;
}

static void write_file(const char *path, reel_bytes contents) {
    reel_error err;
    CHECK_OK(reel_write_file(path, contents, &err), err);
}

/* Every file names its bundle, and each bundle has a file that the other lacks. */
static bool publish(const char *folder, const char *name, reel_error *err) {
    char own_image[32];
    snprintf(own_image, sizeof own_image, "images/%s.png", name);
    reel_bundle_file files[] = {
        {.name = "animation.json"}, {.name = "a.json"}, {.name = "b.json"}, {.name = own_image}};
    reel_buffer_printf(&files[0].contents,
                       "{\"name\":\"%s\",\"frame_rate\":1,\"atlases\":[\"a.json\",\"b.json\"],\"animations\":{}}",
                       name);
    for (size_t i = 1; i < REEL_COUNT(files); i++) {
        reel_buffer_printf(&files[i].contents, "{\"frames\":{},\"meta\":{\"image\":\"%s\",\"size\":{\"w\":1,\"h\":1}}}",
                           name);
    }
    bool ok = reel_publish(folder, files, REEL_COUNT(files), &(reel_bundle_origin){name, name, false}, err);
    for (size_t i = 0; i < REEL_COUNT(files); i++) reel_buffer_free(&files[i].contents);
    return ok;
}

/* "old", "new", or "" if there is no folder. */
static const char *whole_bundle(const char *row, const char *folder) {
    if (access(folder, F_OK) != 0) return "";
    reel_error err;
    reel_movie *movie = reel_movie_load(folder, NULL, &err);
    if (!movie) FAIL("%s: %s", row, err.message);
    const char *name = strcmp(reel_movie_name(movie), "old") == 0 ? "old" : "new";
    CHECK_INT(row, reel_movie_page_count(movie), 2);
    for (uint32_t i = 0; i < 2; i++) CHECK_STR(row, reel_texture_name(reel_movie_page(movie, i)), name);
    reel_movie_destroy(movie);
    return name;
}

static void check_file(const char *row, const char *path, const char *wanted) {
    CHECK(row, access(path, F_OK) == 0);
    size_t size;
    char *text = test_read_file(path, &size);
    CHECK_STR(row, text, wanted);
    free(text);
}

static int count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    CHECK(folder, listing);
    int count = -2;
    while (readdir(listing)) count++;
    closedir(listing);
    return count;
}

typedef struct setting {
    const char *name;
    const char *foreign; /* A file of the user's, or NULL. */
    bool has_bundle;
    bool cannot_exchange;
    bool is_one_rename; /* So that readers other than reel's never see a mixture either. */
    int entries;        /* Of the folder, at the end. */
} setting;

static const setting settings[] = {
    {"a new folder", NULL, false, false, true, 5},
    {"over a bundle", NULL, true, false, true, 5},
    {"beside a file", "notes.txt", true, false, true, 6},
    {"beside a file among the images", "images/mine.png", true, false, true, 5},
    {"beside a folder", "art/hero.fla", true, false, false, 6},
    {"where folders cannot be exchanged", "notes.txt", true, true, false, 6},
};

/* Returns whether the writer got to the end. */
static bool write_with_fault(const char *row, const char *folder, const setting *place, unsigned step, bool kills) {
    reel_error err;
    pid_t child = kills ? fork() : 0;
    if (child == 0) {
        fault.calls = 0, fault.stop_at = step, fault.kills = kills, fault.cannot_exchange = place->cannot_exchange;
        bool ok = publish(folder, "new", &err);
        if (kills) _exit(!ok);
        fault.stop_at = 0, fault.cannot_exchange = false;
        if (!ok) CHECK_CONTAINS(row, err.message, "No space left on device");
        if (ok) CHECK_STR(row, whole_bundle(row, folder), "new");
        return fault.calls < step;
    }
    int status;
    CHECK(row, waitpid(child, &status, 0) == child && WIFEXITED(status));
    CHECK(row, WEXITSTATUS(status) == 0 || WEXITSTATUS(status) == KILLED);
    return WEXITSTATUS(status) == 0;
}

static void stop_at_every_step(bool kills) {
    for (const setting *place = settings; place < settings + REEL_COUNT(settings); place++) {
        unsigned step = 1, left_old = 0;
        for (bool finished = false; !finished; step++) {
            char row[128];
            snprintf(row, sizeof row, "%s, %s at call %u", place->name, kills ? "killed" : "full", step);
            test_path parent = test_scratch_path(row), folder = path_in(parent.text, "hero");
            reel_error err;
            if (place->has_bundle) CHECK_OK(publish(folder.text, "old", &err), err);
            if (place->foreign) write_file(path_in(folder.text, place->foreign).text, test_text("mine"));

            finished = write_with_fault(row, folder.text, place, step, kills);
            const char *left = whole_bundle(row, folder.text);
            CHECK(row, left[0] || !place->has_bundle);
            if (place->is_one_rename && left[0]) CHECK(row, reel_bundle_is_current(folder.text, left));
            if (place->foreign) check_file(row, path_in(folder.text, place->foreign).text, "mine");
            left_old += strcmp(left, "new") != 0;

            CHECK_OK(publish(folder.text, "new", &err), err);
            CHECK(row, reel_bundle_is_current(folder.text, "new"));
            CHECK(row, access(path_in(folder.text, "images/old.png").text, F_OK) != 0);
            CHECK_INT(row, count_entries(parent.text), 1);
            CHECK_INT(row, count_entries(folder.text), place->entries);
            if (place->foreign) check_file(row, path_in(folder.text, place->foreign).text, "mine");
        }
        CHECK(place->name, left_old >= 5 && left_old < step - 1);
    }
}

static void test_a_kill_at_any_step_leaves_a_whole_bundle(void **state) {
    (void)state;
    stop_at_every_step(true);
}

static void test_a_full_disk_at_any_step_leaves_a_whole_bundle(void **state) {
    (void)state;
    stop_at_every_step(false);
}

static void test_writers_of_one_folder_take_turns(void **state) {
    (void)state;
    enum { WRITERS = 4, ROUNDS = 25 };
    for (const setting *place = settings; place < settings + REEL_COUNT(settings); place++) {
        test_path parent = test_scratch_path(place->name), folder = path_in(parent.text, "hero");
        if (place->foreign) write_file(path_in(folder.text, place->foreign).text, test_text("mine"));
        for (int writer = 0; writer < WRITERS; writer++) {
            if (fork() != 0) continue;
            fault.cannot_exchange = place->cannot_exchange;
            reel_error err;
            bool ok = true;
            for (int i = 0; ok && i < ROUNDS; i++) ok = publish(folder.text, writer % 2 ? "old" : "new", &err);
            if (!ok) fprintf(stderr, "%s\n", err.message);
            _exit(!ok);
        }
        for (int writer = 0, status; writer < WRITERS; writer++) CHECK(place->name, wait(&status) > 0 && status == 0);
        CHECK(place->name, reel_bundle_is_current(folder.text, whole_bundle(place->name, folder.text)));
        CHECK_INT(place->name, count_entries(parent.text), 1);
        CHECK_INT(place->name, count_entries(folder.text), place->entries);
        if (place->foreign) check_file(place->name, path_in(folder.text, place->foreign).text, "mine");
    }
}

static void test_files_of_the_user_are_never_replaced_or_removed(void **state) {
    (void)state;
    reel_error err;
    test_path folder = test_scratch_path("in the way");
    write_file(path_in(folder.text, "b.json").text, test_text("mine"));
    CHECK("a file in the way", !publish(folder.text, "new", &err));
    CHECK_CONTAINS("a file in the way", err.message, "b.json: a file that reel did not write is in the way");
    check_file("a file in the way", path_in(folder.text, "b.json").text, "mine");
    CHECK_INT("a file in the way", count_entries(folder.text), 1);

    folder = test_scratch_path("changed");
    CHECK_OK(publish(folder.text, "old", &err), err);
    write_file(path_in(folder.text, "images/old.png").text, test_text("mine now"));
    CHECK("a changed file", !reel_bundle_is_current(folder.text, "old"));
    CHECK_OK(publish(folder.text, "new", &err), err);
    check_file("a changed file", path_in(folder.text, "images/old.png").text, "mine now");

    test_path elsewhere = test_scratch_path("elsewhere");
    folder = test_scratch_path("linked images");
    write_file(path_in(elsewhere.text, "new.png").text, test_text("mine"));
    CHECK("a link", mkdir(folder.text, 0777) == 0 && symlink(elsewhere.text, path_in(folder.text, "images").text) == 0);
    CHECK("a link", !publish(folder.text, "new", &err));
    check_file("a link", path_in(elsewhere.text, "new.png").text, "mine");
}

static void test_a_manifest_cannot_name_a_file_outside_its_folder(void **state) {
    (void)state;
    test_path outside = test_scratch_path("edited/outside.txt"), folder = test_scratch_path("edited/hero");
    write_file(outside.text, test_text("mine"));
    reel_bundle_file file = {.name = "../outside.txt"};
    reel_buffer_text(&file.contents, "mine");
    reel_buffer manifest = {0};
    reel_manifest_write(&manifest, &file, 1, &(reel_bundle_origin){0}, &(reel_manifest){0}, "");
    write_file(path_in(folder.text, ".reel-bundle").text, (reel_bytes){manifest.data, manifest.size});
    reel_error err;
    CHECK_OK(publish(folder.text, "new", &err), err);
    check_file("outside", outside.text, "mine");
    reel_buffer_free(&manifest);
    reel_buffer_free(&file.contents);
}

static void test_a_folder_keeps_its_mode_and_a_link_to_it_stays_one(void **state) {
    (void)state;
    test_path folder = test_scratch_path("private"), link = test_scratch_path("link");
    reel_error err;
    CHECK_OK(publish(folder.text, "old", &err), err);
    CHECK("set up", chmod(folder.text, 0700) == 0 && symlink(folder.text, link.text) == 0);
    CHECK_OK(publish(link.text, "new", &err), err);
    struct stat status;
    CHECK("link", lstat(link.text, &status) == 0 && S_ISLNK(status.st_mode));
    CHECK("mode", stat(folder.text, &status) == 0 && (status.st_mode & 0777) == 0700);
    CHECK_STR("bundle", whole_bundle("bundle", folder.text), "new");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_kill_at_any_step_leaves_a_whole_bundle),
        cmocka_unit_test(test_a_full_disk_at_any_step_leaves_a_whole_bundle),
        cmocka_unit_test(test_writers_of_one_folder_take_turns),
        cmocka_unit_test(test_files_of_the_user_are_never_replaced_or_removed),
        cmocka_unit_test(test_a_manifest_cannot_name_a_file_outside_its_folder),
        cmocka_unit_test(test_a_folder_keeps_its_mode_and_a_link_to_it_stays_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
