/* Turns a SWF's samples into a file that any engine plays: MP3 as it is, and PCM and ADPCM as WAV. */
#ifndef REEL_CONVERT_AUDIO_H
#define REEL_CONVERT_AUDIO_H

#include "base/array.h"
#include "base/buffer.h"
#include "swf/sound.h"

/* The contents of a file for each of a movie's sounds. */
typedef REEL_ARRAY(reel_buffer) reel_sound_files;

void reel_sound_files_free(reel_sound_files *files);

/* "mp3" or "wav"; NULL for a codec that cannot be written. */
const char *reel_audio_extension(swf_sound_format format);
/* How many samples reel_audio_append() would add to a file, and how many bytes they would take. */
uint64_t reel_audio_length(swf_sound_format format, const swf_samples *samples);
uint64_t reel_audio_size(swf_sound_format format, const swf_samples *samples);

/* Adds samples to a file. The buffer starts empty, and is a valid file only after reel_audio_finish(). */
void reel_audio_append(reel_buffer *file, swf_sound_format format, const swf_samples *samples);
void reel_audio_finish(reel_buffer *file, swf_sound_format format);

#endif
