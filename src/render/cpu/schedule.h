/* Everything about a frame that is settled before a pixel is drawn: which filtered groups need drawing, in what order,
 * and how much memory that takes. Drawing itself then cannot fail. */
#ifndef REEL_RENDER_CPU_SCHEDULE_H
#define REEL_RENDER_CPU_SCHEDULE_H

#include "render/cpu/cache.h"
#include "render/scopes.h"

/* What is known of one scope. */
typedef struct reel_schedule_entry {
    bool needs_drawing;
    uint32_t level;         /* How deeply filtered groups nest inside it. */
    uint64_t scratch_bytes; /* To draw a band of its children. */
    uint32_t *picture;      /* Of a filtered group, over its area. */
} reel_schedule_entry;

/* A filtered group whose picture has to be drawn. */
typedef struct reel_schedule_task {
    uint32_t scope, level;
    uint32_t worker; /* REEL_NONE if it is so large that all of them share it. */
} reel_schedule_task;

/* Starts zeroed, and keeps its memory from frame to frame. */
typedef struct reel_schedule {
    reel_draw_data data;
    reel_scopes scopes;
    REEL_ARRAY(reel_schedule_entry) entries; /* One for each scope. */
    REEL_ARRAY(reel_schedule_task) tasks;    /* By rising level, so that a group comes after those inside it. */
    uint32_t filtered_count, cached_count;
    uint64_t picture_bytes;                      /* For all the pictures that are not in the cache. */
    uint64_t scratch_bytes, filter_buffer_bytes; /* For each worker. */
    uint64_t shared_filter_buffer_bytes;         /* For the tasks that all workers share. */
} reel_schedule;

/* Builds the scopes and counts the filtered groups. */
bool reel_schedule_begin(reel_schedule *schedule, const reel_allocator *allocator, const reel_draw_data *data,
                         reel_box target, reel_box visible, reel_error *err);
/* Lists the tasks, and adds up the bytes. `cache` may be NULL. */
void reel_schedule_finish(reel_schedule *schedule, reel_cache *cache, uint32_t workers);
/* Shares out `picture_bytes` of memory. */
void reel_schedule_place_pictures(reel_schedule *schedule, uint8_t *memory);
void reel_schedule_free(reel_schedule *schedule, const reel_allocator *allocator);

#endif
