"""Libraries and nested characters on the command line, in controllers and in scenes."""

import json

from PIL import Image, ImageChops
from reel_test import SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
VIEW = "--view=-200,-300,600,600"


def key(symbol, frame=0, duration=1, x=0):
    matrix = {"a": 1, "b": 0, "c": 0, "d": 1, "tx": x, "ty": 0}
    return {"id": symbol, "place_frame": frame, "duration": duration, "matrix": matrix}


class Symbols(ReelTest):
    def edit_hero(self, folder, edit, *options):
        self.reel("convert", HERO, "-o", folder, *options)
        bundle = json.loads((self.folder / folder / "animation.json").read_text(encoding="utf-8"))
        edit(bundle)
        self.write(f"{folder}/animation.json", json.dumps(bundle))

    def library(self, folder):
        """The hero with an empty root, and an exported sprite for each action."""

        def export_actions(bundle):
            for name, animation in bundle["animations"].items():
                (line,) = animation["time_lines"].values()
                bundle["base_animations"][str(line["frames"][0]["id"])]["name"] = name
            bundle["animations"] = {}

        self.edit_hero(folder, export_actions)

    def picture(self, *arguments):
        self.reel("render", *arguments, "-o", "frame.png")
        with Image.open(self.folder / "frame.png") as image:
            self.assertIsNotNone(image.getbbox(), arguments)
            return image.convert("RGBA")

    def assert_same(self, first, second):
        self.assertLessEqual(max(high for _, high in ImageChops.difference(first, second).getextrema()), 2)

    def test_a_library_plays_as_the_root_did(self):
        self.library("library")
        self.reel("convert", HERO, "-o", "hero")
        self.write("fade.jsonl", '{"op":"play","state":"idle"}\n{"op":"cross_fade","state":"walk","duration":400}\n')
        controller = {"clips": {"ouch": {"animation": "hit"}},
                      "layers": [{"name": "base", "default_state": "go", "states": [{"name": "go", "clip": "ouch"}]}]}
        self.write("controller.json", json.dumps(controller))
        self.write("nothing.jsonl", "")
        for options in [[], ["-a", "walk"], ["--actions", "fade.jsonl"],
                        ["--actions", "nothing.jsonl", "--controller", "controller.json"]]:
            with self.subTest(options):
                self.assert_same(*(self.picture(name, "--at", 200, VIEW, *options) for name in ["library", "hero"]))

    def test_a_library_is_a_figure(self):
        self.library("game/figure/library")
        self.reel("convert", HERO, "-o", "game/figure/hero")
        for name in ["library", "hero"]:
            self.write(f"game/scene/{name}.txt", f"changeFigure:{name} -id=a -duration=0 -next;\n"
                                                 f"changeFigure:{name} -id=a -motion=walk -fade=400;\n")
        self.assert_same(*(self.picture(f"game/scene/{name}.txt", "--at", 200, "--scale", 0.125)
                           for name in ["library", "hero"]))

    def test_info_offers_symbols_apart_from_the_root(self):
        self.library("library")
        info = json.loads(self.reel("info", "library", "--json").stdout)
        self.assertEqual(info["animations"], {})
        lengths = [(name, row["total_frames"]) for name, row in info["symbol_animations"].items()]
        self.assertEqual(lengths, [("idle", 48), ("walk", 24), ("hit", 16)])
        self.assertRegex(self.reel("info", "library").stdout, r"Symbols to play by name\n  idle +48 frames")

    def test_info_says_what_is_frozen_and_what_is_unused(self):
        def freeze(bundle):
            image = int(next(iter(bundle["images"])))
            keys = [key(image, 0, 9), key(image, 9, 3, x=5)]
            stop = {"frame": 8, "type": "stop"}
            bundle["animations"] = {"attack": {"time_lines": {"1": keys}, "total_frames": 12, "actions": [stop]}}

        self.edit_hero("frozen", freeze)
        text = self.reel("info", "frozen").stdout
        self.assertIn("attack, by a stop() on frame 8 of 12", text)
        self.assertRegex(text, r"--prune would save about 9\d%")
        self.assertNotIn("Notes", self.reel("info", HERO).stdout)

    def test_a_part_thrown_off_the_screen_does_not_spoil_the_view(self):
        def throw(bundle):
            image = int(next(iter(bundle["images"])))
            lines = {"1": [key(image, 0, 12)], "2": [key(image, 5, 1, x=-300000)]}
            bundle["animations"] = {"attack": {"time_lines": lines, "total_frames": 12}}

        self.edit_hero("thrown", throw)
        self.write("play.jsonl", '{"op":"play","state":"attack"}\n{"op":"update","dt":500}\n')
        first = self.picture("thrown", "--frame", 0)
        self.assertLess(first.width, 1000)
        self.assert_same(first, self.picture("thrown", "--frame", 5))
        self.assertEqual(first.size, self.picture("thrown", "--actions", "play.jsonl", "--frame", 0).size)

    def test_skins_are_listed_as_people_count(self):
        labels = [{"frame": frame, "name": name} for frame, name in enumerate(["skin_10", "skin_2", "1", "b9", "b10"])]
        slot = {"time_lines": {}, "total_frames": 5, "labels": labels}
        self.write("b/animation.json", json.dumps({"frame_rate": 30, "base_animations": {"1": slot}}))
        self.assertIn("slot 1: 1, 2, 10, b9, b10\n", self.reel("info", "b").stdout)

    def test_the_anchor_may_be_a_part(self):
        def anchor(value):
            return json.loads(self.reel("info", HERO, "--json", "--anchor", value).stdout)["anchor"]

        self.assertLess(anchor("hat")[1], -150)
        self.assertEqual(anchor("@25"), anchor("hat"))
        self.assertGreater(anchor("bottom-center:shadow")[1], anchor("center:shadow")[1])
        self.assertIn("hat", self.reel("convert", HERO, "--anchor", "feet", status=2).stderr)

    def test_label_lengths_hold_for_a_bundles_symbols(self):
        def wrap_walk(bundle):
            walk = next(iter(bundle["animations"]["walk"]["time_lines"].values()))["frames"][0]["id"]
            bundle["base_animations"]["900"] = {"name": "Fox", "time_lines": {"1": [key(walk)]}, "total_frames": 1}

        for length, frames in [("auto", 24), ("label", 1)]:
            self.edit_hero(length, wrap_walk, "--length", length)
            info = json.loads(self.reel("info", length, "--json").stdout)
            self.assertEqual(info["symbol_animations"]["Fox"]["total_frames"], frames)

    def test_a_part_of_another_action_may_be_hidden(self):
        library = self.shared("cases/swf/library.swf")
        self.assert_same(self.picture(library, "-a", "walk", "--frame", 0),
                         self.picture(library, "-a", "walk", "--frame", 0, "--hide", "@hit"))
        refusal = self.reel("render", library, "-a", "walk", "--hide", "@wand", "-o", "no.png", status=1).stderr
        self.assertIn("it exports walk, hit", refusal)

    def test_summaries_of_the_shared_files(self):
        for file, line in [
            ("cases/swf/library.swf", "2 to play by name: walk, hit\n"),
            ("cases/swf/helper-with-labels.swf", "2 to play by name: walk, hit\n"),
            ("cases/swf/nested-character.swf", "2 to play by name: Monster/Idle, Monster/Attack\n"),
            ("cases/swf/late-clip.swf", "default 2 -> 11 frames"),
            ("cases/swf/goto-ends-action.swf", "stretched   idle 1 -> 9 frames"),
            ("corpus/studios/dofus-spell-1010.swf", "default 2 -> 260 frames"),
            ("corpus/studios/dofus-1615.swf", "to play by name: staticR, staticL, walkR"),
            ("corpus/studios/aqw-zardmanboss.swf", "to play by name: ZardmanBoss/Ready, ZardmanBoss/Idle"),
            ("corpus/swf/埃及太阳神.swf", "attack, by a stop() on frame 8 of 75"),
        ]:
            with self.subTest(file):
                self.assertIn(line, self.reel("convert", self.shared(file), "-o", "out").stdout)


if __name__ == "__main__":
    main()
