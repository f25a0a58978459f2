"""reel convert for one file, what it writes for other programs, and reel info."""

import codecs
import json
import os
import re
import shutil

import jsonschema
from PIL import Image

from reel_test import SOURCE, ReelTest, main

SAMPLER = SOURCE / "tests/fixtures/sampler.swf"
HERO = SOURCE / "samples/hero.swf"
SCHEMA = json.loads((SOURCE / "schema/animation.schema.json").read_text())
ODD_LABEL = '../"hit"\x1b[1m'


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def member_names(value):
    if isinstance(value, dict):
        return set(value).union(*map(member_names, value.values()))
    return set().union(*map(member_names, value)) if isinstance(value, list) else set()


class Convert(ReelTest):
    def convert(self, *options, swf=SAMPLER, file="animation.json"):
        self.reel("convert", swf, "-o", "out", *options)
        return json.loads((self.folder / "out" / file).read_text(encoding="utf-8"))

    def test_each_form_has_its_files_and_replaces_the_last(self):
        cases = [
            ([], r"animation\.json|atlas-0\.(json|png)", 3),
            (["--binary"], r"animation\.reel|atlas-0\.png", 2),
            (["--images"], r"animation\.json|images/\d+(_\d+)?\.png", 10),
            (["--dialect", "godot"], r"sampler\.json|sampler\.sprites/(\d+\.tres|atlas-0\.(json|png))", 11),
            (["--webp"], r"animation\.json|atlas-0\.(json|webp)", 3),
        ]
        for options, pattern, count in cases:
            with self.subTest(options):
                self.reel("convert", SAMPLER, *options)
                names = set(contents(self.folder / "output/sampler")) - {".reel-bundle"}
                self.assertEqual([name for name in names if not re.fullmatch(pattern, name)], [])
                self.assertGreaterEqual(len(names), count)
                self.assertEqual([path.name for path in self.folder.glob("output/*")], ["sampler"])
                self.assertEqual(os.listdir(self.folder), ["output"], "a label steered a file")

    def test_the_summary(self):
        text = self.reel("convert", SAMPLER, "-o", "out", "--page-size", 64, "--bake").stdout
        written = sum(len(data) for name, data in contents(self.folder / "out").items() if name != ".reel-bundle")
        for wanted in ["animations  3: idle", "bloom 1 -> 3", "images  ", "pages  ", "split  ", "in memory", "baked  ",
                       "left  ", f"({written} bytes) in ", "warnings    0"]:
            self.assertIn(wanted, text)
        self.assertNotIn("\x1b", text)

    def test_the_summary_says_what_drawing_costs(self):
        live = self.reel("convert", HERO, "-o", "out").stdout
        self.assertRegex(live, r"offscreen   \d passes in \d draw calls at the busiest, frame \d+ of hit\n")
        self.assertIn("quads only  would lose filters in 13 of 88 frames\n", live)
        sampler = self.reel("convert", SAMPLER, "-o", "out").stdout
        self.assertRegex(sampler, r"would lose filters in \d+, masks in \d+")

    def test_a_flat_wipe_takes_little_memory(self):
        text = self.reel("convert", self.shared("cases/swf/morph-wipe.swf"), "-o", "out").stdout
        self.assertLessEqual(float(re.search(r"textures +([\d.]+) MiB", text)[1]), 16)
        self.assertIn("offscreen   no passes\n  quads only  would lose nothing in 60 frames\n", text)

    def test_the_bytes_do_not_depend_on_the_threads(self):
        for options in [["--page-size", 256], ["--binary"], ["--images"]]:
            self.reel("convert", HERO, "-o", "one", "--jobs", 1, *options)
            self.reel("convert", HERO, "-o", "many", "--jobs", 5, *options)
            self.assertEqual(contents(self.folder / "one"), contents(self.folder / "many"))

    def test_options_reach_the_bundle(self):
        self.assertEqual(self.convert("--scale", 2, "--fit", "none")["images"]["2"]["texels_per_pixel"], [2, 2])
        self.assertEqual(self.convert("--length", "label")["animations"]["bloom"]["total_frames"], 1)
        self.assertEqual(list(self.convert("--whole-movie")["animations"]), ["default"])
        self.assertEqual(self.convert("--anchor=-3,4.5")["anchor"], [-3, 4.5])
        self.assertNotIn("actions", self.convert("--no-scripts")["base_animations"]["7"])
        pruned = self.convert("--symbol", "Hat", "--prune")
        self.assertEqual((list(pruned["animations"]), list(pruned["images"])), (["skin_red", "skin_blue"], ["3", "4"]))
        self.convert("--max-texels", 2000)
        with Image.open(self.folder / "out/atlas-0.png") as page:
            self.assertLessEqual(page.width * page.height, 2000)

    def test_bad_usage_writes_nothing(self):
        for options in [["--scale", "0"], ["--fit", "tight"], ["--anchor", "left"], ["--page-size", 31], ["--jobs", 0],
                        ["--encoding", "klingon"],
                        ["--binary", "--dialect", "godot"], ["--shard", "3/2"], ["--shard", "x"], ["--output", ""]]:
            with self.subTest(options):
                self.assertIn(options[0], self.reel("convert", SAMPLER, *options, status=2).stderr)
        self.reel("convert", status=2)
        self.assertEqual(os.listdir(self.folder), [])

    def test_bad_input_leaves_the_earlier_bundle(self):
        self.convert()
        before = contents(self.folder / "out")
        self.write("empty.swf", b"")
        self.write("page.swf", "<html>404</html>")
        for arguments in [["lost.swf"], ["empty.swf"], ["page.swf"], [SAMPLER, "--symbol", "Nobody"]]:
            self.assertIn(str(arguments[0]), self.reel("convert", *arguments, "-o", "out", status=1).stderr)
            self.assertEqual(contents(self.folder / "out"), before)
        for folder in ["empty.swf", "empty.swf/below"]:
            self.assertIn("Not a directory", self.reel("convert", SAMPLER, "-o", folder, status=1).stderr)

    def test_the_schema_describes_every_member(self):
        jsonschema.Draft202012Validator.check_schema(SCHEMA)
        validator = jsonschema.Draft202012Validator(SCHEMA)
        bundles = [self.convert("--page-size", 64, "--anchor", "center"), self.convert("--whole-movie", "--images"),
                   self.convert("--dialect", "godot", file="sampler.json")]
        for bundle in bundles:
            validator.validate(bundle)
            unnamed = {**bundle, "animations": list(bundle["animations"].values())}
            used = {name for name in member_names(unnamed) if not name.isdigit()}
            self.assertEqual(used - member_names(SCHEMA), set())
        del bundles[0]["base_animations"]["5"]["time_lines"]["1"][0]["filters"]
        self.assertFalse(validator.is_valid(bundles[0]))

    def test_one_key_a_line(self):
        self.convert()
        lines = re.findall(".*place_frame.*", (self.folder / "out/animation.json").read_text())
        self.assertGreater(len(lines), 20)
        for line in lines:
            self.assertIn("blend_mode", json.loads(line.rstrip(",")))

    def test_godot_has_all_that_the_plug_in_reads(self):
        """Follows godot_flash_animation's FlashAnimation.gd, for which the bundle's folder is res://."""
        self.write("my 英雄.swf", SAMPLER.read_bytes())
        for options in [["--scale", 2], ["--images"], ["--page-size", 32]]:
            data = self.convert("--dialect", "godot", *options, swf="my 英雄.swf", file="my 英雄.json")
            self.assertEqual((data["name"], data["frame_rate"]), ("my 英雄", 24))
            sizes = {number: self.godot_region(data["name"], number)[2:] for number in data["shape_transform"]}
            for clip in [*data["base_animations"].values(), *data["animations"].values()]:
                self.assertIsInstance(clip["total_frames"], int)
                self.assertEqual(list(clip["timelines"]), sorted(clip["timelines"], key=int))
                for key in [key for keys in clip["timelines"].values() for key in keys]:
                    self.assertIn(key["id"], {**data["base_animations"], **sizes})
                    self.assertLessEqual({"place_frame", "duration", "blend_mode", "filters"}, set(key))
                    self.assertEqual(list(key["transform"]["matrix"]), ["a", "b", "c", "d", "tx", "ty"])
                    colors = key["transform"]["color_transform"]
                    self.assertEqual((len(colors["mult_color"]), len(colors["add_color"])), (4, 4))
            # The banner spans 3 to 93 on the stage, when drawn a texel to the pixel around its centre.
            matrix = data["animations"]["idle"]["timelines"]["1"][0]["transform"]["matrix"]
            centre, half = data["shape_transform"]["1"][0], sizes["1"][0] / 2
            for texel, stage in [(centre - half, 3), (centre + half, 93)]:
                self.assertAlmostEqual(matrix["a"] * texel + matrix["tx"], stage, delta=abs(matrix["a"]))

    def test_godot_characters_share_a_project(self):
        def convert(name, swf, folder):
            self.reel("convert", self.write(f"{name}.swf", swf.read_bytes()), "-o", folder, "--dialect", "godot")
            return {file: data for file, data in contents(self.folder / folder).items() if file != ".reel-bundle"}

        wanted = {**convert("hero", SAMPLER, "alone"), **convert("hero2", SAMPLER, "alone2")}
        for own in ["project.godot", "scenes/main.tscn"]:
            project = f"with {os.path.basename(own)}"
            self.write(f"{project}/{own}", "mine")
            convert("hero", HERO, project)
            convert("hero2", SAMPLER, project)
            self.assertEqual(convert("hero", SAMPLER, project), {**wanted, own: b"mine"})

    def godot_region(self, name, number):
        text = (self.folder / f"out/{name}.sprites/{number}.tres").read_text(encoding="utf-8")
        self.assertRegex(text, r'^\[gd_resource type="AtlasTexture" load_steps=2 format=3\]')
        path, resource = re.search(r'\[ext_resource type="Texture2D" path="res://(.*)" id="(.*)"\]', text).groups()
        self.assertIn(f'[resource]\natlas = ExtResource("{resource}")\n', text)
        x, y, width, height = map(int, re.search(r"region = Rect2\((.*)\)", text)[1].split(","))
        with Image.open(self.folder / "out" / path) as page:
            self.assertTrue(x + width <= page.width and y + height <= page.height)
            self.assertIsNotNone(page.crop((x, y, x + width, y + height)).getchannel("A").getbbox())
        return x, y, width, height

    def test_text_as_people_save_it(self):
        def picture(folder):
            self.reel("render", folder, "--frame", 2, "-o", "picture.png")
            return (self.folder / "picture.png").read_bytes()

        self.convert()
        clean = picture("out")
        ways = {
            "a BOM": lambda text: codecs.BOM_UTF8 + text.encode(),
            "UTF-16": lambda text: text.encode("utf-16"),
            "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
            "CRLF and blank lines": lambda text: text.replace("\n", "\r\n\r\n").encode(),
            "comments": lambda text: ("/* 注释 */" + text.replace("\n", " // note\n")).encode(),
            "trailing commas": lambda text: text.replace("\n }", ",\n }").rstrip().encode(),
        }
        for name, save in ways.items():
            with self.subTest(name):
                folder = shutil.copytree(self.folder / "out", self.folder / f"角色 {name}")
                for path in folder.glob("*.json"):
                    path.write_bytes(save(path.read_text(encoding="utf-8")))
                self.assertEqual(picture(folder), clean)


class Info(ReelTest):
    def info(self, *arguments):
        return json.loads(self.reel("info", *arguments, "--json").stdout)

    def test_json(self):
        info = self.info(SAMPLER, "--anchor", "1,2")
        self.assertEqual((info["name"], info["frame_rate"]), ("sampler", 24))
        self.assertEqual((info["anchor"], info["warnings"]), ([1, 2], []))
        lengths = {name: (row["total_frames"], row["label_frames"]) for name, row in info["animations"].items()}
        self.assertEqual(lengths, {"idle": (4, 4), ODD_LABEL: (2, 2), "bloom": (3, 1)})
        self.assertEqual(info["animations"][ODD_LABEL]["next"], "idle")
        self.assertEqual(info["animations"]["idle"]["events"], [{"frame": 2, "name": "step"}])
        self.assertEqual((info["names"], info["events"]), (["hat"], ["step", "开花"]))
        self.assertEqual(info["skins"], [{"id": 5, "name": "Hat", "instances": ["hat"], "skins": ["blue", "red"]}])
        self.assertEqual(info["texture_bytes"], sum(page["width"] * page["height"] * 4 for page in info["pages"]))
        for form in [[], ["--binary"]]:
            self.reel("convert", SAMPLER, "-o", "out", "--anchor", "1,2", *form)
            self.assertEqual(self.info("out"), info)

    def test_text(self):
        text = self.reel("info", SAMPLER).stdout
        for wanted in ["stretched from 1", "next idle", "event step on 2", "placed as hat: blue, red", "atlas-0.png"]:
            self.assertIn(wanted, text)
        self.assertNotIn("\x1b", text)

    def test_columns_line_up_with_chinese_names(self):
        clip = {"time_lines": {}, "total_frames": 1}
        self.write("b/animation.json", json.dumps({"frame_rate": 30, "animations": {"待机": clip, "début": clip}}))
        self.assertRegex(self.reel("info", "b").stdout, r"\n  待机 {6}1 frame.*\n  début {5}1 frame")

    def test_it_points_to_a_sprite_with_labels(self):
        sprite = {"time_lines": {}, "total_frames": 2, "labels": [{"frame": 0, "name": "walk"}]}
        self.write("b/animation.json", json.dumps({"frame_rate": 30, "base_animations": {"12": sprite}}))
        self.assertIn("--symbol 12", self.reel("info", "b").stdout)
        self.assertEqual(self.info("b")["suggested_symbol"], 12)
        self.assertIsNone(self.info(SAMPLER)["suggested_symbol"])

    def test_warnings_and_errors(self):
        self.write("cut.swf", SAMPLER.read_bytes()[:-20])
        self.assertRegex("\n".join(self.info("cut.swf")["warnings"]), "cut.swf")
        self.assertIn("no folder with animation.json", self.reel("info", ".", status=1).stderr)
        self.reel("info", status=2)


if __name__ == "__main__":
    main()
