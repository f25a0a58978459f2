/* The part of platform/files.h that is the same on every system. */
#include "platform/files.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <string.h>

bool reel_path_lies_in(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (folder[length - 1] == '/' || path[length] == '/' || !path[length]);
}

static FILE *open_stream(const char *path, const char *mode) {
    g_autofree char *native = reel_native_path(path);
    return g_fopen(native, mode);
}

size_t reel_read_part(const char *path, uint64_t offset, void *bytes, size_t size) {
    FILE *file = open_stream(path, "rb");
    if (!file) return 0;
    size_t count = offset <= LONG_MAX && fseek(file, (long)offset, SEEK_SET) == 0 ? fread(bytes, 1, size, file) : 0;
    fclose(file);
    return count;
}

static bool write_device(const char *path, reel_bytes contents) {
    FILE *file = open_stream(path, "wb");
    bool written = file && (contents.size == 0 || fwrite(contents.data, contents.size, 1, file) == 1);
    return file && fclose(file) == 0 && written;
}

bool reel_write_file(const char *path, reel_bytes contents, reel_error *err) {
    reel_path_kind kind = reel_path_stat(path).kind;
    bool replaces = kind == REEL_PATH_MISSING || kind == REEL_PATH_FILE;
    bool is_in_use = kind == REEL_PATH_FILE && reel_path_is_in_use(path);
    if (is_in_use || !(replaces ? reel_make_parents(path) : write_device(path, contents))) {
        return reel_fail(err, REEL_UNWRITABLE, "%s: cannot write: %s", path,
                         reel_error_text(is_in_use ? EBUSY : errno));
    }
    g_autofree char *native = reel_native_path(path);
    g_autoptr(GError) error = NULL;
    if (!replaces) return true;
    GStatBuf old;
    bool existed = g_stat(native, &old) == 0;
    int mode = existed ? (int)(old.st_mode & 0777) : 0666;
    if (g_file_set_contents_full(native, contents.data, (gssize)contents.size,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, mode, &error)) {
        if (existed) g_chmod(native, mode); /* The umask may have taken some permissions away. */
        return true;
    }
    const char *cause = g_strrstr(error->message, ": "); /* What comes before it names a temporary file. */
    return reel_fail(err, REEL_UNWRITABLE, "%s: cannot write: %s", path, cause ? cause + 2 : error->message);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **reel_list_folder(const char *path) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (!reel_read_folder_names(path, names)) return NULL;
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_steal(names, NULL);
}

typedef struct walk {
    reel_path_visitor *visit;
    void *user;
    size_t prefix;    /* The length of the first folder, with its slash. */
    GPtrArray *trees; /* The real paths of the first folder, and of those that links have led to. */
} walk;

static bool visit_path(const walk *w, const char *path, reel_path_info info) {
    return w->visit(w->user, path, path + MIN(w->prefix, strlen(path)), info);
}

static bool is_new_tree(walk *w, const char *folder) {
    g_autofree char *real = reel_real_path(folder);
    bool is_new = real && (w->trees->len == 0 || !reel_path_lies_in(w->trees->pdata[0], real));
    for (guint i = 0; is_new && i < w->trees->len; i++) is_new = !reel_path_lies_in(real, w->trees->pdata[i]);
    if (is_new) g_ptr_array_add(w->trees, g_steal_pointer(&real));
    return is_new;
}

static bool walk_below(walk *w, const char *folder) {
    g_auto(GStrv) names = reel_list_folder(folder);
    if (!names) return visit_path(w, folder, (reel_path_info){.kind = REEL_PATH_FOLDER, .error = errno});
    bool ok = true;
    for (char **name = names; ok && *name; name++) {
        if (g_str_has_prefix(*name, ".reel-")) continue;
        g_autofree char *path = g_strconcat(folder, g_str_has_suffix(folder, "/") ? "" : "/", *name, NULL);
        reel_path_info info = reel_path_lstat(path);
        if (info.error == ENOENT) continue; /* It was removed meanwhile. */
        if (info.kind == REEL_PATH_LINK) {
            info = reel_path_stat(path);
            if (info.error) info.kind = REEL_PATH_LINK;
            if (info.kind == REEL_PATH_FOLDER && !is_new_tree(w, path)) continue;
        }
        ok = visit_path(w, path, info) && (info.kind != REEL_PATH_FOLDER || walk_below(w, path));
    }
    return ok;
}

bool reel_walk_folder(const char *folder, reel_path_visitor *visit, void *user) {
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func(g_free);
    walk w = {visit, user, strlen(folder) + !g_str_has_suffix(folder, "/"), trees};
    is_new_tree(&w, folder);
    return walk_below(&w, folder);
}
