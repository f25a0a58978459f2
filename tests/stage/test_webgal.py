"""reel webgal check, upgrade, install and uninstall, without a browser. tests/hosts runs the engine."""

import json
import shutil

from PIL import Image
from reel_test import BUILD, SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
SLIDE = '[{"position": {"x": 0}, "duration": 0}, {"position": {"x": 400}, "duration": 1000, "ease": "linear"}]'

# Each is one line of a scene, and the words of its mistake.
MISTAKES = [
    ("changeFigure:gone.png;", 'no picture "gone.png" in figure/'),
    ("changeBg:a.png;", 'no picture "a.png" in background/'),
    ("changeFigure:A.png;", "letter case"),
    ("miniAvatar:gone.png;", "no picture"),
    ("intro:Once -backgroundImage=gone.png;", 'no picture "gone.png" in background/'),
    ("changeFigure:a.png -eyesClose=gone.png;", "no picture"),
    ("setAnimation:slid -target=fig-center;", 'no animation "slid"'),
    ("changeFigure:a.png -exit=gone;", 'no animation "gone"'),
    ("setAnimation:unlisted -target=fig-center;", 'does not list "unlisted"'),
    ("setComplexAnimation:softOff -target=fig-center;", "neither"),
    ("changeFigure:hero.swf -motion=run;", "run"),
    ("changeFigure:hero.swf -skin=helmet;", "helmet"),
    ("changeFigure:model.json -motion=cry;", 'no motion "cry"'),
    ("changeFigure:a.png -nxet;", "did you mean -next"),
    ("changeFigure:{who}.png -duraton={ms};", "did you mean -duration"),
    ("Ann:Hello -notedn;", "did you mean -notend"),
    ("bgm:a.mp3 -volum=3;", "did you mean -volume"),
    ('setTransform:{"alpha":1,} -target=fig-center;', "comma"),
    ('changeFigure:a.png -transform={"position":{"x": -1}};', "space before a minus"),
    ('changeFigure:model.json -blink={"a"};', "not JSON"),
    ("setAnimation:slide -target=nobody;", 'no scene puts "nobody"'),
    ("setAnimation:slide;", "no -target"),
    ("changefigure:a.png;", "read as dialogue"),
]
FINE = """changeFigure:a.png -left13 -next;
changeFigure:hero.swf -motion=walk -skin=crown -fade=100;
changeFigure:model.json -motion=smile -expression=x -right14;
changeFigure:../figure/a.png?v=2;
changeFigure:https://example.invalid/a.png;
changeFigure:gone.png -clear;
changeBg:none;
choose:A:b.txt|B:c.txt;
jumpLabel:x -when=a>1;
callScene:z/later.txt -lift=2;
setAnimation:slide -target=guest;
setAnimation:{move} -target={who};
setTransform:{"position":{"x":{x}}} -target=stage-main -duration={ms};
wait:{ms};
bgm:a.mp3 -enter=3000 -volume=30;
Ann:Hello -v1.ogg -notend -figureId=guest;
pixiPerform:rain;
return;
"""


class GameTest(ReelTest):
    def setUp(self):
        super().setUp()
        self.write("site/game/animation/slide.json", SLIDE)
        self.table = self.write("site/game/animation/animationTable.json", '["slide"]')
        shutil.copy(HERO, self.write("site/game/figure/hero.swf", ""))

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in (self.folder / "site").rglob("*")}


class CheckTest(GameTest):
    def setUp(self):
        super().setUp()
        self.write("site/game/figure/a.png", "")
        self.write("site/game/figure/model.json", '{"model": "a.moc", "motions": {"smile": []}}')
        self.write("site/game/scene/z/later.txt", "changeFigure:a.png -id=guest;")

    def mistakes(self):
        found = json.loads(self.reel("webgal", "check", "site/game", "--json", status=1).stdout)
        return [(one["file"].removeprefix("site/game/"), one["line"], one["message"]) for one in found]

    def test_what_webgal_can_run_is_no_mistake(self):
        for text in (FINE.encode(), FINE.replace("\n", "\r\n").encode("utf-8-sig")):
            self.write("site/game/scene/start.txt", text)
            done = self.reel("webgal", "check", "site")
            self.assertEqual((done.stdout, done.stderr), ("0 mistakes in 2 scenes and 1 animation\n", ""))
        self.assertEqual(json.loads(self.reel("webgal", "check", "site", "--json").stdout), [])

    def test_each_mistake_is_listed_once_on_its_line(self):
        self.write("site/game/animation/unlisted.json", SLIDE)
        self.write("site/game/scene/start.txt", "\n".join(line for line, _ in MISTAKES))
        found = self.mistakes()
        self.assertEqual([one[:2] for one in found], [("scene/start.txt", n + 1) for n in range(len(MISTAKES))], found)
        for (_, _, message), (line, words) in zip(found, MISTAKES):
            self.assertIn(words, message, line)
        printed = self.reel("webgal", "check", "site", status=1).stdout
        self.assertIn('site/game/scene/start.txt:1: there is no picture "gone.png" in figure/ [unreadable]\n', printed)

    def test_animation_files_and_their_table(self):
        self.write("site/game/animation/broken.json", '[\n{"duration": 1},\n]')
        self.write("site/game/animation/typo.json", '[{"duration": 1, "pivot": {}},\n\n{"alhpa": 1}]')
        self.write("site/game/animation/unused.json", "[]")
        self.table.write_text('["slide", "broken", "typo",\n"gone"]')
        places = [("animationTable", 2), ("broken", 2), ("typo", 3), ("unused", 1)]
        self.assertEqual([one[:2] for one in self.mistakes()], [(f"animation/{n}.json", line) for n, line in places])
        for text, words in (("[slide]", "expected"), ("{}", "an array of names")):
            self.table.write_text(text)
            self.assertIn(words, self.mistakes()[0][2])
        self.table.unlink()
        self.assertIn("no such file", self.mistakes()[0][2])

    def test_a_built_in_needs_a_file_only_beside_an_engine(self):
        self.write("site/game/scene/start.txt", "setAnimation:shake -target=stage-main;")
        self.assertIn("1 of reel's built-in", self.reel("webgal", "check", "site").stderr)
        self.write("site/index.html", "")
        self.assertIn('no animation "shake"', self.mistakes()[0][2])

    def test_the_sample_game_is_clean(self):
        self.reel("webgal", "check", SOURCE / "samples/game")

    def test_misuse(self):
        for words in ([], ["frob", "site"], ["check"], ["check", "site", "--dry-run"]):
            self.assertIn("usage", self.reel("webgal", *words, status=2).stderr)
        self.assertIn("no such folder", self.reel("webgal", "check", "gone", status=1).stderr)
        self.assertIn("no WebGAL game", self.reel("webgal", "check", "site/game/figure", status=1).stderr)


class UpgradeTest(GameTest):
    def trace(self, name, first=""):
        scene = self.write("site/game/scene/a.txt", f"{first}\nsetAnimation:{name} -target=stage-main;")
        return self.reel("trace", scene, "--at", "0,50,120,300,700,5000").stdout

    def test_the_motion_stays_and_the_originals_are_kept(self):
        old = {
            "late": '[{"duration": 100, "alpha": 0, "mine": [1]}, {"duration": -1}, {"duration": 500, "blur": 4}]',
            "sub/object": '{"version": 1, "keyframes": [{"scale": {"x": 2}, "time": 9}, {"duration": 400.5}]}',
            "slide": SLIDE,
        }
        paths = {name: self.write(f"site/game/animation/{name}.json", text) for name, text in old.items()}
        self.write("site/game/animation/new.json", '{"keyframes": []}')
        traces = {name: self.trace(name) for name in old}
        before = self.files()
        self.assertIn("3 animations to upgrade", self.reel("webgal", "upgrade", "site", "--dry-run").stdout)
        self.assertEqual(self.files(), before)

        self.assertIn("4.6.6", self.reel("webgal", "upgrade", "site").stderr)
        after = self.files()
        self.assertEqual({path for path in before if before[path] != after[path]}, {*paths.values()})
        for name, path in paths.items():
            self.assertEqual((self.trace(name), json.loads(path.read_text())["version"]), (traces[name], 2), name)
            self.assertEqual(path.with_suffix(".json.v1").read_text(), old[name])
        self.assertEqual([frame["time"] for frame in json.loads(paths["slide"].read_text())["keyframes"]], [0, 1000])
        self.assertEqual(json.loads(paths["late"].read_text())["keyframes"][0]["mine"], [1])
        self.assertIn("0 animations upgraded", self.reel("webgal", "upgrade", "site").stdout)

    def test_relative_plays_the_same_from_anywhere(self):
        before = self.trace("slide")
        self.reel("webgal", "upgrade", "site/game", "--relative")
        self.assertEqual(self.trace("slide"), before)
        moved = self.trace("slide", 'setTransform:{"position":{"x":50}} -target=stage-main -duration=0;')
        self.assertEqual(json.loads(moved.splitlines()[-1])["objects"]["stage-main"]["position"]["x"], 450)

    def test_nothing_is_lost(self):
        earlier = self.write("site/game/animation/slide.json.v1", "an earlier original")
        broken = self.write("site/game/animation/broken.json", "[{")
        self.assertIn("broken.json:1", self.reel("webgal", "upgrade", "site", status=1).stderr)
        self.assertEqual((earlier.read_text(), broken.read_text()), ("an earlier original", "[{"))
        self.assertEqual(earlier.with_name("slide.json.v1.2").read_text(), SLIDE)


PAGE = b'\xef\xbb\xbf<!-- <script src="old.js"> -->\r\n\xff<script type="module" src="./assets/a.js"></script>\r\n'


class InstallTest(GameTest):
    def setUp(self):
        super().setUp()
        self.page = self.write("site/index.html", PAGE)
        self.engine = self.write("site/assets/a.js", "window.PIXIapp={addFigure(){},changeModelMotionByKey(){}}")

    def install(self, *words, **options):
        if not (BUILD / "web/dist/reel.webgal.js").exists():
            self.skipTest("the web player was not built")
        return self.reel("webgal", "install", "site", *words, **options)

    def test_it_updates_and_uninstall_puts_everything_back(self):
        other = shutil.copy(HERO, self.write("site/game/figure/小/B #1.SWF", ""))
        before = self.files()
        self.assertIn("now shows 2 SWF figures", self.install().stdout)
        self.assertRegex(self.page.read_bytes(), rb'\xff<script src="[^"]*reel.webgal.js"></script><script type')
        installed = self.files()
        self.assertEqual(self.install().stdout.count("up to date"), 2)
        self.assertEqual(self.files(), installed)
        other.unlink()
        self.install()
        self.assertEqual([path.name for path in (self.folder / "site/reel-figures/figure").iterdir()], ["hero.swf"])
        shutil.copy(HERO, other)
        self.reel("webgal", "uninstall", "site")
        self.assertEqual(self.files(), before)
        self.assertIn("not installed", self.reel("webgal", "uninstall", "site").stdout)

    def test_max_texels_sets_a_figures_budget(self):
        self.install("--max-texels", 100000)
        pages = [Image.open(path).size for path in self.folder.glob("site/reel-figures/figure/hero.swf/atlas-*")]
        self.assertTrue(0 < sum(width * height for width, height in pages) <= 100000, pages)

    def test_a_damaged_swf_does_not_stop_the_others_and_a_users_file_stays(self):
        self.write("site/game/figure/bad.swf", "FWS")
        done = self.install(status=1)
        self.assertRegex(done.stderr + done.stdout, r"bad\.swf(.|\n)*1 SWF figure\n")
        mine = self.write("site/reel-figures/figure/hero.swf/notes.txt", "mine")
        self.assertIn("is kept", self.reel("webgal", "uninstall", "site").stderr)
        self.assertEqual(([*mine.parent.iterdir()], self.page.read_bytes()), ([mine], PAGE))

    def test_what_is_no_known_engine_is_left_alone(self):
        self.engine.write_text("window.game = {}")
        before = self.files()
        self.assertIn("does not recognise this engine", self.reel("webgal", "install", "site", status=1).stderr)
        self.assertIn("no index.html", self.reel("webgal", "install", "site/game", status=1).stderr)
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    main()
