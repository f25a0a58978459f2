/* What every part of reel shares: errors, warnings, and the hooks through which a host supplies memory, files and
 * threads.
 *
 * Rules that hold across the whole API:
 * - A zero field in a `_desc` struct selects its default, and a NULL `desc` selects them all. Fill one with designated
 *   initialisers, so that fields added later stay zero. It is read during the call only.
 * - `err` may be NULL. A function that fails returns NULL or false and changes nothing.
 * - Every `_destroy` accepts NULL.
 * - Text is UTF-8, times are milliseconds, and y points down. */
#ifndef REEL_BASE_H
#define REEL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REEL_VERSION_MAJOR 0
#define REEL_VERSION_MINOR 2
#define REEL_VERSION_PATCH 0

#ifndef REEL_API
#if defined(_WIN32) && defined(REEL_BUILDING_DLL)
#define REEL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define REEL_API __attribute__((visibility("default")))
#else
#define REEL_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* An index that refers to nothing. */
#define REEL_NONE UINT32_MAX

/* The version of the library that is linked, such as "0.2.0". */
REEL_API const char *reel_version(void);

/* New values are only ever added at the end. */
typedef enum reel_status {
    REEL_OK,
    REEL_NO_MEMORY,
    REEL_UNREADABLE,
    REEL_UNWRITABLE,
    REEL_TRUNCATED,
    REEL_BAD_FORMAT,
    REEL_BAD_VALUE,
    REEL_BAD_REFERENCE,
    REEL_DUPLICATE_NAME,
    REEL_OVER_LIMIT,
    REEL_UNSUPPORTED,
    REEL_UNKNOWN_ANIMATION,
    REEL_UNKNOWN_PART,
    REEL_UNKNOWN_TARGET,
    REEL_RESERVED_ID,
    REEL_UNKNOWN_STATE,
    REEL_UNKNOWN_LAYER,
    REEL_UNKNOWN_PARAMETER,
    REEL_UNKNOWN_TRACK,
    REEL_SPAWN_LIMIT,
} reel_status;

/* Public structs hold enums, so a program and the library must agree on their width. Options such as -fshort-enums
 * narrow all small enums alike, so this one stands for the rest. */
#if defined(__cplusplus) && __cplusplus >= 201103L
static_assert(sizeof(reel_status) == 4, "reel needs 32-bit enums: compile with -fno-short-enums");
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
_Static_assert(sizeof(reel_status) == 4, "reel needs 32-bit enums: compile with -fno-short-enums");
#else
typedef char reel_needs_32_bit_enums[sizeof(reel_status) == 4 ? 1 : -1];
#endif

/* The code as the command line prints it, such as "bad_format". */
REEL_API const char *reel_status_name(reel_status status);

/* Owned by the caller; nothing in it needs freeing. Written only on failure. */
typedef struct reel_error {
    reel_status status;
    uint32_t line, column; /* In text, from 1; otherwise 0. */
    size_t offset;         /* Bytes from the start of the uncompressed file, where that is known. */
    char message[1024];    /* The file, the place and the cause, on one line that is safe to print. */
} reel_error;

/* Receives what was skipped or repaired. Calls for one operation never overlap. Default: warnings are dropped. */
typedef struct reel_warnings {
    void (*report)(void *user, const reel_error *warning);
    void *user;
} reel_warnings;

/* `resize` is realloc, and frees `block` when `size` is 0. Blocks are aligned as by malloc. Default: libc. */
typedef struct reel_allocator {
    void *(*resize)(void *user, void *block, size_t size);
    void *user;
} reel_allocator;

typedef struct reel_bytes {
    const void *data;
    size_t size;
} reel_bytes;

/* File access, for archives and asset systems. Default: stdio. */
typedef struct reel_files {
    /* Gives the whole of `path`, or returns false if there is no such file. */
    bool (*read)(void *user, const char *path, reel_bytes *contents);
    void (*release)(void *user, reel_bytes contents); /* Optional; called once for each successful read. */
    void *user;
} reel_files;

/* A host's job system. Default: everything runs on the calling thread. Results never depend on it. */
typedef struct reel_jobs {
    /* Calls task(context, i) for each i below `count`, in any order on any threads, and returns when all are done. */
    void (*run)(void *user, void (*task)(void *context, uint32_t index), void *context, uint32_t count);
    void *user;
    uint32_t threads; /* How many tasks can run at once; sets how finely work is split. */
} reel_jobs;

/* Input past a limit is refused with REEL_OVER_LIMIT. */
typedef struct reel_limits {
    size_t max_bytes;        /* Of one file, decompressed. Default: 256 MiB. */
    uint32_t max_nesting;    /* Sprites inside sprites. Default: 256. */
    uint32_t max_parts;      /* In one frame. Default: 1,000,000. */
    uint32_t max_image_side; /* Default: 16,384. */
    uint32_t max_json_depth; /* Default: 64. */
} reel_limits;

#ifdef __cplusplus
}
#endif
#endif
