/* Reading the members of JSON objects strictly, for controllers and actions. The first fault is kept and later calls do
 * nothing, so read a whole object and test `failed` once. */
#ifndef REEL_ANIMATOR_MEMBERS_H
#define REEL_ANIMATOR_MEMBERS_H

#include "base/json.h"
#include "reel/tween.h"

typedef struct reel_members {
    const reel_json_document *document;
    reel_error *err;
    bool failed;
} reel_members;

void reel_members_fail(reel_members *members, const reel_json *value, reel_status status, const char *format, ...)
    REEL_PRINTF(4);

/* Whether `value` is there and of this type. Another type is REEL_BAD_VALUE. */
bool reel_members_expect(reel_members *members, const reel_json *value, reel_json_type type);
/* Whether `value` is an object with all of the `required` keys, and no others but `optional` ones. Both are lists of
 * words, as "name, clip". `what` names the object, as "a state". */
bool reel_members_object(reel_members *members, const reel_json *value, const char *what, const char *required,
                         const char *optional);

/* Each gives NULL, 0 or false for a key that is absent. */
const char *reel_members_text(reel_members *members, const reel_json *object, const char *key);
double reel_members_number(reel_members *members, const reel_json *object, const char *key);
/* A number for a field in which 0 selects the default: an explicit 0 becomes REEL_ZERO. */
double reel_members_field(reel_members *members, const reel_json *object, const char *key);
bool reel_members_flag(reel_members *members, const reel_json *object, const char *key);
/* Which of `choices` the text is, counting from 1. */
uint32_t reel_members_choice(reel_members *members, const reel_json *object, const char *key, const char *choices);

/* The animation that `value` is or names, or NULL after a fault. Text that ends in ".json" is a file's path, and any
 * other is looked up as a scene does. Both start from the folder of the document's file. */
reel_keyframes *reel_members_keyframes(reel_members *members, const reel_json *value, const reel_keyframes_desc *desc);
/* How the animation starts, by the keys of REEL_START_KEYS. */
reel_start_desc reel_members_start(reel_members *members, const reel_json *object);
#define REEL_START_KEYS "parallel, keep, from_default"

/* Which of `words` it is, counting from 1; or 0 if it is none of them. */
uint32_t reel_word_number(const char *words, const char *word);

/* In the order of their enums. */
#define REEL_WRAP_WORDS "loop, once"
#define REEL_FADE_MODE_WORDS "auto, pose, dissolve"

#endif
