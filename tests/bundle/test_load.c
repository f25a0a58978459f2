/* The JSON loader on small bundles written here, and the limits. */
#include <stdio.h>

#include "image/codec.h"
#include "movie/movie.h"
#include "reel/catalog.h"
#include "reel/image.h"
#include "reel/pose.h"
#include "support/bundles.h"
#include "support/check.h"
#include "support/exercise.h"

/* JSON is written here with single quotes. */
#define ROOT(members) "{'frame_rate':24," members "}"
#define ANIMATION(members) ROOT("'animations':{'a':{" members "}}")
#define KEYS(keys) ANIMATION("'time_lines':{'1':[" keys "]}")
#define KEY(members) KEYS("{'id':1,'place_frame':0,'duration':1," members "}")
#define SHEET(image, frames) "{'meta':{'image':'" image "','size':{'w':64,'h':64}},'frames':" frames "}"
/* A sheet that the bundle does not name is looked for only if there is an image to find. */
#define ONE_IMAGE "'animations':{},'images':{'1':{'file':'1.png','size':[1,1]}}"
#define FRAME "'frame':{'x':2,'y':3,'w':4,'h':6}"

static void put_json(test_bundle *bundle, const char *name, const char *text) {
    char *json = strdup(text);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    test_bundle_put(bundle, name, test_text(json));
    free(json);
}

static void put_png(test_bundle *bundle, const char *name, uint32_t width, uint32_t height) {
    reel_pixels pixels = {.data = calloc((size_t)width * height, 4), .width = width, .height = height};
    reel_buffer png = {0};
    CHECK(name, reel_png_encode(&pixels, NULL, &png));
    test_bundle_put(bundle, name, (reel_bytes){png.data, png.size});
    reel_buffer_free(&png);
    free(pixels.data);
}

/* Frees the bundle. */
static reel_movie *load_bundle(test_bundle *bundle, reel_movie_desc desc, reel_error *err) {
    desc.files = test_bundle_files(bundle);
    reel_movie *movie = reel_movie_load("animation.json", &desc, err);
    CHECK_INT("files left open", bundle->open_files, 0);
    test_bundle_free(bundle);
    return movie;
}

static reel_movie *load(const char *text, reel_error *err) {
    test_bundle bundle = {0};
    put_json(&bundle, "animation.json", text);
    return load_bundle(&bundle, (reel_movie_desc){0}, err);
}

static void test_a_fault_is_named_with_its_place(void **state) {
    (void)state;
    static const struct {
        const char *text;
        reel_status status;
        const char *message;
    } cases[] = {
        {"", REEL_BAD_FORMAT, "animation.json:1:1: "},
        {"CWS\n", REEL_BAD_FORMAT, "this is a SWF"},
        {"[]", REEL_BAD_FORMAT, "not a bundle's animation file"},
        {"{'format_version':2,'all':'new'}", REEL_UNSUPPORTED, "$.format_version: it is version 2, and reel"},
        {"{'animations':{}}", REEL_BAD_FORMAT, "it has no \"frame_rate\""},
        {"{'frame_rate':0,'animations':{}}", REEL_BAD_VALUE, ":1:15: $.frame_rate: expected a number from"},
        {ROOT("'animations':[]"), REEL_BAD_FORMAT, "$.animations: expected an object, not an array"},
        {ROOT("'animations':{'a':1}"), REEL_BAD_FORMAT, "$.animations.a: expected an object, not a number"},
        {ROOT("'animations':{'a':{},'a':{}}"), REEL_DUPLICATE_NAME, "two animations have this name"},
        {ROOT("'base_animations':{'x':{}}"), REEL_BAD_FORMAT, "expected an id"},
        {ROOT("'base_animations':{'1':{}},'images':{'1':{}}"), REEL_DUPLICATE_NAME, "id 1 is defined twice"},
        {ANIMATION("'time_lines':{'1':[],'01':[]}"), REEL_DUPLICATE_NAME, "depth 1 is there twice"},
        {ANIMATION("'time_lines':{},'total_frames':1e9"), REEL_BAD_VALUE, "from 0 to 16777216"},
        {ANIMATION("'time_lines':{},'total_frames':2,'next':'b'"), REEL_BAD_REFERENCE, "no animation \"b\""},
        {ANIMATION("'time_lines':{},'total_frames':2,'events':[{'frame':2,'name':'e'}]"), REEL_BAD_VALUE, "0 to 1"},
        {ANIMATION("'time_lines':{},'total_frames':2,'actions':[{'frame':0,'type':'goto_and_play','target':2}]"),
         REEL_BAD_VALUE, "target: expected a whole number from 0 to 1"},
        {KEYS("{'id':1,'duration':1}"), REEL_BAD_FORMAT, "[0]: it has no \"place_frame\""},
        {KEYS("{'id':1,'place_frame':3,'duration':1},{'id':1,'place_frame':0,'duration':1}"), REEL_BAD_VALUE,
         "[1]: it starts on frame 0, before the previous key ends"},
        {KEY("'matrix':{'a':1e999}"), REEL_BAD_VALUE, "matrix.a: the number is too large"},
        {KEY("'color_transform':{'add_color':[0]}"), REEL_BAD_FORMAT, "expected 4 numbers, not 1"},
        {KEY("'blend_mode':'\\u001bAdd'"), REEL_BAD_VALUE, "Add\" is none of: Normal Layer"},
        {KEY("'placed':1"), REEL_BAD_VALUE, "placed: expected a whole number from 0 to 0"},
        {KEY("'filters':[{'Sparkle':{}}]"), REEL_BAD_VALUE, "Sparkle: there is no such filter"},
        {KEY("'filters':[{'ColorMatrixFilter':{'matrix':[1]}}]"), REEL_BAD_FORMAT, "expected 20 numbers"},
        {KEY("'filters':[{'ConvolutionFilter':{'num_matrix_rows':3,'num_matrix_columns':2,'matrix':[1]}}]"),
         REEL_BAD_FORMAT, "expected 6 numbers"},
        {ROOT("'animations':{},'images':{'1':{'file':'1.png','size':[1,1]}}"), REEL_BAD_REFERENCE, "is in no atlas"},
        {ROOT("'animations':{},'atlases':['lost.json']"), REEL_UNREADABLE, "lost.json: cannot read"},
        {ROOT("'base_animations':{'7':{'time_lines':{'1':[{'id':7,'place_frame':0,'duration':1}]}}}"), REEL_OVER_LIMIT,
         "sprite 7 contains itself"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error err;
        CHECK(cases[i].text, !load(cases[i].text, &err));
        CHECK_CONTAINS(cases[i].text, err.message, cases[i].message);
        CHECK_CONTAINS(cases[i].text, err.message, strstr(cases[i].text, "lost") ? "lost.json" : "animation.json");
        CHECK(cases[i].text, err.status == cases[i].status && !strchr(err.message, '\033'));
    }
}

static void test_a_file_in_a_code_page_gets_a_warning(void **state) {
    (void)state;
    static const struct {
        const char *text, *warning;
    } cases[] = {
        {ROOT("'name':'\xb4\xfd\xbb\xfa','animations':{}"), "animation.json:1:26: this is not UTF-8"},
        {ROOT("'name':'待机\xef\xbf\xbd','animations':{}"), NULL},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_bundle bundle = {0};
        test_warnings warnings = {0};
        put_json(&bundle, "animation.json", cases[i].text);
        reel_error err;
        reel_movie *movie = load_bundle(&bundle, (reel_movie_desc){.warnings = test_warnings_sink(&warnings)}, &err);
        CHECK_OK(movie, err);
        CHECK_INT(cases[i].text, warnings.count, cases[i].warning != NULL);
        if (cases[i].warning) CHECK_CONTAINS(cases[i].text, warnings.text, cases[i].warning);
        reel_movie_destroy(movie);
    }
}

static void test_dialects_give_the_same_keys(void **state) {
    (void)state;
#define WHEN "'id':5,'place_frame':1,'duration':2,"
#define HOW(mult) "'matrix':{'a':2,'tx':7},'color_transform':{'mult_color':" mult ",'add_color':[0.5,0,0,0]}"
    static const struct {
        const char *name, *text;
        float multiply;
    } cases[] = {
        {"reel's", ANIMATION("'time_lines':{'3':{'frames':[{" WHEN HOW("[1,1,1,1]") "}]}},'total_frames':4"), 1},
        {"a bare array", ANIMATION("'time_lines':{'3':[{" WHEN HOW("[1,1,1,1]") "}]},'total_frames':4"), 1},
        {"swf_animation",
         ANIMATION("'timelines':{'3':[{" WHEN "'transform':{" HOW("[1,1,1,1]") "}}]},'total_frames':4"), 1},
        {"as published",
         ROOT("/* */'animations':{'a':{'time_lines':{'3':[{" WHEN HOW("[0,0,0,0]") "},]}},'total_frames':4}"), 1},
        {"zeros that are meant",
         ROOT("'format_version':1,'later':[],'animations':{'a':{'time_lines':{'3':[{" WHEN HOW(
             "[0,0,0,0]") "}]},'total_frames':4}}"),
         0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        const char *row = cases[i].name;
        reel_error err;
        reel_movie *movie = load(cases[i].text, &err);
        CHECK_OK(movie, err);
        const reel_movie_data *data = &movie->data;
        const reel_key *key = data->keys.items;
        CHECK(row, reel_movie_animation_count(movie) == 1 && reel_movie_animation(movie, 0).frame_count == 4);
        CHECK(row,
              data->keys.count == 1 && data->lanes.items[0].depth == 3 && data->symbols.items[key->symbol].id == 5);
        CHECK(row,
              key->start == 1 && key->duration == 2 && key->matrix.a == 2 && key->matrix.d == 1 && key->matrix.tx == 7);
        CHECK_NEAR(row, data->styles.items[key->style].color.multiply[3], cases[i].multiply, 0);
        CHECK_NEAR(row, data->styles.items[key->style].color.add[0], 0.5, 0);
        reel_movie_destroy(movie);
    }
}

static void test_keys_are_put_in_order_and_joined_into_instances(void **state) {
    (void)state;
    reel_error err;
    reel_movie *movie = load(ANIMATION("'total_frames':9,'time_lines':{'10':[],'9':["
                                       "{'id':8,'place_frame':1,'duration':5},{'id':8,'place_frame':2,'duration':1},"
                                       "{'id':8,'place_frame':3,'duration':1,'placed':3},"
                                       "{'id':8,'place_frame':5,'duration':1},{'id':2,'place_frame':6,'duration':99},"
                                       "{'id':2,'place_frame':200,'duration':1}]}"),
                             &err);
    CHECK_OK(movie, err);
    static const uint32_t wanted[][4] = {{8, 1, 1, 1}, {8, 2, 1, 1}, {8, 3, 1, 3}, {8, 5, 1, 5}, {2, 6, 3, 6}};
    CHECK("lanes", movie->data.lanes.items[0].depth == 9 && movie->data.keys.count == REEL_COUNT(wanted));
    for (size_t i = 0; i < REEL_COUNT(wanted); i++) {
        const reel_key *key = &movie->data.keys.items[i];
        uint32_t got[] = {movie->data.symbols.items[key->symbol].id, key->start, key->duration, key->placed};
        assert_memory_equal(got, wanted[i], sizeof got);
    }
    reel_movie_destroy(movie);
}

#define TRIMMED FRAME ",'rotated':true,'spriteSourceSize':{'x':1,'y':2},'sourceSize':{'w':8,'h':10}"
#define OURS "'images':{'1':{'file':'1.png','size':[8,10],'origin':[-2,-3],'texels_per_pixel':[2,2]}}"
static const struct {
    const char *name, *root, *file, *sheet, *page;
    reel_rect rect;
    bool rotated;
} packings[] = {
    {"a hash", "'x':0", "atlas.json", SHEET("p.png", "{'1.png':{" FRAME "}}"), "p.png", {0, 0, 4, 6}, false},
    {"an array",
     "'x':0",
     "texture-1.json",
     SHEET("p.png", "[{'filename':'images/1'," FRAME "}]"),
     "p.png",
     {0, 0, 4, 6},
     false},
    {"Phaser's",
     "'x':0",
     "atlas-0.json",
     "{'textures':[{'image':'p.png','size':{'w':64,'h':64},'frames':[{'filename':'1.png'," FRAME "}]}]}",
     "p.png",
     {0, 0, 4, 6},
     false},
    {"no size",
     "'x':0",
     "atlas.json",
     "{'meta':{'image':'p.png'},'frames':{'1.png':{" FRAME "}}}",
     "p.png",
     {0, 0, 4, 6},
     false},
    {"centred",
     "'shape_transform':{'1':[10,20]}",
     "atlas.json",
     SHEET("p.png", "{'1.png':{" TRIMMED "}}"),
     "p.png",
     {7, 17, 4, 6},
     true},
    {"trimmed at 2x", OURS, "atlas.json", SHEET("p.png", "{'1.png':{" TRIMMED "}}"), "p.png", {-1.5f, -2, 2, 3}, true},
    {"scaled by the packer",
     OURS,
     "atlas.json",
     SHEET("p.png", "{'1.png':{" FRAME "}}"),
     "p.png",
     {-2, -3, 4, 5},
     false},
    {"backslashes",
     "'atlases':['图 集\\\\a.json']",
     "图 集/a.json",
     SHEET("b\\\\p.png", "{'1.png':{" FRAME "}}"),
     "图 集/b/p.png",
     {0, 0, 4, 6},
     false},
    {"a related page",
     "'atlases':['first.json']",
     "more.json",
     SHEET("p.png", "{'1.png':{" FRAME "}}"),
     "p.png",
     {0, 0, 4, 6},
     false},
    {"a .tpsheet",
     "'shape_transform':{'1':[10,20]}",
     "animation.tpsheet",
     "{'textures':[{'image':'p.png','size':{'w':64,'h':64},'sprites':[{'filename':'1.png',"
     "'region':{'x':2,'y':3,'w':4,'h':6},'margin':{'x':1,'y':2,'w':4,'h':4}}]}],'meta':{}}",
     "p.png",
     {7, 17, 4, 6},
     false},
    {"fractions",
     OURS,
     "atlas.json",
     SHEET("p.png", "{'1.png':{'frame':{'x':1.5,'y':2.25,'w':4,'h':5}}}"),
     "p.png",
     {-2.5f, -3.25f, 5, 6},
     false},
    {"fractions, turned",
     OURS,
     "atlas.json",
     SHEET("p.png", "{'1.png':{'rotated':true,'frame':{'x':1.25,'y':2.5,'w':4,'h':5}}}"),
     "p.png",
     {-2.5f, -3.75f, 5, 6},
     true},
    {"another writer's, scaled",
     "'x':0",
     "atlas.json",
     "{'meta':{'image':'p.png','scale':'0.5'},'frames':{'1.png':{" FRAME "}}}",
     "p.png",
     {0, 0, 8, 12},
     false},
    {"two characters",
     "'name':'hero'",
     "atlas.json",
     SHEET("p.png", "{'enemy/1.png':{" TRIMMED "},'art/Hero/images/1.png':{" FRAME "}}"),
     "p.png",
     {0, 0, 4, 6},
     false},
    {"two characters, told by size",
     OURS,
     "atlas.json",
     SHEET("p.png", "{'a/1.png':{'frame':{'x':0,'y':0,'w':30,'h':5}},'b/1.png':{" TRIMMED "}}"),
     "p.png",
     {-1.5f, -2, 2, 3},
     true},
    {"beside the file", "'x':0", "other.json", "", "1.png", {0, 0, 64, 64}, false},
    {"loose", OURS, "other.json", "", "images/1.png", {-2, -3, 4, 5}, false},
    {"loose and centred", "'shape_transform':{'1':[0,0]}", "other.json", "", "images/1.png", {-32, -32, 64, 64}, false},
};

static void test_images_are_found_wherever_they_were_put(void **state) {
    (void)state;
    for (size_t i = 0; i < REEL_COUNT(packings); i++) {
        char root[512];
        snprintf(root, sizeof root,
                 ROOT("%s,'animations':{'a':{'time_lines':{'1':[{'id':1,'place_frame':0,'duration':1}]}}}"),
                 packings[i].root);
        test_bundle bundle = {0};
        put_json(&bundle, "animation.json", root);
        put_json(&bundle, "first.json",
                 "{'frames':{},'meta':{'image':'p.png','related_multi_packs':['more.json','first.json']}}");
        put_json(&bundle, packings[i].file, packings[i].sheet);
        put_png(&bundle, packings[i].page, 64, 64);
        reel_error err;
        reel_movie *movie = load_bundle(&bundle, (reel_movie_desc){.decoder = reel_image_decoder()}, &err);
        if (!movie) FAIL("%s: %s", packings[i].name, err.message);
        CHECK_INT(packings[i].name, reel_movie_image_count(movie), 1);
        const reel_image *image = movie->data.images.items;
        const reel_rect *want = &packings[i].rect;
        CHECK(packings[i].name, image->rect.x == want->x && image->rect.y == want->y);
        CHECK(packings[i].name, image->rect.width == want->width && image->rect.height == want->height);
        CHECK_INT(packings[i].name, reel_movie_image(movie, 0).rotated, packings[i].rotated);
        CHECK_STR(packings[i].name, reel_texture_name(reel_movie_page(movie, image->page)), packings[i].page);
        CHECK(packings[i].name, reel_texture_pixels(reel_movie_page(movie, image->page)).data);
        reel_movie_destroy(movie);
    }
}

static void test_a_sheet_that_is_not_the_bundles_is_named(void **state) {
    (void)state;
#define SIZED(name, w, h) "'" name "':{'frame':{'x':0,'y':0,'w':" #w ",'h':" #h "}}"
#define UNSCALED(frames) "{'meta':{'image':'p.png','scale':'1'},'frames':{" frames "}}"
    static const struct {
        const char *sheet;
        bool loose, loads;
        const char *message, *first_page;
    } cases[] = {
        {UNSCALED(SIZED("1", 8, 10) "," SIZED("2", 8, 10)), true, true, "", "p.png"},
        {UNSCALED(SIZED("1", 8, 10) "," SIZED("2", 30, 10)), true, true, "\"2\" is 30x10 in atlas.json",
         "images/1.png"},
        {UNSCALED(SIZED("1", 8, 10) "," SIZED("2", 30, 10)), false, false, "out of date", NULL},
        {UNSCALED(SIZED("1", 16, 20) "," SIZED("2", 16, 20)), false, true, "scaled to fit", "p.png"},
        {UNSCALED(SIZED("a/1", 8, 10) "," SIZED("b/1", 8, 10)), true, false, "\"a/1\" of atlas.json and \"b/1\"", NULL},
        {UNSCALED(SIZED("hero/1", 8, 10) "," SIZED("b/1", 8, 10) "," SIZED("b/2", 8, 10)), false, false,
         "\"2.png\" is in no atlas", NULL},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n", true, false,
         "atlas.json: this is a Git LFS pointer", NULL},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_bundle bundle = {0};
        put_json(&bundle, "animation.json",
                 ROOT("'name':'hero','animations':{},'images':{'1':{'file':'1.png','size':[8,10]},"
                      "'2':{'file':'2.png','size':[8,10]}}"));
        put_json(&bundle, "atlas.json", cases[i].sheet);
        put_png(&bundle, "p.png", 64, 64);
        if (cases[i].loose) put_png(&bundle, "images/1.png", 8, 10);
        if (cases[i].loose) put_png(&bundle, "images/2.png", 8, 10);
        test_warnings warnings = {0};
        reel_error err;
        reel_movie *movie = load_bundle(&bundle, (reel_movie_desc){.warnings = test_warnings_sink(&warnings)}, &err);
        CHECK_INT(cases[i].sheet, movie != NULL, cases[i].loads);
        CHECK_CONTAINS(cases[i].sheet, movie ? warnings.text : err.message, cases[i].message);
        CHECK_INT(cases[i].sheet, warnings.count, movie && *cases[i].message);
        if (!movie) continue;
        CHECK_INT(cases[i].sheet, reel_movie_image_count(movie), 2);
        const reel_texture *page = reel_movie_page(movie, movie->data.images.items[0].page);
        CHECK_STR(cases[i].sheet, reel_texture_name(page), cases[i].first_page);
        reel_movie_destroy(movie);
    }
}

static void test_the_later_format_of_swf_animation_is_named(void **state) {
    (void)state;
    reel_error err;
    CHECK("refused", !load("{'meta':{'frame_rate':24},'animations':{},'root':[[]],'children':{}}", &err));
    CHECK_CONTAINS("cause", err.message, "swf_animation's later format");
    CHECK_CONTAINS("remedy", err.message, "reel convert");
}

static void test_dense_json_costs_no_more_than_a_real_file(void **state) {
    (void)state;
    static const char *const items[] = {"0,", "[],", "[[0]],", "10000,", "{\"a\":0},"};
    for (size_t i = 0; i < REEL_COUNT(items); i++) {
        reel_buffer text = {0};
        reel_buffer_text(&text, "[");
        while (text.size < 6 << 20) reel_buffer_text(&text, items[i]);
        reel_buffer_text(&text, "0]");
        test_heap heap = {0};
        reel_error err;
        reel_movie_desc desc = {.allocator = test_heap_allocator(&heap)};
        CHECK(items[i], !reel_movie_load_memory((reel_bytes){text.data, text.size}, &desc, &err));
        CHECK(items[i], i > 2 || err.status == REEL_OVER_LIMIT);
        CHECK(items[i], heap.peak_bytes < 7 * text.size + (32 << 20));
        reel_buffer_free(&text);
    }
}

static void test_no_path_leads_out_of_the_folder(void **state) {
    (void)state;
    static const char *const paths[] = {"../p.png", "/p.png", "a/../../p.png", "..\\\\p.png", "C:p.png", ""};
    static const char *const places[][2] = {
        {ROOT("'animations':{},'atlases':['%s']%.0s"), "%.0s"},
        {ROOT("'animations':{},'images':{'1':{'file':'%s','size':[1,1]}}%.0s"), SHEET("p.png", "{}") "%.0s"},
        {ROOT(ONE_IMAGE "%.0s%.0s"), SHEET("%s", "{}")},
        {ROOT(ONE_IMAGE "%.0s%.0s"), "{'frames':{},'meta':{'image':'p.png','related_multi_packs':['%s']}}"},
    };
    for (size_t i = 0; i < REEL_COUNT(paths) * REEL_COUNT(places); i++) {
        const char *path = paths[i % REEL_COUNT(paths)];
        char root[256], sheet[256];
        snprintf(root, sizeof root, places[i / REEL_COUNT(paths)][0], path, "");
        snprintf(sheet, sizeof sheet, places[i / REEL_COUNT(paths)][1], path);
        test_bundle bundle = {0};
        put_json(&bundle, "animation.json", root);
        put_json(&bundle, "atlas.json", sheet);
        put_png(&bundle, "p.png", 64, 64);
        reel_error err;
        CHECK(path, !load_bundle(&bundle, (reel_movie_desc){0}, &err));
        CHECK_CONTAINS(path, err.message, "is not a path inside the bundle's folder");
    }
}

static void test_pages_must_be_what_the_bundle_says(void **state) {
    (void)state;
    static const struct {
        const char *sheet, *message;
        reel_movie_desc desc;
    } cases[] = {
        {SHEET("small.png", "{}"), "small.png: it is 8x8, where the bundle says 64x64", {.name = NULL}},
        {SHEET("lost.png", "{}"), "lost.png: cannot read", {.name = NULL}},
        {SHEET("p.png", "{'1.png':{'frame':{'x':60,'y':0,'w':5,'h':1}}}"), "lies outside its page", {.name = NULL}},
        {SHEET("p.png", "{}"), "over the limit of 32 a side", {.limits.max_image_side = 32}},
        {SHEET("p.png", "{}"), "over the limit of 16383 bytes, decoded", {.max_texture_bytes = 64 * 64 * 4 - 1}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_bundle bundle = {0};
        put_json(&bundle, "animation.json", KEY("'x':0"));
        put_json(&bundle, "atlas.json", cases[i].sheet);
        put_png(&bundle, "p.png", 64, 64);
        put_png(&bundle, "small.png", 8, 8);
        reel_movie_desc desc = cases[i].desc;
        desc.decoder = reel_image_decoder();
        reel_error err;
        CHECK(cases[i].message, !load_bundle(&bundle, desc, &err));
        CHECK_CONTAINS(cases[i].message, err.message, cases[i].message);
    }
}

/* Sprites 1 to `levels`, each with `width` lanes of the next, which are shown together or one to a frame. */
static reel_movie *load_tree(uint32_t levels, uint32_t width, bool together, reel_limits limits, reel_error *err) {
    reel_buffer text = {0};
    reel_buffer_text(&text, "{'frame_rate':1,'base_animations':{");
    for (uint32_t level = 1; level <= levels; level++) {
        reel_buffer_printf(&text, "'%u':{'time_lines':{", level);
        for (uint32_t lane = 0; lane < width; lane++) {
            reel_buffer_printf(&text, "'%u':[{'id':%u,'place_frame':%u,'duration':1}],", lane, level + 1,
                               together ? 0 : lane);
        }
        reel_buffer_text(&text, "}},");
    }
    reel_buffer_text(&text, "},'animations':{'a':{'time_lines':{'1':[{'id':1,'place_frame':0,'duration':1}]}}}}");
    test_bundle bundle = {0};
    put_json(&bundle, "animation.json", text.data);
    reel_buffer_free(&text);
    return load_bundle(&bundle, (reel_movie_desc){.limits = limits}, err);
}

static void test_limits(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t levels, width;
        bool together;
        reel_limits limits;
        const char *message; /* NULL if it loads. */
    } cases[] = {
        {"nested to the limit", 256, 1, true, {0}, NULL},
        {"one deeper", 257, 1, true, {0}, "nested deeper than the limit of 256"},
        {"deep enough to fill a stack", 30000, 1, true, {0}, "nested deeper than the limit of 256"},
        {"a raised limit", 300, 1, true, {.max_nesting = 300}, NULL},
        {"billions of parts", 40, 100, true, {0}, "more than the limit of 1000000 parts in one frame"},
        {"as many keys, one at a time", 40, 100, false, {0}, NULL},
        {"parts to the limit", 2, 10, true, {.max_parts = 111}, NULL},
        {"one more", 2, 10, true, {.max_parts = 110}, "animation a shows more than the limit of 110 parts"},
        {"a large file", 2, 10, true, {.max_bytes = 100}, "100 bytes"},
        {"deep JSON", 1, 1, true, {.max_json_depth = 3}, "max_json_depth"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error err = {0};
        reel_movie *movie = load_tree(cases[i].levels, cases[i].width, cases[i].together, cases[i].limits, &err);
        CHECK_CONTAINS(cases[i].name, err.message, cases[i].message ? cases[i].message : "");
        CHECK_INT(cases[i].name, movie == NULL, cases[i].message != NULL);
        reel_movie_destroy(movie);
    }
}

static void check_names(const reel_movie *movie, reel_name_kind kind, uint32_t symbol, const char *wanted) {
    reel_names *names = reel_movie_names(movie, kind, symbol, NULL);
    reel_buffer joined = {0};
    reel_buffer_text(&joined, "=");
    for (uint32_t i = 0; i < names->count; i++) reel_buffer_printf(&joined, "%s ", names->items[i]);
    CHECK_STR(wanted, joined.data + 1, wanted);
    reel_buffer_free(&joined);
    reel_names_destroy(names);
}

static void test_queries(void **state) {
    (void)state;
    reel_error err;
    reel_movie *movie = load(
        ROOT("'name':'m','base_animations':{'4':{'name':'Hat','time_lines':{},'total_frames':3,"
             "'labels':[{'frame':0,'name':'skin_red'},{'frame':2,'name':'blue'}],'events':[{'frame':1,'name':'z'}]}},"
             "'animations':{'anim_run':{'time_lines':{'1':[{'id':4,'place_frame':0,'duration':9,'name':'top'}],"
             "'2':[{'id':9,'place_frame':0,'duration':9,'name':'arm'}]},'total_frames':12,'next':'anim_idle',"
             "'events':[{'frame':3,'name':'step'},{'frame':8,'name':'step'}]},"
             "'anim_idle':{'time_lines':{}},'idle':{'time_lines':{}}}"),
        &err);
    CHECK_OK(movie, err);
    CHECK_INT("a prefix", reel_movie_find_animation(movie, "run", NULL), 0);
    CHECK_INT("the exact name first", reel_movie_find_animation(movie, "idle", NULL), 2);
    CHECK_INT("unknown", reel_movie_find_animation(movie, "fly", &err), REEL_NONE);
    CHECK_STR("unknown", err.message, "m: there is no animation \"fly\"; it has anim_run, anim_idle, idle");
    CHECK_STR("next", reel_movie_animation(movie, 0).next, "anim_idle");
    CHECK_NEAR("length", reel_movie_animation(movie, 0).length, 500, 0);
    CHECK("a label", reel_movie_label_count(movie, 0) == 2 && reel_movie_label(movie, 0, 1).frame == 8);
    CHECK("a slot", reel_movie_symbol(movie, 0).is_skin_slot && !reel_movie_symbol(movie, 1).is_sprite);
    CHECK("an event", reel_movie_symbol_label(movie, 0, 1).is_event && !reel_movie_symbol_label(movie, 0, 2).is_event);
    CHECK("out of range", !reel_movie_animation(movie, 3).name && !reel_movie_label(movie, 3, 0).name &&
                              !reel_movie_symbol(movie, 2).name && !reel_movie_image(movie, 0).name &&
                              !reel_movie_page(movie, 0));
    check_names(movie, REEL_NAMES_INSTANCES, REEL_NONE, "arm top ");
    check_names(movie, REEL_NAMES_INSTANCES, 0, "top ");
    check_names(movie, REEL_NAMES_EVENTS, REEL_NONE, "step z ");
    check_names(movie, REEL_NAMES_SKINS, REEL_NONE, "blue red ");
    check_names(movie, REEL_NAMES_SKINS, 7, "");
    reel_movie_destroy(movie);
}

static void test_the_files_in_the_wild(void **state) {
    (void)state;
    static const struct {
        const char *path;
        uint32_t animations, first_length;
    } cases[] = {
        {"conformance/bundle/published-example.json", 1, 1},
        {"conformance/bundle/spirit2159src.swf_animation.json", 13, 40},
    };
    test_path path;
    for (size_t i = 0; i < REEL_COUNT(cases) && test_shared_path(cases[i].path, &path); i++) {
        test_warnings warnings = {0};
        reel_error err;
        reel_movie *movie =
            reel_movie_load(path.text, &(reel_movie_desc){.warnings = test_warnings_sink(&warnings)}, &err);
        CHECK_OK(movie, err);
        CHECK_INT(cases[i].path, reel_movie_animation_count(movie), cases[i].animations);
        CHECK_INT(cases[i].path, reel_movie_animation(movie, 0).frame_count, cases[i].first_length);
        CHECK_INT(cases[i].path, warnings.count, 1);
        CHECK_CONTAINS(cases[i].path, warnings.text, "1.png is in no atlas");
        reel_movie_destroy(movie);
    }
}

/* UBSan finds any arithmetic on the pointer of an empty table. */
static void test_a_movie_with_empty_tables_plays(void **state) {
    (void)state;
    static const char *const texts[] = {
        ROOT("'animations':{}"),
        ANIMATION("'time_lines':{},'total_frames':3"),
        KEYS(""),
        KEYS("{'id':1,'place_frame':0,'duration':0}"),
        ROOT("'base_animations':{'1':{'time_lines':{'1':[]},'total_frames':2}},'animations':{}"),
        ROOT("'animations':{'a':{'time_lines':{'1':[{'id':2,'place_frame':0,'duration':2}]}},'total_frames':0}"),
    };
    for (size_t i = 0; i < REEL_COUNT(texts); i++) {
        reel_error err;
        reel_movie *movie = load(texts[i], &err);
        CHECK_OK(movie, err);
        test_exercise_movie(movie);
        CHECK(texts[i], reel_rect_is_empty(reel_pose_animation_bounds(&(reel_pose){.movie = movie})));
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_fault_is_named_with_its_place),
        cmocka_unit_test(test_a_file_in_a_code_page_gets_a_warning),
        cmocka_unit_test(test_dialects_give_the_same_keys),
        cmocka_unit_test(test_keys_are_put_in_order_and_joined_into_instances),
        cmocka_unit_test(test_images_are_found_wherever_they_were_put),
        cmocka_unit_test(test_a_sheet_that_is_not_the_bundles_is_named),
        cmocka_unit_test(test_the_later_format_of_swf_animation_is_named),
        cmocka_unit_test(test_dense_json_costs_no_more_than_a_real_file),
        cmocka_unit_test(test_no_path_leads_out_of_the_folder),
        cmocka_unit_test(test_pages_must_be_what_the_bundle_says),
        cmocka_unit_test(test_a_movie_with_empty_tables_plays),
        cmocka_unit_test(test_limits),
        cmocka_unit_test(test_queries),
        cmocka_unit_test(test_the_files_in_the_wild),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
