#include "cli/preview/entry.h"

#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "cli/interrupt.h"
#include "cli/preview/project.h"
#include "cli/preview/thumbnail.h"
#include "image/codec.h"
#include "reel/catalog.h"
#include "reel/threads.h"

#define STAMP_FORMAT "// %016" PRIx64 " "
enum { STAMP_LENGTH = 20 };

typedef struct entry {
    reel_buffer script_path, thumbnail_path;
    char stamp[STAMP_LENGTH + 1];
    reel_buffer script, thumbnail;
} entry;

/* Of the sizes and times of a SWF, or of a bundle's files. It is a sum, so their order does not matter. */
static uint64_t hash_state(const char *input, uint64_t seed) {
    uint64_t sum = 0;
    FTS *tree = fts_open((char *[]){(char *)input, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    for (const FTSENT *file; tree && (file = fts_read(tree)) != NULL;) {
        if (file->fts_info != FTS_F) continue;
#ifdef __APPLE__
        struct timespec changed = file->fts_statp->st_ctimespec;
#else
        struct timespec changed = file->fts_statp->st_ctim;
#endif
        int64_t facts[] = {file->fts_statp->st_size, changed.tv_sec, changed.tv_nsec};
        sum += reel_hash(facts, sizeof facts, seed);
    }
    if (tree) fts_close(tree);
    return sum;
}

/* The caller frees it. NULL if the script has no line that could be a stamp and a card. */
static char *read_first_line(const char *script_path) {
    FILE *file = script_path ? fopen(script_path, "rb") : NULL;
    if (!file) return NULL;
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    fclose(file);
    if (length > STAMP_LENGTH && line[length - 1] == '\n' && !strchr(line, '<')) return line;
    free(line);
    return NULL;
}

static bool is_current(const entry *e) {
    char *line = read_first_line(e->script_path.data);
    bool current = line && strncmp(line, e->stamp, STAMP_LENGTH) == 0 &&
                   (strstr(line, "{\"thumbnail\":false") || access(e->thumbnail_path.data, F_OK) == 0);
    free(line);
    return current;
}

void cli_write_card(reel_json_writer *json, const char *path) {
    reel_buffer script_path = {0};
    reel_buffer_printf(&script_path, "%s.js", path);
    char *line = read_first_line(script_path.data);
    reel_json_put_raw(json, "card", line ? line + STAMP_LENGTH : "null");
    free(line);
    reel_buffer_free(&script_path);
}

static void write_script(entry *e, const cli_project *project, const reel_movie *movie) {
    reel_buffer *out = &e->script;
    reel_json_writer *json = &(reel_json_writer){.out = out};
    reel_buffer_text(out, e->stamp);
    reel_json_begin_object(json, NULL);
    reel_json_put_bool(json, "thumbnail", e->thumbnail.size > 0);
    reel_json_put_integer(json, "warnings", project->warning_count);
    reel_json_begin_array(json, "animations");
    for (uint32_t i = 0; i < reel_movie_animation_count(movie); i++)
        reel_json_put_string(json, NULL, reel_movie_animation(movie, i).name);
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

static bool save(const reel_buffer *path, const reel_buffer *contents, reel_error *err) {
    return contents->size == 0 || reel_write_file(path->data, (reel_bytes){contents->data, contents->size}, err);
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
    cli_hold_interrupts();
    /* The script goes last, as its stamp vouches for both. */
    ok = ok && save(&e->thumbnail_path, &e->thumbnail, err) && save(&e->script_path, &e->script, err);
    cli_release_interrupts();
    result->bytes = e->script.size + e->thumbnail.size;
    result->seconds = cli_now() - start;
    return ok;
}

bool cli_write_entry(const cli_conversion *task, const cli_entry_desc *desc, cli_converted *result, reel_error *err) {
    entry e = {0};
    reel_buffer_printf(&e.script_path, "%s.js", task->output);
    reel_buffer_printf(&e.thumbnail_path, "%s.webp", task->output);
    snprintf(e.stamp, sizeof e.stamp, STAMP_FORMAT, hash_state(task->input, desc->options));
    bool ok = (!e.script_path.failed && !e.thumbnail_path.failed) || reel_fail_memory(err, task->input);
    *result = (cli_converted){.skipped = ok && task->skip_if_current && is_current(&e)};
    ok = ok && (result->skipped || make_and_save(&e, task, desc, result, err));
    reel_buffer_free(&e.script_path);
    reel_buffer_free(&e.thumbnail_path);
    reel_buffer_free(&e.script);
    reel_buffer_free(&e.thumbnail);
    return ok;
}
