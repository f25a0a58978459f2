/* Packs a movie or a scene, with the files that go with it, into the JSON that the studio opens. */
#include "cli/preview/project.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/jobs.h"
#include "base/text.h"
#include "cli/animator_input.h"
#include "cli/input.h"
#include "cli/preview/names.h"
#include "cli/webgal/game.h"
#include "cli/webgal/scene_pictures.h"
#include "convert/write/write.h"
#include "image/codec.h"
#include "movie/movie.h"
#include "platform/files.h"
#include "reel/sound.h"

static void write_base64(reel_json_writer *json, const char *key, reel_bytes contents) {
    reel_json_put_raw(json, key, "\"");
    /* GLib writes into reel's buffer, since it would abort if it could not allocate so much itself. */
    char *text = reel_buffer_extend(json->out, (contents.size + 2) / 3 * 4);
    int state = 0, rest = 0;
    if (text) text += g_base64_encode_step(contents.data, contents.size, false, text, &state, &rest);
    if (text) g_base64_encode_close(false, text, &state, &rest);
    reel_buffer_text(json->out, "\"");
}

static bool write_text_file(reel_json_writer *json, const char *key, const char *path, const char *name,
                            reel_error *err) {
    reel_file file;
    if (!reel_file_read(&file, path, NULL, NULL, 0, err)) return false;
    size_t size;
    char *text = reel_text_decode(NULL, file.contents, &size);
    reel_file_release(&file);
    if (!text) return reel_fail_memory(err, path);
    reel_json_begin_object(json, key);
    reel_json_put_string(json, "name", name);
    reel_json_put_string(json, "text", text);
    reel_json_end(json);
    free(text);
    return true;
}

static void keep_warning(void *user, const reel_error *warning) {
    cli_project *project = user;
    project->warning_count++;
    g_autoptr(GString) message = g_string_new(warning->message);
    for (guint i = 0; i < project->inputs->len; i++)
        cli_shorten_in_message(message, project->inputs->pdata[i], project->convert.encoding);
    cli_write_fault(&project->warning_writer, NULL, warning->status, message->str);
    project->listener.report(project->listener.user, warning);
}

/* `path` may be NULL. */
static void note_input(cli_project *project, const char *path) {
    if (path) g_ptr_array_add(project->inputs, g_strdup(path));
}

void cli_project_begin(cli_project *project, const char *title, const reel_convert_desc *convert) {
    *project = (cli_project){.listener = convert->warnings, .convert = *convert};
    project->inputs = g_ptr_array_new_with_free_func(g_free);
    note_input(project, convert->font);
    project->convert.warnings = (reel_warnings){keep_warning, project};
    project->writer.out = &project->json;
    project->warning_writer.out = &project->warnings;
    reel_json_begin_array(&project->warning_writer, NULL);
    reel_json_begin_object(&project->writer, NULL);
    cli_write_readable_path(&project->writer, "title", title, convert->encoding);
}

void cli_project_end(cli_project *project) {
    reel_json_end(&project->warning_writer);
    project->json.failed |= project->warnings.failed;
    if (!project->json.failed) reel_json_put_raw(&project->writer, "warnings", project->warnings.data);
    reel_json_end(&project->writer);
}

void cli_project_free(cli_project *project) {
    reel_buffer_free(&project->json);
    reel_buffer_free(&project->warnings);
    g_ptr_array_unref(project->inputs);
}

/* A movie as a binary bundle: the animation file, and then a PNG for each page. */
typedef struct packed_movie {
    const reel_movie *movie;
    const reel_jobs *jobs;
    reel_buffer *files;
} packed_movie;

static void pack_file(void *context, uint32_t index) {
    const packed_movie *packed = context;
    reel_buffer *file = &packed->files[index];
    if (index == 0) {
        reel_movie_data data = reel_movie_bundle_data(packed->movie);
        file->failed |= !reel_write_binary(file, &data, SIZE_MAX);
        return;
    }
    reel_pixels page = reel_texture_pixels(reel_movie_page(packed->movie, index - 1));
    file->failed |= !reel_png_encode(&page, packed->jobs, file);
}

static void write_binary_file(reel_json_writer *json, const char *name, reel_bytes contents) {
    reel_json_begin_object(json, NULL);
    reel_json_put_string(json, "name", name);
    write_base64(json, "base64", contents);
    reel_json_end(json);
}

static void write_bundle(cli_project *project, const reel_movie *movie) {
    reel_json_writer *json = &project->writer;
    uint32_t count = 1 + reel_movie_page_count(movie);
    packed_movie packed = {movie, &project->convert.jobs, calloc(count, sizeof(reel_buffer))};
    json->out->failed |= !packed.files;
    if (!packed.files) return;
    reel_jobs_run(packed.jobs, pack_file, &packed, count);
    reel_json_begin_array(json, "bundle");
    for (uint32_t i = 0; i < count; i++) {
        reel_buffer *file = &packed.files[i];
        json->out->failed |= file->failed;
        const char *name = i == 0 ? REEL_BINARY_FILE : reel_texture_name(reel_movie_page(movie, i - 1));
        write_binary_file(json, name, (reel_bytes){file->data, file->size});
        reel_buffer_free(file);
    }
    reel_json_end(json);
    free(packed.files);
}

/* A bundle that has lost a sound still plays, so that is only a warning. */
static void copy_sound(cli_project *project, const char *bundle, const char *name) {
    g_autofree char *folder = reel_path_is_folder(bundle) ? g_strdup(bundle) : g_path_get_dirname(bundle);
    char *path = reel_path_join(NULL, folder, name);
    project->json.failed |= !path;
    reel_file file;
    reel_error fault;
    if (path && reel_file_read(&file, path, NULL, NULL, 0, &fault)) {
        write_binary_file(&project->writer, name, file.contents);
        reel_file_release(&file);
    } else if (path) {
        reel_warn(&project->convert.warnings, fault.status, "%s; the page is without this sound", fault.message);
    }
    free(path);
}

static void write_sounds(cli_project *project, const reel_movie *movie, const char *path) {
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    reel_json_begin_array(&project->writer, "sounds");
    for (uint32_t i = 0; i < reel_movie_sound_count(movie); i++) {
        reel_sound_info sound = reel_movie_sound(movie, i);
        if (!g_hash_table_add(written, (char *)sound.file)) continue;
        if (cli_is_bundle(path)) {
            copy_sound(project, path, sound.file);
        } else {
            write_binary_file(&project->writer, sound.file, sound.contents);
        }
    }
    reel_json_end(&project->writer);
}

reel_movie *cli_project_add_movie(cli_project *project, const char *path, reel_root root, reel_error *err) {
    static const char *const root_names[] = {"auto", "drop", "keep"};
    note_input(project, path);
    reel_movie *movie = cli_open_movie(path, &project->convert, err);
    if (!movie) return NULL;
    reel_json_put_string(&project->writer, "root", root_names[root]);
    reel_json_put_bool(&project->writer, "noScripts", project->convert.no_scripts);
    write_bundle(project, movie);
    write_sounds(project, movie, path);
    return movie;
}

/* Runs the actions once, so that their faults are reported here and not only in the browser. */
static bool dry_run_actions(const char *path, const reel_controller *controller, const reel_warnings *warnings,
                            reel_error *err) {
    reel_actions actions;
    if (!cli_open_actions(path, &actions, err)) return false;
    reel_animator *animator = reel_animator_create(&(reel_animator_desc){.controller = controller}, err);
    reel_actions_result result = animator ? REEL_ACTIONS_CALLED : REEL_ACTIONS_FATAL;
    while (result != REEL_ACTIONS_END && result != REEL_ACTIONS_FATAL) {
        double dt = 0;
        result = reel_actions_next(&actions, animator, &dt, err);
        if (result == REEL_ACTIONS_UPDATE && !reel_animator_update(animator, dt, err)) result = REEL_ACTIONS_FATAL;
        if (result == REEL_ACTIONS_REFUSED || result == REEL_ACTIONS_REFUSED_UPDATE) {
            warnings->report(warnings->user, err);
        }
    }
    reel_animator_destroy(animator);
    reel_actions_close(&actions);
    return result == REEL_ACTIONS_END;
}

static bool add_text_file(cli_project *project, const char *key, const char *path, reel_error *err) {
    return write_text_file(&project->writer, key, path, reel_path_name(path), err);
}

bool cli_project_add_animator(cli_project *project, const cli_args *args, const reel_movie *movie, reel_error *err) {
    const char *controller_file = cli_text(args, "controller"), *actions_file = cli_text(args, "actions");
    if (!controller_file && !actions_file) return true;
    note_input(project, controller_file);
    note_input(project, actions_file);
    reel_controller *controller = cli_open_controller(controller_file, movie, err);
    bool ok = controller && (!controller_file || add_text_file(project, "controller", controller_file, err));
    if (ok && actions_file) {
        ok = dry_run_actions(actions_file, controller, &project->convert.warnings, err) &&
             add_text_file(project, "actions", actions_file, err);
    }
    reel_controller_destroy(controller);
    return ok;
}

static bool add_animation(void *user, const char *path, const char *name, reel_error *err) {
    cli_project *project = user;
    return write_text_file(&project->writer, NULL, path, name, err);
}

bool cli_project_add_animations(cli_project *project, const char *folder, reel_error *err) {
    reel_json_begin_array(&project->writer, "animations");
    bool ok = cli_visit_animations(folder, add_animation, project, err);
    reel_json_end(&project->writer);
    return ok;
}

/* An image goes in as its own file, which is often much smaller than a PNG of it. */
static bool write_image(reel_json_writer *json, const reel_texture *texture, reel_error *err) {
    reel_file file;
    if (!reel_file_read(&file, reel_texture_name(texture), NULL, NULL, 0, err)) return false;
    write_base64(json, "image", file.contents);
    reel_file_release(&file);
    return true;
}

static bool add_pictures(cli_project *project, const cli_scene_pictures_desc *desc, reel_error *err) {
    cli_scene_pictures *pictures = cli_scene_pictures_open(desc, err);
    if (!pictures) return false;
    reel_pictures source = cli_scene_pictures_hook(pictures);
    reel_json_writer *json = &project->writer;
    bool ok = true;
    reel_json_begin_array(json, "pictures");
    for (uint32_t i = 0; ok && i < reel_scene_picture_count(desc->scene); i++) {
        reel_scene_picture file = reel_scene_picture_at(desc->scene, i);
        reel_picture picture = source.get(source.user, &file);
        if (!picture.movie && !picture.texture) continue;
        reel_json_begin_object(json, NULL);
        reel_json_put_string(json, "name", file.file);
        reel_json_put_bool(json, "background", file.background);
        if (picture.movie) write_bundle(project, picture.movie);
        if (picture.texture) ok = write_image(json, picture.texture, err);
        reel_json_end(json);
        cli_scene_pictures_trim(pictures, NULL);
    }
    reel_json_end(json);
    cli_scene_pictures_close(pictures);
    return ok;
}

/* What reel does not run gets one warning for each command instead of each line. */
static void keep_script_warning(void *project, const reel_error *warning) {
    if (warning->status != REEL_UNSUPPORTED) keep_warning(project, warning);
}

static void warn_of_skipped(const cli_project *project, const reel_scene *scene, const char *path) {
    uint32_t count = 0;
    const reel_skipped_command *skipped = reel_scene_skipped(scene, &count);
    for (uint32_t i = 0; i < count; i++) {
        reel_warn(&project->convert.warnings, REEL_UNSUPPORTED, "%s: stepped over %s (%u), which reel does not run",
                  path, skipped[i].name, skipped[i].count);
    }
}

bool cli_project_add_scene(cli_project *project, const cli_args *args, const char *path, double line_ms,
                           reel_error *err) {
    cli_game game;
    bool ok = cli_locate_game(args, path, &game) || reel_fail_memory(err, path);
    note_input(project, path);
    note_input(project, game.folder);
    note_input(project, game.animations);
    reel_scene_desc desc = {.animations = game.animations, .warnings = {keep_script_warning, project}};
    reel_scene *scene = ok ? reel_scene_load(path, &desc, err) : NULL;
    ok = scene && add_text_file(project, "script", path, err);
    if (ok) {
        warn_of_skipped(project, scene, path);
        reel_json_put_double(&project->writer, "lineMs", line_ms);
        cli_scene_pictures_desc pictures = {
            scene, path, game.folder, project->convert, false, project->convert.warnings};
        bool has_animations = cli_has(args, "animations") || cli_has_folder(game.folder, "animation");
        ok = add_pictures(project, &pictures, err) &&
             (!has_animations || cli_project_add_animations(project, game.animations, err));
    }
    reel_scene_destroy(scene);
    cli_game_free(&game);
    return ok;
}
