/* Lays out a contact sheet, and draws its frames and their numbers. */
#include "image/sheet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DOT = 2, DIGIT_STEP = 4 * DOT, CAPTION = 7 * DOT, GAP = 4, NARROWEST_CELL = 4 * DIGIT_STEP };

static uint32_t cell_width(const reel_sheet *sheet) {
    return (sheet->frame_width > NARROWEST_CELL ? sheet->frame_width : NARROWEST_CELL) + GAP;
}

static uint32_t cell_height(const reel_sheet *sheet) {
    return sheet->frame_height + CAPTION + GAP;
}

reel_sheet reel_sheet_layout(uint32_t count, uint32_t frame_width, uint32_t frame_height) {
    reel_sheet sheet = {.frame_width = frame_width, .frame_height = frame_height, .pixels.premultiplied = true};
    double columns = round(sqrt(1.5 * count * cell_height(&sheet) / cell_width(&sheet)));
    double rows = ceil(count / fmax(1, fmin(columns, count)));
    sheet.columns = (uint32_t)ceil(count / rows);
    sheet.pixels.width = (uint32_t)fmin((double)sheet.columns * cell_width(&sheet) + GAP, UINT32_MAX);
    sheet.pixels.height = (uint32_t)fmin(rows * cell_height(&sheet) + GAP, UINT32_MAX);
    return sheet;
}

bool reel_sheet_begin(reel_sheet *sheet, const uint8_t background[4]) {
    sheet->pixels.data = malloc((size_t)sheet->pixels.width * sheet->pixels.height * 4);
    if (sheet->pixels.data) reel_pixels_fill(&sheet->pixels, background);
    return sheet->pixels.data != NULL;
}

static void fill_area(const reel_sheet *sheet, reel_area area, const uint8_t color[4]) {
    reel_pixels part = reel_pixels_crop(&sheet->pixels, area);
    reel_pixels_fill(&part, color);
}

/* White on a dark plate, which reads on any background and needs no font. */
static void draw_number(const reel_sheet *sheet, uint32_t x, uint32_t y, uint32_t number) {
    /* An octal digit is a row of three dots. */
    static const uint16_t shapes[10] = {075557, 026227, 071747, 071717, 055711, 074717, 074757, 071111, 075757, 075717};
    char text[16];
    uint32_t length = (uint32_t)snprintf(text, sizeof text, "%u", (unsigned)number);
    if (length * DIGIT_STEP + DOT > cell_width(sheet)) return;
    fill_area(sheet, (reel_area){x, y, length * DIGIT_STEP + DOT, CAPTION}, (uint8_t[]){40, 44, 52, 255});
    for (uint32_t i = 0; i < length; i++) {
        for (uint32_t dot = 0; dot < 15; dot++) {
            if (!(shapes[text[i] - '0'] >> (14 - dot) & 1)) continue;
            reel_area area = {x + i * DIGIT_STEP + (1 + dot % 3) * DOT, y + (1 + dot / 3) * DOT, DOT, DOT};
            fill_area(sheet, area, (uint8_t[]){255, 255, 255, 255});
        }
    }
}

void reel_sheet_add(const reel_sheet *sheet, uint32_t cell, const reel_pixels *frame, uint32_t number) {
    uint32_t x = GAP + cell % sheet->columns * cell_width(sheet), y = GAP + cell / sheet->columns * cell_height(sheet);
    reel_pixels place = reel_pixels_crop(&sheet->pixels, (reel_area){x, y + CAPTION, frame->width, frame->height});
    reel_pixels_copy(&place, frame);
    draw_number(sheet, x, y, number);
}
