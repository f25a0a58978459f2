/* The checks that come before a command writes a file. */
#include "cli/output_file.h"

#include <string.h>

#include "convert/write/manifest.h"
#include "platform/files.h"
#include "platform/process.h"

static GMutex inputs_lock;
static GArray *inputs; /* Of reel_path_info. */

static bool matches_anything(const char *path) {
    (void)path;
    return true;
}

const cli_file_kind cli_own_file = {"reel's", matches_anything};

void cli_note_input(const char *path) {
    reel_path_info info = reel_path_stat(path);
    if (info.kind != REEL_PATH_FILE) return;
    g_mutex_lock(&inputs_lock);
    if (!inputs) inputs = g_array_new(false, false, sizeof info);
    g_array_append_val(inputs, info);
    g_mutex_unlock(&inputs_lock);
}

void cli_note_bundle(const char *path, const reel_movie *movie) {
    g_autofree char *folder = reel_path_is_folder(path) ? g_strdup(path) : g_path_get_dirname(path);
    for (uint32_t i = 0; i < reel_movie_page_count(movie); i++) {
        g_autofree char *page = g_build_path("/", folder, reel_texture_name(reel_movie_page(movie, i)), NULL);
        g_strdelimit(page + strlen(folder), "\\", '/');
        cli_note_input(page);
    }
}

void cli_forget_inputs(void) {
    g_mutex_lock(&inputs_lock);
    g_clear_pointer(&inputs, g_array_unref);
    g_mutex_unlock(&inputs_lock);
}

bool cli_is_input(const char *path) {
    reel_path_info info = reel_path_stat(path);
    bool found = false;
    g_mutex_lock(&inputs_lock);
    for (guint i = 0; inputs && i < inputs->len && !found; i++) {
        found = reel_is_same_file(info, g_array_index(inputs, reel_path_info, i));
    }
    g_mutex_unlock(&inputs_lock);
    return found;
}

/* Whether the manifest of the file's folder, or of the one above, lists it. */
static bool is_in_bundle(const char *real) {
    g_autofree char *path = g_strdup(real);
    bool listed = false;
    char *slash;
    for (int level = 0; level < 2 && !listed && (slash = strrchr(path, '/')); level++) {
        *slash = '\0';
        reel_folder *folder = reel_folder_open_path(*path ? path : "/");
        reel_manifest manifest = {0};
        listed =
            folder && reel_manifest_read(&manifest, folder) && reel_manifest_find(&manifest, real + (slash - path) + 1);
        reel_manifest_free(&manifest);
        reel_folder_close(folder);
    }
    return listed;
}

static bool refuse(const char *path, const char *cause, const char *detail, reel_error *err) {
    return reel_fail(err, REEL_UNWRITABLE, "%s: %s%s, so reel does not replace it", path, cause, detail);
}

/* `kind` is NULL for a rewrite. */
static bool check(const char *path, const cli_file_kind *kind, reel_error *err) {
    if (!*path) return reel_fail(err, REEL_UNWRITABLE, "the output has an empty name");
    reel_path_info info = reel_path_stat(path);
    if (info.kind == REEL_PATH_FOLDER) return refuse(path, "it is a folder", "", err);
    if (info.kind == REEL_PATH_MISSING && reel_path_lstat(path).kind == REEL_PATH_LINK) {
        return refuse(path, "it is a link that leads nowhere", "", err);
    }
    if (info.kind != REEL_PATH_FILE) return true;
    g_autofree char *real = reel_real_path(path);
    if (kind && cli_is_input(path)) return refuse(path, "it is an input of this command", "", err);
    if (real && is_in_bundle(real)) return refuse(path, "it is part of a bundle", "", err);
    if (kind && info.size > 0 && !kind->matches(path)) return refuse(path, "it is not ", kind->name, err);
    if (reel_path_is_read_only(path)) return refuse(path, "it is read-only", "", err);
    return info.hard_links < 2 || kind == &cli_own_file ||
           refuse(path, "it has other hard links, which would keep the old contents", "", err);
}

static bool write_through_links(const char *path, reel_bytes contents, reel_error *err) {
    bool is_link = reel_path_lstat(path).kind == REEL_PATH_LINK && reel_path_stat(path).kind == REEL_PATH_FILE;
    g_autofree char *real = is_link ? reel_real_path(path) : NULL;
    return reel_write_file(real ? real : path, contents, err);
}

static bool write_checked(const char *path, const cli_file_kind *kind, reel_bytes contents, reel_error *err) {
    if (!check(path, kind, err)) return false;
    /* Stopping now would leave a temporary file. Writing to a pipe makes none, and may wait for ever. */
    bool holds = reel_path_stat(path).kind != REEL_PATH_DEVICE;
    if (holds) reel_hold_interrupts();
    bool written = write_through_links(path, contents, err);
    if (holds) reel_release_interrupts();
    return written;
}

bool cli_check_output(const char *path, const cli_file_kind *kind, reel_error *err) {
    return check(path, kind, err);
}

bool cli_write_output(const char *path, const cli_file_kind *kind, reel_bytes contents, reel_error *err) {
    return write_checked(path, kind, contents, err);
}

bool cli_check_rewrite(const char *path, reel_error *err) {
    return check(path, NULL, err);
}

bool cli_rewrite_input(const char *path, reel_bytes contents, reel_error *err) {
    return write_checked(path, NULL, contents, err);
}
