/* Contact sheets: numbered frames in a grid. */
#ifndef REEL_IMAGE_SHEET_H
#define REEL_IMAGE_SHEET_H

#include "image/pixels.h"

typedef struct reel_sheet {
    reel_pixels pixels; /* Premultiplied. The caller frees the data. */
    uint32_t columns, frame_width, frame_height;
} reel_sheet;

/* Lays out a sheet a little wider than it is tall, without allocating its pixels. */
reel_sheet reel_sheet_layout(uint32_t count, uint32_t frame_width, uint32_t frame_height);
/* Allocates the pixels and fills them with a premultiplied colour. Returns false if memory ran out. */
bool reel_sheet_begin(reel_sheet *sheet, const uint8_t background[4]);
/* Copies a premultiplied frame into a cell, and writes `number` above it. */
void reel_sheet_add(const reel_sheet *sheet, uint32_t cell, const reel_pixels *frame, uint32_t number);

#endif
