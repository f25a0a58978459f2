/* Builds the list of valid names for an error message, cut short with "..." when it is too long. */
#ifndef REEL_MOVIE_NAME_LIST_H
#define REEL_MOVIE_NAME_LIST_H

#include <stdbool.h>
#include <string.h>

/* Starts zeroed. */
typedef struct reel_name_list {
    char text[400];
    const char *names[32]; /* Compared by address, since a movie stores equal strings once. */
    size_t size, count;
    bool full;
} reel_name_list;

/* Leaves out "" and repeats. */
static inline void reel_name_list_add(reel_name_list *list, const char *name) {
    if (list->full || !*name) return;
    for (size_t i = 0; i < list->count; i++) {
        if (list->names[i] == name) return;
    }
    if (list->count > 0) {
        memcpy(list->text + list->size, ", ", 2);
        list->size += 2;
    }
    list->full = list->count == sizeof list->names / sizeof *list->names ||
                 list->size + strlen(name) + sizeof ", ..." > sizeof list->text;
    if (!list->full) list->names[list->count++] = name;
    for (const char *at = list->full ? "..." : name; *at; at++) list->text[list->size++] = *at;
}

static inline const char *reel_name_list_text(const reel_name_list *list) {
    return list->size > 0 ? list->text : "none";
}

#endif
