"""reel render --renderer gl."""

import os

import numpy
from PIL import Image
from reel_test import SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"


class RenderWithGl(ReelTest):
    def test_it_draws_what_the_cpu_draws(self):
        options = ["--animation", "hit", "--sheet", "--fps", 8, "--background", "#66707a"]
        self.reel("render", HERO, *options, "-o", "cpu.png")
        try:
            self.reel("render", HERO, *options, "--renderer", "gl", "-o", "gl.png")
        except AssertionError as failure:
            if "there is no OpenGL" not in str(failure):
                raise
            self.skipTest("there is no OpenGL")
        cpu, gl = (numpy.asarray(Image.open(self.folder / name), dtype=int) for name in ("cpu.png", "gl.png"))
        self.assertGreater(cpu.std(), 20)
        self.assertLessEqual(abs(cpu - gl).max(), 6)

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
