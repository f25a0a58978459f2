#!/usr/bin/python3
"""Draws the pictures of docs/effects.md. usage: tools/effect_pictures.py [REEL], which needs PIL."""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
OUTPUT = ROOT / "docs/images/effects"
FRAME_MS = 80

STAGE = ("--scale", "0.125")
FIGURE = ("--scale", "0.2", "--view", "480,480,1600,900")
CLOSE_UP = ("--scale", "0.5", "--view", "1010,690,640,360")

POSE = '{"scale":{"x":0.6,"y":0.6},"position":{"y":220}}'
BACKGROUND = "changeBg:meadow.webp -duration=0;\n"
FOX = f"changeFigure:fox.png -id=fox -duration=0 -transform={POSE};\n"


@dataclass
class Shot:
    name: str
    script: str
    view: tuple[str, ...] = FIGURE
    moves: bool = False


def still(name: str, values: dict[str, object], target: str = "fox", view: tuple[str, ...] = FIGURE) -> Shot:
    transform = json.dumps(values, separators=(",", ":"))
    return Shot(name, f"{FOX}setTransform:{transform} -target={target} -duration=0;", view)


def builtin(name: str, target: str = "fox", view: tuple[str, ...] = FIGURE, before: str = "", rest: int = 600) -> Shot:
    return Shot(f"builtin-{name}", f"{FOX}{before}setAnimation:{name} -target={target};\nwait:{rest};", view, True)


BEVEL: dict[str, object] = {"bevel": 1, "bevelThickness": 24}
BLOOM: dict[str, object] = {"bloom": 0.7}
RAISED = 'setTransform:{"position":{"y":-330},"scale":{"x":0.5,"y":0.5}} -target=fox -duration=0;\n'
PAUSE = "wait:500;\n"

SHOTS = [
    still("plain", {}),
    still("plain-stage", {}, view=STAGE),
    still("plain-close", {}, view=CLOSE_UP),
    still("position", {"position": {"x": 400}}),
    still("scale", {"scale": {"x": -0.6, "y": 0.4}}),
    still("rotation", {"rotation": 0.4}),
    still("alpha", {"alpha": 0.5}),
    still("blur", {"blur": 16}),
    still("brightness", {"brightness": 0.5}),
    still("contrast", {"contrast": 0.4}),
    still("saturation", {"saturation": 0}),
    still("gamma", {"gamma": 2.2}),
    *(still(name, {name: 90}) for name in ("colorRed", "colorGreen", "colorBlue")),
    still("bevel", BEVEL),
    still("bevelThickness", {**BEVEL, "bevelThickness": 70}),
    still("bevelRotation", {**BEVEL, "bevelRotation": 135}),
    still("bevelSoftness", {**BEVEL, "bevelThickness": 70, "bevelSoftness": 1}),
    still("bevelColor", {**BEVEL, "bevelRed": 0, "bevelGreen": 255, "bevelBlue": 0}),
    still("bloom", BLOOM),
    still("bloomBlur", {**BLOOM, "bloomBlur": 40}),
    still("bloomThreshold", {**BLOOM, "bloomBlur": 40, "bloomThreshold": 0.7}),
    still("bloomBrightness", {**BLOOM, "bloomBlur": 40, "bloomBrightness": 0.3}),
    *(still(name, {name: 1}, "stage-main", STAGE) for name in ("oldFilm", "glitchFilm", "godrayFilm")),
    Shot("reflectionFilm", f"{FOX}{RAISED}setAnimation:reflectionFilm -target=stage-main;", STAGE),
    *(still(name, {name: 1}, "stage-main", CLOSE_UP) for name in ("dotFilm", "rgbFilm")),
    still("shockwaveFilter", {"shockwaveFilter": 0.45}, "stage-main"),
    still("radiusAlphaFilter", {"radiusAlphaFilter": 0.4}, "stage-main", STAGE),
    *(builtin(name) for name in ("enter", "enter-from-left", "enter-from-right", "enter-from-bottom")),
    *(builtin(name) for name in ("shake", "move-front-and-back")),
    builtin("exit", before=PAUSE),
    builtin("blur", view=CLOSE_UP, before=PAUSE),
    builtin("removeFilm", "stage-main", STAGE, "setAnimation:oldFilm -target=stage-main;\nwait:900;\n", 900),
    builtin("shockwaveIn", "stage-main", STAGE),
    builtin("shockwaveOut", "stage-main", STAGE),
]


def render(reel: str, source: Path, output: Path, *options: str) -> None:
    subprocess.run([reel, "render", source, "--strict", "-o", output, *options], check=True, stdout=subprocess.DEVNULL)


def draw(reel: str, game: Path, shot: Shot) -> None:
    scene = game / "scene/shot.txt"
    scene.write_text(BACKGROUND + shot.script, encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        timing = ("--fps", str(1000 / FRAME_MS)) if shot.moves else ("--duration", "0")
        render(reel, scene, Path(folder, "%04d.png"), "--background", "#20242c", *shot.view, *timing)
        first, *others = (Image.open(path).convert("RGB") for path in sorted(Path(folder).iterdir()))
    output = OUTPUT / f"{shot.name}.webp"
    if shot.moves:
        first.save(output, save_all=True, append_images=others, duration=FRAME_MS, quality=60, minimize_size=True)
    else:
        first.save(output, quality=80, method=6)


def main() -> None:
    reel = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "build/reel")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        game = Path(folder, "game")
        shutil.copytree(ROOT / "samples/game", game)
        # A still of the character, so that only the effect moves.
        view = "--view=-150,-250,280,265"
        render(reel, ROOT / "samples/hero.swf", game / "figure/fox.png", "--frame=0", "--scale=3", view)
        for shot in SHOTS:
            draw(reel, game, shot)


if __name__ == "__main__":
    main()
