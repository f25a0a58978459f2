/* Joins the built-in studio and its data into one HTML file. */
#include "cli/preview/page.h"

#include "cli/output_file.h"
#include "platform/files.h"

/* Near the top of every page, in every version. */
#define PAGE_MARK "<meta name=\"generator\" content=\"reel preview\">"

static reel_bytes built_in_page(void) {
#ifdef REEL_HAS_STUDIO
    extern const unsigned char cli_studio_html[];
    extern const size_t cli_studio_html_size;
    return (reel_bytes){cli_studio_html, cli_studio_html_size};
#else
    return (reel_bytes){0};
#endif
}

static bool has_mark(const char *path) {
    char start[256];
    return g_strstr_len(start, (gssize)reel_read_part(path, 0, start, sizeof start), PAGE_MARK) != NULL;
}

static const cli_file_kind page_kind = {"a preview", has_mark};

bool cli_can_write_page(const char *path, reel_error *err) {
    if (built_in_page().size == 0) {
        return reel_fail(err, REEL_UNSUPPORTED,
                         "this reel was built without the studio, which needs Node.js, esbuild, and clang with lld and "
                         "wasi-libc; install them and build it again");
    }
    reel_path_info info = reel_path_stat(path);
    if (info.kind == REEL_PATH_FOLDER) {
        return reel_fail(err, REEL_UNWRITABLE, "%s: this is a folder; -o names the HTML file to write", path);
    }
    if (info.kind == REEL_PATH_FILE && info.size > 0 && !has_mark(path)) {
        return reel_fail(err, REEL_UNWRITABLE, "%s: reel did not write this file, so it stays; choose another with -o",
                         path);
    }
    return cli_check_output(path, &page_kind, err);
}

bool cli_write_page(const char *path, const reel_buffer *json, uint64_t *size, reel_error *err) {
    if (json->failed) return reel_fail_memory(err, path);
    reel_buffer page = {0};
    reel_buffer_append(&page, built_in_page().data, built_in_page().size);
    reel_buffer_text(&page, "<script type=\"application/json\" id=\"data\">");
    reel_buffer_append(&page, json->data, json->size);
    reel_buffer_text(&page, "</script>\n");
    *size = page.size;
    bool ok = (!page.failed || reel_fail_memory(err, path)) && cli_can_write_page(path, err) &&
              cli_write_output(path, &page_kind, (reel_bytes){page.data, page.size}, err);
    reel_buffer_free(&page);
    return ok;
}
