/* Turns layers and tracks into the branches of picture.h. A layer's tracks are grouped into *pictures*: tracks that
 * fade by pose share one, and a dissolve starts the next. Each picture is then blended by pose with every branch of the
 * layers below, or else dissolves into them. These choices follow from what pairing.c recorded at the switch, so they
 * hold throughout a fade. */
#include "animator/picture.h"

#define COMPOSE_NEGLIGIBLE_WEIGHT 1e-6f

/* A current, fading or folded track of the movie. */
typedef struct compose_source {
    reel_blend_input input; /* Its weight includes its layer's. */
    const reel_pairing *pairing;
    reel_track_id id;
    bool starts_picture, joins_below;
} compose_source;

typedef struct compose_state {
    const reel_animator *animator;
    const reel_blend_desc *blend;
    const reel_layer_run *layer;
    compose_source *sources; /* Of that layer, by id. */
    uint32_t source_count;
    reel_branches below, branches; /* Without that layer, and with it. */
    uint32_t spawn_layers;         /* How many spawned tracks have been given a layer number of their own. */
    bool dissolves;
} compose_state;

static reel_blend_input compose_input(const reel_animator *animator, const reel_layer_run *layer, double weight) {
    return (reel_blend_input){.layer = (uint32_t)(layer - animator->layers),
                              .parts = layer->def->part_bits,
                              .weight = (float)(weight * layer->weight),
                              .masked = layer->def->has_parts,
                              .additive = layer->def->additive};
}

reel_blend_input reel_track_input(const reel_animator *animator, const reel_layer_run *layer, const reel_track *track,
                                  double weight) {
    reel_pose pose = reel_track_pose(animator, track);
    reel_blend_input input = compose_input(animator, layer, weight);
    input.time = pose.time;
    input.animation = pose.animation;
    input.once = pose.once;
    if (track->has_transform) input.matrix = &track->transform;
    return input;
}

static void compose_insert_source(compose_state *state, reel_blend_input input, const reel_pairing *pairing,
                                  reel_track_id id) {
    uint32_t at = state->source_count++;
    for (; at > 0 && state->sources[at - 1].id > id; at--) state->sources[at] = state->sources[at - 1];
    input.start = &pairing->start;
    state->sources[at] = (compose_source){input, pairing, id, false, true};
}

static void compose_list_sources(compose_state *state) {
    const reel_layer_run *layer = state->layer;
    state->source_count = 0;
    state->sources =
        reel_scratch_take(state->blend->scratch, layer->held.tracks.count + layer->tracks.count - layer->spawn_count,
                          sizeof *state->sources);
    for (uint32_t i = 0; state->sources && i < layer->held.tracks.count; i++) {
        const reel_held_track *frozen = &layer->held.tracks.items[i];
        reel_blend_input input =
            compose_input(state->animator, layer, frozen->share * (1 - reel_fade_progress(layer->fade)));
        input.time = frozen->time;
        input.animation = frozen->animation;
        input.once = frozen->once;
        compose_insert_source(state, input, &frozen->pairing, frozen->id);
    }
    for (uint32_t i = 0; state->sources && i < layer->tracks.count; i++) {
        const reel_track *track = &layer->tracks.items[i];
        if (track->role == REEL_TRACK_SPAWNED || track->handle->state->clip->keyframes) continue;
        double weight = reel_track_weight(layer, track);
        compose_insert_source(state, reel_track_input(state->animator, layer, track, weight), &track->pairing,
                              track->id);
    }
}

static reel_fade_advice compose_advice(const compose_state *state, uint8_t mode, const reel_fade_start *start) {
    if (mode != REEL_FADE_AUTO || start->count < 2) return (reel_fade_advice){.by_pose = mode != REEL_FADE_DISSOLVE};
    return reel_blend_advise(state->blend, start);
}

/* Settles which sources start a picture. Where `auto` dissolves, the pictures are moved so that their bodies lie on
 * each other, at a place between their own. */
static void compose_find_pictures(compose_state *state, bool below_shows) {
    reel_point mean = {0, 0};
    float total = 0;
    for (uint32_t i = 0; i < state->source_count; i++) {
        compose_source *source = &state->sources[i];
        const reel_pairing *pairing = source->pairing;
        if (below_shows) source->joins_below = compose_advice(state, pairing->below_mode, &pairing->below).by_pose;
        if (i > 0) {
            reel_fade_advice advice = compose_advice(state, pairing->mode, &pairing->start);
            source->starts_picture = !advice.by_pose || source->joins_below != source[-1].joins_below;
            source->input.shift = source[-1].input.shift;
            if (!advice.by_pose && !source->input.masked)
                source->input.shift = (reel_point){mean.x - advice.apart.x, mean.y - advice.apart.y};
        }
        total += source->input.weight;
        float share = total > 0 ? source->input.weight / total : 1;
        mean.x += (source->input.shift.x - mean.x) * share;
        mean.y += (source->input.shift.y - mean.y) * share;
    }
    for (uint32_t i = 0; i < state->source_count; i++) {
        state->sources[i].input.shift.x -= mean.x;
        state->sources[i].input.shift.y -= mean.y;
    }
}

/* Adds a branch with the inputs of `base`, and then those of some sources with their weights multiplied by `scale`. */
static void compose_add_branch(compose_state *state, reel_branch base, float weight, reel_range sources, float scale) {
    if (weight < COMPOSE_NEGLIGIBLE_WEIGHT) return;
    reel_branches *all = &state->branches;
    reel_branch *branch = &all->items[all->count < REEL_MAX_BRANCHES ? all->count : 0];
    for (uint32_t i = 1; all->count == REEL_MAX_BRANCHES && i < all->count; i++) {
        if (all->items[i].weight < branch->weight) branch = &all->items[i];
    }
    if (all->count == REEL_MAX_BRANCHES && branch->weight >= weight) return;
    reel_blend_input *inputs = reel_scratch_take(state->blend->scratch, base.count + sources.count, sizeof *inputs);
    if (!inputs) return;
    all->count += all->count < REEL_MAX_BRANCHES;
    *branch = (reel_branch){inputs, base.count, weight};
    for (uint32_t i = 0; i < base.count; i++) inputs[i] = base.inputs[i];
    for (uint32_t i = sources.first; i < sources.first + sources.count; i++) {
        if (state->sources[i].input.weight < COMPOSE_NEGLIGIBLE_WEIGHT) continue;
        inputs[branch->count] = state->sources[i].input;
        inputs[branch->count++].weight *= scale;
    }
}

/* Adds an override layer. `rest` is the weight that it leaves to the layers below. That goes to the pictures which
 * blend with them by pose, or, if there are none, to the branches below as they are. */
static void compose_override(compose_state *state, float rest) {
    const compose_source *sources = state->sources;
    const reel_branches *below = &state->below;
    float joined = 0;
    for (uint32_t i = 0; rest > 0 && i < state->source_count; i++) {
        if (sources[i].joins_below && sources[i].input.weight >= COMPOSE_NEGLIGIBLE_WEIGHT)
            joined += sources[i].input.weight;
    }
    for (uint32_t i = 0; i < below->count; i++) {
        if (joined == 0 || below->items[i].count == 0)
            compose_add_branch(state, below->items[i], below->items[i].weight * rest, (reel_range){0}, 0);
    }
    for (reel_range picture = {0}; (picture.first += picture.count) < state->source_count;) {
        float weight = 0;
        picture.count = 0;
        do {
            weight += sources[picture.first + picture.count++].input.weight;
        } while (picture.first + picture.count < state->source_count &&
                 !sources[picture.first + picture.count].starts_picture);
        if (weight < COMPOSE_NEGLIGIBLE_WEIGHT) continue;
        bool joins = joined > 0 && sources[picture.first].joins_below;
        if (!joins && !state->layer->def->has_parts) {
            compose_add_branch(state, (reel_branch){0}, weight, picture, 1 / weight);
            continue;
        }
        for (uint32_t i = 0; i < below->count; i++) {
            float share = joins && below->items[i].count ? weight * (1 + rest / joined) : weight;
            compose_add_branch(state, below->items[i], below->items[i].weight * share, picture, 1 / share);
        }
    }
}

/* Moves the branches so far to `below`, and starts an empty list. Returns false if memory ran out. */
static bool compose_begin_layer(compose_state *state) {
    reel_branch *items = reel_scratch_take(state->blend->scratch, REEL_MAX_BRANCHES, sizeof *items);
    if (!items) return false;
    state->below = state->branches;
    state->branches = (reel_branches){items, 0};
    return true;
}

static void compose_layer(compose_state *state) {
    if (!compose_begin_layer(state)) return;
    if (state->layer->def->additive) {
        for (const reel_branch *base = state->below.items; base < state->below.items + state->below.count; base++)
            compose_add_branch(state, *base, base->weight, (reel_range){0, base->count ? state->source_count : 0}, 1);
        return;
    }
    float rest = 1;
    for (uint32_t i = 0; i < state->source_count; i++) rest -= state->sources[i].input.weight;
    if (rest < 10 * COMPOSE_NEGLIGIBLE_WEIGHT) rest = 0;
    if (state->dissolves)
        compose_find_pictures(state, rest > 0 && (state->below.count > 1 || state->below.items[0].count > 0));
    compose_override(state, rest);
}

/* Each spawned track that blends acts as a layer of its own, just above the one that it belongs to. */
static void compose_blended_spawns(compose_state *state) {
    const reel_layer_run *layer = state->layer;
    reel_range all = {0};
    float uncovered = 1;
    state->sources = reel_scratch_take(state->blend->scratch, layer->spawn_count, sizeof *state->sources);
    for (uint32_t i = 0; state->sources && i < layer->tracks.count; i++) {
        const reel_track *track = &layer->tracks.items[i];
        if (track->role != REEL_TRACK_SPAWNED || !track->blends || track->handle->state->clip->keyframes) continue;
        reel_blend_input input = reel_track_input(state->animator, layer, track, reel_track_weight(layer, track));
        input.layer = state->animator->controller->layer_count + state->spawn_layers++;
        if (!input.additive) uncovered *= 1 - input.weight;
        state->sources[all.count++] = (compose_source){.input = input};
    }
    if (all.count == 0 || !compose_begin_layer(state)) return;
    for (const reel_branch *base = state->below.items; base < state->below.items + state->below.count; base++) {
        if (base->count > 0) {
            compose_add_branch(state, *base, base->weight, all, 1);
            continue;
        }
        /* With no pose beneath them, they fade in over the backdrop. */
        compose_add_branch(state, *base, base->weight * uncovered, (reel_range){0}, 0);
        if (uncovered < 1) compose_add_branch(state, *base, base->weight * (1 - uncovered), all, 1 / (1 - uncovered));
    }
}

/* Most of the time one layer has all the weight, and its tracks make one picture. Returns false if that is not so. */
static bool compose_one_picture(const compose_state *state, reel_branch *branch) {
    const reel_layer_run *layer = state->animator->layers;
    if (state->animator->controller->layer_count != 1 || layer->held.tracks.count > 0 || layer->spawn_count > 0 ||
        layer->def->additive)
        return false;
    reel_blend_input *inputs = reel_scratch_take(state->blend->scratch, layer->tracks.count, sizeof *inputs);
    float total = 0;
    for (uint32_t i = 0; inputs && i < layer->tracks.count; i++) {
        const reel_track *track = &layer->tracks.items[i];
        if (track->handle->state->clip->keyframes) return false;
        inputs[i] = reel_track_input(state->animator, layer, track, reel_track_weight(layer, track));
        inputs[i].start = &track->pairing.start;
        total += inputs[i].weight;
        if (inputs[i].weight < COMPOSE_NEGLIGIBLE_WEIGHT ||
            (i > 0 && state->dissolves && !compose_advice(state, track->pairing.mode, &track->pairing.start).by_pose))
            return false;
    }
    if (total < 1 - COMPOSE_NEGLIGIBLE_WEIGHT || total > 1 + COMPOSE_NEGLIGIBLE_WEIGHT) return false;
    *branch = (reel_branch){inputs, layer->tracks.count, 1};
    return true;
}

reel_branches reel_compose_branches(const reel_animator *animator, const reel_blend_desc *blend, bool dissolves) {
    compose_state state = {.animator = animator, .blend = blend, .dissolves = dissolves};
    state.branches = (reel_branches){reel_scratch_take(blend->scratch, 1, sizeof(reel_branch)), 1};
    if (!state.branches.items) return (reel_branches){0};
    state.branches.items[0] = (reel_branch){.weight = 1};
    if (compose_one_picture(&state, state.branches.items)) return state.branches;
    for (uint32_t i = 0; i < animator->controller->layer_count && !blend->scratch->failed; i++) {
        state.layer = &animator->layers[i];
        compose_list_sources(&state);
        if (state.source_count > 0) compose_layer(&state);
        if (state.layer->spawn_count > 0) compose_blended_spawns(&state);
    }
    if (blend->scratch->failed) return (reel_branches){0};
    float total = 0;
    for (uint32_t i = 0; i < state.branches.count; i++) total += state.branches.items[i].weight;
    for (uint32_t i = 0; i < state.branches.count; i++) state.branches.items[i].weight /= total;
    return state.branches;
}
