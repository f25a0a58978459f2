/* The workers of platform/process.h on Windows. A channel is one end of a named pipe. */
#include <stdlib.h>

#include "platform/process.h"
#include "platform/windows/system.h"

enum { PIPE_BYTES = 1 << 16, LONGEST_PATH = 32768 };

static HANDLE handle_of(intptr_t number) {
    return (HANDLE)number; /* NOLINT(performance-no-int-to-ptr): a handle is a number that is typed as a pointer. */
}

/* Quotes a word as CommandLineToArgvW() reads it: backslashes are doubled only before a quote. */
static void append_word(GString *line, const char *word) {
    g_string_append(line, " \"");
    for (size_t backslashes = 0;; word++) {
        for (; (*word == '"' || !*word) && backslashes > 0; backslashes--) g_string_append_c(line, '\\');
        if (!*word) break;
        backslashes = *word == '\\' ? backslashes + 1 : 0;
        if (*word == '"') g_string_append_c(line, '\\');
        g_string_append_c(line, *word);
    }
    g_string_append_c(line, '"');
}

/* Windows ends the processes of this job when its last handle closes, which is when this process ends. */
static HANDLE job_of_workers(void) {
    static HANDLE job;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    if (!job && (job = CreateJobObjectW(NULL, NULL))) {
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }
    return job;
}

static HANDLE start_process(HANDLE channel, const char *const *arguments) {
    static wchar_t program[LONGEST_PATH];
    GetModuleFileNameW(NULL, program, LONGEST_PATH);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "reel --worker %ld", HandleToLong(channel));
    for (; *arguments; arguments++) append_word(line, *arguments);
    g_autofree wchar_t *wide = g_utf8_to_utf16(line->str, -1, NULL, NULL, NULL);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    /* Started by a program that has no console, each worker would open a window of its own. */
    DWORD flags = CREATE_SUSPENDED | (GetConsoleCP() ? 0 : DETACHED_PROCESS);
    PROCESS_INFORMATION started;
    if (!reel_check_windows(CreateProcessW(program, wide, NULL, NULL, true, flags, NULL, NULL, &startup, &started))) {
        return NULL;
    }
    AssignProcessToJobObject(job_of_workers(), started.hProcess);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return started.hProcess;
}

bool reel_worker_start(reel_worker *worker, const char *const *arguments) {
    g_autofree char *name = g_strdup_printf("\\\\.\\pipe\\reel-%lu-%08x", GetCurrentProcessId(), g_random_int());
    HANDLE ours = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                   PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (!reel_check_windows(ours != INVALID_HANDLE_VALUE)) return false;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, true};
    HANDLE theirs =
        CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, FILE_FLAG_OVERLAPPED, NULL);
    HANDLE process = reel_check_windows(theirs != INVALID_HANDLE_VALUE) ? start_process(theirs, arguments) : NULL;
    reel_close_handle(theirs);
    if (process) *worker = (reel_worker){(intptr_t)process, (intptr_t)ours};
    if (!process) CloseHandle(ours);
    return process != NULL;
}

reel_worker reel_worker_connect(const char *channel) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); /* A crash must not wait for a click. */
    return (reel_worker){.channel = strtol(channel, NULL, 10)};
}

static bool transfer(const reel_worker *worker, char *data, size_t size, bool sends) {
    HANDLE channel = handle_of(worker->channel), done = CreateEventW(NULL, true, false, NULL);
    for (DWORD count = 0; size > 0; data += count, size -= count) {
        OVERLAPPED call = {.hEvent = done};
        bool ok = sends ? WriteFile(channel, data, size, NULL, &call) : ReadFile(channel, data, size, NULL, &call);
        if ((!ok && GetLastError() != ERROR_IO_PENDING) || !GetOverlappedResult(channel, &call, &count, true)) break;
    }
    CloseHandle(done);
    return size == 0;
}

bool reel_worker_send(const reel_worker *worker, const void *data, size_t size) {
    return transfer(worker, (char *)data, size, true);
}

bool reel_worker_receive(const reel_worker *worker, void *data, size_t size) {
    return transfer(worker, data, size, false);
}

/* A read of no bytes ends when there are some, or when the pipe breaks. Ctrl-C reaches the workers through the console.
 */
uint32_t reel_worker_wait(const reel_worker *workers, uint32_t count) {
    OVERLAPPED *reads = g_new0(OVERLAPPED, count);
    GPollFD *events = g_new0(GPollFD, count);
    uint32_t ready = REEL_NONE, begun = 0;
    for (char none; begun < count && ready == REEL_NONE; begun++) {
        reads[begun].hEvent = CreateEventW(NULL, true, false, NULL);
        events[begun] = (GPollFD){(gint64)reads[begun].hEvent, G_IO_IN, 0};
        if (!workers[begun].process) continue;
        HANDLE channel = handle_of(workers[begun].channel);
        if (ReadFile(channel, &none, 0, NULL, &reads[begun]) || GetLastError() != ERROR_IO_PENDING) ready = begun;
    }
    uint32_t not_pending = ready;
    while (ready == REEL_NONE) {
        g_poll(events, count, -1); /* Unlike WaitForMultipleObjects(), it takes more than 64. */
        for (uint32_t i = 0; i < count; i++) ready = events[i].revents ? i : ready;
    }
    for (uint32_t i = 0; i < begun; i++) {
        if (workers[i].process && i != not_pending) {
            CancelIo(handle_of(workers[i].channel));
            GetOverlappedResult(handle_of(workers[i].channel), &reads[i], &(DWORD){0}, true);
        }
        CloseHandle(reads[i].hEvent);
    }
    g_free(events);
    g_free(reads);
    return ready;
}

const char *reel_worker_end(reel_worker *worker) {
    HANDLE process = handle_of(worker->process);
    DWORD status = 0;
    CloseHandle(handle_of(worker->channel));
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    *worker = (reel_worker){0};
    if (status == STATUS_CONTROL_C_EXIT) reel_note_interrupt();
    return status >= STATUS_ACCESS_VIOLATION ? "it crashed" : "it ended without a result";
}
