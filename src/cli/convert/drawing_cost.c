/* Draws a movie's frames into a list and plans each for a GPU, to tell the user what they ask of an engine. */
#include "cli/convert/drawing_cost.h"

#include "base/buffer.h"
#include "cli/convert/file.h"
#include "cli/report.h"
#include "reel/catalog.h"
#include "reel/plan.h"
#include "reel/pose.h"

/* Of a long or crowded movie only some frames are looked at, so that the summary stays far quicker than converting. */
enum { MAX_FRAMES = 4000, MAX_QUADS = 250000, SCREEN_SIDE = 4096 };

typedef enum loss { LOSS_FILTERS, LOSS_MASKS, LOSS_BLENDS, LOSS_COUNT } loss;

typedef struct cost_survey {
    reel_draw_list *list;
    reel_planner *planner;
    uint64_t quads;
    uint32_t frames, frames_losing[LOSS_COUNT];
    uint32_t planned_marks, planned_filters; /* Of the frame that was planned last. */
    struct {
        uint32_t animation, frame, passes, draws;
    } busiest;
} cost_survey;

/* Whether a GPU's fixed-function blending has no equal of the mode. */
static bool needs_backdrop(reel_blend blend) {
    return blend != REEL_BLEND_NORMAL && blend != REEL_BLEND_LAYER && blend != REEL_BLEND_ADD &&
           blend != REEL_BLEND_SCREEN && blend != REEL_BLEND_MULTIPLY && blend != REEL_BLEND_SUBTRACT;
}

static void count_losses(cost_survey *survey, const reel_draw_data *data) {
    bool loses_blend = false;
    for (uint32_t i = 0; i < data->batch_count; i++) loses_blend |= needs_backdrop(data->batches[i].blend);
    for (uint32_t i = 0; i < data->mark_count; i++)
        loses_blend |= data->marks[i].type == REEL_MARK_GROUP && needs_backdrop(data->marks[i].blend);
    survey->frames_losing[LOSS_FILTERS] += data->filter_count > 0;
    survey->frames_losing[LOSS_MASKS] += data->mask_batch_count > 0;
    survey->frames_losing[LOSS_BLENDS] += loses_blend;
}

static bool survey_frame(cost_survey *survey, const reel_movie *movie, uint32_t animation, uint32_t frame) {
    reel_pose pose = {movie, animation, .time = (frame + 0.5) * 1000 / reel_movie_frame_rate(movie)};
    reel_draw_list_begin(survey->list, NULL);
    if (!reel_pose_draw(&pose, 1, survey->list)) return false;
    reel_draw_data data = reel_draw_list_data(survey->list);
    survey->frames++;
    survey->quads += data.quad_count + data.mark_count;
    count_losses(survey, &data);
    /* Planning is the slow part, and a frame with the same groups and filters as the last takes much the same passes.
     */
    bool is_alike = data.mark_count == survey->planned_marks && data.filter_count == survey->planned_filters;
    if (data.mark_count == 0 || is_alike) return true;
    survey->planned_marks = data.mark_count;
    survey->planned_filters = data.filter_count;

    reel_render_target target = {.box = {-SCREEN_SIDE / 2, -SCREEN_SIDE / 2, SCREEN_SIDE / 2, SCREEN_SIDE / 2}};
    reel_render_plan plan;
    reel_error err;
    if (!reel_planner_plan(survey->planner, survey->list, &target, &plan, &err)) return err.status != REEL_NO_MEMORY;
    uint32_t passes = 0;
    for (uint32_t i = 0; i < plan.pass_count; i++) passes += plan.passes[i].surface != REEL_NONE;
    if (passes > survey->busiest.passes) {
        survey->busiest.animation = animation;
        survey->busiest.frame = frame;
        survey->busiest.passes = passes;
        survey->busiest.draws = plan.draw_count;
    }
    return true;
}

/* The root's animations, or in a library the symbols that can be played. */
static uint32_t animation_at(const reel_movie *movie, uint32_t position) {
    uint32_t count = reel_movie_animation_count(movie);
    if (count > 0) return position < count ? position : REEL_NONE;
    return position < reel_movie_suggested_count(movie) ? reel_movie_suggested_animation(movie, position) : REEL_NONE;
}

static void print_survey(const cost_survey *survey, const reel_movie *movie, uint64_t all_frames) {
    if (survey->busiest.passes == 0) {
        cli_print("  offscreen   no passes");
    } else {
        cli_print("  offscreen   %u pass%s in %u draw calls at the busiest, frame %u of %s", survey->busiest.passes,
                  survey->busiest.passes == 1 ? "" : "es", survey->busiest.draws, survey->busiest.frame,
                  reel_movie_animation(movie, survey->busiest.animation).name);
    }
    static const char *const names[LOSS_COUNT] = {"filters", "masks", "blend modes"};
    reel_buffer losses = {0};
    for (int i = 0; i < LOSS_COUNT; i++) {
        if (survey->frames_losing[i] > 0)
            reel_buffer_printf(&losses, "%s%s in %u", losses.size ? ", " : "", names[i], survey->frames_losing[i]);
    }
    if (!losses.failed) {
        cli_print("  quads only  would lose %s %s %u %sframe%s", losses.data ? losses.data : "nothing",
                  losses.data ? "of" : "in", survey->frames, survey->frames < all_frames ? "sampled " : "",
                  cli_plural(survey->frames));
    }
    reel_buffer_free(&losses);
}

void cli_print_drawing_cost(const reel_movie *movie) {
    uint64_t all_frames = 0;
    for (uint32_t i = 0, animation; (animation = animation_at(movie, i)) != REEL_NONE; i++)
        all_frames += reel_movie_animation(movie, animation).frame_count;
    cost_survey survey = {
        .list = reel_draw_list_create(NULL, NULL),
        .planner = reel_planner_create(&(reel_planner_desc){.max_side = 2 * SCREEN_SIDE, .no_cache = true}, NULL),
    };
    bool ok = survey.list && survey.planner;
    /* A frame is looked at if those before it have not used up more than their share of either budget. */
    double passed = 0;
    for (uint32_t i = 0, animation; ok && (animation = animation_at(movie, i)) != REEL_NONE; i++) {
        uint32_t count = reel_movie_animation(movie, animation).frame_count;
        for (uint32_t frame = 0; ok && frame < count; frame++) {
            double share = ++passed / (double)all_frames;
            if (survey.frames <= share * MAX_FRAMES && (double)survey.quads <= share * MAX_QUADS)
                ok = survey_frame(&survey, movie, animation, frame);
        }
    }
    if (ok && survey.frames > 0) print_survey(&survey, movie, all_frames);
    reel_planner_destroy(survey.planner);
    reel_draw_list_destroy(survey.list);
}
