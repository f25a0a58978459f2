/* Converts a UTF-8 path to the absolute UTF-16 (wchar_t) form that Windows takes literally. */
#include "base/wide_path.h"

#if defined(_WIN32) && !defined(REEL_NO_STDIO)
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/text.h"

/* _wfullpath() drops the dots that end a name, and takes some names for devices. To stop that, each name is wrapped
 * in this non-character while it passes through. */
enum { UTF16_GUARD = 0xffff };
enum { UTF16_MAX_PATH = 32767 };

static wchar_t *utf16_append(wchar_t *out, const char *text, size_t size) {
    for (size_t length; size > 0; text += length, size -= length) {
        uint32_t character;
        length = reel_utf8_decode(text, size, &character);
        if (character == REEL_NONE) character = REEL_REPLACEMENT_CHARACTER;
        if (character >= 0x10000) *out++ = (wchar_t)(0xd7c0 + (character >> 10));
        *out++ = (wchar_t)(character >= 0x10000 ? 0xdc00 + (character & 0x3ff) : character);
    }
    return out;
}

static wchar_t *utf16_guard_names(const char *path) {
    wchar_t *utf16 = calloc(3 * strlen(path) + 1, sizeof *utf16), *out = utf16;
    if (!utf16) return NULL;
    bool is_prefixed = strspn(path, "/\\") == 2 && path[2] == '?';
    size_t drive = is_prefixed ? 4 * (path[3] != 0) : 0;
    drive += path[drive] && path[drive + 1] == ':' ? 2 : 0;
    out = utf16_append(out, path, drive);
    for (const char *name = path + drive; *name;) {
        size_t length = strcspn(name, "/\\");
        bool is_guarded = length > 2 || strspn(name, ".") < length;
        if (is_guarded) *out++ = UTF16_GUARD;
        out = utf16_append(out, name, length);
        if (is_guarded) *out++ = UTF16_GUARD;
        name += length;
        if (*name) *out++ = L'\\', name++;
    }
    return utf16;
}

wchar_t *reel_wide_path(const char *path) {
    if (_stricmp(path, "NUL") == 0) return _wcsdup(L"\\\\.\\NUL");
    errno = ENOENT;
    wchar_t *guarded = path[0] ? utf16_guard_names(path) : NULL, *full = malloc(UTF16_MAX_PATH * sizeof *full);
    bool resolved = guarded && full && _wfullpath(full, guarded, UTF16_MAX_PATH);
    wchar_t *utf16 = resolved ? calloc(wcslen(full) + sizeof "\\\\?\\UNC", sizeof *utf16) : NULL;
    if (utf16) {
        bool is_share = full[0] == L'\\' && full[2] != L'?' && full[2] != L'.';
        wcscpy(utf16, is_share ? L"\\\\?\\UNC" : full[0] == L'\\' ? L"" : L"\\\\?\\");
        wchar_t *out = utf16 + wcslen(utf16);
        for (const wchar_t *at = full + is_share; *at; at++) {
            if (*at != UTF16_GUARD) *out++ = *at;
        }
    }
    free(full);
    free(guarded);
    return utf16;
}
#endif
