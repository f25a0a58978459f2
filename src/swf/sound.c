/* Reads the tags that define sounds, start and stop them, and stream them. */
#include "swf/reader.h"

enum {
    HAS_IN = 1,
    HAS_OUT = 2,
    HAS_LOOPS = 4,
    HAS_ENVELOPE = 8,
    NO_MULTIPLE = 0x10,
    STOPS = 0x20,
    FULL_VOLUME = 32768
};

/* In and out points are counted at this many samples a millisecond, whatever the sound's own rate. */
static const float POINTS_PER_MS = 44.1f;

swf_sound_format swf_read_sound_format(swf_stream *in) {
    static const uint16_t rates[] = {5512, 11025, 22050, 44100};
    uint8_t bits = swf_u8(in);
    return (swf_sound_format){
        .codec = bits >> 4, .rate = rates[bits >> 2 & 3], .bits = bits & 2 ? 16 : 8, .channels = 1 + (bits & 1)};
}

static swf_samples read_samples(swf_stream *in, swf_sound_format format, uint32_t count) {
    int16_t skipped = (int16_t)(format.codec == SWF_CODEC_MP3 && swf_left(in) >= 2 ? swf_s16(in) : 0);
    return (swf_samples){swf_take_rest(in), count, (uint16_t)(skipped > 0 ? skipped : 0)};
}

void swf_read_sound(swf_stream *in, swf_sound *sound) {
    sound->format = swf_read_sound_format(in);
    sound->samples = read_samples(in, sound->format, swf_u32(in));
}

swf_sound_cue swf_read_stream_block(swf_stream *in, swf_sound_format format) {
    uint32_t count = format.codec == SWF_CODEC_MP3 && swf_left(in) >= 2 ? swf_u16(in) : 0;
    return (swf_sound_cue){.type = SWF_CUE_STREAM_BLOCK, .block = read_samples(in, format, count)};
}

static float read_loudest(swf_stream *in) {
    uint32_t points = swf_u8(in), loudest = points > 0 ? 0 : FULL_VOLUME;
    for (uint32_t i = 0; i < 2 * points; i++) {
        if (i % 2 == 0) swf_u32(in); /* The point's position. Its left and right levels follow. */
        uint32_t level = swf_u16(in);
        if (level > loudest) loudest = level;
    }
    return loudest < FULL_VOLUME ? (float)loudest / FULL_VOLUME : 1;
}

swf_sound_cue swf_read_sound_cue(swf_reader *reader, swf_stream *in, swf_tag_code code) {
    swf_sound_cue cue = {0};
    if (code == SWF_TAG_START_SOUND2) {
        cue.class_name = swf_read_string(reader, in);
    } else {
        cue.sound = swf_u16(in);
    }
    uint8_t flags = swf_u8(in);
    cue.type = flags & STOPS ? SWF_CUE_STOP : flags & NO_MULTIPLE ? SWF_CUE_START_IF_QUIET : SWF_CUE_START;
    if (flags & HAS_IN) cue.in = (float)swf_u32(in) / POINTS_PER_MS;
    if (flags & HAS_OUT) cue.out = (float)swf_u32(in) / POINTS_PER_MS;
    if (flags & HAS_LOOPS) cue.plays = swf_u16(in);
    if (cue.plays == 0) cue.plays = 1;
    cue.volume = flags & HAS_ENVELOPE ? read_loudest(in) : 1;
    return cue;
}
