#!/usr/bin/env python3
"""Makes docs/images/hero.webp, the README's first picture: the demo character's animations side by side."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
FPS, SECONDS, WIDTH, HEIGHT = 25, 2, 280, 280
PANELS = [("idle", "leaf"), ("walk", "crown"), ("hit", "party")]


def main() -> None:
    reel = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/reel")
    frames = [Image.new("RGB", (WIDTH * len(PANELS), HEIGHT)) for _ in range(FPS * SECONDS)]
    with tempfile.TemporaryDirectory() as folder:
        for column, (animation, skin) in enumerate(PANELS):
            timing = ["--fps", str(FPS), "--duration", str(1000 * SECONDS), "--smooth"]
            look = ["--skin", skin, f"--view=-160,-258,{WIDTH},{HEIGHT}", "--background", "#dfe8f0"]
            command = [reel, "render", str(ROOT / "samples/hero.swf"), "-a", animation, *timing, *look]
            subprocess.run([*command, "-o", f"{folder}/%d.png"], check=True)
            for number, frame in enumerate(frames):
                with Image.open(f"{folder}/{number}.png") as panel:
                    frame.paste(panel, (column * WIDTH, 0))
    out = ROOT / "docs/images/hero.webp"
    frames[0].save(out, save_all=True, append_images=frames[1:], duration=1000 // FPS, quality=70, method=5)


if __name__ == "__main__":
    main()
