/* Sounds as a SWF holds them, and what a timeline does with them. A sample counts once, however many channels it has.
 */
#ifndef REEL_SWF_SOUND_H
#define REEL_SWF_SOUND_H

#include "reel/base.h"

/* The other values are Nellymoser and Speex. */
typedef enum swf_codec { SWF_CODEC_PCM, SWF_CODEC_ADPCM, SWF_CODEC_MP3, SWF_CODEC_PCM_LITTLE_ENDIAN } swf_codec;

typedef struct swf_sound_format {
    uint8_t codec;
    uint8_t channels, bits; /* Only PCM can have 8 bits. */
    uint16_t rate;          /* Samples a second. */
} swf_sound_format;

/* A whole sound, or the part of a streamed one that one frame holds. */
typedef struct swf_samples {
    reel_bytes data;
    uint32_t count;   /* The declared number of samples, or 0. A block of a stream declares it only for MP3. */
    uint16_t skipped; /* Samples of silence that the MP3 encoder put first. */
} swf_samples;

typedef struct swf_sound {
    swf_sound_format format;
    swf_samples samples;
} swf_sound;

typedef enum swf_cue_type { SWF_CUE_START, SWF_CUE_START_IF_QUIET, SWF_CUE_STOP, SWF_CUE_STREAM_BLOCK } swf_cue_type;

typedef struct swf_sound_cue {
    swf_cue_type type;
    uint32_t frame;
    const char *class_name; /* If the tag names the sound by its class; otherwise NULL. */
    uint16_t sound;
    uint16_t plays; /* 1 or more. */
    float volume;   /* The loudest point of its envelope, from 0 to 1. */
    float in, out;  /* The part to play, in milliseconds. An `out` of 0 is the end. */
    swf_samples block;
} swf_sound_cue;

#endif
