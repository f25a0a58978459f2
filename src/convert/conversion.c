/* The functions of a finished conversion: its movie, its summary and freeing it. Writing it is in write/. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "convert/converter.h"
#include "movie/movie.h"
#include "reel/player.h"

reel_movie *reel_movie_of(const reel_movie_data *data, const reel_pixels *pages, const char *file,
                          const reel_limits *limits, reel_error *err) {
    reel_movie_data copy;
    if (!reel_movie_data_copy(&copy, data, NULL)) {
        reel_fail_memory(err, file);
        return NULL;
    }
    reel_movie *movie = reel_movie_from_data(&copy, file, &(reel_movie_desc){.limits = *limits}, err);
    for (uint32_t i = 0; movie && pages && i < data->pages.count; i++) {
        if (!reel_texture_set_pixels(movie->pages[i], &pages[i], err)) {
            reel_movie_destroy(movie);
            return NULL;
        }
    }
    return movie;
}

static bool copy_sounds(const reel_conversion *conversion, reel_movie *movie, reel_error *err) {
    const reel_sound_files *files = &conversion->sounds;
    size_t size = files->count * sizeof(reel_bytes);
    for (uint32_t i = 0; i < files->count; i++) size += files->items[i].size;
    if (size == 0) return true;
    movie->sound_files = reel_allocate(&movie->allocator, size, 1);
    if (!movie->sound_files) return reel_fail_memory(err, conversion->file);
    char *next = (char *)(movie->sound_files + files->count);
    for (uint32_t i = 0; i < files->count; next += files->items[i++].size) {
        movie->sound_files[i] = (reel_bytes){next, files->items[i].size};
        if (files->items[i].size > 0) memcpy(next, files->items[i].data, files->items[i].size);
    }
    return true;
}

reel_movie *reel_conversion_movie(const reel_conversion *conversion, reel_error *err) {
    reel_movie *movie = reel_movie_of(&conversion->data, conversion->pages, conversion->file, &conversion->limits, err);
    if (!movie ||
        (copy_sounds(conversion, movie, err) && reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, err)))
        return movie;
    reel_movie_destroy(movie);
    return NULL;
}

reel_conversion_summary reel_conversion_summarize(const reel_conversion *conversion) {
    return conversion->summary;
}

const char *reel_conversion_fonts(const reel_conversion *conversion) {
    return conversion->fonts;
}

void reel_conversion_destroy(reel_conversion *conversion) {
    if (!conversion) return;
    for (uint32_t i = 0; i < conversion->data.pages.count; i++) free(conversion->pages[i].data);
    reel_movie_data_free(&conversion->data, NULL);
    free(conversion->pages);
    reel_sound_files_free(&conversion->sounds);
    g_free(conversion->fonts);
    free(conversion->file);
    free(conversion);
}
