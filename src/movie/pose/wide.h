/* Four floats at once, and matrices and colour transforms made of them. The compiler's vector types become SSE, NEON or
 * WebAssembly SIMD. The plain C form gives the same bits. */
#ifndef REEL_MOVIE_POSE_WIDE_H
#define REEL_MOVIE_POSE_WIDE_H

#include <math.h>
#include <string.h>

#include "reel/geometry.h"

#ifdef __GNUC__
#define REEL_POSE_INLINE static inline __attribute__((always_inline))
#define REEL_POSE_APART __attribute__((noinline))
#define REEL_POSE_RARELY(condition) __builtin_expect(!!(condition), 0)
#else
#define REEL_POSE_INLINE static inline
#define REEL_POSE_APART
#define REEL_POSE_RARELY(condition) (condition)
#endif

#if defined(__GNUC__) && !defined(REEL_NO_SIMD)
#define REEL_WIDE_VECTORS
typedef float reel_wide __attribute__((vector_size(16)));
#define REEL_WIDE(a, b, c, d) ((reel_wide){a, b, c, d})
#define REEL_WIDE_AT(v, i) ((v)[i])
#define REEL_WIDE_EACH(a, operator, b) ((a) operator(b))
#else
typedef struct reel_wide {
    float lanes[4];
} reel_wide;
#define REEL_WIDE(a, b, c, d) ((reel_wide){{a, b, c, d}})
#define REEL_WIDE_AT(v, i) ((v).lanes[i])
#define REEL_WIDE_EACH(a, operator, b) \
    REEL_WIDE((a).lanes[0] operator(b).lanes[0], (a).lanes[1] operator(b).lanes[1], (a).lanes[2] operator(b).lanes[2], \
              (a).lanes[3] operator(b).lanes[3])
#endif

#if defined(REEL_WIDE_VECTORS) && defined(__SSE2__)
#include <emmintrin.h>
#define REEL_WIDE_SSE
/* Unlike shufps, pshufd leaves its source alone, which saves a copy for each. */
#define REEL_WIDE_PICK(v, i, j, k, l) _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), _MM_SHUFFLE(l, k, j, i)))
#elif defined(REEL_WIDE_VECTORS) && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define REEL_WIDE_WASM
#define REEL_WIDE_PICK(v, i, j, k, l) ((reel_wide)wasm_i32x4_shuffle(v, v, i, j, k, l))
#else
#define REEL_WIDE_PICK(v, i, j, k, l) \
    REEL_WIDE(REEL_WIDE_AT(v, i), REEL_WIDE_AT(v, j), REEL_WIDE_AT(v, k), REEL_WIDE_AT(v, l))
#endif

REEL_POSE_INLINE reel_wide reel_wide_load(const void *floats) {
    reel_wide v;
    memcpy(&v, floats, sizeof v);
    return v;
}

REEL_POSE_INLINE void reel_wide_store(void *floats, reel_wide v) {
    memcpy(floats, &v, sizeof v);
}

REEL_POSE_INLINE reel_wide reel_wide_all(float x) {
    return REEL_WIDE(x, x, x, x);
}

REEL_POSE_INLINE reel_wide reel_wide_add(reel_wide a, reel_wide b) {
    return REEL_WIDE_EACH(a, +, b);
}

REEL_POSE_INLINE reel_wide reel_wide_sub(reel_wide a, reel_wide b) {
    return REEL_WIDE_EACH(a, -, b);
}

REEL_POSE_INLINE reel_wide reel_wide_mul(reel_wide a, reel_wide b) {
    return REEL_WIDE_EACH(a, *, b);
}

REEL_POSE_INLINE reel_wide reel_wide_div(reel_wide a, reel_wide b) {
    return REEL_WIDE_EACH(a, /, b);
}

REEL_POSE_INLINE reel_wide reel_wide_sqrt(reel_wide v) {
#ifdef REEL_WIDE_SSE
    return _mm_sqrt_ps(v);
#elif defined(REEL_WIDE_WASM)
    return (reel_wide)wasm_f32x4_sqrt(v);
#else
    for (int i = 0; i < 4; i++) REEL_WIDE_AT(v, i) = sqrtf(REEL_WIDE_AT(v, i));
    return v;
#endif
}

REEL_POSE_INLINE reel_wide reel_wide_lerp(reel_wide from, reel_wide to, float fraction) {
    return reel_wide_add(from, reel_wide_mul(reel_wide_sub(to, from), reel_wide_all(fraction)));
}

/* Where either is NaN, both give `b`. */
REEL_POSE_INLINE reel_wide reel_wide_min(reel_wide a, reel_wide b) {
#ifdef REEL_WIDE_SSE
    return _mm_min_ps(a, b);
#elif defined(REEL_WIDE_WASM)
    return (reel_wide)wasm_f32x4_pmin(b, a);
#else
    for (int i = 0; i < 4; i++) {
        REEL_WIDE_AT(b, i) = REEL_WIDE_AT(a, i) < REEL_WIDE_AT(b, i) ? REEL_WIDE_AT(a, i) : REEL_WIDE_AT(b, i);
    }
    return b;
#endif
}

REEL_POSE_INLINE reel_wide reel_wide_max(reel_wide a, reel_wide b) {
#ifdef REEL_WIDE_SSE
    return _mm_max_ps(a, b);
#elif defined(REEL_WIDE_WASM)
    return (reel_wide)wasm_f32x4_pmax(b, a);
#else
    for (int i = 0; i < 4; i++) {
        REEL_WIDE_AT(b, i) = REEL_WIDE_AT(a, i) > REEL_WIDE_AT(b, i) ? REEL_WIDE_AT(a, i) : REEL_WIDE_AT(b, i);
    }
    return b;
#endif
}

REEL_POSE_INLINE bool reel_wide_any_less(reel_wide a, reel_wide b) {
#ifdef REEL_WIDE_SSE
    return _mm_movemask_ps(_mm_cmplt_ps(a, b)) != 0;
#elif defined(REEL_WIDE_WASM)
    return wasm_v128_any_true(wasm_f32x4_lt(a, b));
#else
    return (REEL_WIDE_AT(a, 0) < REEL_WIDE_AT(b, 0)) | (REEL_WIDE_AT(a, 1) < REEL_WIDE_AT(b, 1)) |
           (REEL_WIDE_AT(a, 2) < REEL_WIDE_AT(b, 2)) | (REEL_WIDE_AT(a, 3) < REEL_WIDE_AT(b, 3));
#endif
}

/* A matrix as (a, b, a, b), (c, d, c, d) and (tx, ty, tx, ty), which moves two points at a time. */
typedef struct reel_affine {
    reel_wide x_axis, y_axis, origin;
} reel_affine;

REEL_POSE_INLINE reel_affine reel_affine_from(const reel_matrix *m) {
    reel_wide axes = reel_wide_load(m);
    return (reel_affine){REEL_WIDE_PICK(axes, 0, 1, 0, 1), REEL_WIDE_PICK(axes, 2, 3, 2, 3),
                         REEL_WIDE(m->tx, m->ty, m->tx, m->ty)};
}

REEL_POSE_INLINE reel_matrix reel_affine_matrix(const reel_affine *m) {
    return (reel_matrix){REEL_WIDE_AT(m->x_axis, 0), REEL_WIDE_AT(m->x_axis, 1), REEL_WIDE_AT(m->y_axis, 0),
                         REEL_WIDE_AT(m->y_axis, 1), REEL_WIDE_AT(m->origin, 0), REEL_WIDE_AT(m->origin, 1)};
}

REEL_POSE_INLINE reel_wide reel_affine_turn(const reel_affine *m, reel_wide xs, reel_wide ys) {
    return reel_wide_add(reel_wide_mul(m->x_axis, xs), reel_wide_mul(m->y_axis, ys));
}

/* Moves two points, given as (x0, y0, x1, y1). */
REEL_POSE_INLINE reel_wide reel_affine_apply(const reel_affine *m, reel_wide points) {
    reel_wide turned = reel_affine_turn(m, REEL_WIDE_PICK(points, 0, 0, 2, 2), REEL_WIDE_PICK(points, 1, 1, 3, 3));
    return reel_wide_add(turned, m->origin);
}

REEL_POSE_INLINE reel_affine reel_affine_multiply(const reel_affine *parent, const reel_matrix *child) {
    reel_wide own = reel_wide_load(child);
    reel_wide axes = reel_affine_turn(parent, REEL_WIDE_PICK(own, 0, 0, 2, 2), REEL_WIDE_PICK(own, 1, 1, 3, 3));
    reel_wide moved = reel_affine_turn(parent, reel_wide_all(child->tx), reel_wide_all(child->ty));
    return (reel_affine){REEL_WIDE_PICK(axes, 0, 1, 0, 1), REEL_WIDE_PICK(axes, 2, 3, 2, 3),
                         reel_wide_add(moved, parent->origin)};
}

/* A box is (left, top, -right, -bottom), so that a union is one minimum. This is the box around four points. */
REEL_POSE_INLINE reel_wide reel_wide_box(reel_wide two, reel_wide other_two) {
    reel_wide low = reel_wide_min(two, other_two), high = reel_wide_max(two, other_two);
    low = reel_wide_min(low, REEL_WIDE_PICK(low, 2, 3, 0, 1));
    high = reel_wide_sub(reel_wide_all(0), reel_wide_max(high, REEL_WIDE_PICK(high, 2, 3, 0, 1)));
    return REEL_WIDE(REEL_WIDE_AT(low, 0), REEL_WIDE_AT(low, 1), REEL_WIDE_AT(high, 0), REEL_WIDE_AT(high, 1));
}

/* The box around a moved rectangle, which is given as its centre and half its size. */
REEL_POSE_INLINE reel_wide reel_affine_box(const reel_affine *m, reel_wide rect) {
    reel_wide centre = reel_affine_turn(m, REEL_WIDE_PICK(rect, 0, 0, 0, 0), REEL_WIDE_PICK(rect, 1, 1, 1, 1));
    reel_wide across = reel_wide_mul(m->x_axis, REEL_WIDE_PICK(rect, 2, 2, 2, 2));
    reel_wide down = reel_wide_mul(m->y_axis, REEL_WIDE_PICK(rect, 3, 3, 3, 3));
    reel_wide half = reel_wide_add(reel_wide_max(across, reel_wide_sub(reel_wide_all(0), across)),
                                   reel_wide_max(down, reel_wide_sub(reel_wide_all(0), down)));
    return reel_wide_sub(reel_wide_mul(reel_wide_add(centre, m->origin), REEL_WIDE(1, 1, -1, -1)), half);
}

REEL_POSE_INLINE bool reel_wide_boxes_apart(reel_wide a, reel_wide b) {
    return reel_wide_any_less(reel_wide_sub(reel_wide_all(0), REEL_WIDE_PICK(b, 2, 3, 0, 1)), a);
}

typedef struct reel_tint {
    reel_wide multiply, add;
} reel_tint;

REEL_POSE_INLINE reel_tint reel_tint_from(const reel_color_transform *color) {
    return (reel_tint){reel_wide_load(color->multiply), reel_wide_load(color->add)};
}

REEL_POSE_INLINE reel_tint reel_tint_identity(void) {
    return (reel_tint){reel_wide_all(1), reel_wide_all(0)};
}

REEL_POSE_INLINE void reel_tint_store(reel_color_transform *color, const reel_tint *tint) {
    reel_wide_store(color->multiply, tint->multiply);
    reel_wide_store(color->add, tint->add);
}

REEL_POSE_INLINE reel_tint reel_tint_multiply(const reel_tint *parent, const reel_color_transform *child) {
    return (reel_tint){reel_wide_mul(parent->multiply, reel_wide_load(child->multiply)),
                       reel_wide_add(parent->add, reel_wide_mul(parent->multiply, reel_wide_load(child->add)))};
}

REEL_POSE_INLINE bool reel_tint_is_identity(const reel_tint *tint) {
    reel_wide gain = reel_wide_sub(tint->multiply, reel_wide_all(1));
    return !reel_wide_any_less(reel_wide_min(gain, tint->add), reel_wide_max(gain, tint->add)) &&
           !reel_wide_any_less(reel_wide_all(0), reel_wide_mul(gain, gain));
}

#define REEL_FADED_ALPHA 0.99f

/* Whether a shape is faded enough for its underlay to show. */
REEL_POSE_INLINE bool reel_tint_is_faded(const reel_tint *tint) {
    return REEL_WIDE_AT(tint->multiply, 3) < REEL_FADED_ALPHA;
}

/* With the opacity that this many layers have together. */
REEL_POSE_INLINE reel_tint reel_tint_stacked(const reel_tint *tint, uint32_t layers) {
    float opacity = REEL_WIDE_AT(tint->multiply, 3), factor = 1;
    while (layers-- > 1) factor = 1 + factor * (1 - opacity);
    return (reel_tint){reel_wide_mul(tint->multiply, REEL_WIDE(1, 1, 1, opacity > 0 ? factor : 1)), tint->add};
}

/* Whether it makes everything transparent, whatever is composed into it. */
REEL_POSE_INLINE bool reel_tint_is_clear(const reel_tint *tint) {
    return REEL_POSE_RARELY(REEL_WIDE_AT(tint->multiply, 3) == 0) && REEL_WIDE_AT(tint->add, 3) <= 0;
}

#endif
