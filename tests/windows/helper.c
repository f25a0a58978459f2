/* Does to reel.exe what only a Windows program can.
 *   helper hold FILE COMMAND     runs the command while it has the file open, as an editor would
 *   helper console PAGE COMMAND  runs it in a console with that code page, and writes the screen to screen.txt
 *   helper ctrl-c PATH COMMAND   likewise, and presses Ctrl-C once the path exists
 * The exit status is the command's, or 130 if Ctrl-C ended it. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static HANDLE start(wchar_t *command, DWORD flags, HANDLE screen) {
    STARTUPINFOW startup = {
        .cb = sizeof startup, .dwFlags = screen ? STARTF_USESTDHANDLES : 0, .hStdOutput = screen, .hStdError = screen};
    PROCESS_INFORMATION started;
    if (!CreateProcessW(NULL, command, NULL, NULL, true, flags, NULL, NULL, &startup, &started)) exit(100);
    return started.hProcess;
}

static int status_of(HANDLE process) {
    DWORD status = 0;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    return status == STATUS_CONTROL_C_EXIT ? 130 : (int)status;
}

static BOOL WINAPI ignore_event(DWORD event) {
    (void)event;
    return true;
}

static int run_in_this_console(wchar_t **words) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, true};
    HANDLE screen = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                &inherited, OPEN_EXISTING, 0, NULL);
    bool interrupts = wcscmp(words[1], L"ctrl-c") == 0;
    SetConsoleOutputCP(interrupts ? 437 : wcstoul(words[2], NULL, 10));
    SetConsoleCtrlHandler(NULL, false);
    SetConsoleCtrlHandler(ignore_event, true);
    HANDLE process = start(words[3], 0, screen);
    while (interrupts && GetFileAttributesW(words[2]) == INVALID_FILE_ATTRIBUTES) {
        if (WaitForSingleObject(process, 5) != WAIT_TIMEOUT) break;
    }
    if (interrupts) GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    int status = status_of(process);
    static wchar_t text[8000];
    DWORD count = 0;
    ReadConsoleOutputCharacterW(screen, text, ARRAYSIZE(text), (COORD){0, 0}, &count);
    FILE *file = fopen("screen.txt", "wb");
    if (!file) return 101;
    fwrite(text, sizeof *text, count, file);
    fwprintf(file, L"code page %u", GetConsoleOutputCP());
    fclose(file);
    return status;
}

int main(void) {
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    if (count != 4) return 102;
    if (wcscmp(words[1], L"hold") == 0) {
        HANDLE file = CreateFileW(words[2], GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
        return file == INVALID_HANDLE_VALUE ? 103 : status_of(start(words[3], 0, NULL));
    }
    if (getenv("HELPER_HAS_CONSOLE")) return run_in_this_console(words);
    SetEnvironmentVariableW(L"HELPER_HAS_CONSOLE", L"1");
    return status_of(start(GetCommandLineW(), CREATE_NO_WINDOW, NULL));
}
