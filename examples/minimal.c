/* usage: minimal BUNDLE > frame.pam */
#include <reel/image.h>
#include <reel/reel.h>
#include <stdio.h>

int main(int argc, char **argv) {
    static uint8_t rgba[256 * 256 * 4];
    reel_error err;
    reel_movie *movie = reel_image_load_movie(argc > 1 ? argv[1] : "output/hero", NULL, &err);
    reel_player *player = movie ? reel_player_create(movie, &(reel_player_desc){.animation = "walk"}, &err) : NULL;
    reel_draw_list *list = player ? reel_draw_list_create(NULL, &err) : NULL;
    reel_cpu_renderer *cpu = list ? reel_cpu_create(NULL, &err) : NULL;

    bool ok = cpu != NULL;
    if (ok) { /* What a game does on each frame. */
        reel_player_set_transform(player, reel_matrix_at(150, 240, 1));
        reel_player_update(player, 250);
        reel_draw_list_begin(list, NULL);
        reel_player_draw(player, list);
        ok = reel_cpu_draw(cpu, list, &(reel_pixels){.data = rgba, .width = 256, .height = 256}, &err);
    }
    if (ok) {
        printf("P7\nWIDTH 256\nHEIGHT 256\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n");
        fwrite(rgba, 1, sizeof rgba, stdout);
    } else {
        fprintf(stderr, "%s\n", err.message);
    }

    reel_cpu_destroy(cpu);
    reel_draw_list_destroy(list);
    reel_player_destroy(player);
    reel_movie_destroy(movie);
    return !ok;
}
