/* In ActionScript 3 a clip's frame scripts are methods of its class, which its constructor registers. This finds the
 * class of the root and of each sprite, and gives the timeline the actions of those methods. */
#include <string.h>

#include "base/hash.h"
#include "swf/avm2.h"

enum { MAX_ANCESTORS = 16, MAX_NAME_SIZE = 1024, FRAMES_PER_STEP = 8 };

typedef struct class_entry {
    const abc_block *block;
    const abc_class *class;
} class_entry;

typedef struct class_table {
    swf_reader *reader;
    REEL_ARRAY(abc_block) blocks;
    REEL_ARRAY(class_entry) entries;
    reel_hash_index by_name;
} class_table;

/* A class, followed by those of its ancestors that the file defines. */
typedef struct lineage {
    class_entry classes[MAX_ANCESTORS];
    uint32_t count;
} lineage;

static bool spend(swf_reader *reader, size_t steps) {
    reader->script_steps -= steps < reader->script_steps ? steps : reader->script_steps;
    return reader->script_steps > 0 && !reader->failed;
}

static bool same_text(reel_bytes a, reel_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static bool is_usable(abc_name name) {
    return name.name.size > 0 && name.name.size <= MAX_NAME_SIZE && name.package.size <= MAX_NAME_SIZE;
}

static uint64_t hash_name(abc_name name) {
    return reel_hash(name.name.data, name.name.size,
                     name.package.size ? reel_hash(name.package.data, name.package.size, 0) : 0);
}

static const class_entry *find_class(const class_table *table, abc_name name) {
    if (!is_usable(name)) return NULL;
    uint64_t hash = hash_name(name);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&table->by_name, hash, &cursor)) != REEL_NONE;) {
        abc_name other = table->entries.items[row].class->name;
        if (same_text(other.name, name.name) && same_text(other.package, name.package))
            return &table->entries.items[row];
    }
    return NULL;
}

static bool index_classes(class_table *table, const abc_block *block) {
    swf_reader *reader = table->reader;
    for (uint32_t i = 0; i < block->classes.count && spend(reader, MAX_ANCESTORS); i++) {
        const abc_class *class = &block->classes.items[i];
        if (!is_usable(class->name) || find_class(table, class->name)) continue;
        if (!SWF_PUSH(reader, &table->entries, (class_entry){block, class})) return false;
        if (!reel_hash_index_add(&table->by_name, reader->allocator, hash_name(class->name),
                                 table->entries.count - 1)) {
            return swf_out_of_memory(reader);
        }
    }
    return true;
}

static bool read_blocks(class_table *table) {
    swf_reader *reader = table->reader;
    for (uint32_t i = 0; i < reader->abc_blocks.count && !reader->failed; i++) {
        abc_block block;
        if (swf_abc_read(reader, reader->abc_blocks.items[i], &block) && SWF_PUSH(reader, &table->blocks, block))
            continue;
        swf_abc_free(reader, &block);
        swf_other_script(reader);
    }
    for (uint32_t i = 0; i < table->blocks.count && !reader->failed; i++) index_classes(table, &table->blocks.items[i]);
    return !reader->failed;
}

/* "package.Name", or as some tools write it, "package::Name". */
static abc_name split_class_name(const char *full) {
    const char *colons = strstr(full, "::"), *dot = strrchr(full, '.');
    const char *name = colons ? colons + 2 : dot ? dot + 1 : full;
    const char *package_end = colons ? colons : dot ? dot : full;
    return (abc_name){.package = {full, (size_t)(package_end - full)}, .name = {name, strlen(name)}};
}

static lineage trace_lineage(const class_table *table, const char *name) {
    lineage line = {0};
    const class_entry *entry = find_class(table, split_class_name(name));
    for (; entry && line.count < MAX_ANCESTORS; entry = find_class(table, entry->class->base)) {
        line.classes[line.count++] = *entry;
    }
    return line;
}

/* Finds a method by name, in the most derived class that has it, and sets `method->block` and `method->method`. */
static bool find_method(swf_reader *reader, const lineage *line, reel_bytes name, avm2_method *method) {
    for (uint32_t i = 0; i < line->count && name.size <= MAX_NAME_SIZE; i++) {
        const class_entry *entry = &line->classes[i];
        if (!spend(reader, 1 + entry->class->method_count / FRAMES_PER_STEP)) break;
        for (uint32_t j = 0; j < entry->class->method_count; j++) {
            const abc_method_trait *trait = &entry->block->traits.items[entry->class->first_method + j];
            if (!same_text(trait->name, name)) continue;
            method->block = entry->block;
            method->method = trait->method;
            return true;
        }
    }
    return false;
}

static void follow_class(swf_reader *reader, const lineage *line, reel_bytes *frame_scripts,
                         const swf_timeline *timeline) {
    bool is_root = timeline == &reader->file->root, understood = true;
    uint32_t method_count = 0, script_count = 0;
    for (uint32_t i = line->count; i-- > 0;) {
        const class_entry *entry = &line->classes[i];
        avm2_method constructor = {entry->block,  entry->class->constructor, 0, is_root,
                                   frame_scripts, timeline->frame_count};
        understood &= swf_follow_method(reader, &constructor);
        method_count += entry->class->method_count;
    }
    for (uint32_t frame = 0; frame < timeline->frame_count; frame++) {
        if (frame_scripts[frame].size == 0) continue;
        avm2_method script = {.frame = frame, .is_root = is_root};
        script_count++;
        if (!find_method(reader, line, frame_scripts[frame], &script) || !swf_follow_method(reader, &script)) {
            swf_other_script(reader);
        }
    }
    if (!understood || method_count > script_count) swf_other_script(reader);
}

static void attach_class(class_table *table, swf_export link) {
    swf_reader *reader = table->reader;
    swf_storage *storage = reader->storage;
    swf_character *character = swf_defined(reader, link.id);
    if (link.id != 0 && (!character || character->kind != SWF_SPRITE)) return;
    swf_timeline *timeline = link.id == 0 ? &reader->file->root : &character->timeline;
    if (!spend(reader, MAX_ANCESTORS + timeline->frame_count / FRAMES_PER_STEP)) {
        swf_other_script(reader);
        return;
    }
    lineage line = trace_lineage(table, link.name);
    reel_bytes *frame_scripts = reel_allocate(reader->allocator, timeline->frame_count, sizeof *frame_scripts);
    if (!frame_scripts) {
        swf_out_of_memory(reader);
        return;
    }
    storage->actions.count = 0;
    follow_class(reader, &line, frame_scripts, timeline);
    reel_free(reader->allocator, frame_scripts);
    if (storage->actions.count == 0) return;
    timeline->actions = swf_keep(reader, storage->actions.items, 0, storage->actions.count, sizeof(swf_action));
    timeline->action_count = storage->actions.count;
}

void swf_read_class_scripts(swf_reader *reader) {
    class_table table = {.reader = reader};
    reader->offset = 0;
    if (read_blocks(&table) && table.entries.count > 0) {
        /* The root's actions still lie on the stack, which is about to be reused, so they are copied first. */
        swf_timeline *root = &reader->file->root;
        root->actions = swf_keep(reader, root->actions, 0, root->action_count, sizeof(swf_action));
        for (uint32_t i = 0; i < reader->classes.count && !reader->failed; i++)
            attach_class(&table, reader->classes.items[i]);
    }
    for (uint32_t i = 0; i < table.blocks.count; i++) swf_abc_free(reader, &table.blocks.items[i]);
    REEL_ARRAY_FREE(reader->allocator, &table.blocks);
    REEL_ARRAY_FREE(reader->allocator, &table.entries);
    reel_hash_index_free(&table.by_name, reader->allocator);
}
