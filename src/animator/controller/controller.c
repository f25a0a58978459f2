/* A controller's names, and the questions that it answers. */
#include <stdio.h>
#include <string.h>

#include "animator/tables.h"
#include "base/error.h"
#include "keyframes/keyframes.h"

static uint64_t controller_name_hash(uint32_t scope, const char *name) {
    return reel_hash(name, strlen(name), scope);
}

uint32_t reel_controller_lookup(const reel_controller *controller, uint32_t scope, const char *name) {
    if (!name) return REEL_NONE;
    uint64_t hash = controller_name_hash(scope, name);
    uint32_t cursor = 0;
    for (;;) {
        uint32_t row = reel_hash_index_next(&controller->name_index, hash, &cursor);
        if (row == REEL_NONE) return REEL_NONE;
        const reel_name *known = &controller->names.items[row];
        if (known->scope == scope && strcmp(known->text, name) == 0) return known->index;
    }
}

bool reel_controller_define(reel_controller *controller, uint32_t scope, const char *name, uint32_t index) {
    const reel_allocator *allocator = &controller->arena.allocator;
    uint32_t row = controller->names.count;
    return REEL_PUSH(allocator, &controller->names, (reel_name){name, scope, index}) &&
           reel_hash_index_add(&controller->name_index, allocator, controller_name_hash(scope, name), row);
}

const char *reel_controller_list_names(const reel_controller *controller, uint32_t first, uint32_t last,
                                       char out[REEL_NAME_LIST_SIZE]) {
    static const char more[] = ", ...";
    size_t used = 0;
    for (uint32_t i = 0; i < controller->names.count; i++) {
        const reel_name *name = &controller->names.items[i];
        if (name->scope < first || name->scope > last) continue;
        const char *lead = used ? ", " : "there are: ";
        if (used + strlen(lead) + strlen(name->text) + 2 + sizeof more > REEL_NAME_LIST_SIZE) {
            snprintf(out + used, REEL_NAME_LIST_SIZE - used, "%s", used ? more : "there are others");
            return out;
        }
        used += (size_t)snprintf(out + used, REEL_NAME_LIST_SIZE - used, "%s\"%s\"", lead, name->text);
    }
    if (!used) snprintf(out, REEL_NAME_LIST_SIZE, "there are none");
    return out;
}

static void controller_refuse_name(const reel_controller *controller, reel_status status, const char *kind,
                                   const char *name, uint32_t first_scope, uint32_t last_scope, reel_error *err) {
    if (!err) return;
    char names[REEL_NAME_LIST_SIZE];
    reel_set_error(err, status, "no %s is named \"%s\"; %s", kind, name ? name : "",
                   reel_controller_list_names(controller, first_scope, last_scope, names));
}

uint32_t reel_controller_find_layer(const reel_controller *controller, const char *name, reel_error *err) {
    uint32_t scope = REEL_NAMES_LAYERS, layer = reel_controller_lookup(controller, scope, name);
    if (layer == REEL_NONE) controller_refuse_name(controller, REEL_UNKNOWN_LAYER, "layer", name, scope, scope, err);
    return layer;
}

uint32_t reel_controller_find_parameter(const reel_controller *controller, const char *name, reel_error *err) {
    uint32_t scope = REEL_NAMES_PARAMETERS, parameter = reel_controller_lookup(controller, scope, name);
    if (parameter == REEL_NONE) {
        controller_refuse_name(controller, REEL_UNKNOWN_PARAMETER, "parameter", name, scope, scope, err);
    }
    return parameter;
}

const reel_state *reel_controller_find_state(const reel_controller *controller, const char *layer, const char *state,
                                             reel_error *err) {
    uint32_t first = 0, end = controller->layer_count;
    if (layer) {
        first = reel_controller_find_layer(controller, layer, err);
        if (first == REEL_NONE) return NULL;
        end = first + 1;
    }
    for (uint32_t i = first; i < end; i++) {
        uint32_t index = reel_controller_lookup(controller, REEL_NAMES_STATES + i, state);
        if (index == REEL_NONE && controller->made_from_movie && state) {
            index = reel_movie_find_animation(controller->movie, state, NULL);
        }
        if (index < controller->layers[i].state_count) return &controller->layers[i].states[index];
    }
    controller_refuse_name(controller, REEL_UNKNOWN_STATE, layer ? "state of that layer" : "state", state,
                           REEL_NAMES_STATES + first, REEL_NAMES_STATES + end - 1, err);
    return NULL;
}

bool reel_controller_set_animate(reel_controller *controller, const char *layer, const char *state,
                                 const reel_keyframes *keyframes, const reel_start_desc *desc, reel_error *err) {
    reel_state *found = (reel_state *)reel_controller_find_state(controller, layer, state, err);
    if (!found) return false;
    if (!keyframes) return reel_fail(err, REEL_BAD_VALUE, "there is no animation to play");
    reel_keyframes *copy = reel_keyframes_copy(keyframes, &controller->arena.allocator);
    if (!copy) return reel_fail_memory(err, NULL);
    reel_keyframes_destroy(found->animate);
    found->animate = copy;
    found->animate_start = desc ? *desc : (reel_start_desc){0};
    controller->channels |= copy->channels;
    return true;
}

void reel_controller_destroy(reel_controller *controller) {
    if (!controller) return;
    reel_allocator allocator = controller->arena.allocator;
    for (uint32_t i = 0; i < controller->clip_count; i++) reel_keyframes_destroy(controller->clips[i].keyframes);
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        const reel_layer *layer = &controller->layers[i];
        for (uint32_t s = 0; s < layer->state_count; s++) reel_keyframes_destroy(layer->states[s].animate);
    }
    REEL_ARRAY_FREE(&allocator, &controller->parts);
    REEL_ARRAY_FREE(&allocator, &controller->names);
    reel_hash_index_free(&controller->name_index, &allocator);
    reel_arena_free(&controller->arena);
    reel_free(&allocator, controller);
}

uint32_t reel_controller_layer_count(const reel_controller *controller) {
    return controller->layer_count;
}

const char *reel_controller_layer_name(const reel_controller *controller, uint32_t layer) {
    return layer < controller->layer_count ? controller->layers[layer].name : NULL;
}

uint32_t reel_controller_state_count(const reel_controller *controller, uint32_t layer) {
    return layer < controller->layer_count ? controller->layers[layer].state_count : 0;
}

reel_state_info reel_controller_state(const reel_controller *controller, uint32_t layer, uint32_t state) {
    if (state >= reel_controller_state_count(controller, layer)) return (reel_state_info){0};
    const reel_state *found = &controller->layers[layer].states[state];
    return (reel_state_info){found->name, found->length, found->speed, found->wrap, found->clip->animation};
}

uint32_t reel_controller_parameter_count(const reel_controller *controller) {
    return controller->parameter_count;
}

reel_parameter_def reel_controller_parameter(const reel_controller *controller, uint32_t parameter) {
    return parameter < controller->parameter_count ? controller->parameters[parameter] : (reel_parameter_def){0};
}

reel_channels reel_controller_channels(const reel_controller *controller) {
    return controller->channels;
}
