"""`reel preview` as a command: what it writes, what it refuses, and what it leaves alone."""

import base64
import io
import json
import os
import re
import resource
import subprocess
import sys

from PIL import Image
from reel_test import REEL, SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
SCENE = SOURCE / "samples/game/scene/demo.txt"
FIXTURES = SOURCE / "tests/fixtures/v1"


class Preview(ReelTest):
    def data(self, page):
        text = (self.folder / page).read_text()
        return json.loads(re.search(r'<script type="application/json" id="data">([^<]*)</script>\n\Z', text)[1])

    def files(self):
        return {str(p.relative_to(self.folder)): p.read_bytes() for p in self.folder.rglob("*") if p.is_file()}

    def test_default_names(self):
        self.reel("convert", HERO, "-o", "my.hero")
        cases = [(HERO, "hero"), (SCENE, "demo"), ("my.hero/", "my.hero"), ("my.hero/animation.json", "my.hero")]
        for source, name in cases:
            self.assertIn(f"wrote output/{name}.html", self.reel("preview", source, "--scale=0.2").stdout)

    def test_the_page_holds_the_bundle(self):
        self.reel("convert", HERO, "--binary", "--prune", "-o", "hero")
        self.reel("preview", HERO, "-o", "a.html")
        animation, page = (base64.b64decode(f["base64"], validate=True) for f in self.data("a.html")["bundle"])
        self.assertEqual(animation, (self.folder / "hero/animation.reel").read_bytes())
        with Image.open(io.BytesIO(page)) as got, Image.open(self.folder / "hero/atlas-0.png") as wanted:
            self.assertEqual(got.getchannel("A").tobytes(), wanted.getchannel("A").tobytes())

    def test_every_form_of_bundle(self):
        self.reel("preview", FIXTURES, "-o", "all.html")
        entries = self.data("all.html")["entries"]
        self.assertEqual([e["path"] for e in entries], ["binary", "godot", "images", "json", "webp"])
        self.assertTrue(all(e["card"]["thumbnail"] for e in entries))

    def test_warnings_are_printed_and_kept(self):
        self.write("cut.swf", HERO.read_bytes()[:-300])
        printed = self.reel("preview", "cut.swf", "-o", "a.html").stderr
        kept = [f"reel: warning: {w['message']} [{w['code']}]" for w in self.data("a.html")["warnings"]]
        self.assertTrue(kept)
        self.assertEqual(printed.splitlines(), kept)

    def test_bad_usage(self):
        cases = [
            ([], "give one"),
            ([HERO, HERO], "give one"),
            ([HERO, "-o", ""], "--output needs"),
            ([HERO, "--scale=0"], "--scale"),
            ([HERO, "--game=."], "--game does not apply to one movie"),
            ([SCENE, "--controller=c.json"], "--controller does not apply to a scene"),
            ([".", "--actions=a.jsonl"], "--actions does not apply to a folder"),
        ]
        for arguments, message in cases:
            self.assertIn(message, self.reel("preview", *arguments, status=2).stderr)
        self.assertEqual(self.files(), {})

    def test_bad_input_leaves_the_old_page(self):
        self.reel("preview", HERO, "-o", "a.html")
        self.write("page.swf", "<html>404</html>")
        self.write("broken/animation.json", "{")
        self.write("c.json", '{"clips": {"a": {"animation": "fly"}}, "layers": []}')
        self.write("a.jsonl", '{"op": "update", "dt": 1}\n{"op": "jump"}')
        self.write("none/readme", "")
        before = self.files()
        cases = [
            (["missing.swf"], "missing.swf: cannot read"),
            (["missing.txt"], "missing.txt: cannot read"),
            (["page.swf"], "HTML"),
            (["broken"], "animation.json:1:"),
            (["none"], "none: there is no SWF or bundle"),
            ([HERO, "--symbol=nope"], "nope"),
            ([HERO, "--controller=c.json"], "c.json:1:"),
            ([HERO, "--actions=a.jsonl"], "a.jsonl:2:"),
            ([HERO, "--animations=missing"], "missing/: cannot read"),
        ]
        for arguments, message in cases:
            self.assertIn(message, self.reel("preview", *arguments, "-o", "a.html", status=1).stderr)
        self.assertEqual(self.files(), before)

    def test_a_full_disk_leaves_the_old_page(self):
        self.reel("preview", HERO, "-o", "a.html")
        before = self.files()
        limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000))}
        self.assertIn("cannot write", self.reel("preview", HERO, "--scale=2", "-o", "a.html", status=1, **limit).stderr)
        self.assertEqual(self.files(), before)

    def test_it_replaces_only_its_own_files(self):
        self.write("art/hero.swf", HERO.read_bytes())
        self.write("mine.html", "<!doctype html><title>Mine</title>")
        self.write("taken.files/notes.txt", "mine")
        before = self.files()
        cases = [
            ("art/hero.swf", "mine.html", "mine.html: reel did not write"),
            ("art/hero.swf", "art/hero.swf", "hero.swf: reel did not write"),
            ("art/hero.swf", "art", "art: this is a folder"),
            ("art", "mine.html", "mine.html: reel did not write"),
            ("art", "taken.html", "taken.files: the gallery needs this folder"),
        ]
        for source, page, message in cases:
            self.assertIn(message, self.reel("preview", source, "-o", page, status=1).stderr)
        self.assertEqual(self.files(), before)

    def test_a_gallery_lists_failures_and_goes_on(self):
        self.write("art/a.swf", "not a movie")
        self.write("art/角色/英雄.SWF", HERO.read_bytes())
        self.write("art/角色/" + os.fsdecode("孙悟空".encode("GBK")), HERO.read_bytes())
        self.assertIn("art/a.swf", self.reel("preview", "art/", status=1).stderr)
        lost, *good = self.data("output/art.html")["entries"]
        self.assertEqual((lost["path"], lost["failure"]["code"]), ("a.swf", "bad_format"))
        self.assertEqual({entry["path"] for entry in good}, {"角色/英雄.SWF", "角色/孙悟空"})
        for entry in good:
            self.assertEqual(entry["card"], {"thumbnail": True, "warnings": 0, "animations": ["idle", "walk", "hit"]})
            self.assertNotIn(b"WebAssembly", (self.folder / f"output/art.files/{entry['id']}.js").read_bytes())
            with Image.open(self.folder / f"output/art.files/{entry['id']}.webp") as thumbnail:
                left, top, right, bottom = thumbnail.getchannel("A").getbbox()
                self.assertGreater(bottom - top, 230)
                self.assertAlmostEqual(left + right, 256, delta=24)

    def test_a_gallery_is_brought_up_to_date(self):
        for name in "abc":
            self.write(f"art/{name}.swf", HERO.read_bytes())

        def update(*options):
            said = self.reel("preview", "art", "-o", "art/index.html", *options).stdout
            return re.search(r"\d+ converted, \d+ up to date", said)[0]

        self.assertEqual(update(), "3 converted, 0 up to date")
        first = self.files()
        self.assertEqual(update(), "0 converted, 3 up to date")
        self.assertEqual(self.files(), first)
        a, b, c = (entry["id"] for entry in self.data("art/index.html")["entries"])
        self.write("art/a.swf", (SOURCE / "tests/fixtures/sampler.swf").read_bytes())
        (self.folder / "art/b.swf").unlink()
        self.write("art/index.files/notes.js", "mine")
        self.assertEqual(update(), "1 converted, 1 up to date")
        kept = {".reel-gallery", "notes.js", f"{a}.js", f"{a}.webp", f"{c}.js", f"{c}.webp"}
        self.assertEqual(set(os.listdir(self.folder / "art/index.files")), kept)
        (self.folder / f"art/index.files/{c}.webp").unlink()
        self.assertEqual(update(), "1 converted, 1 up to date")
        self.assertEqual(update("--scale=0.5"), "2 converted, 0 up to date")
        self.assertEqual(update("--scale=0.5", "--force"), "2 converted, 0 up to date")


if "without the studio" in subprocess.run([REEL, "preview", os.devnull], capture_output=True, text=True).stderr:
    print("skipped: reel was built without the studio")
    sys.exit(77)
main()
