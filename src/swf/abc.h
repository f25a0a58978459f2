/* The parts of an ActionScript 3 bytecode (ABC) block that are needed to get from a class's name to the code of its
 * methods. */
#ifndef REEL_SWF_ABC_H
#define REEL_SWF_ABC_H

#include "swf/reader.h"

typedef struct abc_name {
    reel_bytes package, name;
    bool is_late; /* Part of the name is only known at run time. */
} abc_name;

typedef struct abc_method_trait {
    reel_bytes name;
    uint32_t method;
} abc_method_trait;

typedef struct abc_class {
    abc_name name, base;
    uint32_t constructor;
    uint32_t first_method, method_count; /* A range of the block's `traits`. */
} abc_class;

/* The arrays use the bytecode's own indices, so row 0 of each constant pool is unused. */
typedef struct abc_block {
    REEL_ARRAY(double) integers, unsigned_integers, doubles;
    REEL_ARRAY(reel_bytes) strings, packages;
    REEL_ARRAY(abc_name) names;
    REEL_ARRAY(reel_bytes) code; /* The body of each method. */
    REEL_ARRAY(abc_class) classes;
    REEL_ARRAY(abc_method_trait) traits;
} abc_block;

/* An index out of range gives a zero of the row's type. */
#define ABC_AT(array, index, type) ((index) < (array).count ? (array).items[index] : (type){0})

/* Returns false if the block is damaged, or the reader has failed. Free the block either way. */
bool swf_abc_read(swf_reader *reader, reel_bytes bytes, abc_block *block);
void swf_abc_free(swf_reader *reader, abc_block *block);

#endif
