/* A playable window, drawn with reel-gl: the arrow keys walk the demo character, Space hits it, and C calls a crowd.
 *
 * usage: game BUNDLE [--replay KEYS SCREENSHOT.bmp]
 *
 * A replay holds each of KEYS (`<`, `>`, `h`, `c`, or `.` for none) for a tenth of a second, then saves the picture. */
#include <SDL.h>
#include <SDL_opengl.h>
#include <reel/gl.h>
#include <reel/image.h>
#include <reel/reel.h>
#include <stdio.h>

enum { WIDTH = 960, HEIGHT = 540, GROUND = 470, CROWD_COLUMNS = 50, CROWD_SIZE = 1000 };
#define TITLE "reel: arrows walk, Space hits, C calls a crowd"
#define WALK_PIXELS_A_MS 0.09f

typedef struct input {
    int direction;
    bool hit, toggle_crowd;
} input;

typedef struct game {
    reel_movie *movie;
    reel_animator *hero;
    reel_player *crowd[CROWD_SIZE];
    reel_draw_list *list;
    reel_gl_renderer *renderer;
    float x, facing;
    bool show_crowd;
    void(APIENTRY *viewport)(GLint, GLint, GLsizei, GLsizei);
    void(APIENTRY *clear_color)(GLfloat, GLfloat, GLfloat, GLfloat);
    void(APIENTRY *clear)(GLbitfield);
    void(APIENTRY *read_pixels)(GLint, GLint, GLsizei, GLsizei, GLenum, GLenum, void *);
} game;

static bool create_crowd(game *g, reel_error *err) {
    for (int i = 0; i < CROWD_SIZE; i++) {
        reel_player_desc desc = {.animation = i % 3 ? "walk" : "idle", .smooth = true};
        g->crowd[i] = reel_player_create(g->movie, &desc, err);
        if (!g->crowd[i]) return false;
        int row = i / CROWD_COLUMNS, column = i % CROWD_COLUMNS;
        reel_player_set_transform(g->crowd[i], reel_matrix_at(12 + column * 19 + row % 2 * 9, 34 + row * 26, 0.1f));
        reel_player_seek(g->crowd[i], i * 137);
    }
    return true;
}

static bool create_game(game *g, const char *bundle, reel_error *err) {
    *g = (game){.x = WIDTH / 2.0f, .facing = 1, .movie = reel_image_load_movie(bundle, NULL, err)};
    if (!g->movie) return false;
    g->hero = reel_animator_create(&(reel_animator_desc){.movie = g->movie, .smooth = true}, err);
    reel_handle *hit = g->hero ? reel_animator_handle(g->hero, NULL, "hit", err) : NULL;
    if (!hit || !reel_animator_play(g->hero, "idle", err) || !create_crowd(g, err)) return false;
    reel_handle_set_wrap(hit, REEL_WRAP_ONCE);

    g->viewport = SDL_GL_GetProcAddress("glViewport");
    g->clear_color = SDL_GL_GetProcAddress("glClearColor");
    g->clear = SDL_GL_GetProcAddress("glClear");
    g->read_pixels = SDL_GL_GetProcAddress("glReadPixels");
    g->list = reel_draw_list_create(NULL, err);
    g->renderer = g->list ? reel_gl_create(&(reel_gl_desc){.load = SDL_GL_GetProcAddress}, err) : NULL;
    return g->renderer != NULL;
}

static void destroy_game(game *g) {
    reel_gl_destroy(g->renderer);
    reel_draw_list_destroy(g->list);
    for (int i = 0; i < CROWD_SIZE; i++) reel_player_destroy(g->crowd[i]);
    reel_animator_destroy(g->hero);
    reel_movie_destroy(g->movie);
}

static void update_hero(game *g, input keys, double ms) {
    /* A hit during a hit restarts the flinch smoothly: a state can fade to itself. */
    if (keys.hit) reel_animator_cross_fade(g->hero, "hit", 80, NULL);
    reel_track_info now = reel_animator_layer(g->hero, 0).current;
    if (SDL_strcmp(now.state, "hit") != 0 || now.finished) {
        const char *wanted = keys.direction ? "walk" : "idle";
        if (SDL_strcmp(now.state, wanted) != 0) reel_animator_cross_fade(g->hero, wanted, 200, NULL);
        if (keys.direction) g->facing = (float)keys.direction;
        g->x = SDL_clamp(g->x + (float)(keys.direction * ms) * WALK_PIXELS_A_MS, 0, WIDTH);
    }
    reel_animator_set_transform(g->hero, (reel_matrix){g->facing, 0, 0, 1, g->x, GROUND});
    reel_animator_update(g->hero, ms, NULL);
}

static bool run_frame(game *g, SDL_Window *window, input keys, double ms, reel_error *err) {
    update_hero(g, keys, ms);
    g->show_crowd ^= keys.toggle_crowd;

    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    float scale = SDL_min((float)width / WIDTH, (float)height / HEIGHT);
    reel_matrix camera =
        reel_matrix_at(((float)width - WIDTH * scale) / 2, ((float)height - HEIGHT * scale) / 2, scale);
    reel_draw_list_begin(g->list, &(reel_view){.camera = &camera, .visible = {0, 0, (float)width, (float)height}});
    if (g->show_crowd) reel_players_step(g->crowd, CROWD_SIZE, ms, g->list, NULL);
    reel_animator_draw(g->hero, g->list);

    g->viewport(0, 0, width, height);
    g->clear_color(0.8f, 0.9f, 1, 1);
    g->clear(GL_COLOR_BUFFER_BIT);
    return reel_gl_draw(g->renderer, g->list, NULL, err);
}

/* Returns false when it is time to quit. */
static bool read_input(input *keys) {
    *keys = (input){0};
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) return false;
        keys->hit |= key == SDLK_SPACE;
        keys->toggle_crowd ^= key == SDLK_c;
    }
    const Uint8 *down = SDL_GetKeyboardState(NULL);
    keys->direction = down[SDL_SCANCODE_RIGHT] - down[SDL_SCANCODE_LEFT];
    return true;
}

static void show_load(const game *g, SDL_Window *window, double ms) {
    char title[128];
    SDL_snprintf(title, sizeof title, TITLE " (quads: %u, draw calls: %u, %.1f ms)",
                 reel_draw_list_data(g->list).quad_count, reel_gl_last_stats(g->renderer).draw_calls, ms);
    SDL_SetWindowTitle(window, title);
}

static bool play(game *g, SDL_Window *window, reel_error *err) {
    Uint64 second = SDL_GetPerformanceFrequency(), before = SDL_GetPerformanceCounter();
    for (input keys; read_input(&keys); SDL_GL_SwapWindow(window)) {
        Uint64 now = SDL_GetPerformanceCounter();
        double ms = (double)(now - before) * 1000 / (double)second;
        if (!run_frame(g, window, keys, SDL_min(ms, 100), err)) return false;
        if (now / second != before / second) show_load(g, window, ms);
        before = now;
    }
    return true;
}

static bool replay(game *g, SDL_Window *window, const char *letters, const char *screenshot, reel_error *err) {
    for (; *letters; letters++) {
        input keys = {(*letters == '>') - (*letters == '<'), *letters == 'h', *letters == 'c'};
        if (!run_frame(g, window, keys, 100, err)) return false;
    }
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_RGBA32);
    for (int y = 0; shot && y < HEIGHT; y++) {
        g->read_pixels(0, HEIGHT - 1 - y, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, (char *)shot->pixels + y * shot->pitch);
    }
    bool ok = shot && SDL_SaveBMP(shot, screenshot) == 0;
    if (!ok) SDL_GetErrorMsg(err->message, sizeof err->message);
    SDL_FreeSurface(shot);
    return ok;
}

static SDL_GLContext create_context(SDL_Window *window) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    if (context) return context;
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
    return SDL_GL_CreateContext(window);
}

int main(int argc, char **argv) {
    bool replays = argc == 5 && SDL_strcmp(argv[2], "--replay") == 0;
    if (argc != 2 && !replays) {
        fprintf(stderr, "usage: game BUNDLE [--replay KEYS SCREENSHOT.bmp]\n");
        return 2;
    }
    Uint32 flags = SDL_WINDOW_OPENGL | (replays ? 0 : SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    SDL_Window *window = SDL_CreateWindow(TITLE, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, WIDTH, HEIGHT, flags);
    SDL_GLContext context = window ? create_context(window) : NULL;
    if (!context) {
        fprintf(stderr, "cannot open an OpenGL window: %s\n", SDL_GetError());
        return 1;
    }
    SDL_GL_SetSwapInterval(1);

    game g;
    reel_error err;
    bool ok = create_game(&g, argv[1], &err) &&
              (replays ? replay(&g, window, argv[3], argv[4], &err) : play(&g, window, &err));
    if (!ok) fprintf(stderr, "%s\n", err.message);

    destroy_game(&g);
    SDL_GL_DeleteContext(context);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return !ok;
}
