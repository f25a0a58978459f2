/* Formats errors and warnings, names their codes, and holds the default limits. */
#include "base/error.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

#define VERSION_DIGITS(number) #number
#define VERSION_TEXT(major, minor, patch) VERSION_DIGITS(major) "." VERSION_DIGITS(minor) "." VERSION_DIGITS(patch)

const char *reel_version(void) {
    return VERSION_TEXT(REEL_VERSION_MAJOR, REEL_VERSION_MINOR, REEL_VERSION_PATCH);
}

const char *reel_status_name(reel_status status) {
    static const char *const names[] = {
        [REEL_OK] = "ok",
        [REEL_NO_MEMORY] = "no_memory",
        [REEL_UNREADABLE] = "unreadable",
        [REEL_UNWRITABLE] = "unwritable",
        [REEL_TRUNCATED] = "truncated",
        [REEL_BAD_FORMAT] = "bad_format",
        [REEL_BAD_VALUE] = "bad_value",
        [REEL_BAD_REFERENCE] = "bad_reference",
        [REEL_DUPLICATE_NAME] = "duplicate_name",
        [REEL_OVER_LIMIT] = "over_limit",
        [REEL_UNSUPPORTED] = "unsupported",
        [REEL_UNKNOWN_ANIMATION] = "unknown_animation",
        [REEL_UNKNOWN_PART] = "unknown_part",
        [REEL_UNKNOWN_TARGET] = "unknown_target",
        [REEL_RESERVED_ID] = "reserved_id",
        [REEL_UNKNOWN_STATE] = "unknown_state",
        [REEL_UNKNOWN_LAYER] = "unknown_layer",
        [REEL_UNKNOWN_PARAMETER] = "unknown_parameter",
        [REEL_UNKNOWN_TRACK] = "unknown_track",
        [REEL_SPAWN_LIMIT] = "spawn_limit",
    };
    return (size_t)status < REEL_COUNT(names) ? names[status] : "unknown";
}

bool reel_vfail(reel_error *err, reel_status status, const char *format, va_list arguments) {
    if (!err) return false;
    /* Longer than the message, so that a cut is seen and marked. */
    char raw[sizeof err->message + 8];
    vsnprintf(raw, sizeof raw, format, arguments);
    *err = (reel_error){.status = status};
    reel_text_printable(raw, err->message, sizeof err->message);
    return false;
}

void reel_set_error(reel_error *err, reel_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(err, status, format, arguments);
    va_end(arguments);
}

void reel_warn(const reel_warnings *warnings, reel_status status, const char *format, ...) {
    if (!warnings || !warnings->report) return;
    reel_error warning;
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(&warning, status, format, arguments);
    va_end(arguments);
    warnings->report(warnings->user, &warning);
}

reel_limits reel_limits_resolve(const reel_limits *limits) {
    reel_limits resolved = limits ? *limits : (reel_limits){0};
    if (!resolved.max_bytes) resolved.max_bytes = (size_t)256 << 20;
    if (!resolved.max_nesting) resolved.max_nesting = 256;
    if (!resolved.max_parts) resolved.max_parts = 1000000;
    if (!resolved.max_image_side) resolved.max_image_side = 16384;
    if (!resolved.max_json_depth) resolved.max_json_depth = 64;
    return resolved;
}
