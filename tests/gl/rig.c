#include "gl/rig.h"

#include <stdio.h>

#include "image/codec.h"
#include "support/check.h"

enum { SKIPPED = 77, DIFFERENCE_GAIN = 16 };

static reel_texture *make_texture(uint32_t width, uint32_t height, uint8_t *data) {
    reel_error err;
    reel_texture_desc desc = {.pixels = {.data = data, .width = width, .height = height}};
    reel_texture *texture = reel_texture_create(&desc, &err);
    CHECK_OK(texture, err);
    return texture;
}

static reel_texture *make_art(void) {
    uint8_t pixels[32][40][4];
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 40; x++) {
            bool hole = x >= 8 && x < 14 && y >= 8 && y < 16;
            uint8_t alpha = hole ? 0 : y < 22 ? 255 : (uint8_t)(x * 6);
            memcpy(pixels[y][x], (uint8_t[4]){x * 6, y * 8, (x / 5 + y / 5) % 2 ? 230 : 30, alpha}, 4);
        }
    }
    return make_texture(40, 32, pixels[0][0]);
}

static reel_texture *make_disc(void) {
    uint8_t pixels[32][32][4];
    for (int y = 0; y < 32; y++) {
        for (int x = 0; x < 32; x++) {
            double cover = fmin(fmax((15 - hypot(x - 15.5, y - 15.5)) / 2, 0), 1);
            memcpy(pixels[y][x], (uint8_t[4]){250, 60 + y * 5, 40, (uint8_t)(255 * cover)}, 4);
        }
    }
    return make_texture(32, 32, pixels[0][0]);
}

reel_texture *gl_solid_texture(uint32_t side, uint8_t red, uint8_t green, uint8_t blue) {
    uint8_t *pixels = malloc((size_t)side * side * 4);
    for (size_t i = 0; i < (size_t)side * side; i++) memcpy(pixels + 4 * i, (uint8_t[4]){red, green, blue, 255}, 4);
    reel_texture *texture = make_texture(side, side, pixels);
    free(pixels);
    return texture;
}

gl_rig gl_rig_open(reel_gl_profile profile) {
    reel_error err;
    reel_headless *headless = reel_headless_open(&(reel_headless_desc){.profile = profile}, &err);
    if (!headless) {
        printf("skipped: %s\n", err.message);
        exit(SKIPPED);
    }
    return (gl_rig){headless, reel_cpu_create(NULL, NULL), reel_draw_list_create(NULL, NULL), make_art(), make_disc()};
}

void gl_rig_close(gl_rig *rig) {
    reel_texture_destroy(rig->disc);
    reel_texture_destroy(rig->art);
    reel_draw_list_destroy(rig->list);
    reel_cpu_destroy(rig->cpu);
    reel_headless_close(rig->headless);
}

reel_quad *gl_add_quad(reel_draw_list *list, const reel_texture *texture, reel_matrix matrix, reel_blend blend,
                       const reel_color_transform *color) {
    reel_pixels size = reel_texture_pixels(texture);
    const reel_point corners[4] = {{0, 0}, {size.width, 0}, {size.width, size.height}, {0, size.height}};
    reel_quad *quad = reel_draw_quads(list, texture, blend, 0, 1);
    CHECK("a quad", quad);
    *quad = (reel_quad){.u1 = 1, .v1 = 1, .color = color ? *color : reel_color_identity()};
    for (int i = 0; i < 4; i++) quad->corners[i] = reel_matrix_apply(matrix, corners[i]);
    return quad;
}

static reel_pixels new_pixels(uint32_t width, uint32_t height) {
    return (reel_pixels){calloc((size_t)width * height, 4), width, height, (size_t)width * 4, true};
}

reel_pixels gl_backdrop(uint32_t width, uint32_t height) {
    reel_pixels pixels = new_pixels(width, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            uint8_t alpha = (uint8_t)(255 * fmin(fmax(3.4 - 4.0 * x / width, 0), 1));
            uint8_t color[4] = {y * 255 / height, (x / 8 + y / 8) % 2 ? 200 : 70, 255 - x * 255 / width, alpha};
            memcpy(pixels.data + y * pixels.stride + 4 * x, color, 4);
        }
    }
    pixels.premultiplied = false;
    reel_pixels_premultiply(&pixels);
    return pixels;
}

reel_pixels gl_copy_pixels(const reel_pixels *pixels) {
    reel_pixels copy = new_pixels(pixels->width, pixels->height);
    memcpy(copy.data, pixels->data, copy.stride * copy.height);
    return copy;
}

static test_path write_comparison(const char *folder, const char *row, const reel_pixels *gl, const reel_pixels *cpu) {
    reel_pixels all = new_pixels(3 * gl->width, gl->height);
    for (uint32_t y = 0; y < gl->height; y++) {
        const uint8_t *left = gl->data + y * gl->stride, *middle = cpu->data + y * cpu->stride;
        uint8_t *out = all.data + y * all.stride;
        memcpy(out, left, gl->stride);
        memcpy(out + gl->stride, middle, gl->stride);
        for (size_t i = 0; i < gl->stride; i++) {
            out[2 * gl->stride + i] = i % 4 == 3 ? 255 : (uint8_t)fmin(abs(left[i] - middle[i]) * DIFFERENCE_GAIN, 255);
        }
    }
    reel_pixels_unpremultiply(&all);
    test_path path;
    snprintf(path.text, sizeof path.text, "%s/gl-%s.png", folder, row);
    reel_buffer png = {0};
    if (reel_png_encode(&all, NULL, &png)) test_write_file(path.text, (reel_bytes){png.data, png.size});
    reel_buffer_free(&png);
    free(all.data);
    return path;
}

void gl_check_pixels(const char *row, const reel_pixels *gl, const reel_pixels *cpu, gl_tolerance tolerance) {
    size_t count = (size_t)gl->width * gl->height, wild = 0, sum = 0;
    int worst = 0;
    for (size_t pixel = 0; pixel < count; pixel++) {
        int most = 0;
        for (size_t i = 4 * pixel; i < 4 * pixel + 4; i++) {
            int difference = abs(gl->data[i] - cpu->data[i]);
            sum += (size_t)difference;
            if (difference > most) most = difference;
        }
        wild += most > tolerance.most;
        if (most > worst) worst = most;
    }
    double mean = (double)sum / 4 / (double)count, wild_share = (double)wild / (double)count;
    char result[200];
    snprintf(result, sizeof result, "%s: up to %d apart, %.3f on average, %.3f%% of pixels by over %d", row, worst,
             mean, 100 * wild_share, tolerance.most);
    const char *gallery = getenv("REEL_GL_PICTURES"), *build = getenv("REEL_BUILD");
    if (gallery) printf("%s: %s\n", write_comparison(gallery, row, gl, cpu).text, result);
    if (wild_share <= tolerance.wild_share && mean <= tolerance.mean) return;
    FAIL("%s; see %s", result, write_comparison(build ? build : "build", row, gl, cpu).text);
}

void gl_check_list(const char *row, gl_rig *rig, const reel_pixels *backdrop, gl_tolerance tolerance) {
    reel_error err;
    reel_pixels gl = gl_copy_pixels(backdrop), cpu = gl_copy_pixels(backdrop);
    CHECK_OK(reel_headless_draw(rig->headless, rig->list, &gl, &err), err);
    CHECK_OK(reel_cpu_draw(rig->cpu, rig->list, &cpu, &err), err);
    CHECK(row, memcmp(cpu.data, backdrop->data, cpu.stride * cpu.height) != 0);
    gl_check_pixels(row, &gl, &cpu, tolerance);
    free(gl.data);
    free(cpu.data);
}
