/* Every loop, for the instruction set that the including file has described. */
#include "render/cpu/kernels/pixels.inc"

#include "render/cpu/kernels/blend.inc"
#include "render/cpu/kernels/blur.inc"
#include "render/cpu/kernels/filter.inc"
#include "render/cpu/kernels/sample.inc"

#include "render/cpu/kernels/effects.inc"
#include "render/cpu/kernels/upright.inc"

const reel_kernels LANES_OWN(reel_kernels) = {
    .name = LANES_TITLE,
    .quad = kernel_quad,
    .blend = kernel_blend,
    .mix = kernel_mix,
    .mask = kernel_mask,
    .premultiply = kernel_premultiply,
    .unpremultiply = kernel_unpremultiply,
    .store_changes = kernel_store_changes,
    .blur_rows = kernel_blur_rows,
    .blur_columns = kernel_blur_columns,
    .blur_alpha_rows = kernel_blur_alpha_rows,
    .shade = kernel_shade,
    .color_matrix = kernel_color_matrix,
    .convolve = kernel_convolve,
    .effect = kernel_effect,
};

#undef LANES
#undef LANES_SET
#undef LANES_TITLE
#undef LANES_INLINE
#undef LANES_LOOP
