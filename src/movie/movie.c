/* Makes a movie from its tables, destroys it, and answers the basic questions of reel/movie.h. */
#include "movie/movie.h"

#include "base/error.h"
#include "draw/texture.h"
#include "movie/builder.h"
#include "movie/check.h"
#include "movie/playable.h"
#include "movie/pose/cache.h"

static bool movie_create_pages(reel_movie *movie, const char *file, reel_error *err) {
    const reel_movie_data *data = &movie->data;
    movie->pages = reel_allocate(&movie->allocator, data->pages.count, sizeof(reel_texture *));
    if (!movie->pages) return reel_fail_memory(err, file);
    for (uint32_t i = 0; i < data->pages.count; i++) {
        const reel_page *page = &data->pages.items[i];
        reel_texture_desc desc = {.name = reel_movie_string(data, page->file),
                                  .pixels = {.width = page->width, .height = page->height},
                                  .allocator = movie->allocator};
        movie->pages[i] = reel_texture_create(&desc, err);
        if (!movie->pages[i]) return false;
        /* Each mip level doubles the size of a texel, which must not reach past the padding. */
        uint32_t room = page->padding < page->width ? page->padding : page->width;
        for (room = room < page->height ? room : page->height; room > 1; room /= 2) movie->pages[i]->mip_levels++;
    }
    return true;
}

void reel_movie_release_data(reel_movie_data *data, const reel_allocator *allocator) {
#define MOVIE_FORGET_BORROWED(type, table) \
    if (data->table.capacity == 0) data->table.items = NULL;
    REEL_MOVIE_TABLES(MOVIE_FORGET_BORROWED)
#undef MOVIE_FORGET_BORROWED
    reel_movie_data_free(data, allocator);
}

/* Points empty tables at some valid address, because C does not allow even `items + 0` on NULL. They have no capacity,
 * so they are never freed. */
static void movie_point_empty_tables(reel_movie *movie) {
#define MOVIE_POINT_EMPTY(type, table) \
    if (!movie->data.table.items) movie->data.table.items = (void *)movie;
    REEL_MOVIE_TABLES(MOVIE_POINT_EMPTY)
#undef MOVIE_POINT_EMPTY
}

reel_movie *reel_movie_from_data(reel_movie_data *data, const char *file, const reel_movie_desc *desc,
                                 reel_error *err) {
    reel_allocator allocator = desc ? desc->allocator : (reel_allocator){0};
    reel_limits limits = reel_limits_resolve(desc ? &desc->limits : NULL);
    if (!file) file = "movie";
    reel_movie *movie = reel_allocate(&allocator, 1, sizeof *movie);
    if (!movie) {
        reel_movie_release_data(data, &allocator);
        reel_fail_memory(err, file);
        return NULL;
    }
    movie->data = *data;
    movie->allocator = allocator;
    *data = (reel_movie_data){0};
    movie_point_empty_tables(movie);
    if (!reel_movie_check(&movie->data, file, &limits, &allocator, err) ||
        !reel_add_symbol_animations(movie, file, desc, err) || !movie_create_pages(movie, file, err)) {
        reel_movie_destroy(movie);
        return NULL;
    }
    if (!reel_suggest_animations(movie) || !reel_pose_index_build(movie, &limits)) {
        reel_movie_destroy(movie);
        reel_fail_memory(err, file);
        return NULL;
    }
    return movie;
}

void reel_movie_destroy(reel_movie *movie) {
    if (!movie) return;
    reel_allocator allocator = movie->allocator;
    for (uint32_t i = 0; movie->pages && i < movie->data.pages.count; i++) reel_texture_destroy(movie->pages[i]);
    reel_free(&allocator, movie->pages);
    reel_movie_release_data(&movie->data, &allocator);
    reel_row_cache_free(movie);
    reel_pose_index_destroy(movie->index, &allocator);
    REEL_ARRAY_FREE(&allocator, &movie->symbol_animations);
    REEL_ARRAY_FREE(&allocator, &movie->suggested);
    reel_hash_index_free(&movie->names, &allocator);
    reel_free(&allocator, movie->sound_files);
    reel_free(&allocator, movie->storage);
    reel_free(&allocator, movie);
}

const char *reel_movie_name(const reel_movie *movie) {
    return reel_movie_string(&movie->data, movie->data.name);
}

double reel_movie_frame_rate(const reel_movie *movie) {
    return movie->data.frame_rate;
}

reel_rect reel_movie_stage(const reel_movie *movie) {
    return movie->data.stage;
}

reel_point reel_movie_anchor(const reel_movie *movie) {
    return movie->data.anchor;
}

uint32_t reel_movie_page_count(const reel_movie *movie) {
    return movie->data.pages.count;
}

reel_texture *reel_movie_page(const reel_movie *movie, uint32_t index) {
    return index < movie->data.pages.count ? movie->pages[index] : NULL;
}

uint32_t reel_movie_animation_count(const reel_movie *movie) {
    return movie->root_animation_count;
}

uint32_t reel_movie_default_animation(const reel_movie *movie) {
    if (movie->root_animation_count > 0) return 0;
    return movie->suggested.count > 0 ? movie->suggested.items[0] : REEL_NONE;
}

static const char *movie_animation_name(const reel_movie_data *data, uint32_t index) {
    return reel_movie_string(data, data->animations.items[index].name);
}

reel_animation_info reel_movie_animation(const reel_movie *movie, uint32_t index) {
    const reel_movie_data *data = &movie->data;
    if (index >= data->animations.count || index == movie->root_animation_count) return (reel_animation_info){0};
    const reel_timeline *timeline = &data->timelines.items[data->animations.items[index].timeline];
    reel_animation_info info = {.name = movie_animation_name(data, index),
                                .frame_count = timeline->frame_count,
                                .length = timeline->frame_count * 1000.0 / data->frame_rate,
                                .label_frames = data->animations.items[index].label_frames};
    for (uint32_t i = 0; i < timeline->actions.count && !info.next; i++) {
        const reel_action *action = &data->actions.items[timeline->actions.first + i];
        if (action->type == REEL_ACTION_LEAVE) info.next = movie_animation_name(data, action->target);
    }
    return info;
}
