/* A host that draws the quads itself, with SDL_RenderGeometry. It flattens the list, so it shows no masks or filters;
 * `reel convert --bake` puts those that do not change into the images.
 *
 * usage: sdl-geometry BUNDLE_FOLDER [ANIMATION [SCREENSHOT.bmp [FRAME]]] */
#include <SDL.h>
#include <reel/image.h>
#include <reel/reel.h>
#include <stdio.h>

enum { WIDTH = 480, HEIGHT = 360 };

/* SDL's vertices can only multiply a texture's colour. To add to it, a white copy of the page is drawn as well. */
typedef struct page_textures {
    SDL_Texture *art, *silhouette;
} page_textures;

static SDL_Texture *create_texture(SDL_Renderer *renderer, const reel_pixels *pixels) {
    SDL_Texture *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                             (int)pixels->width, (int)pixels->height);
    if (!texture) return NULL;
    SDL_UpdateTexture(texture, NULL, pixels->data, (int)pixels->stride);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    return texture;
}

/* The movie is loaded without pixels: the pages go from their files straight to SDL, as an engine's own would. */
static bool load_page(SDL_Renderer *renderer, const char *folder, reel_texture *page, page_textures *textures,
                      reel_error *err) {
    char path[1024];
    SDL_snprintf(path, sizeof path, "%s/%s", folder, reel_texture_name(page));
    size_t size = 0;
    void *file = SDL_LoadFile(path, &size);
    if (!file) {
        SDL_snprintf(err->message, sizeof err->message, "cannot read %s", path);
        return false;
    }
    reel_decoder decoder = reel_image_decoder();
    reel_pixels pixels;
    bool decoded = decoder.decode(decoder.user, path, (reel_bytes){file, size}, 0, &pixels, err);
    SDL_free(file);
    if (!decoded) return false;
    textures->art = create_texture(renderer, &pixels);
    for (size_t y = 0; y < pixels.height; y++) {
        for (size_t x = 0; x < pixels.width; x++) SDL_memset(pixels.data + y * pixels.stride + 4 * x, 255, 3);
    }
    textures->silhouette = create_texture(renderer, &pixels);
    decoder.release(decoder.user, &pixels);
    reel_texture_set_user(page, textures);
    if (textures->art && textures->silhouette) return true;
    SDL_GetErrorMsg(err->message, sizeof err->message);
    return false;
}

static SDL_BlendMode nearest_blend_mode(reel_blend blend) {
    if (blend == REEL_BLEND_ADD || blend == REEL_BLEND_SCREEN || blend == REEL_BLEND_LIGHTEN) return SDL_BLENDMODE_ADD;
    return SDL_BLENDMODE_BLEND;
}

static Uint8 to_byte(float value) {
    return (Uint8)(SDL_clamp(value, 0.0f, 1.0f) * 255 + 0.5f);
}

/* Draws the quad times the part of `sign * rgb + offset` that lies between 0 and 1. SDL joins calls that are alike. */
static void draw_layer(SDL_Renderer *renderer, const reel_quad *quad, SDL_Texture *texture, SDL_BlendMode mode,
                       const float *rgb, float sign, float offset) {
    SDL_Color color = {to_byte(sign * rgb[0] + offset), to_byte(sign * rgb[1] + offset),
                       to_byte(sign * rgb[2] + offset), to_byte(quad->color.multiply[3] + quad->color.add[3])};
    if (mode != SDL_BLENDMODE_BLEND && color.r == 0 && color.g == 0 && color.b == 0) return;
    if (SDL_SetTextureBlendMode(texture, mode) != 0) return; /* SDL's software renderer cannot subtract. */
    SDL_FPoint uv[4] = {{quad->u0, quad->v0}, {quad->u1, quad->v0}, {quad->u1, quad->v1}, {quad->u0, quad->v1}};
    SDL_Vertex vertices[4];
    for (int i = 0; i < 4; i++) vertices[i] = (SDL_Vertex){{quad->corners[i].x, quad->corners[i].y}, color, uv[i]};
    SDL_RenderGeometry(renderer, texture, vertices, 4, (const int[]){0, 1, 2, 0, 2, 3}, 6);
}

/* A quad's colour is texel * multiply + add. Most quads need only the first layer, and the others draw nothing. */
static void draw_quad(SDL_Renderer *renderer, const reel_batch *batch, const reel_quad *quad) {
    const page_textures *page = reel_texture_user(batch->texture);
    const float *multiply = quad->color.multiply, *add = quad->color.add;
    SDL_BlendMode subtract =
        SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_SRC_ALPHA, SDL_BLENDFACTOR_ONE, SDL_BLENDOPERATION_REV_SUBTRACT,
                                   SDL_BLENDFACTOR_ZERO, SDL_BLENDFACTOR_ONE, SDL_BLENDOPERATION_REV_SUBTRACT);
    draw_layer(renderer, quad, page->art, nearest_blend_mode(batch->blend), multiply, 1, 0);
    draw_layer(renderer, quad, page->art, SDL_BLENDMODE_ADD, multiply, 1, -1);
    draw_layer(renderer, quad, page->silhouette, SDL_BLENDMODE_ADD, add, 1, 0);
    draw_layer(renderer, quad, page->art, subtract, multiply, -1, 0);
    draw_layer(renderer, quad, page->silhouette, subtract, add, -1, 0);
}

static void draw_frame(SDL_Renderer *renderer, const reel_player *player, reel_draw_list *list) {
    reel_draw_list_begin(list, &(reel_view){.visible = {0, 0, WIDTH, HEIGHT}});
    reel_player_draw(player, list);
    reel_draw_list_flatten(list);
    SDL_SetRenderDrawColor(renderer, 0x66, 0x70, 0x7a, 255);
    SDL_RenderClear(renderer);
    reel_draw_data data = reel_draw_list_data(list);
    for (const reel_batch *batch = data.batches; batch < data.batches + data.batch_count; batch++) {
        for (uint32_t i = 0; i < batch->quad_count; i++) draw_quad(renderer, batch, &data.quads[batch->first_quad + i]);
    }
}

static bool save_screenshot(SDL_Renderer *renderer, const char *path, reel_error *err) {
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 24, SDL_PIXELFORMAT_RGB24);
    bool ok = shot && SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGB24, shot->pixels, shot->pitch) == 0 &&
              SDL_SaveBMP(shot, path) == 0;
    if (!ok) SDL_GetErrorMsg(err->message, sizeof err->message);
    SDL_FreeSurface(shot);
    return ok;
}

static bool play(SDL_Renderer *renderer, reel_player *player, const char *screenshot, reel_error *err) {
    reel_draw_list *list = reel_draw_list_create(NULL, err);
    if (!list) return false;
    reel_rect bounds = reel_player_animation_bounds(player);
    float shrink = SDL_max(bounds.width / WIDTH, bounds.height / HEIGHT), scale = 1 / SDL_max(shrink, 1);
    float x = (WIDTH - bounds.width * scale) / 2 - bounds.x * scale;
    float y = (HEIGHT - bounds.height * scale) / 2 - bounds.y * scale;
    reel_player_set_transform(player, reel_matrix_at(SDL_floorf(x), SDL_floorf(y), scale));
    draw_frame(renderer, player, list);
    for (Uint64 before = SDL_GetTicks64(); !screenshot && !SDL_QuitRequested();) {
        SDL_RenderPresent(renderer);
        Uint64 now = SDL_GetTicks64();
        reel_player_update(player, (double)(now - before));
        before = now;
        draw_frame(renderer, player, list);
    }
    reel_draw_list_destroy(list);
    return !screenshot || save_screenshot(renderer, screenshot, err);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: sdl-geometry BUNDLE_FOLDER [ANIMATION [SCREENSHOT.bmp [FRAME]]]\n");
        return 2;
    }
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &window, &renderer) != 0) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    reel_error err = {.message = "out of memory"};
    reel_movie *movie = reel_movie_load(argv[1], NULL, &err);
    page_textures *pages = movie ? SDL_calloc(reel_movie_page_count(movie) + 1, sizeof *pages) : NULL;
    bool ok = pages != NULL;
    for (uint32_t i = 0; ok && i < reel_movie_page_count(movie); i++) {
        ok = load_page(renderer, argv[1], reel_movie_page(movie, i), &pages[i], &err);
    }
    reel_player_desc desc = {.animation = argc > 2 ? argv[2] : NULL, .smooth = true};
    reel_player *player = ok ? reel_player_create(movie, &desc, &err) : NULL;
    if (player && argc > 4) reel_player_seek_frame(player, (uint32_t)SDL_atoi(argv[4]));
    ok = player && play(renderer, player, argc > 3 ? argv[3] : NULL, &err);
    if (!ok) fprintf(stderr, "%s\n", err.message);

    reel_player_destroy(player);
    reel_movie_destroy(movie);
    SDL_free(pages);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return !ok;
}
