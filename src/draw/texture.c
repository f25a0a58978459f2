/* Creates textures, and converts pixels between straight and premultiplied alpha. */
#include "draw/texture.h"

#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "draw/empty_space.h"

static size_t texture_stride(const reel_pixels *pixels) {
    return pixels->stride ? pixels->stride : (size_t)pixels->width * 4;
}

/* Two channels to a multiplication, in a loop that compilers vectorise. */
static void texture_premultiply_row(uint8_t *row, size_t width) {
    for (size_t x = 0; x < width; x++) {
        uint32_t pixel;
        memcpy(&pixel, row + 4 * x, 4);
        uint32_t alpha = pixel >> 24;
        uint32_t red_blue = (pixel & 0x00ff00ff) * alpha + 0x00800080, green = (pixel & 0xff00) * alpha + 0x8000;
        red_blue = (red_blue + (red_blue >> 8 & 0x00ff00ff)) >> 8 & 0x00ff00ff;
        green = (green + (green >> 8 & 0xff00)) >> 8 & 0xff00;
        pixel = red_blue | green | alpha << 24;
        memcpy(row + 4 * x, &pixel, 4);
    }
}

void reel_pixels_premultiply(reel_pixels *pixels) {
    if (pixels->premultiplied) return;
    pixels->premultiplied = true;
    for (uint32_t y = 0; pixels->data && y < pixels->height; y++) {
        uint8_t *pixel = pixels->data + y * texture_stride(pixels);
        texture_premultiply_row(pixel, pixels->width);
    }
}

void reel_pixels_unpremultiply(reel_pixels *pixels) {
    if (!pixels->premultiplied) return;
    pixels->premultiplied = false;
    for (uint32_t y = 0; pixels->data && y < pixels->height; y++) {
        uint8_t *pixel = pixels->data + y * texture_stride(pixels);
        for (uint32_t x = 0; x < pixels->width; x++, pixel += 4) {
            unsigned alpha = pixel[3];
            if (alpha == 0 || alpha == 255) continue;
            for (int i = 0; i < 3; i++) {
                pixel[i] = pixel[i] >= alpha ? 255 : (uint8_t)((pixel[i] * 255u + alpha / 2) / alpha);
            }
        }
    }
}

reel_texture *reel_texture_create(const reel_texture_desc *desc, reel_error *err) {
    const char *name = desc && desc->name ? desc->name : "";
    if (!desc || desc->pixels.width == 0 || desc->pixels.height == 0) {
        reel_set_error(err, REEL_BAD_VALUE, "texture \"%s\" has no size", name);
        return NULL;
    }
    if (desc->pixels.width > REEL_MAX_TEXTURE_SIDE || desc->pixels.height > REEL_MAX_TEXTURE_SIDE) {
        reel_set_error(err, REEL_OVER_LIMIT, "texture \"%s\" is %ux%u, over the limit of %d a side", name,
                       (unsigned)desc->pixels.width, (unsigned)desc->pixels.height, REEL_MAX_TEXTURE_SIDE);
        return NULL;
    }
    reel_texture *texture = reel_allocate(&desc->allocator, 1, sizeof *texture);
    if (texture) {
        texture->allocator = desc->allocator;
        texture->name = reel_copy_string(&desc->allocator, name);
        texture->pixels = (reel_pixels){.width = desc->pixels.width, .height = desc->pixels.height};
        texture->pixels.stride = texture_stride(&texture->pixels);
        texture->pixels.premultiplied = true;
    }
    bool ok = (texture && texture->name) || reel_fail_memory(err, NULL);
    if (ok && (!desc->pixels.data || reel_texture_set_pixels(texture, &desc->pixels, err))) return texture;
    reel_texture_destroy(texture);
    return NULL;
}

void reel_texture_destroy(reel_texture *texture) {
    if (!texture) return;
    reel_allocator allocator = texture->allocator;
    reel_free(&allocator, texture->pixels.data);
    reel_free(&allocator, texture->name);
    reel_free(&allocator, texture);
}

bool reel_texture_set_pixels(reel_texture *texture, const reel_pixels *pixels, reel_error *err) {
    reel_pixels *own = &texture->pixels;
    if (!pixels->data || pixels->width != own->width || pixels->height != own->height) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: the image is %ux%u, but should be %ux%u", texture->name,
                         (unsigned)pixels->width, (unsigned)pixels->height, (unsigned)own->width,
                         (unsigned)own->height);
    }
    if (texture_stride(pixels) < own->stride) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: a stride of %zu bytes is too short for %u pixels", texture->name,
                         pixels->stride, (unsigned)pixels->width);
    }
    size_t texels = (size_t)own->width * own->height, spare = own->width + REEL_TEXTURE_SPARE_TEXELS;
    size_t blocks = (size_t)reel_empty_space_blocks(own->width) * reel_empty_space_blocks(own->height);
    if (!own->data) own->data = reel_resize(&texture->allocator, NULL, texels + spare + blocks / 4 + 1, 4);
    if (!own->data) return reel_fail_memory(err, texture->name);
    memset(own->data + texels * 4, 0, spare * 4);
    for (uint32_t y = 0; y < own->height; y++) {
        memmove(own->data + y * own->stride, pixels->data + y * texture_stride(pixels), own->stride);
    }
    own->premultiplied = pixels->premultiplied;
    reel_pixels_premultiply(own);
    texture->empty_space = own->data + (texels + spare) * 4;
    reel_empty_space_measure(texture->empty_space, own);
    texture->content_hash = reel_hash(own->data, own->height * own->stride, own->width) | 1;
    return true;
}

reel_pixels reel_texture_pixels(const reel_texture *texture) {
    return texture->pixels;
}

const char *reel_texture_name(const reel_texture *texture) {
    return texture->name;
}

void reel_texture_set_user(reel_texture *texture, void *user) {
    texture->user = user;
}

void *reel_texture_user(const reel_texture *texture) {
    return texture->user;
}
