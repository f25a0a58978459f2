"""The example programs, with SDL drawing off screen."""

import json
import os
import subprocess

import numpy as np
from PIL import Image
from reel_test import BUILD, SOURCE, ReelTest, main


class Examples(ReelTest):
    def setUp(self):
        super().setUp()
        self.reel("convert", SOURCE / "samples/hero.swf", "-o", "hero")

    def example(self, name, *arguments, **variables):
        if not (BUILD / "examples" / name).exists():
            self.skipTest("there is no SDL2")
        # Mesa keeps memory to the end, which LeakSanitizer would report.
        environment = {**os.environ, "SDL_VIDEODRIVER": "offscreen", "ASAN_OPTIONS": "detect_leaks=0", **variables}
        command = [BUILD / "examples" / name, "hero", *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=environment, stderr=subprocess.PIPE)

    def picture(self, name, mode="RGB"):
        with Image.open(self.folder / name) as image:
            return np.array(image.convert(mode), dtype=int)

    def game(self, keys):
        """Which pixels are not sky."""
        self.example("game", "--replay", keys, "game.bmp")
        picture = self.picture("game.bmp")
        return abs(picture - [204, 230, 255]).max(axis=2) > 8

    def test_minimal_draws_what_the_program_does(self):
        drawn = np.frombuffer(self.example("minimal").split(b"ENDHDR\n")[1], np.uint8).reshape(256, 256, 4)
        self.reel("render", "hero", "-a", "walk", "--at", "250", "--view=-150,-240,256,256", "-o", "want.png")
        self.assertGreater(drawn[..., 3].mean(), 20)
        self.assertLessEqual(abs(drawn - self.picture("want.png", "RGBA"))[drawn[..., 3] > 0].max(), 1)

    def test_keys_walk_and_hit_the_hero_and_call_the_crowd(self):
        still = self.game("...")
        self.assertAlmostEqual(np.nonzero(still)[1].mean(), 480, delta=25)
        self.assertAlmostEqual(np.nonzero(self.game(">" * 10))[1].mean(), 480 + 90, delta=25)
        self.assertGreater((self.game(".hh") != still).sum(), still.sum() / 5)
        self.assertAlmostEqual(self.game("c").mean(), 0.5, delta=0.2, msg="a crowd, with sky between its members")

    def test_a_hit_stops_and_shakes_the_hero_and_can_be_rewound(self):
        walked = self.game(">>>")
        np.testing.assert_array_equal(self.game(">>>h..rrr"), walked)
        steel = (self.picture("game.bmp") == [150, 162, 180]).all(axis=2)
        self.assertGreater(steel.sum(), 100, "the sword is in the picture")
        struck, stopped = self.game(".h"), self.game(".h.")
        shift = round(np.nonzero(stopped)[1].mean() - np.nonzero(struck)[1].mean())
        self.assertGreater(abs(shift), 3, "the shake runs on")
        self.assertLess((np.roll(struck, shift, axis=1) != stopped).sum(), struck.sum() / 20, "the body is frozen")

    def sdl_difference(self):
        """The mean difference from the CPU's picture, which the example centres to within a pixel or two."""
        self.example("sdl-geometry", "walk", "sdl.bmp")
        self.reel("render", "hero", "-a", "walk", "--frame", "0", "--background", "#66707a", "-o", "want.png")
        drawn, want = self.picture("sdl.bmp"), self.picture("want.png")
        height, width = want.shape[:2]
        top, left = (360 - height) // 2, (480 - width) // 2
        places = [(top + y, left + x) for y in range(-2, 3) for x in range(-2, 3)]
        return min(abs(drawn[y : y + height, x : x + width] - want).mean() for y, x in places)

    def test_sdl_geometry_shows_the_character(self):
        self.assertLess(self.sdl_difference(), 3)

    def test_sdl_geometry_shows_the_colour_of_a_group(self):
        bundle = json.loads((self.folder / "hero/animation.json").read_text(encoding="utf-8"))
        (line,) = bundle["animations"]["walk"]["time_lines"].values()
        for name, multiply, add in [
            ("a white flash", [0, 0, 0, 1], [1, 1, 1, 0]),
            ("a red tint", [0.5, 0.5, 0.5, 1], [0.5, 0, 0, 0]),
            ("brighter", [1.6, 1.6, 1.6, 1], [0, 0, 0, 0]),
            ("darker", [1, 1, 1, 1], [-0.3, -0.3, -0.3, 0]),
            ("a negative", [-1, -1, -1, 1], [1, 1, 1, 0]),
        ]:
            with self.subTest(name):
                line["frames"][0].update(blend_mode="Layer", color_transform={"mult_color": multiply, "add_color": add})
                self.write("hero/animation.json", json.dumps(bundle))
                self.assertLess(self.sdl_difference(), 3)

    def test_sdl_geometry_names_a_missing_page(self):
        (self.folder / "hero/atlas-0.png").unlink()
        with self.assertRaises(subprocess.CalledProcessError) as failure:
            self.example("sdl-geometry", "walk", "sdl.bmp")
        self.assertRegex(failure.exception.stderr.decode(), "cannot read hero/atlas-0.png")


main()
