/* From layers and tracks to branches. A layer's tracks fall into pictures: inside one they blend by pose, and one
 * dissolves into the next. A picture in turn blends with each branch of the layers below by pose, or dissolves into
 * them all. A choice is only ever made while one of its sides weighs nothing, so none of them shows as a jump. */
#include "animator/canvas.h"

/* Past this many, the lightest give their weight to the others. */
enum { COMPOSE_MOST_BRANCHES = 32 };
#define COMPOSE_NEGLIGIBLE_WEIGHT 1e-6f

typedef struct compose_state {
    reel_animator *animator;
    reel_canvas *canvas;
    const reel_blend_desc *blend;
    reel_layer_run *layer;
    bool dissolves, failed;
} compose_state;

static reel_blend_input compose_input(const reel_animator *animator, const reel_layer_run *layer, double weight) {
    return (reel_blend_input){.layer = (uint32_t)(layer - animator->layers),
                              .parts = layer->def->part_bits,
                              .weight = (float)(weight * layer->weight),
                              .masked = layer->def->has_parts};
}

reel_blend_input reel_canvas_input(const reel_animator *animator, const reel_layer_run *layer, const reel_track *track,
                                   double weight) {
    reel_pose pose = reel_track_pose(animator, track);
    reel_blend_input input = compose_input(animator, layer, weight);
    input.id = track->id;
    input.time = pose.time;
    input.first_time = track->role == REEL_TRACK_SPAWNED ? pose.time : track->switch_time;
    input.animation = pose.animation;
    input.once = pose.once;
    return input;
}

/* There is room for it. */
static void compose_insert_source(reel_canvas *canvas, reel_blend_input input, reel_joining *joining) {
    if (input.weight < COMPOSE_NEGLIGIBLE_WEIGHT) return;
    reel_canvas_source *sources = canvas->sources.items;
    uint32_t at = canvas->sources.count++;
    for (; at > 0 && sources[at - 1].input.id > input.id; at--) sources[at] = sources[at - 1];
    sources[at] = (reel_canvas_source){input, joining};
}

static bool compose_list_sources(const compose_state *state) {
    reel_layer_run *layer = state->layer;
    reel_canvas *canvas = state->canvas;
    uint32_t count = layer->held.stills.count + layer->tracks.count - layer->spawn_count;
    canvas->sources.count = 0;
    if (!REEL_RESERVE(&canvas->allocator, &canvas->sources, count)) return false;
    for (uint32_t i = 0; i < layer->held.stills.count; i++) {
        reel_still *still = &layer->held.stills.items[i];
        reel_blend_input input =
            compose_input(state->animator, layer, still->share * (1 - reel_fade_progress(layer->fade)));
        input.id = still->id;
        input.time = input.first_time = still->time;
        input.animation = still->animation;
        input.once = still->once;
        compose_insert_source(canvas, input, &still->joining);
    }
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        if (track->role == REEL_TRACK_SPAWNED || track->handle->state->clip->keyframes) continue;
        double weight = reel_track_weight(layer, track);
        compose_insert_source(canvas, reel_canvas_input(state->animator, layer, track, weight), &track->joining);
    }
    return true;
}

static bool compose_is_by_pose(compose_state *state, reel_fade_mode mode, const reel_blend_input *older,
                               const reel_blend_input *newer) {
    if (mode != REEL_FADE_AUTO) return mode == REEL_FADE_POSE;
    reel_blend_input inputs[] = {*older, *newer};
    reel_blend_desc blend = *state->blend;
    blend.inputs = inputs;
    blend.input_count = 2;
    float share = 0;
    state->failed |= !reel_blend_paired_share(&blend, &share);
    return share > 0.5f;
}

static void compose_settle_pictures(compose_state *state) {
    const reel_canvas_source *sources = state->canvas->sources.items;
    for (uint32_t i = 0; i < state->canvas->sources.count; i++) {
        reel_joining *joining = sources[i].joining;
        if (joining->picture) continue;
        bool joins =
            i > 0 && compose_is_by_pose(state, (reel_fade_mode)joining->mode, &sources[i - 1].input, &sources[i].input);
        if (state->failed) return;
        joining->picture = joins ? sources[i - 1].joining->picture : sources[i].input.id;
        if (joins) joining->below = sources[i - 1].joining->below;
        /* Its mode was for the tracks that it came in over, and not for the layers below. */
        if (i > 0) joining->mode = REEL_FADE_AUTO;
    }
}

/* The newest pose of the lowest layer in the heaviest branch below, or NULL. */
static const reel_blend_input *compose_body_below(const reel_canvas *canvas) {
    const reel_canvas_branch *heaviest = NULL;
    for (uint32_t i = 0; i < canvas->below.count; i++) {
        const reel_canvas_branch *branch = &canvas->below.items[i];
        if (branch->count && (!heaviest || branch->weight > heaviest->weight)) heaviest = branch;
    }
    if (!heaviest) return NULL;
    const reel_blend_input *input = &canvas->inputs.items[heaviest->first], *last = input + heaviest->count - 1;
    while (input != last && input[1].layer == input->layer) input++;
    return input;
}

static bool compose_same_picture(const compose_state *state, uint32_t a, uint32_t b) {
    const reel_canvas_source *sources = state->canvas->sources.items;
    return !state->dissolves || sources[a].joining->picture == sources[b].joining->picture;
}

/* The source that a picture is known by: its first. */
static uint32_t compose_picture_of(const compose_state *state, uint32_t source) {
    uint32_t first = 0;
    while (!compose_same_picture(state, first, source)) first++;
    return first;
}

/* While nothing of the layers below shows, how to blend with them is open again. */
static void compose_reopen(reel_joining *joining) {
    joining->below = joining->mode = REEL_FADE_AUTO;
}

static void compose_settle_below(compose_state *state, bool below_shows) {
    const reel_canvas_source *sources = state->canvas->sources.items;
    const reel_blend_input *body = below_shows ? compose_body_below(state->canvas) : NULL;
    for (uint32_t i = 0; i < state->canvas->sources.count; i++) {
        reel_joining *joining = sources[i].joining;
        if (!body) compose_reopen(joining);
        if (!body || joining->below != REEL_FADE_AUTO) continue;
        uint32_t picture = compose_picture_of(state, i);
        if (picture != i) {
            joining->below = sources[picture].joining->below;
            continue;
        }
        uint8_t mode = reel_layer_current(state->layer) ? joining->mode : state->layer->exit_mode;
        bool by_pose = compose_is_by_pose(state, (reel_fade_mode)mode, body, &sources[i].input);
        if (!state->failed) joining->below = by_pose ? REEL_FADE_POSE : REEL_FADE_DISSOLVE;
    }
}

static bool compose_joins_below(const compose_state *state, uint32_t source) {
    return !state->dissolves || state->canvas->sources.items[source].joining->below == REEL_FADE_POSE;
}

/* Adds a branch that begins with the inputs of `base`, and has room for `extra` more. NULL if it is left out. */
static reel_canvas_branch *compose_add_branch(compose_state *state, reel_canvas_branch base, float weight,
                                              uint32_t extra) {
    reel_canvas *canvas = state->canvas;
    const reel_allocator *allocator = &canvas->allocator;
    if (weight < COMPOSE_NEGLIGIBLE_WEIGHT) return NULL;
    if (!REEL_RESERVE(allocator, &canvas->branches, 1) ||
        !REEL_RESERVE(allocator, &canvas->inputs, base.count + extra)) {
        state->failed = true;
        return NULL;
    }
    reel_canvas_branch *branch = canvas->branches.items;
    if (canvas->branches.count < COMPOSE_MOST_BRANCHES) {
        branch += canvas->branches.count++;
    } else {
        for (uint32_t i = 1; i < canvas->branches.count; i++) {
            if (canvas->branches.items[i].weight < branch->weight) branch = &canvas->branches.items[i];
        }
        if (branch->weight >= weight) return NULL;
    }
    *branch = (reel_canvas_branch){canvas->inputs.count, base.count, weight};
    for (uint32_t i = 0; i < base.count; i++)
        canvas->inputs.items[canvas->inputs.count++] = canvas->inputs.items[base.first + i];
    return branch;
}

static void compose_add_input(reel_canvas *canvas, reel_canvas_branch *branch, reel_blend_input input) {
    canvas->inputs.items[canvas->inputs.count++] = input;
    branch->count++;
}

/* A branch of `base` under one picture, whose weights are multiplied by `scale`. */
static void compose_add_picture(compose_state *state, reel_canvas_branch base, float weight, uint32_t picture,
                                float scale) {
    reel_canvas *canvas = state->canvas;
    reel_canvas_branch *branch = compose_add_branch(state, base, weight, canvas->sources.count - picture);
    for (uint32_t i = picture; branch && i < canvas->sources.count; i++) {
        if (!compose_same_picture(state, picture, i)) continue;
        reel_blend_input input = canvas->sources.items[i].input;
        input.weight *= scale;
        compose_add_input(canvas, branch, input);
    }
}

static float compose_picture_weight(const compose_state *state, uint32_t picture) {
    float weight = 0;
    for (uint32_t i = picture; i < state->canvas->sources.count; i++) {
        if (compose_same_picture(state, picture, i)) weight += state->canvas->sources.items[i].input.weight;
    }
    return weight;
}

/* The pictures that blend with the layers below by pose share the `rest`, which is the weight of those layers. */
static void compose_override(compose_state *state, float rest) {
    const reel_canvas *canvas = state->canvas;
    bool masked = state->layer->def->has_parts;
    float joined = 0;
    for (uint32_t i = 0; rest > 0 && i < canvas->sources.count; i++) {
        if (compose_joins_below(state, i)) joined += canvas->sources.items[i].input.weight;
    }
    for (uint32_t i = 0; i < canvas->below.count; i++) {
        reel_canvas_branch base = canvas->below.items[i];
        if (joined == 0 || base.count == 0) compose_add_branch(state, base, base.weight * rest, 0);
    }
    for (uint32_t picture = 0; picture < canvas->sources.count; picture++) {
        if (compose_picture_of(state, picture) != picture) continue;
        float weight = compose_picture_weight(state, picture);
        bool joins = joined > 0 && compose_joins_below(state, picture);
        if (!joins && !masked) {
            compose_add_picture(state, (reel_canvas_branch){0}, weight, picture, 1 / weight);
            continue;
        }
        for (uint32_t i = 0; i < canvas->below.count; i++) {
            reel_canvas_branch base = canvas->below.items[i];
            float share = joins && base.count ? weight * (1 + rest / joined) : weight;
            compose_add_picture(state, base, base.weight * share, picture, 1 / share);
        }
    }
}

/* Each source adds how far it has moved since the start of its clip. */
static void compose_additive(compose_state *state) {
    reel_canvas *canvas = state->canvas;
    for (uint32_t i = 0; i < canvas->below.count; i++) {
        reel_canvas_branch base = canvas->below.items[i];
        reel_canvas_branch *branch = compose_add_branch(state, base, base.weight, 2 * canvas->sources.count);
        for (uint32_t source = 0; branch && base.count && source < canvas->sources.count; source++) {
            reel_blend_input input = canvas->sources.items[source].input;
            input.role = REEL_INPUT_ADDED;
            compose_add_input(canvas, branch, input);
            input.role = REEL_INPUT_SUBTRACTED;
            input.time = input.first_time = 0;
            compose_add_input(canvas, branch, input);
        }
    }
}

/* The usual case, made short: one picture that hides all below it. Returns false for any other. */
static bool compose_cover(const compose_state *state, float rest) {
    reel_canvas *canvas = state->canvas;
    const reel_canvas_source *sources = canvas->sources.items;
    uint32_t count = canvas->sources.count;
    if (rest > 0 || state->layer->def->has_parts || state->layer->def->additive || count > canvas->inputs.capacity)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!sources[i].joining->picture || sources[i].joining->picture != sources[0].joining->picture) return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        canvas->inputs.items[i] = sources[i].input;
        compose_reopen(sources[i].joining);
    }
    canvas->inputs.count = count;
    canvas->branches.count = 1;
    canvas->branches.items[0] = (reel_canvas_branch){0, count, 1};
    return true;
}

static void compose_layer(compose_state *state) {
    reel_canvas *canvas = state->canvas;
    float rest = 1;
    for (uint32_t i = 0; i < canvas->sources.count; i++) rest -= canvas->sources.items[i].input.weight;
    if (rest < 10 * COMPOSE_NEGLIGIBLE_WEIGHT) rest = 0;
    if (compose_cover(state, rest)) return;
    reel_canvas_branches spare = canvas->below;
    canvas->below = canvas->branches;
    canvas->branches = spare;
    canvas->branches.count = 0;
    if (state->layer->def->additive) {
        compose_additive(state);
        return;
    }
    if (state->dissolves) {
        compose_settle_pictures(state);
        if (!state->failed) compose_settle_below(state, rest > 0);
    }
    if (!state->failed) compose_override(state, rest);
}

bool reel_canvas_compose(reel_canvas *canvas, reel_animator *animator, const reel_blend_desc *blend, bool dissolves) {
    compose_state state = {.animator = animator, .canvas = canvas, .blend = blend, .dissolves = dissolves};
    canvas->inputs.count = canvas->branches.count = 0;
    if (!REEL_PUSH(&canvas->allocator, &canvas->branches, (reel_canvas_branch){.weight = 1})) return false;
    for (uint32_t i = 0; i < animator->controller->layer_count && !state.failed; i++) {
        state.layer = &animator->layers[i];
        if (!compose_list_sources(&state)) return false;
        if (canvas->sources.count) compose_layer(&state);
    }
    float total = 0;
    for (uint32_t i = 0; i < canvas->branches.count; i++) total += canvas->branches.items[i].weight;
    for (uint32_t i = 0; i < canvas->branches.count; i++) canvas->branches.items[i].weight /= total;
    return !state.failed;
}
