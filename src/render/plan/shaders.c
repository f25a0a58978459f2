/* The code of the plan's shaders. It keeps to what GLSL and Godot's shading language have in common: no globals, no
 * conversions that are not written out, and no variable with the name of a function. An item's values reach a fragment
 * by interpolation, which may leave them a hair off, so whole numbers are rounded and nothing is tested for equality.
 */
#include "render/plan/shaders.h"

#include "reel/plan.h"

/* clang-format off */

/* Colours are premultiplied unless they say otherwise. */
static const char glsl_colors[] = REEL_GLSL(
    vec4 straight(vec4 color) {
        return color.a > 0.0 ? vec4(min(color.rgb / color.a, 1.0), color.a) : vec4(0.0);
    }

    vec4 premultiplied(vec4 color) {
        vec4 kept = clamp(color, 0.0, 1.0);
        return vec4(kept.rgb * kept.a, kept.a);
    }
);

/* A page's `slot` is below 8, and a surface's is 8 or 9. */
static const char glsl_one_page[] = REEL_GLSL(
    vec4 read_page(float slot, vec2 uv, float level) {
        return textureLod(page0, uv, level);
    }
);

static const char glsl_eight_pages[] = REEL_GLSL(
    vec4 read_page(float slot, vec2 uv, float level) {
        if (slot < 1.5) return slot < 0.5 ? textureLod(page0, uv, level) : textureLod(page1, uv, level);
        if (slot < 3.5) return slot < 2.5 ? textureLod(page2, uv, level) : textureLod(page3, uv, level);
        if (slot < 5.5) return slot < 4.5 ? textureLod(page4, uv, level) : textureLod(page5, uv, level);
        return slot < 6.5 ? textureLod(page6, uv, level) : textureLod(page7, uv, level);
    }
);

static const char glsl_no_pictures[] = REEL_GLSL(
    vec4 read_once(float slot, vec2 uv, float level) {
        return read_page(slot, uv, level);
    }
);

static const char glsl_pictures[] = REEL_GLSL(
    vec4 read_once(float slot, vec2 uv, float level) {
        if (slot < 7.5) return read_page(slot, uv, level);
        return slot < 8.5 ? textureLod(surface0, uv, 0.0) : textureLod(surface1, uv, 0.0);
    }
);

/* A quad by the rule of render/sampling.h. The values are:
 *   anchor     a point, and the texel coordinates there
 *   gradient   of the texel coordinates: the first's, then the second's
 *   rectangle  the quad's texels
 *   box        the pixels that it may change
 *   page       the size of a texel, the slot, and reel_step_flag bits
 *   multiply, add */
static const char glsl_quad[] = REEL_GLSL(
    float sample_width(float footprint) {
        return clamp(2.0 * footprint - 1.25, 1.0, max(footprint, 1.0));
    }

    /* Where to read for the texels from `at` on, what they weigh in [from, to], and how many they are. One bilinear
     * read weighs two texels. */
    vec3 tap(float at, float from, float to, float run) {
        float weight = min(to, at + run) - max(from, at);
        if (run > 1.0) return vec3(at + 0.5, weight, run);
        float next = clamp(to - at - 1.0, 0.0, 1.0);
        return vec3(at + 0.5 + next / (weight + next), weight + next, 2.0);
    }

    vec4 box_mean(vec2 centre, vec2 width, vec4 limits, vec4 page, float level) {
        vec2 from = clamp(centre - width / 2.0, limits.xy, limits.zw - 1.0 / 256.0);
        vec2 to = clamp(centre + width / 2.0, from + 1.0 / 256.0, limits.zw);
        vec2 run = mix(vec2(1.0), ceil(min(width, 65536.0) / 16.0), greaterThan(width, vec2(32.0)));
        vec2 corner = floor(limits.xy + 1.0 / 512.0);
        vec2 start = corner + floor(max(from - corner, 0.0) / run) * run;
        vec4 sum = vec4(0.0);
        vec2 at = start;
        /* One counted loop over the rows and columns, so that no coordinates can make it endless. */
        for (int count = 0; count < 400 && at.y < to.y; count++) {
            vec3 x = tap(at.x, from.x, to.x, run.x);
            vec3 y = tap(at.y, from.y, to.y, run.y);
            sum += read_page(page.z, vec2(x.x, y.x) * page.xy, level) * (x.y * y.y);
            at = at.x + x.z < to.x ? vec2(at.x + x.z, at.y) : vec2(start.x, at.y + y.z);
        }
        return sum / ((to.x - from.x) * (to.y - from.y));
    }

    vec4 quad(vec2 pixel, vec4 anchor, vec4 gradient, vec4 rectangle, vec4 box, vec4 page, vec4 multiply, vec4 add) {
        int flags = int(page.w + 0.5);
        float hard = float(flags & 1);
        float level = float(flags >> 11);
        vec2 offset = pixel - anchor.xy;
        vec2 centre = anchor.zw + vec2(dot(gradient.xy, offset), dot(gradient.zw, offset));
        vec2 footprint = vec2(length(gradient.xy), length(gradient.zw));
        vec2 inside = min((rectangle.zw - centre) / footprint, 0.5) + min((centre - rectangle.xy) / footprint, 0.5);
        inside = (hard > 0.0 ? vec2(1.0) : max(inside, 0.0)) * step(box.xy, pixel) * step(pixel, box.zw);

        vec4 limits = rectangle + vec4(-1.0, -1.0, 1.0, 1.0) * hard;
        vec4 color;
        if (max(footprint.x, footprint.y) <= 1.125) {
            color = read_once(page.z, min(max(centre, limits.xy + 0.5), limits.zw - 0.5) * page.xy, level);
        } else {
            color = box_mean(centre, vec2(sample_width(footprint.x), sample_width(footprint.y)), limits, page, level);
        }
        color *= inside.x * inside.y;
        if ((flags & 2) != 0) color = color.a < 0.5 / 255.0 ? vec4(0.0) : premultiplied(straight(color) * multiply + add);
        if ((flags & 8) != 0) color.rgb = color.aaa;
        /* Keeping a share is erasing the rest; but where nothing is drawn, everything is kept. */
        if ((flags & 16) != 0) color = vec4(color.a < 0.5 / 255.0 ? 0.0 : 1.0 - color.a);
        return vec4(color.rgb, (flags & 12) != 0 ? 0.0 : color.a);
    }
);

#define SHADE "vec4 shade(vec2 pixel, vec4 backdrop, vec4 v0, vec4 v1, vec4 v2, vec4 v3, vec4 v4, vec4 v5, vec4 v6) "

static const char glsl_plain_quad[] = SHADE REEL_GLSL({
    return quad(pixel, v0, v1, v2, v3, v4, v5, v6);
});

/* The modes go by their numbers in reel_blend. */
static const char glsl_blend[] = REEL_GLSL(
    /* What the mode makes of the share of a pixel that both cover. Each colour is multiplied by the other's alpha too,
     * so that nothing is divided. */
    vec3 overlap(int mode, vec3 top, vec3 bottom, float both) {
        vec3 product = top * bottom / max(both, 0.000000001);
        if (mode == 2) return product;
        if (mode == 3) return top + bottom - product;
        if (mode == 4) return max(top, bottom);
        if (mode == 5) return min(top, bottom);
        if (mode == 6) return abs(top - bottom);
        if (mode == 7) return top + bottom;
        if (mode == 8) return bottom - top;
        if (mode == 9) return vec3(both) - bottom;
        bvec3 is_light = greaterThan(2.0 * (mode == 12 ? bottom : top), vec3(both));
        return mix(2.0 * product, 2.0 * (top + bottom - product) - both, is_light);
    }
) SHADE REEL_GLSL({
    int flags = int(v4.w + 0.5);
    int mode = (flags >> 7) & 15;
    vec4 top = quad(pixel, v0, v1, v2, v3, v4, v5, v6);
    vec3 color = overlap(mode, top.rgb * backdrop.a, backdrop.rgb * top.a, top.a * backdrop.a);
    vec4 rest = backdrop * (1.0 - top.a);
    vec4 result = vec4(top.rgb * (1.0 - backdrop.a) + color, top.a);
    if ((flags & 64) != 0) result = mode == 8 ? vec4(backdrop.rgb - top.rgb, top.a + rest.a) : rest;
    if ((flags & 32) != 0) result = vec4(color + rest.rgb, backdrop.a);
    return clamp(result, 0.0, 1.0);
});

/* The other shaders fill a box from pictures. `v0` and `v1` are the pixels where the first two lie, outside which they
 * are transparent, and `v2` has the texels of their top left corners. */
static const char glsl_sources[] = REEL_GLSL(
    struct Picture { ivec4 box; ivec2 origin; };

    Picture picture_at(vec4 box, vec2 origin) {
        return Picture(ivec4(round(box)), ivec2(round(origin)));
    }

    bool holds(Picture picture, ivec2 at) {
        return all(greaterThanEqual(at, picture.box.xy)) && all(lessThan(at, picture.box.zw));
    }

    vec4 first(Picture picture, ivec2 at) {
        return holds(picture, at) ? texelFetch(surface0, at - picture.box.xy + picture.origin, 0) : vec4(0.0);
    }

    vec4 second(Picture picture, ivec2 at) {
        return holds(picture, at) ? texelFetch(surface1, at - picture.box.xy + picture.origin, 0) : vec4(0.0);
    }

    /* The table holds 32-bit numbers, 256 to a row. */
    uint look_up(float row, int index) {
        uvec4 bytes = uvec4(round(texelFetch(table, ivec2(index & 255, int(row + 0.5) + (index >> 8)), 0) * 255.0));
        return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
    }
);

/* The third picture is a mask, at `v4` and `v3.xy`. `v3.zw` are the weight, and whether there is a mask. A GPU's blending
 * would round the two products apart, and so change a pixel that both pictures share. */
static const char glsl_mix[] = SHADE REEL_GLSL({
    ivec2 at = ivec2(floor(pixel));
    float shape = v3.w > 0.5 ? texelFetch(surface2, at + ivec2(round(v3.xy - v4.xy)), 0).r : 1.0;
    return mix(first(picture_at(v0, v2.xy), at), second(picture_at(v1, v2.zw), at), v3.z * shape);
});

/* Sums runs of 16 pixels along the axis `v3.xy`. Each sum takes two pixels: its high byte, then its low. */
static const char glsl_block_sums[] = SHADE REEL_GLSL({
    Picture picture = picture_at(v0, v2.xy);
    ivec2 axis = ivec2(round(v3.xy));
    ivec2 at = ivec2(floor(pixel)) - picture.box.xy;
    int index = axis.x * at.x + axis.y * at.y;
    ivec2 start = picture.origin + axis.yx * at + axis * (index / 2 * 16);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 16; i++) sum += texelFetch(surface0, start + axis * i, 0);
    sum = round(sum * 255.0);
    vec4 high = floor(sum / 256.0);
    return ((index & 1) == 0 ? high : sum - 256.0 * high) / 255.0;
});

/* One pass of a reel_box_blur. It adds whole bytes, so it rounds as the CPU does. `v3` is the axis, the radius and the
 * edge's weight; `v4` is what to add before rounding down, and whether the second picture has block sums. */
static const char glsl_blur[] = REEL_GLSL(
    vec4 sum_of(ivec2 row, ivec2 axis, int from, int to) {
        vec4 sum = vec4(0.0);
        for (int i = from; i < to; i++) sum += texelFetch(surface0, row + axis * i, 0);
        return round(sum * 255.0);
    }
) SHADE REEL_GLSL({
    Picture picture = picture_at(v0, v2.xy);
    ivec2 axis = ivec2(round(v3.xy));
    ivec2 at = ivec2(floor(pixel));
    int radius = int(v3.z + 0.5);
    ivec2 inside = at - picture.box.xy;
    ivec2 size = picture.box.zw - picture.box.xy;
    ivec2 row = picture.origin + axis.yx * inside;
    int along = axis.x * inside.x + axis.y * inside.y;
    int count = axis.x * size.x + axis.y * size.y;
    int from = clamp(along - radius, 0, count);
    int to = clamp(along + radius + 1, 0, count);
    int first_block = (from + 15) / 16;
    int end_block = to / 16;
    vec4 sum = vec4(0.0);
    if (v4.y > 0.5 && first_block < end_block) {
        ivec2 blocks = ivec2(round(v2.zw)) + axis.yx * inside;
        for (int block = first_block; block < end_block; block++) {
            sum += round(texelFetch(surface1, blocks + axis * (2 * block), 0) * 255.0) * 256.0;
            sum += round(texelFetch(surface1, blocks + axis * (2 * block + 1), 0) * 255.0);
        }
        sum += sum_of(row, axis, end_block * 16, to);
        to = first_block * 16;
    }
    sum += sum_of(row, axis, from, to);
    sum += v3.w * round((first(picture, at - axis * (radius + 1)) + first(picture, at + axis * (radius + 1))) * 255.0);
    return floor(sum / (float(2 * radius + 1) + 2.0 * v3.w) + v4.x) / 255.0;
});

/* Shadows, glows and bevels, from the picture and its blur. `v3` is the offset, the strength and four bits that say
 * where the light and the picture show; `v4` and `v5` are the colour and the highlight; `v6` says whether it is a bevel,
 * has a gradient and is inverted, and has the gradient's row. */
static const char glsl_light[] = REEL_GLSL(
    float alpha_near(Picture blurred, ivec2 pixel, vec2 offset) {
        ivec2 at = pixel + ivec2(floor(offset));
        vec2 along = fract(offset);
        return mix(mix(second(blurred, at).a, second(blurred, at + ivec2(1, 0)).a, along.x),
                   mix(second(blurred, at + ivec2(0, 1)).a, second(blurred, at + ivec2(1, 1)).a, along.x), along.y);
    }
) SHADE REEL_GLSL({
    ivec2 at = ivec2(floor(pixel));
    Picture blurred = picture_at(v1, v2.zw);
    bool bevel = v6.x > 0.5;
    float level = alpha_near(blurred, at, -v3.xy);
    if (bevel) level = alpha_near(blurred, at, v3.xy) - level;
    level = clamp((v6.z > 0.5 ? 1.0 - level : level) * v3.z, bevel ? -1.0 : 0.0, 1.0);
    vec4 color = premultiplied(v4);
    vec4 lit = bevel ? premultiplied(v5) * max(level, 0.0) + color * max(-level, 0.0) : color * level;
    float stop = bevel ? 127.5 + 127.5 * level : 255.0 * level;
    if (v6.y > 0.5) lit = texelFetch(table, ivec2(vec2(stop, v6.w) + 0.5), 0);

    vec4 picture = first(picture_at(v0, v2.xy), at);
    vec4 visibility = min(vec4(ivec4(int(v3.w + 0.5)) & ivec4(1, 2, 4, 8)), 1.0);
    return lit * mix(visibility.x, visibility.y, picture.a) + picture * mix(visibility.z, visibility.w, lit.a);
});

/* The matrix's columns are `v1` and `v3` to `v6`. `v2.zw` are the exponent of a gamma that comes first, and whether
 * there is one. */
static const char glsl_color_matrix[] = SHADE REEL_GLSL({
    vec4 color = straight(first(picture_at(v0, v2.xy), ivec2(floor(pixel))));
    if (v2.w > 0.5) color.rgb = pow(color.rgb, vec3(v2.z));
    return premultiplied(mat4(v1, v3, v4, v5) * color + v6 / 255.0);
});

/* `v3` is the size, the divisor and the bias; `v4` the content, from the picture's corner; `v5` the colour beyond it;
 * `v6` says whether it clamps and keeps alpha, and has the row of the weights. */
static const char glsl_convolution[] = SHADE REEL_GLSL({
    Picture picture = picture_at(v0, v2.xy);
    ivec2 size = ivec2(round(v3.xy));
    ivec2 centre = ivec2(floor(pixel));
    ivec4 content = ivec4(round(v4)) + picture.box.xyxy;
    vec4 sum = vec4(0.0);
    for (int cell = 0; cell < size.x * size.y; cell++) {
        ivec2 at = centre + ivec2(cell % size.x, cell / size.x) - size / 2;
        ivec2 nearest = clamp(at, content.xy, content.zw - ivec2(1));
        vec4 color = v6.x > 0.5 || at == nearest ? straight(first(picture, nearest)) : v5;
        sum += color * uintBitsToFloat(look_up(v6.w, cell));
    }
    sum = sum / v3.z + v3.w / 255.0;
    return premultiplied(vec4(sum.rgb, v6.y > 0.5 ? first(picture, centre).a : sum.a));
});

#undef SHADE

/* clang-format on */

const char *reel_render_shader_code(reel_render_shader shader, uint32_t index) {
    enum { MAX_PIECES = 5 };
    static const char *const pieces[REEL_SHADER_COUNT][MAX_PIECES] = {
        [REEL_SHADER_QUADS] = {glsl_colors, glsl_one_page, glsl_no_pictures, glsl_quad, glsl_plain_quad},
        [REEL_SHADER_PICTURES] = {glsl_colors, glsl_one_page, glsl_pictures, glsl_quad, glsl_plain_quad},
        [REEL_SHADER_PAGES] = {glsl_colors, glsl_eight_pages, glsl_pictures, glsl_quad, glsl_plain_quad},
        [REEL_SHADER_BLEND] = {glsl_colors, glsl_one_page, glsl_pictures, glsl_quad, glsl_blend},
        [REEL_SHADER_MIX] = {glsl_sources, glsl_mix},
        [REEL_SHADER_BLUR] = {glsl_sources, glsl_blur},
        [REEL_SHADER_BLOCK_SUMS] = {glsl_sources, glsl_block_sums},
        [REEL_SHADER_LIGHT] = {glsl_colors, glsl_sources, glsl_light},
        [REEL_SHADER_COLOR_MATRIX] = {glsl_colors, glsl_sources, glsl_color_matrix},
        [REEL_SHADER_CONVOLUTION] = {glsl_colors, glsl_sources, glsl_convolution},
        [REEL_SHADER_EFFECT] = {glsl_sources},
    };
    if (shader == REEL_SHADER_EFFECT && index > 0 && index <= REEL_EFFECT_PIECES) return reel_effect_code[index - 1];
    return (uint32_t)shader < REEL_SHADER_COUNT && index < MAX_PIECES ? pieces[shader][index] : NULL;
}
