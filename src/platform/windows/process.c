/* platform/process.h on Windows. The workers are in worker.c. */
#include "platform/process.h"

#include "platform/windows/system.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_bool is_holding, was_interrupted;
static UINT given_code_page; /* To put back at exit, since the console outlives this program. 0 if unchanged. */

static void restore_console(void) {
    if (given_code_page) SetConsoleOutputCP(given_code_page);
}

static void flush_and_restore_console(void) {
    fflush(NULL);
    restore_console();
}

/* Runs on a thread of its own. Windows ends the process if this returns false. When the window is being closed, it does
 * so whatever this returns. */
static BOOL WINAPI on_interrupt(DWORD event) {
    bool is_second = atomic_exchange(&was_interrupted, true) && event == CTRL_C_EVENT;
    bool is_closing = event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT;
    if (is_holding && is_closing) Sleep(INFINITE); /* Until reel_release_interrupts(), or Windows' own time limit. */
    if (is_holding && !is_second) return true;
    restore_console();
    return false;
}

static bool is_console(DWORD stream) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(stream), &mode);
}

void reel_process_begin(int *argc, char ***argv) {
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), argc);
    *argv = g_new0(char *, *argc + 1);
    for (int i = 0; i < *argc; i++) (*argv)[i] = reel_narrow_text(words[i]);
    LocalFree(words);
    /* Output is UTF-8 with bare line feeds, as on every system, and the console is told to read it so. */
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    if ((is_console(STD_OUTPUT_HANDLE) || is_console(STD_ERROR_HANDLE)) && GetConsoleOutputCP() != CP_UTF8) {
        given_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(flush_and_restore_console);
    }
    /* Unbuffered, a character may reach the console a byte at a time. */
    if (is_console(STD_OUTPUT_HANDLE)) setvbuf(stdout, NULL, _IOFBF, 1 << 20);
    SetConsoleCtrlHandler(on_interrupt, true);
}

void reel_hold_interrupts(void) {
    is_holding = true;
}

bool reel_is_interrupted(void) {
    return was_interrupted;
}

void reel_note_interrupt(void) {
    was_interrupted = true;
}

void reel_release_interrupts(void) {
    is_holding = false;
    if (!was_interrupted) return;
    flush_and_restore_console();
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

uint32_t reel_count_cores(void) {
    return g_get_num_processors();
}

uint64_t reel_machine_memory(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    return GlobalMemoryStatusEx(&memory) ? memory.ullTotalPhys : (uint64_t)4 << 30;
}

void reel_limit_memory(uint64_t bytes, uint32_t threads) {
    static HANDLE job;
    (void)threads; /* Only the part of a stack that is in use counts. */
    if (!job && (job = CreateJobObjectW(NULL, NULL))) AssignProcessToJobObject(job, GetCurrentProcess());
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                   .ProcessMemoryLimit = bytes};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

bool reel_terminal_can_redraw(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) && SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void reel_flush_terminal(void) {
    if (is_console(STD_OUTPUT_HANDLE)) fflush(stdout);
}

void reel_keep_terminal_open(void) {
    DWORD process;
    if (GetConsoleProcessList(&process, 1) != 1 || !IsWindowVisible(GetConsoleWindow())) return;
    if (!is_console(STD_INPUT_HANDLE) || !is_console(STD_OUTPUT_HANDLE)) return;
    fputs("\nPress Enter to close this window.", stdout);
    fflush(stdout);
    _setmode(_fileno(stdin), _O_TEXT);
    getchar();
}

void *reel_library_function(const char *library, const char *name, const char **cause) {
    (void)library, (void)name;
    *cause = "reel has no headless OpenGL on Windows";
    return NULL;
}
