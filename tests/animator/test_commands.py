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

    def run_ops(self, *ops, status=0):
        actions = self.write("a b/a.jsonl", "".join(json.dumps(op) + "\n" for op in ops))
        done = self.reel("trace", "--movie", HERO, actions, status=status)
        return [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    def test_keyframes_are_an_object_a_built_in_or_a_file(self):
        right = {"version": 2, "keyframes": [{"time": 100, "position": {"x": 100}}]}
        path = self.write("a b/fx/right.json", b"\xef\xbb\xbf" + json.dumps(right, indent=1).encode())
        for keyframes in [right, "fx/right", "fx/right.json", str(path), "shake"]:
            x = -200 if keyframes == "shake" else 200
            with self.subTest(keyframes):
                animate = {"op": "animate", "keyframes": keyframes, "parallel": True}
                (line,), _ = self.run_ops(animate, animate, {"op": "update", "dt": 250})
                self.assertEqual((line["values"], line["errors"]), ({"position.x": x}, []))
        controller = CONTROLLER.replace('"clip": "idle"', '"clip": "idle", "animate": "fx/right.json"')
        first = json.loads(self.trace(controller=controller).stdout.splitlines()[0])
        self.assertEqual(first["values"]["position.x"], 100)
        done = self.trace(1, controller=controller.replace("right", "left"))
        self.assertRegex(done.stderr, r"animate: .*fx/left\.json")

    def test_the_newer_ops_refuse_what_is_wrong(self):
        cases = [
            ({"op": "animate", "keyframes": "shiver"}, "unknown_animation"),
            ({"op": "animate", "keyframes": {"keyfarmes": []}}, "bad_value"),
            ({"op": "restore", "name": "never"}, "bad_reference"),
            ({"op": "seek", "time": 5}, "unknown_track"),
            ({"op": "seek", "time": "nan", "track": 1}, "bad_value"),
            ({"op": "set_layer_speed", "layer": "arms", "speed": 0}, "unknown_layer"),
            ({"op": "queue", "state": "fly"}, "unknown_state"),
            ({"op": "spawn", "state": "hit", "transform": [1, 0, 0, 1]}, "bad_value"),
            ({"op": "spawn", "state": "hit", "transform": [1, 0, 0, 1, 1e300, 0]}, "bad_value"),
            ({"op": "set_color", "add": [1, 1, 1, "0"]}, "bad_value"),
            ({"op": "set_color_matrix", "matrix": [0] * 20, "part": "wing"}, "unknown_part"),
            ({"op": "set_slot", "part": "hand", "id": -1}, "bad_value"),
        ]
        update = {"op": "update", "dt": 0}
        (line,), _ = self.run_ops(*[op for op, _ in cases], update)
        self.assertEqual([error["code"] for error in line.pop("errors")], [code for _, code in cases])
        self.assertEqual({**line, "errors": []}, self.run_ops(update)[0][0])

    def test_a_restore_repeats_what_followed_the_save(self):
        start = [{"op": "update", "dt": 90}, {"op": "cross_fade", "state": "hit", "duration": 300}]
        start += [{"op": "animate", "keyframes": "shake"}, {"op": "queue", "state": "walk", "duration": 50}]
        start += [{"op": "update", "dt": 20}, {"op": "save", "name": "存"}]
        later = [{"op": "update", "dt": 200}, {"op": "set_layer_speed", "layer": "base", "speed": 0.5}]
        later += [{"op": "seek", "time": 600}, {"op": "update", "dt": 200}]
        lines, _ = self.run_ops(*start, *later, {"op": "restore", "name": "存"}, *later)
        self.assertEqual(lines[2:4], lines[4:])
        self.assertEqual(lines[-1]["layers"][0]["tracks"][-1]["state"], "walk")
        options = ["--actions", self.folder / "a b/a.jsonl", "--at"]
        numpy.testing.assert_array_equal(self.render(*options, 210), self.render(*options, 610))

    def test_each_of_30000_labels_has_its_state(self):
        animations = {f"label {i}": {"total_frames": 1, "time_lines": {}} for i in range(30000)}
        movie = {"format_version": 1, "name": "m", "frame_rate": 24, "base_animations": {}, "animations": animations}
        self.write("many/animation.json", json.dumps(movie))
        actions = self.write("a.jsonl", '{"op": "play", "state": "label 29999"}\n{"op": "update", "dt": 1}')
        line = json.loads(self.reel("trace", "--movie", "many", actions).stdout)
        self.assertEqual(line["layers"][0]["tracks"][0]["state"], "label 29999")

    def test_the_manual_s_example_prints_what_it_says(self):
        page = (SOURCE / "docs/controller.md").read_text(encoding="utf-8")
        controller, actions, line = re.findall(r"^```json\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        printed = [json.loads(text) for text in self.trace(controller=controller, actions=actions).stdout.splitlines()]
        self.assertEqual([text["errors"] for text in printed], [[]] * len(printed))
        self.assertIn(json.loads(line), printed)


main()
