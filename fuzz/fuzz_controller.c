/* A controller for the test puppet, then a line of "---" and actions. What loads must play and draw, within its caps.
 */
#include <math.h>

#include "animator/actions.h"
#include "animator/puppet.h"
#include "animator/tables.h"

enum { MOST_ACTIONS = 64, QUICK_MAX_EVENTS = 256 };

static const char separator[] = "\n---\n";

static void check_weights(const reel_animator *animator, const reel_controller *controller) {
    for (uint32_t layer = 0; layer < controller->layer_count; layer++) {
        reel_layer_info info = reel_animator_layer(animator, layer);
        double sum = info.rest;
        uint32_t blended = 0;
        for (uint32_t i = 0; i < info.track_count; i++) {
            reel_track_info track = reel_animator_track(animator, layer, i);
            if (!(track.weight >= 0 && track.weight <= 1) || !isfinite(track.clip_time)) abort();
            if (track.role == REEL_TRACK_SPAWNED) continue;
            sum += track.weight;
            blended++;
        }
        if (!(fabs(sum - 1) < 1e-9) || blended > controller->layers[layer].max_tracks) abort();
    }
}

static void check_picture(reel_animator *animator, reel_draw_list *list) {
    reel_draw_list_begin(list, NULL);
    if (!reel_animator_draw(animator, list)) abort();
    reel_draw_data data = reel_draw_list_data(list);
    int open = 0;
    for (uint32_t i = 0; i < data.mark_count; i++) {
        reel_mark_type type = data.marks[i].type;
        open += type == REEL_MARK_END ? -1 : type != REEL_MARK_BRANCH;
        if (open < 0 || (type == REEL_MARK_BRANCH && !(data.marks[i].weight > 0 && data.marks[i].weight <= 1))) abort();
    }
    if (open != 0) abort();
    reel_matrix matrix;
    reel_animator_bounds(animator);
    reel_animator_find_part(animator, reel_movie_find_part(reel_animator_pose(animator).movie, "arm", NULL), &matrix);
}

static void play(const reel_controller *controller, reel_bytes text) {
    reel_error err;
    reel_actions actions;
    reel_animator *animator =
        reel_animator_create(&(reel_animator_desc){.controller = controller, .smooth = text.size & 1}, NULL);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    if (!animator || !list) abort();
    bool opened = reel_actions_open(&actions, text, "actions", &(reel_allocator){0}, &err);
    for (int i = 0; i < MOST_ACTIONS; i++) {
        double dt = 37;
        reel_actions_result result = opened ? reel_actions_next(&actions, animator, &dt, &err) : REEL_ACTIONS_END;
        if (result == REEL_ACTIONS_FATAL) break;
        if (result == REEL_ACTIONS_UPDATE || result == REEL_ACTIONS_END) reel_animator_update(animator, dt, NULL);
        check_weights(animator, controller);
        check_picture(animator, list);
        if (result == REEL_ACTIONS_END) break;
    }
    if (opened) reel_actions_close(&actions);
    reel_draw_list_destroy(list);
    reel_animator_destroy(animator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static reel_movie *movie;
    if (!movie) movie = puppet_movie();
    size_t length = strlen(separator), split = 0;
    while (split + length <= size && memcmp(data + split, separator, length) != 0) split++;
    if (split + length > size) split = size, length = 0;

    reel_error err = {0};
    reel_controller_desc desc = {.movie = movie};
    reel_controller *controller = split ? reel_controller_load_memory((reel_bytes){data, split}, &desc, &err)
                                        : reel_controller_create(NULL, &desc, &err);
    if (!controller && !err.message[0]) abort();
    if (!controller) return 0;
    if (controller->max_events > QUICK_MAX_EVENTS) controller->max_events = QUICK_MAX_EVENTS;
    play(controller, (reel_bytes){data + split + length, size - split - length});
    reel_controller_destroy(controller);
    return 0;
}
