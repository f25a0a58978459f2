#include "support/check.h"

#include <jansson.h>

#include "base/buffer.h"
#include "base/json.h"
#include "base/json_write.h"

static bool parse(reel_json_document *document, reel_bytes text, bool lenient, reel_error *err) {
    return reel_json_parse(document, text, &(reel_json_desc){.file = "t.json", .lenient = lenient}, err);
}

static void test_faults_name_place_and_cause(void **state) {
    (void)state;
    static const struct {
        const char *text, *message;
        bool lenient_takes_it;
    } cases[] = {
        {"", "t.json:1:1: the text ends where a value should be", false},
        {"[1,\n2,\n]", "t.json:2:2: a trailing comma is not allowed in this JSON", true},
        {"{\"a\":1,}", "t.json:1:7: a trailing comma", true},
        {"[,]", "t.json:1:2: expected a value, found ','", false},
        {"// note\n1", "t.json:1:1: comments are not allowed", true},
        {"[1 /* note */]", "t.json:1:4: comments are not allowed", true},
        {"{a:1}", "t.json:1:2: expected a key in double quotes, found 'a'", false},
        {"{'a':1}", "t.json:1:2: JSON strings take plain double quotes", false},
        {"[\"名字\"，2]", "t.json:1:6: expected ',' or ']', found '，' (U+FF0C)", false},
        {"[01]", "t.json:1:2: a number cannot have a leading zero", false},
        {"1.", "a decimal point must be followed by a digit", false},
        {"1e", "an exponent must have digits", false},
        {"- 1", "a minus sign must be followed by a digit", false},
        {"NaN", "NaN and Infinity are not JSON numbers", false},
        {"\"C:\\art\"", "t.json:1:4: bad escape in a string", false},
        {"\"a\tb\"", "a control character in a string must be escaped", false},
        {"[\"open]", "t.json:1:2: the string is never closed", false},
        {"{} {}", "t.json:1:4: expected nothing after the value", false},
        {"\x1b[2J", "found '\\x1b'", false},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_json_document document;
        reel_error err;
        CHECK(cases[i].text, !parse(&document, test_text(cases[i].text), false, &err));
        CHECK_INT(cases[i].text, err.status, REEL_BAD_FORMAT);
        CHECK_CONTAINS(cases[i].text, err.message, cases[i].message);
        CHECK_INT(cases[i].text, parse(&document, test_text(cases[i].text), true, NULL), cases[i].lenient_takes_it);
        reel_json_free(&document);
    }
}

static void test_depth_limit(void **state) {
    (void)state;
    for (size_t depth = 64; depth <= 65; depth++) {
        char text[130];
        memset(text, '[', depth);
        memset(text + depth, ']', depth);
        reel_json_document document;
        reel_error err;
        CHECK_INT("depth", parse(&document, (reel_bytes){text, 2 * depth}, false, &err), depth == 64);
        if (depth == 65) CHECK_CONTAINS("depth", err.message, "max_json_depth");
        reel_json_free(&document);
    }
}

static void test_lookup_and_paths(void **state) {
    (void)state;
    reel_json_document document;
    reel_error err;
    const char *text = "{\"a\": 1, \"layers\": [{},\n {\"name\": \"\\ud83d\\ude00\\u0000\\ud800\"}], \"a\": 1e999}";
    CHECK_OK(parse(&document, test_text(text), false, &err), err);
    CHECK("the last of two keys counts", isinf(reel_json_get(&document.root, "a")->number));
    const reel_json *name = reel_json_get(&reel_json_get(&document.root, "layers")->items[1], "name");
    CHECK_STR("escapes", name->string, "\xf0\x9f\x98\x80\xef\xbf\xbd\xef\xbf\xbd");
    reel_json_set_error(&document, name, &err, REEL_BAD_VALUE, "no %s", "good");
    CHECK_STR("path", err.message, "t.json:2:11: $.layers[1].name: no good");
    reel_json_free(&document);
}

static bool equals_oracle(const reel_json *ours, const json_t *theirs) {
    switch (ours->type) {
    case REEL_JSON_NULL: return json_is_null(theirs);
    case REEL_JSON_BOOL: return json_is_boolean(theirs) && ours->boolean == json_is_true(theirs);
    case REEL_JSON_NUMBER: return json_is_number(theirs) && ours->number == json_number_value(theirs);
    case REEL_JSON_STRING: return json_is_string(theirs) && strcmp(ours->string, json_string_value(theirs)) == 0;
    default: break;
    }
    bool same = ours->type == REEL_JSON_ARRAY ? json_array_size(theirs) == ours->count : json_is_object(theirs);
    for (uint32_t i = 0; same && i < ours->count; i++) {
        const char *key = ours->items[i].key;
        same = key ? equals_oracle(reel_json_get(ours, key), json_object_get(theirs, key))
                   : equals_oracle(&ours->items[i], json_array_get(theirs, i));
    }
    return same;
}

static void test_agrees_with_jansson_on_mutations(void **state) {
    (void)state;
    static const char seed[] = "{\"a\":[1,-2.5e-3,0.1,true,null,{}],\"b\":\"x\\n\\\"y\",\"c\":{\"d\":[[],false, 1E2]}}";
    static const char alphabet[] = "{}[]\",:.-+eE019 \n\\/tn";
    test_random random = {1};
    int accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof seed];
        memcpy(text, seed, sizeof seed);
        for (uint32_t edits = test_random_below(&random, 3); edits > 0; edits--) {
            text[test_random_below(&random, sizeof seed - 1)] =
                alphabet[test_random_below(&random, sizeof alphabet - 1)];
        }
        reel_json_document document;
        json_t *theirs = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
        CHECK_INT(text, parse(&document, test_text(text), false, NULL), theirs != NULL);
        CHECK(text, !theirs || equals_oracle(&document.root, theirs));
        accepted += theirs != NULL;
        json_decref(theirs);
        reel_json_free(&document);
    }
    CHECK("both outcomes are tried", accepted > 5000 && accepted < 15000);
}

static void test_written_strings_are_inert(void **state) {
    (void)state;
    reel_buffer buffer = {0};
    reel_json_put_string(&(reel_json_writer){.out = &buffer}, NULL, "</script>\"\\\n\x1b\xff名");
    CHECK_STR("string", buffer.data, "\"\\u003c/script>\\\"\\\\\\u000a\\u001b\\ufffd名\"");
    reel_buffer_free(&buffer);
}

static void test_written_layouts(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint8_t indent;
        bool spaced;
        const char *text;
    } cases[] = {
        {"one line", 0, false,
         "{\"a\\\"\":[0,1,0.1],\"none\":[],\"rows\":[{\"n\":18446744073709551615,\"s\":null},true]}"},
        {"indented", 2, true,
         "{\n  \"a\\\"\": [0, 1, 0.1],\n  \"none\": [],\n  \"rows\": [\n"
         "    {\"n\": 18446744073709551615, \"s\": null},\n    true\n  ]\n}"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_buffer buffer = {0};
        reel_json_writer *json =
            &(reel_json_writer){.out = &buffer, .indent = cases[i].indent, .spaced = cases[i].spaced};
        reel_json_begin_object(json, NULL);
        reel_json_break_lines(json);
        reel_json_put_floats(json, "a\"", (float[]){0, 1, 0.1f}, 3);
        reel_json_begin_array(json, "none");
        reel_json_break_lines(json);
        reel_json_end(json);
        reel_json_begin_array(json, "rows");
        reel_json_break_lines(json);
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "n", UINT64_MAX);
        reel_json_put_string(json, "s", NULL);
        reel_json_end(json);
        reel_json_put_bool(json, NULL, true);
        reel_json_end(json);
        reel_json_end(json);
        CHECK_STR(cases[i].name, buffer.data, cases[i].text);
        reel_buffer_free(&buffer);
    }
}

static void test_every_allocation_may_fail(void **state) {
    (void)state;
    reel_buffer text = {0};
    for (int i = 0; i < 200; i++) reel_buffer_printf(&text, "%c{\"key\":[%d,\"text\"]}", i ? ',' : '[', i);
    reel_buffer_text(&text, "]");
    bool ok = false;
    for (size_t fail_at = 1; !ok; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        reel_json_document document;
        reel_error err;
        reel_json_desc desc = {.allocator = test_heap_allocator(&heap)};
        ok = reel_json_parse(&document, (reel_bytes){text.data, text.size}, &desc, &err);
        CHECK("only the refusal fails it", ok ? heap.calls < fail_at : err.status == REEL_NO_MEMORY);
        reel_json_free(&document);
        CHECK_INT("leaks", heap.blocks, 0);
    }
    reel_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_faults_name_place_and_cause),
        cmocka_unit_test(test_depth_limit),
        cmocka_unit_test(test_lookup_and_paths),
        cmocka_unit_test(test_agrees_with_jansson_on_mutations),
        cmocka_unit_test(test_written_strings_are_inert),
        cmocka_unit_test(test_written_layouts),
        cmocka_unit_test(test_every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
