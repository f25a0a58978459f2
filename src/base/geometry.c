/* The matrix and rectangle functions of reel/geometry.h that are not inline. */
#include "reel/geometry.h"

#include <math.h>

reel_matrix reel_matrix_compose(reel_point position, float radians, reel_point scale) {
    float cosine = cosf(radians), sine = sinf(radians);
    return (reel_matrix){cosine * scale.x, sine * scale.x, -sine * scale.y, cosine * scale.y, position.x, position.y};
}

bool reel_matrix_invert(reel_matrix m, reel_matrix *inverse) {
    double determinant = (double)m.a * m.d - (double)m.b * m.c;
    if (!(fabs(determinant) > 1e-30) || !isfinite(determinant)) return false;
    *inverse = (reel_matrix){
        (float)(m.d / determinant),
        (float)(-m.b / determinant),
        (float)(-m.c / determinant),
        (float)(m.a / determinant),
        (float)(((double)m.c * m.ty - (double)m.d * m.tx) / determinant),
        (float)(((double)m.b * m.tx - (double)m.a * m.ty) / determinant),
    };
    return true;
}

reel_rect reel_rect_union(reel_rect a, reel_rect b) {
    if (reel_rect_is_empty(a)) return b;
    if (reel_rect_is_empty(b)) return a;
    float left = fminf(a.x, b.x), top = fminf(a.y, b.y);
    float right = fmaxf(a.x + a.width, b.x + b.width), bottom = fmaxf(a.y + a.height, b.y + b.height);
    return (reel_rect){left, top, right - left, bottom - top};
}

reel_rect reel_rect_transform(reel_rect rect, reel_matrix m) {
    reel_point centre = reel_matrix_apply(m, (reel_point){rect.x + rect.width / 2, rect.y + rect.height / 2});
    float width = fabsf(m.a * rect.width) + fabsf(m.c * rect.height);
    float height = fabsf(m.b * rect.width) + fabsf(m.d * rect.height);
    if (reel_rect_is_empty(rect)) width = height = 0;
    return (reel_rect){centre.x - width / 2, centre.y - height / 2, width, height};
}
