/* Keeps the frames of a movie that are one draw call on the GPU. Sprites that show the same quads, now or on a later
 * loop, then share one material, and need no plan and no upload. Frames are found by their quads, so nothing that
 * changes a picture has to tell the cache. */
#ifndef REEL_GODOT_FRAME_CACHE_H
#define REEL_GODOT_FRAME_CACHE_H

#include "draw/resources.h"

/* A quad takes 224 bytes, so a movie's cache stays under 8 MB. */
enum { MAX_CACHED_FRAMES = 256, MAX_CACHED_QUADS = 128 };

/* All that decides the plan of a list without marks. */
typedef struct frame_key {
    uint64_t hash; /* 0 if the list cannot be cached. */
    const reel_quad *quads;
    const reel_batch *batches;
    uint32_t quad_count, batch_count;
    bool opaque, linear; /* As in reel_render_target and canvas_target. */
} frame_key;

typedef struct cached_frame {
    frame_key key;  /* It owns the arrays. */
    uint32_t users; /* Sprites that show it, which count themselves. At 0 it may be replaced. */
    gd_rid material;
    reel_render_pass pass;
    reel_render_draw draw;
    data_texture items;
} cached_frame;

typedef struct frame_cache frame_cache;

frame_cache *frame_cache_create(void);
/* Its frames must have no users. */
void frame_cache_destroy(frame_cache *self);

/* Borrows the list's arrays. */
frame_key frame_key_of(const reel_draw_data *list, bool opaque, bool linear);
/* NULL if it is not there. */
cached_frame *frame_cache_find(frame_cache *self, const frame_key *key);
/* Offers the plan of a frame that was not found. Returns NULL if it is not kept. */
cached_frame *frame_cache_add(frame_cache *self, const frame_key *key, const reel_render_plan *plan);

#endif
