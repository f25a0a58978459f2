/* The stage's effects, each a mode of one program. The formulas are those of render/cpu/kernels/effects.inc: colour
 * stays premultiplied, so where one has a constant, alpha stands for 1. */
#include "render/gl/shaders.h"

/* clang-format off */

static const char helpers[] = GLSL(
    uniform vec4 values[5]; /* The object's box as a reel_rect, the frame, the mode and scale, then the mode's own. */
    const float tau = 6.2831853;

    vec4 within_alpha(vec3 color, float alpha) {
        return vec4(clamp(color, 0.0, alpha), alpha);
    }

    /* Light that spills outside the object brings its own alpha. */
    vec4 as_light(vec3 color, float alpha) {
        color = clamp(color, 0.0, 1.0);
        return vec4(color, max(max(color.r, color.g), max(color.b, alpha)));
    }

    uint hash(uint value) {
        value = (value ^ value >> 16) * 0x7feb352du;
        value = (value ^ value >> 15) * 0x846ca68bu;
        return value ^ value >> 16;
    }

    uint cell(float place) {
        return uint(clamp(place, 0.0, 1e9));
    }

    vec4 in_frame(ivec2 pixel) {
        return first(clamp(pixel, ivec2(values[1].xy), ivec2(values[1].zw) - 1));
    }

    vec4 in_frame_near(ivec2 pixel, vec2 offset) {
        ivec2 at = pixel + ivec2(floor(offset));
        vec2 along = fract(offset);
        return mix(mix(in_frame(at), in_frame(at + ivec2(1, 0)), along.x),
                   mix(in_frame(at + ivec2(0, 1)), in_frame(at + ivec2(1, 1)), along.x), along.y);
    }

    /* The table holds 32-bit numbers, 256 to a row. */
    int table(int index) {
        uvec4 bytes = uvec4(round(texelFetch(source1, ivec2(index & 255, index >> 8), 0) * 255.0));
        return int(bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24);
    }
);

static const char effects[] = GLSL(
    vec4 bevel(vec4 color, ivec2 pixel, vec4 taps, int count, vec4 light) {
        float behind = 0.0;
        for (int i = 0; i < count; i++) behind += read_near(source0, boxes[0], pixel, taps.xy + taps.zw * float(i)).a;
        float rim = clamp((color.a - behind / float(count)) * light.a, 0.0, 1.0);
        return within_alpha(color.rgb + (color.a - color.rgb) * rim * light.rgb, color.a);
    }

    vec4 rays(vec4 color, vec2 place, vec2 size, float count) {
        uint ray = cell(dot(place, vec2(0.8660254, 0.5)) * (count / 2.0 / size.x)) % uint(count);
        float light = float(table(int(ray))) / 255.0 * clamp(1.0 - place.y / size.y, 0.0, 1.0);
        return within_alpha(color.rgb + light * color.a, color.a);
    }

    vec4 bright(vec4 color, float threshold) {
        float lightness = max(max(color.r, color.g), color.b) + min(min(color.r, color.g), color.b);
        return round(lightness * 255.0) > threshold * 510.0 ? color : vec4(0.0);
    }

    vec4 old_film(vec4 color, vec2 place, vec2 size, float scale) {
        float wear = clamp((0.7 - length((place / size - 0.5) * vec2(1.0, 9.0 / 16.0))) / 0.3, 0.0, 1.0);
        float reach = place.y / size.y < 0.364 ? 0.5 + 0.375 * scale : 0.0;
        wear *= 1.0 + 0.6 * clamp(reach - abs(place.x - size.x / 6.0), 0.0, 1.0);
        float grey = (color.r + color.g + color.b) / 3.0;
        float above = max(grey - 0.5, 0.0);
        vec3 sepia = 0.7 * grey + 0.6 * (above + (grey - 2.0 * above) * vec3(112.0, 66.0, 20.0) / 255.0);
        return within_alpha(sepia * wear - 0.15 * color.a, color.a);
    }

    vec4 dots(vec4 color, vec2 place, float scale) {
        vec2 turns = mat2(0.28366219, -0.95892427, 0.95892427, 0.28366219) * place / (tau * max(scale, 0.75));
        vec2 waves = sin(tau * (turns - round(turns)));
        float level = (color.r + color.g + color.b) * (10.0 / 3.0) + (4.0 * waves.x * waves.y - 5.0) * color.a;
        return within_alpha(vec3(level), color.a);
    }

    vec4 split(vec4 color, ivec2 pixel, int shift) {
        vec3 apart = vec3(in_frame(pixel - ivec2(shift, 0)).r, in_frame(pixel + ivec2(0, shift)).g, color.b);
        return as_light(apart, color.a);
    }

    vec4 shockwave(ivec2 pixel, vec2 place, float scale, float value) {
        vec2 outward = place - vec2(1280.0, 720.0) * scale;
        float reach = max(length(outward), 1e-3), u = clamp((reach / scale - 500.0 * value) / 80.0, -1.0, 1.0);
        return in_frame_near(pixel, outward * (37.5 * scale * sin(tau * u / 2.0) * (1.0 - u * u) / reach));
    }

    vec4 disc(vec4 color, vec2 place, vec2 size, float radius) {
        float t = clamp((length((place / size - 0.5) * vec2(16.0 / 9.0, 1.0)) - radius) * 20.0, 0.0, 1.0);
        return color * (1.0 - t * t * (3.0 - 2.0 * t));
    }

    /* For each row of the frame, the table has the row to read and how many 256ths of a pixel further right. */
    vec4 move_rows(ivec2 pixel, bool repeats_edge) {
        int row = pixel.y - int(values[1].y);
        ivec2 from = ivec2(pixel.x, table(2 * row));
        vec2 offset = vec2(float(table(2 * row + 1)) / 256.0, 0.0);
        if (repeats_edge && from.y >= int(values[1].y)) return in_frame_near(from, offset);
        return read_near(source0, boxes[0], from, offset);
    }
);

/* The modes are numbered as in reel_gl_effect. */
static const char effect_main[] = GLSL(
    void main() {
        ivec2 pixel = this_pixel();
        vec2 place = vec2(pixel) + 0.5 - values[0].xy, size = values[0].zw;
        int mode = int(values[2].x);
        float scale = values[2].y, amount = values[2].z, other = values[2].w;
        vec4 color = first(pixel);
        if (mode == 0) color = bevel(color, pixel, values[3], int(amount), values[4]);
        else if (mode == 1) color = rays(color, place, size, amount);
        else if (mode == 2) color = bright(color, amount);
        else if (mode == 3) color = as_light(color.rgb * other + second(pixel).rgb * amount, color.a);
        else if (mode == 4) color = old_film(color, place, size, scale);
        else if (mode == 5) color = dots(color, place, scale);
        else if (mode == 6) color = split(color, pixel, int(amount));
        else if (mode == 7) color = shockwave(pixel, place, scale, amount);
        else if (mode == 8) color = disc(color, place, size, amount);
        else color = move_rows(pixel, amount > 0.0);
        result = color;
    }
);

/* clang-format on */

const char *const reel_gl_effect_glsl[3] = {helpers, effects, effect_main};
