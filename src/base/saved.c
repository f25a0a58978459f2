/* The header of saved state, and the reading and writing that is not inline. */
#include "base/saved.h"

#include <stdio.h>

/* Part of the format, so it must never change. Each step is reversible, so damage to one word always shows. */
static uint64_t saved_checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = size;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = size - at >= 8 ? reel_load_le(bytes + at, 8) : reel_load_le(bytes + at, size - at);
        sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
        sum ^= sum >> 32;
    }
    return sum;
}

size_t reel_saver_finish(const reel_saver *saver, const char *magic) {
    if (saver->size > saver->capacity) {
        /* The save did not fit. Erase the header, so that an older save in that buffer is not taken for this one. */
        if (saver->capacity) memset(saver->out, 0, saver->capacity < 4 ? saver->capacity : 4);
        return saver->size;
    }
    size_t body_size = saver->size - REEL_SAVED_HEADER_SIZE;
    memcpy(saver->out, magic, 4);
    reel_store_le(saver->out + 4, REEL_SAVED_VERSION, 4);
    reel_store_le(saver->out + 8, saver->size, 8);
    reel_store_le(saver->out + 16, saved_checksum(saver->out + REEL_SAVED_HEADER_SIZE, body_size), 8);
    return saver->size;
}

void reel_save_floats(reel_saver *saver, const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits;
        memcpy(&bits, (const char *)floats + at, sizeof bits);
        reel_save_fixed(saver, bits, sizeof bits);
    }
}

void reel_save_text(reel_saver *saver, const char *text) {
    size_t size = strlen(text) + 1;
    if (saver->size + size <= saver->capacity) memcpy(saver->out + saver->size, text, size);
    saver->size += size;
}

bool reel_restorer_refuse(reel_restorer *restorer, reel_status status, const char *format, ...) {
    if (!restorer->failed && restorer->err) {
        char cause[sizeof restorer->err->message - 32];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        reel_set_error(restorer->err, status, "saved state: %s", cause);
        restorer->err->offset = restorer->start ? (size_t)(restorer->at - restorer->start) : 0;
    }
    restorer->failed = true;
    restorer->at = restorer->end;
    return false;
}

bool reel_restorer_malformed(reel_restorer *restorer, const char *what) {
    return reel_restorer_refuse(restorer, REEL_BAD_FORMAT, "offset %lu: invalid %s",
                                (unsigned long)(restorer->at - restorer->start), what);
}

static const char *saved_kind(const void *magic) {
    if (memcmp(magic, REEL_SAVED_ANIMATOR, 4) == 0) return "an animator";
    return memcmp(magic, REEL_SAVED_TWEEN, 4) == 0 ? "a tween" : NULL;
}

bool reel_restorer_begin(reel_restorer *restorer, reel_bytes bytes, const char *magic, reel_error *err) {
    const uint8_t *data = bytes.data;
    *restorer = (reel_restorer){data, data, data, err, false};
    if (!data || bytes.size < REEL_SAVED_HEADER_SIZE) {
        return reel_restorer_refuse(restorer, REEL_TRUNCATED, "%lu bytes are too few", (unsigned long)bytes.size);
    }
    if (!saved_kind(data)) return reel_restorer_refuse(restorer, REEL_BAD_FORMAT, "reel did not write these bytes");
    if (memcmp(data, magic, 4) != 0) {
        return reel_restorer_refuse(restorer, REEL_BAD_FORMAT, "it is of %s, not of %s", saved_kind(data),
                                    saved_kind(magic));
    }
    uint64_t version = reel_load_le(data + 4, 4), size = reel_load_le(data + 8, 8);
    if (version != REEL_SAVED_VERSION) {
        return reel_restorer_refuse(restorer, REEL_UNSUPPORTED, "it has version %lu, and this reel reads up to %d",
                                    (unsigned long)version, REEL_SAVED_VERSION);
    }
    if (size > bytes.size) {
        return reel_restorer_refuse(restorer, REEL_TRUNCATED, "it is cut short: there are %lu of its %llu bytes",
                                    (unsigned long)bytes.size, (unsigned long long)size);
    }
    const uint8_t *body = data + REEL_SAVED_HEADER_SIZE;
    if (size < REEL_SAVED_HEADER_SIZE ||
        saved_checksum(body, (size_t)size - REEL_SAVED_HEADER_SIZE) != reel_load_le(data + 16, 8)) {
        return reel_restorer_refuse(restorer, REEL_BAD_FORMAT, "it is damaged: its checksum is wrong");
    }
    restorer->at = body;
    restorer->end = data + size;
    return true;
}

bool reel_restorer_finish(reel_restorer *restorer) {
    return reel_restore_check(restorer, restorer->at == restorer->end, "length");
}

void reel_restore_floats(reel_restorer *restorer, void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        uint32_t bits = (uint32_t)reel_restore_fixed(restorer, sizeof bits);
        memcpy((char *)floats + at, &bits, sizeof bits);
    }
}

const char *reel_restore_text(reel_restorer *restorer) {
    const uint8_t *text = restorer->at, *end = memchr(text, 0, (size_t)(restorer->end - text));
    if (!reel_restore_check(restorer, end != NULL, "name")) return "";
    restorer->at = end + 1;
    return (const char *)text;
}
