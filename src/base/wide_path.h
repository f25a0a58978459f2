/* Paths as Windows takes them. Its narrow functions read them in the user's code page, and stop at 260 characters. */
#ifndef REEL_BASE_WIDE_PATH_H
#define REEL_BASE_WIDE_PATH_H

#include <stddef.h>

/* On Windows only. From UTF-8 to an absolute path with the prefix \\?\, under which it may be of any length and every
 * name means itself, even "con.swf" or one that ends in a dot. Gives NULL and errno on failure; otherwise free() it. */
wchar_t *reel_wide_path(const char *path);

#endif
