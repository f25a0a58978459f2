"""reel render --renderer gl."""

import json
import os
import shutil

import numpy
from PIL import Image
from reel_test import SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"


class RenderWithGl(ReelTest):
    def difference(self, *words):
        """Of each pixel, in the channel where the two renderers are furthest apart."""
        words = ["render", *words, "--background", "#66707a"]
        self.reel(*words, "-o", "cpu.png")
        try:
            self.reel(*words, "--renderer", "gl", "-o", "gl.png")
        except AssertionError as failure:
            if "there is no OpenGL" not in str(failure):
                raise
            self.skipTest("there is no OpenGL")
        cpu, gl = (numpy.asarray(Image.open(self.folder / name), dtype=int) for name in ("cpu.png", "gl.png"))
        self.assertGreater(cpu[..., 0].std(), 10)
        return abs(cpu - gl).max(axis=2)

    def check_dissolve(self, movie, first, second):
        actions = [
            {"op": "play", "state": first},
            {"op": "update", "dt": 100},
            {"op": "cross_fade", "state": second, "duration": 400, "mode": "dissolve"},
            {"op": "update", "dt": 300},
        ]
        self.write("fade.jsonl", "\n".join(map(json.dumps, actions)))
        self.assertLessEqual(self.difference(movie, "--actions", "fade.jsonl", "--sheet", "--fps", 10).max(), 6)

    def test_it_draws_what_the_cpu_draws(self):
        self.assertLessEqual(self.difference(HERO, "--animation", "hit", "--sheet", "--fps", 8).max(), 6)

    def test_padding_brings_mipmaps(self):
        """A mipmap is a little softer than the exact mean, and at these sizes most pixels are on an edge."""
        self.reel("convert", HERO, "-o", "padded", "--padding", 8)
        for scale in 0.3, 0.12, 0.06:
            difference = self.difference("padded", "-a", "walk", "--frame", 0, "--scale", scale)
            self.assertGreater(difference.max(), 6, "the mipmaps are not used")
            self.assertLess(difference.max(), 40)
            self.assertLess(difference.mean(), 5)
        self.assertLessEqual(self.difference("padded", "-a", "walk", "--frame", 0).max(), 6)

    def test_a_dissolve(self):
        self.check_dissolve(HERO, "walk", "hit")

    def test_a_dissolve_with_blends_and_filters(self):
        spirit = self.shared("corpus/swf/spirit2159src.swf")
        self.check_dissolve(spirit, *list(json.loads(self.reel("info", spirit, "--json").stdout)["animations"])[:2])

    def test_a_scene_with_effects(self):
        shutil.copytree(SOURCE / "samples/game", self.folder / "game")
        self.write(
            "game/scene/effects.txt",
            'changeBg:meadow.webp -duration=0 -transform={"blur":12,"saturation":0.4,"oldFilm":1} -next;\n'
            'changeFigure:hero.swf -duration=800 -transform={"bloom":0.6,"bevel":1,"bevelThickness":20} -next;\n'
            'setTransform:{"shockwaveFilter":1,"rgbFilm":1} -target=stage-main -duration=800;\n'
        )
        difference = self.difference("game/scene/effects.txt", "--at", 500, "--scale", 0.2)
        self.assertLessEqual((difference > 8).mean(), 0.01)

    def test_without_gl_it_says_so(self):
        environment = {**os.environ, "REEL_EGL_LIBRARY": "libreel-no-such-egl.so"}
        done = self.reel("render", HERO, "--frame", 0, "--renderer", "gl", "-o", "out.png", status=1, env=environment)
        self.assertRegex(done.stderr, r"there is no OpenGL to draw with: libreel-no-such-egl\.so.*use the CPU renderer")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_an_unknown_renderer_is_a_usage_error(self):
        done = self.reel("render", HERO, "--frame", 0, "--renderer", "metal", "-o", "out.png", status=2)
        self.assertIn("--renderer", done.stderr)


if __name__ == "__main__":
    main()
