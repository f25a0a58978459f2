#!/usr/bin/env python3
"""Prints docs/reference.md, made from the comments and declarations of the public headers."""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[1] / "include/reel"
# In reading order, each with its library and the page that shows it in use.
CHAPTERS = {
    "base": ("reel", "embedding"),
    "geometry": ("reel", "embedding"),
    "texture": ("reel", "embedding"),
    "movie": ("reel", "bundle"),
    "catalog": ("reel", "bundle"),
    "sound": ("reel", "sounds"),
    "player": ("reel", "playing"),
    "pose": ("reel", "playing"),
    "overrides": ("reel", "playing"),
    "controller": ("reel", "controller"),
    "animator": ("reel", "animator"),
    "keyframes": ("reel", "keyframes"),
    "tween": ("reel", "keyframes"),
    "stage": ("reel", "scenes"),
    "scene": ("reel", "scenes"),
    "draw": ("reel", "draw-list"),
    "plan": ("reel", "draw-list"),
    "filter": ("reel", "draw-list"),
    "cpu": ("reel", "cpu-renderer"),
    "gl": ("reel-gl", "gl-renderer"),
    "image": ("reel-image", "embedding"),
    "convert": ("reel-convert", "converting"),
    "threads": ("reel-convert", "embedding"),
}
INTRODUCTION = """\
# C reference

Every public type and function. `tools/reference.py` makes this page from the headers, so change it there and run
`make format`. `reel/reel.h` includes all the headers of the `reel` library.
"""


def prose(comment: str) -> str:
    """A comment as Markdown: its paragraphs and list items, wrapped again."""
    text = re.sub(r"^ ?\* ?", "", comment[2:-2].strip(), flags=re.MULTILINE)
    blocks = []
    for paragraph in text.split("\n\n"):
        items = (" ".join(item.split()) for item in re.split(r"\n(?=- )", paragraph))
        blocks.append("\n".join(textwrap.fill(item, 120, break_on_hyphens=False) for item in items))
    return "\n\n".join(blocks)


def declarations(header: str) -> str:
    """The header without its frame, and with inline functions as prototypes."""
    header = re.sub(r"#ifdef __cplusplus\n.*\n#endif\n", "", header)
    header = re.sub(r"#ifndef REEL_API\n.*?#endif\n#endif\n", "", header, flags=re.DOTALL)
    header = re.sub(r"^#(ifndef REEL_\w+_H|define REEL_\w+_H|include .*|endif)\n", "", header, flags=re.MULTILINE)
    header = re.sub(r"^static inline (.*?) \{\n.*?^\}\n", r"\1;\n", header, flags=re.MULTILINE | re.DOTALL)
    return header.replace("REEL_API ", "")


def chapter(name: str) -> Iterator[str]:
    library, page = CHAPTERS[name]
    text = declarations((HEADERS / f"{name}.h").read_text(encoding="utf-8"))
    end = text.index("*/") + 2
    yield f"## reel/{name}.h"
    yield prose(text[:end])
    yield f"Library: `{library}`. Examples: [{page}.md]({page}.md)."
    yield "```h\n" + re.sub(r"\n{3,}", "\n\n", text[end:].strip()) + "\n```"


def main() -> None:
    unlisted = {path.stem for path in HEADERS.glob("*.h")} - CHAPTERS.keys() - {"reel"}
    if unlisted:
        raise SystemExit(f"reference.py: add to CHAPTERS: {', '.join(sorted(unlisted))}")
    contents = textwrap.fill(" · ".join(f"[{name}.h](#reel{name}h)" for name in CHAPTERS), 120)
    print("\n\n".join([INTRODUCTION.strip(), contents, *(part for name in CHAPTERS for part in chapter(name))]))


if __name__ == "__main__":
    main()
