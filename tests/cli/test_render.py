"""`reel render`: each output form, read back with PIL, and bad input."""

import json

import numpy as np
from PIL import Image, ImageSequence
from reel_test import SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
WALK = ["--animation", "walk", "--scale", "0.5"]


def pixels(image):
    """RGBA, with the colour of what is transparent cleared."""
    array = np.array(image.convert("RGBA"), dtype=int)
    return array * (array[..., 3:] > 0)


def read(path):
    with Image.open(path) as image:
        return pixels(image)


class Outputs(ReelTest):
    def numbered(self, *options):
        self.reel("render", HERO, *WALK, *options, "-o", "100%/f-%04d.png")
        return [read(path) for path in sorted(self.folder.glob("100%/*"))]

    def animated(self, name, *options):
        """The frames, and the time that they last in all."""
        self.reel("render", HERO, *WALK, *options, "-o", name)
        with Image.open(self.folder / name) as image:
            self.assertEqual(image.info["loop"], 0)
            frames = [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(image)]
        return [frame for frame, _ in frames], sum(duration for _, duration in frames)

    def test_lossless_files_hold_the_numbered_frames(self):
        wanted = self.numbered()
        self.assertEqual(len(wanted), 24)
        self.assertFalse(np.array_equal(wanted[0], wanted[5]))
        for name in "walk.apng", "walk.WEBP":
            with self.subTest(name):
                frames, length = self.animated(name)
                self.assertTrue(np.array_equal(frames, wanted))
                self.assertEqual(length, 1000)

    def test_gif_is_close_with_and_without_a_background(self):
        for options in [], ["--background", "#468"]:
            with self.subTest(options):
                wanted = np.array(self.numbered(*options))
                frames, length = self.animated("walk.gif", *options)
                shown = wanted[..., 3] >= 128
                self.assertTrue(np.array_equal(np.array(frames)[..., 3] > 0, shown))
                self.assertLess(abs(np.array(frames) - wanted)[shown][:, :3].mean(), 2.5)
                self.assertEqual(length, 1000)

    def test_equal_frames_are_merged(self):
        frames, length = self.animated("walk.apng", "--fps", "72")
        self.assertEqual((len(frames), length), (24, 1000))
        frames, length = self.animated("walk.apng", "--fps", "72", "--smooth")
        self.assertEqual((len(frames), length), (72, 1000))

    def test_gif_rate_is_capped(self):
        done = self.reel("render", HERO, *WALK, "--fps", "60", "-o", "walk.gif")
        self.assertIn("at most 50 frames a second", done.stderr)
        self.assertIn("50 frames", done.stdout)

    def test_no_frame_is_short_enough_for_a_browser_to_slow_it(self):
        for name in "walk.webp", "walk.apng":
            done = self.reel("render", HERO, *WALK, "--fps", "120", "--smooth", "-o", name)
            self.assertIn("at most 90 frames a second", done.stderr)
            with Image.open(self.folder / name) as image:
                delays = [frame.load() and frame.info["duration"] for frame in ImageSequence.Iterator(image)]
            self.assertEqual((min(delays), sum(delays)), (11, 1000))

    def test_stills_by_frame_and_time(self):
        wanted = self.numbered()
        for options, frame in (["--frame", "7"], 7), (["--at=500"], 12), (["--frame=23", "--jobs", "1"], 23):
            with self.subTest(options):
                self.reel("render", HERO, *WALK, *options, "-o", "still.png")
                self.assertTrue(np.array_equal(read(self.folder / "still.png"), wanted[frame]))

    def test_the_default_view_holds_a_later_loop(self):
        def key(symbol, frame, duration, x):
            matrix = {"a": 1, "b": 0, "c": 0, "d": 1, "tx": x, "ty": 0}
            return {"id": symbol, "place_frame": frame, "duration": duration, "matrix": matrix}

        self.write("b/animation.json", json.dumps({
            "frame_rate": 25, "base_animations": {"2": {"time_lines": {"1": [key(1, 0, 2, 0), key(1, 2, 1, 100)]}}},
            "animations": {"a": {"time_lines": {"1": [key(2, 0, 1, 0), key(2, 1, 1, 1)]}}}}))
        Image.new("RGB", (20, 20), "red").save(self.folder / "b/1.png")
        self.write("a.jsonl", '{"op": "play", "state": "a"}')
        for options in [], ["--actions", "a.jsonl"]:
            self.reel("render", "b", *options, "--frame=2", "-o", "still.png")
            self.assertEqual(read(self.folder / "still.png")[..., 3].sum(), 20 * 20 * 255)
            self.assertIn("120x20", self.reel("render", "b", *options, "--duration=120", "-o", "a.gif").stdout)

    def test_view_and_background(self):
        self.reel("render", HERO, "--frame", "0", "--view=-100,-300,200,150", "--scale", "2", "--background", "#102030",
                  "-o", "still.png")
        still = read(self.folder / "still.png")
        self.assertEqual(still.shape, (300, 400, 4))
        self.assertEqual(list(still[0, 0]), [16, 32, 48, 255])
        self.assertNotEqual(list(still[290, 200]), [16, 32, 48, 255])

    def test_sheet_holds_every_frame(self):
        wanted = self.numbered()
        self.reel("render", HERO, *WALK, "--sheet", "-o", "sheet.png")
        sheet = read(self.folder / "sheet.png")
        height, width = wanted[0].shape[:2]
        columns = sheet.shape[1] // (width + 4)
        for number, frame in enumerate(wanted):
            y, x = 18 + number // columns * (height + 18), 4 + number % columns * (width + 4)
            self.assertTrue(np.array_equal(sheet[y : y + height, x : x + width], frame), number)


class BadInput(ReelTest):
    def test_one_message_and_no_output(self):
        self.write("empty.swf", b"")
        self.write("file", b"")
        cases = [
            (["none.swf"], 1, "none.swf: cannot read"),
            (["empty.swf"], 1, "empty.swf"),
            ([HERO, "--animation", "fly\x1b[2J"], 1, "idle.*walk.*hit"),
            ([HERO, "--view", "0,0,20000,10"], 1, "20000x10, over the limit"),
            ([HERO, "--duration", "1e11"], 1, "over the limit"),
            ([HERO, "-o", "file/out.gif"], 1, "file/out.gif: cannot write"),
            ([HERO, "-o", "out.jpg"], 2, "must end in"),
            ([HERO, "--scale", "0"], 2, "--scale takes a number"),
            ([HERO, "--scale", "nan"], 2, "--scale takes a number"),
            ([HERO, "--frame", "1.5"], 2, "--frame takes a whole number"),
            ([HERO, "--frame", "1", "--at", "1"], 2, "not both"),
            ([HERO, "--view", "0,0,5"], 2, "--view takes"),
            ([HERO, "--root", "top"], 2, "--root takes auto"),
            ([HERO, "--background", "#12345"], 2, "--background takes"),
            ([HERO, "--frmae", "1"], 2, "unknown option --frmae"),
            ([HERO, "--smooth=1"], 2, "takes no value"),
            ([HERO, "--frame"], 2, "needs a value"),
            ([], 2, "give one"),
        ]
        for arguments, status, message in cases:
            with self.subTest(arguments):
                done = self.reel("render", "-o", "out.gif", *arguments, status=status)
                self.assertRegex(done.stderr.splitlines()[0], message)
                self.assertNotIn("\x1b", done.stderr)
                self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["empty.swf", "file"])


main()
