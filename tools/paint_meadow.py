#!/usr/bin/python3
"""Paints samples/game/background/meadow.webp, the demo scene's background. Needs numpy and PIL."""

import math
import random
from collections.abc import Callable
from pathlib import Path

import numpy
from PIL import Image, ImageDraw, ImageFilter

WIDTH, HEIGHT = 2560, 1440
OVERSAMPLE = 2  # PIL does not smooth the edges of shapes.
OUTPUT = Path(__file__).resolve().parents[1] / "samples/game/background/meadow.webp"

Colour = tuple[int, int, int]
Ridge = Callable[[float], float]


class Canvas:
    """Takes stage coordinates."""

    def __init__(self, picture: Image.Image) -> None:
        self.picture = picture
        self.pen = ImageDraw.Draw(picture)

    def oval(self, x: float, y: float, across: float, down: float, colour: Colour | int) -> None:
        self.pen.ellipse([value * OVERSAMPLE for value in (x - across, y - down, x + across, y + down)], fill=colour)

    def shape(self, points: list[tuple[float, float]], colour: Colour | int) -> None:
        self.pen.polygon([(x * OVERSAMPLE, y * OVERSAMPLE) for x, y in points], fill=colour)

    def wash(self, colour: Colour | Image.Image, stencil: "Canvas", blur: float = 0) -> None:
        mask = stencil.picture.filter(ImageFilter.GaussianBlur(blur * OVERSAMPLE)) if blur else stencil.picture
        self.picture.paste(colour, mask=mask)


def new_stencil() -> Canvas:
    return Canvas(Image.new("L", (WIDTH * OVERSAMPLE, HEIGHT * OVERSAMPLE)))


def gradient(stops: dict[int, Colour]) -> Image.Image:
    rows = numpy.arange(HEIGHT * OVERSAMPLE) / OVERSAMPLE
    bands = [numpy.interp(rows, list(stops), [colour[band] for colour in stops.values()]) for band in range(3)]
    column = Image.fromarray(numpy.stack(bands, axis=-1)[:, None].round().astype(numpy.uint8))
    return column.resize((WIDTH * OVERSAMPLE, HEIGHT * OVERSAMPLE))


def ridge(level: float, waves: list[tuple[float, float, float]]) -> Ridge:
    """Each wave is a height, a length and a phase."""
    return lambda x: level + sum(height * math.sin(x / length + phase) for height, length, phase in waves)


def paint_land(canvas: Canvas, top: Ridge, stops: dict[int, Colour]) -> None:
    stencil = new_stencil()
    stencil.shape([(0, HEIGHT), *((x, top(x)) for x in range(0, WIDTH + 1, 4)), (WIDTH, HEIGHT)], 255)
    canvas.wash(gradient(stops), stencil)


def paint_sky(canvas: Canvas) -> None:
    halo = new_stencil()
    halo.oval(1980, 400, 260, 260, 190)
    canvas.wash((255, 246, 214), halo, blur=110)
    canvas.oval(1980, 400, 105, 105, (255, 252, 236))
    clouds = new_stencil()
    for x, y, size in ((430, 320, 1.25), (1230, 190, 0.8), (1640, 520, 0.9), (2330, 230, 0.7)):
        for dx, radius in ((-150, 48), (-70, 78), (25, 100), (120, 66), (180, 40)):
            clouds.oval(x + dx * size, y - radius * size, radius * size, radius * size, 225)
        left, right = x - 150 * size, x + 180 * size
        clouds.shape([(left, y - 60 * size), (right, y - 60 * size), (right, y), (left, y)], 225)
    canvas.wash((255, 255, 255), clouds, blur=1.5)


def paint_tree(canvas: Canvas, x: float, y: float, size: float, dark: Colour, light: Colour) -> None:
    canvas.shape([(x - 9 * size, y), (x - 5 * size, y - 90 * size), (x + 5 * size, y - 90 * size), (x + 9 * size, y)],
                 (112, 88, 74))
    crowns = ((-38, -92, 42), (36, -96, 44), (0, -138, 54))
    for dx, dy, radius in crowns:
        canvas.oval(x + dx * size, y + dy * size, radius * size, radius * size, dark)
    for dx, dy, radius in crowns[1:]:
        canvas.oval(x + (dx + 8) * size, y + (dy - 9) * size, radius * size * 0.72, radius * size * 0.72, light)


def paint_flowers(canvas: Canvas, top: Ridge) -> None:
    dice = random.Random(7)
    for _ in range(70):
        x = dice.uniform(0, WIDTH)
        y = dice.uniform(top(x) + 40, HEIGHT)
        size = 2 + (y - 1100) / 45
        petal = dice.choice([(255, 250, 240), (255, 214, 110), (250, 176, 190)])
        for turn in range(5):
            angle = turn * math.tau / 5 + x
            canvas.oval(x + math.cos(angle) * size, y + math.sin(angle) * size * 0.8, size * 0.7, size * 0.6, petal)
        canvas.oval(x, y, size * 0.5, size * 0.45, (236, 160, 62))


def main() -> None:
    canvas = Canvas(gradient({0: (96, 166, 226), 480: (164, 210, 238), 900: (252, 234, 206)}))
    paint_sky(canvas)
    mountains = ridge(770, [(85, 230, 1.2), (38, 97, 0.4), (11, 41, 2)])
    paint_land(canvas, mountains, {640: (140, 166, 208), 980: (204, 214, 222)})
    paint_land(canvas, ridge(900, [(55, 330, 4), (20, 130, 1)]), {820: (116, 170, 176), 1060: (170, 204, 186)})
    hills = ridge(1020, [(52, 420, 0.6), (14, 170, 3)])
    paint_land(canvas, hills, {950: (140, 196, 122), 1200: (98, 166, 112)})
    for x, size in ((760, 0.6), (860, 0.8), (1560, 0.7), (1660, 0.5), (2010, 0.85)):
        paint_tree(canvas, x, hills(x) + 18, size, (76, 146, 108), (104, 172, 116))
    meadow = ridge(1160, [(34, 520, 3.6), (9, 190, 0)])
    paint_land(canvas, meadow, {1110: (176, 214, 112), 1440: (96, 166, 92)})
    for x, size in ((190, 2.7), (2390, 2.2)):
        paint_tree(canvas, x, meadow(x) + 60, size, (58, 130, 96), (88, 160, 102))
    paint_flowers(canvas, meadow)
    canvas.picture.reduce(OVERSAMPLE).save(OUTPUT, quality=88, method=6)


if __name__ == "__main__":
    main()
