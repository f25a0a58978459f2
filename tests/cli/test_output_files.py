"""No command loses a file: each writes through the same checks."""

import json
import os
import re
import resource
import shutil

from reel_test import SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
SMALL = ["--scale", "0.1"]
OLD = '[{"duration": 100, "alpha": 0}]'


class Guarded(ReelTest):
    def files(self):
        return {path: (path.is_symlink(), path.is_file() and path.read_bytes()) for path in self.folder.rglob("*")}

    def check_refused(self, message, *arguments, **options):
        before = self.files()
        done = self.reel(*arguments, status=1, **options)
        self.assertRegex(done.stderr.splitlines()[-1], message)
        self.assertEqual(self.files(), before)


class Normalize(Guarded):
    def test_a_rewrite_that_would_lose_something_is_refused(self):
        cases = ['[{"duration": 1, "postion": {"x": 1}}]', '[{"duration": 1, "alpha": "0.5"}]', '["shake"]',
                 '[{"duration": 1, "position": {"x": 1}, "position": {"y": 1}}]', '[{"duration": 5, "time": 7}]',
                 '{"keyframes": [{"time": 1}], "keyframes": []}', '{"keyframes": [{"time": 7, "duration": 5}]}']
        for text in cases:
            with self.subTest(text):
                self.write("a.json", text)
                self.check_refused("would lose", "normalize", "a.json", "--upgrade", "-o", "./a.json")
        self.write("animationTable.json", "[]")
        self.check_refused("list of animations", "normalize", "animationTable.json", "-o", "animationTable.json")

    def test_its_own_output_can_be_rewritten(self):
        self.write("a.json", '[{"duration": 0.1}, {"duration": 0.2}, {"duration": 0.7}]')
        for options in [], [], ["--upgrade"], []:
            self.reel("normalize", "a.json", *options, "-o", "a.json")

    def test_a_rewrite_keeps_links_and_permissions(self):
        self.write("real/a.json", OLD).chmod(0o660)
        (self.folder / "a.json").symlink_to("real/a.json")
        self.reel("normalize", "a.json", "--upgrade", "-o", "a.json")
        self.assertTrue((self.folder / "a.json").is_symlink())
        self.assertEqual(json.loads((self.folder / "real/a.json").read_text())["version"], 2)
        self.assertEqual((self.folder / "real/a.json").stat().st_mode & 0o777, 0o660)

    def test_what_is_not_replaced(self):
        self.write("a.json", OLD)
        self.write("locked.json", OLD).chmod(0o444)
        os.link(self.write("twin.json", OLD), self.folder / "other-twin.json")
        (self.folder / "dangling.json").symlink_to("nowhere")
        shutil.copy(HERO, self.folder)
        self.write("controller.json", '{"layers": []}')
        self.write("folder/file", "")
        cases = {"locked.json": "read-only", "twin.json": "hard links", "dangling.json": "leads nowhere",
                 "hero.swf": "not a keyframe animation", "controller.json": "not a keyframe", "folder": "a folder"}
        for name, message in cases.items():
            with self.subTest(name):
                self.check_refused(message, "normalize", "a.json", "-o", name)
        self.check_refused("read-only", "normalize", "locked.json", "-o", "locked.json")
        self.write("b.json", OLD)
        self.reel("normalize", "a.json", "-o", "b.json")


class Render(Guarded):
    def test_a_bundle_stays_whole(self):
        self.reel("convert", HERO, *SMALL, "-o", "b")
        self.reel("convert", HERO, *SMALL, "--images", "-o", "loose")
        image = next((self.folder / "loose/images").iterdir())
        self.check_refused("part of a bundle", "render", HERO, "--frame=0", "-o", "b/atlas-0.png")
        self.check_refused("part of a bundle", "render", HERO, "--frame=0", "-o", image)
        (self.folder / "b/.reel-bundle").unlink()
        (self.folder / "link.png").symlink_to("b/atlas-0.png")
        for name in "b/atlas-0.png", "link.png":
            self.check_refused("an input", "render", "b", "--frame=0", "-o", name)
        self.check_refused("an input", "render", "b", "-o", "b/atlas-%d.png")
        for _ in range(2):
            self.reel("render", "b", "--frame=0", "-o", "b/picture.png")

    def test_a_scene_keeps_the_pictures_that_it_has_not_shown_yet(self):
        self.reel("render", HERO, "--frame=0", "-o", "game/background/a.png")
        self.reel("convert", HERO, *SMALL, "-o", "game/figure/b")
        (self.folder / "game/figure/b/.reel-bundle").unlink()
        self.write("game/scene/s.txt", "wait:100;\nchangeBg:a.png;\nchangeFigure:b;")
        for name in "game/background/a.png", "game/figure/b/atlas-0.png":
            self.check_refused("an input", "render", "game/scene/s.txt", *SMALL, "--at=0", "-o", name)

    def test_no_frame_is_written_if_a_later_one_is_in_the_way(self):
        self.write("f/0005.png", "my notes")
        self.check_refused("0005.png: it is not a picture", "render", HERO, *SMALL, "-o", "f/%04d.png")

    def test_stale_frames_are_named(self):
        self.assertEqual(self.reel("render", HERO, *SMALL, "-a", "idle", "-o", "f/%04d.png").stderr, "")
        done = self.reel("render", HERO, *SMALL, "-a", "hit", "-o", "f/%04d.png")
        self.assertIn("32 stale frames are left from an earlier render: f/0016.png to f/0047.png", done.stderr)

    def test_a_percent_sign_may_be_text(self):
        for name in "100%done/a.gif", "100%d/a.gif", "100%done.gif":
            self.reel("render", HERO, *SMALL, "-o", name)
        names = sorted(path.name for path in self.files())
        self.assertEqual(names, ["100%d", "100%done", "100%done.gif", "a.gif", "a.gif"])

    def test_a_limit_on_file_size_is_an_error_that_leaves_nothing(self):
        self.reel("render", HERO, *SMALL, "--frame=0", "-o", "a.png")
        self.check_refused("a.png: cannot write", "render", HERO, "-o", "a.png",
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))


class Convert(Guarded):
    def convert(self, name, *options):
        self.reel("convert", self.write(f"{name}.swf", HERO.read_bytes()), *SMALL, "-o", "p", *options)

    def bundle(self):
        return {path.relative_to(self.folder / "p").as_posix() for path in self.folder.glob("p/**/[!.]*.*")}

    def test_characters_in_a_godot_project_survive_other_forms(self):
        godot = ["--dialect", "godot"]
        for third, options in ("c", []), ("c", ["--binary"]), ("a", []), ("animation", godot), ("atlas-0", godot):
            for from_0_1 in False, True:
                with self.subTest(third=third, options=options, from_0_1=from_0_1):
                    shutil.rmtree(self.folder / "p", ignore_errors=True)
                    self.convert("a", *godot)
                    self.convert("b", *godot)
                    manifest = json.loads((self.folder / "p/.reel-bundle").read_text())
                    if from_0_1:
                        del manifest["characters"]
                        self.write("p/.reel-bundle", json.dumps(manifest))
                    for name, form in (third, options), ("d", godot), (third, options), ("b", godot):
                        before = self.bundle()
                        self.convert(name, *form)
                        self.assertLessEqual(before, self.bundle())
                    self.reel("info", "p/a.json")

    def test_two_characters_cannot_have_one_file(self):
        self.convert("animation", "--dialect", "godot")
        self.check_refused("animation.json: another character", "convert", HERO, *SMALL, "-o", "p")

    def test_a_checkout_with_crlf_is_still_reels(self):
        for options in [], ["--dialect", "godot"]:
            self.convert("a", *options)
            for path in self.folder.glob("p/**/*"):
                if path.suffix in (".json", ".tres") or path.name == ".reel-bundle":
                    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
            self.convert("a", "--images")
            self.assertEqual({name for name in self.bundle() if not name.startswith("images/")}, {"animation.json"})
            self.assertEqual(self.reel("render", "p", "--frame=0", "-o", "a.png").stderr, "")

    def test_a_sheet_from_before_the_conversion_is_named(self):
        self.reel("convert", HERO, *SMALL, "-o", "packed")
        self.convert("a", "--images")
        for name in "atlas-0.json", "atlas-0.png":
            shutil.copy(self.folder / "packed" / name, self.folder / "p")
        self.assertEqual(self.reel("convert", "a.swf", *SMALL, "--images", "-o", "p").stderr, "")
        self.assertIn("pack images/ again", self.reel("convert", "a.swf", "--images", "-o", "p").stderr)

    def test_a_page_too_large_for_webp_is_named(self):
        self.check_refused("WebP's limit is 16383", "convert", HERO, "--page-size=16384", "--webp")

    def test_a_changed_file_that_would_break_the_new_bundle_is_named(self):
        for name, before, after in ("atlas-0.json", [], ["--images"]), ("animation.reel", ["--binary"], []):
            self.convert("a", *before)
            self.write(f"p/{name}", (self.folder / "p" / name).read_bytes() + b" ")
            self.check_refused(f"{name}: it has been changed", "convert", "a.swf", *SMALL, "-o", "p", *after)
            shutil.rmtree(self.folder / "p")

    def test_a_manifest_with_a_merge_conflict_is_named(self):
        self.convert("a")
        self.write("p/.reel-bundle", b"<<<<<<< HEAD\n" + (self.folder / "p/.reel-bundle").read_bytes())
        self.check_refused("p/.reel-bundle: it is damaged", "convert", "a.swf", "-o", "p")

    def test_an_unlisted_binary_bundle_does_not_hide_the_new_one(self):
        self.convert("a", "--binary")
        (self.folder / "p/.reel-bundle").unlink()
        self.check_refused("animation.reel: .* in the way", "convert", "a.swf", "--images", "-o", "p")

    def test_what_a_checkout_broke_is_named_and_then_replaced(self):
        pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
        damages = {"Git LFS pointer": lambda data: pointer,
                   "line ends were converted": lambda data: re.sub(rb"(?<!\r)\n", b"\r\n", data),
                   "its line ends were": lambda data: data.replace(b"\r\n", b"\n")}
        for name in "animation.reel", "atlas-0.png":
            for message, damage in damages.items():
                with self.subTest(name=name, message=message):
                    self.convert("a", "--binary")
                    self.write(f"p/{name}", damage((self.folder / "p" / name).read_bytes()))
                    self.check_refused(f"p/{name}: .*{message}", "render", "p", "--frame=0", "-o", "a.png")
                    self.convert("a", "--images")
                    self.assertNotIn(name, self.bundle())


class EveryCommand(ReelTest):
    def test_a_repeated_option_gets_a_warning(self):
        done = self.reel("render", HERO, "--frame=0", "--scale=9", *SMALL, "--hide=hat", "--hide=hat", "-o", "a.png")
        self.assertRegex(done.stderr, r'\Areel: warning: --scale is given more than once, so "9" is ignored.*\n\Z')

    def test_an_option_for_swfs_gets_a_warning_on_a_bundle(self):
        self.reel("convert", HERO, *SMALL, "-o", "b")
        for command in ["info"], ["render", "--frame=0", "-o", "a.png"]:
            self.assertRegex(self.reel(*command, "b", "--symbol=hat").stderr, "b: --symbol.* not to a bundle")

    def test_no_option_is_ignored_in_silence(self):
        self.reel("convert", HERO, *SMALL, "-o", "b")
        still = ["render", "--frame=0", "-o", "a.png"]
        cases = [(["info"], "--scale=2"), (["info"], "--whole-movie"), (still, "--font=f.ttf"), (still, "--duration=5"),
                 (still, "--line-ms=5"), (still, "--game=."), (still, "--animations=walk")]
        for command, option in cases:
            self.assertRegex(self.reel(*command, "b", option).stderr, rf"\Areel: warning: .*{option.split('=')[0]} ")

    def test_utf_32_is_one_error(self):
        for command in ["normalize"], ["trace", "--at=0"], ["trace", "--movie", HERO], ["info"]:
            self.write("a.json", "[]\n[]\n".encode("utf-32"))
            self.assertRegex(self.reel(*command, "a.json", status=1).stderr, r"\A.*a.json:1: it holds a NUL.*\n\Z")

    def test_none_writes_a_file_in_its_own_way(self):
        writers = [path.name for path in (SOURCE / "src/cli").rglob("*.c")
                   if any(call in path.read_text() for call in ("reel_write_file(", "g_file_set_contents", "fopen("))]
        self.assertEqual(writers, ["output_file.c"])


main()
