/* Making errors and warnings. Control characters and invalid UTF-8 in a message are escaped, so a user's text may be
 * formatted into it as it is. */
#ifndef REEL_BASE_ERROR_H
#define REEL_BASE_ERROR_H

#include <stdarg.h>

#include "reel/base.h"

/* These options let the compiler drop the checks that keep NaN and infinity out of a pose, and the results are wrong.
 */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "reel needs NaN and infinity, which -ffast-math, -Ofast, -ffinite-math-only and /fp:fast assume away. \
Add -fno-fast-math or /fp:precise for this file; the rest of your program may keep its options."
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define REEL_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define REEL_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define REEL_PRINTF(format_index)
#endif

/* Fills `err`, which may be NULL. The arguments may include `err->message`, to add context. */
void reel_set_error(reel_error *err, reel_status status, const char *format, ...) REEL_PRINTF(3);
bool reel_vfail(reel_error *err, reel_status status, const char *format, va_list arguments);

static inline bool reel_failed(void) {
    return false;
}

/* reel_set_error() that gives false. It is a macro so that the compiler and the static analyser can see that. */
#define reel_fail(...) (reel_set_error(__VA_ARGS__), reel_failed())

/* `file` may be NULL. */
static inline bool reel_fail_memory(reel_error *err, const char *file) {
    return reel_fail(err, REEL_NO_MEMORY, "%s%sout of memory", file ? file : "", file ? ": " : "");
}

/* `warnings` may be NULL. */
void reel_warn(const reel_warnings *warnings, reel_status status, const char *format, ...) REEL_PRINTF(3);

/* The limits with each zero replaced by its default. `limits` may be NULL. */
reel_limits reel_limits_resolve(const reel_limits *limits);

#endif
