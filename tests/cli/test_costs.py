"""Small files that once cost minutes. The limit on CPU time is far above what they need, and far below that."""

import json
import resource

from PIL import Image
from reel_test import ReelTest, main


def key(symbol, **more):
    return {"id": symbol, "place_frame": 0, "duration": 1, **more}


class Costs(ReelTest):
    def write_bundle(self, folder, sprites, animations):
        self.write(f"{folder}/animation.json",
                   json.dumps({"frame_rate": 24, "base_animations": sprites, "animations": animations}))
        Image.new("RGB", (4, 16), "red").save(self.folder / folder / "1.png")

    def run_limited(self, *arguments):
        return self.reel(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (8, 8))).stdout

    def test_many_labels_over_half_a_million_parts(self):
        sprites = {level: {"time_lines": {depth: [key(level - 1)] for depth in range(9)}} for level in range(2, 8)}
        self.write_bundle("b", sprites, {f"a{i}": {"time_lines": {1: [key(7)]}} for i in range(10000)})
        animations = json.loads(self.run_limited("info", "b", "--json"))["animations"]
        self.assertEqual(animations["a0"]["bounds"], [0, 0, 4, 16])
        self.assertEqual(animations["a9999"]["bounds"], [0, 0, 4, 16])

    def test_many_skin_slots(self):
        ids = range(2, 120002)
        slot = {"time_lines": {1: [key(1)]}, "labels": [{"frame": 0, "name": "skin_a"}]}
        lanes = {i: [key(i, name=f"n{i}")] for i in ids}
        self.write_bundle("b", dict.fromkeys(ids, slot), {"a": {"time_lines": lanes}})
        skins = json.loads(self.run_limited("info", "b", "--json"))["skins"]
        self.assertEqual((len(skins), skins[-1]["instances"]), (120000, ["n120001"]))


main()
