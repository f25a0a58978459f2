/* A movie's sounds. The runtime plays none: it lists their files, and its events tell the host what to start or stop.
 */
#ifndef REEL_SOUND_H
#define REEL_SOUND_H

#include "reel/movie.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct reel_sound_info {
    const char *name; /* The exported name, or else the id. A timeline's streamed sound is "stream" or "stream-ID". */
    const char *file; /* An MP3 or a WAV, by its path in the bundle. */
    /* The part of the file that is the sound, in milliseconds. An MP3 begins with some silence that its encoder
     * added. */
    double start, end;
    reel_bytes contents; /* The file itself, in a movie from reel_conversion_movie(). Otherwise empty. */
} reel_sound_info;

/* The strings and contents belong to the movie. An index out of range gives zeros. */
REEL_API uint32_t reel_movie_sound_count(const reel_movie *movie);
REEL_API reel_sound_info reel_movie_sound(const reel_movie *movie, uint32_t index);

typedef enum reel_sound_command {
    REEL_SOUND_START,          /* Play it, over any copy that is still playing. */
    REEL_SOUND_START_IF_QUIET, /* Play it, unless it is playing already. */
    REEL_SOUND_RESTART,        /* Stop it, then play it. A streamed sound is played as a series of these. */
    REEL_SOUND_STOP,           /* Stop every copy of it. */
} reel_sound_command;

/* What a timeline does with a sound. */
typedef struct reel_sound_cue {
    uint32_t sound; /* An index for reel_movie_sound(). */
    reel_sound_command command;
    uint32_t plays;    /* How often it plays in a row: 1 or more. */
    float volume;      /* From 0 to 1. */
    double start, end; /* The part of the file to play each time, in milliseconds. */
} reel_sound_cue;

/* Fills `cue` and returns true if an event is about a sound that the bundle has. A start is the event "sound:NAME", and
 * a stop is "stop_sound:NAME". Pass the event's own `name` pointer, because its address tells two starts of one sound
 * apart. A copy of the text gives only the plain cue, which plays the whole sound once. */
REEL_API bool reel_movie_sound_cue(const reel_movie *movie, const char *event, reel_sound_cue *cue);

#ifdef __cplusplus
}
#endif
#endif
