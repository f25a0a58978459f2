#!/usr/bin/python3
"""Tests the Godot extension in the real engine. `make godot-test` runs it; arguments are unittest's.

REEL_GODOT_ONLY picks the GDScript tests and corpus cases whose names have that text. Pictures are left in
BUILD/godot/pictures.
"""

import csv
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from reel_test import BUILD, REEL, SHARED, SOURCE  # noqa: E402

ADDON = Path(os.environ.get("REEL_GODOT_ADDON", BUILD / "godot/addons/reel"))
PICTURES = BUILD / "godot/pictures"
HERO, SAMPLER = SOURCE / "samples/hero.swf", SOURCE / "tests/fixtures/sampler.swf"
SCRIPTS = SOURCE / "tests/godot/project"
ONLY = os.environ.get("REEL_GODOT_ONLY", "")
RENDERERS = {
    "compatibility": ["--rendering-method", "gl_compatibility", "--rendering-driver", "opengl3"],
    "forward_plus": ["--rendering-method", "forward_plus", "--rendering-driver", "vulkan"],
}
EFFECTS = {"blur": 2, "brightness": 1.2, "saturation": 0.5, "bloom": 0.5, "bevel": 1, "bevelThickness": 3, "rgbFilm": 1}
GODOT = ""
SCRATCH = tempfile.TemporaryDirectory(prefix="reel-godot-")


def reel(*arguments):
    done = subprocess.run([REEL, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def godot(project, *arguments, renderer=None, finds_reel=True):
    """Runs Godot in `project`, with a display if there is a renderer. Gives its status and its log."""
    command = [GODOT, *(RENDERERS[renderer] if renderer else ["--headless"]), "--audio-driver", "Dummy"]
    if renderer:
        command = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24", *command]
    folders = [folder for folder in os.environ["PATH"].split(":") if not Path(folder, "reel").exists()]
    environment = {
        **os.environ,
        "PATH": ":".join([str(Path(REEL).parent)] * finds_reel + folders),
        "GODOT_HOME": SCRATCH.name + "/home",
        "REEL_GODOT_PICTURES": str(PICTURES / (renderer or "")),
    }
    Path(environment["REEL_GODOT_PICTURES"]).mkdir(parents=True, exist_ok=True)
    done = subprocess.run(
        ["timeout", "600", *command, *map(str, arguments)],
        cwd=project,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    return done.returncode, re.sub(r"\x1b\[[0-9;]*m", "", done.stdout)


def errors_in(log):
    return re.findall(r"^(?:SCRIPT |SHADER )?ERROR: .*|^.*leaked.*|^.*crashed.*", log, re.MULTILINE)


def new_project(template):
    """A copy of a project, with the add-on as the editor would have noted it."""
    project = Path(tempfile.mkdtemp(dir=SCRATCH.name)) / "a project"
    shutil.copytree(template, project, ignore=shutil.ignore_patterns(".godot", "addons"))
    shutil.copytree(ADDON, project / "addons/reel")
    (project / ".godot").mkdir()
    (project / ".godot/extension_list.cfg").write_text("res://addons/reel/reel.gdextension\n")
    return project


def tag(code, contents=b""):
    return struct.pack("<HI", code << 6 | 63, len(contents)) + contents


def swf_of(frame_count, tags):
    """A SWF of 24 frames a second, with an empty shape on its stage."""
    empty_shape = tag(2, b"\x02\x00" + bytes(5)) + tag(26, b"\x02\x01\x00\x02\x00")
    body = b"\x00\x00\x18" + struct.pack("<H", frame_count) + empty_shape + tags + tag(0)
    return b"FWS\x08" + struct.pack("<I", len(body) + 8) + body


def beeper_swf():
    """Starts a second of sound, to be played twice, on its first frame, and stops it on its sixth."""
    sound = tag(14, struct.pack("<HBI", 1, 0x34, 11025) + bytes([100, 156] * 5512) + b"\x80")
    start_twice, stop = tag(15, b"\x01\x00\x04\x02\x00"), tag(15, b"\x01\x00\x20")
    return swf_of(10, sound + start_twice + tag(1) * 5 + stop + tag(1) * 5)


def singer_swf():
    """Streams a second of sound under the label "sing". The label "rest" is silent."""
    head, block = tag(45, struct.pack("<BBH", 0x04, 0x34, 460)), tag(19, bytes([100, 156] * 230))
    return swf_of(30, head + tag(43, b"sing\0") + (block + tag(1)) * 24 + tag(43, b"rest\0") + tag(1) * 6)


class GodotTest(unittest.TestCase):
    def run_cleanly(self, project, *arguments, **options):
        status, log = godot(project, *arguments, **options)
        self.assertEqual((status, errors_in(log)), (0, []), log[-6000:])
        return log

    def require(self, renderer):
        if renderer == "forward_plus":
            _, log = godot(new_project(SCRIPTS), "--script", "suite.gd", renderer=renderer)
            if "Forward+" not in log:
                self.skipTest("no Vulkan driver runs here")


class Scripts(GodotTest):
    @classmethod
    def setUpClass(cls):
        project = cls.project = new_project(SCRIPTS)
        swfs = dict(hero=HERO.read_bytes(), sampler=SAMPLER.read_bytes(), beeper=beeper_swf(), singer=singer_swf())
        for name, swf in swfs.items():
            (project / f"{name}.swf").write_bytes(swf)
            reel("convert", project / f"{name}.swf", "-o", project / name, "--binary")
        reel("convert", HERO, "-o", project / "forms/json")
        reel("convert", HERO, "-o", project / "forms/webp", "--binary", "--webp")
        for name, file, size in [("cut", "animation.reel", 300), ("bad_page", "atlas-0.png", 300)]:
            shutil.copytree(project / "hero", project / "forms" / name)
            os.truncate(project / "forms" / name / file, size)
        shutil.copytree(project / "hero", project / "forms/no_page", ignore=shutil.ignore_patterns("*.png"))
        # The fox in Difference, which no graphics card can blend without a copy of the backdrop.
        shutil.copytree(project / "forms/json", project / "difference")
        document = json.loads((project / "difference/animation.json").read_text())
        for timeline in document["animations"]["idle"]["time_lines"].values():
            for key in timeline["frames"]:
                key["blend_mode"] = "Difference"
        (project / "difference/animation.json").write_text(json.dumps(document))
        cls.draw_expected(project)

    @staticmethod
    def draw_expected(project):
        def draw(name, *options, bundle="hero", view="-200,-290,400,320", backdrop=("--background", "66707a")):
            reel("render", project / bundle, f"--view={view}", *backdrop, *options, "-o", folder / f"{name}.png")

        def act(name, time, *calls):
            lines = [*calls, {"op": "update", "dt": 1000}]
            (folder / f"{name}.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
            draw(name, "--actions", folder / f"{name}.jsonl", "--at", time)

        def set_to(channels):
            return {"version": 2, "relative": False, "keyframes": [{"time": 10, **channels}]}

        folder = project / "expected"
        folder.mkdir()
        draw("idle", "--frame", 0)
        draw("difference", "--frame", 0, bundle="difference")
        draw("walk", "-a", "walk", "--frame", 5)
        draw("small", "-a", "walk", "--frame", 5, "--scale", 0.5, view="-400,-580,800,640")
        draw("smooth", "-a", "walk", "--at", 230, "--smooth", "--skin", "crown")
        sampler = ["--root", "keep", "--frame", 1, "--scale", 2]
        draw("sampler", *sampler, bundle="sampler", view="0,0,200,160")
        draw("sampler_alone", *sampler, bundle="sampler", view="0,0,200,160", backdrop=())
        for number, mode in [(1, "pose"), (2, "dissolve")]:
            fade = {"op": "cross_fade", "state": "hit", "duration": 400, "mode": mode}
            act(f"fade{number}", 200, {"op": "play", "state": "walk"}, fade)
        act("half", 20, {"op": "animate", "keyframes": set_to({"alpha": 0.5})})
        act("effects", 20, {"op": "animate", "keyframes": set_to(EFFECTS)})
        (project / "effects.json").write_text(json.dumps(set_to(EFFECTS)))

    def run_suite(self, script, renderer=None):
        status, log = godot(self.project, "--fixed-fps", 60, "--script", script, renderer=renderer)
        failures = re.findall(r"^FAIL .*|^.*leaked.*|^.*crashed.*|^SCRIPT ERROR.*\n.*", log, re.MULTILINE)
        if failures:
            self.fail("\n" + "\n".join(failures))
        self.assertEqual(status, 0, log[-6000:])
        self.assertRegex(log, r"RESULT \d+ checks, 0 failed" if ONLY else r"RESULT [1-9]\d+ checks, 0 failed")

    def test_behaviour(self):
        self.run_suite("behaviour.gd")

    def test_tutorial(self):
        project = new_project(SCRIPTS)
        environment = {**os.environ, "PATH": f"{Path(REEL).parent}:{os.environ['PATH']}"}
        command = [SOURCE / "tools/tutorial.py", project, "In Godot"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if "built without the studio" in done.stderr:
            self.skipTest("the tutorial needs a reel that was built with the studio")
        self.assertEqual(done.returncode, 0, done.stderr)
        log = self.run_cleanly(project, "--fixed-fps", 60, "--script", "tutorial.gd")
        self.assertRegex(log, r"(?s)\nfootfall\n.*BEFORE walk\n.*AFTER idle\n")

    def test_pictures(self):
        self.run_suite("pictures.gd", "compatibility")

    def test_pictures_in_forward_plus(self):
        self.require("forward_plus")
        self.run_suite("pictures.gd", "forward_plus")


@unittest.skipUnless((SHARED / "corpus/cases.tsv").exists(), "there is no ../shared/corpus")
class Corpus(GodotTest):
    """Godot has to pass each case that the CPU renderer passes."""

    @classmethod
    def setUpClass(cls):
        cls.project = new_project(SCRIPTS)
        with open(SHARED / "corpus/cases.tsv", encoding="utf-8", newline="") as table:
            cls.cases = [case for case in csv.DictReader(table, delimiter="\t") if re.search(ONLY, case["name"])]
        bundles = {}
        for case in cls.cases:
            case["bundle"] = bundles.setdefault((case["file"], case["scripts"]), f"bundle{len(bundles)}")

        def convert(file, scripts):
            options = ["--whole-movie", "--binary", "--prune", "-j", 1, *["--no-scripts"] * (scripts == "off")]
            reel("convert", SHARED / "corpus" / file, "-o", cls.project / bundles[file, scripts], *options)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda key: convert(*key), bundles))

    def draw(self, renderer):
        sys.dont_write_bytecode = True
        sys.path.insert(0, str(SHARED / "corpus"))
        import compare

        def passes(case, picture):
            reference = compare.load(SHARED / "corpus" / case["reference"], case["background"])
            return compare.score(compare.load(picture, case["background"]), reference, case["background"]).passed

        def verdict(case):
            if passes(case, folder / f"{case['name']}.png"):
                return "passed"
            on_cpu, _ = compare.check(REEL, case, SHARED / "corpus", Path(SCRATCH.name))
            return "failed" if on_cpu else "fail on the CPU too"

        folder = PICTURES / renderer / "corpus"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        jobs = [
            {
                "bundle": f"res://{case['bundle']}/animation.reel",
                "frame": int(case["frame"]),
                "view": [float(number) for number in case["view"].split(",")],
                "background": case["background"],
                "picture": str(folder / f"{case['name']}.png"),
            }
            for case in self.cases
        ]
        (self.project / "jobs.json").write_text(json.dumps(jobs))
        self.run_cleanly(self.project, "--script", "corpus.gd", renderer=renderer)
        names = {"passed": [], "fail on the CPU too": [], "failed": []}
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for case, result in zip(self.cases, pool.map(verdict, self.cases)):
                names[result].append(case["name"])
        print(f"{len(names['passed'])} of {len(jobs)} pass; {names['fail on the CPU too']} fail on the CPU too")
        self.assertEqual(names["failed"], [])

    def test_compatibility(self):
        self.draw("compatibility")

    def test_forward_plus(self):
        self.require("forward_plus")
        self.draw("forward_plus")


class Editor(GodotTest):
    """These start from the demo, as a user gets it: Godot has never opened it."""

    def setUp(self):
        self.project = new_project(SOURCE / "godot/demo")
        shutil.rmtree(self.project / ".godot")
        shutil.copy(HERO, self.project)

    def forget_scene(self):
        (self.project / "main.tscn").unlink()
        (self.project / "project.godot").write_text("config_version=5\n")

    def inspect(self, path):
        log = self.run_cleanly(self.project, "--script", SCRIPTS / "inspect.gd", "--", path)
        return json.loads(re.search("^MOVIE (.*)", log, re.MULTILINE)[1])

    def test_import(self):
        odd_name = "英雄 $HOME `x` 'a'.SWF"
        shutil.copy(SAMPLER, self.project / odd_name)
        self.run_cleanly(self.project, "--import")
        self.assertEqual(self.inspect("res://hero.swf")["animations"][:3], ["idle", "walk", "hit"])
        before = self.inspect("res://" + odd_name)

        shutil.copy(SAMPLER, self.project / "hero.swf")
        settings = self.project / (odd_name + ".import")
        changed = settings.read_text().replace("scale=1.0", "scale=2.0").replace("bake=false", "bake=true")
        settings.write_text(changed.replace('anchor=""', 'anchor="10,20"'))
        self.forget_scene()
        self.run_cleanly(self.project, "--import")
        self.assertEqual(self.inspect("res://hero.swf"), before)
        after = self.inspect("res://" + odd_name)
        self.assertGreater(after["bytes"], 1.5 * before["bytes"])
        self.assertEqual(after["origin"], [before["origin"][0] - 10, before["origin"][1] - 20])

    def test_import_failures_say_why(self):
        self.forget_scene()
        _, log = godot(self.project, "--import", finds_reel=False)
        self.assertRegex(errors_in(log)[0], "res://hero.swf: .* needs the reel program.*make install.*PATH")
        (self.project / "hero.swf").write_text("This is no SWF.")
        (self.project / "hero.swf.import").unlink()  # Godot does not retry a failed import by itself.
        status, log = godot(self.project, "--import")
        self.assertEqual(status, 0)
        self.assertRegex(errors_in(log)[0], "res://hero.swf: .*not a SWF")
        self.assertEqual([line for line in errors_in(log)[1:] if "Error importing" not in line], [])

    def test_demo_from_a_pack(self):
        reel("convert", SAMPLER, "-o", self.project / "sampler", "--binary")
        game = self.project.parent / "game"
        shutil.copytree(ADDON / "bin", game / "addons/reel/bin")
        self.run_cleanly(self.project, "--import")
        self.run_cleanly(self.project, "--export-pack", "Linux", game / "demo.pck")
        shutil.rmtree(self.project)
        arguments = ["--main-pack", "demo.pck", "--fixed-fps", 60, "--script", SCRIPTS / "demo.gd"]
        log = self.run_cleanly(game, *arguments, renderer="compatibility", finds_reel=False)
        self.assertRegex(log, r"RESULT [1-9]\d* checks, 0 failed")

    def test_preview_and_help(self):
        self.run_cleanly(self.project, "--import")
        shutil.copytree(SCRIPTS / "probe", self.project / "addons/probe")
        with open(self.project / "project.godot", "a", encoding="utf-8") as settings:
            settings.write('[editor_plugins]\nenabled=PackedStringArray("res://addons/probe/plugin.cfg")\n')
        log = self.run_cleanly(self.project, "--editor", "main.tscn", renderer="compatibility")
        report = json.loads(re.search("^PROBE (.*)", log, re.MULTILINE)[1])
        self.assertEqual(report, {"preview_moves": True, "reimport_shows": True, "has_help": True})


def main():
    global GODOT
    found = subprocess.run([SOURCE / "tools/get-godot.sh"], stdout=subprocess.PIPE, text=True, check=False)
    if found.returncode:
        print("skipped: the Godot tests, as Godot 4 cannot be had here")
        return 0
    GODOT = found.stdout.strip()
    result = unittest.main(verbosity=2, exit=False).result
    failed, skipped = len(result.failures) + len(result.errors), len(result.skipped)
    print(f"godot: {max(result.testsRun - failed - skipped, 0)} passed, {failed} failed, {skipped} skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
