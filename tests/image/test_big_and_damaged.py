"""Pictures that are cut short, very large, or small files that claim to be large."""

import io
import resource
import struct
import zlib

import numpy as np
from PIL import Image
from reel_test import ReelTest, main


def jpeg(image, **options):
    file = io.BytesIO()
    image.save(file, "JPEG", **options)
    return file.getvalue()


def swf_with(code, bitmap):
    """A SWF that shows one bitmap."""
    def tag(number, body):
        return struct.pack("<HI", number << 6 | 63, len(body)) + body

    tags = tag(code, b"\1\0" + bitmap) + tag(26, b"\2\1\0\1\0") + tag(1, b"") + tag(0, b"")
    return b"FWS\x08" + struct.pack("<I", 13 + len(tags)) + b"\0\0\x18\1\0" + tags


def flat_png(side):
    def chunk(name, body):
        return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))

    header, rows = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0), zlib.compress(bytes(side * (1 + side // 8)))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


NOISE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (64, 64, 3), dtype=np.uint8))
BASELINE, PROGRESSIVE = jpeg(NOISE), jpeg(NOISE, progressive=True)
JPEGS = {  # Whether each is whole.
    BASELINE[:-2]: True,
    PROGRESSIVE[:-2]: True,
    BASELINE[: len(BASELINE) // 2]: False,
    BASELINE[: len(BASELINE) // 2] + BASELINE[-2:]: False,
    PROGRESSIVE[: len(PROGRESSIVE) // 2]: False,
    PROGRESSIVE[: PROGRESSIVE.rindex(b"\xff\xc4")]: False,
}


class InSwfs(ReelTest):
    def test_a_bitmap_that_is_cut_short_gets_a_warning(self):
        def lossless(size):
            return b"\5\x08\0\x08\0" + zlib.compress(b"\xff" * size)

        cases = [(21, data, whole) for data, whole in JPEGS.items()]
        cases += [(20, lossless(256), True), (20, lossless(99), False)]
        for index, (code, data, whole) in enumerate(cases):
            with self.subTest(index):
                self.write("a.swf", swf_with(code, data))
                self.assertRegex(self.reel("convert", "a.swf").stderr, "^$" if whole else "bitmap 1 is incomplete")
                self.reel("convert", "a.swf", "--strict", status=0 if whole else 1)


class InBundles(ReelTest):
    def test_info_checks_a_page_unless_it_is_huge(self):
        self.write("b/animation.json", """{"frame_rate": 24, "base_animations": {},
            "animations": {"a": {"time_lines": {"1": [{"id": 1, "place_frame": 0, "duration": 1}]}}}}""")
        self.write("b/1.png", flat_png(64)[:-20])
        self.assertIn("damaged PNG", self.reel("info", "b", status=1).stderr)
        self.write("b/1.png", flat_png(16384))
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        self.assertIn("not checked for damage", self.reel("info", "b").stdout)
        self.assertLessEqual(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, max(before, 512 << 10))


class InScenes(ReelTest):
    def show(self, contents, *options, **run):
        self.write("game/figure/a", contents)
        self.write("game/scene/s.txt", "changeFigure:a -duration=0;")
        return self.reel("render", "game/scene/s.txt", "--at=0", "--scale=0.1", *options, "-o", "a.png", **run).stderr

    def centre(self):
        with Image.open(self.folder / "a.png") as image:
            return image.getpixel((128, 72))

    def test_a_jpeg_that_is_cut_short_gets_a_warning(self):
        for index, (data, whole) in enumerate(JPEGS.items()):
            with self.subTest(index):
                self.assertRegex(self.show(data), "^$" if whole else "s.txt:1: .*a: damaged JPEG")
                self.assertEqual(self.centre()[3], 255)
                self.show(data, "--strict", status=0 if whole else 1)

    def test_a_large_progressive_jpeg_is_shown(self):
        data = jpeg(Image.new("RGB", (7000, 7000), (200, 0, 0)), progressive=True, subsampling=0)
        self.assertEqual(self.show(data), "")
        self.assertLess(abs(np.subtract(self.centre(), (200, 0, 0, 255))).max(), 3)
        self.assertIn("cut short", self.show(data[:2000]))

    def test_a_small_file_of_a_huge_picture_is_refused_before_it_is_decoded(self):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        stderr = self.show(flat_png(16384))
        self.assertIn("16384x16384, over the limit", stderr)
        self.assertLessEqual(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, max(before, 512 << 10))


main()
