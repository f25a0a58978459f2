/* Reads the page of a built WebGAL game, checks its engine, and adds or removes reel's script. */
#include "cli/webgal/site.h"

#include <string.h>

#include "base/file.h"
#include "cli/output_file.h"
#include "cli/webgal/game.h"
#include "platform/files.h"

static const char script_tag[] = "<script src=\"./" CLI_SITE_FOLDER "/" CLI_SITE_SCRIPT "\"></script>";
/* Matches that tag, even after a formatter or a minifier has rewritten the page. */
static const char script_pattern[] = "<script\\b[^<>]*" CLI_SITE_FOLDER "/" CLI_SITE_SCRIPT "[^<>]*>\\s*</script\\s*>";

/* Finds `pattern` outside comments, from `*start` on. Its first group, or else all of it, is then `*start` to `*end`.
 */
static bool find(const GString *page, const char *pattern, int *start, int *end) {
    g_autofree char *full = g_strconcat("<!--.*?(?:-->|$)(*SKIP)(*FAIL)|", pattern, NULL);
    g_autoptr(GRegex) regex = g_regex_new(full, G_REGEX_RAW | G_REGEX_CASELESS | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, page->str, (gssize)page->len, *start, 0, &match, NULL) &&
           g_match_info_fetch_pos(match, g_regex_get_capture_count(regex), start, end);
}

bool cli_site_open(cli_site *site, const char *folder, reel_error *err) {
    *site = (cli_site){.page_path = g_build_path("/", folder, "index.html", NULL)};
    if (reel_path_stat(site->page_path).kind != REEL_PATH_FILE) {
        return reel_fail(err, REEL_UNREADABLE,
                         "%s: there is no index.html; give the folder of a built game, which has that and game/",
                         folder);
    }
    reel_file file;
    if (!reel_file_read(&file, site->page_path, NULL, NULL, 0, err)) return false;
    site->page = g_string_new_len(file.contents.data, (gssize)file.contents.size);
    reel_file_release(&file);
    return true;
}

void cli_site_free(cli_site *site) {
    g_free(site->page_path);
    if (site->page) g_string_free(site->page, true);
}

/* The parts of the engine that reel's script uses. They are properties, so a minifier keeps their names. */
static const char *const engine_names[] = {"PIXIapp", "addFigure", "changeModelMotionByKey"};

/* A bit for each of `engine_names` that the file has. */
static unsigned find_engine_names(const char *path) {
    reel_file file;
    if (reel_path_stat(path).kind != REEL_PATH_FILE || !reel_file_read(&file, path, NULL, NULL, 0, NULL)) return 0;
    g_autoptr(GString) text = g_string_new_len(file.contents.data, (gssize)file.contents.size);
    reel_file_release(&file);
    unsigned found = 0;
    for (const char *piece = text->str; piece < text->str + text->len; piece += strlen(piece) + 1) {
        for (size_t i = 0; i < G_N_ELEMENTS(engine_names); i++) found |= (strstr(piece, engine_names[i]) != NULL) << i;
    }
    return found;
}

bool cli_site_check_engine(const cli_site *site, const char *folder, reel_error *err) {
    if (!cli_has_folder(folder, "game")) {
        return reel_fail(err, REEL_UNREADABLE, "%s: there is no game/ beside index.html, so it is no built WebGAL game",
                         folder);
    }
    unsigned found = 0;
    const char *address = "(?:src|href)\\s*=\\s*[\"']?([^\"'\\s<>?#]+\\.m?js)\\b";
    for (int start = 0, end; find(site->page, address, &start, &end); start = end) {
        g_autofree char *path = g_strdup_printf("%s/%.*s", folder, end - start, site->page->str + start);
        if (!g_str_has_suffix(path, CLI_SITE_SCRIPT)) found |= find_engine_names(path);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(engine_names); i++) {
        if (found >> i & 1) continue;
        return reel_fail(err, REEL_UNSUPPORTED,
                         "%s: reel does not recognise this engine, and has changed nothing: no script of the page has "
                         "%s, as those of WebGAL 4.5 and 4.6 do",
                         site->page_path, engine_names[i]);
    }
    return true;
}

bool cli_site_add_script(cli_site *site) {
    int start = 0, end;
    if (find(site->page, script_pattern, &start, &end)) return false;
    /* It has to run before the engine does. */
    start = 0;
    if (!find(site->page, "<script\\b", &start, &end)) start = (int)site->page->len;
    g_string_insert(site->page, start, script_tag);
    return true;
}

bool cli_site_remove_script(cli_site *site) {
    size_t length = site->page->len;
    for (int start = 0, end; find(site->page, script_pattern, &start, &end);) {
        g_string_erase(site->page, start, end - start);
    }
    return site->page->len != length;
}

bool cli_site_write(const cli_site *site, reel_error *err) {
    return cli_rewrite_input(site->page_path, (reel_bytes){site->page->str, site->page->len}, err);
}
