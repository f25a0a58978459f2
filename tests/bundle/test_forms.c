/* Every form of bundle, from writing it to drawing it: whole, kept from an earlier release, cut short and damaged. */
#include <locale.h>
#include <stdio.h>

#include "convert/conversion.h"
#include "convert/write/write.h"
#include "image/codec.h"
#include "movie/builder.h"
#include "movie/movie.h"
#include "reel/convert.h"
#include "reel/cpu.h"
#include "reel/pose.h"
#include "support/bundles.h"
#include "support/check.h"

#define SAMPLER "tests/fixtures/sampler.swf"
enum { WIDTH = 96, HEIGHT = 64, PICTURE_BYTES = WIDTH * HEIGHT * 4 };

/* Each name is also a folder of tests/fixtures/v1. */
static const struct {
    const char *name;
    reel_convert_desc desc;
} forms[] = {
    {"json", {.page_size = 64, .anchor = REEL_ANCHOR_POINT, .anchor_point = {1, 2}}},
    {"binary", {.page_size = 64, .form = REEL_BUNDLE_BINARY}},
    {"images", {.loose_images = true, .whole_movie = true}},
    {"webp", {.form = REEL_BUNDLE_BINARY, .webp = true}},
    {"godot", {.form = REEL_BUNDLE_GODOT, .scale = 1.5}},
};

static reel_conversion *convert(const char *path, reel_convert_desc desc) {
    size_t size;
    char *swf = test_read_file(path, &size);
    desc.file = path;
    reel_error err;
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, &desc, &err);
    CHECK_OK(conversion, err);
    free(swf);
    return conversion;
}

/* Returns the folder, and in `movie` what the conversion gives without one. */
static test_path write_bundle(const char *path, reel_convert_desc desc, reel_movie **movie) {
    reel_conversion *conversion = convert(path, desc);
    /* A new one each time, since a character in the Godot form would stay beside the next. */
    static unsigned serial;
    char name[32];
    snprintf(name, sizeof name, "bundle-%u", serial++);
    test_path folder = test_scratch_path(name);
    reel_error err;
    CHECK_OK(reel_conversion_write(conversion, folder.text, NULL, &err), err);
    if (movie) CHECK_OK(*movie = reel_conversion_movie(conversion, &err), err);
    reel_conversion_destroy(conversion);
    return folder;
}

static test_bundle sampler_in_memory(reel_bundle_form form) {
    reel_convert_desc desc = {.form = form, .page_size = 64};
    return test_bundle_read(write_bundle(test_source_path(SAMPLER).text, desc, NULL).text);
}

static reel_movie *load_folder(const char *folder) {
    reel_error err;
    reel_movie *movie = reel_movie_load(folder, &(reel_movie_desc){.decoder = reel_image_any_decoder()}, &err);
    CHECK_OK(movie, err);
    return movie;
}

static void draw(const reel_movie *movie, uint32_t animation, uint32_t frame, float scale, uint8_t *picture) {
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    reel_matrix camera = reel_matrix_at(0, 0, scale);
    reel_draw_list_begin(list, &(reel_view){&camera, {0, 0, WIDTH, HEIGHT}});
    reel_pose pose = {movie, animation, REEL_ROOT_KEEP, .time = (frame + 0.5) * 1000 / reel_movie_frame_rate(movie)};
    memset(picture, 0, PICTURE_BYTES);
    reel_error err = {0};
    CHECK("drawing", reel_pose_draw(&pose, 1, list));
    CHECK_OK(reel_cpu_draw(renderer, list, &(reel_pixels){picture, WIDTH, HEIGHT, .premultiplied = true}, &err), err);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(list);
}

/* In levels of 255, over every frame and one past each end. */
typedef struct difference {
    int largest;
    double worst_mean;
} difference;

static difference compare(const char *row, const reel_movie *a, const reel_movie *b, uint32_t frame_step) {
    static uint8_t left[PICTURE_BYTES], right[PICTURE_BYTES];
    difference found = {0};
    size_t ink = 0;
    float scale = WIDTH / reel_movie_stage(a).width;
    CHECK_INT(row, reel_movie_animation_count(a), reel_movie_animation_count(b));
    for (uint32_t i = 0; i < reel_movie_animation_count(a); i++) {
        reel_animation_info info = reel_movie_animation(a, i), other = reel_movie_animation(b, i);
        CHECK_STR(row, other.name, info.name);
        CHECK_STR(row, other.next ? other.next : "", info.next ? info.next : "");
        CHECK(row, other.frame_count == info.frame_count && other.label_frames == info.label_frames);
        for (uint32_t frame = 0; frame <= info.frame_count; frame += frame_step) {
            draw(a, i, frame, scale, left);
            draw(b, i, frame, scale, right);
            double sum = 0;
            for (size_t at = 0; at < PICTURE_BYTES; at++) {
                int gap = abs(left[at] - right[at]);
                if (gap > found.largest) found.largest = gap;
                sum += gap;
                ink += left[at] != 0;
            }
            found.worst_mean = fmax(found.worst_mean, sum / PICTURE_BYTES);
        }
    }
    CHECK(row, ink > 1000);
    return found;
}

/* The JSON has every field, so equal text means equal movies. */
static void check_same_tables(const char *row, const reel_movie *a, const reel_movie *b) {
    reel_buffer left = {0}, right = {0};
    reel_json_form form = {.max_bytes = SIZE_MAX};
    CHECK(row, reel_write_animation_json(&left, &a->data, &form) && reel_write_animation_json(&right, &b->data, &form));
    CHECK(row, left.size == right.size && memcmp(left.data, right.data, left.size) == 0);
    reel_buffer_free(&left);
    reel_buffer_free(&right);
}

static void check_round_trip(const char *path, size_t form, uint32_t frame_step) {
    const char *row = forms[form].name;
    reel_convert_desc desc = forms[form].desc;
    if (frame_step > 1) desc.page_size = 0;
    reel_movie *direct, *loaded = load_folder(write_bundle(path, desc, &direct).text);
    /* Godot's keys absorb the scale of their images, which rounds. */
    bool is_exact = desc.form != REEL_BUNDLE_GODOT;
    CHECK_NEAR(row, compare(row, direct, loaded, frame_step).largest, 0, is_exact ? 0 : 3);
    if (is_exact) check_same_tables(row, direct, loaded);
    reel_movie_destroy(direct);
    reel_movie_destroy(loaded);
}

static void test_a_bundle_draws_as_its_swf(void **state) {
    (void)state;
    for (size_t form = 0; form < REEL_COUNT(forms); form++) {
        check_round_trip(test_source_path(SAMPLER).text, form, 1);
        check_round_trip(test_source_path("samples/hero.swf").text, form, 7);
    }
    static const char *const corpus[] = {"corpus/swf/leiyi.swf", "corpus/swf/effect1143.swf"};
    test_path path;
    for (size_t i = 0; i < REEL_COUNT(corpus) && test_shared_path(corpus[i], &path); i++)
        check_round_trip(path.text, i, 11);
}

static void test_a_host_may_have_a_decimal_comma(void **state) {
    (void)state;
    if (!test_use_decimal_comma()) skip();
    for (size_t form = 0; form < REEL_COUNT(forms); form++) check_round_trip(test_source_path(SAMPLER).text, form, 1);
    setlocale(LC_NUMERIC, "C");
}

/* The first release did not record which clips survive a rewind, so in its bundles each starts again. */
static void forget_clip_ratios(reel_movie_data *data) {
    for (const reel_key *key = data->keys.items; key != data->keys.items + data->keys.count; key++) {
        if (data->symbols.items[key->symbol].timeline != REEL_NONE) data->styles.items[key->style].ratio = 0;
    }
}

/* The rasteriser may improve, so a kept bundle need only look like today's. */
static void test_kept_bundles_still_open_and_draw(void **state) {
    (void)state;
    for (size_t form = 0; form < REEL_COUNT(forms); form++) {
        char folder[64];
        snprintf(folder, sizeof folder, "tests/fixtures/v1/%s", forms[form].name);
        reel_conversion *conversion = convert(test_source_path(SAMPLER).text, forms[form].desc);
        forget_clip_ratios(&conversion->data);
        reel_movie *today = reel_conversion_movie(conversion, NULL), *kept = load_folder(test_source_path(folder).text);
        CHECK_NEAR(folder, compare(folder, today, kept, 1).worst_mean, 0, 0.75);
        reel_movie_destroy(today);
        reel_movie_destroy(kept);
        reel_conversion_destroy(conversion);
    }
}

static void test_each_file_cut_at_every_length_is_refused(void **state) {
    (void)state;
    for (reel_bundle_form form = REEL_BUNDLE_JSON; form <= REEL_BUNDLE_GODOT; form++) {
        test_bundle whole = sampler_in_memory(form), cut = sampler_in_memory(form);
        for (uint32_t i = 0; i < whole.files.count; i++) {
            const test_bundle_file *file = &whole.files.items[i];
            if (!strstr(file->name, ".json") && !strstr(file->name, ".reel")) continue;
            /* JSON needs all but its last newline. */
            for (size_t size = 0; size < file->contents.size - (form != REEL_BUNDLE_BINARY); size++) {
                test_bundle_put(&cut, file->name, (reel_bytes){file->contents.data, size});
                reel_error err;
                reel_movie_desc desc = {.files = test_bundle_files(&cut), .name = whole.files.items[0].name};
                CHECK(file->name, !reel_movie_load_memory(test_bundle_animation(&cut), &desc, &err));
                CHECK_CONTAINS(file->name, err.message, file->name);
            }
            test_bundle_put(&cut, file->name, file->contents);
        }
        CHECK_INT("files left open", cut.open_files, 0);
        test_bundle_free(&whole);
        test_bundle_free(&cut);
    }
}

static void test_every_allocation_may_fail(void **state) {
    (void)state;
    for (size_t form = 0; form < REEL_COUNT(forms); form++) {
        test_path folder = write_bundle(test_source_path(SAMPLER).text, forms[form].desc, NULL);
        for (size_t step = 1;; step++) {
            test_heap heap = {.fail_at = step};
            reel_movie_desc desc = {.decoder = reel_image_any_decoder(), .allocator = test_heap_allocator(&heap)};
            reel_error err = {0};
            reel_movie *movie = reel_movie_load(folder.text, &desc, &err);
            reel_movie_destroy(movie);
            CHECK_INT(forms[form].name, heap.blocks, 0);
            if (heap.calls < step) break;
            if (err.status != REEL_NO_MEMORY) FAIL("%s, allocation %zu: \"%s\"", forms[form].name, step, err.message);
        }
    }
}

static void check_in_place(const char *swf, bool keys_stay) {
    reel_convert_desc desc = {.form = REEL_BUNDLE_BINARY};
    test_bundle bundle = test_bundle_read(write_bundle(test_source_path(swf).text, desc, NULL).text);
    reel_bytes file = test_bundle_animation(&bundle);
    char *block = malloc(file.size + 1);
    reel_movie *copied = reel_movie_load_memory(file, NULL, NULL);
    for (int misaligned = 0; misaligned < 2; misaligned++) {
        char *bytes = memcpy(block + misaligned, file.data, file.size);
        reel_movie *movie =
            reel_movie_load_memory((reel_bytes){bytes, file.size}, &(reel_movie_desc){.in_place = true}, NULL);
        CHECK("loads", movie && copied);
        CHECK_INT("in place", (uintptr_t)movie->data.keys.items - (uintptr_t)bytes < file.size,
                  keys_stay && !misaligned);
        check_same_tables("in place", copied, movie);
        reel_movie_destroy(movie);
        CHECK("unchanged", memcmp(bytes, file.data, file.size) == 0);
    }
    CHECK("copied", (uintptr_t)copied->data.keys.items - (uintptr_t)file.data >= file.size);
    reel_movie_destroy(copied);
    free(block);
    test_bundle_free(&bundle);
}

static void test_a_binary_bundle_is_used_in_place(void **state) {
    (void)state;
    check_in_place("samples/hero.swf", true);
    check_in_place(SAMPLER, false); /* Playing its exported shape takes one more key. */
}

/* As a later release might write it: a table of its own, and a field more in each row. */
static reel_buffer with_more_fields(reel_bytes file, uint32_t version) {
    const char *bytes = file.data;
    reel_binary_header header;
    memcpy(&header, bytes, sizeof header);
    reel_binary_entry entries[32] = {{"videos", 0, 1, 8, 0}};
    memcpy(entries + 1, bytes + sizeof header, header.table_count * sizeof *entries);
    header.table_count++;
    header.version = version;
    reel_buffer out = {0};
    reel_buffer_extend(&out, sizeof header + sizeof entries);
    for (reel_binary_entry *entry = entries + 2; entry < entries + header.table_count; entry++) {
        uint32_t offset = (uint32_t)out.size, extra = entry->row_size > 4 ? 4 : 0;
        for (uint32_t row = 0; row < entry->row_count; row++) {
            reel_buffer_append(&out, bytes + entry->offset + row * entry->row_size, entry->row_size);
            reel_buffer_append(&out, "more", extra);
        }
        entry->offset = offset;
        entry->row_size += extra;
    }
    reel_buffer_append(&out, bytes + entries[1].offset, entries[1].row_size);
    entries[1].offset = (uint32_t)out.size - entries[1].row_size;
    header.file_size = (uint32_t)out.size;
    memcpy(out.data, &header, sizeof header);
    memcpy(out.data + sizeof header, entries, sizeof entries);
    return out;
}

static void test_a_binary_bundle_may_grow(void **state) {
    (void)state;
    test_bundle bundle = sampler_in_memory(REEL_BUNDLE_BINARY);
    reel_bytes file = test_bundle_animation(&bundle);
    reel_buffer grown = with_more_fields(file, REEL_BINARY_VERSION), newer = with_more_fields(file, 2);
    reel_error err;
    reel_movie *plain = reel_movie_load_memory(file, NULL, &err);
    reel_movie *movie =
        reel_movie_load_memory((reel_bytes){grown.data, grown.size}, &(reel_movie_desc){.in_place = true}, &err);
    CHECK_OK(plain && movie, err);
    check_same_tables("grown", plain, movie);
    CHECK("newer", !reel_movie_load_memory((reel_bytes){newer.data, newer.size}, NULL, &err));
    CHECK_CONTAINS("newer", err.message, "of version 2, and reel");
    reel_movie_destroy(plain);
    reel_movie_destroy(movie);
    reel_buffer_free(&grown);
    reel_buffer_free(&newer);
    test_bundle_free(&bundle);
}

static void test_the_check_names_each_broken_table(void **state) {
    (void)state;
#define BREAK(table, type, row, field) \
    offsetof(reel_movie_data, table.items), sizeof(type) * (row) + offsetof(type, field)
    static const struct {
        size_t table, at;
        uint32_t value;
        const char *message;
    } cases[] = {
        {BREAK(keys, reel_key, 0, matrix.tx), 0x7fc00000, "key 0: its matrix is not finite"},
        {BREAK(keys, reel_key, 0, symbol), 1000, "key 0: its symbol or style is out of range"},
        {BREAK(keys, reel_key, 0, duration), UINT32_MAX, "key 0: it lasts no frame, or past the end"},
        {BREAK(keys, reel_key, 0, placed), 9, "key 0: it starts before it is placed"},
        {BREAK(lanes, reel_lane, 1, keys.first), 0, "its keys are out of range, or another lane's"},
        {BREAK(lanes, reel_lane, 0, keys.count), 0, "key 0: nothing refers to it"},
        {BREAK(styles, reel_style, 0, clip_depth), 1, "not the default style"},
        {BREAK(styles, reel_style, 1, filters.count), 99, "style 1: its filters are out of range"},
        {BREAK(filters, reel_movie_filter, 0, filter.value_count), 1, "filter 0: its values do not fit its type"},
        {BREAK(labels, reel_label, 0, name), 2, "label 0: its name is out of range"},
        {BREAK(actions, reel_action, 0, frame), 99, "action 0: its frame is out of order, or past the end"},
        {BREAK(timelines, reel_timeline, 0, frame_count), 1u << 30, "over the limit of 16777216"},
        {BREAK(images, reel_image, 0, page), 99, "image 0: its name, page or rotation is out of range"},
        {BREAK(variants, reel_variant, 0, scale), 0, "variant 0: its scale is not a positive number"},
        {BREAK(symbols, reel_symbol, 1, id), 0, "its id is repeated, or out of order"},
        {BREAK(animations, reel_animation, 0, timeline), 99, "animation 0: its name or timeline is out of range"},
        {BREAK(pages, reel_page, 0, width), 1, "lies outside its page"},
    };
    reel_movie *sound = load_folder(test_source_path("tests/fixtures/v1/binary").text);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie_data data;
        CHECK("copy", reel_movie_data_copy(&data, &sound->data, NULL));
        char *rows;
        memcpy(&rows, (char *)&data + cases[i].table, sizeof rows);
        memcpy(rows + cases[i].at, &cases[i].value, sizeof cases[i].value);
        reel_error err;
        CHECK(cases[i].message, !reel_movie_from_data(&data, "t", NULL, &err));
        CHECK_CONTAINS(cases[i].message, err.message, cases[i].message);
    }
    reel_movie_destroy(sound);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_bundle_draws_as_its_swf),
        cmocka_unit_test(test_a_host_may_have_a_decimal_comma),
        cmocka_unit_test(test_kept_bundles_still_open_and_draw),
        cmocka_unit_test(test_each_file_cut_at_every_length_is_refused),
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_a_binary_bundle_is_used_in_place),
        cmocka_unit_test(test_a_binary_bundle_may_grow),
        cmocka_unit_test(test_the_check_names_each_broken_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
