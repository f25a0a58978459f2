/* Which frame actions are recognised in ActionScript, and which code is only counted. */

#include "base/buffer.h"
#include "support/check.h"
#include "support/swf_writer.h"

typedef struct script_case {
    const char *name;
    reel_bytes code;
    const char *actions; /* A final "?" is the warning about other code. */
} script_case;

/* Reads the file, and compares the actions of its sprite, or of its root if it has none. */
static void check_actions(const char *row, test_swf *swf, const char *want) {
    static const char *const verbs[] = {"stop", "play", "halt", "go"};
    reel_error err;
    test_warnings warnings = {0};
    swf_file *file = swf_read(test_swf_finish(swf), &(swf_read_desc){.warnings = test_warnings_sink(&warnings)}, &err);
    CHECK_OK(file, err);
    const swf_timeline *timeline = file->character_count ? &file->characters->timeline : &file->root;
    reel_buffer got = {0};
    for (uint32_t i = 0; i < timeline->action_count; i++) {
        const swf_action *action = &timeline->actions[i];
        reel_buffer_printf(&got, "%u:%s", action->frame, verbs[action->type]);
        if (action->label) reel_buffer_printf(&got, "@%s", action->label);
        if (!action->label && action->type >= SWF_ACTION_GOTO_AND_STOP) reel_buffer_printf(&got, "=%u", action->target);
        if (action->scene) reel_buffer_printf(&got, "/%s", action->scene);
        reel_buffer_text(&got, " ");
    }
    if (warnings.count) reel_buffer_text(&got, "? ");
    if (warnings.count) CHECK_CONTAINS(row, warnings.text, "code that is not run");
    if (got.size) got.data[got.size - 1] = '\0';
    CHECK_STR(row, got.size ? got.data : "", want);
    reel_buffer_free(&got);
    swf_free(file);
    test_swf_destroy(swf);
}

static void test_both_languages_alike(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        test_swf *swf = test_swf_create(&(test_swf_desc){.as3 = i & 1});
        if (i & 2) test_swf_begin_sprite(swf);
        test_swf_stop(swf);
        test_swf_show(swf, 200);
        test_swf_play(swf);
        test_swf_goto(swf, 300, false);
        test_swf_show(swf, 1);
        test_swf_goto(swf, 0, true);
        test_swf_goto_label(swf, "走", true);
        test_swf_show(swf, 1);
        if (i & 2) test_swf_end_sprite(swf);
        if (i & 2) test_swf_show(swf, 1);
        check_actions(i & 1 ? "AS3" : "AS2", swf, "0:stop 200:play 200:halt=300 201:go=0 201:go@走");
    }
}

#define CODE(text) \
    { text, sizeof(text) - 1 }

/* ActionScript 1 and 2. A size is one escaped byte. */
#define STOP "\x07"
#define PLAY "\x06"
#define STRING(size, text) "\x96" size "\0\0" text "\0"
#define INTEGER(byte) "\x96\5\0\7" byte "\0\0\0"
#define GET "\x1c"
#define THIS STRING("\6", "this") GET
#define METHOD "\x52\x17"
#define BRANCH(size) "\x9d\2\0" size "\0"
#define JUMP(size) "\x99\2\0" size "\0"
#define UNKNOWN STRING("\3", "x") GET

static void test_actionscript_2(void **state) {
    (void)state;
    static const script_case cases[] = {
        {"nothing", CODE(""), ""},
        {"next and previous", CODE("\4\5"), "1:halt=2 1:halt=0"},
        {"computed goto", CODE(INTEGER("\3") "\x9f\1\0\1"), "1:go=2"},
        {"with a scene's bias", CODE(INTEGER("\3") "\x9f\3\0\2\x0a\0"), "1:halt=12"},
        {"number as text", CODE(STRING("\4", "12") "\x9f\1\0\0"), "1:halt=11"},
        {"double", CODE("\x96\x09\0\6\0\0\x10\x40\0\0\0\0\x9f\1\0\0"), "1:halt=3"},
        {"path to a clip", CODE(STRING("\6", "/m:2") "\x9f\1\0\0"), "?"},
        {"variable target", CODE(UNKNOWN "\x9f\1\0\0"), "?"},
        {"this.stop()", CODE(INTEGER("\0") THIS STRING("\6", "stop") METHOD), "1:stop"},
        {"from the pool",
         CODE("\x88\x15\0\3\0this\0gotoAndPlay\0a\0\x96\2\0\x08\2" INTEGER("\1") "\x96\2\0\x08\0" GET
                                                                                 "\x96\3\0\x09\1\0" METHOD),
         "1:go@a"},
        {"as a function", CODE(INTEGER("\0") STRING("\6", "play") "\x3d\x17"), "1:play"},
        {"another clip", CODE(INTEGER("\0") UNKNOWN STRING("\6", "stop") METHOD), "?"},
        {"the root, from a sprite", CODE(INTEGER("\0") STRING("\7", "_root") GET STRING("\6", "stop") METHOD), "?"},
        {"tellTarget", CODE("\x8b\2\0m\0" PLAY "\x8b\1\0\0" STOP), "1:stop ?"},
        {"among other code", CODE(UNKNOWN "\x26" STOP), "1:stop ?"},
        {"if", CODE(UNKNOWN BRANCH("\1") PLAY), "?"},
        {"after an if", CODE(UNKNOWN BRANCH("\1") PLAY STOP), "1:stop ?"},
        {"if and else", CODE(UNKNOWN BRANCH("\6") PLAY JUMP("\1") STOP), "?"},
        {"after a return that may run", CODE(UNKNOWN BRANCH("\1") "\x3e" STOP), "?"},
        {"constant condition", CODE(INTEGER("\0") "\x12" BRANCH("\1") PLAY STOP), "1:stop"},
        {"jump over junk", CODE(JUMP("\2") "\xff\xff" STOP), "1:stop"},
        {"endless loop", CODE(STOP "\x99\2\0\xfa\xff"), "?"},
        {"function", CODE("\x9b\6\0f\0\0\0\1\0" PLAY STOP), "1:stop ?"},
        {"with", CODE(UNKNOWN "\x94\2\0\1\0" PLAY), "?"},
        {"cut short", CODE(STOP "\x81\x20\0"), "1:stop ?"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_begin_sprite(swf);
        test_swf_show(swf, 1);
        test_swf_code(swf, cases[i].code);
        test_swf_show(swf, 1);
        test_swf_end_sprite(swf);
        test_swf_show(swf, 1);
        check_actions(cases[i].name, swf, cases[i].actions);
    }
    test_swf *swf = test_swf_create(&(test_swf_desc){.version = 6});
    test_swf_code(swf, (reel_bytes)CODE(INTEGER("\0") STRING("\7", "_root") GET STRING("\6", "STOP") METHOD));
    test_swf_show(swf, 1);
    check_actions("the root, from itself, in any case", swf, "0:stop");
}

/* ActionScript 3, with the names of create_as3(). */
#define N_STOP "\1"
#define N_PLAY "\2"
#define N_GOTO "\3"
#define N_OTHER "\4"
#define N_ROOT "\5"
#define N_CLIP "\6"
#define SELF "\xd0"
#define FIND(name) "\x5d" name
#define LEXICAL(name) "\x60" name
#define CALL(name, count) "\x4f" name count
#define DO(name) SELF CALL(name, "\0")
#define IF_FALSE(size) "\x12" size "\0\0"

static test_swf *create_as3(void) {
    static const char *const names[] = {"stop", "play", "gotoAndPlay", "other", "root", "MovieClip"};
    test_swf *swf = test_swf_create(&(test_swf_desc){.as3 = true});
    for (size_t i = 0; i < REEL_COUNT(names); i++) test_swf_abc_string(swf, names[i]);
    return swf;
}

static void test_actionscript_3(void **state) {
    (void)state;
    static const script_case cases[] = {
        {"this.stop()", CODE(DO(N_STOP)), "0:stop"},
        {"result dropped", CODE(FIND(N_PLAY) "\x46" N_PLAY "\0\x29"), "0:play"},
        {"debug build", CODE("\xf1\1\xef\1\1\0\1\xf0\x81\1" DO(N_STOP)), "0:stop"},
        {"byte", CODE(SELF "\x24\3" CALL(N_GOTO, "\1")), "0:go=2"},
        {"frame 0", CODE(SELF "\x24\0" CALL(N_GOTO, "\1")), "0:go=0"},
        {"scene", CODE(SELF "\x24\3\x2c" N_OTHER CALL(N_GOTO, "\2")), "0:go=2/other"},
        {"no scene", CODE(SELF "\x2c" N_OTHER "\x20" CALL(N_GOTO, "\2")), "0:go@other"},
        {"MovieClip(root)", CODE(FIND(N_CLIP) LEXICAL(N_ROOT) "\x46" N_CLIP "\1" CALL(N_STOP, "\0")), "0:stop"},
        {"variable target", CODE(SELF LEXICAL(N_OTHER) CALL(N_GOTO, "\1")), "?"},
        {"sum", CODE(SELF "\x24\1\x24\1\xa0" CALL(N_GOTO, "\1")), "?"},
        {"a child", CODE(SELF "\x66" N_OTHER CALL(N_STOP, "\0")), "?"},
        {"among other code", CODE(DO(N_OTHER) DO(N_STOP)), "0:stop ?"},
        {"if", CODE(LEXICAL(N_OTHER) IF_FALSE("\4") DO(N_PLAY)), "?"},
        {"after an if", CODE(LEXICAL(N_OTHER) IF_FALSE("\4") DO(N_PLAY) DO(N_STOP)), "0:stop ?"},
        {"after a return that may run", CODE(LEXICAL(N_OTHER) IF_FALSE("\1") "\x47" DO(N_STOP)), "?"},
        {"constant condition", CODE("\x27" IF_FALSE("\4") DO(N_PLAY) DO(N_STOP)), "0:stop"},
        {"switch", CODE(LEXICAL(N_OTHER) "\x1b\x0c\0\0\0\x08\0\0" DO(N_PLAY) DO(N_STOP)), "0:stop ?"},
        {"with", CODE(LEXICAL(N_OTHER) "\x1c" FIND(N_STOP) CALL(N_STOP, "\0")), "?"},
        {"endless loop", CODE(DO(N_STOP) "\x10\xf8\xff\xff"), "?"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = create_as3();
        test_swf_code(swf, cases[i].code);
        test_swf_show(swf, 1);
        check_actions(cases[i].name, swf, cases[i].actions);
    }
}

static void test_constructors(void **state) {
    (void)state;
    static const script_case cases[] = {
        {"a stop lasts", CODE(DO(N_STOP)), "0:stop"},
        {"a jump would be repeated on each loop", CODE(SELF "\x24\3" CALL(N_GOTO, "\1")), "?"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = create_as3();
        test_swf_constructor_code(swf, cases[i].code);
        test_swf_show(swf, 5);
        check_actions(cases[i].name, swf, cases[i].actions);
    }
}

static void test_one_warning_counts_all(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_swf_tag(swf, SWF_TAG_DO_INIT_ACTION, TEST_BYTES(1, 0, 7, 0));
    test_swf_tag(swf, SWF_TAG_DO_ABC, TEST_BYTES(0, 0, 0, 0, 0, 16, 0, 46, 0, 99));
    test_swf_code(swf, (reel_bytes)CODE(UNKNOWN STOP));
    test_swf_show(swf, 1);
    for (int no_scripts = 0; no_scripts < 2; no_scripts++) {
        test_warnings warnings = {0};
        reel_error err;
        swf_read_desc desc = {.no_scripts = no_scripts, .warnings = test_warnings_sink(&warnings)};
        swf_file *file = swf_read(test_swf_finish(swf), &desc, &err);
        CHECK_OK(file, err);
        CHECK_INT("actions", file->root.action_count, !no_scripts);
        CHECK_INT("warnings", warnings.count, !no_scripts);
        if (!no_scripts) CHECK_CONTAINS("count", warnings.text, "3 scripts have code that is not run");
        swf_free(file);
    }
    test_swf_destroy(swf);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_both_languages_alike),   cmocka_unit_test(test_actionscript_2),
        cmocka_unit_test(test_actionscript_3),         cmocka_unit_test(test_constructors),
        cmocka_unit_test(test_one_warning_counts_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
