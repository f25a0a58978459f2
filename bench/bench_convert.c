/* Conversion from the SWF's file to the bundle's, beside libpng merely saving the pages. */
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"
#include "convert/conversion.h"
#include "reel/threads.h"
#include "support/support.h"

typedef struct subject {
    const char *name;
    test_path path;
    double ffdec_seconds; /* CPU time of FFDec 26's shape export: a stated baseline, not measured here. */
} subject;

typedef struct job {
    const char *path;
    reel_convert_desc desc;
    reel_conversion_summary summary;
    double cpu_seconds; /* The least of any run. */
} job;

static double cpu_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static reel_conversion *convert(const job *j) {
    reel_bytes swf;
    char *contents = test_read_file(j->path, &swf.size);
    swf.data = contents;
    reel_error err;
    reel_conversion *conversion = reel_convert(swf, &j->desc, &err);
    bench_require(conversion != NULL, &err);
    free(contents);
    return conversion;
}

static void convert_and_write(void *context) {
    job *j = context;
    double start = cpu_time();
    reel_conversion *conversion = convert(j);
    reel_error err;
    test_path folder = test_scratch_path(j->desc.loose_images ? "loose" : "bundle");
    bench_require(reel_conversion_write(conversion, folder.text, &(reel_write_desc){.jobs = j->desc.jobs}, &err), &err);
    j->summary = reel_conversion_summarize(conversion);
    reel_conversion_destroy(conversion);
    double taken = cpu_time() - start;
    if (j->cpu_seconds == 0 || taken < j->cpu_seconds) j->cpu_seconds = taken;
}

static void save_with_libpng(void *context) {
    const reel_conversion *conversion = context;
    for (uint32_t i = 0; i < conversion->data.pages.count; i++) {
        const reel_pixels *page = &conversion->pages[i];
        png_image image = {
            .version = PNG_IMAGE_VERSION, .width = page->width, .height = page->height, .format = PNG_FORMAT_RGBA};
        bench_require(png_image_write_to_file(&image, test_scratch_path("libpng.png").text, 0, page->data, 0, NULL),
                      NULL);
    }
}

static void compare_with_libpng(const subject *s, reel_jobs jobs) {
    job j = {s->path.text, .desc = {.fit = REEL_FIT_NONE, .scale = 2, .jobs = jobs}};
    reel_conversion *pages = convert(&j);
    bench_work work[] = {{.run = convert_and_write, .context = &j}, {.run = save_with_libpng, .context = pages}};
    bench_compare(work, REEL_COUNT(work), 0.5);
    bench_row("Convert, --fit none --scale 2", s->name, "%.0f ms; libpng saves the pages in %.0f ms (%.2f of its time)",
              work[0].seconds * 1e3, work[1].seconds * 1e3, work[0].seconds / work[1].seconds);
    reel_conversion_destroy(pages);
}

static void compare_with_ffdec(const subject *s, reel_jobs jobs) {
    job j = {s->path.text, .desc = {.fit = REEL_FIT_NONE, .loose_images = true, .jobs = jobs}};
    bench_work work = {.run = convert_and_write, .context = &j};
    bench_compare(&work, 1, 0.3);
    char baseline[80] = "";
    if (s->ffdec_seconds > 0) {
        snprintf(baseline, sizeof baseline, "; %.0fx FFDec's stated %.1f s", s->ffdec_seconds / j.cpu_seconds,
                 s->ffdec_seconds);
    }
    bench_row("Convert, --fit none --images", s->name, "%.0f ms, %.0f ms of CPU%s", work.seconds * 1e3,
              j.cpu_seconds * 1e3, baseline);
}

static void time_defaults(const subject *s, double scale, reel_jobs jobs) {
    job j = {s->path.text, .desc = {.scale = scale, .jobs = jobs}};
    bench_work work = {.run = convert_and_write, .context = &j};
    bench_compare(&work, 1, 0.2);
    bench_row(scale == 1 ? "Convert" : "Convert, --scale 2", s->name,
              "%.0f ms; %u images use %.1f%% of %.1f MiB of pages", work.seconds * 1e3, j.summary.images,
              j.summary.page_use * 100, (double)j.summary.texture_bytes / (1 << 20));
}

int main(void) {
    subject subjects[] = {{"hero", test_source_path("samples/hero.swf"), 0},
                          {.name = "spirit2159src", .ffdec_seconds = 4.9},
                          {.name = "wu_kong", .ffdec_seconds = 5.5},
                          {.name = "123620-idle", .ffdec_seconds = 4.4}};
    reel_error err;
    reel_threads *threads = reel_threads_create(0, &err);
    bench_require(threads != NULL, &err);
    reel_jobs jobs = reel_threads_jobs(threads);
    for (size_t i = 0; i < REEL_COUNT(subjects); i++) {
        subject *s = &subjects[i];
        char relative[64];
        snprintf(relative, sizeof relative, "corpus/swf/%s.swf", s->name);
        if (i > 0 && !test_shared_path(relative, &s->path)) break;
        time_defaults(s, 1, jobs);
        time_defaults(s, 2, jobs);
        compare_with_libpng(s, jobs);
        compare_with_ffdec(s, jobs);
    }
    reel_threads_destroy(threads);
    return 0;
}
