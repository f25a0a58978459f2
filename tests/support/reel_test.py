"""What the tests of the reel program share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ.get("REEL_SOURCE", Path(__file__).resolve().parents[2]))
BUILD = Path(os.environ.get("REEL_BUILD", SOURCE / "build"))
SHARED = Path(os.environ.get("REEL_SHARED", SOURCE.parent / "shared"))
REEL = os.environ.get("REEL", str(BUILD / "reel"))


class ReelTest(unittest.TestCase):
    """Each test has an empty folder, `self.folder`, in which the program runs."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="reel-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def reel(self, *arguments, status=0, **options):
        done = subprocess.run(
            [REEL, *map(str, arguments)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, f"reel {arguments}: {done.stderr}")
        self.assertNotRegex(done.stderr, r"Sanitizer|runtime error:")
        return done

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def shared(self, name):
        if not (SHARED / name).exists():
            self.skipTest(f"there is no {SHARED / name}")
        return SHARED / name


def main():
    unittest.main(verbosity=2)
