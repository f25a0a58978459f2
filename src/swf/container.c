/* Finds the SWF in a file and decompresses it, trusting no length that it declares. */
#include <libdeflate.h>
#include <limits.h>
#include <lzma.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#include "swf/reader.h"

enum {
    ZLIB_HEADER_SIZE = 2,
    DEFLATE_BEST_RATIO = 1032,
    LZMA_PROPERTIES_SIZE = 5,
    LZMA_MAX_DICTIONARY = 64 << 20, /* A stream may ask for 4 GiB, but only a movie longer than this could use more. */
    /* A stream with no end marker may decode to this many bytes of junk after its end. */
    LZMA_OVERRUN = 1024,
    SMALLEST_SWF = 15,
    LONGEST_PREFIX = 2048,
};

static uint32_t u32_at(const uint8_t *bytes) {
    swf_stream in = swf_stream_over(bytes, 4);
    return swf_u32(&in);
}

bool swf_has_signature(reel_bytes start) {
    const uint8_t *p = start.data;
    return start.size >= 3 && (p[0] == 'F' || p[0] == 'C' || p[0] == 'Z') && p[1] == 'W' && p[2] == 'S';
}

static bool refuse_size(swf_reader *reader) {
    size_t limit = reader->limits.max_bytes;
    bool whole = limit % (1 << 20) == 0;
    return swf_refuse(reader, REEL_OVER_LIMIT, "decompressed, it is larger than the limit of %zu %s",
                      whole ? limit >> 20 : limit, whole ? "MiB" : "bytes");
}

/* Makes room for more output, up to one byte past the limit. */
static bool grow_output(swf_reader *reader, size_t *capacity) {
    size_t limit = reader->limits.max_bytes;
    if (*capacity > limit) return refuse_size(reader);
    size_t step = *capacity < 65536 ? 65536 : *capacity;
    size_t wanted = step < limit - *capacity ? *capacity + step : limit + 1;
    uint8_t *grown = reel_resize(&reader->storage->host, reader->storage->inflated, wanted, 1);
    if (!grown) return swf_out_of_memory(reader);
    reader->storage->inflated = grown;
    *capacity = wanted;
    return true;
}

/* The fast path, for an undamaged stream that is no longer than the header says. `used` is set on success. */
static bool inflate_whole(swf_reader *reader, swf_stream in, size_t *used) {
    size_t size = reader->declared_size;
    if (size > reader->limits.max_bytes || size / DEFLATE_BEST_RATIO > swf_left(&in)) return false;
    uint8_t *out = reel_resize(&reader->storage->host, NULL, size + 1, 1);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool done = out && inflater &&
                libdeflate_deflate_decompress_ex(inflater, in.at, swf_left(&in), out, size, used, &reader->body_size) ==
                    LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    if (done) {
        reader->storage->inflated = out;
    } else {
        reel_free(&reader->storage->host, out);
    }
    return done;
}

static uInt at_most_uint(size_t size) {
    return size < UINT_MAX ? (uInt)size : UINT_MAX;
}

/* Keeps whatever comes before the stream ends or breaks. */
static bool inflate_salvaging(swf_reader *reader, swf_stream in, size_t *used) {
    z_stream z = {.next_in = in.at, .avail_in = at_most_uint(swf_left(&in))};
    if (inflateInit2(&z, -MAX_WBITS) != Z_OK) return swf_out_of_memory(reader);
    size_t capacity = 0;
    int status = Z_OK;
    reader->body_size = 0;
    while (status == Z_OK && (reader->body_size < capacity || grow_output(reader, &capacity))) {
        z.next_out = reader->storage->inflated + reader->body_size;
        z.avail_out = at_most_uint(capacity - reader->body_size);
        status = inflate(&z, Z_NO_FLUSH);
        reader->body_size = (size_t)(z.next_out - reader->storage->inflated);
    }
    *used = (size_t)(z.next_in - in.at);
    inflateEnd(&z);
    if (status == Z_MEM_ERROR) return swf_out_of_memory(reader);
    reader->cut = status != Z_STREAM_END;
    if (status == Z_DATA_ERROR) {
        swf_damaged(reader, SWF_DAMAGE_STREAM, REEL_BAD_FORMAT, "its compressed data is corrupt after %zu bytes",
                    *used);
    }
    return !reader->failed;
}

static bool is_zlib_header(const uint8_t *p) {
    return (p[0] & 0x0f) == Z_DEFLATED && (p[0] << 8 | p[1]) % 31 == 0;
}

bool swf_refuse_scrambled(swf_reader *reader) {
    return swf_refuse(reader, REEL_BAD_FORMAT,
                      "has a SWF's header, but what follows makes no sense: it is corrupt, or encrypted by its "
                      "game; get another copy, or decrypt it first");
}

static bool refuse_cut_header(swf_reader *reader) {
    return swf_refuse(reader, REEL_TRUNCATED, "the file is truncated inside its header; download it again");
}

static bool decompress_zlib(swf_reader *reader, swf_stream in) {
    const uint8_t *header = swf_take(&in, ZLIB_HEADER_SIZE);
    if (!header) return refuse_cut_header(reader);
    if (!is_zlib_header(header)) return swf_refuse_scrambled(reader);
    size_t used = 0;
    if (!inflate_whole(reader, in, &used) && !inflate_salvaging(reader, in, &used)) return false;
    if (reader->notes[SWF_DAMAGE_STREAM].count && reader->body_size < SMALLEST_SWF) return swf_refuse_scrambled(reader);
    if (reader->cut) return true;

    swf_take(&in, used);
    uint32_t checksum = swf_bits(&in, 32);
    if (in.failed) {
        swf_damaged(reader, SWF_DAMAGE_STREAM, REEL_TRUNCATED, "the file is truncated inside its final checksum");
    } else if (checksum != libdeflate_adler32(1, reader->storage->inflated, reader->body_size)) {
        swf_damaged(reader, SWF_DAMAGE_STREAM, REEL_BAD_FORMAT, "its checksum is wrong, so some of it may be corrupt");
    } else if (swf_left(&in) > 0) {
        swf_damaged(reader, SWF_DAMAGE_STREAM, REEL_BAD_FORMAT, "%zu trailing bytes are ignored", swf_left(&in));
    }
    return true;
}

static bool start_lzma(swf_reader *reader, lzma_stream *stream, const uint8_t *properties) {
    uint32_t dictionary = u32_at(properties + 1);
    lzma_options_lzma options = {
        .dict_size = dictionary < LZMA_MAX_DICTIONARY ? dictionary : LZMA_MAX_DICTIONARY,
        .lc = properties[0] % 9,
        .lp = properties[0] / 9 % 5,
        .pb = properties[0] / 45,
    };
    const lzma_filter filters[] = {{LZMA_FILTER_LZMA1, &options}, {LZMA_VLI_UNKNOWN, NULL}};
    lzma_ret status = lzma_raw_decoder(stream, filters);
    if (status == LZMA_MEM_ERROR) return swf_out_of_memory(reader);
    return status == LZMA_OK || swf_refuse_scrambled(reader);
}

static bool decompress_lzma(swf_reader *reader, swf_stream in) {
    swf_u32(&in); /* The compressed length. */
    const uint8_t *properties = swf_take(&in, LZMA_PROPERTIES_SIZE);
    if (!properties) return refuse_cut_header(reader);
    lzma_stream stream = LZMA_STREAM_INIT;
    if (!start_lzma(reader, &stream, properties)) return false;
    stream.next_in = in.at;
    stream.avail_in = swf_left(&in);
    size_t capacity = 0;
    lzma_ret status = LZMA_OK;
    while (status == LZMA_OK && (reader->body_size < capacity || grow_output(reader, &capacity))) {
        stream.next_out = reader->storage->inflated + reader->body_size;
        stream.avail_out = capacity - reader->body_size;
        status = lzma_code(&stream, LZMA_RUN);
        reader->body_size = capacity - stream.avail_out;
    }
    size_t unused = stream.avail_in;
    lzma_end(&stream);
    if (reader->failed) return false;

    if (status == LZMA_STREAM_END) {
        if (unused) swf_damaged(reader, SWF_DAMAGE_STREAM, REEL_BAD_FORMAT, "%zu trailing bytes are ignored", unused);
    } else if (reader->body_size < reader->declared_size) {
        reader->cut = true;
        if (status == LZMA_DATA_ERROR && reader->body_size < SMALLEST_SWF) return swf_refuse_scrambled(reader);
    } else if (reader->body_size - reader->declared_size < LZMA_OVERRUN) {
        reader->body_size = reader->declared_size;
    }
    return true;
}

/* A stricter test than the signature alone, because a program's own bytes often contain "FWS". */
static bool seems_embedded_swf(const uint8_t *p, size_t left) {
    if (left < SMALLEST_SWF + 2 || !swf_has_signature((reel_bytes){p, left}) || p[3] == 0 || p[3] > 60) return false;
    uint32_t length = u32_at(p + 4);
    if (length < SMALLEST_SWF || length > INT32_MAX) return false;
    if (p[0] == 'F') return length <= left && p[length - 1] == 0 && p[length - 2] == 0;
    if (p[0] == 'C') return is_zlib_header(p + SWF_HEADER_SIZE);
    return u32_at(p + SWF_HEADER_SIZE) <= left && p[12] == 0x5d;
}

/* Searches a program for SWFs and returns the longest, since a player holds small movies of its own. Empty if there is
 * none. */
static reel_bytes find_embedded_swf(reel_bytes bytes) {
    const uint8_t *best = NULL, *end = (const uint8_t *)bytes.data + bytes.size;
    for (const uint8_t *p = bytes.data; end - p > SMALLEST_SWF; p++) {
        if (p[1] != 'W' || !seems_embedded_swf(p, (size_t)(end - p))) continue;
        if (!best || u32_at(p + 4) > u32_at(best + 4)) best = p;
    }
    if (!best) return (reel_bytes){0};
    return (reel_bytes){best, best[0] == 'F' ? u32_at(best + 4) : (size_t)(end - best)};
}

static bool is_program(reel_bytes bytes) {
    static const char *const magics[] = {"MZ", "\177ELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe"};
    for (size_t i = 0; i < REEL_COUNT(magics); i++) {
        if (bytes.size >= 16 && memcmp(bytes.data, magics[i], strlen(magics[i])) == 0) return true;
    }
    return false;
}

/* A projector is the player, the movie, a mark and the movie's length. If something was appended, such as a code
 * signature, the movie is searched for instead. */
static reel_bytes find_projector_movie(reel_bytes bytes) {
    const uint8_t *footer = (const uint8_t *)bytes.data + bytes.size - 8;
    uint32_t length = u32_at(footer + 4);
    if (u32_at(footer) == SWF_PROJECTOR_MARK && length <= bytes.size - 8) {
        reel_bytes movie = {footer - length, length};
        if (swf_has_signature(movie)) return movie;
    }
    return find_embedded_swf(bytes);
}

/* Skips bytes before the SWF: a saved HTTP response starts with its headers, and some games put a few bytes of their
 * own first. */
static reel_bytes skip_prefix(swf_reader *reader, reel_bytes bytes) {
    for (size_t skipped = 1; skipped < bytes.size && skipped <= LONGEST_PREFIX; skipped++) {
        reel_bytes movie = {(const uint8_t *)bytes.data + skipped, bytes.size - skipped};
        if (!seems_embedded_swf(movie.data, movie.size)) continue;
        swf_damaged(reader, SWF_DAMAGE_PREFIX, REEL_BAD_FORMAT, "%zu bytes before its header are ignored", skipped);
        return movie;
    }
    return bytes;
}

bool swf_open_container(swf_reader *reader, reel_bytes bytes) {
    bool projector = is_program(bytes);
    if (projector) bytes = find_projector_movie(bytes);
    if (projector && bytes.size == 0) {
        return swf_refuse(reader, REEL_BAD_FORMAT,
                          "not a SWF: it is a program, with no Flash movie to be found in it; look for .swf files "
                          "beside it, or unpack it first");
    }
    if (!swf_has_signature(bytes) && !swf_identify_format(bytes)) bytes = skip_prefix(reader, bytes);
    if (!swf_has_signature(bytes)) {
        return swf_refuse(reader, bytes.size ? REEL_BAD_FORMAT : REEL_TRUNCATED, "not a SWF: %s", swf_identify(bytes));
    }

    swf_stream in = swf_stream_over(bytes.data, bytes.size);
    const uint8_t *header = swf_take(&in, SWF_HEADER_SIZE);
    if (!header) return refuse_cut_header(reader);
    uint32_t length = u32_at(header + 4);
    reader->file->version = header[3];
    reader->declared_size = length > SWF_HEADER_SIZE ? length - SWF_HEADER_SIZE : 0;
    if (header[0] == 'F') {
        reader->body = in.at;
        reader->body_size = swf_left(&in);
    } else {
        if (!(header[0] == 'C' ? decompress_zlib(reader, in) : decompress_lzma(reader, in))) return false;
        reader->body = reader->storage->inflated;
        /* In a projector, bytes after the movie are normal. */
        if (projector && !reader->cut) reader->notes[SWF_DAMAGE_STREAM].count = 0;
    }
    return reader->body_size <= reader->limits.max_bytes || refuse_size(reader);
}
