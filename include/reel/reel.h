/* The whole runtime. reel/image.h, reel/gl.h, reel/convert.h and reel/threads.h belong to libraries of their own. */
#ifndef REEL_REEL_H
#define REEL_REEL_H

#include "reel/animator.h"
#include "reel/catalog.h"
#include "reel/cpu.h"
#include "reel/plan.h"
#include "reel/player.h"
#include "reel/scene.h"
#include "reel/sound.h"
#include "reel/stage.h"
#include "reel/tween.h"

#endif
