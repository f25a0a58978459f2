/* Places rectangles on pages, which are trimmed to what they hold. */
#ifndef REEL_CONVERT_PACK_H
#define REEL_CONVERT_PACK_H

#include "base/array.h"

typedef struct reel_packed_rect {
    uint32_t width, height; /* At most the page size. */
    uint32_t page, x, y;    /* Results. */
} reel_packed_rect;

typedef struct reel_page_size {
    uint32_t width, height;
} reel_page_size;

typedef REEL_ARRAY(reel_page_size) reel_page_sizes;

/* Appends to `pages`. False if memory ran out. */
bool reel_pack(reel_packed_rect *slots, uint32_t count, uint32_t page_size, reel_page_sizes *pages);

#endif
