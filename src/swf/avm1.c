/* Finds the frame actions in ActionScript 1 and 2 bytecode, by following it without running it (see script.h). */
#include <string.h>

#include "swf/script.h"

typedef enum avm1_op {
    OP_END = 0x00,
    OP_NEXT_FRAME = 0x04,
    OP_PREVIOUS_FRAME = 0x05,
    OP_PLAY = 0x06,
    OP_STOP = 0x07,
    OP_NOT = 0x12,
    OP_POP = 0x17,
    OP_GET_VARIABLE = 0x1c,
    OP_SET_VARIABLE = 0x1d,
    OP_SET_TARGET2 = 0x20,
    OP_SET_PROPERTY = 0x23,
    OP_THROW = 0x2a,
    OP_CALL_FUNCTION = 0x3d,
    OP_RETURN = 0x3e,
    OP_GET_MEMBER = 0x4e,
    OP_SET_MEMBER = 0x4f,
    OP_CALL_METHOD = 0x52,
    OP_HAS_OPERANDS = 0x80,
    OP_GOTO_FRAME = 0x81,
    OP_CONSTANT_POOL = 0x88,
    OP_WAIT_FOR_FRAME = 0x8a,
    OP_SET_TARGET = 0x8b,
    OP_GOTO_LABEL = 0x8c,
    OP_DEFINE_FUNCTION2 = 0x8e,
    OP_TRY = 0x8f,
    OP_WITH = 0x94,
    OP_PUSH = 0x96,
    OP_JUMP = 0x99,
    OP_DEFINE_FUNCTION = 0x9b,
    OP_IF = 0x9d,
    OP_GOTO_FRAME2 = 0x9f,
} avm1_op;

typedef enum avm1_constant {
    PUSH_STRING,
    PUSH_FLOAT,
    PUSH_NULL,
    PUSH_UNDEFINED,
    PUSH_REGISTER,
    PUSH_BOOLEAN,
    PUSH_DOUBLE,
    PUSH_INTEGER,
    PUSH_POOLED,
    PUSH_POOLED_WIDE,
} avm1_constant;

enum { GOTO_PLAYS = 1, GOTO_HAS_BIAS = 2, PROPERTY_VISIBLE = 7 };

typedef struct avm1 {
    swf_script script;
    swf_stream code;
    REEL_ARRAY(reel_bytes) pool;
    bool in_tell_target; /* Inside tellTarget, where actions steer another clip. */
    uint32_t first_action;
} avm1;

static void read_pool(avm1 *vm, swf_stream operands) {
    vm->pool.count = 0;
    for (uint32_t left = swf_u16(&operands); left > 0 && swf_left(&operands) > 0; left--) {
        reel_bytes text = swf_raw_string(&operands);
        if (!SWF_PUSH(vm->script.reader, &vm->pool, text)) return;
    }
}

static swf_value number_value(double number) {
    return (swf_value){.type = SWF_VALUE_NUMBER, .number = number};
}

static swf_value string_value(reel_bytes text) {
    return (swf_value){.type = SWF_VALUE_STRING, .text = text};
}

static swf_value pooled_value(const avm1 *vm, uint32_t index) {
    return index < vm->pool.count ? string_value(vm->pool.items[index]) : (swf_value){0};
}

static double read_double(swf_stream *in) {
    uint64_t bits = (uint64_t)swf_u32(in) << 32; /* The high word comes first. */
    bits |= swf_u32(in);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static swf_value read_constant(const avm1 *vm, swf_stream *in) {
    switch (swf_u8(in)) {
    case PUSH_STRING: return string_value(swf_raw_string(in));
    case PUSH_FLOAT: return number_value(swf_float(in));
    case PUSH_NULL:
    case PUSH_UNDEFINED: return (swf_value){.type = SWF_VALUE_NULL};
    case PUSH_REGISTER: swf_u8(in); break;
    case PUSH_BOOLEAN: return number_value(swf_u8(in) != 0);
    case PUSH_DOUBLE: return number_value(read_double(in));
    case PUSH_INTEGER: return number_value((int32_t)swf_u32(in));
    case PUSH_POOLED: return pooled_value(vm, swf_u8(in));
    case PUSH_POOLED_WIDE: return pooled_value(vm, swf_u16(in));
    default: swf_stream_fail(in);
    }
    return (swf_value){0};
}

/* The object that a variable's name or a target path refers to. An empty one is the clip itself. */
static swf_value resolve(const swf_script *script, swf_value name) {
    if (name.type != SWF_VALUE_STRING) return (swf_value){0};
    bool is_root = script->is_root && (swf_text_is(name.text, "_root") || swf_text_is(name.text, "_level0"));
    bool is_this = is_root || name.text.size == 0 || swf_text_is(name.text, "this");
    return (swf_value){.type = is_this ? SWF_VALUE_THIS : SWF_VALUE_MEMBER, .text = name.text};
}

static bool get_variable(swf_script *script, bool has_object) {
    swf_value name = swf_script_pop(script);
    if (name.text.size == 0 || (has_object && swf_script_pop(script).type != SWF_VALUE_THIS)) return false;
    swf_script_push(script, resolve(script, name));
    return name.type == SWF_VALUE_STRING;
}

/* `_visible` can be set by its number, as a member, or as a variable such as "wall._visible". */
static bool set_visible(swf_script *script, avm1_op op) {
    static const char property[] = "_visible";
    swf_value value = swf_script_pop(script), name = swf_script_pop(script), target = name;
    if (op == OP_SET_VARIABLE) {
        const char *text = name.text.data;
        size_t start = name.text.size;
        while (start > 0 && text[start - 1] != '.' && text[start - 1] != ':') start--;
        if (start > 0) name.text = (reel_bytes){text + start, name.text.size - start};
        target.text.size = start > 0 ? start - 1 : 0;
    } else {
        target = swf_script_pop(script);
    }
    bool is_visible = op == OP_SET_PROPERTY ? name.number == PROPERTY_VISIBLE || swf_text_is(name.text, "7")
                                            : swf_text_is(name.text, property);
    if (op != OP_SET_MEMBER && target.type == SWF_VALUE_STRING) target = resolve(script, target);
    return is_visible && name.type != SWF_VALUE_MEMBER && swf_script_set_visible(script, target, value);
}

static bool call(swf_script *script, bool has_object) {
    swf_value method = swf_script_pop(script);
    if (method.type != SWF_VALUE_STRING || (has_object && swf_script_pop(script).type != SWF_VALUE_THIS)) return false;
    swf_value count = swf_script_pop(script), argument = {0};
    if (count.type != SWF_VALUE_NUMBER || (count.number != 0 && count.number != 1)) return false;
    if (count.number == 1) argument = swf_script_pop(script);
    if (!swf_script_call(script, method.text, &argument, (uint32_t)count.number)) return false;
    swf_script_push(script, (swf_value){0});
    return true;
}

static bool goto_popped_frame(swf_script *script, swf_stream operands) {
    uint8_t flags = swf_u8(&operands);
    swf_action action = {.type = flags & GOTO_PLAYS ? SWF_ACTION_GOTO_AND_PLAY : SWF_ACTION_GOTO_AND_STOP};
    if (flags & GOTO_HAS_BIAS) action.target = swf_u16(&operands);
    return swf_script_goto(script, action, swf_script_pop(script));
}

/* gotoAndPlay is compiled as a goto, which stops, and a play. */
static void play(avm1 *vm) {
    swf_storage *storage = vm->script.reader->storage;
    swf_action *last =
        storage->actions.count > vm->first_action ? &storage->actions.items[storage->actions.count - 1] : NULL;
    if (last && last->type == SWF_ACTION_GOTO_AND_STOP) {
        last->type = SWF_ACTION_GOTO_AND_PLAY;
    } else {
        swf_script_add(&vm->script, (swf_action){.type = SWF_ACTION_PLAY});
    }
}

static bool call_by_name(swf_script *script, const char *method) {
    return swf_script_call(script, (reel_bytes){method, strlen(method)}, NULL, 0);
}

/* Handles the instructions that act on the current clip. Returns false for any other, or if it cannot be kept as an
 * action. */
static bool control_clip(avm1 *vm, avm1_op op, swf_stream operands) {
    swf_script *script = &vm->script;
    swf_action jump = {.type = SWF_ACTION_GOTO_AND_STOP};
    switch (op) {
    case OP_PLAY: play(vm); return true;
    case OP_STOP: return call_by_name(script, "stop");
    case OP_NEXT_FRAME: return call_by_name(script, "nextFrame");
    case OP_PREVIOUS_FRAME: return call_by_name(script, "prevFrame");
    case OP_GOTO_FRAME: return swf_script_goto(script, jump, number_value(swf_u16(&operands) + 1));
    case OP_GOTO_FRAME2: return goto_popped_frame(script, operands);
    case OP_CALL_FUNCTION: return call(script, false);
    case OP_CALL_METHOD: return call(script, true);
    case OP_SET_VARIABLE:
    case OP_SET_PROPERTY:
    case OP_SET_MEMBER: return set_visible(script, op);
    case OP_GOTO_LABEL:
        jump.label = swf_read_string(script->reader, &operands);
        swf_script_add(script, jump);
        return true;
    default: return false;
    }
}

/* Follows an instruction that always runs. Returns false if it is not understood. */
static bool evaluate(avm1 *vm, avm1_op op, swf_stream operands) {
    swf_script *script = &vm->script;
    switch (op) {
    case OP_PUSH:
        while (swf_left(&operands) > 0 && swf_script_spend(script, 1))
            swf_script_push(script, read_constant(vm, &operands));
        return !operands.failed;
    case OP_POP: return swf_script_pop(script).type != SWF_VALUE_MEMBER;
    case OP_NOT: {
        swf_value value = swf_script_pop(script);
        swf_script_push(script, number_value(value.number == 0));
        return value.type == SWF_VALUE_NUMBER;
    }
    case OP_GET_VARIABLE: return get_variable(script, false);
    case OP_GET_MEMBER: return get_variable(script, true);
    case OP_WAIT_FOR_FRAME: return true; /* The whole file is loaded, so there is never a wait. */
    default: return !vm->in_tell_target && control_clip(vm, op, operands);
    }
}

/* Skips the body of a function or a `with`. Its size is the last field of the operands. */
static void skip_body(avm1 *vm, swf_stream operands) {
    if (swf_left(&operands) >= 2) swf_take(&operands, swf_left(&operands) - 2);
    swf_take(&vm->code, swf_u16(&operands));
}

static void skip_try(avm1 *vm, swf_stream operands) {
    swf_u8(&operands);
    int64_t size = 0;
    for (int block = 0; block < 3; block++) size += swf_u16(&operands);
    swf_script_branch(&vm->script, &vm->code, size, false);
}

/* A branch on a constant is resolved, since obfuscators use those to hide the real code. */
static void branch_if(avm1 *vm, int16_t offset, bool certain) {
    swf_value condition = swf_script_pop(&vm->script);
    bool known = certain && condition.type == SWF_VALUE_NUMBER;
    if (!known || condition.number != 0) swf_script_branch(&vm->script, &vm->code, offset, known);
}

/* Returns false at an instruction that may end the script, after which nothing is certain. */
static bool step(avm1 *vm) {
    swf_script *script = &vm->script;
    bool certain = swf_script_is_certain(script, vm->code.at);
    avm1_op op = (avm1_op)swf_u8(&vm->code);
    swf_stream operands = swf_substream(&vm->code, op >= OP_HAS_OPERANDS ? swf_u16(&vm->code) : 0);
    if (vm->code.failed || !swf_script_spend(script, 1 + swf_left(&operands) / 8)) return false;
    switch (op) {
    case OP_END:
    case OP_RETURN:
    case OP_THROW: return false;
    case OP_JUMP: swf_script_branch(script, &vm->code, swf_s16(&operands), certain); return true;
    case OP_IF: branch_if(vm, swf_s16(&operands), certain); return true;
    case OP_CONSTANT_POOL: read_pool(vm, operands); return true;
    case OP_TRY: skip_try(vm, operands); break;
    case OP_DEFINE_FUNCTION:
    case OP_DEFINE_FUNCTION2:
    case OP_WITH: skip_body(vm, operands); break;
    case OP_SET_TARGET: vm->in_tell_target = swf_raw_string(&operands).size > 0; break;
    case OP_SET_TARGET2: {
        swf_value target = swf_script_pop(script);
        vm->in_tell_target = target.type != SWF_VALUE_STRING || target.text.size > 0;
        break;
    }
    default:
        if (certain && evaluate(vm, op, operands)) return true;
    }
    swf_script_lose_track(script);
    return true;
}

void swf_read_frame_script(swf_reader *reader, swf_stream in, uint32_t frame) {
    avm1 vm = {
        .script =
            {.reader = reader, .frame = frame, .is_root = reader->nesting == 0, .start = in.at, .certain_from = in.at},
        .code = in,
        .first_action = reader->storage->actions.count,
    };
    /* Following jumps visits no instruction twice unless the script loops for ever. Flash Player would abort such a
     * script, so its actions are dropped. */
    size_t steps_left = swf_left(&in) + 1;
    while (swf_left(&vm.code) > 0 && --steps_left > 0 && step(&vm)) continue;
    if (steps_left == 0) reader->storage->actions.count = vm.first_action;
    vm.script.has_other_code |= swf_script_pop(&vm.script).type == SWF_VALUE_MEMBER;
    if (vm.script.has_other_code || vm.code.failed || steps_left == 0) swf_other_script(reader);
    REEL_ARRAY_FREE(reader->allocator, &vm.script.stack);
    REEL_ARRAY_FREE(reader->allocator, &vm.pool);
}
