"""Real SWFs: against Ruffle's pictures, and from a bundle against from the SWF."""

import json
import re
import subprocess
import sys

from PIL import Image, ImageChops, ImageStat
from reel_test import BUILD, REEL, ReelTest, main

# Pictures in which Ruffle's tessellator is at fault, each with the largest share of wrong pixels that this explains.
RUFFLE_FAULTS = {
    # Shape 389 is a hexagon with one line, which turns back on edges of 1 and 2 twips. Ruffle's triangles overlap
    # at just those corners, and are darker there when the shape is faded. test_strokes.c has such a line.
    "plain-435-20": 3.0,
    # Ruffle draws a triangle in the notch of shape 313 at (2233, 698), (1923, 835), (2119, 948), in twips: outside the
    # shape's fills by either winding rule. test_fills.c has such a notch.
    "leiyi90-73": 0.2,
}
# Files that are still blank on frame 5, each with a frame that is not.
LATE_STARTS = {"dofus-spell-1010.swf": 40, "gameswf-sound1.swf": 20}
CHARACTERS = ["spirit2159src", "wu_kong", "123620-idle"]


class Corpus(ReelTest):
    def test_pictures_are_as_ruffle_draws_them(self):
        command = [sys.executable, self.shared("corpus/compare.py"), REEL, "--out", BUILD / "tests/corpus"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        self.assertRegex(done.stdout, r"\n[1-9]\d* passed, \d+ failed\n$", done.stderr)
        for name, result in re.findall(r"^FAIL +(\S+) +(.*)$", done.stdout, re.MULTILINE):
            with self.subTest(name):
                self.assertIn(name, RUFFLE_FAULTS, result)
                self.assertRegex(result, "^wrong")
                self.assertLessEqual(float(result.split()[1].rstrip("%")), RUFFLE_FAULTS[name])

    def picture(self, source, *options, frame=5):
        self.reel("render", source, "--frame", frame, "--background", "#66707a", *options, "-o", "frame.png")
        with Image.open(self.folder / "frame.png") as image:
            return image.convert("RGB")

    def test_files_that_have_no_reference_are_drawn(self):
        corpus = self.shared("corpus")
        compared = {row.split("\t")[1] for row in (corpus / "cases.tsv").read_text(encoding="utf-8").splitlines()}
        for swf in sorted(corpus.rglob("*.swf")):
            if swf.relative_to(corpus).as_posix() not in compared:
                with self.subTest(swf.name):
                    picture = self.picture(swf, "--whole-movie", frame=LATE_STARTS.get(swf.name, 5))
                    darkest, lightest = picture.convert("L").getextrema()
                    self.assertLess(darkest, lightest)

    def test_a_bundle_fills_its_pages_and_draws_as_its_swf(self):
        for name in CHARACTERS:
            swf = self.shared(f"corpus/swf/{name}.swf")
            with self.subTest(name):
                self.reel("convert", swf, "-o", name)
                atlas = json.loads((self.folder / name / "atlas-0.json").read_text(encoding="utf-8"))
                places = {tuple(frame["frame"][key] for key in "xywh") for frame in atlas["frames"].values()}
                size = atlas["meta"]["size"]
                self.assertGreaterEqual(sum(w * h for _, _, w, h in places) / (size["w"] * size["h"]), 0.85)
                self.assertIsNone(ImageChops.difference(self.picture(name), self.picture(swf)).getbbox())

    def test_a_baked_character_looks_the_same(self):
        swf = self.shared("corpus/swf/spirit2159src.swf")
        self.assertRegex(self.reel("convert", swf, "-o", "baked", "--bake").stdout, r"baked +[1-9]\d* filters")
        view = "--view=-200,-200,400,400"
        difference = ImageChops.difference(self.picture("baked", view), self.picture(swf, view))
        self.assertLess(max(ImageStat.Stat(difference).mean), 1)


if __name__ == "__main__":
    main()
