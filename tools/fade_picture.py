#!/usr/bin/env python3
"""Makes docs/images/self-cross-fade.webp: a flinch that is interrupted, with plain restarts and with cross-fades."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

ROOT = Path(__file__).resolve().parents[1]
FPS, WIDTH, HEIGHT, SCALE, CAPTION_HEIGHT = 25, 210, 196, 0.7, 26
SPEED = 0.5
BACKGROUND, INK = "#dfe8f0", "#33404d"
PANELS = [("play", 0), ("cross_fade, 160 ms", 160)]
# Each state, and the milliseconds until the next.
SCRIPT = [("idle", 120), ("hit", 220), ("hit", 220), ("hit", 540), ("idle", 220)]


def render(reel: str, fade_ms: int, folder: Path) -> list[Path]:
    calls: list[dict[str, object]] = [{"op": "set_speed", "speed": SPEED}]
    for number, (state, ms) in enumerate(SCRIPT):
        calls.append({"op": "cross_fade", "state": state, "duration": fade_ms if number else 0})
        calls.append({"op": "update", "dt": ms / SPEED})
    folder.mkdir()
    actions = folder / "actions.jsonl"
    actions.write_text("\n".join(map(json.dumps, calls)))
    look = [f"--view=-165,-262,{WIDTH / SCALE},{HEIGHT / SCALE}", "--scale", str(SCALE), "--background", BACKGROUND]
    command = [reel, "render", str(ROOT / "samples/hero.swf"), "--actions", str(actions), "--smooth", "--fps", str(FPS)]
    subprocess.run([*command, *look, "-o", str(folder / "%04d.png")], check=True)
    return sorted(folder.glob("*.png"))


def compose(panels: tuple[Path, ...]) -> Image.Image:
    frame = Image.new("RGB", (WIDTH * len(panels), HEIGHT + CAPTION_HEIGHT), BACKGROUND)
    font = ImageFont.truetype("DejaVuSans.ttf", 14)
    for column, (path, (caption, _)) in enumerate(zip(panels, PANELS)):
        with Image.open(path) as panel:
            frame.paste(panel, (column * WIDTH, 0))
        ImageDraw.Draw(frame).text((column * WIDTH + WIDTH // 2, HEIGHT + 2), caption, INK, font, anchor="mt")
    return frame


def main() -> None:
    reel = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/reel")
    with tempfile.TemporaryDirectory() as folder:
        columns = [render(reel, fade_ms, Path(folder) / str(fade_ms)) for _, fade_ms in PANELS]
        frames = [compose(panels) for panels in zip(*columns)]
    out = ROOT / "docs/images/self-cross-fade.webp"
    frames[0].save(out, save_all=True, append_images=frames[1:], duration=1000 // FPS, quality=40, method=6)


if __name__ == "__main__":
    main()
