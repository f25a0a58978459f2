/* Applying a group's filters to its picture. */
#ifndef REEL_RENDER_CPU_FILTERS_H
#define REEL_RENDER_CPU_FILTERS_H

#include "render/cpu/workers.h"
#include "render/scopes.h"

/* What the workers must have for a picture over `area`: scratch memory for each, and one filter buffer. */
uint64_t reel_filters_scratch_bytes(reel_box area);
uint64_t reel_filters_buffer_bytes(const reel_draw_data *data, const reel_mark *group, reel_box area);

/* In place. `picture` covers the scope's area, but only the part within the scope's bounds comes out complete. */
void reel_filters_apply(const reel_workers *workers, const reel_draw_data *data, const reel_scope *scope,
                        const reel_surface *picture);

#endif
