/* Saving and restoring a fading character, as a rollback does, against the cost of its frames. */
#include <stdlib.h>

#include "base/memory.h"
#include "bench.h"
#include "movies.h"
#include "reel/animator.h"

enum { FADE_FRAMES = 15, FRAME_MS = 16, FADES = 6 };

typedef struct fighter {
    reel_animator *animator;
    reel_draw_list *list;
    const reel_keyframes *shake; /* Played with each fade, if not NULL. */
    bool rolls_back;
    size_t size;
    uint8_t saved[4096];
} fighter;

/* A rollback's frame is drawn after the restore, so whatever a restore makes a draw work out again is counted. */
static void run_fighter(void *context) {
    fighter *f = context;
    const reel_controller *controller = reel_animator_controller(f->animator);
    reel_error err = {.message = "out of memory"};
    for (uint32_t frame = 0; frame < FADES * FADE_FRAMES; frame++) {
        if (frame % FADE_FRAMES == 0) {
            uint32_t state = frame / FADE_FRAMES % reel_controller_state_count(controller, 0);
            reel_animator_cross_fade(f->animator, reel_controller_state(controller, 0, state).name,
                                     FADE_FRAMES * FRAME_MS, NULL);
            if (f->shake) reel_animator_animate(f->animator, f->shake, NULL, NULL);
        }
        if (f->rolls_back) {
            f->size = reel_animator_save(f->animator, f->saved, sizeof f->saved);
            bench_require(f->size <= sizeof f->saved &&
                              reel_animator_restore(f->animator, (reel_bytes){f->saved, f->size}, &err),
                          &err);
        }
        reel_draw_list_begin(f->list, NULL);
        bench_require(reel_animator_update(f->animator, FRAME_MS, &err) && reel_animator_draw(f->animator, f->list),
                      &err);
    }
}

static void measure(const char *path, const char *name) {
    static fighter fighters[4];
    bench_work work[REEL_COUNT(fighters)];
    reel_error err;
    reel_movie *movie = bench_convert_movie(path, NULL);
    reel_keyframes *shake = reel_keyframes_find(NULL, "shake", NULL, &err);
    for (size_t i = 0; i < REEL_COUNT(fighters); i++) {
        fighters[i] = (fighter){.animator = reel_animator_create(&(reel_animator_desc){.movie = movie}, &err),
                                .list = reel_draw_list_create(NULL, &err),
                                .shake = i >= 2 ? shake : NULL,
                                .rolls_back = i % 2};
        bench_require(shake && fighters[i].animator && fighters[i].list, &err);
        work[i] = (bench_work){.run = run_fighter, .context = &fighters[i]};
    }
    bench_compare(work, REEL_COUNT(work), 0.5);
    for (size_t i = 0; i < REEL_COUNT(fighters); i += 2) {
        double extra = work[i + 1].seconds - work[i].seconds;
        bench_row(i ? "  the same, while it shakes" : "Saving and restoring a fading character", name,
                  "%.0f ns, or %.2f of its frames; %zu bytes", extra * 1e9 / (FADES * FADE_FRAMES),
                  extra / work[i].seconds, fighters[i + 1].size);
    }
    for (size_t i = 0; i < REEL_COUNT(fighters); i++) {
        reel_animator_destroy(fighters[i].animator);
        reel_draw_list_destroy(fighters[i].list);
    }
    reel_keyframes_destroy(shake);
    reel_movie_destroy(movie);
}

/* With arguments, measures those SWFs only. */
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) measure(argv[i], argv[i]);
    if (argc == 1) bench_each_character(measure);
    return 0;
}
