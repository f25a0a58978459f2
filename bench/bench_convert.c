/* Conversion from the SWF's file to the bundle's, beside libpng merely saving the pages. */
#include <libdeflate.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "bench.h"
#include "convert/conversion.h"
#include "image/png.h"
#include "reel/threads.h"
#include "support/support.h"

typedef struct subject {
    const char *name;
    test_path path;
} subject;

typedef struct job {
    const char *path;
    reel_convert_desc desc;
    reel_conversion_summary summary;
} job;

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
    reel_conversion *conversion = convert(j);
    reel_error err;
    test_path folder = test_scratch_path("bundle");
    bench_require(reel_conversion_write(conversion, folder.text, &(reel_write_desc){.jobs = j->desc.jobs}, &err), &err);
    j->summary = reel_conversion_summarize(conversion);
    reel_conversion_destroy(conversion);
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

/* One page as reel compresses it, in bands on all cores, and the same filtered rows in one call to libdeflate. */
typedef struct page_job {
    const reel_pixels *page;
    reel_jobs jobs;
    reel_buffer rows, packed;
} page_job;

static void compress_in_bands(void *context) {
    page_job *j = context;
    j->packed.size = 0;
    reel_png_compress(j->page, &j->jobs, &j->packed);
}

static void compress_at_once(void *context) {
    page_job *j = context;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(4);
    bench_require(compressor && libdeflate_zlib_compress(compressor, j->rows.data, j->rows.size, j->packed.data,
                                                         j->packed.capacity) > 0,
                  NULL);
    libdeflate_free_compressor(compressor);
}

static void compare_with_one_call(const subject *s, reel_jobs jobs) {
    reel_conversion *conversion = convert(&(job){s->path.text, .desc.jobs = jobs});
    page_job j = {conversion->pages, jobs, {0}, {0}};
    compress_in_bands(&j);
    uLongf size = (4 * (uLongf)j.page->width + 1) * j.page->height;
    bench_require(reel_buffer_extend(&j.rows, size) &&
                      uncompress((Bytef *)j.rows.data, &size, (Bytef *)j.packed.data, j.packed.size) == Z_OK &&
                      reel_buffer_extend(&j.packed, size),
                  NULL);
    bench_work work[] = {{.run = compress_in_bands, .context = &j}, {.run = compress_at_once, .context = &j}};
    bench_compare(work, REEL_COUNT(work), 0.3);
    bench_row("Compress a page in bands", s->name, "%.1f ms, filters included; one libdeflate call takes %.2fx as long",
              work[0].seconds * 1e3, work[1].seconds / work[0].seconds);
    reel_buffer_free(&j.rows);
    reel_buffer_free(&j.packed);
    reel_conversion_destroy(conversion);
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
    subject subjects[] = {{"hero", test_source_path("samples/hero.swf")},
                          {.name = "spirit2159src"},
                          {.name = "wu_kong"},
                          {.name = "123620-idle"}};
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
        compare_with_one_call(s, jobs);
    }
    reel_threads_destroy(threads);
    return 0;
}
