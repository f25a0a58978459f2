"""Old and hostile SWFs, through the reel program."""

import json
import os
import struct
import subprocess
import zlib

from reel_test import REEL, ReelTest, main

MIB = 1 << 20
HEADER = b"\x00\x00\x18\x02\x00"  # No stage, 24 frames a second, two frames.


def tag(code, contents=b""):
    return struct.pack("<HI", code << 6 | 63, len(contents)) + contents


def labelled_swf(*labels):
    body = HEADER + tag(2, b"\x01\x00\x00\x00\x00\x00\x00") + tag(26, b"\x02\x01\x00\x01\x00")
    body += b"".join(tag(43, label + b"\0") + tag(1) for label in labels) + tag(0)
    return b"FWS\x05" + struct.pack("<I", len(body) + 8) + body


class OldFiles(ReelTest):
    def animations(self, name, *options):
        self.reel("convert", name, "-o", "out", *options)
        return list(json.loads((self.folder / "out/animation.json").read_bytes().decode("utf-8"))["animations"])

    def test_labels_in_code_pages(self):
        for encoding, labels in (("GBK", ["待机", "攻击"]), ("SHIFT_JIS", ["待機", "ソード"])):
            with self.subTest(encoding):
                self.write("old.swf", labelled_swf(*(label.encode(encoding) for label in labels)))
                self.assertEqual(self.animations("old.swf"), labels)
                self.assertEqual(self.animations("old.swf", "--encoding", encoding), labels)
                self.assertEqual(len(self.animations("old.swf", "--encoding", "ASCII")), 2)

    def test_file_names_in_code_pages(self):
        cases = [("英雄", "GBK", []), ("ソード", "SHIFT_JIS", []), ("ｱｲ", "CP932", ["--encoding=CP932"])]
        for name, encoding, options in cases:
            with self.subTest(name):
                path = self.write(os.fsdecode(name.encode(encoding) + b".swf"), labelled_swf(b"a", b"b"))
                self.assertEqual(json.loads(self.reel("info", path, "--json", *options).stdout)["name"], name)

    def test_any_name_and_wrapping(self):
        swf = labelled_swf(b"a", b"b")
        projector = b"MZ" + bytes(64) + swf + struct.pack("<II", 0xFA123456, len(swf))
        for name, contents in (("OLD.SWF", swf), ("f_00001a", swf), ("game.exe", projector)):
            with self.subTest(name):
                self.write(name, contents)
                self.assertEqual(self.animations(name), ["a", "b"])

    def test_a_truncated_file_gives_its_complete_frames_unless_strict(self):
        self.write("cut.swf", labelled_swf(b"a", b"b")[:-8])
        self.assertEqual(self.animations("cut.swf"), ["a"])
        self.assertIn("truncated", self.reel("convert", "cut.swf", "-o", "strict", "--strict", status=1).stderr)
        self.assertFalse((self.folder / "strict").exists())

    def test_a_bomb_is_refused_within_512_mib(self):
        deflater = zlib.compressobj()
        start = deflater.compress(HEADER) + deflater.flush(zlib.Z_FULL_FLUSH)
        zeros = deflater.compress(bytes(MIB)) + deflater.flush(zlib.Z_FULL_FLUSH)
        path = self.write("bomb.swf", b"CWS\x0a" + struct.pack("<I", 1000) + start + zeros * 2048)
        with subprocess.Popen([REEL, "info", path], stderr=subprocess.PIPE, encoding="utf-8") as process:
            message = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 1)
        self.assertIn("the limit of 256 MiB", message)
        with open(REEL, "rb") as program:
            if b"Sanitizer" in program.read():
                self.skipTest("a sanitizer's own memory would be counted")
        self.assertLess(usage.ru_maxrss * 1024, 512 * MIB)


if __name__ == "__main__":
    main()
