/* A stage's objects, and the calls that change them. */
#include "stage/stage.h"

#include <math.h>
#include <string.h>

static reel_stage_item *stage_create_item(reel_stage *stage, const char *id) {
    size_t count = (size_t)stage->items.count + 1, id_size = strlen(id) + 1;
    /* NOLINTBEGIN(bugprone-sizeof-expression): these are arrays of pointers. */
    if (!REEL_RESERVE(&stage->allocator, &stage->items, 1)) return NULL;
    if (!REEL_RESERVE(&stage->allocator, &stage->draw_order, count - stage->draw_order.count)) return NULL;
    /* NOLINTEND(bugprone-sizeof-expression) */
    reel_stage_item *item = reel_allocate(&stage->allocator, 1, sizeof *item + id_size);
    if (!item) return NULL;
    memcpy(item->id, id, id_size);
    reel_tween_init(&item->tween, &(reel_tween_desc){.allocator = stage->allocator});
    item->tween.now = stage->now;
    return item;
}

static void stage_add_item(reel_stage *stage, reel_stage_item *item) {
    item->object = ++stage->last_object;
    stage->items.items[stage->items.count++] = item;
    stage->draw_order.count = 0;
}

static void stage_destroy_item(reel_stage *stage, reel_stage_item *item) {
    if (!item) return;
    reel_figure_release(&item->figure);
    reel_tween_release(&item->tween);
    reel_free(&stage->allocator, item);
}

reel_stage *reel_stage_create(const reel_stage_desc *desc, reel_error *err) {
    reel_stage_desc options = desc ? *desc : (reel_stage_desc){0};
    reel_stage *stage = reel_allocate(&options.allocator, 1, sizeof *stage);
    if (stage) {
        *stage = (reel_stage){.scene = options.scene,
                              .pictures = options.pictures,
                              .warnings = options.warnings,
                              .allocator = options.allocator};
        stage->actor_objects = reel_allocate(&stage->allocator, stage->scene ? stage->scene->actors.count : 1,
                                             sizeof *stage->actor_objects);
    }
    reel_stage_item *root = stage && stage->actor_objects ? stage_create_item(stage, "stage-main") : NULL;
    if (!root) {
        reel_stage_destroy(stage);
        reel_fail_memory(err, NULL);
        return NULL;
    }
    stage_add_item(stage, root);
    stage->actor_objects[0] = REEL_STAGE_MAIN;
    return stage;
}

void reel_stage_destroy(reel_stage *stage) {
    if (!stage) return;
    reel_allocator allocator = stage->allocator;
    for (uint32_t i = 0; i < stage->items.count; i++) stage_destroy_item(stage, stage->items.items[i]);
    REEL_ARRAY_FREE(&allocator, &stage->items);
    REEL_ARRAY_FREE(&allocator, &stage->draw_order);
    REEL_ARRAY_FREE(&allocator, &stage->events);
    reel_free(&allocator, stage->actor_objects);
    reel_free(&allocator, stage);
}

void reel_stage_clear(reel_stage *stage) {
    while (stage->items.count > 1) stage_destroy_item(stage, stage->items.items[--stage->items.count]);
    reel_tween *root = &stage->items.items[0]->tween;
    reel_tween_release(root);
    reel_tween_init(root, &(reel_tween_desc){.allocator = stage->allocator});
    stage->draw_order.count = stage->next_cue = 0;
    stage->unreported = 0;
    stage->now = 0;
}

void reel_stage_sweep(reel_stage *stage) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stage->items.count; i++) {
        reel_stage_item *item = stage->items.items[i];
        reel_tween *tween = &item->tween;
        tween->now = stage->now;
        reel_tween_update(tween, 0);
        bool gone = item->leaving && tween->layer_count == 0;
        for (uint32_t j = 0; j < tween->finished_count; j++) {
            reel_finished finished = tween->finished[j];
            stage->events.items[stage->events.count++] = (reel_stage_event){
                item->object, finished.tag, finished.time, finished.cut, gone && j + 1 == tween->finished_count};
        }
        stage->unreported -= tween->finished_count;
        if (gone) {
            stage_destroy_item(stage, item);
            stage->draw_order.count = 0;
        } else {
            if (item->figure.fading_until <= stage->now) item->figure.fading.texture = NULL;
            if (item->figure.animator) reel_figure_advance(&item->figure, stage->now);
            stage->items.items[kept++] = item;
        }
    }
    stage->items.count = kept;
}

static reel_stage_item *stage_find_item(const reel_stage *stage, reel_object object) {
    uint32_t low = 0, high = stage->items.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        reel_stage_item *item = stage->items.items[middle];
        if (item->object == object) return item;
        if (item->object < object) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

reel_stage_item *reel_stage_target(reel_stage *stage, reel_object object, reel_error *err) {
    reel_stage_item *item = stage_find_item(stage, object);
    if (!item || item->leaving) {
        reel_set_error(err, REEL_UNKNOWN_TARGET, "object %llu is %s", (unsigned long long)object,
                       item ? "leaving" : "not on the stage");
        return NULL;
    }
    item->tween.now = stage->now;
    return item;
}

/* Makes room for one more animation on the item and for its event, so that an update has nothing to allocate. */
static bool stage_reserve_animation(reel_stage *stage, reel_stage_item *item, reel_error *err) {
    return (reel_tween_reserve(&item->tween) &&
            REEL_RESERVE(&stage->allocator, &stage->events, stage->unreported + 1)) ||
           reel_fail_memory(err, NULL);
}

static bool stage_check_duration(double ms, const char *name, reel_error *err) {
    return (isfinite(ms) && ms >= 0) || reel_fail(err, REEL_BAD_VALUE, "%s is negative or not finite", name);
}

static bool stage_check_order(double z_index, reel_blend blend, reel_error *err) {
    if (isnan(z_index)) return reel_fail(err, REEL_BAD_VALUE, "z_index is not a number");
    return (unsigned)blend <= REEL_BLEND_HARD_LIGHT || reel_fail(err, REEL_BAD_VALUE, "there is no such blend mode");
}

static bool stage_start_entrance(reel_stage *stage, reel_stage_item *item, const reel_object_desc *desc,
                                 reel_error *err) {
    if (!stage_reserve_animation(stage, item, err)) return false;
    const reel_keyframes *entrance = desc->entrance;
    if (!entrance) {
        entrance =
            reel_keyframes_fade_in(&(reel_named_values){0}, desc->enter_ms, REEL_EASE_IN_OUT, &stage->allocator, err);
    }
    if (!entrance) return false;
    reel_tween_start(&item->tween, entrance, !desc->entrance, &(reel_start_desc){.tag = desc->tag});
    stage->unreported++;
    /* So that drawing before the next update does not flash it at full opacity. */
    reel_keyframes_sample(entrance, 0, &item->tween.state);
    return true;
}

reel_object reel_stage_enter(reel_stage *stage, const reel_object_desc *desc, reel_error *err) {
    reel_object_desc options = desc ? *desc : (reel_object_desc){0};
    if (!stage_check_duration(options.enter_ms, "enter_ms", err)) return 0;
    if (!stage_check_order(options.z_index, options.blend, err)) return 0;
    reel_stage_item *item = stage_create_item(stage, options.id ? options.id : "");
    bool ready = item ? reel_figure_init(&item->figure, &options, stage->now, &stage->allocator, err) &&
                            stage_start_entrance(stage, item, &options, err)
                      : reel_fail_memory(err, NULL);
    if (!ready) {
        stage_destroy_item(stage, item);
        return 0;
    }
    item->z_index = options.z_index;
    item->blend = options.blend;
    stage_add_item(stage, item);
    return item->object;
}

bool reel_stage_leave(reel_stage *stage, reel_object object, const reel_exit_desc *desc, reel_error *err) {
    reel_exit_desc options = desc ? *desc : (reel_exit_desc){0};
    if (object == REEL_STAGE_MAIN) return reel_fail(err, REEL_RESERVED_ID, "stage-main cannot leave");
    if (!stage_check_duration(options.exit_ms, "exit_ms", err)) return false;
    reel_stage_item *item = reel_stage_target(stage, object, err);
    if (!item || !stage_reserve_animation(stage, item, err)) return false;
    const reel_keyframes *exit = options.exit;
    if (!exit) exit = reel_keyframes_fade_out(options.exit_ms, &stage->allocator, err);
    if (!exit) return false;
    reel_tween_freeze(&item->tween);
    reel_tween_start(&item->tween, exit, !options.exit, &(reel_start_desc){.keep = true, .tag = options.tag});
    stage->unreported++;
    item->leaving = true;
    return true;
}

bool reel_stage_play(reel_stage *stage, reel_object object, const reel_keyframes *keyframes,
                     const reel_start_desc *desc, reel_error *err) {
    reel_stage_item *item = reel_stage_target(stage, object, err);
    bool started =
        item && stage_reserve_animation(stage, item, err) && reel_tween_play(&item->tween, keyframes, desc, err);
    stage->unreported += started;
    return started;
}

bool reel_stage_to(reel_stage *stage, reel_object object, const reel_goal *goal, const reel_start_desc *desc,
                   reel_error *err) {
    reel_stage_item *item = reel_stage_target(stage, object, err);
    bool started = item && stage_reserve_animation(stage, item, err) && reel_tween_to(&item->tween, goal, desc, err);
    stage->unreported += started;
    return started;
}

bool reel_stage_set(reel_stage *stage, reel_object object, reel_channel channel, double value, reel_error *err) {
    if (!reel_channel_name(channel)) return reel_fail(err, REEL_BAD_VALUE, "there is no such channel");
    if (!isfinite(value)) return reel_fail(err, REEL_BAD_VALUE, "%s is not finite", reel_channel_name(channel));
    reel_stage_item *item = reel_stage_target(stage, object, err);
    if (item) reel_tween_set(&item->tween, channel, value);
    return item != NULL;
}

bool reel_stage_finish(reel_stage *stage, reel_object object, reel_error *err) {
    reel_stage_item *item = reel_stage_target(stage, object, err);
    if (item) reel_tween_skip(&item->tween, true);
    return item != NULL;
}

bool reel_stage_set_motion(reel_stage *stage, reel_object object, const char *motion, double fade_ms, reel_error *err) {
    if (!stage_check_duration(fade_ms, "fade_ms", err)) return false;
    reel_stage_item *item = reel_stage_target(stage, object, err);
    return item && reel_figure_set_motion(&item->figure, stage->now, motion, fade_ms, err);
}

bool reel_stage_set_order(reel_stage *stage, reel_object object, double z_index, reel_blend blend, reel_error *err) {
    if (!stage_check_order(z_index, blend, err)) return false;
    reel_stage_item *item = reel_stage_target(stage, object, err);
    if (!item) return false;
    item->z_index = z_index;
    item->blend = blend;
    stage->draw_order.count = 0;
    return true;
}

reel_animator *reel_stage_animator(reel_stage *stage, reel_object object) {
    const reel_stage_item *item = stage_find_item(stage, object);
    return item ? item->figure.animator : NULL;
}

static reel_object_info stage_describe(const reel_stage_item *item) {
    if (!item) return (reel_object_info){0};
    return (reel_object_info){.object = item->object,
                              .id = item->id,
                              .transform = &item->tween.state,
                              .settled = &item->tween.settled,
                              .picture = item->figure.picture,
                              .leaving = item->leaving,
                              .idle = reel_tween_is_idle(&item->tween)};
}

uint32_t reel_stage_object_count(const reel_stage *stage) {
    return stage->items.count;
}

reel_object_info reel_stage_object_at(const reel_stage *stage, uint32_t index) {
    return stage_describe(index < stage->items.count ? stage->items.items[index] : NULL);
}

reel_object_info reel_stage_object(const reel_stage *stage, reel_object object) {
    return stage_describe(stage_find_item(stage, object));
}

const reel_texture *reel_stage_fading_texture(const reel_stage *stage, reel_object object) {
    const reel_stage_item *item = stage_find_item(stage, object);
    return item ? item->figure.fading.texture : NULL;
}

reel_object reel_stage_find(const reel_stage *stage, const char *id) {
    for (uint32_t i = stage->items.count; id && i-- > 0;) {
        const reel_stage_item *item = stage->items.items[i];
        if (!item->leaving && strcmp(item->id, id) == 0) return item->object;
    }
    return 0;
}

const reel_stage_event *reel_stage_events(const reel_stage *stage, uint32_t *count) {
    *count = stage->events.count;
    return stage->events.items;
}
