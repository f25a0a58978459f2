/* The SWF writer's ActionScript. In ActionScript 3 each timeline with code gets a class, as Flash gives it one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/swf_writer_state.h"

enum {
    AS2_PLAY = 0x06,
    AS2_STOP = 0x07,
    AS2_GOTO_FRAME = 0x81,
    AS2_GOTO_LABEL = 0x8c,
    AS3_POP_SCOPE = 0x1d,
    AS3_PUSH_SHORT = 0x25,
    AS3_PUSH_STRING = 0x2c,
    AS3_PUSH_SCOPE = 0x30,
    AS3_RETURN_VOID = 0x47,
    AS3_CONSTRUCT_SUPER = 0x49,
    AS3_CALL_VOID = 0x4f,
    AS3_NEW_CLASS = 0x58,
    AS3_FIND_STRICT = 0x5d,
    AS3_GET_LEXICAL = 0x60,
    AS3_GET_PROPERTY = 0x66,
    AS3_INIT_PROPERTY = 0x68,
    AS3_GET_THIS = 0xd0,
};

#define CLASS_PACKAGE "test_fla"

uint32_t test_swf_abc_string(test_swf *swf, const char *text) {
    for (uint32_t i = 0; i < swf->abc_strings.count; i++) {
        if (strcmp(swf->abc_strings.items[i], text) == 0) return i + 1;
    }
    char *copy = reel_copy_string(NULL, text);
    if (!copy) writer_die("out of memory");
    WRITER_PUSH(&swf->abc_strings, copy);
    return swf->abc_strings.count;
}

static uint32_t numbered_string(test_swf *swf, const char *prefix, uint32_t number) {
    char text[32];
    snprintf(text, sizeof text, "%s%u", prefix, number);
    return test_swf_abc_string(swf, text);
}

static void put_op(bit_writer *out, uint32_t op, uint32_t operand) {
    put_u8(out, op);
    put_varint(out, operand);
}

static script_class *open_class(test_swf *swf) {
    timeline_writer *timeline = open_timeline_of(swf);
    if (!timeline->class) {
        WRITER_PUSH(&swf->classes, (script_class){.id = timeline->id});
        timeline->class = swf->classes.count;
    }
    return &swf->classes.items[timeline->class - 1];
}

void test_swf_constructor_code(test_swf *swf, reel_bytes code) {
    put_bytes(&open_class(swf)->constructor, code.data, code.size);
}

static void add_code(test_swf *swf, bit_writer *code) {
    if (!swf->desc.as3) {
        put_u8(code, 0);
        add_tag(swf, SWF_TAG_DO_ACTION, code);
        return;
    }
    script_class *class = open_class(swf);
    uint32_t frame = open_timeline_of(swf)->frames, count = class->scripts.count;
    if (count == 0 || class->scripts.items[count - 1].frame != frame)
        WRITER_PUSH(&class->scripts, (frame_script){.frame = frame});
    put_part(&class->scripts.items[class->scripts.count - 1].code, code);
}

void test_swf_code(test_swf *swf, reel_bytes code) {
    bit_writer copy = {0};
    put_bytes(&copy, code.data, code.size);
    add_code(swf, &copy);
}

static void put_call(test_swf *swf, bit_writer *out, const char *method, bit_writer *arguments, uint32_t count) {
    put_op(out, AS3_FIND_STRICT, test_swf_abc_string(swf, method));
    put_part(out, arguments);
    put_op(out, AS3_CALL_VOID, test_swf_abc_string(swf, method));
    put_varint(out, count);
}

static void add_simple_action(test_swf *swf, const char *method, uint32_t op) {
    bit_writer code = {0};
    if (swf->desc.as3) put_call(swf, &code, method, &(bit_writer){0}, 0);
    if (!swf->desc.as3) put_u8(&code, op);
    add_code(swf, &code);
}

void test_swf_stop(test_swf *swf) {
    add_simple_action(swf, "stop", AS2_STOP);
}

void test_swf_play(test_swf *swf) {
    add_simple_action(swf, "play", AS2_PLAY);
}

static void add_goto(test_swf *swf, uint32_t frame, const char *label, bool play) {
    bit_writer code = {0}, target = {0};
    if (swf->desc.as3) {
        put_op(&target, label ? AS3_PUSH_STRING : AS3_PUSH_SHORT, label ? test_swf_abc_string(swf, label) : frame + 1);
        put_call(swf, &code, play ? "gotoAndPlay" : "gotoAndStop", &target, 1);
    } else {
        if (label) put_string(&target, label);
        if (!label) put_u16(&target, frame);
        put_u8(&code, label ? AS2_GOTO_LABEL : AS2_GOTO_FRAME);
        put_u16(&code, (uint32_t)target.bytes.size);
        put_part(&code, &target);
        if (play) put_u8(&code, AS2_PLAY);
    }
    add_code(swf, &code);
}

void test_swf_goto(test_swf *swf, uint32_t frame, bool play) {
    add_goto(swf, frame, NULL, play);
}

void test_swf_goto_label(test_swf *swf, const char *label, bool play) {
    add_goto(swf, 0, label, play);
}

/* The tables of a block, which are written side by side. */
typedef struct abc_writer {
    bit_writer signatures, bodies, instances, statics, script_code, script_traits;
    uint32_t method_count;
} abc_writer;

static uint32_t add_method(abc_writer *abc, bit_writer *code) {
    put_u32(&abc->signatures, 0); /* No parameters, result type, name or flags. */
    put_varint(&abc->bodies, abc->method_count);
    put_varint(&abc->bodies, 4096);
    put_bytes(&abc->bodies, (uint8_t[]){4, 0, 4}, 3); /* Locals, and the depths of scope. */
    put_varint(&abc->bodies, (uint32_t)code->bytes.size + 3);
    put_bytes(&abc->bodies, (uint8_t[]){AS3_GET_THIS, AS3_PUSH_SCOPE}, 2);
    put_part(&abc->bodies, code);
    put_bytes(&abc->bodies, (uint8_t[]){AS3_RETURN_VOID, 0, 0}, 3); /* No handlers or traits. */
    return abc->method_count++;
}

static void put_trait(bit_writer *out, uint32_t name, uint32_t kind, uint32_t index) {
    put_varint(out, name);
    put_u16(out, kind); /* And no slot. */
    put_varint(out, index);
}

static void add_class(test_swf *swf, abc_writer *abc, uint32_t row) {
    script_class *class = &swf->classes.items[row];
    uint32_t name = numbered_string(swf, "Clip_", class->id), base = test_swf_abc_string(swf, "MovieClip");
    bit_writer traits = {0}, arguments = {0}, constructor = {0};
    for (uint32_t i = 0; i < class->scripts.count; i++) {
        frame_script *script = &class->scripts.items[i];
        uint32_t method_name = numbered_string(swf, "frame", script->frame + 1);
        put_trait(&traits, method_name, 1, add_method(abc, &script->code));
        put_op(&arguments, AS3_PUSH_SHORT, script->frame);
        put_u8(&arguments, AS3_GET_THIS);
        put_op(&arguments, AS3_GET_PROPERTY, method_name);
    }
    put_u8(&constructor, AS3_GET_THIS);
    put_op(&constructor, AS3_CONSTRUCT_SUPER, 0);
    put_call(swf, &constructor, "addFrameScript", &arguments, 2 * class->scripts.count);
    put_part(&constructor, &class->constructor);

    put_varint(&abc->instances, name);
    put_varint(&abc->instances, base);
    put_u16(&abc->instances, 0); /* No flags or interfaces. */
    put_varint(&abc->instances, add_method(abc, &constructor));
    put_varint(&abc->instances, class->scripts.count);
    put_part(&abc->instances, &traits);
    put_varint(&abc->statics, add_method(abc, &(bit_writer){0}));
    put_u8(&abc->statics, 0);

    put_trait(&abc->script_traits, name, 4, row);
    put_u8(&abc->script_code, AS3_GET_THIS);
    put_op(&abc->script_code, AS3_GET_LEXICAL, base);
    put_u8(&abc->script_code, AS3_PUSH_SCOPE);
    put_op(&abc->script_code, AS3_GET_LEXICAL, base);
    put_op(&abc->script_code, AS3_NEW_CLASS, row);
    put_u8(&abc->script_code, AS3_POP_SCOPE);
    put_op(&abc->script_code, AS3_INIT_PROPERTY, name);
}

static void put_constants(test_swf *swf, bit_writer *out) {
    const uint32_t packages[] = {test_swf_abc_string(swf, ""), test_swf_abc_string(swf, "flash.display"),
                                 test_swf_abc_string(swf, CLASS_PACKAGE)};
    put_bytes(out, (uint8_t[3]){0}, 3); /* No numbers. */
    put_varint(out, swf->abc_strings.count + 1);
    for (uint32_t i = 0; i < swf->abc_strings.count; i++) {
        put_varint(out, (uint32_t)strlen(swf->abc_strings.items[i]));
        put_bytes(out, swf->abc_strings.items[i], strlen(swf->abc_strings.items[i]));
    }
    put_varint(out, REEL_COUNT(packages) + 1);
    for (size_t i = 0; i < REEL_COUNT(packages); i++) put_op(out, 0x16, packages[i]);
    put_u8(out, 0); /* No sets of them. */
    put_varint(out, swf->abc_strings.count + 1);
    for (uint32_t i = 0; i < swf->abc_strings.count; i++) {
        const char *text = swf->abc_strings.items[i];
        put_op(out, 0x07, strcmp(text, "MovieClip") == 0 ? 2 : strncmp(text, "Clip_", 5) == 0 ? 3 : 1);
        put_varint(out, i + 1);
    }
}

void put_classes(test_swf *swf, bit_writer *out) {
    uint32_t count = swf->classes.count;
    if (count == 0) return;
    abc_writer abc = {0};
    for (uint32_t i = 0; i < count; i++) add_class(swf, &abc, i);
    uint32_t script = add_method(&abc, &abc.script_code);

    bit_writer tag = {0};
    put_u32(&tag, 1);
    put_string(&tag, "");
    put_u32(&tag, 46 << 16 | 16);
    put_constants(swf, &tag);
    put_varint(&tag, abc.method_count);
    put_part(&tag, &abc.signatures);
    put_u8(&tag, 0); /* No metadata. */
    put_varint(&tag, count);
    put_part(&tag, &abc.instances);
    put_part(&tag, &abc.statics);
    put_u8(&tag, 1);
    put_varint(&tag, script);
    put_varint(&tag, count);
    put_part(&tag, &abc.script_traits);
    put_varint(&tag, abc.method_count);
    put_part(&tag, &abc.bodies);
    put_tag(out, SWF_TAG_DO_ABC, &tag);

    put_u16(&tag, count);
    for (uint32_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, CLASS_PACKAGE ".Clip_%u", swf->classes.items[i].id);
        put_u16(&tag, swf->classes.items[i].id);
        put_string(&tag, name);
    }
    put_tag(out, SWF_TAG_SYMBOL_CLASS, &tag);
}

void free_classes(test_swf *swf) {
    for (uint32_t i = 0; i < swf->classes.count; i++) {
        script_class *class = &swf->classes.items[i];
        for (uint32_t j = 0; j < class->scripts.count; j++) reel_buffer_free(&class->scripts.items[j].code.bytes);
        REEL_ARRAY_FREE(NULL, &class->scripts);
        reel_buffer_free(&class->constructor.bytes);
    }
    for (uint32_t i = 0; i < swf->abc_strings.count; i++) reel_free(NULL, swf->abc_strings.items[i]);
    REEL_ARRAY_FREE(NULL, &swf->classes);
    REEL_ARRAY_FREE(NULL, &swf->abc_strings);
}
