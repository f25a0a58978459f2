/* The parts of a block of ActionScript 3 bytecode that lead from a class's name to the code of its methods. */
#ifndef REEL_SWF_ABC_H
#define REEL_SWF_ABC_H

#include "swf/reader.h"

typedef struct abc_name {
    reel_bytes package, name;
    bool is_late; /* Part of it comes from the stack. */
} abc_name;

typedef struct abc_method_trait {
    reel_bytes name;
    uint32_t method;
} abc_method_trait;

typedef struct abc_class {
    abc_name name, base;
    uint32_t constructor;
    uint32_t first_method, method_count; /* In `traits`. */
} abc_class;

/* Indexed as the bytecode does it, so row 0 of each pool of constants is unused. */
typedef struct abc_block {
    REEL_ARRAY(double) integers, unsigned_integers, doubles;
    REEL_ARRAY(reel_bytes) strings, packages;
    REEL_ARRAY(abc_name) names;
    REEL_ARRAY(reel_bytes) code; /* By method. */
    REEL_ARRAY(abc_class) classes;
    REEL_ARRAY(abc_method_trait) traits;
} abc_block;

/* An index out of range gives a zero of the row's type. */
#define ABC_AT(array, index, type) ((index) < (array).count ? (array).items[index] : (type){0})

/* False if it is damaged, or the reader has failed. Either way, free it. */
bool swf_abc_read(swf_reader *reader, reel_bytes bytes, abc_block *block);
void swf_abc_free(swf_reader *reader, abc_block *block);

#endif
