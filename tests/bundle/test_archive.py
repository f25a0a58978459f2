"""reel convert on whole folders."""

import json
import os
import pty
import re
import resource
import shlex
import shutil
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

from reel_test import REEL, SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"
SANITIZED = re.search(rb"__[at]san_init", Path(REEL).read_bytes()) is not None


def tiny_swf(label="idle", side=2):
    """One bitmap under one label."""

    def tag(code, body):
        return struct.pack("<HI", code << 6 | 63, len(body)) + body

    bitmap = tag(36, struct.pack("<HBHH", 1, 5, side, side) + zlib.compress(b"\xff\x80\x40\x20" * side * side, 1))
    body = b"\0" + struct.pack("<HH", 24 << 8, 1) + bitmap + tag(43, label.encode() + b"\0")
    body += tag(70, struct.pack("<BBHH", 2, 0, 1, 1)) + tag(1, b"") + tag(0, b"")
    return b"FWS\x0a" + struct.pack("<I", len(body) + 8) + body


class Archive(ReelTest):
    def bundles(self, output="out"):
        """Each bundle's folder, and the label that tells which input it came from."""
        root = self.folder / output
        return {
            str(path.parent.relative_to(root)): next(iter(json.loads(path.read_bytes())["animations"]))
            for path in root.rglob("animation.json")
        }

    def batch(self, *arguments, status=0):
        return json.loads(self.reel("convert", *arguments, "-o", "out", "--json", status=status).stdout)

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, **options}
        process = subprocess.Popen([REEL, "convert", *map(str, arguments)], cwd=self.folder, text=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def test_the_structure_is_kept_and_equal_stems_stay_apart(self):
        wanted = {
            "a.swf": "a", "b/A.SWF": "b/A", "b/a.swf": "b/a-3", "b/a-2.swf": "b/a-2", "b/无扩展名": "b/无扩展名",
            "b.swf": "b-2", "c/d/...swf": "c/d/...swf", "c/d/e f.dat": "c/d/e f", "c/new\nline.swf": "c/new\nline",
        }
        for name in wanted:
            self.write(f"in/{name}", tiny_swf(name))
        movie = tiny_swf("game.exe")
        projector = b"MZ" + bytes(100) + movie + struct.pack("<II", 0xFA123456, len(movie))
        self.write("in/game.exe", projector + b"a certificate")
        self.write("in/setup.exe", b"MZ" + bytes(100) + struct.pack("<II", 0xFA123456, 50))
        self.write("in/notes.txt", "FWS is how a SWF starts")
        self.write("in/._a.swf", b"\0\5\26\7" + bytes(100))
        os.symlink("..", self.folder / "in/b/loop")
        os.mkfifo(self.folder / "in/pipe.swf")
        text = self.reel("convert", "in", "-o", "out").stdout
        self.assertEqual(self.bundles(), {"game": "game.exe", **{folder: name for name, folder in wanted.items()}})
        self.assertIn("in/b.swf shares its name with another input, so its bundle is out/b-2", text)
        self.assertEqual(len(re.findall(r"^\[\d+/10\] in/", text, re.MULTILINE)), 10)

    def test_links_to_folders_are_followed_once(self):
        self.write("game/in/z/a.swf", tiny_swf("a"))
        self.write("game/disc/b.swf", tiny_swf("b"))
        self.write("game/beside.swf", tiny_swf("beside"))
        links = {"in/alias": "z", "in/more": "../disc", "in/up": "..", "disc/back": "../in", "disc/loop": "."}
        for link, target in links.items():
            os.symlink(target, self.folder / "game" / link)
        self.batch("game/in")
        self.assertEqual(self.bundles(), {"z/a": "a", "more/b": "b"})

    def test_a_failure_is_named_once_whatever_its_name(self):
        names = [b"in/" + "坏".encode("GBK") + b".swf", b"in/gone.swf?v=2"]
        for name in names:
            self.write(os.fsdecode(name), "<html>")
        failures = self.batch("in", status=1)["failures"]
        self.assertEqual([row.get("input_hex", row["input"]) for row in failures], ["in/gone.swf?v=2", names[0].hex()])
        self.assertEqual([row["message"].count("in/") for row in failures], [1, 1])
        self.write("good/a.swf", tiny_swf())
        self.write("file", "")
        self.assertIn("good/a.swf: file/a: cannot", self.reel("convert", "good", "-o", "file", status=1).stderr)

    def test_several_inputs(self):
        for name in ["x/hero.swf", "y/hero.swf", "z/hero.swf"]:
            self.write(name, tiny_swf(name))
        self.reel("convert", "x/hero.swf", "y/hero.swf", "./x/hero.swf", "z/")
        self.assertEqual(self.bundles("output"), {"hero": "x/hero.swf", "hero-2": "y/hero.swf", "z/hero": "z/hero.swf"})
        (self.folder / "empty").mkdir()
        self.assertIn("no SWF in this folder", self.reel("convert", "empty", status=1).stderr)

    def test_failures_are_listed_at_the_end(self):
        self.write("in/a.swf", "<html>")
        self.write("in/b.swf", tiny_swf()[:-6])  # Without its End tag, and so no less whole.
        self.write("in/cut.swf", HERO.read_bytes()[:-40])
        os.symlink("nowhere", self.folder / "in/lost.swf")
        done = self.reel("convert", "in", "-o", "out", status=1)
        self.assertRegex(done.stdout, "\nin/cut.swf is cut short, .*\n2 converted, 0 up to date, 2 failed")
        self.assertRegex(done.stderr, r"warning: in/cut.swf.*\n(.*\n)*.*error: in/a.swf.*\n.*error: in/lost.swf.*\n$")
        report = self.batch("in", "--force", status=1)
        self.assertEqual([(row["input"], row["code"]) for row in report["failures"]],
                         [("in/a.swf", "bad_format"), ("in/lost.swf", "unreadable")])
        self.assertEqual([(row["status"], bool(row["warnings"])) for row in report["files"]],
                         [("failed", False), ("converted", True), ("converted", True), ("failed", False)])
        self.assertEqual([row["input"] for row in report["files"] if row.get("cut_short")], ["in/cut.swf"])
        self.assertEqual(self.batch("in", "--strict", status=1)["failed"], 4)

    def test_a_second_run_skips_what_is_up_to_date(self):
        def converted(*options):
            return [row["input"][3] for row in self.batch("in", *options)["files"] if row["status"] == "converted"]

        for name in "abcd":
            self.write(f"in/{name}.swf", tiny_swf())
        self.assertEqual(converted(), list("abcd"))
        self.write("in/a.swf", tiny_swf())
        self.assertEqual(converted("--jobs", 1), [])
        self.write("in/b.swf", tiny_swf("walk"))
        (self.folder / "out/c/atlas-0.png").unlink()
        self.write("out/d/animation.json", "")
        self.assertEqual(converted(), list("bcd"))
        edited = self.folder / "out/a/animation.json"
        edited.write_text(edited.read_text().replace('"idle"', '"mine"'))
        page = self.folder / "out/b/atlas-0.png"
        page.write_bytes(page.read_bytes()[:40].ljust(page.stat().st_size, b"\0"))
        self.assertEqual((converted(), self.bundles()["a"]), (["b"], "mine"))
        self.assertEqual(converted("--scale", 2), list("abcd"))
        self.assertEqual(converted("--scale", 2, "--force"), list("abcd"))

    def test_two_thousand_files_at_flat_memory(self):
        count = 200 if SANITIZED else 2000
        damage = [b"", b"<html>not found</html>", b"CWS\x0a\xff\xff\0\0" + bytes(50), tiny_swf()[:9]]
        names = [f"in/{number % 23}/{number}.swf" for number in range(count)]
        for number, name in enumerate(names):
            self.write(name, damage[number // 20 % 4] if number % 20 == 7 else tiny_swf(name))
        process = self.start("in", "-o", "out", "--jobs", 2)
        lines, peaks = [], []
        for line in process.stdout:
            lines.append(line)
            if len(lines) % 50 == 0:
                peaks += re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        self.assertEqual(process.wait(), 1)
        self.assertEqual(sorted(re.findall(r"error: (in/\S+swf)", "".join(lines))), sorted(names[7::20]))
        self.assertEqual(set(self.bundles().values()), set(names) - set(names[7::20]))
        if not SANITIZED:
            self.assertGreater(len(peaks), 2)
            self.assertLess(int(peaks[-1]) - int(peaks[0]), 1024, "kB")

    def test_the_memory_bound(self):
        if SANITIZED:
            self.skipTest("a sanitizer cannot run under a memory limit")
        self.write("in/large.swf", tiny_swf(side=4000))
        self.write("in/small.swf", tiny_swf())
        options = ["in", "--fit", "none", "--jobs", 2, "--memory"]
        report = self.batch(*options, 32, status=1)
        self.assertEqual([(row["input"], row["code"]) for row in report["failures"]], [("in/large.swf", "no_memory")])
        self.assertIn("--memory", report["failures"][0]["message"])
        self.assertEqual(list(self.bundles()), ["small"])
        self.assertEqual(self.batch(*options, 256, "--force")["converted"], 2, "what half is too little for gets all")

    def test_a_terminal_gets_a_bar(self):
        for name in "abc":
            self.write(f"in/{name}.swf", tiny_swf())
        terminal, device = pty.openpty()
        process = self.start("in", "-o", "out", stderr=device, env={**os.environ, "TERM": "xterm"})
        self.assertRegex(process.stdout.read(), r"^3 converted")
        self.assertRegex(os.read(terminal, 4096).decode(), r"\r\[#* +\] \d/3")
        os.close(terminal)
        os.close(device)

    def test_ctrl_c_and_a_kill_lose_nothing(self):
        for number in range(400):
            self.write(f"in/{number}.swf", tiny_swf(str(number)))
        for stop in [signal.SIGINT, signal.SIGKILL]:
            process = self.start("in", "-o", "out", "--force", "--shard", "1/1", start_new_session=True)
            for _ in range(5):
                process.stdout.readline()
            os.killpg(process.pid, stop)
            self.assertEqual("Interrupted" in process.stdout.read(), stop == signal.SIGINT)
            self.assertEqual(process.wait(), -stop)
            folders = [name for name in os.listdir(self.folder / "out") if stop == signal.SIGINT or name[0] != "."]
            for name in folders[:8] + [name for name in folders if name[0] == "."]:
                self.assertIn(name, json.loads(self.reel("info", f"out/{name}", "--json").stdout)["animations"])

    def test_a_full_disk_leaves_the_old_bundle(self):
        self.reel("convert", self.write("a.swf", tiny_swf("old")), "-o", "out/a")
        done = self.reel("convert", HERO, "-o", "out/a", status=1,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertIn("cannot write", done.stderr)
        self.assertEqual((self.bundles(), os.listdir(self.folder / "out")), ({"a": "old"}, ["a"]))

    def test_the_working_directory_can_be_the_output(self):
        for label in ["old", "new"]:
            self.reel("convert", self.write("a.swf", tiny_swf(label)), "-o", ".")
        self.assertEqual(self.bundles("."), {".": "new"})
        self.assertEqual(len(os.listdir(self.folder)), 5)

    def test_watch(self):
        self.write("in/a.swf", tiny_swf("first"))
        self.write("in/same.swf", tiny_swf("same"))
        process = self.start("in", "-o", "out", "--watch")
        self.wait_until(lambda: "Watching" in process.stdout.readline())
        self.write("in/a.swf", "broken")
        self.wait_until(lambda: "error: in/a.swf" in process.stdout.readline())
        self.assertEqual(self.bundles()["a"], "first")
        self.write("in/a.swf", tiny_swf("second"))
        self.write("in/more/b.swf", tiny_swf("added"))
        lines = []
        self.wait_until(lambda: lines.append(process.stdout.readline()) or "".join(lines).count(" -> ") == 2)
        self.assertEqual(self.bundles(), {"a": "second", "same": "same", "more/b": "added"})
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)

    def test_the_gnu_parallel_recipe(self):
        if not shutil.which("parallel"):
            self.skipTest("GNU parallel is not installed")
        for number in range(12):
            self.write(f"archive/{number % 2}/{number // 4}.{['swf', 'SWF'][number // 2 % 2]}", tiny_swf(str(number)))
        self.reel("convert", "archive", "-o", "out")
        recipe = re.search(r"```sh\n(parallel .*?)```", (SOURCE / "docs/archives.md").read_text(), re.DOTALL)[1]
        self.write("machines.txt", "2/:\n")  # GNU parallel's name for this machine, without ssh.
        self.write("bin/reel", f'#!/bin/sh\nexec {shlex.quote(REEL)} "$@"\n').chmod(0o755)
        environment = {**os.environ, "HOME": str(self.folder), "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}
        subprocess.run(recipe, shell=True, cwd=self.folder, env=environment, check=True, capture_output=True)
        self.assertEqual(self.bundles("bundles"), self.bundles())
        reports = [json.loads(path.read_text()) for path in self.folder.glob("report-*.json")]
        self.assertEqual(sum(len(report["files"]) for report in reports), 12)
        self.assertGreater(sum(report["converted"] > 0 for report in reports), 1)


if __name__ == "__main__":
    main()
