/* How a whole character is coloured, and the overrides that an actions file changes. */
#include <string.h>

#include "animator/machine.h"

void reel_animator_set_color(reel_animator *animator, reel_color_transform color) {
    if (!reel_floats_are_finite(color.multiply, 4) || !reel_floats_are_finite(color.add, 4)) return;
    animator->coloring.color = color;
    animator->coloring.has_color = false;
    for (int i = 0; i < 4; i++) animator->coloring.has_color |= color.multiply[i] != 1 || color.add[i] != 0;
}

reel_color_transform reel_animator_color(const reel_animator *animator) {
    return animator->coloring.color;
}

bool reel_animator_set_color_matrix(reel_animator *animator, const float *matrix, reel_error *err) {
    if (matrix && !reel_floats_are_finite(matrix, REEL_COLOR_MATRIX_SIZE)) {
        return reel_fail(err, REEL_BAD_VALUE, "a colour matrix must be finite");
    }
    animator->coloring.has_matrix = matrix != NULL;
    if (matrix) memmove(animator->coloring.matrix, matrix, sizeof animator->coloring.matrix);
    return true;
}

const float *reel_animator_color_matrix(const reel_animator *animator) {
    return animator->coloring.has_matrix ? animator->coloring.matrix : NULL;
}

reel_overrides *reel_animator_own_overrides(reel_animator *animator, reel_error *err) {
    const reel_overrides *shown = animator->pose.overrides;
    if (shown && shown == animator->own_overrides) return animator->own_overrides;
    reel_overrides *own =
        shown ? reel_overrides_copy(shown, &animator->allocator)
              : reel_overrides_create(animator->pose.movie, &(reel_overrides_desc){animator->allocator}, NULL);
    if (!own) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    reel_overrides_destroy(animator->own_overrides);
    animator->pose.overrides = animator->own_overrides = own;
    return own;
}
