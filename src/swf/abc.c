/* Parses an ActionScript 3 bytecode (ABC) block. It keeps the constants, the classes and the code of the methods, and
 * skips the rest. */
#include "swf/abc.h"

#include <string.h>

enum {
    NAME_QUALIFIED = 0x07,
    NAME_QUALIFIED_ATTRIBUTE = 0x0d,
    NAME_LATE_SPACE = 0x0f,
    NAME_LATE_SPACE_ATTRIBUTE = 0x10,
    NAME_ALL_LATE = 0x11,
    NAME_ALL_LATE_ATTRIBUTE = 0x12,
    NAME_MULTIPLE = 0x09,
    NAME_MULTIPLE_ATTRIBUTE = 0x0e,
    NAME_MULTIPLE_LATE = 0x1b,
    NAME_MULTIPLE_LATE_ATTRIBUTE = 0x1c,
    NAME_GENERIC = 0x1d,
    METHOD_HAS_DEFAULTS = 0x08,
    METHOD_HAS_PARAMETER_NAMES = 0x80,
    CLASS_HAS_PROTECTED_SPACE = 0x08,
    TRAIT_SLOT = 0,
    TRAIT_METHOD = 1,
    TRAIT_CONSTANT = 6,
    TRAIT_HAS_METADATA = 0x40,
    BYTES_PER_STEP = 16,
};

/* Every row takes at least a byte, so a larger count is damage. */
static uint32_t read_count(swf_stream *in) {
    uint32_t count = swf_varint(in);
    if (count > swf_left(in) + 1) swf_stream_fail(in);
    return in->failed ? 0 : count;
}

static void skip_varints(swf_stream *in, uint64_t count) {
    for (; count > 0 && !in->failed; count--) swf_varint(in);
}

static reel_bytes read_sized(swf_stream *in) {
    swf_stream bytes = swf_substream(in, swf_varint(in));
    return (reel_bytes){bytes.at, swf_left(&bytes)};
}

static double read_double(swf_stream *in) {
    uint64_t bits = swf_u32(in);
    bits |= (uint64_t)swf_u32(in) << 32;
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static reel_bytes read_string_index(swf_stream *in, const abc_block *block) {
    uint32_t index = swf_varint(in);
    return ABC_AT(block->strings, index, reel_bytes);
}

static abc_name read_name_index(swf_stream *in, const abc_block *block) {
    uint32_t index = swf_varint(in);
    return ABC_AT(block->names, index, abc_name);
}

static reel_bytes read_package(swf_stream *in, const abc_block *block) {
    swf_u8(in); /* Public, private and so on. */
    return read_string_index(in, block);
}

static abc_name read_name(swf_stream *in, const abc_block *block) {
    abc_name name = {0};
    switch (swf_u8(in)) {
    case NAME_QUALIFIED:
    case NAME_QUALIFIED_ATTRIBUTE: {
        uint32_t package = swf_varint(in);
        name.package = ABC_AT(block->packages, package, reel_bytes);
        name.name = read_string_index(in, block);
        return name;
    }
    case NAME_MULTIPLE:
    case NAME_MULTIPLE_ATTRIBUTE:
        name.name = read_string_index(in, block);
        swf_varint(in);
        return name;
    case NAME_GENERIC:
        swf_varint(in);
        skip_varints(in, swf_varint(in));
        return name;
    case NAME_LATE_SPACE:
    case NAME_LATE_SPACE_ATTRIBUTE:
    case NAME_MULTIPLE_LATE:
    case NAME_MULTIPLE_LATE_ATTRIBUTE: swf_varint(in); break;
    case NAME_ALL_LATE:
    case NAME_ALL_LATE_ATTRIBUTE: break;
    default: swf_stream_fail(in);
    }
    name.is_late = true;
    return name;
}

/* A pool's count includes its row 0, which is not stored. */
#define READ_POOL(array, type, row) \
    for (uint32_t i = 0, count = read_count(in); i < count && !in->failed; i++) { \
        type value = i == 0 ? (type){0} : (row); \
        if (!SWF_PUSH(reader, array, value)) swf_stream_fail(in); \
    }

static void read_constants(swf_reader *reader, swf_stream *in, abc_block *block) {
    READ_POOL(&block->integers, double, (int32_t)swf_varint(in))
    READ_POOL(&block->unsigned_integers, double, swf_varint(in))
    READ_POOL(&block->doubles, double, read_double(in))
    READ_POOL(&block->strings, reel_bytes, read_sized(in))
    READ_POOL(&block->packages, reel_bytes, read_package(in, block))
    for (uint32_t sets = read_count(in); sets > 1 && !in->failed; sets--) skip_varints(in, swf_varint(in));
    READ_POOL(&block->names, abc_name, read_name(in, block))
}

static void read_signatures(swf_reader *reader, swf_stream *in, abc_block *block) {
    for (uint32_t left = read_count(in); left > 0 && !in->failed; left--) {
        uint32_t parameters = swf_varint(in);
        skip_varints(in, (uint64_t)parameters + 2); /* The return type, the parameters' types, and the name. */
        uint8_t flags = swf_u8(in);
        if (flags & METHOD_HAS_DEFAULTS) skip_varints(in, 2 * (uint64_t)swf_varint(in));
        if (flags & METHOD_HAS_PARAMETER_NAMES) skip_varints(in, parameters);
        if (!SWF_PUSH(reader, &block->code, (reel_bytes){0})) swf_stream_fail(in);
    }
}

static void skip_metadata(swf_stream *in) {
    for (uint32_t left = read_count(in); left > 0 && !in->failed; left--) {
        swf_varint(in);
        skip_varints(in, 2 * (uint64_t)swf_varint(in));
    }
}

static void read_traits(swf_reader *reader, swf_stream *in, abc_block *block, bool keep_methods) {
    for (uint32_t left = read_count(in); left > 0 && !in->failed; left--) {
        abc_method_trait trait = {.name = read_name_index(in, block).name};
        uint8_t flags = swf_u8(in), kind = flags & 0x0f;
        swf_varint(in); /* Its slot. */
        trait.method = swf_varint(in);
        if ((kind == TRAIT_SLOT || kind == TRAIT_CONSTANT) && swf_varint(in) != 0) swf_u8(in);
        if (flags & TRAIT_HAS_METADATA) skip_varints(in, swf_varint(in));
        if (keep_methods && kind == TRAIT_METHOD && !SWF_PUSH(reader, &block->traits, trait)) swf_stream_fail(in);
    }
}

static void read_class(swf_reader *reader, swf_stream *in, abc_block *block) {
    abc_class class = {.name = read_name_index(in, block), .first_method = block->traits.count};
    class.base = read_name_index(in, block);
    if (swf_u8(in) & CLASS_HAS_PROTECTED_SPACE) swf_varint(in);
    skip_varints(in, swf_varint(in)); /* Interfaces. */
    class.constructor = swf_varint(in);
    read_traits(reader, in, block, true);
    class.method_count = block->traits.count - class.first_method;
    if (!SWF_PUSH(reader, &block->classes, class)) swf_stream_fail(in);
}

/* Skips an initialiser and its traits, `count` times. The static side of a class and a script both have that form. */
static void skip_initialisers(swf_reader *reader, swf_stream *in, abc_block *block, uint32_t count) {
    for (; count > 0 && !in->failed; count--) {
        swf_varint(in);
        read_traits(reader, in, block, false);
    }
}

static void read_bodies(swf_reader *reader, swf_stream *in, abc_block *block) {
    for (uint32_t left = read_count(in); left > 0 && !in->failed; left--) {
        uint32_t method = swf_varint(in);
        skip_varints(in, 4); /* The sizes of its stacks. */
        reel_bytes code = read_sized(in);
        if (method < block->code.count) block->code.items[method] = code;
        skip_varints(in, 5 * (uint64_t)swf_varint(in)); /* Exception handlers. */
        read_traits(reader, in, block, false);
    }
}

bool swf_abc_read(swf_reader *reader, reel_bytes bytes, abc_block *block) {
    *block = (abc_block){0};
    if (bytes.size / BYTES_PER_STEP >= reader->script_steps / 4) return false;
    reader->script_steps -= bytes.size / BYTES_PER_STEP;
    swf_stream in = swf_stream_over(bytes.data, bytes.size);
    swf_u32(&in); /* The version. */
    read_constants(reader, &in, block);
    read_signatures(reader, &in, block);
    skip_metadata(&in);
    uint32_t class_count = read_count(&in);
    for (uint32_t i = 0; i < class_count && !in.failed; i++) read_class(reader, &in, block);
    skip_initialisers(reader, &in, block, class_count);
    skip_initialisers(reader, &in, block, read_count(&in));
    read_bodies(reader, &in, block);
    return !in.failed;
}

void swf_abc_free(swf_reader *reader, abc_block *block) {
    REEL_ARRAY_FREE(reader->allocator, &block->integers);
    REEL_ARRAY_FREE(reader->allocator, &block->unsigned_integers);
    REEL_ARRAY_FREE(reader->allocator, &block->doubles);
    REEL_ARRAY_FREE(reader->allocator, &block->strings);
    REEL_ARRAY_FREE(reader->allocator, &block->packages);
    REEL_ARRAY_FREE(reader->allocator, &block->names);
    REEL_ARRAY_FREE(reader->allocator, &block->code);
    REEL_ARRAY_FREE(reader->allocator, &block->classes);
    REEL_ARRAY_FREE(reader->allocator, &block->traits);
}
