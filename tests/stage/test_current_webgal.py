"""What current WebGAL reads in a scene: thirds, changeFigureDiff, soft fades, skins and the table of animations."""

import json
import shutil
import subprocess
import sys

import numpy
from PIL import Image
from reel_test import REEL, SOURCE, ReelTest, main

RED, BLUE = (200, 0, 0), (0, 0, 200)
SLIDE = '[{"position": {"x": 0}, "duration": 0}, {"position": {"x": 400}, "duration": 1000}]'


class CurrentWebgalTest(ReelTest):
    def setUp(self):
        super().setUp()
        for name, colour in (("a", RED), ("b", BLUE), ("c", (0, 200, 0))):
            Image.new("RGB", (10, 90), colour).save(self.write(f"game/figure/{name}.png", ""))

    def render(self, script, at=5000):
        scene = self.write("game/scene/a.txt", script)
        self.stderr = self.reel("render", scene, f"--at={at}", "--scale=0.15", "-o", "out.png").stderr
        with Image.open(self.folder / "out.png") as picture:
            return numpy.asarray(picture.convert("RGBA")).astype(int)

    def trace(self, script, times, *options):
        done = self.reel("trace", self.write("game/scene/a.txt", script), "--at", times, *options)
        self.stderr = done.stderr
        return [json.loads(line)["objects"] for line in done.stdout.splitlines()]

    def test_thirds_and_quarters(self):
        for side, share in (("left13", 1 / 3), ("right13", 2 / 3), ("left14", 1 / 4), ("right14", 3 / 4)):
            script = f"changeFigure:a.png -{side};"
            self.assertIn(f"fig-{side}", self.trace(script, "0")[0])
            columns = self.render(script)[100, :, 3].nonzero()[0]
            self.assertEqual((columns.mean() + 0.5, self.stderr), (384 * share, ""), side)

    def test_a_diff_blends_and_keeps_the_transform(self):
        script = 'changeFigure:a.png -id=h -transform={"position":{"x":400}};\nchangeFigureDiff:b.png -id=h;\n'
        script += "changeFigureDiff:c.png -id=h;"
        for at, colour in ((300, RED), (400, (100, 0, 100)), (550, BLUE), (700, (0, 100, 100)), (5000, (0, 200, 0))):
            numpy.testing.assert_allclose(self.render(script, at)[100, 192 + 60], (*colour, 255), atol=1)
        self.assertEqual(list(self.trace(script, "400")[0]), ["stage-main", "h"])
        stays = self.trace(script + "\nchangeFigure:c.png -id=h;", "5000")[0]
        self.assertEqual((stays["h"]["position"]["x"], self.stderr), (400, ""))

    def test_a_diff_with_nothing_to_replace_is_a_change(self):
        entered, left = self.trace("changeFigureDiff:a.png -left;\nchangeFigureDiff:none -left;", "299,5000")
        self.assertEqual((list(entered), list(left)), (["stage-main", "fig-left"], ["stage-main"]))
        self.trace("changeFigure:a.swf;\nchangeFigureDiff:b.png;", "0")
        self.assertIn("a.txt:2: changeFigureDiff is only for still pictures", self.stderr)

    def test_return_and_character_are_no_dialogue(self):
        objects = self.trace("return;\ncharacter:ann;\nchangeFigure:a.png;", "0", "--line-ms=1000")[0]
        self.assertIn("fig-center", objects)
        self.assertRegex(self.stderr, "return is not run.*\n.*character is not run")

    def test_a_file_that_the_table_omits_is_reported(self):
        for name in ("listed", "unlisted", "shake"):
            self.write(f"game/animation/{name}.json", SLIDE)
        script = "".join(f"setAnimation:{name} -target=stage-main;\n" for name in "listed blur unlisted shake".split())
        self.trace(script, "0")
        self.assertEqual(self.stderr, "")
        self.write("game/animation/animationTable.json", '["listed"]')
        self.trace(script, "0")
        self.assertRegex(self.stderr, r'^.*:3: animationTable.json does not list "unlisted".*\n.*:4: .*"shake".*\n$')

    def test_a_negative_z_index_does_nothing(self):
        entering = "changeFigure:a.png -id=a -next;\nchangeFigure:b.png -id=b -zIndex=-1;"
        staying = "changeFigure:b.png -id=b -zIndex=2;\nchangeFigure:a.png -id=a;\nchangeFigure:b.png -id=b -zIndex=-1;"
        for script in (entering, staying):
            self.assertEqual(tuple(self.render(script)[100, 192, :3]), BLUE)

    def test_soft_fades(self):
        script = "changeFigure:a.png -duration=0;\n"
        for name in ("universalSoftOff", "universalSoftIn"):
            script += f"setComplexAnimation:{name} -target=fig-center -duration=1000;\n"
        alphas = [objects["fig-center"]["alpha"] for objects in self.trace(script, "500,1000,1500,5000")]
        self.assertEqual((alphas, self.stderr), ([0.875, 0, 0.875, 1], ""))

    def test_a_skin_dresses_a_movie_until_the_next(self):
        shutil.copy(SOURCE / "samples/hero.swf", self.folder / "game/figure")
        plain = self.render("changeFigure:hero.swf;")
        crowned = self.render("changeFigure:hero.swf -skin=crown;")
        self.assertGreater((plain != crowned).mean(), 0.002)
        later = "changeFigure:hero.swf -skin=hat=crown;\nchangeFigure:hero.swf"
        numpy.testing.assert_array_equal(self.render(later + " -motion=idle -duration=0;", 300)[:60].any(2),
                                         self.render("changeFigure:hero.swf -skin=crown -duration=0;", 0)[:60].any(2))
        numpy.testing.assert_array_equal(self.render(later + " -skin=none;"), plain)
        self.render("changeFigure:hero.swf -skin=helmet;")
        self.assertRegex(self.stderr, "a.txt:1: .*helmet.*crown")

    def test_the_shared_vectors(self):
        """One of them expects setComplexAnimation to be stepped over. test_soft_fades has what WebGAL does."""
        cases = shutil.copytree(self.shared("conformance/stage"), self.folder / "cases", copy_function=shutil.copyfile)
        scene = cases / "error-unsupported/scene.txt"
        scene.write_text(scene.read_text().replace("setComplexAnimation:", "setFilter:"))
        for folder in (cases, *cases.rglob("*/")):
            folder.chmod(0o700)
        check = [sys.executable, self.shared("conformance/check_stage.py"), REEL, "--cases", cases]
        done = subprocess.run(check, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    main()
