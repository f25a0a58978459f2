/* What `reel info` has found out about a movie, for its two ways of printing it. */
#ifndef REEL_CLI_INFO_H
#define REEL_CLI_INFO_H

#include "base/array.h"
#include "reel/catalog.h"

typedef REEL_ARRAY(const char *) cli_names;

typedef struct cli_skin_slot {
    reel_symbol_info symbol;
    cli_names instances, skins; /* Each once, in natural order: 1, 2, 10. */
} cli_skin_slot;

/* An animation to list. */
typedef struct cli_listed {
    uint32_t index;
    reel_rect bounds; /* Around all of its frames, as a player places them by default. */
} cli_listed;

typedef REEL_ARRAY(cli_listed) cli_list;

typedef struct cli_info {
    const reel_movie *movie;
    reel_names *instances, *events;
    REEL_ARRAY(cli_skin_slot) slots;
    REEL_ARRAY(char *) warnings;
    cli_list animations, symbols; /* The root's, and the suggested ones of symbols. */
    uint64_t texture_bytes;
} cli_info;

/* Both return the exit status. */
int cli_print_info_text(const cli_info *info);
int cli_print_info_json(const cli_info *info);

#endif
