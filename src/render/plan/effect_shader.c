/* The stage's effects, each a mode of one shader. The formulas are those of render/cpu/kernels/effects.inc: colour
 * stays premultiplied, so where one has a constant, alpha stands for 1. See shaders.c for the language. */
#include "render/plan/shaders.h"

/* clang-format off */

static const char glsl_effect_helpers[] = REEL_GLSL(
    const float two_pi = 6.2831853;

    vec4 within_alpha(vec3 color, float alpha) {
        return vec4(clamp(color, 0.0, alpha), alpha);
    }

    /* Light that spills outside the object brings its own alpha. */
    vec4 as_light(vec3 color, float alpha) {
        vec3 kept = clamp(color, 0.0, 1.0);
        return vec4(kept, max(max(kept.r, kept.g), max(kept.b, alpha)));
    }

    uint cell(float place) {
        return uint(clamp(place, 0.0, 1000000000.0));
    }

    /* Pixels beyond the frame are like the nearest in it. */
    vec4 in_frame(Picture picture, ivec4 frame, ivec2 at) {
        return first(picture, clamp(at, frame.xy, frame.zw - ivec2(1)));
    }

    /* Bilinear, at a distance from the pixel. */
    vec4 near(Picture picture, ivec4 frame, ivec2 pixel, vec2 offset) {
        ivec2 at = pixel + ivec2(floor(offset));
        vec2 along = fract(offset);
        vec4 above = mix(in_frame(picture, frame, at), in_frame(picture, frame, at + ivec2(1, 0)), along.x);
        at.y += 1;
        vec4 below = mix(in_frame(picture, frame, at), in_frame(picture, frame, at + ivec2(1, 0)), along.x);
        return mix(above, below, along.y);
    }
);

static const char glsl_effects[] = REEL_GLSL(
    vec4 bevel(vec4 color, Picture picture, ivec4 frame, ivec2 at, vec4 taps, int count, vec4 tint) {
        float behind = 0.0;
        for (int i = 0; i < count; i++) behind += near(picture, frame, at, taps.xy + taps.zw * float(i)).a;
        float rim = clamp((color.a - behind / float(count)) * tint.a, 0.0, 1.0);
        return within_alpha(color.rgb + (color.a - color.rgb) * rim * tint.rgb, color.a);
    }

    vec4 rays(vec4 color, vec2 place, vec2 size, float count, float row) {
        uint ray = cell(dot(place, vec2(0.8660254, 0.5)) * (count / 2.0 / size.x)) % uint(count);
        float level = float(look_up(row, int(ray))) / 255.0 * clamp(1.0 - place.y / size.y, 0.0, 1.0);
        return within_alpha(color.rgb + level * color.a, color.a);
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
        mat2 rotation = mat2(vec2(0.28366219, -0.95892427), vec2(0.95892427, 0.28366219));
        vec2 turns = rotation * place / (two_pi * max(scale, 0.75));
        vec2 waves = sin(two_pi * (turns - round(turns)));
        float level = (color.r + color.g + color.b) * (10.0 / 3.0) + (4.0 * waves.x * waves.y - 5.0) * color.a;
        return within_alpha(vec3(level), color.a);
    }

    vec4 split(vec4 color, Picture picture, ivec4 frame, ivec2 at, int shift) {
        float red = in_frame(picture, frame, at - ivec2(shift, 0)).r;
        return as_light(vec3(red, in_frame(picture, frame, at + ivec2(0, shift)).g, color.b), color.a);
    }

    /* How far from a pixel the shockwave reads. */
    vec2 shockwave(vec2 place, float scale, float value) {
        vec2 outward = place - vec2(1280.0, 720.0) * scale;
        float reach = max(length(outward), 0.001);
        float u = clamp((reach / scale - 500.0 * value) / 80.0, -1.0, 1.0);
        return outward * (37.5 * scale * sin(two_pi * u / 2.0) * (1.0 - u * u) / reach);
    }

    vec4 disc(vec4 color, vec2 place, vec2 size, float radius) {
        float t = clamp((length((place / size - 0.5) * vec2(16.0 / 9.0, 1.0)) - radius) * 20.0, 0.0, 1.0);
        return color * (1.0 - t * t * (3.0 - 2.0 * t));
    }
);

/* `v3` is the object's box as a reel_rect and `v4` the frame, both from the picture's corner; `v5` is the
 * reel_effect_mode, the scale and two numbers of the mode's own. The bevel has its taps in `v3` and its light in `v6`. */
static const char glsl_effect_main[] = REEL_GLSL(
    vec4 shade(vec2 pixel, vec4 backdrop, vec4 v0, vec4 v1, vec4 v2, vec4 v3, vec4 v4, vec4 v5, vec4 v6) {
        Picture picture = picture_at(v0, v2.xy);
        ivec2 at = ivec2(floor(pixel));
        ivec4 frame = ivec4(round(v4)) + picture.box.xyxy;
        ivec4 wider = frame + ivec4(-1, -1, 1, 1); /* Its edge is transparent. */
        vec2 place = vec2(at - picture.box.xy) + 0.5 - v3.xy;
        int mode = int(v5.x + 0.5);
        vec4 color = first(picture, at);
        if (mode == 0) return bevel(color, picture, wider, at, v3, int(v5.z + 0.5), v6);
        if (mode == 1) return rays(color, place, v3.zw, round(v5.z), v5.w);
        if (mode == 2) return bright(color, v5.z);
        if (mode == 3) return as_light(color.rgb * v5.w + second(picture_at(v1, v2.zw), at).rgb * v5.z, color.a);
        if (mode == 4) return old_film(color, place, v3.zw, v5.y);
        if (mode == 5) return dots(color, place, v5.y);
        if (mode == 6) return split(color, picture, frame, at, int(v5.z + 0.5));
        if (mode == 8) return disc(color, place, v3.zw, v5.z);
        vec2 offset = shockwave(place, v5.y, v5.z);
        if (mode == 9) {
            /* For each row of the frame, the table has how many rows down to read, and how many 256ths of a pixel
             * further right. Only the reflection repeats the frame's edge. */
            int row = at.y - frame.y;
            at.y += int(look_up(v5.w, 2 * row));
            offset = vec2(float(int(look_up(v5.w, 2 * row + 1))) / 256.0, 0.0);
            if (v5.z < 0.5 || at.y < frame.y) frame = wider;
        }
        return near(picture, frame, at, offset);
    }
);

/* clang-format on */

const char *const reel_effect_code[REEL_EFFECT_PIECES] = {glsl_effect_helpers, glsl_effects, glsl_effect_main};
