/* A growing run of bytes. */
#ifndef REEL_BASE_BUFFER_H
#define REEL_BASE_BUFFER_H

#include "base/error.h"

/* Starts zeroed, apart from `allocator`. Once memory runs out it is `failed` and ignores writes, so test that once, at
 * the end. `data` is NULL before the first write, and NUL-terminated after it. */
typedef struct reel_buffer {
    char *data;
    size_t size, capacity;
    bool failed;
    reel_allocator allocator;
} reel_buffer;

/* Adds `size` bytes for the caller to fill, or returns NULL. */
char *reel_buffer_extend(reel_buffer *buffer, size_t size);
void reel_buffer_append(reel_buffer *buffer, const void *data, size_t size);
void reel_buffer_text(reel_buffer *buffer, const char *text);
/* Not for floating point, which would follow the locale. */
void reel_buffer_printf(reel_buffer *buffer, const char *format, ...) REEL_PRINTF(2);
void reel_buffer_vprintf(reel_buffer *buffer, const char *format, va_list arguments);
void reel_buffer_free(reel_buffer *buffer);

#endif
