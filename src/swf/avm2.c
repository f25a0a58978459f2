/* Finds the frame actions in ActionScript 3 bytecode, by following it without running it (see script.h). */
#include "swf/avm2.h"

#include "swf/script.h"

typedef enum avm2_op {
    OP_NOP = 0x02,
    OP_THROW = 0x03,
    OP_KILL = 0x08,
    OP_LABEL = 0x09,
    OP_FIRST_BRANCH = 0x0c,
    OP_JUMP = 0x10,
    OP_IF_TRUE = 0x11,
    OP_IF_FALSE = 0x12,
    OP_LAST_BRANCH = 0x1a,
    OP_SWITCH = 0x1b,
    OP_PUSH_WITH = 0x1c,
    OP_PUSH_NULL = 0x20,
    OP_PUSH_BYTE = 0x24,
    OP_PUSH_SHORT = 0x25,
    OP_PUSH_TRUE = 0x26,
    OP_PUSH_FALSE = 0x27,
    OP_POP = 0x29,
    OP_DUPLICATE = 0x2a,
    OP_PUSH_STRING = 0x2c,
    OP_PUSH_INT = 0x2d,
    OP_PUSH_UINT = 0x2e,
    OP_PUSH_DOUBLE = 0x2f,
    OP_PUSH_SCOPE = 0x30,
    OP_CALL_PROPERTY = 0x46,
    OP_RETURN_VOID = 0x47,
    OP_RETURN_VALUE = 0x48,
    OP_CONSTRUCT_SUPER = 0x49,
    OP_CALL_PROPERTY_VOID = 0x4f,
    OP_FIND_PROPERTY_STRICT = 0x5d,
    OP_FIND_PROPERTY = 0x5e,
    OP_GET_LEXICAL = 0x60,
    OP_SET_PROPERTY = 0x61,
    OP_GET_LOCAL = 0x62,
    OP_GET_SCOPE_OBJECT = 0x65,
    OP_GET_PROPERTY = 0x66,
    OP_INIT_PROPERTY = 0x68,
    OP_COERCE = 0x80,
    OP_COERCE_ANY = 0x82,
    OP_AS_TYPE_LATE = 0x87,
    OP_GET_LOCAL0 = 0xd0,
    OP_DEBUG = 0xef,
    OP_DEBUG_LINE = 0xf0,
    OP_DEBUG_FILE = 0xf1,
} avm2_op;

typedef struct avm2_instruction {
    avm2_op op;
    uint32_t index, count; /* Its first operand, and its second. */
} avm2_instruction;

typedef struct avm2 {
    swf_script script;
    swf_stream code;
    const avm2_method *method;
} avm2;

/* How many variable-length operands an instruction has. Those with other kinds of operand are read separately. */
static int count_operands(avm2_op op) {
    static const uint8_t counts[256] = {
        [0x04] = 1, [0x05] = 1, [0x06] = 1, [0x08] = 1, [0x25] = 1, [0x2c] = 1, [0x2d] = 1, [0x2e] = 1, [0x2f] = 1,
        [0x31] = 1, [0x32] = 2, [0x40] = 1, [0x41] = 1, [0x42] = 1, [0x43] = 2, [0x44] = 2, [0x45] = 2, [0x46] = 2,
        [0x49] = 1, [0x4a] = 2, [0x4c] = 2, [0x4e] = 2, [0x4f] = 2, [0x53] = 1, [0x55] = 1, [0x56] = 1, [0x58] = 1,
        [0x59] = 1, [0x5a] = 1, [0x5d] = 1, [0x5e] = 1, [0x5f] = 1, [0x60] = 1, [0x61] = 1, [0x62] = 1, [0x63] = 1,
        [0x66] = 1, [0x67] = 1, [0x68] = 1, [0x6a] = 1, [0x6c] = 1, [0x6d] = 1, [0x6e] = 1, [0x6f] = 1, [0x80] = 1,
        [0x86] = 1, [0x92] = 1, [0x94] = 1, [0xb2] = 1, [0xc2] = 1, [0xc3] = 1, [0xf0] = 1, [0xf1] = 1, [0xf2] = 1,
    };
    return counts[op];
}

static avm2_instruction read_instruction(swf_stream *code) {
    avm2_instruction instruction = {.op = (avm2_op)swf_u8(code)};
    if (instruction.op == OP_PUSH_BYTE || instruction.op == OP_GET_SCOPE_OBJECT) instruction.index = swf_u8(code);
    if (count_operands(instruction.op) >= 1) instruction.index = swf_varint(code);
    if (count_operands(instruction.op) == 2) instruction.count = swf_varint(code);
    if (instruction.op == OP_DEBUG) {
        swf_u8(code);
        swf_varint(code);
        swf_u8(code);
        swf_varint(code);
    }
    return instruction;
}

static int32_t read_offset(swf_stream *code) {
    uint32_t bits = swf_u16(code);
    bits |= (uint32_t)swf_u8(code) << 16;
    return (int32_t)(bits ^ 0x800000) - 0x800000;
}

static void branch(avm2 *vm, avm2_op op, bool certain) {
    int32_t offset = read_offset(&vm->code);
    bool known = certain && op == OP_JUMP;
    /* A branch on a constant is resolved, since obfuscators use those to hide the real code. */
    if (certain && (op == OP_IF_TRUE || op == OP_IF_FALSE)) {
        swf_value condition = swf_script_pop(&vm->script);
        known = condition.type == SWF_VALUE_NUMBER;
        if (known && (condition.number != 0) != (op == OP_IF_TRUE)) return;
    }
    swf_script_branch(&vm->script, &vm->code, offset, known);
}

/* Handles a switch, whose offsets count from the start of the instruction. */
static void branch_many(avm2 *vm, const uint8_t *start) {
    int32_t farthest = read_offset(&vm->code);
    for (uint64_t left = (uint64_t)swf_varint(&vm->code) + 1; left > 0 && !vm->code.failed; left--) {
        int32_t offset = read_offset(&vm->code);
        if (offset > farthest) farthest = offset;
    }
    swf_script_spend(&vm->script, (size_t)(vm->code.at - start) / 3);
    swf_script_branch(&vm->script, &vm->code, farthest - (vm->code.at - start), false);
}

static bool add_frame_scripts(const avm2_method *method, const swf_value *arguments, uint32_t count) {
    bool understood = method->frame_scripts != NULL;
    for (uint32_t i = 0; method->frame_scripts && i + 1 < count; i += 2) {
        swf_value frame = arguments[i], script = arguments[i + 1];
        if (frame.type != SWF_VALUE_NUMBER || (script.type != SWF_VALUE_MEMBER && script.type != SWF_VALUE_NULL)) {
            understood = false;
        } else if (frame.number >= 0 && frame.number < method->frame_count) {
            method->frame_scripts[(uint32_t)frame.number] = script.text;
        }
    }
    return understood;
}

static bool call(avm2 *vm, abc_name name, uint32_t count, bool has_result) {
    swf_script *script = &vm->script;
    if (name.is_late || count >= script->stack.count) return false;
    script->stack.count -= count + 1;
    const swf_value *receiver = &script->stack.items[script->stack.count], *arguments = receiver + 1;
    swf_value result = {0};
    if (receiver->type != SWF_VALUE_THIS) return false;
    if (swf_text_is(name.name, "MovieClip") && count == 1) {
        result = arguments[0];
    } else if (swf_text_is(name.name, "addFrameScript")) {
        if (!add_frame_scripts(vm->method, arguments, count)) return false;
    } else {
        /* A constructor runs only once, while a first-frame action runs on every loop. The two agree only for calls
         * that stop the clip. */
        bool lasts = swf_text_is(name.name, "stop") || swf_text_is(name.name, "gotoAndStop");
        if (vm->method->frame_scripts && !lasts) return false;
        if (!swf_script_call(script, name.name, arguments, count)) return false;
    }
    if (has_result) swf_script_push(script, result);
    return true;
}

static swf_value member(const avm2 *vm, abc_name name) {
    if (vm->script.is_root && swf_text_is(name.name, "root")) return (swf_value){.type = SWF_VALUE_THIS};
    return (swf_value){.type = SWF_VALUE_MEMBER, .text = name.name};
}

static swf_value number(double value) {
    return (swf_value){.type = SWF_VALUE_NUMBER, .number = value};
}

/* What an instruction pushes, if that is all that it does. A name is looked up on `this` first. */
static swf_value pushed_value(const avm2 *vm, avm2_instruction instruction, abc_name name) {
    const abc_block *block = vm->method->block;
    const swf_value self = {.type = SWF_VALUE_THIS}, unknown = {0};
    uint32_t index = instruction.index;
    switch (instruction.op) {
    case OP_PUSH_NULL: return (swf_value){.type = SWF_VALUE_NULL};
    case OP_PUSH_TRUE: return number(1);
    case OP_PUSH_FALSE: return number(0);
    case OP_PUSH_BYTE: return number((int8_t)index);
    case OP_PUSH_SHORT: return number((int16_t)index);
    case OP_PUSH_INT: return number(ABC_AT(block->integers, index, double));
    case OP_PUSH_UINT: return number(ABC_AT(block->unsigned_integers, index, double));
    case OP_PUSH_DOUBLE: return number(ABC_AT(block->doubles, index, double));
    case OP_PUSH_STRING:
        return (swf_value){.type = SWF_VALUE_STRING, .text = ABC_AT(block->strings, index, reel_bytes)};
    case OP_GET_LOCAL0: return self;
    case OP_GET_LOCAL: return index == 0 ? self : unknown;
    case OP_FIND_PROPERTY:
    case OP_FIND_PROPERTY_STRICT: return name.is_late ? unknown : self;
    case OP_GET_LEXICAL: return member(vm, name);
    default: return unknown;
    }
}

/* Follows an instruction that always runs. Returns false if it is not understood. */
static bool evaluate(avm2 *vm, avm2_instruction instruction) {
    swf_script *script = &vm->script;
    abc_name name = ABC_AT(vm->method->block->names, instruction.index, abc_name);
    swf_value value;
    switch (instruction.op) {
    case OP_NOP:
    case OP_KILL:
    case OP_LABEL:
    case OP_COERCE:
    case OP_COERCE_ANY:
    case OP_DEBUG:
    case OP_DEBUG_LINE:
    case OP_DEBUG_FILE: return true;
    case OP_POP:
    case OP_PUSH_SCOPE:
    case OP_AS_TYPE_LATE: swf_script_pop(script); return true;
    case OP_CONSTRUCT_SUPER: script->stack.count = 0; return true;
    case OP_CALL_PROPERTY:
    case OP_CALL_PROPERTY_VOID: return call(vm, name, instruction.count, instruction.op == OP_CALL_PROPERTY);
    case OP_SET_PROPERTY:
    case OP_INIT_PROPERTY:
        value = swf_script_pop(script);
        return !name.is_late && swf_text_is(name.name, "visible") &&
               swf_script_set_visible(script, swf_script_pop(script), value);
    case OP_DUPLICATE:
        value = swf_script_pop(script);
        swf_script_push(script, value);
        break;
    case OP_GET_PROPERTY:
        if (name.is_late || swf_script_pop(script).type != SWF_VALUE_THIS) return false;
        value = member(vm, name);
        break;
    default: value = pushed_value(vm, instruction, name);
    }
    swf_script_push(script, value);
    return value.type != SWF_VALUE_UNKNOWN;
}

/* Follows one instruction. Returns false if it may end the method or change what names mean, after which nothing is
 * certain. */
static bool step(avm2 *vm) {
    const uint8_t *start = vm->code.at;
    bool certain = swf_script_is_certain(&vm->script, start);
    avm2_instruction instruction = read_instruction(&vm->code);
    avm2_op op = instruction.op;
    if (vm->code.failed || op == OP_RETURN_VOID || op == OP_RETURN_VALUE || !swf_script_spend(&vm->script, 1))
        return false;
    if (op >= OP_FIRST_BRANCH && op <= OP_LAST_BRANCH) {
        branch(vm, op, certain);
    } else if (op == OP_SWITCH) {
        branch_many(vm, start);
    } else if (!certain || !evaluate(vm, instruction)) {
        swf_script_lose_track(&vm->script);
    }
    return op != OP_THROW && op != OP_PUSH_WITH;
}

bool swf_follow_method(swf_reader *reader, const avm2_method *method) {
    reel_bytes code = ABC_AT(method->block->code, method->method, reel_bytes);
    if (code.size == 0) return true;
    avm2 vm = {
        .script = {.reader = reader, .frame = method->frame, .is_root = method->is_root, .is_as3 = true},
        .code = swf_stream_over(code.data, code.size),
        .method = method,
    };
    vm.script.start = vm.script.certain_from = code.data;
    uint32_t first_action = reader->storage->actions.count;
    /* Following jumps visits no instruction twice unless the method loops for ever. Flash Player would abort such a
     * method, so its actions are dropped. */
    size_t steps_left = code.size + 1;
    while (swf_left(&vm.code) > 0 && --steps_left > 0 && step(&vm)) continue;
    if (steps_left == 0) reader->storage->actions.count = first_action;
    REEL_ARRAY_FREE(reader->allocator, &vm.script.stack);
    return !vm.script.has_other_code && !vm.code.failed && steps_left > 0;
}
