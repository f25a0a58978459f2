/* Helpers for calling Windows: its errors as errno, its text as UTF-8, opening handles, and retrying on a busy file. */
#include "platform/windows/system.h"

#include "base/wide_path.h"

static int errno_of(DWORD error) {
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NOT_READY:
    case ERROR_DELETE_PENDING: return ENOENT;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE: return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIR_NOT_EMPTY: return ENOTEMPTY;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILE_TOO_LARGE: return EFBIG;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT: return ENOMEM;
    default: return EIO;
    }
}

bool reel_check_windows(bool ok) {
    if (!ok) errno = errno_of(GetLastError());
    return ok;
}

/* Unlike GLib's, this conversion does not fail on half of a surrogate pair, which a file's name may hold. */
char *reel_narrow_text(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = g_malloc0((size_t)size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

void reel_close_handle(HANDLE handle) {
    if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
}

HANDLE reel_open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation, DWORD flags) {
    g_autofree wchar_t *wide = reel_wide_path(path);
    if (!wide) return INVALID_HANDLE_VALUE;
    HANDLE file = CreateFileW(wide, access, sharing, NULL, creation, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    reel_check_windows(file != INVALID_HANDLE_VALUE);
    return file;
}

bool reel_should_retry(int *tries) {
    if ((errno != EBUSY && errno != EACCES) || ++*tries > 9) return false;
    Sleep(1u << *tries); /* A second in all. */
    return true;
}
