/* The editor's class help. */
#ifndef REEL_GODOT_HELP_H
#define REEL_GODOT_HELP_H

#include "binding/class.h"

/* Gives the editor a page made from the class's tables. */
void gd_add_help(const gd_class *class);

#endif
