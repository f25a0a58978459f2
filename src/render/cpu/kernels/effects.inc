/* The stage's effects that work on every pixel. `x` and `y` are a pixel's centre, from the top left of the box. Colour
 * stays premultiplied: where a formula has a constant, alpha stands for 1. */

LANES_INLINE lanes_f lanes_abs(lanes_f value) {
    return lanes_max(value, -value);
}

/* The distance to the nearest whole number, with its sign. */
LANES_INLINE lanes_f lanes_wrap(lanes_f value) {
    lanes_f near = lanes_clamp(value, -1e6f, 1e6f);
    lanes_f half =
        lanes_choose(lanes_greater(near, lanes_splat_float(0)), lanes_splat_float(0.5f), lanes_splat_float(-0.5f));
    return near - lanes_to_float(lanes_truncate(near + half));
}

/* sin(2 pi turns), to a thousandth. */
LANES_INLINE lanes_f lanes_sine(lanes_f turns) {
    lanes_f t = lanes_wrap(turns), parabola = t * (8.0f - 16.0f * lanes_abs(t));
    return parabola * (0.775f + 0.225f * lanes_abs(parabola));
}

/* As reel_effects_hash(). */
LANES_INLINE lanes_u lanes_hash(lanes_u value) {
    value = (value ^ value >> 16) * 0x7feb352dU;
    value = (value ^ value >> 15) * 0x846ca68bU;
    return value ^ value >> 16;
}

LANES_INLINE lanes_u lanes_cell(lanes_f place) {
    return lanes_truncate(lanes_clamp(place, 0, 1e9f));
}

/* Light that spills outside the object brings its own alpha. */
LANES_INLINE lanes_u lanes_pack_light(lanes_color color) {
    color = lanes_clamp_color(color);
    color.a = lanes_max(lanes_max(color.r, color.g), lanes_max(color.b, color.a));
    return lanes_pack(color);
}

LANES_INLINE lanes_u lanes_pack_within_alpha(lanes_color color) {
    color = lanes_clamp_color(color);
    return lanes_pack(
        (lanes_color){lanes_min(color.r, color.a), lanes_min(color.g, color.a), lanes_min(color.b, color.a), color.a});
}

LANES_INLINE lanes_u lanes_effect_bevel(const reel_effects *effects, lanes_color c, lanes_u behind) {
    lanes_f rim = lanes_clamp((c.a - lanes_to_float(behind)) * (effects->bevel / 255), 0, 1) * (1.0f / 255);
    return lanes_pack_within_alpha((lanes_color){c.r + (c.a - c.r) * rim * effects->bevel_red,
                                                 c.g + (c.a - c.g) * rim * effects->bevel_green,
                                                 c.b + (c.a - c.b) * rim * effects->bevel_blue, c.a});
}

LANES_INLINE lanes_u lanes_effect_rays(const reel_effects *effects, lanes_color c, lanes_f x, float y,
                                       const uint32_t *rays) {
    lanes_u ray = lanes_cell((x * 0.8660254f + y * 0.5f) * (REEL_RAY_COUNT / 2.0f / effects->box.width));
    float fade = reel_clamp(1 - y / effects->box.height, 0, 1);
    lanes_f light = lanes_to_float(lanes_look_up(rays, ray % REEL_RAY_COUNT)) * c.a * (fade / 255);
    return lanes_pack_within_alpha((lanes_color){c.r + light, c.g + light, c.b + light, c.a});
}

LANES_INLINE lanes_u lanes_effect_bright(const reel_effects *effects, lanes_u pixels) {
    lanes_color c = lanes_unpack(pixels);
    lanes_f lightness = lanes_max(lanes_max(c.r, c.g), c.b) + lanes_min(lanes_min(c.r, c.g), c.b);
    return pixels & lanes_greater(lightness, lanes_splat_float(effects->bloom_threshold * 510));
}

LANES_INLINE lanes_u lanes_effect_bloom(const reel_effects *effects, lanes_color c, lanes_color glow) {
    float own = effects->bloom_brightness, added = effects->bloom;
    return lanes_pack_light(
        (lanes_color){c.r * own + glow.r * added, c.g * own + glow.g * added, c.b * own + glow.b * added, c.a});
}

/* The factor that the vignette and the one scratch give a pixel's light. */
LANES_INLINE lanes_f lanes_film_wear(const reel_effects *effects, lanes_f x, float y) {
    lanes_f across = x * (1 / effects->box.width);
    float down = y / effects->box.height, up = (down - 0.5f) * (9.0f / 16);
    lanes_f vignette = lanes_clamp((0.7f - lanes_sqrt((across - 0.5f) * (across - 0.5f) + up * up)) * (1 / 0.3f), 0, 1);
    float reach = down < 0.364f ? 0.5f + 0.375f * effects->pixel_scale : 0;
    return vignette * (1.0f + 0.6f * lanes_clamp(reach - lanes_abs(x - effects->box.width / 6), 0, 1));
}

/* WebGAL never changes the filter's seed, so its grain is the same everywhere: it only darkens. */
LANES_INLINE lanes_u lanes_effect_old_film(const reel_effects *effects, lanes_color c, lanes_f x, float y) {
    /* Sepia (112, 66, 20) is overlaid on the grey, and 30% of that is taken. */
    lanes_f grey = (c.r + c.g + c.b) * (1.0f / 3), above = lanes_clamp(grey - 127.5f, 0, 255);
    lanes_f wear = lanes_film_wear(effects, x, y);
    lanes_f plain = (0.7f * grey + 0.6f * above) * wear - 0.15f * c.a, tinted = 0.6f * (grey - 2.0f * above) * wear;
    return lanes_pack_within_alpha((lanes_color){plain + tinted * (112.0f / 255), plain + tinted * (66.0f / 255),
                                                 plain + tinted * (20.0f / 255), c.a});
}

LANES_INLINE lanes_u lanes_effect_dots(const reel_effects *effects, lanes_color c, lanes_f x, float y) {
    /* Dots that are too fine for the target would turn into moire. */
    float turns = 0.15915494f / (effects->pixel_scale > 0.75f ? effects->pixel_scale : 0.75f);
    const float cos_5 = 0.28366219f, sin_5 = -0.95892427f;
    lanes_f pattern = lanes_sine((x * cos_5 - y * sin_5) * turns) * lanes_sine((x * sin_5 + y * cos_5) * turns);
    lanes_f level = (c.r + c.g + c.b) * (10.0f / 3) + (4.0f * pattern - 5.0f) * c.a;
    return lanes_pack_within_alpha((lanes_color){level, level, level, c.a});
}

LANES_INLINE lanes_u lanes_effect_disc(const reel_effects *effects, lanes_u pixels, lanes_f x, float y) {
    lanes_f across = (x * (1 / effects->box.width) - 0.5f) * (16.0f / 9);
    float down = y / effects->box.height - 0.5f;
    lanes_f t = lanes_clamp((lanes_sqrt(across * across + down * down) - effects->radius_alpha) * 20.0f, 0, 1);
    return lanes_scale(pixels, lanes_round(255.0f - 255.0f * t * t * (3.0f - 2.0f * t)));
}

/* Rounds to a 256th of a pixel. Adding a pixel's position is then exact, so the result does not depend on the band. */
LANES_INLINE lanes_f lanes_snap(lanes_f distance) {
    return lanes_to_float(lanes_truncate(distance * 256.0f)) * (1.0f / 256);
}

LANES_LOOP void lanes_effect_shockwave(const reel_effect_row *row) {
    const reel_effects effects = *row->effects;
    const reel_surface copy = *(const reel_surface *)row->first;
    reel_quad_walk walk = {.texels = copy.pixels, .stride = copy.stride};
    walk.u = walk.v = (reel_quad_axis){.start = -1e9f, .end = 1e9f, .pixels_per_unit = 1, .max_coverage = 1};
    walk.u.size = (float)reel_box_width(copy.box);
    walk.v.size = (float)reel_box_height(copy.box);
    const float scale = effects.pixel_scale, dy = (float)row->y + 0.5f - effects.box.y - 720 * scale;
    for (int32_t i = 0; i < row->count; i += LANES) {
        lanes_f dx = lanes_count_up() + ((float)(row->x + i) + 0.5f) - (effects.box.x + 1280 * scale);
        lanes_f distance = lanes_max(lanes_sqrt(dx * dx + dy * dy), lanes_splat_float(1e-3f));
        lanes_f u = lanes_clamp((distance * (1 / scale) - 500 * effects.shockwave) * (1.0f / 80), -1, 1);
        if (!lanes_any(lanes_greater(lanes_splat_float(1), u * u))) continue;
        lanes_f outward = 37.5f * scale * lanes_sine(u * 0.5f) * (1.0f - u * u) / distance;
        lanes_f x = lanes_count_up() + ((float)(row->x + i - copy.box.x0) + 0.5f) + lanes_snap(dx * outward);
        lanes_f y = (float)(row->y - copy.box.y0) + 0.5f + lanes_snap(dy * outward);
        lanes_u pixels;
        if (!lanes_sample_bilinear(&walk, x, y, &pixels)) pixels = lanes_splat(0);
        lanes_store(row->pixels + i, pixels, row->count - i);
    }
}

/* `pass` is a constant wherever this is used. */
LANES_INLINE void lanes_effect_row(reel_effect_pass pass, const reel_effect_row *shared) {
    const reel_effect_row row = *shared;
    const reel_effects effects = *row.effects;
    const uint32_t *first = pass == REEL_PASS_BEVEL ? NULL : row.first, *second = row.second;
    const bool can_fill_gaps = pass == REEL_PASS_BRIGHT || pass == REEL_PASS_BLOOM || pass == REEL_PASS_SPLIT;
    const float y = (float)row.y + 0.5f - effects.box.y;
    for (int32_t i = 0; i < row.count; i += LANES) {
        int32_t left = row.count - i;
        lanes_u pixels = lanes_load(row.pixels + i, left);
        if (!can_fill_gaps && !lanes_any(pixels)) continue;
        lanes_f x = lanes_count_up() + ((float)(row.x + i) + 0.5f) - effects.box.x;
        lanes_color color = lanes_unpack(pixels);
        switch (pass) {
        case REEL_PASS_BEVEL:
            pixels = lanes_effect_bevel(&effects, color, lanes_load_bytes((const uint8_t *)row.first + i));
            break;
        case REEL_PASS_RAYS: pixels = lanes_effect_rays(&effects, color, x, y, first); break;
        case REEL_PASS_BRIGHT: pixels = lanes_effect_bright(&effects, lanes_load(first + i, left)); break;
        case REEL_PASS_BLOOM:
            pixels = lanes_effect_bloom(&effects, color, lanes_unpack(lanes_load(first + i, left)));
            break;
        case REEL_PASS_OLD_FILM: pixels = lanes_effect_old_film(&effects, color, x, y); break;
        case REEL_PASS_DOTS: pixels = lanes_effect_dots(&effects, color, x, y); break;
        case REEL_PASS_DISC: pixels = lanes_effect_disc(&effects, pixels, x, y); break;
        default:
            color.r = lanes_unpack(lanes_load(first + i, left)).r;
            color.g = lanes_unpack(lanes_load(second + i, left)).g;
            pixels = lanes_pack_light(color);
        }
        lanes_store(row.pixels + i, pixels, left);
    }
}

LANES_LOOP void kernel_effect(reel_effect_pass pass, const reel_effect_row *row) {
    switch (pass) {
    case REEL_PASS_BEVEL: lanes_effect_row(REEL_PASS_BEVEL, row); break;
    case REEL_PASS_RAYS: lanes_effect_row(REEL_PASS_RAYS, row); break;
    case REEL_PASS_BRIGHT: lanes_effect_row(REEL_PASS_BRIGHT, row); break;
    case REEL_PASS_BLOOM: lanes_effect_row(REEL_PASS_BLOOM, row); break;
    case REEL_PASS_OLD_FILM: lanes_effect_row(REEL_PASS_OLD_FILM, row); break;
    case REEL_PASS_DOTS: lanes_effect_row(REEL_PASS_DOTS, row); break;
    case REEL_PASS_SPLIT: lanes_effect_row(REEL_PASS_SPLIT, row); break;
    case REEL_PASS_SHOCKWAVE: lanes_effect_shockwave(row); break;
    case REEL_PASS_DISC: lanes_effect_row(REEL_PASS_DISC, row); break;
    }
}
