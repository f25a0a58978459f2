/* Grows a byte buffer, and formats text into it. */
#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

char *reel_buffer_extend(reel_buffer *buffer, size_t size) {
    if (buffer->failed) return NULL;
    if (size >= buffer->capacity - buffer->size) {
        size_t capacity = buffer->size + size + 1;
        if (capacity < buffer->capacity * 2) capacity = buffer->capacity * 2;
        if (capacity < 128) capacity = 128;
        char *data = size < SIZE_MAX / 4 ? reel_resize(&buffer->allocator, buffer->data, capacity, 1) : NULL;
        buffer->failed = !data;
        if (!data) return NULL;
        buffer->data = data;
        buffer->capacity = capacity;
    }
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return buffer->data + buffer->size - size;
}

void reel_buffer_append(reel_buffer *buffer, const void *data, size_t size) {
    char *end = reel_buffer_extend(buffer, size);
    if (end && size > 0) memcpy(end, data, size);
}

void reel_buffer_text(reel_buffer *buffer, const char *text) {
    reel_buffer_append(buffer, text, strlen(text));
}

void reel_buffer_vprintf(reel_buffer *buffer, const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, arguments);
    char *end = length >= 0 ? reel_buffer_extend(buffer, (size_t)length) : NULL;
    if (!end) {
        buffer->failed = true;
    } else if ((size_t)length < sizeof small) {
        memcpy(end, small, (size_t)length);
    } else {
        vsnprintf(end, (size_t)length + 1, format, again);
    }
    va_end(again);
}

void reel_buffer_printf(reel_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reel_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void reel_buffer_free(reel_buffer *buffer) {
    reel_free(&buffer->allocator, buffer->data);
    *buffer = (reel_buffer){.allocator = buffer->allocator};
}
