"""reel trace --controller, reel render --actions, and the examples in the animator's manual."""

import json
import re

import numpy
from PIL import Image
from reel_test import SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
CONTROLLER = """{
"parameters": [{"name": "痛", "type": "trigger"}],
"clips": {"idle": {"animation": "idle"}, "hit": {"animation": "hit"}},
"layers": [{"name": "body", "default_state": "idle",
  "states": [{"name": "idle", "clip": "idle"}, {"name": "hit // é", "clip": "hit"}],
  "any_state": [{"to": "hit // é", "duration": 200, "reenter": true, "conditions": [{"parameter": "痛"}]}]}]
}
"""
ACTIONS = """{"op": "update", "dt": 500}
{"op": "trigger", "name": "痛"}
{"op": "update", "dt": 50}
{"op": "update", "dt": 450}
"""
SAVED_AS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian, unmarked": lambda text: text.encode("utf-16-be"),
    "CRLF and blank lines": lambda text: text.replace("\n", "\r\n\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "comments": lambda text: ('/* a "b\n*/\n' + text.replace("\n", ' // c "d\n')).encode(),
    "trailing commas": lambda text: re.sub(r"(?=[]}])", ",", text).encode(),
}


class CommandsTest(ReelTest):
    def files(self, controller=CONTROLLER, actions=ACTIONS):
        return self.write("a b/c.json", controller), self.write("a b/a.jsonl", actions)

    def trace(self, status=0, **texts):
        controller, actions = self.files(**texts)
        return self.reel("trace", "--controller", controller, actions, "--movie", HERO, status=status)

    def render(self, *options):
        self.reel("render", HERO, "--view=-160,-260,300,280", "--scale", "0.4", *options, "-o", "out.png")
        with Image.open(self.folder / "out.png") as image:
            return numpy.asarray(image.convert("RGBa"), dtype=int)

    def test_text_as_people_save_it(self):
        plain = self.trace().stdout
        tracks = json.loads(plain.splitlines()[1])["layers"][0]["tracks"]
        self.assertEqual([(track["state"], track["weight"]) for track in tracks], [("idle", 0.75), ("hit // é", 0.25)])
        for name, save in SAVED_AS.items():
            with self.subTest(name):
                self.assertEqual(self.trace(controller=save(CONTROLLER), actions=save(ACTIONS)).stdout, plain)

    def test_a_movie_s_events_are_in_the_queue(self):
        events = [event for line in self.trace().stdout.splitlines() for event in json.loads(line)["events"]]
        self.assertEqual([(event["name"], event["track"]) for event in events if "name" in event], [("ouch", 2)])

    def test_a_fault_names_its_file_and_place(self):
        done = self.trace(status=1, controller=CONTROLLER.replace('"clip": "hit"', '"clip": "hurt"'))
        self.assertRegex(done.stderr, r"c\.json:5:\d+: \$\.layers\[0\]\.states\[1\]\.clip: .*hurt.*\[bad_reference\]")
        done = self.trace(status=1, actions=ACTIONS + '{"op": "jump"}\n')
        self.assertRegex(done.stderr, r"a\.jsonl:5:\d+: .*jump.*\[bad_format\]")
        self.assertEqual(len(done.stdout.splitlines()), 3)
        self.assertRegex(self.trace(status=1, actions=f"[\n{ACTIONS}]").stderr, r"a\.jsonl:1:1: .*one object a line")

    def test_render_follows_the_controller(self):
        controller, actions = self.files()
        options = ["--controller", controller, "--actions", actions]
        start, middle, end = (self.render(*options, "--at", at) for at in (500, 600, 700))
        numpy.testing.assert_array_equal(start, self.render("-a", "idle", "--at", 500))
        numpy.testing.assert_array_equal(end, self.render("-a", "hit", "--at", 200))
        for plain in (self.render("-a", "idle", "--at", 600), self.render("-a", "hit", "--at", 100)):
            self.assertGreater(abs(middle - plain).mean(), 3)

    def test_render_needs_no_controller_and_lasts_as_long_as_the_updates(self):
        actions = self.write("a.jsonl", '{"op": "play", "state": "run"}\n{"op": "update", "dt": 400}\n')
        done = self.reel("render", HERO, "--actions", actions, "--fps", 10, "--scale", 0.2, "-o", "f-%d.png")
        self.assertRegex(done.stderr, r"a\.jsonl:1:.*run.*\[unknown_state\]")
        self.assertEqual(len(list(self.folder.glob("f-*.png"))), 4)

    def test_render_dresses_the_animator_s_movie(self):
        options = ["--actions", self.write("a.jsonl", '{"op": "play", "state": "walk"}'), "--at", 100]
        look = ["--skin", "crown", "--hide", "tail"]
        dressed = self.render(*options, *look)
        numpy.testing.assert_array_equal(dressed, self.render("-a", "walk", "--at", 100, *look))
        self.assertGreater(abs(dressed - self.render(*options)).mean(), 1)
        self.assertIn("tiara", self.reel("render", HERO, *options, "--skin", "tiara", "-o", "x.png", status=1).stderr)

    def test_trace_needs_no_controller_either(self):
        actions = self.write("a.jsonl", '{"op": "play", "state": "walk"}\n{"op": "update", "dt": 400}\n')
        (track,) = json.loads(self.reel("trace", "--movie", HERO, actions).stdout)["layers"][0]["tracks"]
        self.assertEqual((track["state"], track["clip_time"]), ("walk", 400))

    def test_render_writes_nothing_if_a_late_action_is_malformed(self):
        self.reel("render", HERO, "--actions", self.write("a.jsonl", ACTIONS + "{"), "-o", "out.gif", status=1)
        self.assertFalse((self.folder / "out.gif").exists())

    def test_the_manual_s_example_prints_what_it_says(self):
        page = (SOURCE / "docs/controller.md").read_text(encoding="utf-8")
        controller, actions, line = re.findall(r"^```json\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        printed = [json.loads(text) for text in self.trace(controller=controller, actions=actions).stdout.splitlines()]
        self.assertEqual([text["errors"] for text in printed], [[]] * len(printed))
        self.assertIn(json.loads(line), printed)


main()
