/* Drawing the scopes of one band: batches, masks, groups and mixes. */
#ifndef REEL_RENDER_CPU_COMPOSE_H
#define REEL_RENDER_CPU_COMPOSE_H

#include "render/cpu/schedule.h"
#include "render/cpu/workers.h"

/* The scratch memory that a scope without filters holds while its children are drawn. */
uint64_t reel_compose_bytes(const reel_scope *scope);

/* Draws the children of the root or of a filtered group, within `band`. Filtered groups among them must have their
 * pictures already. */
void reel_compose(const reel_schedule *schedule, const reel_kernels *kernels, uint32_t scope,
                  const reel_surface *surface, reel_box band, uint8_t *scratch);

#endif
