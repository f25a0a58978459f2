/* The GPU's copies of textures. They are found by content, so a texture may be destroyed or refilled at any time. */
#include <string.h>

#include "draw/texture.h"
#include "render/gl/renderer.h"

/* Equal pixels with other mipmaps are another page. */
static uint64_t page_key(const reel_texture *texture) {
    return texture->content_hash + 2 * (uint64_t)texture->mip_levels;
}

/* Where the page with this hash is, or would go. */
static uint32_t find_page(const reel_gl_renderer *renderer, uint64_t content_hash, bool *found) {
    uint32_t low = 0, high = renderer->pages.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (renderer->pages.items[middle].content_hash < content_hash) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *found = low < renderer->pages.count && renderer->pages.items[low].content_hash == content_hash;
    return low;
}

static bool upload_page(reel_gl_frame *frame, const reel_texture *texture, uint32_t index) {
    reel_gl_renderer *renderer = frame->renderer;
    const reel_pixels *pixels = &texture->pixels;
    uint32_t largest = (uint32_t)frame->gl->max_texture_size;
    if (pixels->width > largest || pixels->height > largest) {
        return reel_fail(frame->err, REEL_OVER_LIMIT,
                         "%s: %u x %u is larger than this GPU's limit of %u a side; convert with a smaller --page-size",
                         texture->name[0] ? texture->name : "a texture", pixels->width, pixels->height, largest);
    }
    if (!REEL_RESERVE(&renderer->desc.allocator, &renderer->pages, 1)) return reel_fail_memory(frame->err, NULL);

    reel_gl_page *page = &renderer->pages.items[index];
    memmove(page + 1, page, (renderer->pages.count++ - index) * sizeof *page);
    *page = (reel_gl_page){
        .content_hash = page_key(texture),
        .bytes = (size_t)pixels->width * pixels->height * 4,
        .name = reel_gl_fill_texture(&frame->state, 0, &reel_gl_rgba8, pixels->width, pixels->height, pixels->data),
    };
    if (texture->mip_levels > 0) {
        frame->gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, (GLint)texture->mip_levels);
        frame->gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
        frame->gl->GenerateMipmap(GL_TEXTURE_2D);
        page->bytes += page->bytes / 3;
    }
    renderer->stats.texture_bytes += page->bytes;
    renderer->stats.uploads++;
    return true;
}

GLuint reel_gl_page_name(reel_gl_frame *frame, const reel_texture *texture) {
    if (frame->failed || !texture || !texture->pixels.data) return 0;
    bool found;
    uint32_t index = find_page(frame->renderer, page_key(texture), &found);
    frame->failed = !found && !upload_page(frame, texture, index);
    if (frame->failed) return 0;
    reel_gl_page *page = &frame->renderer->pages.items[index];
    page->last_frame = frame->renderer->frame_number;
    return page->name;
}

static void delete_page(reel_gl_frame *frame, uint32_t index) {
    reel_gl_renderer *renderer = frame->renderer;
    reel_gl_page *page = &renderer->pages.items[index];
    reel_gl_delete_texture(&frame->state, page->name);
    renderer->stats.texture_bytes -= page->bytes;
    memmove(page, page + 1, (--renderer->pages.count - index) * sizeof *page);
}

void reel_gl_page_delete(reel_gl_frame *frame, const reel_texture *texture) {
    bool found = false;
    uint32_t index = texture ? find_page(frame->renderer, page_key(texture), &found) : 0;
    if (found) delete_page(frame, index);
}

void reel_gl_pages_trim(reel_gl_frame *frame) {
    const reel_gl_renderer *renderer = frame->renderer;
    while (renderer->stats.texture_bytes > renderer->desc.texture_budget) {
        const reel_gl_page *pages = renderer->pages.items;
        uint32_t oldest = 0;
        for (uint32_t i = 1; i < renderer->pages.count; i++) {
            if (pages[i].last_frame < pages[oldest].last_frame) oldest = i;
        }
        if (pages[oldest].last_frame == renderer->frame_number) return;
        delete_page(frame, oldest);
    }
}
