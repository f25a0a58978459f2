/* Finds a bundle's animation file, hands it to the loader of its form, and decodes its pages. */
#include <string.h>

#include "base/json.h"
#include "movie/format.h"
#include "movie/load/source.h"
#include "movie/movie.h"
#include "reel/player.h"

#define LOAD_MAX_TEXTURE_BYTES ((uint64_t)2 << 30)

static const reel_movie_desc load_default_desc = {0};

static bool load_page(const reel_bundle_source *source, reel_movie *movie, uint32_t index) {
    const reel_decoder *decoder = &source->desc->decoder;
    const reel_page *page = &movie->data.pages.items[index];
    reel_bundle_entry entry;
    if (!reel_source_open(source, reel_movie_string(&movie->data, page->file), &entry)) return false;
    /* Where the header gives the size, a wrong one is refused before it costs any memory. */
    reel_pixels pixels = {.width = page->width, .height = page->height};
    reel_source_image_size(&entry, &pixels.width, &pixels.height);
    bool fits = pixels.width == page->width && pixels.height == page->height, ok = false;
    if (fits && decoder->decode(decoder->user, entry.path, entry.file.contents, source->limits.max_image_side, &pixels,
                                source->err)) {
        fits = pixels.width == page->width && pixels.height == page->height;
        ok = fits && reel_texture_set_pixels(movie->pages[index], &pixels, source->err);
        reel_pixels decoded = pixels;
        if (decoder->release) decoder->release(decoder->user, &decoded);
    }
    if (!fits) {
        reel_set_error(source->err, REEL_BAD_FORMAT, "%s: it is %ux%u, where the bundle says %ux%u", entry.path,
                       (unsigned)pixels.width, (unsigned)pixels.height, (unsigned)page->width, (unsigned)page->height);
    }
    reel_source_close(source, &entry);
    return ok;
}

static bool load_pages(const reel_bundle_source *source, reel_movie *movie) {
    const reel_movie_desc *desc = source->desc;
    uint64_t most = desc->max_texture_bytes ? desc->max_texture_bytes : LOAD_MAX_TEXTURE_BYTES, texels = 0;
    for (uint32_t i = 0; i < movie->data.pages.count; i++) {
        const reel_page *page = &movie->data.pages.items[i];
        const char *name = reel_movie_string(&movie->data, page->file);
        /* This is checked even without a decoder, since the host will then open the file by this name. */
        if (!reel_path_is_inside(name)) {
            return reel_fail(source->err, REEL_BAD_REFERENCE, "%s: \"%s\" is not a path inside the bundle's folder",
                             source->file, name);
        }
        texels += (uint64_t)page->width * page->height;
        if (texels > most / 4) {
            return reel_fail(source->err, REEL_OVER_LIMIT, "%s: its pages are over the limit of %llu bytes, decoded",
                             source->file, (unsigned long long)most);
        }
    }
    for (uint32_t i = 0; desc->decoder.decode && i < movie->data.pages.count; i++) {
        if (!load_page(source, movie, i)) return false;
    }
    return reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, source->err);
}

static bool load_is_swf(reel_bytes bytes) {
    const char *text = bytes.data;
    return bytes.size >= 3 && (text[0] == 'F' || text[0] == 'C' || text[0] == 'Z') && text[1] == 'W' && text[2] == 'S';
}

static reel_movie *load_contents(const reel_bundle_source *source, reel_bytes bytes, bool borrow) {
    if (bytes.size > source->limits.max_bytes) {
        reel_set_error(source->err, REEL_OVER_LIMIT, "%s: it is over the limit of %llu bytes", source->file,
                       (unsigned long long)source->limits.max_bytes);
        return NULL;
    }
    if (!reel_file_check_checkout(source->file, bytes, source->err)) return NULL;
    if (load_is_swf(bytes)) {
        reel_set_error(source->err, REEL_BAD_FORMAT, "%s: this is a SWF; make a bundle of it with `reel convert`",
                       source->file);
        return NULL;
    }
    reel_movie *movie =
        reel_is_binary_bundle(bytes) ? reel_load_binary(source, bytes, borrow) : reel_load_json(source, bytes);
    if (!movie || load_pages(source, movie)) return movie;
    reel_movie_destroy(movie);
    return NULL;
}

static reel_bundle_source load_source(const char *file, const reel_movie_desc *desc, reel_error *cause) {
    if (!desc) desc = &load_default_desc;
    return (reel_bundle_source){.desc = desc, .limits = reel_limits_resolve(&desc->limits), .file = file, .err = cause};
}

reel_movie *reel_movie_load_memory(reel_bytes animation, const reel_movie_desc *desc, reel_error *err) {
    reel_error cause = {0};
    reel_bundle_source source = load_source(desc && desc->name ? desc->name : "animation", desc, &cause);
    source.folder = source.desc->files.read ? "" : NULL;
    reel_movie *movie = load_contents(&source, animation, source.desc->in_place);
    if (!movie && err) *err = cause;
    return movie;
}

/* Opens the animation file that the folder's manifest names. In the Godot form its name is the character's. */
static bool load_open_by_manifest(const reel_bundle_source *source, reel_bundle_entry *animation) {
    reel_bundle_entry manifest;
    if (!reel_source_open(source, REEL_MANIFEST_FILE, &manifest)) {
        animation->file.missing = manifest.file.missing;
        return false;
    }
    reel_json_document document;
    reel_json_desc desc = {.file = manifest.path, .allocator = source->desc->allocator};
    bool ok = reel_json_parse(&document, manifest.file.contents, &desc, source->err);
    animation->file.missing = ok || source->err->status != REEL_NO_MEMORY;
    if (ok) {
        const reel_json *name = reel_json_get(&document.root, "animation");
        ok = reel_json_is(name, REEL_JSON_STRING) && reel_source_open(source, name->string, animation);
        reel_json_free(&document);
    }
    reel_source_close(source, &manifest);
    return ok;
}

static bool load_open_in_folder(const reel_bundle_source *source, reel_bundle_entry *animation) {
    if (source->pending) return load_open_by_manifest(source, animation);
    return reel_source_open(source, REEL_BINARY_FILE, animation) ||
           (animation->file.missing && reel_source_open(source, REEL_JSON_FILE, animation)) ||
           (animation->file.missing && load_open_by_manifest(source, animation));
}

/* Sets the folder, and notices a bundle whose writer was killed while moving it into place. The caller frees what
 * `pending` is set to. */
static bool load_enter_folder(reel_bundle_source *source, const char *folder, char **pending) {
    const reel_allocator *allocator = &source->desc->allocator;
    source->folder = folder;
    source->pending = NULL;
    if (source->desc->files.read) return true;
    reel_bundle_entry manifest;
    if (!reel_source_open(source, REEL_PENDING_FOLDER "/" REEL_MANIFEST_FILE, &manifest)) {
        return source->err->status != REEL_NO_MEMORY;
    }
    reel_source_close(source, &manifest);
    source->pending = *pending = reel_path_join(allocator, folder, REEL_PENDING_FOLDER);
    return *pending || reel_fail_memory(source->err, source->file);
}

static reel_movie *load_entry(reel_bundle_source *source, reel_bundle_entry *animation) {
    /* What stdio read is ours to keep, so a binary bundle's tables need no copy. */
    bool keep = !source->desc->files.read && reel_is_binary_bundle(animation->file.contents);
    const char *given = source->file;
    source->file = animation->path;
    reel_movie *movie = load_contents(source, animation->file.contents, keep);
    source->file = given;
    if (movie && keep) {
        movie->storage = (void *)animation->file.contents.data;
        animation->file.contents = (reel_bytes){0};
    }
    reel_source_close(source, animation);
    return movie;
}

/* Loads `path` as an animation file. Sets `missing` if there is no such file, so that it can be tried as a folder. */
static reel_movie *load_as_file(reel_bundle_source *source, const char *path, bool *missing) {
    const reel_allocator *allocator = &source->desc->allocator;
    char *folder = reel_copy_string(allocator, path), *pending = NULL;
    if (!folder) {
        reel_fail_memory(source->err, path);
        return NULL;
    }
    const char *name = reel_path_name(path);
    folder[name - path] = '\0';
    reel_bundle_entry animation = {.file.missing = !reel_path_is_inside(name)};
    reel_movie *movie = NULL;
    if (!animation.file.missing && load_enter_folder(source, folder, &pending) &&
        reel_source_open(source, name, &animation)) {
        movie = load_entry(source, &animation);
    } else {
        *missing = animation.file.missing;
    }
    source->folder = source->pending = NULL;
    reel_free(allocator, pending);
    reel_free(allocator, folder);
    return movie;
}

static reel_movie *load_as_folder(reel_bundle_source *source, const char *path) {
    char *pending = NULL;
    reel_bundle_entry animation = {0};
    reel_movie *movie = NULL;
    if (load_enter_folder(source, path, &pending) && load_open_in_folder(source, &animation)) {
        movie = load_entry(source, &animation);
    } else if (animation.file.missing) {
        reel_set_error(source->err, REEL_UNREADABLE,
                       "%s: there is no such file, and no folder with " REEL_JSON_FILE " or " REEL_BINARY_FILE
                       "; for an animation file of another name, give its own path",
                       path);
    }
    reel_free(&source->desc->allocator, pending);
    return movie;
}

reel_movie *reel_movie_load(const char *path, const reel_movie_desc *desc, reel_error *err) {
    reel_error cause = {0};
    if (!path) path = "";
    reel_bundle_source source = load_source(path, desc, &cause);
    bool missing = false;
    reel_movie *movie = load_as_file(&source, path, &missing);
    if (missing) movie = load_as_folder(&source, path);
    if (!movie && err) *err = cause;
    return movie;
}
