/* `reel trace`: prints the channels of a scene's objects at given times. */
#include "cli/trace/trace.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "cli/report.h"
#include "cli/webgal/game.h"
#include "keyframes/write.h"
#include "reel/stage.h"

typedef struct sample {
    double time;
    reel_buffer line;
    bool taken;
} sample;

typedef struct sample_list {
    sample *items;    /* In the order given. */
    sample **by_time; /* Taking them in this order plays the scene once. */
    size_t count;
} sample_list;

static int compare_times(const void *left, const void *right) {
    const sample *a = *(sample *const *)left, *b = *(sample *const *)right;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return a < b ? -1 : a > b;
}

static bool read_times(const char *text, sample_list *samples, reel_error *err) {
    size_t count = 1;
    for (const char *at = text; *at; at++) count += *at == ',';
    samples->items = calloc(count, sizeof *samples->items);
    samples->by_time = calloc(count, sizeof(sample *));
    double *times = calloc(count, sizeof *times);
    bool ok = (samples->items && samples->by_time && times) || reel_fail_memory(err, NULL);
    bool valid = ok && cli_parse_numbers(text, times, count);
    for (size_t i = 0; valid && i < count; i++) {
        valid = times[i] >= 0;
        samples->items[i].time = times[i] + 0.0; /* Turns -0 into 0. */
        samples->by_time[i] = &samples->items[i];
    }
    free(times);
    if (!ok) return false;
    if (!valid) {
        return reel_fail(err, REEL_BAD_VALUE, "--at takes times of 0 or more, such as 0,250,1000, not \"%.200s\"",
                         text);
    }
    samples->count = count;
    qsort(samples->by_time, count, sizeof(sample *), compare_times);
    return true;
}

/* Whether a newer object with the same id is leaving too. `leaving_index` indexes those that are, by id. */
static bool has_newer_leaving(const reel_stage *stage, const reel_hash_index *leaving_index, uint32_t index) {
    const char *id = reel_stage_object_at(stage, index).id;
    uint64_t hash = reel_hash(id, strlen(id), 0);
    uint32_t cursor = 0;
    for (uint32_t other; (other = reel_hash_index_next(leaving_index, hash, &cursor)) != REEL_NONE;) {
        if (other > index && strcmp(reel_stage_object_at(stage, other).id, id) == 0) return true;
    }
    return false;
}

static bool index_newest_leaving(const reel_stage *stage, reel_hash_index *leaving_index) {
    for (uint32_t i = reel_stage_object_count(stage); i-- > 0;) {
        reel_object_info object = reel_stage_object_at(stage, i);
        if (!object.leaving || has_newer_leaving(stage, leaving_index, i)) continue;
        if (!reel_hash_index_add(leaving_index, NULL, reel_hash(object.id, strlen(object.id), 0), i)) return false;
    }
    return true;
}

static void write_sample(const reel_stage *stage, sample *s) {
    reel_hash_index leaving_index = {0};
    reel_buffer *line = &s->line, name = {0};
    line->failed = !index_newest_leaving(stage, &leaving_index);
    reel_json_writer *json = &(reel_json_writer){.out = line};
    reel_json_begin_object(json, NULL);
    reel_json_put_double(json, "time", s->time);
    reel_json_begin_object(json, "objects");
    for (uint32_t i = 0; i < reel_stage_object_count(stage) && !line->failed; i++) {
        reel_object_info object = reel_stage_object_at(stage, i);
        if (object.leaving && has_newer_leaving(stage, &leaving_index, i)) continue;
        name.size = 0;
        reel_buffer_printf(&name, "%s%s", object.id, object.leaving ? "-off" : "");
        line->failed = name.failed;
        reel_transform_write(json, name.failed ? "" : name.data, object.transform);
    }
    reel_json_end(json);
    reel_json_end(json);
    reel_buffer_text(line, "\n");
    reel_buffer_free(&name);
    reel_hash_index_free(&leaving_index, NULL);
    s->taken = true;
}

static int print_samples(const reel_scene *scene, sample_list *samples) {
    reel_error err;
    reel_stage *stage = reel_stage_create(&(reel_stage_desc){.scene = scene}, &err);
    int status = stage ? CLI_OK : cli_error(&err);
    size_t printed = 0;
    for (size_t i = 0; status == CLI_OK && i < samples->count; i++) {
        if (!reel_stage_seek(stage, samples->by_time[i]->time, &err)) {
            status = cli_error(&err);
            break;
        }
        write_sample(stage, samples->by_time[i]);
        while (status == CLI_OK && printed < samples->count && samples->items[printed].taken) {
            status = cli_print_buffer(&samples->items[printed++].line);
        }
    }
    for (; printed < samples->count; printed++) reel_buffer_free(&samples->items[printed].line);
    reel_stage_destroy(stage);
    return status;
}

static reel_scene *load_scene(cli_args *args, double line_ms, reel_error *err) {
    const char *path = args->inputs[0];
    cli_game game;
    bool located = cli_locate_game(args, path, &game) || reel_fail_memory(err, path);
    reel_scene_desc desc = {.animations = game.animations, .line_ms = line_ms, .warnings = cli_warnings()};
    reel_scene *scene = located ? reel_scene_load(path, &desc, err) : NULL;
    cli_game_free(&game);
    return scene;
}

static int run(cli_args *args) {
    if (cli_has(args, "controller") || cli_has(args, "movie")) return cli_trace_animator(args);
    double line_ms = cli_number(args, "line-ms", 0, 1e9, 0);
    if (args->input_count != 1) cli_misuse(args, "give one scene to trace");
    if (!cli_has(args, "at")) cli_misuse(args, "give the times to print with --at");
    if (args->misused) return CLI_BAD_USAGE;

    reel_error err;
    sample_list samples = {0};
    reel_scene *scene = read_times(cli_text(args, "at"), &samples, &err) ? load_scene(args, line_ms, &err) : NULL;
    int status = scene ? print_samples(scene, &samples) : cli_error(&err);
    reel_scene_destroy(scene);
    free(samples.items);
    free(samples.by_time);
    return status;
}

static const cli_option options[] = {
    {"at", "T1,T2,...", "The times to print, in milliseconds and in any order.", 0},
    {"animations", "DIR", "The game's animation files. Default: animation/ in the scene's game.", 0},
    {"line-ms", "MS", "How long a line of dialogue lasts. Default: 0.", 0},
    {"controller", "C.json", "Run an animator with this controller instead of a scene.", 0},
    {"movie", "IN",
     "The SWF or bundle that the animator plays. With no --controller, each animation is a looping state.", 0},
    {0},
};

const cli_command cli_trace_command = {
    .name = "trace",
    .summary = "Print the state of a scene or an animator as lines of JSON",
    .usage = "SCENE.txt --at T1,T2,... [--animations DIR]\n"
             "--controller C.json ACTIONS.jsonl [--movie IN]\n"
             "--movie IN ACTIONS.jsonl",
    .description = "For a WebGAL scene, prints every channel of every object at each of the times.\n"
                   "It opens no picture. With --controller or --movie, carries out the actions on one\n"
                   "animator and prints its tracks, events and values after each update.",
    .options = options,
    .run = run,
};
