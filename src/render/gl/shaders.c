#include "render/gl/shaders.h"

/* clang-format off */

/* All positions are pixels of the target, y down, and all colours premultiplied unless they say otherwise. `values`
 * holds each program's own numbers. */
const char reel_gl_common_glsl[] = GLSL(
    precision highp float;
    precision highp int;
    precision highp sampler2D;

    /* Pixels to clip space as scale and offset; window coordinates to pixels likewise; the box that a pass fills. */
    uniform vec4 canvas[3];

    vec4 straight(vec4 color) {
        return color.a > 0.0 ? vec4(min(color.rgb / color.a, 1.0), color.a) : vec4(0.0);
    }

    vec4 premultiplied(vec4 color) {
        color = clamp(color, 0.0, 1.0);
        return vec4(color.rgb * color.a, color.a);
    }

    vec4 transformed(vec4 color, vec4 multiply, vec4 add) {
        if (multiply == vec4(1.0) && add == vec4(0.0)) return color;
        return color.a < 0.5 / 255.0 ? vec4(0.0) : premultiplied(straight(color) * multiply + add);
    }
);

/* One instance is one reel_quad. */
static const char quad_vertex[] = GLSL(
    layout(location = 0) in vec4 corners01;
    layout(location = 1) in vec4 corners23;
    layout(location = 2) in vec4 uv;
    layout(location = 3) in vec4 quad_multiply;
    layout(location = 4) in vec4 quad_add;
    layout(location = 5) in vec2 quad_page; /* Which texture, and whether it is tiled. */
    uniform vec4 values[8];                 /* For each texture: its size, and whether colours are ignored. */
    flat out vec4 anchor;                   /* A point, and the texel coordinates there. */
    flat out vec4 gradient;                 /* Of the texel coordinates: the first's, then the second's. */
    flat out vec4 rectangle;
    flat out vec4 pixels;
    flat out vec4 page;
    flat out vec4 multiply;
    flat out vec4 add;

    void main() {
        vec4 first = round(corners01 * 256.0) / 256.0, second = round(corners23 * 256.0) / 256.0;
        vec2 across = first.zw - first.xy, down = second.zw - first.xy;
        float area = across.x * down.y - across.y * down.x;
        vec4 texture_values = values[int(quad_page.x)];
        vec4 texels = clamp(uv, 0.0, 1.0) * texture_values.xyxy;
        texels = mix(texels, round(texels), lessThan(abs(texels - round(texels)), vec4(1.0 / 128.0)));
        anchor = vec4(first.xy, texels.xy);
        gradient = vec4(down.y, -down.x, -across.y, across.x) * (texels.zzww - texels.xxyy) / area;
        rectangle = vec4(min(texels.xy, texels.zw), max(texels.xy, texels.zw));
        vec4 least = min(first, second), most = max(first, second);
        pixels = vec4(floor(min(least.xy, least.zw)), ceil(max(most.xy, most.zw)));
        page = vec4(1.0 / texture_values.xy, quad_page);
        multiply = texture_values.z > 0.0 ? vec4(1.0) : quad_multiply;
        add = texture_values.z > 0.0 ? vec4(0.0) : quad_add;

        vec2 side = vec2(gl_VertexID & 1, gl_VertexID >> 1);
        vec2 position = side.y == 0.0 ? (side.x == 0.0 ? first.xy : first.zw) : (side.x == 0.0 ? second.zw : second.xy);
        if (quad_page.y == 0.0) {
            /* Move each edge out by a pixel, for its soft side. A sliver would grow long spikes, so it takes its box. */
            vec2 sideways = across * (length(down) / abs(area)), downward = down * (length(across) / abs(area));
            position += sideways * (2.0 * side.x - 1.0) + downward * (2.0 * side.y - 1.0);
            if (length(sideways) > 16.0) position = mix(pixels.xy, pixels.zw, side);
        }
        bool shows = abs(area) > 0.0 && abs(area) < 1e30 && all(lessThan(rectangle.xy, rectangle.zw));
        gl_Position = vec4(shows ? position * canvas[0].xy + canvas[0].zw : vec2(2.0), 0.0, 1.0);
    }
);

static const char one_page[] = GLSL(
    uniform sampler2D source0;

    vec4 read_page(float page, vec2 uv) {
        return textureLod(source0, uv, 0.0);
    }
);

static const char eight_pages[] = GLSL(
    uniform sampler2D source0, source1, source2, source3, source4, source5, source6, source7;

    vec4 read_page(float page, vec2 uv) {
        if (page < 1.5) return page < 0.5 ? textureLod(source0, uv, 0.0) : textureLod(source1, uv, 0.0);
        if (page < 3.5) return page < 2.5 ? textureLod(source2, uv, 0.0) : textureLod(source3, uv, 0.0);
        if (page < 5.5) return page < 4.5 ? textureLod(source4, uv, 0.0) : textureLod(source5, uv, 0.0);
        return page < 6.5 ? textureLod(source6, uv, 0.0) : textureLod(source7, uv, 0.0);
    }
);

/* The rule of render/sampling.h. */
static const char quad_fragment[] = GLSL(
    flat in vec4 anchor;
    flat in vec4 gradient;
    flat in vec4 rectangle;
    flat in vec4 pixels;
    flat in vec4 page;
    flat in vec4 multiply;
    flat in vec4 add;
    out vec4 result;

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

    vec4 box_mean(vec2 centre, vec2 width, vec4 limits) {
        vec2 from = clamp(centre - width / 2.0, limits.xy, limits.zw - 1.0 / 256.0);
        vec2 to = clamp(centre + width / 2.0, from + 1.0 / 256.0, limits.zw);
        vec2 run = mix(vec2(1.0), ceil(min(width, 65536.0) / 16.0), greaterThan(width, vec2(32.0)));
        vec2 start = floor(limits.xy) + floor((from - floor(limits.xy)) / run) * run;
        vec4 sum = vec4(0.0);
        vec2 at = start;
        /* One counted loop over the rows and columns, so that no coordinates can make it endless. */
        for (int count = 0; count < 400 && at.y < to.y; count++) {
            vec3 x = tap(at.x, from.x, to.x, run.x), y = tap(at.y, from.y, to.y, run.y);
            sum += read_page(page.z, vec2(x.x, y.x) * page.xy) * (x.y * y.y);
            at = at.x + x.z < to.x ? vec2(at.x + x.z, at.y) : vec2(start.x, at.y + y.z);
        }
        return sum / ((to.x - from.x) * (to.y - from.y));
    }

    void main() {
        vec2 pixel = gl_FragCoord.xy * canvas[1].xy + canvas[1].zw, offset = pixel - anchor.xy;
        vec2 centre = anchor.zw + vec2(dot(gradient.xy, offset), dot(gradient.zw, offset));
        vec2 footprint = vec2(length(gradient.xy), length(gradient.zw));
        vec2 inside = min((rectangle.zw - centre) / footprint, 0.5) + min((centre - rectangle.xy) / footprint, 0.5);
        inside = max(inside, 0.0) * step(pixels.xy, pixel) * step(pixel, pixels.zw);
        float coverage = page.w > 0.0 ? 1.0 : inside.x * inside.y;

        vec4 limits = rectangle + vec4(-1.0, -1.0, 1.0, 1.0) * page.w, color;
        if (max(footprint.x, footprint.y) <= 1.125) {
            color = read_page(page.z, min(max(centre, limits.xy + 0.5), limits.zw - 0.5) * page.xy);
        } else {
            color = box_mean(centre, vec2(sample_width(footprint.x), sample_width(footprint.y)), limits);
        }
        result = transformed(color * coverage, multiply, add);
    }
);

static const char pass_vertex[] = GLSL(
    void main() {
        vec2 corner = mix(canvas[2].xy, canvas[2].zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
        gl_Position = vec4(corner * canvas[0].xy + canvas[0].zw, 0.0, 1.0);
    }
);

static const char pass_fragment[] = GLSL(
    uniform sampler2D source0, source1, source2;
    uniform vec4 boxes[3]; /* The pixels that each source holds, from its first texel on. It is transparent outside. */
    out vec4 result;

    ivec2 this_pixel() {
        return ivec2(floor(gl_FragCoord.xy * canvas[1].xy + canvas[1].zw));
    }

    vec4 read(sampler2D source, vec4 box, ivec2 pixel) {
        bool inside = all(greaterThanEqual(pixel, ivec2(box.xy))) && all(lessThan(pixel, ivec2(box.zw)));
        return inside ? texelFetch(source, pixel - ivec2(box.xy), 0) : vec4(0.0);
    }

    vec4 first(ivec2 pixel) {
        return read(source0, boxes[0], pixel);
    }

    vec4 second(ivec2 pixel) {
        return read(source1, boxes[1], pixel);
    }

    /* Bilinear, at a distance from the pixel. */
    vec4 read_near(sampler2D source, vec4 box, ivec2 pixel, vec2 offset) {
        ivec2 at = pixel + ivec2(floor(offset));
        vec2 along = fract(offset);
        return mix(mix(read(source, box, at), read(source, box, at + ivec2(1, 0)), along.x),
                   mix(read(source, box, at + ivec2(0, 1)), read(source, box, at + ivec2(1, 1)), along.x), along.y);
    }
);

static const char composite[] = GLSL(
    uniform vec4 values[3];

    void main() {
        ivec2 pixel = this_pixel();
        vec4 multiply = values[0], add = values[1];
        bool has_mask = values[2].x > 0.0, as_eraser = values[2].y > 0.0;
        result = transformed(first(pixel), multiply, add);
        if (has_mask) result *= second(pixel).a;
        /* Keeping a share is erasing the rest; but where nothing is drawn, everything is kept. */
        if (as_eraser) result = vec4(result.a < 0.5 / 255.0 ? 0.0 : 1.0 - result.a);
    }
);

/* GL's blending may round its two products apart, and so change a pixel that both pictures share. */
static const char mixture[] = GLSL(
    uniform vec4 values[1];

    void main() {
        ivec2 pixel = this_pixel();
        result = mix(first(pixel), second(pixel), values[0].x);
    }
);

/* The modes that GL's blending cannot do, by their numbers in reel_blend. */
static const char blend[] = GLSL(
    uniform vec4 values[3];
    const int lighten = 4, darken = 5, difference = 6, invert = 9, overlay = 12;

    /* Each colour is multiplied by the other's alpha too, so that nothing is divided. */
    vec3 overlap(int mode, vec3 top, vec3 bottom, float both) {
        if (mode == lighten) return max(top, bottom);
        if (mode == darken) return min(top, bottom);
        if (mode == difference) return abs(top - bottom);
        if (mode == invert) return both - bottom;
        vec3 product = top * bottom / max(both, 1e-9);
        bvec3 is_light = greaterThan(2.0 * (mode == overlay ? bottom : top), vec3(both));
        return mix(2.0 * product, 2.0 * (top + bottom - product) - both, is_light);
    }

    void main() {
        ivec2 pixel = this_pixel();
        vec4 top = transformed(first(pixel), values[0], values[1]), bottom = second(pixel);
        float both = top.a * bottom.a;
        vec3 color = overlap(int(values[2].x), top.rgb * bottom.a, bottom.rgb * top.a, both);
        result = top * (1.0 - bottom.a) + bottom * (1.0 - top.a) + vec4(color, both);
    }
);

/* Sums runs of 16 pixels along an axis, for a wide blur. Each sum takes two pixels: its high byte, then its low. */
static const char block_sums[] = GLSL(
    uniform vec4 values[1];

    void main() {
        ivec2 axis = ivec2(values[0].xy), pixel = this_pixel();
        int index = axis.x * pixel.x + axis.y * pixel.y;
        ivec2 start = (1 - axis) * pixel + axis * (ivec2(boxes[0].xy) + index / 2 * 16);
        vec4 sum = vec4(0.0);
        for (int i = 0; i < 16; i++) sum += first(start + axis * i);
        sum = round(sum * 255.0);
        vec4 high = floor(sum / 256.0);
        result = (index % 2 == 0 ? high : sum - 256.0 * high) / 255.0;
    }
);

/* One pass of a reel_box_blur. It adds whole bytes, so it rounds as the CPU does. */
static const char blur[] = GLSL(
    uniform vec4 values[2];

    vec4 sum_of(ivec2 row, ivec2 axis, int from, int to) {
        vec4 sum = vec4(0.0);
        for (int i = from; i < to; i++) sum += texelFetch(source0, row + axis * i, 0);
        return round(sum * 255.0);
    }

    void main() {
        ivec2 axis = ivec2(values[0].xy), pixel = this_pixel();
        int radius = int(values[0].z);
        float edge = values[0].w, rounding = values[1].x;
        bool has_blocks = values[1].y > 0.0;

        ivec2 texel = pixel - ivec2(boxes[0].xy), size = ivec2(boxes[0].zw - boxes[0].xy), row = (1 - axis) * texel;
        int at = axis.x * texel.x + axis.y * texel.y, count = axis.x * size.x + axis.y * size.y;
        int from = clamp(at - radius, 0, count), to = clamp(at + radius + 1, 0, count);
        int first_block = (from + 15) / 16, end_block = to / 16;
        vec4 sum = vec4(0.0);
        if (has_blocks && first_block < end_block) {
            for (int block = first_block; block < end_block; block++) {
                sum += round(texelFetch(source1, row + axis * (2 * block), 0) * 255.0) * 256.0;
                sum += round(texelFetch(source1, row + axis * (2 * block + 1), 0) * 255.0);
            }
            sum += sum_of(row, axis, end_block * 16, to);
            to = first_block * 16;
        }
        sum += sum_of(row, axis, from, to);
        sum += edge * round((first(pixel - axis * (radius + 1)) + first(pixel + axis * (radius + 1))) * 255.0);
        result = floor(sum / (float(2 * radius + 1) + 2.0 * edge) + rounding) / 255.0;
    }
);

/* Shadows, glows and bevels, from the picture, its blur and a gradient. */
static const char light[] = GLSL(
    uniform vec4 values[5];

    void main() {
        vec2 offset = values[0].xy;
        float strength = values[0].z;
        vec4 color = premultiplied(values[1]), highlight = premultiplied(values[2]);
        bool bevel = values[3].x > 0.0, gradient = values[3].y > 0.0, inverted = values[3].z > 0.0;
        vec2 light_share = values[4].xy; /* Outside and inside the picture. */
        vec2 picture_share = values[4].zw; /* Without and with the light on it. */

        ivec2 pixel = this_pixel();
        float level = read_near(source1, boxes[1], pixel, -offset).a;
        if (bevel) level = read_near(source1, boxes[1], pixel, offset).a - level;
        level = clamp((inverted ? 1.0 - level : level) * strength, bevel ? -1.0 : 0.0, 1.0);
        vec4 light = bevel ? highlight * max(level, 0.0) + color * max(-level, 0.0) : color * level;
        if (gradient) light = texelFetch(source2, ivec2((bevel ? 127.5 + 127.5 * level : 255.0 * level) + 0.5, 0), 0);

        vec4 picture = first(pixel);
        result = light * mix(light_share.x, light_share.y, picture.a) +
                 picture * mix(picture_share.x, picture_share.y, light.a);
    }
);

static const char color_matrix[] = GLSL(
    uniform vec4 values[6]; /* Its columns, then the exponent of a gamma that comes first. */

    void main() {
        vec4 color = straight(first(this_pixel()));
        if (values[5].x != 1.0) color.rgb = pow(color.rgb, vec3(values[5].x));
        result = premultiplied(mat4(values[0], values[1], values[2], values[3]) * color + values[4] / 255.0);
    }
);

static const char convolution[] = GLSL(
    uniform vec4 values[61];

    void main() {
        ivec2 size = ivec2(values[0].xy), pixel = this_pixel();
        float divisor = values[0].z, bias = values[0].w;
        ivec4 content = ivec4(values[1]);
        vec4 beyond = values[2];
        bool clamps = values[3].x > 0.0, keeps_alpha = values[3].y > 0.0;

        vec4 sum = vec4(0.0);
        for (int cell = 0; cell < size.x * size.y; cell++) {
            ivec2 at = pixel + ivec2(cell % size.x, cell / size.x) - size / 2;
            ivec2 nearest = clamp(at, content.xy, content.zw - 1);
            sum += (clamps || at == nearest ? straight(first(nearest)) : beyond) * values[4 + cell / 4][cell % 4];
        }
        sum = sum / divisor + bias / 255.0;
        result = premultiplied(vec4(sum.rgb, keeps_alpha ? first(pixel).a : sum.a));
    }
);

/* clang-format on */

reel_gl_source reel_gl_shader_source(reel_gl_shader shader) {
    static const char *const passes[REEL_GL_SHADER_COUNT] = {
        [REEL_GL_COMPOSITE] = composite,
        [REEL_GL_MIX] = mixture,
        [REEL_GL_BLEND] = blend,
        [REEL_GL_BLOCK_SUMS] = block_sums,
        [REEL_GL_BLUR] = blur,
        [REEL_GL_LIGHT] = light,
        [REEL_GL_COLOR_MATRIX] = color_matrix,
        [REEL_GL_CONVOLUTION] = convolution,
    };
    if (shader == REEL_GL_QUADS) return (reel_gl_source){{quad_vertex}, {one_page, quad_fragment}};
    if (shader == REEL_GL_QUADS_ON_PAGES) return (reel_gl_source){{quad_vertex}, {eight_pages, quad_fragment}};
    if (shader == REEL_GL_EFFECT) {
        const char *const *pieces = reel_gl_effect_glsl;
        return (reel_gl_source){{pass_vertex}, {pass_fragment, pieces[0], pieces[1], pieces[2]}};
    }
    return (reel_gl_source){{pass_vertex}, {pass_fragment, passes[shader]}};
}
