/* Writes a SWF's sounds as files: MP3 is copied, PCM gets a WAV header, and ADPCM is decoded to WAV. */
#include "convert/audio.h"

#include <string.h>

#include "swf/stream.h"

/* An ADPCM packet opens with a whole sample and a step index for each channel, and codes the rest as differences. */
enum { PACKET_SAMPLES = 4096, PACKET_HEADER_BITS = 22, LAST_STEP = 88, WAV_HEADER_SIZE = 44 };

typedef struct adpcm_channel {
    int32_t sample, step;
} adpcm_channel;

void reel_sound_files_free(reel_sound_files *files) {
    for (uint32_t i = 0; i < files->count; i++) reel_buffer_free(&files->items[i]);
    REEL_ARRAY_FREE(NULL, files);
}

const char *reel_audio_extension(swf_sound_format format) {
    return format.codec == SWF_CODEC_MP3 ? "mp3" : format.codec <= SWF_CODEC_PCM_LITTLE_ENDIAN ? "wav" : NULL;
}

static uint32_t bytes_per_sample(swf_sound_format format) {
    return format.channels * (format.codec == SWF_CODEC_ADPCM ? 2u : format.bits / 8u);
}

/* Counts the samples in ADPCM data, whose first two bits give the size of a code. */
static uint64_t adpcm_length(reel_bytes data, uint64_t channels) {
    if (data.size == 0) return 0;
    uint64_t code = channels * (2 + (*(const uint8_t *)data.data >> 6)), header = channels * PACKET_HEADER_BITS;
    uint64_t bits = 8 * (uint64_t)data.size - 2, packet = header + (PACKET_SAMPLES - 1) * code, rest = bits % packet;
    return bits / packet * PACKET_SAMPLES + (rest < header ? 0 : 1 + (rest - header) / code);
}

uint64_t reel_audio_length(swf_sound_format format, const swf_samples *samples) {
    if (format.codec == SWF_CODEC_MP3) return samples->count;
    uint64_t held = format.codec == SWF_CODEC_ADPCM ? adpcm_length(samples->data, format.channels)
                                                    : samples->data.size / bytes_per_sample(format);
    return samples->count > 0 && samples->count < held ? samples->count : held;
}

uint64_t reel_audio_size(swf_sound_format format, const swf_samples *samples) {
    return format.codec == SWF_CODEC_MP3 ? samples->data.size
                                         : reel_audio_length(format, samples) * bytes_per_sample(format);
}

static int32_t clamp(int32_t value, int32_t least, int32_t most) {
    return value < least ? least : value > most ? most : value;
}

/* Decodes one sample. A code is a sign bit and a multiple of the step size, and a large code makes the step grow. */
static void adpcm_advance(adpcm_channel *channel, uint32_t code, uint32_t bits) {
    static const int16_t steps[LAST_STEP + 1] = {
        7,    8,     9,     10,    11,    12,    13,    14,    16,    17,    19,    21,    23,    25,   28,
        31,   34,    37,    41,    45,    50,    55,    60,    66,    73,    80,    88,    97,    107,  118,
        130,  143,   157,   173,   190,   209,   230,   253,   279,   307,   337,   371,   408,   449,  494,
        544,  598,   658,   724,   796,   876,   963,   1060,  1166,  1282,  1411,  1552,  1707,  1878, 2066,
        2272, 2499,  2749,  3024,  3327,  3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845, 8630,
        9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
    static const int16_t growth[4][16] = {{-1, 2},
                                          {-1, -1, 2, 4},
                                          {-1, -1, -1, -1, 2, 4, 6, 8},
                                          {-1, -1, -1, -1, -1, -1, -1, -1, 1, 2, 4, 6, 8, 10, 13, 16}};
    uint32_t sign = 1u << (bits - 1);
    int32_t step = steps[channel->step], difference = 0;
    for (uint32_t bit = sign >> 1; bit; bit >>= 1, step >>= 1) difference += code & bit ? step : 0;
    difference += step;
    channel->sample = clamp(channel->sample + (code & sign ? -difference : difference), INT16_MIN, INT16_MAX);
    channel->step = clamp(channel->step + growth[bits - 2][code & (sign - 1)], 0, LAST_STEP);
}

static uint8_t *put_little_endian(uint8_t *out, uint32_t value, int size) {
    for (int i = 0; i < size; i++) *out++ = (uint8_t)(value >> 8 * i);
    return out;
}

static void adpcm_decode(reel_bytes data, uint32_t channel_count, uint64_t length, uint8_t *out) {
    swf_stream in = swf_stream_over(data.data, data.size);
    uint32_t bits = 2 + swf_bits(&in, 2);
    adpcm_channel channels[2] = {{0}};
    for (uint64_t i = 0; i < length; i++) {
        for (adpcm_channel *channel = channels; channel < channels + channel_count; channel++) {
            if (i % PACKET_SAMPLES == 0) {
                channel->sample = swf_signed_bits(&in, 16);
                channel->step = (int32_t)swf_bits(&in, 6);
            } else {
                adpcm_advance(channel, swf_bits(&in, bits), bits);
            }
            out = put_little_endian(out, (uint32_t)channel->sample, 2);
        }
    }
}

static void write_wav_header(uint8_t *out, swf_sound_format format, uint32_t data_size) {
    uint32_t sample = bytes_per_sample(format);
    memcpy(out, "RIFF....WAVEfmt \x10\0\0\0\1\0..............data...", WAV_HEADER_SIZE);
    put_little_endian(out + 4, WAV_HEADER_SIZE - 8 + data_size + data_size % 2, 4);
    out = put_little_endian(out + 22, format.channels, 2);
    out = put_little_endian(out, format.rate, 4);
    out = put_little_endian(out, format.rate * sample, 4);
    out = put_little_endian(out, sample, 2);
    out = put_little_endian(out, 8 * sample / format.channels, 2);
    put_little_endian(out + 4, data_size, 4);
}

void reel_audio_append(reel_buffer *file, swf_sound_format format, const swf_samples *samples) {
    if (format.codec != SWF_CODEC_MP3 && file->size == 0) reel_buffer_extend(file, WAV_HEADER_SIZE);
    size_t size = reel_audio_size(format, samples);
    if (format.codec == SWF_CODEC_ADPCM && size > 0) {
        char *out = reel_buffer_extend(file, size);
        if (out) adpcm_decode(samples->data, format.channels, size / bytes_per_sample(format), (uint8_t *)out);
    } else {
        reel_buffer_append(file, samples->data.data, size);
    }
}

void reel_audio_finish(reel_buffer *file, swf_sound_format format) {
    if (format.codec == SWF_CODEC_MP3 || file->failed) return;
    write_wav_header((uint8_t *)file->data, format, (uint32_t)file->size - WAV_HEADER_SIZE);
    reel_buffer_append(file, "", file->size % 2); /* A RIFF chunk is padded to an even size. */
}
