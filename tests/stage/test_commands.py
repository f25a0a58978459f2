"""reel trace, normalize and list, and reel render on scenes."""

import filecmp
import json
import shutil

import numpy
from PIL import Image, ImageDraw, ImageOps, ImageSequence
from reel_test import SOURCE, ReelTest, main

SCENE = """changeFigure:a.png -id=小明 -duration=0;
setAnimation:步 -target=小明;
"""
STEP = '{"keyframes": [\n{"time": 100, "position": {"x": 2.5}, "ease": "linear"}]}\n'
ORIENTATION = 0x112  # The Exif tag.
SAVED_AS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian, unmarked": lambda text: text.encode("utf-16-be"),
    "CRLF and blank lines": lambda text: text.replace("\n", "\r\n\r\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
}


class TraceTest(ReelTest):
    def trace(self, scene, times, *options):
        return [json.loads(line) for line in self.reel("trace", scene, "--at", times, *options).stdout.splitlines()]

    def test_text_as_people_save_it(self):
        for name, save in SAVED_AS.items():
            with self.subTest(name):
                self.write("我的 game/animation/步.json", save(STEP))
                (line,) = self.trace(self.write("我的 game/scene/a b.txt", save(SCENE)), "50")
                self.assertEqual(line["objects"]["小明"]["position"], {"x": 1.25, "y": 0})

    def test_times_keep_their_order_and_links_are_resolved(self):
        self.write("game/animation/步.json", STEP)
        (self.folder / "link.txt").symlink_to(self.write("game/scene/a.txt", SCENE))
        lines = self.trace("link.txt", "1e9,0.1,100,0.1")
        self.assertEqual([line["time"] for line in lines], [1e9, 0.1, 100, 0.1])
        self.assertEqual([line["objects"]["小明"]["position"]["x"] for line in lines], [2.5, 0.0025, 2.5, 0.0025])

    def test_a_scene_in_a_subfolder_finds_its_game(self):
        self.write("game/animation/步.json", STEP)
        lines = self.trace(self.write("game/scene/act/one/a.txt", SCENE), "5000")
        self.assertEqual(lines[0]["objects"]["小明"]["position"]["x"], 2.5)

    def test_overflow_prints_as_null(self):
        scene = self.write("a.txt", 'setTempAnimation:{"keyframes":[{"blur":1e308}]} -target=stage-main;\n' * 2)
        self.assertIsNone(self.trace(scene, "0")[0]["objects"]["stage-main"]["blur"])

    def test_a_faulty_animation_names_both_files(self):
        self.write("animation/步.json", '{"keyframes": [\n{"time": 1},\n]}')
        done = self.reel("trace", self.write("scene/a.txt", SCENE), "--at", "0")
        self.assertRegex(done.stderr, r"a\.txt:2: .*步\.json:2:12: a trailing comma.*\[bad_format\]")

    def test_misuse(self):
        for arguments in (["trace", "a.txt"], ["trace", "--at", "0"], ["normalize"], ["list", "a", "b"],
                          ["render", "a.txt", "--skin=x", "-o", "a.png"]):
            self.assertIn("usage", self.reel(*arguments, status=2).stderr.lower())


class NormalizeTest(ReelTest):
    def test_upgrade(self):
        self.write("a.json", '[{"duration": 100, "alpha": 0, "ease": "linear"}, {"duration": 50, "Blur": 1}]')
        done = self.reel("normalize", "a.json", "--upgrade")
        first = {"ease": "linear", "alpha": 0}
        keyframes = [{"time": 0, **first}, {"time": 100, **first}, {"time": 150, "ease": "easeInOut"}]
        self.assertEqual(
            json.loads(done.stdout),
            {"version": 2, "relative": False, "inherit": False, "relativeCalc": {}, "keyframes": keyframes},
        )
        self.assertIn("a.json:1:76: $[1].Blur: unknown property", done.stderr)
        self.reel("normalize", "a.json", "--upgrade", "-o", "b.json")
        rewritten = (self.folder / "b.json").read_text()
        self.assertEqual((json.loads(rewritten), len(rewritten.splitlines())), (json.loads(done.stdout), 4))

    def test_upgrade_writes_a_keyframe_at_0_once(self):
        self.write("a.json", '[{"duration": 0, "alpha": 0}, {"duration": 50, "alpha": 1}]')
        keyframes = json.loads(self.reel("normalize", "a.json", "--upgrade").stdout)["keyframes"]
        self.assertEqual([keyframe["time"] for keyframe in keyframes], [0, 50])


class ListTest(ReelTest):
    def names(self, *arguments):
        return [entry["name"] for entry in json.loads(self.reel("list", "--json", *arguments).stdout)]

    def test_hides_version_1(self):
        for name, text in {"shake": "[]", "sub/new": "{}", "exit": "{", "animationTable": '["shake"]'}.items():
            self.write(f"game/animation/{name}.json", text)
        builtins = [f"{name}-v2" if name in ("shake", "exit") else name for name in self.names()]
        self.assertEqual(len(builtins), 17)
        self.assertEqual(self.names("game"), ["sub/new", *builtins])
        self.assertEqual(self.names("game/animation/", "--all"), ["shake", "sub/new", *builtins])
        done = self.reel("list", "game")
        self.assertRegex(done.stdout, r"(?m)^shake-v2 +v2 +1000 ms +built in$")
        self.assertRegex(done.stderr, r"(?s)exit\.json:1:2: .*1 version 1 animation is hidden")

    def test_a_game_without_animations_has_the_built_ins(self):
        self.write("game/scene/start.txt", "")
        self.write("game/figure/ann/model.json", "{}")
        self.assertEqual(self.names("game"), self.names())

    def test_needs_a_folder(self):
        self.write("file", "")
        for name in ("missing", "file"):
            self.assertIn("[unreadable]", self.reel("list", name, status=1).stderr)


class SceneTest(ReelTest):
    """Draws at a tenth of the stage's size."""

    def picture(self, name, colour, size=(16, 9), **options):
        Image.new("RGB", size, colour).save(self.write(name, ""), **options)

    def render(self, script, *options, at=9000, scene="game/scene/a.txt"):
        self.write(scene, script)
        self.stderr = self.reel("render", scene, "--at", at, "--scale", 0.1, "-o", "out.png", *options).stderr
        return numpy.asarray(Image.open(self.folder / "out.png").convert("RGBA"), dtype=int)

    def assert_colour(self, pixel, colour):
        self.assertLessEqual(abs(pixel[: len(colour)] - colour).max(), 3, f"{pixel} is not {colour}")


class RenderTest(SceneTest):
    def test_formats_folders_and_sides(self):
        self.picture("game/background/sky.jpg", (0, 0, 200), (160, 90))
        self.picture("game/figure/立绘/a b.png", (200, 0, 0), (30, 90))
        self.picture("game/figure/b.webp", (0, 200, 0), (30, 90), lossless=True)
        script = "changeBg:sky.jpg;\nchangeFigure:立绘\\a b.png -left;\nchangeFigure:b.webp -right;"
        for scene in ("game/scene/a.txt", "game/scene/act/one/a.txt", "game/a.txt"):
            picture = self.render(script, scene=scene)
            self.assertEqual((picture.shape, self.stderr), ((144, 256, 4), ""))
            for x, colour in ((20, (200, 0, 0)), (128, (0, 0, 200)), (236, (0, 200, 0))):
                self.assert_colour(picture[72, x], colour)
        self.assertTrue((self.render(script, "--game", "game", scene="elsewhere/x/a.txt") == picture).all())

    def test_a_small_background_is_opaque_to_its_edges(self):
        self.picture("game/background/a.png", (9, 9, 9))
        self.assertEqual(self.render("changeBg:a.png;")[..., 3].min(), 255)
        odd = self.render("changeBg:a.png;", "--scale=0.067")
        self.assertEqual((odd.shape, odd[..., 3].min()), ((96, 171, 4), 255))

    def test_an_animated_file_has_the_stills_of_its_times(self):
        self.picture("game/background/a.png", (200, 0, 0))
        script = """changeBg:a.png -duration=150;
Ann:A pause;
setTransform:{"colorRed":100} -target=bg-main -duration=0;
setTransform:{"alpha":0.5} -target=bg-main -duration=450 -keep;
Ann:Kept through this;
Ann:And into this;
Ann:But not this;"""
        options = ("--line-ms=300", "--scale=0.01")
        stills = [self.render(script, *options, at=at) for at in range(0, 1400, 100)]
        self.reel("render", "game/scene/a.txt", *options, "--fps=10", "-o", "a.apng")
        with Image.open(self.folder / "a.apng") as file:
            frames = [numpy.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(file)
                      for _ in range(round(frame.info["duration"] / 100))]
        numpy.testing.assert_array_equal(frames, stills)

    def test_a_blur_does_not_fade_the_edges_of_the_screen(self):
        self.picture("game/background/a.png", (0, 0, 200), (160, 90))
        self.picture("game/figure/a.png", (200, 0, 0), (30, 90))
        blur = '\nsetTransform:{"blur":60} -target='
        for target in ("bg-main", "stage-main"):
            self.assertGreater(self.render(f"changeBg:a.png;{blur}{target};")[..., 3].min(), 250)
        alpha = self.render(f"changeFigure:a.png;{blur}fig-center;")[..., 3]
        self.assertEqual(alpha[-1, 128], 255)
        self.assertAlmostEqual(alpha[72, 104], 128, delta=25)

    def test_faulty_pictures_are_reported_and_left_out(self):
        self.picture("game/secret.png", (255, 0, 0))
        self.write("game/figure/text.png", "not a picture")
        names = ["gone.png", "../secret.png", "..\\secret.png", str(self.folder / "game/secret.png"), "text.png"]
        script = "".join(f"changeFigure:{name} -id={index};\n" for index, name in enumerate(names))
        self.assertEqual(self.render(script).max(), 0)
        causes = ["figure/gone.png: cannot read", "leads out", "leads out", "leads out", "figure/text.png: "]
        for line, cause in enumerate(causes, 1):
            self.assertRegex(self.stderr, f"a.txt:{line}: .*{cause}")
        done = self.reel("render", "game/scene/a.txt", "--strict", "-o", "strict.gif", status=1)
        self.assertIn("error: game/scene/a.txt:1:", done.stderr)
        self.assertFalse((self.folder / "strict.gif").exists())

    def test_a_name_is_read_as_a_browser_on_windows_reads_it(self):
        self.picture("game/background/Rooms/a b.png", (200, 0, 0))
        self.picture("game/background/100%41.png", (200, 0, 0))
        for name, warns in (("Rooms/a%20b.png?v=2", False), ("100%41.png", False), ("rooms\\A b.PNG", True)):
            self.assert_colour(self.render(f"changeBg:{name};")[72, 128], (200, 0, 0))
            self.assertRegex(self.stderr, r"a\.txt:1: .*Rooms/a b\.png is used .*letter case" if warns else "^$")

    def test_no_link_or_escape_leads_out(self):
        self.picture("game/figures/secret.png", (255, 0, 0))
        self.picture("art/a.png", (0, 200, 0))
        (self.folder / "game/figure").symlink_to("../art")
        for link, target in (("in.png", "a.png"), ("out.png", "../game/figures/secret.png"), ("out", "../game")):
            (self.folder / "art" / link).symlink_to(target)
        self.assert_colour(self.render("changeFigure:in.png;")[72, 128], (0, 200, 0))
        for name, cause in (("out.png", "leads out"), ("out/figures/secret.png", "leads out"),
                            ("%2e%2e%2fgame/figures/secret.png", "cannot read")):
            self.assertEqual(self.render(f"changeFigure:{name};").max(), 0)
            self.assertIn(cause, self.stderr)

    def test_what_only_webgal_draws_is_named(self):
        self.write("game/figure/a.model3.json", '{"FileReferences": {"Moc": "a.moc3"}}')
        self.write("game/figure/b.json", '{"skeleton": {}}')
        self.write("game/figure/c.mp4", "video")
        causes = {"a.model3.json": "Live2D", "b.json?type=spine": "Spine", "c.mp4": "videos",
                  "https://example.invalid/d.png": "does not fetch"}
        self.render("".join(f"changeFigure:{name} -id={name} -motion=Idle;\n" for name in causes))
        for line, cause in enumerate(causes.values(), 1):
            self.assertRegex(self.stderr, rf"a\.txt:{line}: .*{cause}.*\[unsupported\]")

    def test_a_photograph_is_turned_upright(self):
        photo = Image.new("RGB", (64, 32), (0, 0, 200))
        photo.paste((200, 0, 0), (0, 0, 32, 16))
        path = self.write("game/figure/a.jpg", "")
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[ORIENTATION] = orientation
            exif.endian = "<>"[orientation % 2]
            photo.save(path, exif=exif)
            with Image.open(path) as saved:
                ImageOps.exif_transpose(saved).save(self.folder / "game/figure/a.png")
            difference = abs(self.render("changeFigure:a.jpg;") - self.render("changeFigure:a.png;"))
            self.assertLessEqual(difference.max(), 3, orientation)

    def test_an_animated_webp_shows_its_first_frame(self):
        first = Image.new("RGBA", (32, 18))
        first.paste((200, 0, 0, 255), (16, 4, 28, 12))
        first.save(self.write("game/background/a.png", ""))
        frames = [Image.new("RGBA", first.size, (0, 200, 0, 255))]
        first.save(self.folder / "game/background/a.webp", save_all=True, append_images=frames, lossless=True)
        self.assertTrue((self.render("changeBg:a.webp;") == self.render("changeBg:a.png;")).all())

    def test_dialogue_takes_time_and_the_rest_is_one_notice(self):
        self.picture("game/background/a.png", (200, 0, 0))
        script = "bgm:a.mp3;\nAnn:Hello;\nchoose:a:b;\nbgm:none;\nchangeBg:a.png -duration=0;\nAnn:Bye;"
        self.assertEqual(self.render(script, at=1499).max(), 0)
        self.assertEqual(self.stderr.splitlines(), [
            "reel: note: stepped over 3 commands that reel does not run: bgm (2), choose (1)"])
        self.assert_colour(self.render(script, at=1500)[72, 128], (200, 0, 0))
        done = self.reel("render", "game/scene/a.txt", "--line-ms=250", "--fps=10", "--scale=0.02", "-o", "a.gif")
        self.assertIn("5 frames", done.stdout)

    def test_every_property_shows(self):
        figure = Image.new("RGBA", (256, 144))
        pen = ImageDraw.Draw(figure)
        pen.ellipse((40, 10, 216, 134), fill=(160, 110, 70, 255))
        for x in range(70, 190, 12):
            pen.rectangle((x, 20 + x // 6, x + 5, 110), fill=(x + 60, 230, 250 - x, 255))
        figure.save(self.write("game/figure/a.png", ""))
        bevel, bloom = {"bevel": 1, "bevelThickness": 60}, {"bloom": 1, "bloomBlur": 20}
        changes = [({}, {name: 1}) for name in "oldFilm dotFilm reflectionFilm glitchFilm rgbFilm godrayFilm".split()]
        changes += [({}, {name: 0.4}) for name in "rotation alpha brightness contrast saturation gamma".split()]
        changes += [({}, {name: 0.4}) for name in "bloom bloomBrightness shockwaveFilter radiusAlphaFilter".split()]
        changes += [({}, {name: 60}) for name in "blur colorRed colorGreen colorBlue".split()]
        changes += [({}, {name: {axis: 0.7 if name == "scale" else 99}}) for name in ("position", "scale")
                    for axis in "xy"]
        changes += [(bevel, {name: 0}) for name in "bevel bevelThickness bevelRed bevelGreen bevelBlue".split()]
        changes += [(bevel, {"bevelRotation": 120}), (bevel, {"bevelSoftness": 1})]
        changes += [(bloom, {"bloomBlur": 100}), (bloom, {"bloomThreshold": 0.6})]
        self.assertEqual(len(changes), 33)

        def draw(target, transform):
            return self.render(f"changeFigure:a.png;\nsetTransform:{json.dumps(transform)} -target={target};")

        before = {json.dumps(base): draw("fig-center", base) for base in ({}, bevel, bloom)}
        for target, base, change in [("fig-center", *pair) for pair in changes] + [("stage-main", {}, {"blur": 30})]:
            with self.subTest(change):
                difference = abs(draw(target, {**base, **change}) - before[json.dumps(base)]).max(axis=2)
                self.assertGreater((difference > 12).sum(), 100)


class MovieFigureTest(SceneTest):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE / "samples/hero.swf", self.write("game/figure/hero.swf", ""))

    def test_a_swf_is_fitted_once_and_plays_like_its_bundle(self):
        self.reel("convert", "game/figure/hero.swf", "-o", "game/figure/bundle")
        script = "changeFigure:hero.swf -motion=walk -duration=0;"
        walking = self.render(script, at=200)
        self.assertGreater((walking[..., 3] > 0).any(axis=1).sum(), 60)
        self.assertGreater(abs(walking - self.render(script, at=400)).mean(), 0.5)
        bundled = self.render(script.replace("hero.swf", "bundle"), at=200)
        self.assertLess(abs(walking[..., 3] - bundled[..., 3]).mean(), 1.5)

    def test_a_fade_starts_from_the_old_picture_and_ends_in_the_new(self):
        playing = "changeFigure:hero.swf -motion=hit -duration=0;\nwait:150;\n"
        restarted = playing + "changeFigure:hero.swf -motion=hit"
        faded = restarted + " -fade=200;"
        self.assertGreater(abs(self.render(restarted, at=150) - self.render(playing, at=150)).mean(), 0.2)
        self.assertLess(abs(self.render(faded, at=150) - self.render(playing, at=150)).mean(), 0.02)
        self.assertLess(abs(self.render(faded, at=350) - self.render(restarted, at=350)).mean(), 0.02)

    def test_alpha_fades_it_as_one_picture_over_the_backdrop(self):
        self.picture("game/background/a.png", (40, 90, 160))
        script = 'changeBg:a.png;\nchangeFigure:hero.swf -transform={"alpha":%s};'
        hidden, half, whole = (self.render(script % alpha) for alpha in (0, 0.5, 1))
        self.assertGreater(abs(whole - hidden).mean(), 1)
        self.assertLessEqual(abs(half - (hidden + whole) / 2).max(), 2)

    def test_an_unknown_motion_is_reported(self):
        picture = self.render("\nchangeFigure:hero.swf -motion=fly;", at=1e12)
        self.assertRegex(self.stderr, r"a\.txt:2: .*fly.*walk.*\[unknown_animation\]")
        self.assertEqual(picture[..., 3].max(), 255)

    def test_the_demo_scene_is_clean(self):
        scene = SOURCE / "samples/game/scene/demo.txt"
        copy, original = (SOURCE / "samples" / name for name in ("game/figure/hero.swf", "hero.swf"))
        self.assertTrue(filecmp.cmp(copy, original, shallow=False), f"{copy} is out of date")
        done = self.reel("render", scene, "--strict", "--scale=0.05", "--fps=2", "-o", "a.png")
        self.assertEqual(done.stderr, "")


if __name__ == "__main__":
    main()
