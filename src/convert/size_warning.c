/* Warns of a bundle whose pages take much memory, and names the symbols that take the most. */
#include <stdlib.h>

#include "base/buffer.h"
#include "base/error.h"
#include "convert/converter.h"

enum { LARGE_MIB = 64, MOST_NAMED = 3 };

typedef struct symbol_share {
    double bytes;
    uint32_t symbol;
} symbol_share;

static int largest_share_first(const void *left, const void *right) {
    const symbol_share *a = left, *b = right;
    if (a->bytes != b->bytes) return a->bytes < b->bytes ? 1 : -1;
    return a->symbol < b->symbol ? -1 : 1;
}

/* An image that is stored once for several symbols counts for the first. False if memory ran out. */
static bool add_up_shares(const reel_movie_data *data, symbol_share *shares) {
    reel_hash_index places = {0};
    bool ok = true;
    for (uint32_t s = 0; ok && s < data->symbols.count; s++) {
        reel_range variants = data->symbols.items[s].variants;
        shares[s].symbol = s;
        for (uint32_t v = variants.first; v < variants.first + variants.count; v++) {
            reel_range images = data->variants.items[v].images;
            for (uint32_t i = images.first; ok && i < images.first + images.count; i++) {
                const reel_image *image = &data->images.items[i];
                uint64_t place = reel_hash((uint32_t[]){image->page, image->x, image->y}, 3 * sizeof(uint32_t), 0);
                if (reel_hash_index_next(&places, place, &(uint32_t){0}) != REEL_NONE) continue;
                ok = reel_hash_index_add(&places, NULL, place, i);
                shares[s].bytes += 4.0 * image->width * image->height;
            }
        }
    }
    reel_hash_index_free(&places, NULL);
    return ok;
}

static void describe_share(reel_buffer *text, const reel_movie_data *data, symbol_share share) {
    const reel_symbol *symbol = &data->symbols.items[reel_symbol_origin(data, share.symbol)];
    reel_range range = data->symbols.items[share.symbol].variants;
    const reel_variant *variants = data->variants.items + range.first;
    uint32_t ratios = 1;
    for (uint32_t i = 1; i < range.count; i++)
        ratios += variants[i].ratio > variants[i - 1].ratio && variants[i].is_mask == variants[0].is_mask;
    const char *name = reel_movie_string(data, symbol->name);
    reel_buffer_printf(text, "%sid %u", text->size ? ", " : "", symbol->id);
    if (name[0]) reel_buffer_printf(text, " \"%.40s\"", name);
    reel_buffer_printf(text, " takes %.1f MiB", share.bytes / (1 << 20));
    if (ratios > 1) reel_buffer_printf(text, " in %u morph ratios", ratios);
}

bool reel_warn_of_size(reel_converter *c) {
    const reel_movie_data *data = &c->builder.data;
    if (c->summary.texture_bytes <= (uint64_t)LARGE_MIB << 20 || c->desc.max_texels > 0) return true;
    symbol_share *shares = reel_allocate(NULL, data->symbols.count, sizeof *shares);
    bool ok = shares && add_up_shares(data, shares);
    if (ok) qsort(shares, data->symbols.count, sizeof *shares, largest_share_first);
    reel_buffer text = {0};
    for (uint32_t i = 0; ok && i < MOST_NAMED && i < data->symbols.count && shares[i].bytes > 0; i++) {
        describe_share(&text, data, shares[i]);
    }
    ok = ok && text.data && !text.failed;
    if (ok) {
        reel_warn(&c->desc.warnings, REEL_OVER_LIMIT,
                  "%s: its textures take %.0f MiB of memory, which is over %d: %s; --max-texels sets a budget",
                  c->desc.file, (double)c->summary.texture_bytes / (1 << 20), LARGE_MIB, text.data);
    }
    reel_buffer_free(&text);
    free(shares);
    return ok || reel_fail_memory(c->err, c->desc.file);
}
