/* What the files of the Windows side share. */
#ifndef REEL_PLATFORM_WINDOWS_SYSTEM_H
#define REEL_PLATFORM_WINDOWS_SYSTEM_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <glib.h>
#include <stdbool.h>

/* Returns `ok`. If that is false, it sets errno from GetLastError(). */
bool reel_check_windows(bool ok);
/* As UTF-8, for g_free(). */
char *reel_narrow_text(const wchar_t *text);
/* Closes a handle, which may be INVALID_HANDLE_VALUE. */
void reel_close_handle(HANDLE handle);
/* CreateFileW() on a UTF-8 path, which may be a folder's. Sets errno. */
HANDLE reel_open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags);
/* Whether to try again what failed with errno, after a pause. Virus scanners and the search index open each new file
 * for a moment, which blocks renaming or removing it. `tries` starts at 0. */
bool reel_should_retry(int *tries);
/* Fails with EILSEQ if reel_legal_name() would change the last name of the path. */
bool reel_check_new_name(const char *path);
/* Notes that Ctrl-C ended a worker, since this process's own handler may not have run yet. */
void reel_note_interrupt(void);

#define REEL_SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

#endif
