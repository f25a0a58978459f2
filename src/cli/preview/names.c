/* Rewrites paths, and the messages that mention them, into the form that a preview page shows. */
#include "cli/preview/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "swf/swf.h"

char *cli_readable_path(const char *path, const char *encoding) {
    g_auto(GStrv) names = g_strsplit(path, "/", 0);
    for (char **name = names; *name; name++) {
        char *decoded = swf_decode_name(*name, encoding);
        if (!decoded) continue;
        g_free(*name);
        *name = g_strdup(decoded);
        free(decoded);
    }
    return g_strjoinv("/", names);
}

void cli_write_readable_path(reel_json_writer *json, const char *key, const char *path, const char *encoding) {
    g_autofree char *readable = cli_readable_path(path, encoding);
    reel_json_put_string(json, key, readable);
}

void cli_rename_in_message(GString *message, const char *path, const char *shown) {
    char printed[sizeof((reel_error){0}).message];
    size_t length = strlen(reel_text_printable(path, printed, sizeof printed));
    for (size_t at = 0; length > 0 && at < message->len;) {
        bool starts_word = at == 0 || strchr(" \"(", message->str[at - 1]);
        if (starts_word && strncmp(message->str + at, printed, length) == 0) {
            g_string_erase(message, (gssize)at, (gssize)length);
            g_string_insert(message, (gssize)at, shown);
            at += strlen(shown);
        } else {
            at++;
        }
    }
}

void cli_shorten_in_message(GString *message, const char *path, const char *encoding) {
    g_autofree char *whole = g_strdup(path);
    for (size_t end = strlen(whole); end > 1 && whole[end - 1] == '/'; end--) whole[end - 1] = '\0';
    const char *name = reel_path_name(whole);
    g_autofree char *readable = cli_readable_path(name, encoding), *folders = g_strndup(whole, (size_t)(name - whole));
    if (name[0]) cli_rename_in_message(message, whole, readable);
    /* A lone slash may start the path of a part. */
    if (strlen(folders) > 1) cli_rename_in_message(message, folders, "");
}

void cli_write_fault(reel_json_writer *json, const char *key, reel_status status, const char *message) {
    reel_json_begin_object(json, key);
    reel_json_put_string(json, "code", reel_status_name(status));
    reel_json_put_string(json, "message", message);
    reel_json_end(json);
}
