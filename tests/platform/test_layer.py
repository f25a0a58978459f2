"""A batch's workers, files that are dropped on the program, and the width of enums."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

from reel_test import REEL, SOURCE, ReelTest, main

HERO = SOURCE / "samples/hero.swf"


class Layer(ReelTest):
    def test_narrow_enums_do_not_compile(self):
        for standard in ["c99", "c11"]:
            command = ["cc", f"-std={standard}", "-fsyntax-only", f"-I{SOURCE}/include", SOURCE / "examples/minimal.c"]
            subprocess.run(command, check=True)
            refused = subprocess.run([*command, "-fshort-enums"], capture_output=True, text=True)
            self.assertRegex(refused.stderr, "error: .*needs.32.bit.enums")

    def test_a_worker_has_the_streams_of_its_batch(self):
        subprocess.run([REEL, "convert", "/dev/stdin", "--json", "-o", self.folder / "out"], input=HERO.read_bytes(),
                       stdout=subprocess.DEVNULL, check=True, timeout=60)
        self.assertTrue((self.folder / "out/animation.json").exists())

    def test_a_file_whose_worker_dies_is_tried_again_alone(self):
        os.mkfifo(self.folder / "waits.swf")  # Its worker waits for a writer, which never comes.
        command = [REEL, "convert", "waits.swf", HERO, "--json", "--jobs", "2"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as batch:
            self.addCleanup(batch.kill)
            children, killed = Path(f"/proc/{batch.pid}/task/{batch.pid}/children"), set()
            if not children.exists():
                batch.kill()
                self.skipTest("this system does not list a process's children")
            # Stop at two: a third child may be LeakSanitizer's, and the program cannot exit without it.
            while batch.poll() is None and len(killed) < 2:
                workers = children.read_text().split()
                if (self.folder / "output/hero").exists() and len(workers) == 1 and workers[0] not in killed:
                    killed.add(workers[0])
                    os.kill(int(workers[0]), signal.SIGKILL)
                time.sleep(0.01)
            try:
                report = json.loads(batch.communicate(timeout=60)[0])
            finally:
                batch.kill()
        self.assertEqual((len(killed), report["converted"]), (2, 1))
        self.assertEqual([row["message"] for row in report["failures"]], ["waits.swf: the converter stopped: Killed"])

    def test_swfs_without_a_command_are_converted_beside_themselves(self):
        for name in ["a/hero.swf", "a/HERO.SWF", "b/c/fox.swf"]:
            self.write(name, HERO.read_bytes())
        self.reel("a/hero.swf", "a/HERO.SWF", "b")
        found = sorted(str(path.parent.relative_to(self.folder)) for path in self.folder.rglob("animation.json"))
        self.assertEqual(found, ["a/HERO-2", "a/hero", "b/c/fox"])
        self.assertIn("unknown command", self.reel("b", status=2).stderr)
        self.assertIn("--beside cannot go", self.reel("convert", "b", "--beside", "-o", "x", status=2).stderr)


if __name__ == "__main__":
    main()
