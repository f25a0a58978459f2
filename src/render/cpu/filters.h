/* Applying a group's filters to its picture. */
#ifndef REEL_RENDER_CPU_FILTERS_H
#define REEL_RENDER_CPU_FILTERS_H

#include "render/cpu/workers.h"
#include "render/scopes.h"

/* What the workers must have for a picture over `area`: scratch for each worker, and spare memory. */
uint64_t reel_filters_scratch_bytes(reel_box area);
uint64_t reel_filters_spare_bytes(const reel_draw_data *data, const reel_mark *group, reel_box area);

/* In place. `picture` covers the scope's area, and is right afterwards within the scope's bounds. */
void reel_filters_apply(const reel_workers *workers, const reel_draw_data *data, const reel_scope *scope,
                        const reel_surface *picture);

#endif
