/* ReelMovie: reads a bundle through Godot's file system, and puts its pages on the GPU. */
#include "movie.h"

#include <stdio.h>
#include <string.h>

#include "binding/engine.h"
#include "draw/resources.h"
#include "reel/image.h"
#include "reel/sound.h"

enum { ERR_FILE_CORRUPT = 16 };

gd_var read_file(const char *path) {
    if (!gd_to_bool(GD_CALL_STATIC("FileAccess", "file_exists", gd_string(path)))) return GD_NULL;
    return GD_CALL_STATIC("FileAccess", "get_file_as_bytes", gd_string(path));
}

/* A bundle's files come from `files`, or else from `folder` if there is one, and are then added to `files`. */
typedef struct bundle {
    gd_var files;
    const char *folder;
} bundle;

static gd_var bundle_file(const bundle *from, const char *name) {
    gd_var bytes = gd_get(from->files, name);
    if (gd_type_of(bytes) == GD_BYTE_ARRAY) return bytes;
    if (!from->folder) return GD_NULL;
    bytes = read_file(gd_to_text(GD_CALL(gd_string(from->folder), "path_join", gd_string(name))));
    if (gd_type_of(bytes) == GD_BYTE_ARRAY) gd_set(from->files, name, bytes);
    return bytes;
}

static bool read_from_bundle(void *user, const char *name, reel_bytes *contents) {
    gd_var bytes = bundle_file(user, name);
    *contents = gd_to_bytes(bytes);
    return gd_type_of(bytes) == GD_BYTE_ARRAY;
}

static bool is_webp(reel_bytes file) {
    return file.size >= 12 && memcmp((const char *)file.data + 8, "WEBP", 4) == 0;
}

/* PNG is left to reel-image, which names the fault in a broken file. WebP is Godot's to decode. */
static bool decode_page(void *user, const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels,
                        reel_error *err) {
    bool *from_godot = user;
    *from_godot = is_webp(file);
    reel_decoder png = reel_image_decoder();
    if (!*from_godot) return png.decode(png.user, name, file, max_side, pixels, err);
    gd_var image = gd_new("Image");
    bool ok = gd_to_int(GD_CALL(image, "load_webp_from_buffer", gd_bytes(file.data, file.size))) == 0;
    *pixels = (reel_pixels){.width = (uint32_t)gd_to_int(gd_call(image, "get_width")),
                            .height = (uint32_t)gd_to_int(gd_call(image, "get_height"))};
    if (!ok || pixels->width > max_side || pixels->height > max_side) {
        *err = (reel_error){.status = REEL_BAD_FORMAT};
        snprintf(err->message, sizeof err->message, "%s: this WebP image is broken or too large", name);
        return false;
    }
    GD_CALL(image, "convert", gd_int(IMAGE_RGBA8));
    pixels->data = gd.image_ptrw(gd_to_object(image));
    return true;
}

static void release_page(void *user, reel_pixels *pixels) {
    reel_decoder png = reel_image_decoder();
    if (!*(bool *)user) png.release(png.user, pixels);
}

static gd_rid upload_page(const reel_texture *page) {
    reel_pixels pixels = reel_texture_pixels(page);
    gd_var image = GD_CALL_STATIC("Image", "create_empty", gd_int(pixels.width), gd_int(pixels.height), gd_bool(false),
                                  gd_int(IMAGE_RGBA8));
    uint8_t *rows = gd.image_ptrw(gd_to_object(image));
    size_t row_size = (size_t)pixels.width * 4, stride = pixels.stride ? pixels.stride : row_size;
    for (size_t y = 0; pixels.data && y < pixels.height; y++)
        memcpy(rows + y * row_size, pixels.data + y * stride, row_size);
    return gd_to_rid(GD_SERVER("texture_2d_create", image));
}

static gd_var load_stream(const bundle *from, const char *path, reel_sound_info sound) {
    gd_var bytes = bundle_file(from, sound.file);
    if (gd_type_of(bytes) == GD_NIL) {
        gd_warning(gd_format("%s: %s is missing, so that sound is silent", path, sound.file));
        return GD_NULL;
    }
    bool is_wav = gd_to_bool(GD_CALL(gd_string(sound.file), "ends_with", gd_string(".wav")));
    return GD_CALL_STATIC(is_wav ? "AudioStreamWAV" : "AudioStreamMP3", "load_from_buffer", bytes);
}

/* `path` is for messages. Logs one error if it fails. */
static loaded_movie *load_bundle(bundle *from, const char *path) {
    bool from_godot = false;
    reel_movie_desc desc = {
        .decoder = {decode_page, release_page, &from_godot},
        .files = {.read = read_from_bundle, .user = from},
        .allocator = gd_allocator,
        .warnings = gd_warnings,
        .name = path,
    };
    reel_error err;
    reel_movie *movie = reel_movie_load_memory(gd_to_bytes(gd_get(from->files, "")), &desc, &err);
    if (!movie) {
        gd_error(strstr(err.message, path) ? err.message : gd_format("%s: %s", path, err.message));
        return NULL;
    }
    loaded_movie *loaded = gd_allocate(sizeof *loaded);
    *loaded = (loaded_movie){.references = 1, .movie = movie, .frames = frame_cache_create()};
    loaded->pages = gd_allocate((reel_movie_page_count(movie) + 1) * sizeof *loaded->pages);
    for (uint32_t i = 0; i < reel_movie_page_count(movie); i++) {
        gd_temporary *scope = gd_begin_scope();
        loaded->pages[i] = upload_page(reel_movie_page(movie, i));
        reel_texture_set_user(reel_movie_page(movie, i), &loaded->pages[i]);
        gd_end_scope(scope);
    }
    loaded->streams = gd_allocate((reel_movie_sound_count(movie) + 1) * sizeof *loaded->streams);
    for (uint32_t i = 0; i < reel_movie_sound_count(movie); i++) {
        gd_keep(&loaded->streams[i], load_stream(from, path, reel_movie_sound(movie, i)));
    }
    return loaded;
}

loaded_movie *loaded_movie_retain(loaded_movie *loaded) {
    if (loaded) loaded->references++;
    return loaded;
}

void loaded_movie_release(loaded_movie *loaded) {
    if (!loaded || --loaded->references > 0) return;
    frame_cache_destroy(loaded->frames);
    for (uint32_t i = 0; i < reel_movie_page_count(loaded->movie); i++) gd_server_free(&loaded->pages[i]);
    for (uint32_t i = 0; i < reel_movie_sound_count(loaded->movie); i++) gd_keep(&loaded->streams[i], GD_NULL);
    reel_movie_destroy(loaded->movie);
    gd_free(loaded->pages);
    gd_free(loaded->streams);
    gd_free(loaded);
}

static void fill(movie_resource *self, gd_var files, loaded_movie *loaded) {
    gd_keep(&self->files, files);
    loaded_movie_release(self->loaded);
    self->loaded = loaded;
}

static void destroy(void *self) {
    fill(self, GD_NULL, NULL);
}

static gd_var load_from_file(void *self, const gd_var *args) {
    (void)self;
    const char *path = gd_to_text(args[0]);
    if (gd_to_bool(GD_CALL_STATIC("DirAccess", "dir_exists_absolute", args[0]))) {
        gd_var binary = GD_CALL(args[0], "path_join", gd_string("animation.reel"));
        bool has_binary = gd_to_bool(GD_CALL_STATIC("FileAccess", "file_exists", binary));
        path = gd_to_text(has_binary ? binary : GD_CALL(args[0], "path_join", gd_string("animation.json")));
    }
    gd_var animation = read_file(path);
    if (gd_type_of(animation) == GD_NIL) {
        gd_error(gd_format("%s: there is no such file", path));
        return GD_NULL;
    }
    bundle from = {gd_empty(GD_DICTIONARY), gd_to_text(gd_call(gd_string(path), "get_base_dir"))};
    gd_set(from.files, "", animation);
    loaded_movie *loaded = load_bundle(&from, path);
    if (!loaded) return GD_NULL;
    gd_var resource = gd_new(movie_class.name);
    fill(gd_instance_of(resource, &movie_class), from.files, loaded);
    return resource;
}

static gd_var set_files(void *self, const gd_var *args) {
    bundle from = {gd_call(args[0], "duplicate"), NULL};
    const char *path = gd_to_text(gd_call(gd_self(self), "get_path"));
    fill(self, from.files, gd_size(from.files) > 0 ? load_bundle(&from, *path ? path : movie_class.name) : NULL);
    gd_call(gd_self(self), "emit_changed");
    return GD_NULL;
}

static gd_var get_files(void *instance, const gd_var *args) {
    (void)args;
    movie_resource *self = instance;
    return gd_call(gd_convert(self->files, GD_DICTIONARY), "duplicate");
}

/* Logs an error if the resource is empty. */
static const reel_movie *movie_of(const movie_resource *self) {
    if (!self->loaded) gd_error("This ReelMovie is empty. Load a .swf or an animation.reel file to get one.");
    return self->loaded ? self->loaded->movie : NULL;
}

gd_var movie_animation_names(const reel_movie *movie) {
    gd_var names = gd_empty(GD_STRING_ARRAY);
    for (uint32_t i = 0; movie && i < reel_movie_suggested_count(movie); i++) {
        gd_append(names, gd_string(reel_movie_animation(movie, reel_movie_suggested_animation(movie, i)).name));
    }
    return names;
}

static gd_var get_animation_names(void *instance, const gd_var *args) {
    (void)args;
    movie_resource *self = instance;
    return movie_animation_names(self->loaded ? self->loaded->movie : NULL);
}

static gd_var has_animation(void *instance, const gd_var *args) {
    movie_resource *self = instance;
    return gd_bool(self->loaded &&
                   reel_movie_find_animation(self->loaded->movie, gd_to_text(args[0]), NULL) != REEL_NONE);
}

static reel_animation_info find_animation(const movie_resource *self, gd_var name) {
    const reel_movie *movie = movie_of(self);
    if (!movie) return (reel_animation_info){0};
    reel_error err;
    uint32_t index = reel_movie_find_animation(movie, gd_to_text(name), &err);
    if (index == REEL_NONE) gd_error(err.message);
    return reel_movie_animation(movie, index);
}

static gd_var get_animation_length(void *self, const gd_var *args) {
    return gd_float(find_animation(self, args[0]).length / 1000);
}

static gd_var get_frame_count(void *self, const gd_var *args) {
    return gd_int(find_animation(self, args[0]).frame_count);
}

static gd_var get_frame_rate(void *self, const gd_var *args) {
    (void)args;
    const reel_movie *movie = movie_of(self);
    return gd_float(movie ? reel_movie_frame_rate(movie) : 0);
}

static gd_var get_stage_rect(void *self, const gd_var *args) {
    (void)args;
    const reel_movie *movie = movie_of(self);
    reel_rect stage = movie ? reel_movie_stage(movie) : (reel_rect){0};
    return gd_wrap(GD_RECT2, &stage);
}

gd_var movie_names(const reel_movie *movie, reel_name_kind kind) {
    gd_var array = gd_empty(GD_STRING_ARRAY);
    reel_names *names = movie ? reel_movie_names(movie, kind, REEL_NONE, NULL) : NULL;
    for (uint32_t i = 0; names && i < names->count; i++) gd_append(array, gd_string(names->items[i]));
    reel_names_destroy(names);
    return array;
}

static gd_var get_part_names(void *self, const gd_var *args) {
    (void)args;
    return movie_names(movie_of(self), REEL_NAMES_INSTANCES);
}

static gd_var get_skin_names(void *self, const gd_var *args) {
    (void)args;
    return movie_names(movie_of(self), REEL_NAMES_SKINS);
}

static gd_var get_event_names(void *self, const gd_var *args) {
    (void)args;
    return movie_names(movie_of(self), REEL_NAMES_EVENTS);
}

static gd_var get_sound_names(void *self, const gd_var *args) {
    (void)args;
    const reel_movie *movie = movie_of(self);
    gd_var names = gd_empty(GD_STRING_ARRAY);
    for (uint32_t i = 0; movie && i < reel_movie_sound_count(movie); i++) {
        gd_append(names, gd_string(reel_movie_sound(movie, i).name));
    }
    return names;
}

static gd_var get_sound(void *instance, const gd_var *args) {
    movie_resource *self = instance;
    if (!movie_of(self)) return GD_NULL;
    gd_var names = get_sound_names(self, NULL);
    int64_t index = gd_to_int(GD_CALL(names, "find", args[0]));
    if (index >= 0) return self->loaded->streams[index];
    gd_error(gd_format("no sound is named \"%s\"; the movie has %s", gd_to_text(args[0]), gd_to_text(names)));
    return GD_NULL;
}

/* clang-format off */
static const gd_method methods[] = {
    {"load_from_file", load_from_file, {{"path", GD_STRING, NULL}},
     "Reads a bundle of any form from its folder or its animation file, also outside the project. If it cannot, it logs "
     "the cause and returns [code]null[/code].", .result = GD_OBJECT, .class_name = "ReelMovie", .is_static = true},
    {"get_animation_names", get_animation_names, .result = GD_STRING_ARRAY,
     .help = "The root's animations, then those of exported symbols."},
    {"has_animation", has_animation, {{"name", GD_STRING_NAME, NULL}},
     "Whether a [ReelSprite2D] can play [param name].", .result = GD_BOOL},
    {"get_animation_length", get_animation_length, {{"name", GD_STRING_NAME, NULL}},
     "The length of an animation, in seconds.", .result = GD_FLOAT},
    {"get_frame_count", get_frame_count, {{"name", GD_STRING_NAME, NULL}},
     "The number of frames in an animation.", .result = GD_INT},
    {"get_frame_rate", get_frame_rate, .result = GD_FLOAT, .help = "The SWF's frames per second."},
    {"get_stage_rect", get_stage_rect, .result = GD_RECT2, .help = "The SWF's stage."},
    {"get_part_names", get_part_names, .result = GD_STRING_ARRAY, .help = "The names that the artist gave to instances."},
    {"get_skin_names", get_skin_names, .result = GD_STRING_ARRAY, .help = "The choices for [member ReelSprite2D.skin]."},
    {"get_event_names", get_event_names, .result = GD_STRING_ARRAY,
     .help = "The names that [signal ReelSprite2D.animation_event] can carry."},
    {"get_sound_names", get_sound_names, .result = GD_STRING_ARRAY, .help = "Each sound's exported name, or else its id."},
    {"get_sound", get_sound, {{"name", GD_STRING, NULL}}, "A sound of the movie, to play in a player of your own.",
     .result = GD_OBJECT, .class_name = "AudioStream"},
    {0},
};

static const gd_property properties[] = {
    {"files", GD_DICTIONARY, set_files, get_files, .usage = GD_USAGE_STORAGE | GD_USAGE_INTERNAL},
    {0},
};
/* clang-format on */

const gd_class movie_class = {
    .name = "ReelMovie",
    .parent = "Resource",
    .summary = "The pictures, timelines and sounds of a Flash movie.",
    .help = "Drop a [code].swf[/code] into the project, or load the [code]animation.reel[/code] that "
            "[code]reel convert --binary[/code] writes. Any number of [ReelSprite2D] nodes can share one movie.",
    .size = sizeof(movie_resource),
    .destroy = destroy,
    .methods = {methods},
    .properties = properties,
};

static gd_var loader_extensions(void *self, const gd_var *args) {
    (void)self, (void)args;
    gd_var extensions = gd_empty(GD_STRING_ARRAY);
    gd_append(extensions, gd_string("reel"));
    return extensions;
}

static gd_var loader_handles_type(void *self, const gd_var *args) {
    (void)self;
    const char *type = gd_to_text(args[0]);
    return gd_bool(strcmp(type, movie_class.name) == 0 || strcmp(type, "Resource") == 0);
}

static gd_var loader_resource_type(void *self, const gd_var *args) {
    (void)self;
    bool is_ours = strcmp(gd_to_text(gd_call(gd_call(args[0], "get_extension"), "to_lower")), "reel") == 0;
    return gd_string(is_ours ? movie_class.name : "");
}

static gd_var loader_load(void *self, const gd_var *args) {
    gd_var movie = load_from_file(self, args);
    return gd_type_of(movie) == GD_NIL ? gd_int(ERR_FILE_CORRUPT) : movie;
}

static const gd_method loader_methods[] = {
    {"_get_recognized_extensions", loader_extensions, .result = GD_STRING_ARRAY},
    {"_handles_type", loader_handles_type, {{"type", GD_STRING_NAME, NULL}}, .result = GD_BOOL},
    {"_get_resource_type", loader_resource_type, {{"path", GD_STRING, NULL}}, .result = GD_STRING},
    {"_load", loader_load, {{"path", GD_STRING, NULL}}, .returns_any = true},
    {0},
};

const gd_class movie_loader_class = {
    .name = "ReelMovieLoader",
    .parent = "ResourceFormatLoader",
    .size = sizeof(gd_instance),
    .methods = {loader_methods},
};
