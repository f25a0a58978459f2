"""Every kind of PNG and GIF that PIL writes is read as PIL reads it."""

import random

from PIL import Image, ImageChops
from reel_test import ReelTest, main


def noise(mode, size, levels=256):
    draw = random.Random(1)
    count = size[0] * size[1] * Image.getmodebands(mode)
    image = Image.frombytes(mode, size, bytes(draw.randrange(levels) for _ in range(count)))
    if mode == "P":
        image.putpalette(draw.randbytes(3 * levels))
    return image


class Decoders(ReelTest):
    def draw(self, name):
        self.write("game/scene/a.txt", f"changeBg:{name} -duration=0;\n:wait;")
        self.reel("render", "game/scene/a.txt", "--at", 5000, "--scale", 0.25, "-o", f"{name}.png")
        return Image.open(self.folder / f"{name}.png").convert("RGB")

    def test_each_kind_draws_as_its_plain_copy(self):
        large, small = (320, 180), (16, 9)
        cases = {
            "full-table.gif": (noise("P", large), {"interlace": False}),
            "interlaced.gif": (noise("P", (320, 181), 16), {"interlace": True}),
            "two-colours.gif": (noise("P", large, 2), {}),
            "flat.gif": (Image.new("RGB", large, "#c84"), {}),
            "transparent.gif": (noise("P", small, 5), {"transparency": 3}),
            "palette.png": (noise("P", small, 4), {"transparency": 1, "bits": 2}),
            "grey.png": (noise("L", small), {}),
            "grey-alpha.png": (noise("LA", small), {}),
            "keyed.png": (noise("RGB", small, 2).point(lambda level: level * 200), {"transparency": (0, 200, 0)}),
            "one-bit.png": (noise("L", small).convert("1"), {}),
        }
        folder = self.folder / "game/background"
        folder.mkdir(parents=True)
        for name, (image, options) in cases.items():
            with self.subTest(name):
                image.save(folder / name, **options)
                Image.open(folder / name).convert("RGBA").save(folder / f"{name}.webp", lossless=True)
                drawn = self.draw(name)
                self.assertIsNotNone(drawn.getbbox())
                self.assertIsNone(ImageChops.difference(drawn, self.draw(f"{name}.webp")).getbbox())


if __name__ == "__main__":
    main()
