/* Writes one movie's files in a gallery, unless they are up to date. */
#include "cli/preview/entry.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/hash.h"
#include "cli/output_file.h"
#include "cli/preview/project.h"
#include "cli/preview/thumbnail.h"
#include "platform/files.h"
#include "reel/catalog.h"
#include "reel/threads.h"

#define STAMP_FORMAT "// %016" PRIx64 " "
enum { STAMP_LENGTH = 20 };

typedef struct entry {
    const char *script_path, *thumbnail_path;
    char stamp[STAMP_LENGTH + 1];
    reel_buffer script, thumbnail;
} entry;

static bool hash_file(void *hash, const char *path, const char *relative, reel_path_info info) {
    (void)path, (void)relative;
    int64_t facts[] = {(int64_t)info.size, info.changed};
    if (info.kind == REEL_PATH_FILE) *(uint64_t *)hash = reel_hash(facts, sizeof facts, *(uint64_t *)hash);
    return true;
}

/* Of the sizes and times of a SWF, or of a bundle's files. */
static uint64_t hash_state(const char *input, uint64_t hash) {
    hash_file(&hash, input, "", reel_path_stat(input));
    reel_walk_folder(input, hash_file, &hash);
    return hash;
}

/* For g_free(). NULL if the script has no line that could be a stamp and a card. */
static char *read_first_line(const char *script_path) {
    for (size_t size = 4096;; size *= 4) {
        g_autofree char *line = g_malloc0(size + 1);
        bool is_all = reel_read_part(script_path, 0, line, size) < size;
        char *end = strchr(line, '\n');
        if (end) end[1] = '\0';
        if (end && end - line >= STAMP_LENGTH && !strchr(line, '<')) return g_steal_pointer(&line);
        if (end || is_all || strlen(line) < size) return NULL;
    }
}

static bool is_current(const entry *e) {
    g_autofree char *line = read_first_line(e->script_path);
    return line && strncmp(line, e->stamp, STAMP_LENGTH) == 0 &&
           (strstr(line, "{\"thumbnail\":false") || reel_path_stat(e->thumbnail_path).kind == REEL_PATH_FILE);
}

void cli_write_card(reel_json_writer *json, const char *path) {
    g_autofree char *script_path = g_strconcat(path, ".js", NULL), *line = read_first_line(script_path);
    reel_json_put_raw(json, "card", line ? line + STAMP_LENGTH : "null");
}

static void write_script(entry *e, const cli_project *project, const reel_movie *movie) {
    reel_buffer *out = &e->script;
    reel_json_writer *json = &(reel_json_writer){.out = out};
    reel_buffer_text(out, e->stamp);
    reel_json_begin_object(json, NULL);
    reel_json_put_bool(json, "thumbnail", e->thumbnail.size > 0);
    reel_json_put_integer(json, "warnings", project->warning_count);
    reel_json_begin_array(json, "animations");
    for (uint32_t i = 0; i < reel_movie_suggested_count(movie); i++)
        reel_json_put_string(json, NULL, reel_movie_animation(movie, reel_movie_suggested_animation(movie, i)).name);
    reel_json_end(json);
    reel_json_end(json);
    reel_buffer_text(out, "\nreelProject = ");
    reel_buffer_append(out, project->json.data, project->json.size);
    reel_buffer_text(out, ";\n");
    out->failed |= project->json.failed;
}

static bool make_files(entry *e, const char *input, const reel_convert_desc *convert, const cli_entry_desc *desc,
                       reel_conversion_summary *summary, reel_error *err) {
    cli_project project;
    cli_project_begin(&project, desc->title, convert);
    reel_movie *movie = cli_project_add_movie(&project, input, desc->root, err);
    if (movie) {
        reel_error fault;
        if (!cli_draw_thumbnail(movie, &e->thumbnail, &fault)) {
            reel_buffer_free(&e->thumbnail);
            reel_warn(&project.convert.warnings, fault.status, "%s: it has no thumbnail: %s", input, fault.message);
        }
        cli_project_end(&project);
        write_script(e, &project, movie);
        summary->animations = reel_movie_animation_count(movie);
        summary->images = reel_movie_image_count(movie);
    }
    bool ok = movie && (!e->script.failed || reel_fail_memory(err, input));
    cli_project_free(&project);
    reel_movie_destroy(movie);
    return ok;
}

static bool save(const char *path, const reel_buffer *contents, reel_error *err) {
    return contents->size == 0 ||
           cli_write_output(path, &cli_own_file, (reel_bytes){contents->data, contents->size}, err);
}

static bool make_and_save(entry *e, const cli_conversion *task, const cli_entry_desc *desc, cli_converted *result,
                          reel_error *err) {
    double start = cli_now();
    reel_threads *threads = reel_threads_create(task->threads, err);
    if (!threads) return false;
    reel_convert_desc convert = task->desc;
    convert.jobs = reel_threads_jobs(threads);
    bool ok = make_files(e, task->input, &convert, desc, &result->summary, err);
    reel_threads_destroy(threads);
    /* The script goes last, as its stamp vouches for both. */
    ok = ok && save(e->thumbnail_path, &e->thumbnail, err) && save(e->script_path, &e->script, err);
    result->bytes = e->script.size + e->thumbnail.size;
    result->seconds = cli_now() - start;
    return ok;
}

bool cli_write_entry(const cli_conversion *task, const cli_entry_desc *desc, cli_converted *result, reel_error *err) {
    g_autofree char *script_path = g_strconcat(task->output, ".js", NULL);
    g_autofree char *thumbnail_path = g_strconcat(task->output, ".webp", NULL);
    entry e = {.script_path = script_path, .thumbnail_path = thumbnail_path};
    snprintf(e.stamp, sizeof e.stamp, STAMP_FORMAT, hash_state(task->input, desc->options));
    *result = (cli_converted){.skipped = task->skip_if_current && is_current(&e)};
    bool ok = result->skipped || make_and_save(&e, task, desc, result, err);
    reel_buffer_free(&e.script);
    reel_buffer_free(&e.thumbnail);
    return ok;
}
