/* Running one action that has been parsed. */
#ifndef REEL_ANIMATOR_OPS_H
#define REEL_ANIMATOR_OPS_H

#include "animator/actions.h"
#include "base/json.h"

reel_actions_result reel_actions_run(reel_actions *actions, const reel_json_document *document, reel_animator *animator,
                                     double *dt, reel_error *err);
/* Frees what the op `save` has kept. */
void reel_actions_forget_saves(reel_actions *actions);

#endif
