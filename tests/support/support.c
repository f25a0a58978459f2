#include "support/support.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define TEMPORARY_FOLDER setting("TEMP", ".")
#define mkdtemp(pattern) (_mktemp(pattern) && mkdir(pattern) == 0)
#else
#define TEMPORARY_FOLDER setting("TMPDIR", "/tmp")
#endif

/* SplitMix64. */
uint64_t test_random_next(test_random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

uint32_t test_random_below(test_random *random, uint32_t bound) {
    return (uint32_t)((test_random_next(random) >> 32) * bound >> 32);
}

double test_random_between(test_random *random, double least, double most) {
    return least + (most - least) * (double)(test_random_next(random) >> 11) * 0x1p-53;
}

typedef union heap_header {
    size_t size;
    max_align_t alignment;
} heap_header;

static void *heap_resize(void *user, void *block, size_t size) {
    test_heap *heap = user;
    heap_header *header = block ? (heap_header *)block - 1 : NULL;
    size_t old_size = header ? header->size : 0;
    if (size == 0) {
        heap->blocks -= header != NULL;
        heap->bytes -= old_size;
        free(header);
        return NULL;
    }
    if (++heap->calls == heap->fail_at) return NULL;
    header = realloc(header, sizeof *header + size);
    if (!header) return NULL;
    header->size = size;
    heap->blocks += block == NULL;
    heap->bytes = heap->bytes - old_size + size;
    if (heap->bytes > heap->peak_bytes) heap->peak_bytes = heap->bytes;
    return header + 1;
}

reel_allocator test_heap_allocator(test_heap *heap) {
    return (reel_allocator){heap_resize, heap};
}

static void collect_warning(void *user, const reel_error *warning) {
    test_warnings *warnings = user;
    size_t used = strlen(warnings->text);
    snprintf(warnings->text + used, sizeof warnings->text - used, "%s: %s\n", reel_status_name(warning->status),
             warning->message);
    warnings->count++;
}

reel_warnings test_warnings_sink(test_warnings *warnings) {
    return (reel_warnings){collect_warning, warnings};
}

_Noreturn static void give_up(const char *path) {
    perror(path);
    exit(1);
}

static test_path join(const char *folder, const char *relative) {
    test_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, relative) >= (int)sizeof path.text) give_up(relative);
    return path;
}

static const char *setting(const char *variable, const char *fallback) {
    const char *value = getenv(variable);
    return value ? value : fallback;
}

test_path test_source_path(const char *relative) {
    return join(setting("REEL_SOURCE", "."), relative);
}

bool test_shared_path(const char *relative, test_path *path) {
    *path = join(setting("REEL_SHARED", "../shared"), relative);
    if (access(path->text, R_OK) == 0) return true;
    fprintf(stderr, "skipped: there is no %s\n", path->text);
    return false;
}

static test_path scratch;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch.text, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

test_path test_scratch_path(const char *relative) {
    if (!scratch.text[0]) {
        scratch = join(TEMPORARY_FOLDER, "reel-test-XXXXXX");
        if (!mkdtemp(scratch.text)) give_up(scratch.text);
        atexit(remove_scratch);
    }
    return join(scratch.text, relative);
}

bool test_use_decimal_comma(void) {
#ifdef _WIN32
    return setlocale(LC_NUMERIC, "de-DE") != NULL;
#else
    char command[1200];
    snprintf(command, sizeof command, "localedef -i de_DE -f ISO-8859-1 '%s'", test_scratch_path("comma").text);
    setenv("LOCPATH", test_scratch_path("").text, 1);
    if (system(command) == 0 && setlocale(LC_NUMERIC, "comma")) return true;
    puts("skipped: localedef cannot make a German locale");
    return false;
#endif
}

reel_bytes test_text(const char *text) {
    return (reel_bytes){text, strlen(text)};
}

char *test_read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) give_up(path);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *data = malloc(length + 1);
    if (!data || fread(data, 1, length, file) != length) give_up(path);
    fclose(file);
    data[length] = 0;
    if (size) *size = length;
    return data;
}

void test_write_file(const char *path, reel_bytes contents) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(contents.data, 1, contents.size, file) != contents.size || fclose(file) != 0) give_up(path);
}
