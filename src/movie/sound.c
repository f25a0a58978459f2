/* Lists a movie's sounds, and finds what an event asks of one. */
#include "reel/sound.h"

#include <string.h>

#include "movie/movie.h"

uint32_t reel_movie_sound_count(const reel_movie *movie) {
    return movie->data.sounds.count;
}

reel_sound_info reel_movie_sound(const reel_movie *movie, uint32_t index) {
    const reel_movie_data *data = &movie->data;
    if (index >= data->sounds.count) return (reel_sound_info){0};
    const reel_sound *sound = &data->sounds.items[index];
    return (reel_sound_info){reel_movie_string(data, sound->name), reel_movie_string(data, sound->file), sound->start,
                             sound->end, movie->sound_files ? movie->sound_files[index] : (reel_bytes){0}};
}

static const char *sound_after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

bool reel_movie_sound_cue(const reel_movie *movie, const char *event, reel_sound_cue *cue) {
    const reel_movie_data *data = &movie->data;
    const char *started = event ? sound_after_prefix(event, REEL_SOUND_PREFIX) : NULL;
    const char *name = started || !event ? started : sound_after_prefix(event, REEL_STOP_SOUND_PREFIX);
    if (!name) return false;
    uint32_t index = 0;
    while (index < data->sounds.count && strcmp(reel_movie_string(data, data->sounds.items[index].name), name) != 0)
        index++;
    if (index == data->sounds.count) return false;

    const reel_sound *sound = &data->sounds.items[index];
    *cue = (reel_sound_cue){index, started ? REEL_SOUND_START : REEL_SOUND_STOP, 1, 1, sound->start, sound->end};
    /* An event's name points into its label's text, so its address tells which label it came from. */
    uintptr_t label = (uintptr_t)event - (uintptr_t)data->strings.items - strlen(REEL_EVENT_PREFIX);
    const reel_playback *playback =
        started && label < data->strings.count ? reel_find_playback(data, (reel_string)label) : NULL;
    if (playback) {
        *cue = (reel_sound_cue){index,           (reel_sound_command)playback->command,
                                playback->plays, playback->volume,
                                playback->start, playback->end};
    }
    return true;
}
