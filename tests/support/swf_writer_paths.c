/* The SWF writer's paths: SVG's notation to shape records. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/swf_writer_state.h"

enum { MAX_EDGE_BITS = 17, CUBIC_PIECES = 4, ELLIPSE_PIECES = 8 };

typedef struct spot {
    double x, y;
} spot;

typedef struct tracer {
    path_writer *writer;
    const char *text;
    uint16_t styles[3];
    int32_t margin;
    spot pen, start;
} tracer;

static double next_number(tracer *t) {
    double value;
    t->text += strspn(t->text, " ,\n");
    size_t used = reel_parse_number(t->text, strlen(t->text), &value);
    if (used == 0) writer_die("a path lacks a number");
    t->text += used;
    return value;
}

static spot next_spot(tracer *t) {
    spot p = {.x = next_number(t)};
    p.y = next_number(t);
    return p;
}

static spot between(spot a, spot b, double part) {
    return (spot){a.x + (b.x - a.x) * part, a.y + (b.y - a.y) * part};
}

/* Also takes the point into the bounds. */
static swf_point visit(tracer *t, spot p) {
    path_writer *writer = t->writer;
    swf_point at = {(int32_t)lround(p.x * writer->scale), (int32_t)lround(p.y * writer->scale)};
    swf_rect around = {at.x - t->margin, at.x + t->margin, at.y - t->margin, at.y + t->margin};
    if (!writer->has_bounds) writer->bounds = around;
    writer->has_bounds = true;
    if (around.x_min < writer->bounds.x_min) writer->bounds.x_min = around.x_min;
    if (around.x_max > writer->bounds.x_max) writer->bounds.x_max = around.x_max;
    if (around.y_min < writer->bounds.y_min) writer->bounds.y_min = around.y_min;
    if (around.y_max > writer->bounds.y_max) writer->bounds.y_max = around.y_max;
    return at;
}

static void move_to(tracer *t, spot to) {
    path_writer *writer = t->writer;
    bit_writer *out = &writer->records;
    writer->pen = visit(t, to);
    t->pen = t->start = to;
    uint32_t bits = signed_bits((int32_t[]){writer->pen.x, writer->pen.y}, 2);
    put_bits(out, 1 | (writer->fill_bits ? 6 : 0) | (writer->stroke_bits ? 8 : 0), 6);
    put_bits(out, bits, 5);
    put_bits(out, writer->pen.x, bits);
    put_bits(out, writer->pen.y, bits);
    put_bits(out, t->styles[0], writer->fill_bits);
    put_bits(out, t->styles[1], writer->fill_bits);
    put_bits(out, t->styles[2], writer->stroke_bits);
}

static uint32_t edge_bits(const int32_t *steps, size_t count) {
    uint32_t bits = signed_bits(steps, count);
    return bits < 2 ? 2 : bits;
}

static void line_to(tracer *t, spot to) {
    bit_writer *out = &t->writer->records;
    swf_point end = visit(t, to);
    int32_t steps[] = {end.x - t->writer->pen.x, end.y - t->writer->pen.y};
    uint32_t bits = edge_bits(steps, 2);
    if (bits > MAX_EDGE_BITS) {
        line_to(t, between(t->pen, to, 0.5));
        line_to(t, to);
        return;
    }
    bool slanted = steps[0] && steps[1], vertical = !steps[0];
    put_bits(out, 0x30 | (bits - 2), 6);
    put_bits(out, slanted, 1);
    if (!slanted) put_bits(out, vertical, 1);
    if (!vertical) put_bits(out, steps[0], bits);
    if (slanted || vertical) put_bits(out, steps[1], bits);
    t->writer->pen = end;
    t->pen = to;
}

static void curve_to(tracer *t, spot control, spot to) {
    swf_point from = t->writer->pen, middle = visit(t, control), end = visit(t, to);
    int32_t steps[] = {middle.x - from.x, middle.y - from.y, end.x - middle.x, end.y - middle.y};
    uint32_t bits = edge_bits(steps, 4);
    if (bits > MAX_EDGE_BITS) {
        spot first = between(t->pen, control, 0.5), second = between(control, to, 0.5);
        curve_to(t, first, between(first, second, 0.5));
        curve_to(t, second, to);
        return;
    }
    put_bits(&t->writer->records, 0x20 | (bits - 2), 6);
    for (int i = 0; i < 4; i++) put_bits(&t->writer->records, steps[i], bits);
    t->writer->pen = end;
    t->pen = to;
}

/* Cuts a piece off the front each time, and gives it the one control point that fits it best. */
static void cubic_to(tracer *t, spot first, spot second, spot to) {
    for (int left = CUBIC_PIECES; left > 0; left--) {
        double part = 1.0 / left;
        spot a = between(t->pen, first, part), b = between(first, second, part), c = between(second, to, part);
        spot ab = between(a, b, part), bc = between(b, c, part), end = between(ab, bc, part);
        curve_to(t, between(between(t->pen, end, 0.5), between(a, ab, 0.5), 1.5), end);
        first = bc;
        second = c;
    }
}

static void trace_rectangle(tracer *t, spot corner, spot size) {
    move_to(t, corner);
    line_to(t, (spot){corner.x + size.x, corner.y});
    line_to(t, (spot){corner.x + size.x, corner.y + size.y});
    line_to(t, (spot){corner.x, corner.y + size.y});
    line_to(t, corner);
}

static void trace_ellipse(tracer *t, spot center, spot radius) {
    const double step = 2 * M_PI / ELLIPSE_PIECES, reach = 1 / cos(step / 2);
    move_to(t, (spot){center.x + radius.x, center.y});
    for (int i = 1; i <= ELLIPSE_PIECES; i++) {
        double middle = (i - 0.5) * step;
        spot control = {center.x + radius.x * reach * cos(middle), center.y + radius.y * reach * sin(middle)};
        spot to = {center.x + radius.x * cos(i * step), center.y + radius.y * sin(i * step)};
        curve_to(t, control, i == ELLIPSE_PIECES ? t->start : to);
    }
}

static void trace_command(tracer *t, char command) {
    spot p[3] = {0};
    int count = command == 'C' ? 3 : strchr("QRE", command) ? 2 : strchr("ML", command) ? 1 : 0;
    for (int i = 0; i < count; i++) p[i] = next_spot(t);
    switch (command) {
    case 'M': move_to(t, p[0]); break;
    case 'L': line_to(t, p[0]); break;
    case 'H': line_to(t, (spot){next_number(t), t->pen.y}); break;
    case 'V': line_to(t, (spot){t->pen.x, next_number(t)}); break;
    case 'Q': curve_to(t, p[0], p[1]); break;
    case 'C': cubic_to(t, p[0], p[1], p[2]); break;
    case 'R': trace_rectangle(t, p[0], p[1]); break;
    case 'E': trace_ellipse(t, p[0], p[1]); break;
    case 'Z':
        if (t->pen.x != t->start.x || t->pen.y != t->start.y) line_to(t, t->start);
        break;
    default: writer_die("a path has an unknown command");
    }
}

void put_path(path_writer *writer, uint16_t fill0, uint16_t fill1, uint16_t stroke, int32_t margin, const char *path) {
    tracer t = {.writer = writer, .text = path ? path : "", .styles = {fill0, fill1, stroke}, .margin = margin};
    char command = 'Z';
    while (*(t.text += strspn(t.text, " ,\n"))) {
        if (*t.text >= 'A') {
            command = *t.text++;
        } else if (command == 'M') {
            command = 'L';
        } else if (command == 'Z') {
            writer_die("a path has a number with no command");
        }
        trace_command(&t, command);
    }
}
