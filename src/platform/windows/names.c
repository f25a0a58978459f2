/* Windows' rules for names, and the paths of a command line, whose wildcards no shell has expanded. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/wide_path.h"
#include "platform/files.h"
#include "platform/windows/system.h"

static bool is_device_name(const char *name, size_t length) {
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"};
    g_autofree char *stem = g_strchomp(g_ascii_strup(name, (gssize)length));
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        if (strcmp(stem, devices[i]) == 0) return true;
    }
    return (g_str_has_prefix(stem, "COM") || g_str_has_prefix(stem, "LPT")) && stem[3] >= '1' && stem[3] <= '9' &&
           !stem[4];
}

char *reel_legal_name(const char *name) {
    GString *legal = g_string_new(name);
    for (char *at = legal->str; *at; at++) {
        if ((uint8_t)*at < ' ' || strchr("<>:\"|?*\\", *at)) *at = '_';
    }
    if (g_str_has_suffix(name, ".") || g_str_has_suffix(name, " ")) g_string_append_c(legal, '_');
    size_t stem = strcspn(legal->str, ".");
    if (is_device_name(legal->str, stem)) g_string_insert_c(legal, (gssize)stem, '_');
    return g_string_free(legal, false);
}

bool reel_check_new_name(const char *path) {
    const char *name = reel_path_name(path);
    g_autofree char *legal = reel_legal_name(name);
    if (strcmp(name, legal) == 0) return true;
    errno = EILSEQ;
    return false;
}

char *reel_native_path(const char *path) {
    g_autofree wchar_t *wide = reel_wide_path(path);
    return wide ? reel_narrow_text(wide) : g_strdup("");
}

/* The rest of the program sees only forward slashes, and no prefix. Takes over `path`. */
static char *plain_path(char *path) {
    g_strdelimit(path, "\\", '/');
    if (g_str_has_prefix(path, "//?/UNC/")) {
        memmove(path + 2, path + 8, strlen(path + 8) + 1);
    } else if (g_str_has_prefix(path, "//?/") && path[4] && path[5] == ':') {
        memmove(path, path + 4, strlen(path + 4) + 1);
    }
    return path;
}

char *reel_real_path(const char *path) {
    HANDLE file = reel_open_handle(path, 0, REEL_SHARE_ALL, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    g_autofree wchar_t *wide = g_new0(wchar_t, size);
    DWORD length = GetFinalPathNameByHandleW(file, wide, size, 0);
    CloseHandle(file);
    /* Some RAM disks, and the shared folders of virtual machines, give no final path. */
    return plain_path(length > 0 && length < size ? reel_narrow_text(wide) : reel_native_path(path));
}

char *reel_argument_path(const char *word) {
    /* PowerShell passes 'my art\' as "my art\", of which the last two characters read as a quote. */
    g_autofree char *path = g_strndup(word, strlen(word) - g_str_has_suffix(word, "\""));
    bool is_relative_to_drive = g_ascii_isalpha(path[0]) && path[1] == ':' && !G_IS_DIR_SEPARATOR(path[2]);
    return plain_path(is_relative_to_drive ? reel_native_path(path) : g_steal_pointer(&path));
}

/* `start` is the part of `path` that has been matched already. */
static void add_matches(GPtrArray *found, const char *path, size_t start) {
    const char *wildcard = strpbrk(path + start, "*?"), *name = wildcard;
    if (!wildcard) {
        if (reel_path_lstat(path).kind != REEL_PATH_MISSING) g_ptr_array_add(found, g_strdup(path));
        return;
    }
    while (name > path && name[-1] != '/') name--;
    const char *rest = name + strcspn(name, "/");
    g_autofree char *folder = g_strndup(path, (size_t)(name - path)), *pattern = g_utf8_strdown(name, rest - name);
    g_auto(GStrv) entries = reel_list_folder(folder[0] ? folder : ".");
    for (char **entry = entries; entry && *entry; entry++) {
        g_autofree char *lower = g_utf8_strdown(*entry, -1), *match = g_strconcat(folder, *entry, rest, NULL);
        /* As in a Unix shell, a wildcard passes over hidden names such as macOS's "._hero.swf". */
        if ((lower[0] == '.' && pattern[0] != '.') || !g_pattern_match_simple(pattern, lower)) continue;
        add_matches(found, match, strlen(folder) + strlen(*entry));
    }
}

void reel_expand_argument(const char *word, GPtrArray *paths) {
    g_autofree char *path = reel_argument_path(word);
    guint before = paths->len;
    add_matches(paths, path, 0);
    if (paths->len == before) g_ptr_array_add(paths, g_steal_pointer(&path));
}
