/* Choosing which of a graphic's rasterisations to show. */
#ifndef REEL_MOVIE_POSE_VARIANTS_H
#define REEL_MOVIE_POSE_VARIANTS_H

#include "movie/data.h"
#include "movie/pose/affine.h"

/* The first of the variants from `low` up to `high` whose kind and ratio are not below `rank`. */
static inline uint32_t reel_variants_from(const reel_variant *variants, uint32_t low, uint32_t high, uint32_t rank) {
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (((uint32_t)variants[middle].is_mask << 16 | variants[middle].ratio) < rank) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Those of the right kind with the nearest ratio, by falling scale. */
static inline reel_range reel_variants_that_fit(const reel_movie_data *data, uint32_t symbol, uint32_t ratio,
                                                bool as_mask) {
    const reel_variant *variants = data->variants.items;
    reel_range all = data->symbols.items[symbol].variants;
    if (all.count == 0 || (all.count == 1 && !variants[all.first].is_mask)) return all;
    uint32_t low = all.first, high = all.first + all.count;
    uint32_t masks = reel_variants_from(variants, low, high, 1 << 16), kind = 0;
    if (as_mask && masks < high) {
        low = masks;
        kind = 1 << 16;
    } else {
        high = masks;
    }
    if (low == high) return (reel_range){0, 0};
    uint32_t at = reel_variants_from(variants, low, high, kind | ratio);
    if (at == high || (at > low && ratio - variants[at - 1].ratio < variants[at].ratio - ratio)) {
        at = reel_variants_from(variants, low, at, kind | variants[at - 1].ratio);
    }
    return (reel_range){at, reel_variants_from(variants, at, high, (kind | variants[at].ratio) + 1) - at};
}

/* Of one or more, the one whose scale is nearest, as a ratio, to the root mean square of the matrix's two. */
REEL_INLINE const reel_variant *reel_variants_nearest(const reel_movie_data *data, reel_range fitting,
                                                      reel_affine matrix) {
    reel_float4 squares = reel_float4_fold(reel_float4_mul(matrix.axes, matrix.axes));
    float shown_squared = (REEL_FLOAT4_AT(squares, 0) + REEL_FLOAT4_AT(squares, 1)) / 2;
    const reel_variant *variant = &data->variants.items[fitting.first];
    for (uint32_t count = fitting.count; count > 1; count -= count / 2) {
        const reel_variant *middle = variant + count / 2;
        variant = shown_squared < middle[-1].scale * middle->scale ? middle : variant;
    }
    return variant;
}

/* That one's images, without its underlay. */
REEL_INLINE reel_range reel_variants_images(const reel_movie_data *data, reel_range fitting, reel_affine matrix) {
    return fitting.count == 0 ? fitting : reel_variant_tiles(reel_variants_nearest(data, fitting, matrix));
}

#endif
