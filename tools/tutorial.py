#!/usr/bin/env python3
"""Follows docs/tutorial.md with the fox, as a reader would. `reel` must be on the PATH.

usage: tutorial.py FOLDER [SECTION]   does the common steps in FOLDER, then those of one section, such as "In C"
       tutorial.py --pictures         makes docs/images/tutorial from what the steps draw

A block of shell is run, a block of text must be part of what the last one printed, and any other block is saved under
the last file name before it.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def follow(folder: Path, section: str = "") -> None:
    common, *sections = re.split(r"^### ", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
    steps = common + (next(text for text in sections if text.startswith(section)) if section else "")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "samples/hero.swf", folder)
    printed = ""
    for prose, language, block in re.findall(r"(.*?)^```(\w+)\n(.*?)^```", steps, re.MULTILINE | re.DOTALL):
        if language == "sh":
            printed = subprocess.check_output(["sh", "-ec", block], cwd=folder, encoding="utf-8")
            print(printed, end="")
        elif language != "text":
            (folder / re.findall(r" as `([\w.]+)`", prose)[-1]).write_text(block, encoding="utf-8")
        elif block not in printed:
            sys.exit(f"the tutorial shows\n{block}but its command printed\n{printed}")


def make_pictures() -> None:
    from PIL import Image, ImageSequence

    def shrunk(image: Image.Image) -> Image.Image:
        opaque = Image.alpha_composite(Image.new("RGBA", image.size, "#dfe8f0"), image.convert("RGBA"))
        return opaque.convert("RGB").resize((image.width * 2 // 3, image.height * 2 // 3))

    out = ROOT / "docs/images/tutorial"
    out.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        follow(Path(folder))
        with Image.open(f"{folder}/walk.png") as sheet:
            shrunk(sheet).save(out / "walk.webp", quality=70)
        with Image.open(f"{folder}/fade.webp") as fade:
            first, *rest = map(shrunk, ImageSequence.Iterator(fade))
        first.save(out / "fade.webp", save_all=True, append_images=rest, duration=33, quality=50)


if __name__ == "__main__":
    if sys.argv[1:] == ["--pictures"]:
        make_pictures()
    else:
        follow(Path(sys.argv[1]), *sys.argv[2:])
