/* Makes every file of a bundle in memory, on all cores, and then publishes them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/jobs.h"
#include "convert/conversion.h"
#include "convert/write/publish.h"
#include "convert/write/write.h"
#include "image/codec.h"

/* The files are in this order: the animation, the pages, their atlases, any Godot resources, and the sounds. */
typedef struct bundle {
    const reel_conversion *conversion;
    const reel_movie_data *data;
    const reel_jobs *jobs;
    REEL_ARRAY(reel_bundle_file) files;
    const char **atlases;
    reel_json_form form;
    bool too_large;
} bundle;

static REEL_PRINTF(2) bool add_file(bundle *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (REEL_PUSH(NULL, &out->files, (reel_bundle_file){.name = name})) return true;
    g_free(name);
    return false;
}

/* The Godot plug-in wants every character in the project's root, so in its dialect each keeps its pages in a folder of
 * its own. */
static bool add_page_file(bundle *out, uint32_t page, const char *extension) {
    const char *file = reel_movie_string(out->data, out->data->pages.items[page].file);
    if (out->form.godot) file = reel_path_name(file);
    const char *dot = extension[0] ? strrchr(file, '.') : NULL;
    int length = (int)(dot ? (size_t)(dot - file) : strlen(file));
    if (!out->form.godot) return add_file(out, "%.*s%s", length, file, extension);
    return add_file(out, "%s" REEL_GODOT_SUFFIX "/%.*s%s", reel_movie_string(out->data, out->data->name), length, file,
                    extension);
}

static bool add_atlases(bundle *out) {
    uint32_t count = out->data->pages.count;
    out->form.atlases = out->atlases = reel_allocate(NULL, count, sizeof *out->atlases);
    if (!out->atlases) return false;
    out->form.atlas_count = count;
    uint32_t first = out->files.count;
    for (uint32_t i = 0; i < count; i++) {
        if (!add_page_file(out, i, ".json")) return false;
        out->atlases[i] = out->files.items[first + i].name;
    }
    for (uint32_t i = 0; i < count; i++) {
        reel_write_atlas_json(&out->files.items[first + i].contents, out->data, i, &out->form);
    }
    return true;
}

static bool add_godot_textures(bundle *out) {
    const char *name = reel_movie_string(out->data, out->data->name);
    for (uint32_t i = 0; i < out->data->symbols.count; i++) {
        const reel_symbol *symbol = &out->data->symbols.items[i];
        const reel_image *image = reel_symbol_first_image(out->data, symbol);
        if (!image) continue;
        if (!add_file(out, "%s" REEL_GODOT_SUFFIX "/%u.tres", name, (unsigned)symbol->id)) return false;
        reel_write_godot_texture(&out->files.items[out->files.count - 1].contents, image,
                                 out->files.items[1 + image->page].name);
    }
    return true;
}

static bool add_sounds(bundle *out) {
    for (uint32_t i = 0; i < out->data->sounds.count; i++) {
        if (!add_file(out, "%s", reel_movie_string(out->data, out->data->sounds.items[i].file))) return false;
        const reel_buffer *file = &out->conversion->sounds.items[i];
        reel_buffer_append(&out->files.items[out->files.count - 1].contents, file->data, file->size);
    }
    return true;
}

static bool plan_files(bundle *out) {
    bool binary = out->conversion->form == REEL_BUNDLE_BINARY;
    bool ok = out->form.godot ? add_file(out, "%s.json", reel_movie_string(out->data, out->data->name))
                              : add_file(out, "%s", binary ? REEL_BINARY_FILE : REEL_JSON_FILE);
    for (uint32_t i = 0; ok && i < out->data->pages.count; i++) ok = add_page_file(out, i, "");
    if (ok && !binary && !out->conversion->loose_images) ok = add_atlases(out);
    return ok && (!out->form.godot || add_godot_textures(out)) && add_sounds(out);
}

static void encode_file(void *context, uint32_t index) {
    bundle *out = context;
    const reel_conversion *conversion = out->conversion;
    reel_buffer *contents = &out->files.items[index].contents;
    if (index == 0) {
        out->too_large = conversion->form == REEL_BUNDLE_BINARY
                             ? !reel_write_binary(contents, out->data, out->form.max_bytes)
                             : !reel_write_animation_json(contents, out->data, &out->form);
        return;
    }
    const reel_pixels *page = &conversion->pages[index - 1];
    bool ok = conversion->webp ? reel_webp_encode(page, contents) : reel_png_encode(page, out->jobs, contents);
    if (!ok) contents->failed = true;
}

static bool make_files(bundle *out, reel_error *err) {
    const char *file = out->conversion->file;
    const char *name = reel_movie_string(out->data, out->data->name);
    if (out->form.godot && (!reel_path_is_inside(name) || strpbrk(name, "/\\"))) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: \"%s\" cannot name a Godot resource; rename the file", file, name);
    }
    if (out->conversion->form == REEL_BUNDLE_BINARY && !reel_is_little_endian()) {
        return reel_fail(err, REEL_UNSUPPORTED, "%s: a binary bundle needs a little-endian machine", file);
    }
    if (!plan_files(out)) return reel_fail_memory(err, file);
    reel_jobs_run(out->jobs, encode_file, out, 1 + out->data->pages.count);
    if (out->too_large) {
        return reel_fail(err, REEL_OVER_LIMIT, "%s: %s would be over the limit of %zu bytes; try --prune or --binary",
                         file, out->files.items[0].name, out->form.max_bytes);
    }
    for (uint32_t i = 0; i < out->files.count; i++) {
        if (out->files.items[i].contents.failed) return reel_fail_memory(err, file);
    }
    return true;
}

bool reel_conversion_write(const reel_conversion *conversion, const char *folder, const reel_write_desc *desc,
                           reel_error *err) {
    static const reel_write_desc defaults = {0};
    if (!desc) desc = &defaults;
    bundle out = {.conversion = conversion,
                  .data = &conversion->data,
                  .jobs = &desc->jobs,
                  .form = {.godot = conversion->form == REEL_BUNDLE_GODOT, .max_bytes = conversion->limits.max_bytes}};
    reel_bundle_origin origin = {reel_movie_string(out.data, out.data->name), desc->stamp, out.form.godot};
    bool ok = make_files(&out, err) && reel_publish(folder, out.files.items, out.files.count, &origin, err);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < out.files.count; i++) {
        bytes += out.files.items[i].contents.size;
        reel_buffer_free(&out.files.items[i].contents);
        g_free(out.files.items[i].name);
    }
    REEL_ARRAY_FREE(NULL, &out.files);
    free(out.atlases);
    if (ok && desc->bytes_written) *desc->bytes_written = bytes;
    return ok;
}
