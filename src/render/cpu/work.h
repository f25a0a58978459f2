/* An estimate of the time that a frame will take, so that a list made to take hours can be refused at once. */
#ifndef REEL_RENDER_CPU_WORK_H
#define REEL_RENDER_CPU_WORK_H

#include "render/scopes.h"

/* In passes over one pixel, each of the order of a nanosecond. It does not depend on threads or on the cache. */
double reel_work_estimate(const reel_scopes *scopes, const reel_draw_data *data);

#endif
