/* `reel trace --controller`: runs an actions file on one animator, and prints its state after each update. */
#include <math.h>

#include "cli/animator_input.h"
#include "cli/input.h"
#include "cli/report.h"
#include "cli/trace/trace.h"

static const char *const roles[] = {"current", "fading", "spawned"};

static void write_layer(reel_json_writer *json, const reel_animator *animator, uint32_t index) {
    reel_layer_info layer = reel_animator_layer(animator, index);
    reel_json_begin_object(json, NULL);
    reel_json_put_string(json, "name", layer.name);
    reel_json_put_double(json, "rest", layer.rest);
    reel_json_begin_array(json, "tracks");
    for (uint32_t i = 0; i < layer.track_count; i++) {
        reel_track_info track = reel_animator_track(animator, index, i);
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "id", track.id);
        if (track.state) reel_json_put_string(json, "state", track.state);
        reel_json_put_string(json, "role", roles[track.role]);
        reel_json_put_double(json, "clip_time", track.clip_time);
        reel_json_put_double(json, "weight", track.weight);
        reel_json_end(json);
    }
    reel_json_end(json);
    reel_json_end(json);
}

static void write_event(reel_json_writer *json, const reel_animator_event *event) {
    reel_json_begin_object(json, NULL);
    reel_json_put_string(json, "type", reel_animator_event_name(event->type));
    reel_json_put_double(json, "time", event->time);
    if (event->layer) reel_json_put_string(json, "layer", event->layer);
    if (event->track) reel_json_put_integer(json, "track", event->track);
    if (event->state) reel_json_put_string(json, "state", event->state);
    if (event->name) reel_json_put_string(json, "name", event->name);
    if (event->data) reel_json_put_string(json, "data", event->data);
    if (event->part && *event->part) reel_json_put_string(json, "part", event->part);
    if (event->track) reel_json_put_string(json, "role", roles[event->role]);
    if (event->track) reel_json_put_double(json, "weight", event->weight);
    reel_json_end(json);
}

static void write_values(reel_json_writer *json, const reel_animator *animator) {
    reel_channels channels = reel_animator_channels(animator);
    reel_transform values;
    reel_animator_values(animator, &values);
    reel_json_begin_object(json, "values");
    for (reel_channel channel = 0; channel < REEL_CHANNEL_COUNT; channel++) {
        if (channels & REEL_CHANNEL_BIT(channel))
            reel_json_put_double(json, reel_channel_name(channel), values.values[channel]);
    }
    reel_json_end(json);
}

static void write_floats(reel_json_writer *json, const char *key, const float *values, size_t count) {
    reel_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) reel_json_put_float(json, NULL, values[i]);
    reel_json_end(json);
}

/* Writes "slots" only once an action has changed a part, since finding them means drawing the character. */
static void write_slots(reel_json_writer *json, reel_animator *animator) {
    if (!reel_animator_pose(animator).overrides) return;
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    uint32_t count = 0;
    bool drawn = list && reel_animator_draw(animator, list);
    const reel_slot *slots = drawn ? reel_draw_list_slots(list, &count) : NULL;
    json->out->failed |= !drawn;
    reel_json_begin_array(json, "slots");
    for (uint32_t i = 0; i < count; i++) {
        reel_matrix m = slots[i].matrix;
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "id", slots[i].id);
        write_floats(json, "matrix", (float[]){m.a, m.b, m.c, m.d, m.tx, m.ty}, 6);
        write_floats(json, "multiply", slots[i].color.multiply, 4);
        write_floats(json, "add", slots[i].color.add, 4);
        reel_json_put_integer(json, "batch", slots[i].batch);
        reel_json_put_integer(json, "mark", slots[i].mark);
        reel_json_end(json);
    }
    reel_json_end(json);
    reel_draw_list_destroy(list);
}

/* `refusals` holds the members of the line's list of errors, and is emptied. */
static int print_line(reel_animator *animator, reel_json_writer *refusals) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){.failed = refusals->out->failed}};
    reel_json_begin_object(json, NULL);
    reel_json_put_double(json, "time", reel_animator_time(animator));
    reel_json_begin_array(json, "layers");
    uint32_t layer_count = reel_controller_layer_count(reel_animator_controller(animator));
    for (uint32_t i = 0; i < layer_count; i++) write_layer(json, animator, i);
    reel_json_end(json);
    reel_json_begin_array(json, "events");
    reel_animator_event_list events = reel_animator_events(animator);
    for (uint32_t i = 0; i < events.count; i++) write_event(json, &events.items[i]);
    reel_json_end(json);
    write_values(json, animator);
    write_slots(json, animator);
    reel_json_begin_array(json, "errors");
    if (refusals->out->size > 0) reel_json_put_raw(json, NULL, refusals->out->data);
    reel_json_end(json);
    reel_buffer_free(refusals->out);
    *refusals = (reel_json_writer){.out = refusals->out};
    return cli_print_json(json);
}

/* The trace gets the code, and the user the reason. */
static void note_refusal(reel_json_writer *json, uint32_t line, const reel_error *refusal) {
    reel_json_begin_object(json, NULL);
    reel_json_put_integer(json, "line", line);
    reel_json_put_string(json, "code", reel_status_name(refusal->status));
    reel_json_end(json);
    reel_warnings warnings = cli_warnings();
    warnings.report(warnings.user, refusal);
}

static int run_actions(reel_actions *actions, reel_animator *animator) {
    reel_json_writer refusals = {.out = &(reel_buffer){0}};
    int status = CLI_OK;
    while (status == CLI_OK) {
        reel_error err;
        double dt = 0;
        reel_actions_result result = reel_actions_next(actions, animator, &dt, &err);
        if (result == REEL_ACTIONS_END) break;
        if (result == REEL_ACTIONS_FATAL) status = cli_error(&err);
        if (result == REEL_ACTIONS_REFUSED || result == REEL_ACTIONS_REFUSED_UPDATE) {
            note_refusal(&refusals, actions->line, &err);
        }
        if (result == REEL_ACTIONS_REFUSED_UPDATE) {
            /* No time passes, but the queue is drained for the line. */
            reel_animator_update(animator, NAN, NULL);
            status = print_line(animator, &refusals);
        }
        if (result == REEL_ACTIONS_UPDATE) {
            status = reel_animator_update(animator, dt, &err) ? print_line(animator, &refusals) : cli_error(&err);
        }
    }
    reel_buffer_free(refusals.out);
    return status;
}

static int trace_movie(const cli_args *args, const reel_movie *movie, bool no_scripts) {
    reel_error err;
    reel_controller *controller = cli_open_controller(cli_text(args, "controller"), movie, &err);
    reel_animator_desc desc = {.controller = controller, .no_scripts = no_scripts};
    reel_animator *animator = controller ? reel_animator_create(&desc, &err) : NULL;
    reel_actions actions = {0};
    bool ready = animator && cli_open_actions(args->inputs[0], &actions, &err);
    int status = ready ? run_actions(&actions, animator) : cli_error(&err);
    reel_actions_close(&actions);
    reel_animator_destroy(animator);
    reel_controller_destroy(controller);
    return status;
}

int cli_trace_animator(cli_args *args) {
    if (args->input_count != 1) return cli_misuse(args, "give one file of actions to trace");
    if (cli_has(args, "at") || cli_has(args, "animations") || cli_has(args, "line-ms")) {
        return cli_misuse(args, "--at, --animations and --line-ms go with a scene, not with --controller or --movie");
    }
    const char *path = cli_text(args, "movie");
    if (!path) return trace_movie(args, NULL, false);

    reel_convert_desc convert = cli_read_swf_options(args);
    if (args->misused) return CLI_BAD_USAGE;
    /* Nothing is drawn, so the images may as well be tiny. */
    convert.scale = 1.0 / 16;
    convert.fit = REEL_FIT_NONE;
    reel_error err;
    reel_movie *movie = cli_open_movie(path, &convert, &err);
    int status = movie ? trace_movie(args, movie, convert.no_scripts) : cli_error(&err);
    reel_movie_destroy(movie);
    return status;
}
