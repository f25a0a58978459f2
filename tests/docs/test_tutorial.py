"""The tutorial's commands and its C program, against an installed reel. Its page and its Godot script are tested by
tests/web/tutorial.test.mjs and tests/godot/run.py."""

import os
import subprocess
import sys
import time

from PIL import Image
from reel_test import BUILD, SOURCE, ReelTest, main


class Tutorial(ReelTest):
    def test_a_reader_ends_up_with_a_character_that_walks(self):
        prefix, work = self.folder / "prefix", self.folder / "work"
        subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
        lib = next(prefix.rglob("libreel.a")).parent
        environment = {**os.environ, "PATH": f"{prefix}/bin:{os.environ['PATH']}", "SDL_VIDEODRIVER": "dummy",
                       "PKG_CONFIG_PATH": str(lib / "pkgconfig"), "LD_LIBRARY_PATH": str(lib)}
        done = subprocess.run([sys.executable, SOURCE / "tools/tutorial.py", work, "In C"], env=environment,
                              capture_output=True, encoding="utf-8")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn('"name":"footfall"', done.stdout)
        self.assertIn('"state":"idle","role":"current"', done.stdout)
        with Image.open(work / "fade.webp") as fade:
            self.assertGreater(fade.n_frames, 60)

        with subprocess.Popen(["stdbuf", "-oL", "./walk"], cwd=work, env=environment, stdout=subprocess.PIPE) as game:
            deadline = time.monotonic() + 60
            heard = next((line for line in game.stdout if line == b"footfall\n" or time.monotonic() > deadline), None)
            game.terminate()  # SDL turns this into a request to quit.
            self.assertEqual((heard, game.wait(60)), (b"footfall\n", 0))


main()
