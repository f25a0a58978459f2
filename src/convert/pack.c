/* Packs rectangles onto atlas pages with stb_rect_pack's skyline, fills the gaps that it leaves, and searches for the
 * smallest last page. */
#include "convert/pack.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef __clang_analyzer__
#define STB_RECT_PACK_IMPLEMENTATION
#define STBRP_STATIC
#endif
#include <stb_rect_pack.h>

/* A page is closed once this many rectangles have failed to fit, so that packing many pages takes linear time. */
enum { MAX_MISSES = 2048 };
/* Block-compressed texture formats need sides that are multiples of this. */
enum { SIDE_STEP = 4 };
/* How many gaps are remembered at a time, and the side of the smallest useful one: a texel and its ring. */
enum { MAX_GAPS = 128, MIN_GAP_SIDE = 3 };
/* No other widths are tried once the last page is this full. */
static const double FULL_ENOUGH = 0.97;

typedef struct pack_entry {
    reel_packed_rect *slot;
} pack_entry;

typedef struct gap {
    uint32_t x, y, width, height;
} gap;

typedef struct packer {
    pack_entry *waiting; /* The rectangles not yet placed, tallest first. */
    uint32_t count, page_size;
    stbrp_context context;
    stbrp_node *nodes;
    reel_page_size used;
    /* stb keeps only a skyline, and forgets any empty space that a rectangle overhangs. Those gaps are tracked here,
     * and filled with smaller rectangles. */
    uint16_t *skyline; /* The height of each column. */
    gap gaps[MAX_GAPS];
    uint32_t gap_count;
} packer;

/* Breaks every tie. stb's own sort leaves ties to qsort, so pages would differ between C libraries. */
static int tallest_first(const void *left, const void *right) {
    const reel_packed_rect *a = ((const pack_entry *)left)->slot, *b = ((const pack_entry *)right)->slot;
    if (a->height != b->height) return a->height < b->height ? 1 : -1;
    if (a->width != b->width) return a->width < b->width ? 1 : -1;
    return (a > b) - (a < b);
}

static void open_page(packer *p, uint32_t width) {
    stbrp_init_target(&p->context, (int)width, (int)p->page_size, p->nodes, (int)width);
    stbrp_setup_heuristic(&p->context, STBRP_HEURISTIC_Skyline_BL_sortHeight);
    p->used = (reel_page_size){0, 0};
    p->gap_count = 0;
    memset(p->skyline, 0, width * sizeof *p->skyline);
}

static uint32_t side_for(const packer *p, uint32_t side, uint32_t end) {
    end = (end + SIDE_STEP - 1) / SIDE_STEP * SIDE_STEP;
    return end <= side ? side : end < p->page_size ? end : p->page_size;
}

static uint32_t area_of(gap g) {
    return g.width * g.height;
}

/* Remembers a gap. When the list is full, the smallest is forgotten. */
static void add_gap(packer *p, gap g) {
    if (g.width < MIN_GAP_SIDE || g.height < MIN_GAP_SIDE) return;
    if (p->gap_count < MAX_GAPS) {
        p->gaps[p->gap_count++] = g;
        return;
    }
    gap *smallest = p->gaps;
    for (gap *other = p->gaps; other < p->gaps + MAX_GAPS; other++) {
        if (area_of(*other) < area_of(*smallest)) smallest = other;
    }
    if (area_of(g) > area_of(*smallest)) *smallest = g;
}

static bool place_in_gap(packer *p, reel_packed_rect *slot) {
    gap *best = NULL;
    for (gap *g = p->gaps; g < p->gaps + p->gap_count; g++) {
        if (g->width >= slot->width && g->height >= slot->height && (!best || area_of(*g) < area_of(*best))) best = g;
    }
    if (!best) return false;
    gap g = *best;
    *best = p->gaps[--p->gap_count];
    slot->x = g.x;
    slot->y = g.y;
    uint32_t spare_x = g.width - slot->width, spare_y = g.height - slot->height;
    add_gap(p, (gap){g.x + slot->width, g.y, spare_x, spare_x > spare_y ? g.height : slot->height});
    add_gap(p, (gap){g.x, g.y + slot->height, spare_x > spare_y ? slot->width : g.width, spare_y});
    return true;
}

static bool place_on_skyline(packer *p, reel_packed_rect *slot) {
    stbrp_rect rect = {.w = (stbrp_coord)slot->width, .h = (stbrp_coord)slot->height};
    if (!stbrp_pack_rects(&p->context, &rect, 1)) return false;
    slot->x = (uint32_t)rect.x;
    slot->y = (uint32_t)rect.y;
    for (uint32_t x = slot->x, end = x + slot->width; x < end;) {
        uint32_t start = x, floor = p->skyline[x];
        while (x < end && p->skyline[x] == floor) p->skyline[x++] = (uint16_t)(slot->y + slot->height);
        add_gap(p, (gap){start, floor, x - start, slot->y - floor});
    }
    return true;
}

static bool place(packer *p, reel_packed_rect *slot, uint32_t page) {
    if (!place_in_gap(p, slot) && !place_on_skyline(p, slot)) return false;
    slot->page = page;
    p->used.width = side_for(p, p->used.width, slot->x + slot->width);
    p->used.height = side_for(p, p->used.height, slot->y + slot->height);
    return true;
}

/* Places all the entries on one page of this width. Returns the page's area, or infinity if they do not fit. */
static double place_all(packer *p, const pack_entry *entries, uint32_t count, uint32_t width, uint32_t page) {
    open_page(p, width);
    for (uint32_t i = 0; i < count; i++) {
        if (!place(p, entries[i].slot, page)) return INFINITY;
    }
    return (double)p->used.width * p->used.height;
}

/* Places all waiting rectangles on the smallest page that it can find. Returns false if they need more than one. */
static bool fill_last_page(packer *p, double area, uint32_t page) {
    if (area > (double)p->page_size * p->page_size) return false;
    uint32_t widest = 0, best_width = 0;
    for (uint32_t i = 0; i < p->count; i++)
        widest = p->waiting[i].slot->width > widest ? p->waiting[i].slot->width : widest;
    /* Widths are tried from that of a square outwards, so that the squarer of two equally full pages wins. */
    double best = INFINITY, square = fmax(sqrt(area), widest);
    for (int attempt = 0; attempt <= 32 && area < best * FULL_ENOUGH; attempt++) {
        int step = attempt % 3 == 2 ? -(attempt + 1) / 3 : attempt - attempt / 3;
        uint32_t width = side_for(p, 0, (uint32_t)ceil(square * pow(1.04, step)));
        if (attempt == 32 && best_width == 0) width = p->page_size;
        double taken = width >= widest ? place_all(p, p->waiting, p->count, width, page) : INFINITY;
        if (taken < best) {
            best = taken;
            best_width = width;
        }
    }
    if (best_width) place_all(p, p->waiting, p->count, best_width, page);
    return best_width != 0;
}

/* Places as many waiting rectangles as fit on a full-size page, and returns the area that they take. */
static double fill_page(packer *p, uint32_t page) {
    open_page(p, p->page_size);
    double area = 0;
    uint32_t seen = 0;
    for (uint32_t misses = 0; seen < p->count && misses < MAX_MISSES; seen++) {
        reel_packed_rect *slot = p->waiting[seen].slot;
        if (place(p, slot, page)) {
            area += (double)slot->width * slot->height;
            p->waiting[seen].slot = NULL;
        } else {
            misses++;
        }
    }
    uint32_t first_kept = seen;
    while (seen-- > 0) {
        if (p->waiting[seen].slot) p->waiting[--first_kept] = p->waiting[seen];
    }
    p->waiting += first_kept;
    p->count -= first_kept;
    return area;
}

bool reel_pack(reel_packed_rect *slots, uint32_t count, uint32_t page_size, reel_page_sizes *pages) {
    pack_entry *entries = reel_allocate(NULL, count, sizeof *entries);
    packer p = {.waiting = entries, .count = count, .page_size = page_size};
    p.nodes = reel_allocate(NULL, page_size, sizeof *p.nodes);
    p.skyline = reel_allocate(NULL, page_size, sizeof *p.skyline);
    bool ok = entries && p.nodes && p.skyline;
    double area = 0;
    for (uint32_t i = 0; ok && i < count; i++) {
        entries[i].slot = &slots[i];
        area += (double)slots[i].width * slots[i].height;
    }
    if (ok) qsort(entries, count, sizeof *entries, tallest_first);
    while (ok && p.count > 0) {
        if (fill_last_page(&p, area, pages->count)) {
            p.count = 0;
        } else {
            area -= fill_page(&p, pages->count);
        }
        ok = REEL_PUSH(NULL, pages, p.used);
    }
    free(entries);
    free(p.nodes);
    free(p.skyline);
    return ok;
}
