/* A playable window, drawn with reel-gl. The arrow keys walk the demo character, who holds a sword of the game's own.
 * Space hits it, with a flash, a hit-stop and a shake. R rewinds time while it is held, and C calls a crowd.
 *
 * usage: game BUNDLE [--replay KEYS SCREENSHOT.bmp]
 *
 * A replay holds each of KEYS (`<`, `>`, `h`, `r`, `c`, or `.` for none) for a tenth of a second, then saves the
 * picture. */
#include <SDL.h>
#include <SDL_opengl.h>
#include <reel/gl.h>
#include <reel/image.h>
#include <reel/reel.h>
#include <stdio.h>

enum { WIDTH = 960, HEIGHT = 540, GROUND = 470, CROWD_COLUMNS = 50, CROWD_SIZE = 1000 };
enum { SWORD_WIDTH = 21, SWORD_LENGTH = 120, SWORD_GRIP = 104, HISTORY_FRAMES = 600, MOMENT_BYTES = 4096 };
#define HIT_STOP_MS 150.0
#define TITLE "reel: arrows walk, Space hits, R rewinds, C calls a crowd"
#define WALK_PIXELS_A_MS 0.09f

typedef struct input {
    int direction;
    bool hit, rewind, toggle_crowd;
} input;

/* What the game itself knows about the hero. */
typedef struct fighter {
    float x, facing;
    double stop_ms; /* What is left of a hit-stop. */
} fighter;

/* Everything that is needed to go back to one frame. */
typedef struct moment {
    fighter fighter;
    size_t size;
    uint8_t animator[MOMENT_BYTES];
} moment;

typedef struct game {
    reel_movie *movie;
    reel_animator *hero;
    fighter fighter;
    reel_overrides *overrides;
    reel_keyframes *shake;
    reel_texture *sword;
    moment *history; /* A ring, whose newest is just before `history_end`. */
    int history_end, history_count;
    reel_player *crowd[CROWD_SIZE];
    reel_draw_list *list, *held;
    reel_gl_renderer *renderer;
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

/* It stands for art from another file: point up, with its grip at SWORD_GRIP. */
static reel_texture *create_sword(reel_error *err) {
    static const uint8_t edge[] = {236, 240, 246, 255}, steel[] = {150, 162, 180, 255};
    static const uint8_t brass[] = {214, 164, 40, 255}, leather[] = {88, 52, 30, 255};
    static uint8_t texels[SWORD_LENGTH][SWORD_WIDTH][4];
    for (int y = 0; y < SWORD_LENGTH; y++) {
        bool is_blade = y < SWORD_GRIP - 18, is_guard = !is_blade && y < SWORD_GRIP - 13;
        int reach = is_blade ? SDL_min(y / 3, 5) : is_guard ? SWORD_WIDTH / 2 : 3;
        for (int x = -reach; x <= reach; x++) {
            const uint8_t *color = is_blade ? (x < 0 ? edge : steel) : is_guard ? brass : leather;
            SDL_memcpy(texels[y][SWORD_WIDTH / 2 + x], color, 4);
        }
    }
    reel_pixels pixels = {.data = &texels[0][0][0], .width = SWORD_WIDTH, .height = SWORD_LENGTH};
    return reel_texture_create(&(reel_texture_desc){.pixels = pixels}, err);
}

/* A slot behind the hand puts the sword between the hand and the body. */
static bool equip_hero(game *g, reel_error *err) {
    static const reel_channel_key shake[] = {{30, REEL_CHANNEL_POSITION_X, -12, REEL_EASE_OUT},
                                             {90, REEL_CHANNEL_POSITION_X, 9, REEL_EASE_IN_OUT},
                                             {150, REEL_CHANNEL_POSITION_X, -5, REEL_EASE_IN_OUT},
                                             {220, REEL_CHANNEL_POSITION_X, 0, REEL_EASE_IN_OUT}};
    g->shake = reel_keyframes_create(&(reel_keys_desc){.keys = shake, .key_count = SDL_arraysize(shake)}, err);
    g->sword = g->shake ? create_sword(err) : NULL;
    g->held = g->sword ? reel_draw_list_create(NULL, err) : NULL;
    g->overrides = g->held ? reel_overrides_create(g->movie, NULL, err) : NULL;
    reel_part hand = reel_movie_find_part(g->movie, "near_arm/hand", NULL);
    return g->overrides && reel_overrides_slot(g->overrides, hand, 0, REEL_SLOT_BEHIND, err) &&
           reel_animator_set_overrides(g->hero, g->overrides, err);
}

static void steer_hero(game *g, input keys, double ms) {
    fighter *f = &g->fighter;
    /* A hit during a hit restarts the flinch smoothly: a state can fade to itself. */
    if (keys.hit) reel_animator_cross_fade(g->hero, "hit", 80, NULL);
    reel_track_info now = reel_animator_layer(g->hero, 0).current;
    if (SDL_strcmp(now.state, "hit") != 0 || now.finished) {
        const char *wanted = keys.direction ? "walk" : "idle";
        if (SDL_strcmp(now.state, wanted) != 0) reel_animator_cross_fade(g->hero, wanted, 200, NULL);
        if (keys.direction) f->facing = (float)keys.direction;
        f->x = SDL_clamp(f->x + (float)(keys.direction * ms) * WALK_PIXELS_A_MS, 0, WIDTH);
    }
    reel_animator_set_transform(g->hero, (reel_matrix){f->facing, 0, 0, 1, f->x, GROUND});
}

static bool create_game(game *g, const char *bundle, reel_error *err) {
    static moment history[HISTORY_FRAMES];
    *g = (game){.fighter = {.x = WIDTH / 2.0f, .facing = 1},
                .history = history,
                .movie = reel_image_load_movie(bundle, NULL, err)};
    if (!g->movie) return false;
    g->hero = reel_animator_create(&(reel_animator_desc){.movie = g->movie, .smooth = true}, err);
    reel_handle *hit = g->hero ? reel_animator_handle(g->hero, NULL, "hit", err) : NULL;
    if (!hit || !reel_animator_play(g->hero, "idle", err) || !equip_hero(g, err) || !create_crowd(g, err)) return false;
    reel_handle_set_wrap(hit, REEL_WRAP_ONCE);
    steer_hero(g, (input){0}, 0);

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
    reel_draw_list_destroy(g->held);
    reel_animator_destroy(g->hero);
    reel_overrides_destroy(g->overrides);
    reel_texture_destroy(g->sword);
    reel_keyframes_destroy(g->shake);
    reel_movie_destroy(g->movie);
}

static void update_hero(game *g, input keys, double ms) {
    fighter *f = &g->fighter;
    steer_hero(g, keys, ms);
    /* The hit-stop freezes the body and its fade. The shake is on no layer, so it runs on. */
    reel_animator_set_layer_speed(g->hero, NULL, f->stop_ms > 0 ? 0 : 1, NULL);
    f->stop_ms = SDL_max(f->stop_ms - ms, 0);
    reel_animator_update(g->hero, ms, NULL);

    reel_animator_event_list events = reel_animator_events(g->hero);
    for (const reel_animator_event *event = events.items; event != events.items + events.count; event++) {
        /* The event's own role is the same at any frame rate. A flinch that is fading out does not count. */
        if (event->type != REEL_ANIMATOR_EVENT || event->role != REEL_TRACK_CURRENT) continue;
        if (SDL_strcmp(event->name, "ouch") != 0) continue;
        f->stop_ms = HIT_STOP_MS;
        reel_animator_animate(g->hero, g->shake, &(reel_start_desc){.parallel = true}, NULL);
    }
    float flash = (float)(0.6 * f->stop_ms / HIT_STOP_MS);
    reel_animator_set_color(g->hero, (reel_color_transform){{1, 1 - flash, 1 - flash, 1}, {flash, 0, 0, 0}});
}

static void remember(game *g) {
    moment *now = &g->history[g->history_end];
    now->fighter = g->fighter;
    now->size = reel_animator_save(g->hero, now->animator, sizeof now->animator);
    g->history_end = (g->history_end + 1) % HISTORY_FRAMES;
    /* A moment that did not fit cannot be gone back through. */
    g->history_count = now->size <= sizeof now->animator ? SDL_min(g->history_count + 1, HISTORY_FRAMES) : 0;
}

static bool rewind_one_frame(game *g, reel_error *err) {
    if (g->history_count == 0) return true;
    g->history_count--;
    g->history_end = (g->history_end + HISTORY_FRAMES - 1) % HISTORY_FRAMES;
    const moment *then = &g->history[g->history_end];
    g->fighter = then->fighter;
    return reel_animator_restore(g->hero, (reel_bytes){then->animator, then->size}, err);
}

static void draw_hero(game *g, const reel_view *view) {
    reel_animator_draw(g->hero, g->list);
    /* From the sword's texels to the hand: its grip goes to the origin, and it points forwards. */
    reel_matrix grip = reel_matrix_multiply(reel_matrix_compose((reel_point){0, 0}, 1.85f, (reel_point){1, 1}),
                                            reel_matrix_at(-SWORD_WIDTH / 2.0f, -SWORD_GRIP, 1));
    uint32_t count;
    reel_draw_list_slots(g->list, &count);
    for (uint32_t i = 0; i < count; i++) {
        reel_matrix hand = reel_draw_list_slots(g->list, &count)[i].matrix;
        reel_draw_list_begin(g->held, view);
        reel_draw_list_add_texture(g->held, g->sword, reel_matrix_multiply(hand, grip), NULL);
        reel_draw_list_insert(g->list, i, g->held);
    }
}

static bool run_frame(game *g, SDL_Window *window, input keys, double ms, reel_error *err) {
    if (keys.rewind && !rewind_one_frame(g, err)) return false;
    if (!keys.rewind) {
        remember(g);
        update_hero(g, keys, ms);
    }
    g->show_crowd ^= keys.toggle_crowd;

    int width, height;
    SDL_GL_GetDrawableSize(window, &width, &height);
    float scale = SDL_min((float)width / WIDTH, (float)height / HEIGHT);
    reel_matrix camera =
        reel_matrix_at(((float)width - WIDTH * scale) / 2, ((float)height - HEIGHT * scale) / 2, scale);
    reel_view view = {.camera = &camera, .visible = {0, 0, (float)width, (float)height}};
    reel_draw_list_begin(g->list, &view);
    if (g->show_crowd) reel_players_step(g->crowd, CROWD_SIZE, ms, g->list, NULL);
    draw_hero(g, &view);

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
    keys->rewind = down[SDL_GetScancodeFromKey(SDLK_r)];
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
        input keys = {(*letters == '>') - (*letters == '<'), *letters == 'h', *letters == 'r', *letters == 'c'};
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
