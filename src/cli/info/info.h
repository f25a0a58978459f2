/* What `reel info` has found out about a movie, for its two ways of printing it. */
#ifndef REEL_CLI_INFO_H
#define REEL_CLI_INFO_H

#include "base/array.h"
#include "reel/catalog.h"

typedef struct cli_skin_slot {
    reel_symbol_info symbol;
    reel_names *instances, *skins;
} cli_skin_slot;

typedef struct cli_info {
    const reel_movie *movie;
    reel_names *instances, *events;
    REEL_ARRAY(cli_skin_slot) slots;
    REEL_ARRAY(char *) warnings;
    reel_rect *bounds;    /* For each animation, around all of its frames as a player places them by default. */
    uint32_t better_root; /* The symbol to suggest for --symbol, or REEL_NONE. */
    uint64_t texture_bytes;
} cli_info;

/* Both return the exit status. */
int cli_print_info_text(const cli_info *info);
int cli_print_info_json(const cli_info *info);

#endif
