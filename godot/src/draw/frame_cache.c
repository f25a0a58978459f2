/* A hash table of frames that are on the GPU, of a fixed size. */
#include "draw/frame_cache.h"

#include <string.h>

enum { PROBES = 4 }; /* How many places in a row a frame may have. */

struct frame_cache {
    cached_frame *frames[MAX_CACHED_FRAMES];
    /* Hashes of frames that were offered once. Only a second offer is taken, so that pictures which never come again,
     * as in a zoom, do not push out those that do. */
    uint64_t offered[MAX_CACHED_FRAMES][2];
};

frame_cache *frame_cache_create(void) {
    return gd_allocate(sizeof(frame_cache));
}

static void release_key(frame_key *key) {
    gd_free((void *)key->quads);
    gd_free((void *)key->batches);
}

void frame_cache_destroy(frame_cache *self) {
    for (size_t i = 0; i < MAX_CACHED_FRAMES; i++) {
        cached_frame *frame = self->frames[i];
        if (!frame) continue;
        release_key(&frame->key);
        gd_server_free(&frame->material);
        data_texture_release(&frame->items);
        gd_free(frame);
    }
    gd_free(self);
}

frame_key frame_key_of(const reel_draw_data *list, bool opaque, bool linear) {
    if (list->mark_count > 0 || list->quad_count == 0 || list->quad_count > MAX_CACHED_QUADS) return (frame_key){0};
    uint64_t hash = 2u * opaque + linear;
    for (uint32_t i = 0; i < list->quad_count; i++) {
        uint64_t words[sizeof(reel_quad) / sizeof(uint64_t)], sum = 0;
        memcpy(words, &list->quads[i], sizeof words);
        for (size_t k = 0; k < GD_COUNT(words); k++) sum += words[k];
        hash = (hash ^ sum) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    return (frame_key){hash | 1ull << 63, list->quads, list->batches, list->quad_count,
                       list->batch_count, opaque,      linear};
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_key(const frame_key *a, const frame_key *b) {
    return a->hash == b->hash && a->opaque == b->opaque && a->linear == b->linear && a->quad_count == b->quad_count &&
           a->batch_count == b->batch_count && same_bytes(a->quads, b->quads, a->quad_count * sizeof *a->quads) &&
           same_bytes(a->batches, b->batches, a->batch_count * sizeof *a->batches);
}

cached_frame *frame_cache_find(frame_cache *self, const frame_key *key) {
    for (uint32_t i = 0; key->hash && i < PROBES; i++) {
        cached_frame *frame = self->frames[(key->hash + i) % MAX_CACHED_FRAMES];
        if (frame && same_key(&frame->key, key)) return frame;
    }
    return NULL;
}

static bool is_second_offer(frame_cache *self, uint64_t hash) {
    uint64_t *last = self->offered[hash % MAX_CACHED_FRAMES];
    if (last[0] == hash || last[1] == hash) return true;
    last[1] = last[0];
    last[0] = hash;
    return false;
}

/* A new frame if there is room, or else one without users, or else NULL. */
static cached_frame *make_room(frame_cache *self, uint64_t hash) {
    cached_frame *unused = NULL;
    for (uint32_t i = 0; i < PROBES; i++) {
        cached_frame **place = &self->frames[(hash + i) % MAX_CACHED_FRAMES];
        if (!*place) return *place = gd_allocate(sizeof **place);
        if ((*place)->users == 0) unused = *place;
    }
    return unused;
}

static void *copy_of(const void *block, size_t size) {
    return memcpy(gd_allocate(size), block, size);
}

cached_frame *frame_cache_add(frame_cache *self, const frame_key *key, const reel_render_plan *plan) {
    bool is_one_call = plan->pass_count == 1 && plan->draw_count == 1 && plan->draws->shader == REEL_SHADER_QUADS;
    if (!key->hash || !is_one_call || !is_second_offer(self, key->hash)) return NULL;
    cached_frame *frame = make_room(self, key->hash);
    if (!frame) return NULL;
    release_key(&frame->key);
    frame->key = *key;
    frame->key.quads = copy_of(key->quads, key->quad_count * sizeof *key->quads);
    frame->key.batches = copy_of(key->batches, key->batch_count * sizeof *key->batches);
    frame->pass = *plan->passes;
    frame->draw = *plan->draws;

    data_texture_fill(&frame->items, IMAGE_RGBA_FLOAT, ITEMS_PER_ROW * ITEM_TEXELS,
                      (reel_bytes){plan->items, plan->item_count * sizeof *plan->items});
    if (!frame->material) frame->material = gd_server_create("material_create");
    const reel_render_draw *draw = &frame->draw;
    const float items_drawn[4] = {(float)draw->first_item, (float)draw->item_count, key->linear};
    GD_SERVER("material_set_shader", gd_from_rid(frame->material),
              gd_from_rid(resources_shader(draw->shader, draw->blending, false)));
    resources_set_uniform(frame->material, UNIFORM_ITEMS, gd_from_rid(frame->items.rid));
    resources_set_uniform(frame->material, UNIFORM_PAGE, gd_wrap(GD_RID, reel_texture_user(draw->pages[0])));
    resources_set_uniform(frame->material, UNIFORM_ITEMS_DRAWN, gd_wrap(GD_VECTOR4, items_drawn));
    return frame;
}
