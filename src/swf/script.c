/* What the ActionScript 1, 2 and 3 readers share: a stack of known values, the tracking of branches, and turning calls
 * into frame actions. */
#include "swf/script.h"

#include <glib.h>
#include <string.h>

enum { MAX_LABEL_SIZE = 1024, STEPS_PER_ACTION = 16, FIRST_CASE_SENSITIVE_VERSION = 7 };

bool swf_text_is(reel_bytes text, const char *word) {
    return text.size == strlen(word) && (text.size == 0 || memcmp(text.data, word, text.size) == 0);
}

void swf_script_push(swf_script *script, swf_value value) {
    if (!REEL_PUSH(script->reader->allocator, &script->stack, value)) swf_out_of_memory(script->reader);
}

swf_value swf_script_pop(swf_script *script) {
    return script->stack.count ? script->stack.items[--script->stack.count] : (swf_value){0};
}

void swf_script_lose_track(swf_script *script) {
    script->stack.count = 0;
    script->has_other_code = true;
}

bool swf_script_spend(swf_script *script, size_t steps) {
    swf_reader *reader = script->reader;
    reader->script_steps -= steps < reader->script_steps ? steps : reader->script_steps;
    if (reader->script_steps == 0) script->has_other_code = true;
    return reader->script_steps > 0 && !reader->failed;
}

bool swf_script_is_certain(const swf_script *script, const uint8_t *at) {
    return at >= script->certain_from;
}

void swf_script_branch(swf_script *script, swf_stream *code, int64_t offset, bool always) {
    int64_t target = code->at - script->start + offset;
    const uint8_t *to = target >= 0 && target <= code->end - script->start ? script->start + target : code->end;
    if (always) {
        code->at = to;
        script->certain_from = script->start;
        return;
    }
    swf_script_lose_track(script);
    if (to > script->certain_from) script->certain_from = to;
}

void swf_script_add(swf_script *script, swf_action action) {
    action.frame = script->frame;
    if (!swf_script_spend(script, STEPS_PER_ACTION)) return;
    if (!REEL_PUSH(script->reader->allocator, &script->reader->storage->actions, action))
        swf_out_of_memory(script->reader);
}

/* Flash Player takes a string of digits, such as "12", as a frame number. */
static bool is_number(reel_bytes text, double *number) {
    const char *digits = text.data;
    *number = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (digits[i] < '0' || digits[i] > '9') return false;
        *number = *number * 10 + (digits[i] - '0');
    }
    return text.size > 0;
}

bool swf_script_goto(swf_script *script, swf_action action, swf_value frame) {
    if (frame.type == SWF_VALUE_STRING) {
        if (frame.text.size == 0 || frame.text.size > MAX_LABEL_SIZE) return false;
        swf_script_spend(script, frame.text.size / 8);
        if (is_number(frame.text, &frame.number)) frame.type = SWF_VALUE_NUMBER;
    }
    if (frame.type == SWF_VALUE_STRING) {
        bool names_a_clip = !script->is_as3 && memchr(frame.text.data, ':', frame.text.size);
        if (names_a_clip) return false;
        action.label = swf_keep_string(script->reader, frame.text);
    } else if (frame.type == SWF_VALUE_NUMBER && (frame.number >= 1 || (script->is_as3 && frame.number >= 0))) {
        action.target += frame.number > UINT16_MAX ? UINT16_MAX : frame.number < 1 ? 0 : (uint32_t)frame.number - 1;
    } else {
        return false;
    }
    swf_script_add(script, action);
    return true;
}

static bool is_method(const swf_script *script, reel_bytes name, const char *method) {
    if (script->is_as3 || script->reader->file->version >= FIRST_CASE_SENSITIVE_VERSION)
        return swf_text_is(name, method);
    return name.size == strlen(method) && g_ascii_strncasecmp(name.data, method, name.size) == 0;
}

static bool call_goto(swf_script *script, swf_action_type type, const swf_value *arguments, uint32_t count) {
    swf_action action = {.type = type, .in_scene = script->is_as3};
    if (count == 0 || count > (script->is_as3 ? 2 : 1)) return false;
    if (count == 2 && arguments[1].type != SWF_VALUE_NULL) {
        if (arguments[1].type != SWF_VALUE_STRING || arguments[1].text.size > MAX_LABEL_SIZE) return false;
        action.scene = swf_keep_string(script->reader, arguments[1].text);
    }
    return swf_script_goto(script, action, arguments[0]);
}

bool swf_script_call(swf_script *script, reel_bytes method, const swf_value *arguments, uint32_t count) {
    if (is_method(script, method, "gotoAndPlay")) return call_goto(script, SWF_ACTION_GOTO_AND_PLAY, arguments, count);
    if (is_method(script, method, "gotoAndStop")) return call_goto(script, SWF_ACTION_GOTO_AND_STOP, arguments, count);
    swf_action action = {.type = SWF_ACTION_GOTO_AND_STOP};
    if (is_method(script, method, "stop")) {
        action.type = SWF_ACTION_STOP;
    } else if (is_method(script, method, "play")) {
        action.type = SWF_ACTION_PLAY;
    } else if (is_method(script, method, "nextFrame")) {
        action.target = script->frame + 1;
    } else if (is_method(script, method, "prevFrame")) {
        action.target = script->frame ? script->frame - 1 : 0;
    } else {
        return false;
    }
    swf_script_add(script, action);
    return true;
}

static bool can_name_a_child(reel_bytes name) {
    static const char *const others[] = {"parent", "root", "stage", "_parent", "_root", "_global", "_level0"};
    for (size_t i = 0; i < REEL_COUNT(others); i++) {
        if (swf_text_is(name, others[i])) return false;
    }
    return name.size > 0 && name.size <= MAX_LABEL_SIZE && !memchr(name.data, '.', name.size) &&
           !memchr(name.data, '/', name.size);
}

bool swf_script_set_visible(swf_script *script, swf_value target, swf_value value) {
    if (value.type == SWF_VALUE_STRING && is_number(value.text, &value.number)) value.type = SWF_VALUE_NUMBER;
    bool is_child = target.type == SWF_VALUE_MEMBER && can_name_a_child(target.text);
    if (value.type != SWF_VALUE_NUMBER || (target.type != SWF_VALUE_THIS && !is_child)) return false;
    swf_action action = {.type = value.number == 0 ? SWF_ACTION_HIDE : SWF_ACTION_SHOW};
    if (is_child && swf_script_spend(script, 1 + target.text.size / 8))
        action.label = swf_keep_string(script->reader, target.text);
    swf_script_add(script, action);
    return true;
}
