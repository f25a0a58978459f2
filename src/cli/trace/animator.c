/* `reel trace --controller`: runs an actions file on one animator, and prints its state after each update. */
#include <math.h>

#include "cli/animator_input.h"
#include "cli/input.h"
#include "cli/report.h"
#include "cli/trace/trace.h"

/* Writes `,"key":` and the text, unless there is none. */
static void write_text(reel_buffer *out, const char *key, const char *text) {
    if (!text) return;
    reel_buffer_printf(out, ",\"%s\":", key);
    reel_buffer_json_string(out, text);
}

static void write_number(reel_buffer *out, const char *key, double number) {
    reel_buffer_printf(out, ",\"%s\":", key);
    reel_buffer_double(out, number);
}

static void write_layer(reel_buffer *out, const reel_animator *animator, uint32_t index) {
    static const char *const roles[] = {"current", "fading", "spawned"};
    reel_layer_info layer = reel_animator_layer(animator, index);
    reel_buffer_text(out, index ? ",{\"name\":" : "{\"name\":");
    reel_buffer_json_string(out, layer.name);
    write_number(out, "rest", layer.rest);
    reel_buffer_text(out, ",\"tracks\":[");
    for (uint32_t i = 0; i < layer.track_count; i++) {
        reel_track_info track = reel_animator_track(animator, index, i);
        reel_buffer_printf(out, "%s{\"id\":%llu", i ? "," : "", (unsigned long long)track.id);
        write_text(out, "state", track.state);
        write_text(out, "role", roles[track.role]);
        write_number(out, "clip_time", track.clip_time);
        write_number(out, "weight", track.weight);
        reel_buffer_text(out, "}");
    }
    reel_buffer_text(out, "]}");
}

static void write_events(reel_buffer *out, const reel_animator *animator) {
    reel_animator_event_list events = reel_animator_events(animator);
    for (uint32_t i = 0; i < events.count; i++) {
        const reel_animator_event *event = &events.items[i];
        reel_buffer_printf(out, "%s{\"type\":\"%s\"", i ? "," : "", reel_animator_event_name(event->type));
        write_number(out, "time", event->time);
        write_text(out, "layer", event->layer);
        if (event->track) reel_buffer_printf(out, ",\"track\":%llu", (unsigned long long)event->track);
        write_text(out, "state", event->state);
        write_text(out, "name", event->name);
        write_text(out, "data", event->data);
        if (event->part && *event->part) write_text(out, "part", event->part);
        reel_buffer_text(out, "}");
    }
}

static void write_values(reel_buffer *out, const reel_animator *animator) {
    reel_channels channels = reel_controller_channels(reel_animator_controller(animator));
    reel_transform values;
    reel_animator_values(animator, &values);
    const char *separator = "";
    for (reel_channel channel = 0; channel < REEL_CHANNEL_COUNT; channel++) {
        if (!(channels & REEL_CHANNEL_BIT(channel))) continue;
        reel_buffer_printf(out, "%s\"%s\":", separator, reel_channel_name(channel));
        reel_buffer_double(out, values.values[channel]);
        separator = ",";
    }
}

/* `refusals` holds the members of the line's list of errors, and is emptied. */
static int print_line(const reel_animator *animator, reel_buffer *refusals) {
    reel_buffer out = {.failed = refusals->failed};
    reel_buffer_text(&out, "{\"time\":");
    reel_buffer_double(&out, reel_animator_time(animator));
    reel_buffer_text(&out, ",\"layers\":[");
    uint32_t layer_count = reel_controller_layer_count(reel_animator_controller(animator));
    for (uint32_t i = 0; i < layer_count; i++) write_layer(&out, animator, i);
    reel_buffer_text(&out, "],\"events\":[");
    write_events(&out, animator);
    reel_buffer_text(&out, "],\"values\":{");
    write_values(&out, animator);
    reel_buffer_printf(&out, "},\"errors\":[%s]}\n", refusals->size ? refusals->data : "");
    reel_buffer_free(refusals);
    *refusals = (reel_buffer){0};
    return cli_print_buffer(&out);
}

/* The trace gets the code, and the user the reason. */
static void note_refusal(reel_buffer *refusals, uint32_t line, const reel_error *refusal) {
    reel_buffer_printf(refusals, "%s{\"line\":%lu,\"code\":\"%s\"}", refusals->size ? "," : "", (unsigned long)line,
                       reel_status_name(refusal->status));
    reel_warnings warnings = cli_warnings();
    warnings.report(warnings.user, refusal);
}

static int run_actions(reel_actions *actions, reel_animator *animator) {
    reel_buffer refusals = {0};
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
    reel_buffer_free(&refusals);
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
    convert.prune = true;
    reel_error err;
    reel_movie *movie = cli_open_movie(path, &convert, &err);
    int status = movie ? trace_movie(args, movie, convert.no_scripts) : cli_error(&err);
    reel_movie_destroy(movie);
    return status;
}
