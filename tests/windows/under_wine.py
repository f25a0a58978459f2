"""The Windows package under Wine, compared with this system's program. run.sh prepares Wine and runs this."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

from PIL import Image, ImageChops
from reel_test import BUILD, SHARED, SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
HELPER = Path(os.environ["REEL_WINDOWS_BUILD"]) / "tests/cross/helper.exe"


def setUpModule():
    global PACKAGE
    folder = tempfile.TemporaryDirectory(prefix="reel 工具-")
    unittest.addModuleCleanup(folder.cleanup)
    zipfile.ZipFile(max(BUILD.glob("packages/reel-*-windows-x86_64.zip"), key=os.path.getmtime)).extractall(folder.name)
    (PACKAGE,) = Path(folder.name).iterdir()


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class UnderWine(ReelTest):
    def wine(self, *arguments, status=0):
        done = subprocess.run(["wine", *map(str, arguments)], cwd=self.folder, stdin=subprocess.DEVNULL,
                              capture_output=True, timeout=120, check=False)
        text = (done.stdout + done.stderr).decode()
        self.assertEqual(done.returncode, status, f"{arguments}: {text}")
        return text

    def exe(self, *arguments, status=0):
        return self.wine(PACKAGE / "reel.exe", *arguments, status=status)

    def helper(self, action, subject, command, status=0):
        return self.wine(HELPER, action, subject, f'"{windows_path(PACKAGE)}\\reel.exe" {command}', status=status)

    def start(self, *arguments, stdout=subprocess.DEVNULL):
        process = subprocess.Popen(["wine", PACKAGE / "reel.exe", *map(str, arguments)], cwd=self.folder,
                                   stdin=subprocess.DEVNULL, stdout=stdout)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def heroes(self, *names):
        for name in names:
            self.write(name, HERO.read_bytes())

    def bundles(self, output="out"):
        root = self.folder / output
        return sorted(str(path.parent.relative_to(root)) for path in root.rglob("animation.json"))

    def contents(self, folder):
        root = self.folder / folder
        return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}

    def picture(self, bundle, *options):
        self.reel("render", bundle, "--frame", 3, *options, "-o", "picture.png")
        return Image.open(self.folder / "picture.png").convert("RGBA")

    def assert_alike(self, got, wanted):
        """The two systems have different versions of Cairo, whose edges differ a little."""
        self.assertEqual(got.size, wanted.size)
        self.assertGreater(len(wanted.getcolors(1 << 24)), 1)
        counts = ImageChops.difference(got.convert("RGB"), wanted.convert("RGB")).convert("L").histogram()
        self.assertLess(sum(level * count for level, count in enumerate(counts)) / sum(counts), 0.25)
        self.assertLess(sum(counts[32:]) / sum(counts), 0.001)

    def test_the_package_is_complete(self):
        index = (PACKAGE / "licences/README.txt").read_text()
        for dll in PACKAGE.glob("*.dll"):
            if not dll.name.startswith("reel"):
                package = re.search(rf"{re.escape(dll.name.lower())}.*: (\S+)", index)[1]
                self.assertTrue(any((PACKAGE / "licences" / package).iterdir()), dll)
        self.reel("convert", HERO, "-o", "hero")
        for libraries in [["libreel-image.dll.a", "libreel.dll.a"], ["reel-image.lib", "reel.lib"]]:
            program = PACKAGE / "minimal.exe"
            subprocess.run(["x86_64-w64-mingw32-gcc", SOURCE / "examples/minimal.c", "-I", PACKAGE / "include", "-o",
                            program, *(PACKAGE / "lib" / name for name in libraries)], check=True)
            picture = subprocess.check_output(["wine", program, "hero"], cwd=self.folder).replace(b"\r\n", b"\n")
            pixels = Image.frombytes("RGBA", (256, 256), picture.split(b"ENDHDR\n")[1])
            self.assertGreater(len(pixels.getcolors(1 << 16)), 100)

    def test_bundles_draw_as_this_systems_do(self):
        shipped = [SHARED / "corpus/swf" / name for name in ["spirit2159src.swf", "wu_kong.swf"]]
        for swf in [HERO, SOURCE / "tests/fixtures/sampler.swf", *filter(Path.exists, shipped)]:
            with self.subTest(swf.name):
                self.reel("convert", swf, "-o", "here")
                self.exe("convert", windows_path(swf), "-o", "there")
                wanted = self.picture("here", "--background", "789")
                self.assert_alike(self.picture("there", "--background", "789"), wanted)
                self.exe("render", "here", "--frame", 3, "--background", "789", "-o", "drawn.png")
                self.assert_alike(Image.open(self.folder / "drawn.png"), wanted)

    def test_every_command(self):
        self.exe("demo", "-o", "演示\\デモ")
        demo = self.folder / "演示/デモ"
        with Image.open(demo / "scene.gif") as scene:
            self.assertGreater(scene.n_frames, 10)
        self.assertIn('"bundle":[', (demo / "studio.html").read_text())
        self.write("演示/デモ/game/animation/跳.json", (demo / "game/animation/hop.json").read_bytes())
        for command in [["info", "hero", "--json"], ["list", "game"], ["normalize", "game/animation/跳.json"],
                        ["trace", "game/scene/demo.txt", "--at", "0,900"]]:
            with self.subTest(command[0]):
                command[1] = f"演示/デモ/{command[1]}"
                wanted = self.reel(*command)
                command[1] = command[1].replace("/", "\\")
                self.assertEqual(self.exe(*command), wanted.stdout + wanted.stderr)
        for name in ["a.webp", "a.apng", "帧\\%02d.png"]:
            self.exe("render", "演示\\デモ\\hero", "--animation", "hit", "-o", name)
            with Image.open(self.folder / name.replace("\\%02d", "/01")) as image:
                self.assertIsNotNone(image.getbbox())
        self.assertIn("a gallery of 3 files", self.exe("preview", "演示", "-o", "画廊\\all.html"))
        self.assertEqual(len(list(self.folder.glob("画廊/all.files/*.webp"))), 3)
        self.assertIn("no OpenGL", self.exe("render", HERO, "--renderer", "gl", "-o", "gl.gif", status=1))

    def test_webgal(self):
        shutil.copytree(SOURCE / "samples/game", self.folder / "游戏/game")
        self.write("游戏/index.html", '<head>\r\n<script type="module" src="./assets/index.js"></script>\r\n</head>')
        self.write("游戏/assets/index.js", "window.PIXIapp={addFigure(){},changeModelMotionByKey(){}}")
        self.write("游戏/game/animation/旧.json", '[{"alpha": 0, "duration": 0}, {"alpha": 1, "duration": 100}]')
        self.assertIn("旧", self.exe("webgal", "check", ".\\游戏\\game", status=1))
        before = self.contents("游戏")
        self.exe("webgal", "install", ".\\游戏")
        self.assertIn("reel", (self.folder / "游戏/index.html").read_text())
        self.assertGreater(len(self.contents("游戏")), len(before) + 2)
        self.exe("webgal", "uninstall", ".\\游戏")
        self.assertEqual(self.contents("游戏"), before)
        self.exe("webgal", "upgrade", ".\\游戏")
        self.assertTrue((self.folder / "游戏/game/animation/旧.json.v1").exists())

    def test_watch_and_its_workers_end_together(self):
        self.heroes("in/a.swf")
        watcher = self.start("convert", "in", "-o", "out", "--watch", stdout=subprocess.PIPE)
        self.assertIn(b"in/a.swf -> out/a", watcher.stdout.readline())
        self.heroes(*(f"more/{number}.swf" for number in range(100)))
        os.rename(self.folder / "more", self.folder / "in/more")
        self.assertIn(b"in/more/", next(line for line in watcher.stdout if b"->" in line))
        watcher.kill()
        watcher.communicate(timeout=60)  # The workers have the pipe too.
        self.assertLess(len(self.bundles()), 100)

    def test_a_batch_with_a_damaged_file(self):
        self.heroes("素材 库/主角.swf", "素材 库/敵/ボス.swf")
        self.write("素材 库/坏.swf", HERO.read_bytes()[:12])
        report = json.loads(self.exe("convert", "素材 库\\", "-o", "out", "--json", status=1))
        self.assertEqual([row["input"] for row in report["failures"]], ["素材 库/坏.swf"])
        self.assertEqual(self.bundles(), ["主角", "敵/ボス"])
        self.assertIn("0 converted, 2 up to date, 1 failed", self.exe("convert", "素材 库", "-o", "out", status=1))
        odd = 'a "b" \\"c\\'
        self.assertIn("a \"b\" \\\"c\\", self.exe("convert", "素材 库", "-o", "out", "--symbol", odd, status=1))

    def test_dropped_files_are_converted_beside_themselves(self):
        self.heroes("a/狐狸.swf", "b/two.SWF", "c/d/three.swf")
        self.exe(*(windows_path(self.folder / name) for name in ["a/狐狸.swf", "b/two.SWF", "c"]))
        self.assertEqual(self.bundles("."), ["a/狐狸", "b/two", "c/d/three"])

    def test_wildcards_and_drives(self):
        self.heroes("x/a1.swf", "y/A2.SWF", "y/b.swf", "y/a3.swfx", "y/._a4.swf")
        self.exe("convert", "?\\a*.swf", "-o", windows_path(self.folder / "out"))
        self.exe("convert", "Z:y\\b.swf", "\\\\?\\" + windows_path(self.folder / "x/a1.swf"), "-o", "Z:out")
        self.assertEqual(self.bundles(), ["A2", "a1", "b"])
        self.assertIn("*.none: cannot read", self.exe("convert", "*.none", status=1))
        self.assertIn("cannot make the folder", self.exe("convert", HERO, "-o", "Q:\\a\\b", status=1))

    def test_a_network_share(self):
        share = Path(os.environ["WINEPREFIX"]) / "dosdevices/unc/server/share"
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(self.folder)
        self.addCleanup(share.unlink)
        self.heroes("in/a.swf")
        self.exe("convert", "\\\\server\\share\\in", "-o", "\\\\server\\share\\out\\deep")
        self.assertEqual(self.bundles(), ["deep/a"])

    def test_long_paths(self):
        deep = "/".join(["长路径" + "x" * 60] * 6)
        self.heroes(f"in/{deep}/a.swf")
        for _ in range(2):
            self.exe("convert", "in", "-o", "out", "--force")
            self.exe("render", f"out/{deep}/a", "--frame", 0, "-o", f"pictures/{deep}/a.png")
        self.assertEqual(self.bundles(), [f"{deep}/a"])

    def test_names_that_windows_reserves_or_confuses(self):
        self.heroes("in/CON.swf", "in/aux/nul.x.swf", "in/dot..swf", "in/space .swf", "a/Été.swf", "b/éTÉ.swf")
        self.exe("convert", "in", "a/Été.swf", "b/éTÉ.swf", "-o", "out")
        self.assertEqual(self.bundles(), ["in/CON_", "in/aux_/nul_.x", "in/dot._", "in/space _", "Été", "éTÉ-2"])
        for command in ["convert a/Été.swf -o CON", "convert a/Été.swf -o x.\\y", "render a/Été.swf -o prn.gif"]:
            self.assertIn("Windows allows no name like", self.exe(*command.split(), status=1))
        self.assertIn("it is an input",
                      self.exe("render", "out/Été", "--frame", 0, "-o", "OUT\\ÉTÉ\\ATLAS-0.PNG", status=1))
        self.assertEqual(sorted(os.listdir(self.folder)), ["a", "b", "in", "out"])

    def test_a_file_that_an_editor_holds_open(self):
        self.heroes("a.swf")
        self.exe("convert", "a.swf", "-o", "out")
        self.exe("render", "out", "--frame", 0, "-o", "a.png")
        before = self.contents(".")
        for file, command in [("out\\atlas-0.png", "convert a.swf --scale 2 -o out"),
                              ("a.png", "render out --frame 5 -o a.png")]:
            self.assertRegex(self.helper("hold", file, command, status=1), r"\.png: .*another program has it open")
            self.assertEqual(self.contents("."), before)
        self.helper("hold", "a.swf", "convert a.swf --scale 2 -o out")

    def test_a_kill_in_mid_write_leaves_a_whole_bundle(self):
        def convert(scale):
            return ["convert", HERO, "--images", "--scale", scale, "-o", "out/hero"]

        pictures = {}
        for scale in [2, 1]:
            self.exe(*convert(scale))
            pictures[scale] = self.picture("out/hero")
        self.assertNotEqual(pictures[1], pictures[2])
        self.write("out/hero/notes.txt", "mine")
        whole = self.contents("out")
        for stage, scale in [(".reel-staging", 1), (".reel-pending", 2)]:
            left = self.folder / "out/hero" / stage
            for _ in range(20):  # On a busy machine the moment can be missed.
                process = self.start(*convert(2))
                while not left.exists() and process.poll() is None:
                    time.sleep(0.0002)
                process.kill()
                process.wait()
                if left.exists():
                    break
                self.exe(*convert(1))
            self.assertTrue(left.exists())
            self.assertEqual(self.picture("out/hero"), pictures[scale])
            self.exe(*convert(1))
            self.assertEqual(self.contents("out"), whole)
            self.assertFalse(left.exists())

    def test_writers_of_one_folder_take_turns(self):
        writers = [self.start("convert", HERO, "--images", "--scale", scale, "-o", "out") for scale in [1, 2, 1, 2]]
        self.assertEqual([writer.wait() for writer in writers], [0] * 4)
        for scale in [1, 2]:
            self.exe("convert", HERO, "--images", "--scale", scale, "-o", scale)
        self.assertIn(self.contents("out"), [self.contents("1"), self.contents("2")])

    def screen(self):
        return (self.folder / "screen.txt").read_text("utf-16-le").replace(" ", "")

    def test_a_console_in_any_code_page(self):
        self.heroes("狐狸きつね.swf")
        for page in [437, 932, 936]:
            self.helper("console", page, "convert 狐狸きつね.swf")
            self.assertRegex(self.screen(), f"^狐狸きつね.swf->output/狐狸きつね.*codepage{page}$")
        self.helper("console", 936, "info 没有.swf", status=1)
        self.assertIn("error:没有.swf", self.screen())

    def test_ctrl_c_stops_a_batch(self):
        self.heroes(*(f"in/{number:03}.swf" for number in range(300)))
        self.helper("ctrl-c", "out\\003", "convert in -o out", status=130)
        self.assertRegex(self.screen(), r",0failed.*Interruptedwith\d+left.*codepage437$")
        self.assertEqual(self.bundles(), sorted(os.listdir(self.folder / "out")))
        self.assertNotIn(".", "".join(self.bundles()))


if __name__ == "__main__":
    main()
