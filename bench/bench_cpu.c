/* The CPU renderer: quads beside pixman, whole frames with filters, and the stage's effects. */
#include <pixman.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "draw/box.h"
#include "draw/draw_list.h"
#include "keyframes/effects.h"
#include "reel/convert.h"
#include "reel/cpu.h"
#include "reel/player.h"
#include "reel/threads.h"
#include "support/support.h"

enum { WIDTH = 970, HEIGHT = 570, SAMPLED_FRAMES = 8, STAGE_WIDTH = 2560, STAGE_HEIGHT = 1440 };

static reel_error err;

static reel_movie *convert(const test_path *path, reel_convert_desc desc) {
    size_t size = 0;
    char *swf = test_read_file(path->text, &size);
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, &desc, &err);
    bench_require(conversion != NULL, &err);
    reel_movie *movie = reel_conversion_movie(conversion, &err);
    bench_require(movie != NULL, &err);
    reel_conversion_destroy(conversion);
    free(swf);
    return movie;
}

static reel_pixels make_target(uint32_t width, uint32_t height) {
    reel_pixels target = {calloc((size_t)width * height, 4), width, height, (size_t)width * 4, true};
    bench_require(target.data != NULL, NULL);
    return target;
}

static void clear(const reel_pixels *target) {
    memset(target->data, 0, target->stride * target->height);
}

typedef struct pixman_quad {
    pixman_image_t *image;
    reel_box box;
} pixman_quad;

/* The quads of one frame, without their marks, blend modes and colours, which pixman has no like of. */
typedef struct plain_frame {
    reel_cpu_renderer *renderer;
    reel_draw_list *list;
    REEL_ARRAY(pixman_quad) quads;
    reel_pixels ours, theirs;
    pixman_image_t *their_image;
} plain_frame;

/* pixman is given its images and matrices ready made, and is spared our smoother minification. */
static bool add_pixman_quad(plain_frame *frame, const reel_quad *quad, reel_pixels page) {
    int x = (int)lroundf(quad->u0 * (float)page.width), width = (int)lroundf(quad->u1 * (float)page.width) - x;
    int y = (int)lroundf(quad->v0 * (float)page.height), height = (int)lroundf(quad->v1 * (float)page.height) - y;
    if (width <= 0 || height <= 0) return false;
    const reel_point *at = quad->corners;
    reel_matrix m = {(at[1].x - at[0].x) / (float)width,
                     (at[1].y - at[0].y) / (float)width,
                     (at[3].x - at[0].x) / (float)height,
                     (at[3].y - at[0].y) / (float)height,
                     at[0].x,
                     at[0].y};
    reel_box box = reel_box_around(reel_rect_transform((reel_rect){0, 0, (float)width, (float)height}, m));
    box = reel_box_intersect(box, (reel_box){0, 0, WIDTH, HEIGHT});
    m.tx -= (float)box.x0;
    m.ty -= (float)box.y0;
    if (reel_box_is_empty(box) || !reel_matrix_invert(m, &m)) return false;
    void *texels = page.data + (size_t)y * page.stride + (size_t)x * 4;
    pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, texels, (int)page.stride);
    pixman_transform_t transform;
    pixman_transform_from_pixman_f_transform(
        &transform, &(struct pixman_f_transform){{{m.a, m.c, m.tx}, {m.b, m.d, m.ty}, {0, 0, 1}}});
    bench_require(image && pixman_image_set_transform(image, &transform) &&
                      pixman_image_set_filter(image, PIXMAN_FILTER_BILINEAR, NULL, 0) &&
                      REEL_PUSH(NULL, &frame->quads, (pixman_quad){image, box}),
                  NULL);
    return true;
}

static void flatten(plain_frame *frame, const reel_draw_data *data) {
    reel_draw_list_begin(frame->list, NULL);
    for (const reel_batch *batch = data->batches; batch < data->batches + data->batch_count; batch++) {
        for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
            if (!add_pixman_quad(frame, &data->quads[i], reel_texture_pixels(batch->texture))) continue;
            reel_quad *quad = reel_draw_quads(frame->list, batch->texture, REEL_BLEND_NORMAL, 0, 1);
            bench_require(quad != NULL, NULL);
            *quad = data->quads[i];
            quad->color = reel_color_identity();
        }
    }
}

static void draw_with_reel(void *context) {
    const plain_frame *frame = context;
    bench_require(reel_cpu_draw(frame->renderer, frame->list, &frame->ours, &err), &err);
}

static void draw_with_pixman(void *context) {
    const plain_frame *frame = context;
    for (const pixman_quad *quad = frame->quads.items; quad < frame->quads.items + frame->quads.count; quad++) {
        pixman_image_composite32(PIXMAN_OP_OVER, quad->image, NULL, frame->their_image, 0, 0, 0, 0, quad->box.x0,
                                 quad->box.y0, reel_box_width(quad->box), reel_box_height(quad->box));
    }
}

/* A ratio means nothing unless both have drawn the same thing. */
static void require_like_pictures(plain_frame *frame) {
    clear(&frame->ours);
    clear(&frame->theirs);
    draw_with_reel(frame);
    draw_with_pixman(frame);
    uint64_t difference = 0, ink = 0;
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * 4; i++) {
        difference += (uint64_t)abs(frame->ours.data[i] - frame->theirs.data[i]);
        ink += frame->theirs.data[i];
    }
    bench_require(difference * 10 <= ink, &(reel_error){.message = "reel's picture is not like pixman's"});
}

static void compare_with_pixman(const char *name, const test_path *path) {
    reel_movie *movie = convert(path, (reel_convert_desc){0});
    reel_player *player = reel_player_create(movie, NULL, &err);
    reel_draw_list *list = reel_draw_list_create(NULL, &err);
    plain_frame frame = {.renderer = reel_cpu_create(NULL, &err),
                         .list = reel_draw_list_create(NULL, &err),
                         .ours = make_target(WIDTH, HEIGHT),
                         .theirs = make_target(WIDTH, HEIGHT)};
    frame.their_image = pixman_image_create_bits(PIXMAN_a8r8g8b8, WIDTH, HEIGHT, (void *)frame.theirs.data, WIDTH * 4);
    bench_require(player && list && frame.renderer && frame.list && frame.their_image, &err);
    double ours = 0, theirs = 0, quads = 0;
    for (uint32_t i = 0; i < SAMPLED_FRAMES; i++) {
        bench_require(reel_player_play_index(player, i % reel_movie_animation_count(movie), &err), &err);
        reel_player_seek(player, reel_player_length(player) * i / SAMPLED_FRAMES);
        reel_rect bounds = reel_player_bounds(player);
        reel_matrix centred =
            reel_matrix_at((WIDTH - bounds.width) / 2 - bounds.x, (HEIGHT - bounds.height) / 2 - bounds.y, 1);
        reel_draw_list_begin(list, &(reel_view){.camera = &centred});
        bench_require(reel_player_draw(player, list), NULL);
        reel_draw_data data = reel_draw_list_data(list);
        flatten(&frame, &data);
        require_like_pictures(&frame);
        bench_work work[] = {{draw_with_reel, &frame, 0}, {draw_with_pixman, &frame, 0}};
        bench_compare(work, 2, 0.05);
        ours += work[0].seconds;
        theirs += work[1].seconds;
        quads += frame.quads.count;
        while (frame.quads.count > 0) pixman_image_unref(frame.quads.items[--frame.quads.count].image);
    }
    bench_row("Draw a frame's quads, one thread", name, "%.3f ms for %.0f quads (%s); pixman %.3f ms: %.1fx",
              ours * 1e3 / SAMPLED_FRAMES, quads / SAMPLED_FRAMES, reel_cpu_last_stats(frame.renderer).instruction_set,
              theirs * 1e3 / SAMPLED_FRAMES, theirs / ours);
    pixman_image_unref(frame.their_image);
    REEL_ARRAY_FREE(NULL, &frame.quads);
    free(frame.ours.data);
    free(frame.theirs.data);
    reel_draw_list_destroy(frame.list);
    reel_cpu_destroy(frame.renderer);
    reel_draw_list_destroy(list);
    reel_player_destroy(player);
    reel_movie_destroy(movie);
}

/* Clearing, posing and drawing frames in turn. */
typedef struct playback {
    reel_cpu_desc desc;
    reel_cpu_renderer *renderer; /* NULL for a new one on each run, whose cache starts empty. */
    reel_player *player;
    reel_draw_list *list;
    reel_pixels target;
    uint32_t frames, filtered, cached;
} playback;

static void play(void *context) {
    playback *run = context;
    reel_cpu_renderer *renderer = run->renderer ? run->renderer : reel_cpu_create(&run->desc, &err);
    bench_require(renderer != NULL, &err);
    run->filtered = run->cached = 0;
    for (uint32_t frame = 0; frame < run->frames; frame++) {
        clear(&run->target);
        reel_player_seek_frame(run->player, frame);
        reel_draw_list_begin(run->list, &(reel_view){.visible = {0, 0, WIDTH, HEIGHT}});
        bench_require(reel_player_draw(run->player, run->list), NULL);
        bench_require(reel_cpu_draw(renderer, run->list, &run->target, &err), &err);
        run->filtered += reel_cpu_last_stats(renderer).filtered_groups;
        run->cached += reel_cpu_last_stats(renderer).cached_groups;
    }
    if (!run->renderer) reel_cpu_destroy(renderer);
}

static void time_whole_frames(const char *name, const test_path *path, reel_jobs jobs) {
    reel_movie *movie = convert(path, (reel_convert_desc){.whole_movie = true, .no_scripts = true});
    playback common = {.player = reel_player_create(movie, &(reel_player_desc){.root = REEL_ROOT_KEEP}, &err),
                       .list = reel_draw_list_create(NULL, &err),
                       .target = make_target(WIDTH, HEIGHT),
                       .frames = reel_movie_animation(movie, 0).frame_count};
    bench_require(common.player && common.list, &err);
    static const char *const titles[] = {"Whole frames at 970x570, no cache", "The same, cache starting empty",
                                         "The same, its first 24 frames looping", "The same, no cache, all cores"};
    playback runs[] = {common, common, common, common};
    runs[0].desc.no_cache = true;
    runs[2].renderer = reel_cpu_create(NULL, &err);
    runs[2].frames = 24;
    runs[3].desc = (reel_cpu_desc){.jobs = jobs, .no_cache = true};
    bench_work work[REEL_COUNT(runs)];
    for (size_t i = 0; i < REEL_COUNT(runs); i++) work[i] = (bench_work){play, &runs[i], 0};
    bench_compare(work, REEL_COUNT(work), 1);
    for (size_t i = 0; i < REEL_COUNT(runs); i++) {
        double seconds = work[i].seconds / runs[i].frames;
        bench_row(titles[i], name, "%.2f ms a frame, with %.1f groups filtered and %.1f cached", seconds * 1e3,
                  (double)runs[i].filtered / runs[i].frames, (double)runs[i].cached / runs[i].frames);
    }
    reel_cpu_destroy(runs[2].renderer);
    free(common.target.data);
    reel_draw_list_destroy(common.list);
    reel_player_destroy(common.player);
    reel_movie_destroy(movie);
}

static void time_stage_effects(void) {
    reel_pixels picture = make_target(1920, 1080);
    test_random random = {1};
    for (size_t i = 0; i < picture.stride * picture.height; i++)
        picture.data[i] = i % 4 == 3 ? 255 : (uint8_t)test_random_next(&random);
    reel_texture *background = reel_texture_create(&(reel_texture_desc){.pixels = picture}, &err);
    reel_cpu_renderer *renderer = reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, &err);
    bench_require(background && renderer, &err);
    reel_pixels target = make_target(STAGE_WIDTH, STAGE_HEIGHT);
    reel_effects plain =
        reel_transform_effects(reel_transform_default(), (reel_rect){0, 0, STAGE_WIDTH, STAGE_HEIGHT}, 1);
    reel_effects effects[] = {plain, plain, plain, plain, plain};
    effects[1].saturation = 0.5f;
    effects[2].blur = 4;
    effects[3].blur = 100;
    effects[4].old_film = 1;
    plain_frame frames[REEL_COUNT(effects)];
    bench_work work[REEL_COUNT(effects)];
    for (size_t i = 0; i < REEL_COUNT(effects); i++) {
        frames[i] = (plain_frame){.renderer = renderer, .list = reel_draw_list_create(NULL, &err), .ours = target};
        bench_require(frames[i].list != NULL, &err);
        reel_color_transform color = reel_color_identity();
        if (i > 0) reel_draw_begin_group(frames[i].list, REEL_BLEND_NORMAL, &color);
        if (i > 0) reel_draw_effects(frames[i].list, &effects[i]);
        reel_draw_list_add_texture(frames[i].list, background, reel_matrix_at(0, 0, 4.0f / 3), NULL);
        if (i > 0) reel_draw_end(frames[i].list);
        work[i] = (bench_work){draw_with_reel, &frames[i], 0};
    }
    bench_compare(work, REEL_COUNT(work), 0.5);
    bench_row("A 2560x1440 background, one thread", "1920x1080",
              "%.1f ms; saturation %.1f, blur 4 %.1f, blur 100 %.1f, old film %.1f", work[0].seconds * 1e3,
              work[1].seconds * 1e3, work[2].seconds * 1e3, work[3].seconds * 1e3, work[4].seconds * 1e3);
    for (size_t i = 0; i < REEL_COUNT(effects); i++) reel_draw_list_destroy(frames[i].list);
    reel_cpu_destroy(renderer);
    reel_texture_destroy(background);
    free(picture.data);
    free(target.data);
}

int main(void) {
    static const char *const names[] = {"hero", "spirit2159src", "wu_kong", "123620-idle"};
    reel_threads *threads = reel_threads_create(0, &err);
    bench_require(threads != NULL, &err);
    for (size_t i = 0; i < REEL_COUNT(names); i++) {
        test_path path = test_source_path("samples/hero.swf");
        char relative[64];
        snprintf(relative, sizeof relative, "corpus/swf/%s.swf", names[i]);
        if (i > 0 && !test_shared_path(relative, &path)) break;
        compare_with_pixman(names[i], &path);
        if (i < 2) time_whole_frames(names[i], &path, reel_threads_jobs(threads));
    }
    time_stage_effects();
    reel_threads_destroy(threads);
    return 0;
}
