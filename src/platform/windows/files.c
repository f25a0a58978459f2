/* The system's part of platform/files.h on Windows. The functions that deal with names are in names.c. */
#include "platform/files.h"

#include <io.h>
#include <string.h>

#include "base/wide_path.h"
#include "platform/windows/system.h"

const char *reel_error_text(int cause) {
    if (cause == EBUSY) return "another program has it open; close it there and try again";
    if (cause == EILSEQ)
        return "Windows allows no name like CON or NUL, with a dot or space at its end, or with <>:\"|?*";
    return strerror(cause);
}

/* Windows counts 100 ns steps from 1601. */
static int64_t nanoseconds(LARGE_INTEGER time) {
    return (int64_t)(((uint64_t)time.QuadPart - UINT64_C(116444736000000000)) * 100);
}

static reel_path_info describe(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times = {0};
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts)) {
        return (reel_path_info){.kind = REEL_PATH_DEVICE};
    }
    GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times);
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) {
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag);
    }
    /* Symbolic links and junctions are reparse points, but so are the ordinary files of OneDrive. */
    reel_path_kind kind = IsReparseTagNameSurrogate(tag.ReparseTag)           ? REEL_PATH_LINK
                          : facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? REEL_PATH_FOLDER
                                                                              : REEL_PATH_FILE;
    return (reel_path_info){.kind = kind,
                            .hard_links = facts.nNumberOfLinks,
                            .volume = facts.dwVolumeSerialNumber,
                            .id = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                            .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                            .modified = nanoseconds(times.LastWriteTime),
                            .changed = nanoseconds(times.ChangeTime.QuadPart ? times.ChangeTime : times.LastWriteTime)};
}

static reel_path_info look_at(const char *path, DWORD flags) {
    HANDLE file = reel_open_handle(path, FILE_READ_ATTRIBUTES, REEL_SHARE_ALL, OPEN_EXISTING, flags);
    if (file == INVALID_HANDLE_VALUE) return (reel_path_info){.error = errno};
    reel_path_info info = describe(file);
    CloseHandle(file);
    /* Some network file systems give every file the id 0. */
    g_autofree char *real = info.id == 0 ? reel_real_path(path) : NULL;
    if (real) info.id = g_str_hash(real);
    return info;
}

reel_path_info reel_path_stat(const char *path) {
    return look_at(path, 0);
}

reel_path_info reel_path_lstat(const char *path) {
    return look_at(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

bool reel_path_is_read_only(const char *path) {
    g_autofree wchar_t *wide = reel_wide_path(path);
    return wide && _waccess(wide, W_OK) != 0;
}

bool reel_path_is_in_use(const char *path) {
    for (int tries = 0;;) {
        HANDLE file = reel_open_handle(path, DELETE, 0, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
        reel_close_handle(file);
        if (file != INVALID_HANDLE_VALUE || errno != EBUSY) return false;
        if (!reel_should_retry(&tries)) return true;
    }
}

/* `path` comes from reel_native_path(). */
static bool make_folder(const char *path) {
    if (reel_path_is_folder(path)) return true;
    g_autofree wchar_t *wide = reel_wide_path(path);
    if (!wide || !reel_make_parents(path)) return false;
    if (reel_check_windows(CreateDirectoryW(wide, NULL))) return true;
    if (errno != EEXIST) return false;
    errno = ENOTDIR;
    return reel_path_is_folder(path);
}

bool reel_make_parents(const char *path) {
    if (reel_path_lstat(path).kind != REEL_PATH_MISSING) return true;
    g_autofree char *native = reel_native_path(path), *parent = g_path_get_dirname(native);
    errno = ENOENT;
    bool is_root = strlen(parent) >= strlen(native); /* A root is missing only if its drive is. */
    return !is_root && reel_check_new_name(native) && make_folder(parent);
}

bool reel_read_folder_names(const char *path, GPtrArray *names) {
    g_autofree char *pattern = g_strconcat(path, "/*", NULL);
    g_autofree wchar_t *wide = reel_wide_path(path[0] ? pattern : "");
    if (!wide) return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    /* The root of an empty drive has not even "." in it. */
    if (!reel_check_windows(search != INVALID_HANDLE_VALUE)) return errno == ENOENT && reel_path_is_folder(path);
    do {
        bool is_dots = wcscmp(entry.cFileName, L".") == 0 || wcscmp(entry.cFileName, L"..") == 0;
        if (!is_dots) g_ptr_array_add(names, reel_narrow_text(entry.cFileName));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}
