"""samples/hero.swf is what its generator makes."""

import subprocess
import zlib

from reel_test import BUILD, SOURCE, ReelTest, main


class Sample(ReelTest):
    def test_is_current(self):
        subprocess.run([BUILD / "tests/make-hero", self.folder / "hero.swf"], check=True)
        folders = self.folder, SOURCE / "samples"
        made, kept = (zlib.decompress((folder / "hero.swf").read_bytes()[8:]) for folder in folders)
        self.assertTrue(made == kept, "run build/tests/make-hero samples/hero.swf")


main()
