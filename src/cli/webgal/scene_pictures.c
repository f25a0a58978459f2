/* Loads the images, SWFs and bundles that a scene asks for, and unloads those that it no longer shows. */
#include "cli/webgal/scene_pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/output_file.h"
#include "cli/webgal/picture_path.h"
#include "image/codec.h"

/* Pictures that are no longer shown stay loaded up to this total, which is about 18 backgrounds. */
static const uint64_t kept_texels = 64u << 20;
/* A SWF is first converted this coarsely, to measure it. */
static const double probe_scale = 0.25;
/* A huge picture is halved only if it would still be sharp when zoomed in this far. */
static const double zoom_allowance = 1.5;

typedef struct slot {
    char *path; /* NULL if the file is missing or unusable. */
    reel_texture *texture;
    reel_movie *movie;
    reel_rect bounds;
    uint64_t texels;
} slot;

struct cli_scene_pictures {
    cli_scene_pictures_desc desc;
    uint64_t texels;
    uint32_t count;
    slot slots[];
};

/* The line of the scene that a picture's warnings are reported at. */
typedef struct statement {
    const cli_scene_pictures_desc *desc;
    uint32_t line;
} statement;

static void warn(void *user, const reel_error *fault) {
    const statement *source = user;
    reel_error warning;
    reel_set_error(&warning, fault->status, "%s:%u: %s", source->desc->scene_file, source->line, fault->message);
    warning.line = source->line;
    source->desc->warnings.report(source->desc->warnings.user, &warning);
}

/* Marks the picture as an input, so that no output replaces it, even if the frames to be drawn never show it. */
static void note_picture(const char *path) {
    cli_note_input(path);
    reel_movie *movie = cli_is_bundle(path) ? reel_movie_load(path, NULL, NULL) : NULL;
    if (movie) cli_note_bundle(path, movie);
    reel_movie_destroy(movie);
}

cli_scene_pictures *cli_scene_pictures_open(const cli_scene_pictures_desc *desc, reel_error *err) {
    uint32_t count = reel_scene_picture_count(desc->scene);
    cli_scene_pictures *pictures = calloc(1, sizeof *pictures + count * sizeof(slot));
    if (!pictures) {
        reel_fail_memory(err, desc->scene_file);
        return NULL;
    }
    pictures->desc = *desc;
    pictures->count = count;
    for (uint32_t i = 0; i < count; i++) {
        reel_scene_picture file = reel_scene_picture_at(desc->scene, i);
        reel_error fault;
        statement source = {desc, file.line};
        pictures->slots[i].path = cli_find_picture(desc->game, &file, &(reel_warnings){warn, &source}, &fault);
        if (pictures->slots[i].path) {
            note_picture(pictures->slots[i].path);
        } else {
            warn(&source, &fault);
        }
    }
    return pictures;
}

static void unload(cli_scene_pictures *pictures, slot *s) {
    reel_texture_destroy(s->texture);
    reel_movie_destroy(s->movie);
    pictures->texels -= s->texels;
    *s = (slot){.path = s->path};
}

void cli_scene_pictures_close(cli_scene_pictures *pictures) {
    if (!pictures) return;
    for (uint32_t i = 0; i < pictures->count; i++) {
        unload(pictures, &pictures->slots[i]);
        free(pictures->slots[i].path);
    }
    free(pictures);
}

static uint64_t count_texels(const reel_texture *texture) {
    reel_pixels pixels = reel_texture_pixels(texture);
    return (uint64_t)pixels.width * pixels.height;
}

static bool load_image(slot *s, reel_bytes contents, statement source, reel_error *err) {
    reel_texture_desc desc = {.name = s->path};
    reel_error flaw = {0};
    double scale = source.desc->convert.scale * zoom_allowance;
    reel_image_request request = {.max_texels = reel_limits_resolve(NULL).max_bytes / 4,
                                  .flaw = &flaw,
                                  .least_width = (uint32_t)ceil(REEL_STAGE_WIDTH * scale),
                                  .least_height = (uint32_t)ceil(REEL_STAGE_HEIGHT * scale)};
    if (!reel_image_decode_as_shown(s->path, contents, &request, &desc.pixels, err)) return false;
    if (flaw.status != REEL_OK) warn(&source, &flaw);
    s->texture = reel_texture_create(&desc, err);
    free(desc.pixels.data);
    if (s->texture) s->texels = count_texels(s->texture);
    return s->texture != NULL;
}

static bool load_movie(slot *s, const reel_convert_desc *desc, reel_error *err) {
    reel_movie_destroy(s->movie);
    s->movie = cli_open_movie(s->path, desc, err);
    if (!s->movie) return false;
    s->bounds = reel_stage_movie_bounds(s->movie);
    s->texels = 0;
    for (uint32_t i = 0; i < reel_movie_page_count(s->movie); i++)
        s->texels += count_texels(reel_movie_page(s->movie, i));
    return true;
}

/* The size on the stage follows from the bounds, which only a conversion gives. They are rounded out to texels, so a
 * small figure may have to be measured twice. */
static bool load_swf(slot *s, reel_convert_desc desc, reel_place place, reel_error *err) {
    double output_scale = desc.scale;
    desc.scale = probe_scale;
    for (int pass = 0; pass < 3; pass++) {
        if (!load_movie(s, &desc, err)) return false;
        double wanted = fmin(fmax(reel_stage_fit(s->bounds, place) * output_scale, 0.001), 100);
        if (pass > 0 && wanted < desc.scale * 1.05) break;
        desc.scale = wanted;
        desc.warnings = (reel_warnings){0};
    }
    return true;
}

static bool load(const cli_scene_pictures *pictures, slot *s, const reel_scene_picture *file, reel_error *err) {
    if (cli_is_bundle(s->path)) return load_movie(s, &pictures->desc.convert, err);
    reel_file contents;
    if (!reel_file_read(&contents, s->path, NULL, NULL, 0, err)) return false;
    const char *bytes = contents.contents.data;
    bool is_swf = contents.contents.size >= 3 && memcmp(bytes + 1, "WS", 2) == 0;
    if (reel_image_sniff(contents.contents) == REEL_IMAGE_UNKNOWN) is_swf |= reel_path_has_extension(s->path, ".swf");
    reel_place place = file->background ? REEL_PLACE_BACKGROUND : REEL_PLACE_CENTER;
    bool loaded = is_swf ? load_swf(s, pictures->desc.convert, place, err)
                         : load_image(s, contents.contents, (statement){&pictures->desc, file->line}, err);
    reel_file_release(&contents);
    return loaded;
}

static bool file_mentions(const char *path, const char *text) {
    reel_file file;
    if (!reel_file_read(&file, path, NULL, NULL, 0, NULL)) return false;
    size_t length = strlen(text);
    bool found = false;
    for (size_t at = 0; !found && at + length <= file.contents.size; at++) {
        found = memcmp((const char *)file.contents.data + at, text, length) == 0;
    }
    reel_file_release(&file);
    return found;
}

/* What WebGAL can show and reel cannot is named as such, instead of as a damaged file. */
static void name_foreign_format(const char *path, reel_error *fault) {
    static const struct {
        const char *extension, *mark, *kind;
    } formats[] = {
        {".json", ".moc", "Live2D models"}, {".json", "\"skeleton\"", "Spine models"},
        {".skel", NULL, "Spine models"},    {".svg", NULL, "SVG pictures"},
        {".mp4", NULL, "videos"},           {".webm", NULL, "videos"},
    };
    for (size_t i = 0; i < REEL_COUNT(formats); i++) {
        if (!reel_path_has_extension(path, formats[i].extension)) continue;
        if (formats[i].mark && !file_mentions(path, formats[i].mark)) continue;
        reel_set_error(fault, REEL_UNSUPPORTED, "%s: reel does not draw %s", path, formats[i].kind);
    }
}

static reel_picture get(void *user, const reel_scene_picture *file) {
    cli_scene_pictures *pictures = user;
    slot *s = &pictures->slots[file->index];
    if (s->path && !s->texture && !s->movie) {
        reel_error fault;
        bool loaded = load(pictures, s, file, &fault);
        pictures->texels += s->texels;
        if (!loaded) {
            name_foreign_format(s->path, &fault);
            warn(&(statement){&pictures->desc, file->line}, &fault);
            unload(pictures, s);
            free(s->path);
            s->path = NULL;
        }
    }
    return (reel_picture){s->texture, s->movie, s->bounds, pictures->desc.smooth};
}

reel_pictures cli_scene_pictures_hook(cli_scene_pictures *pictures) {
    return (reel_pictures){get, pictures};
}

static bool is_shown(const slot *s, const reel_stage *stage) {
    for (uint32_t i = 0; stage && i < reel_stage_object_count(stage); i++) {
        reel_object_info object = reel_stage_object_at(stage, i);
        if (object.picture.texture == s->texture && object.picture.movie == s->movie) return true;
        if (s->texture && reel_stage_fading_texture(stage, object.object) == s->texture) return true;
    }
    return false;
}

void cli_scene_pictures_trim(cli_scene_pictures *pictures, const reel_stage *stage) {
    for (uint32_t i = 0; i < pictures->count && pictures->texels > kept_texels; i++) {
        slot *s = &pictures->slots[i];
        if (s->texels && !is_shown(s, stage)) unload(pictures, s);
    }
}
