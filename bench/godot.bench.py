#!/usr/bin/python3
"""Crowds in Godot: ReelSprite2D foxes against the same parts moved by AnimationPlayers, then real characters."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SOURCE, BUILD, SHARED = (Path(os.environ[name]) for name in ["REEL_SOURCE", "REEL_BUILD", "REEL_SHARED"])
CHARACTERS = [["wu_kong"], ["spirit2159src"], ["123620-idle"], ["123620-idle", "--bake"]]


def row(work: str, subject: str, result: str) -> None:
    print(f"| {work:40} | {subject:14} | {result} |")


def convert(swf: Path, folder: Path, options: list[str]) -> None:
    command = [os.environ["REEL"], "convert", str(swf), "--binary", *options, "-o", str(folder)]
    subprocess.run(command, capture_output=True, check=True)


def measure(command: list[str], project: Path, bundles: list[str]) -> Any:
    """Runs godot_crowd.gd. Mesa's no-op driver takes every GL call but draws nothing, as if a GPU did that."""
    arguments = ["--audio-driver", "Dummy", "--fixed-fps", "60", "--script", "crowd.gd", "--", *bundles]
    environment = {**os.environ, "GALLIUM_NOOP": "1"}
    done = subprocess.run(command + arguments, cwd=project, env=environment, capture_output=True, text=True, check=True)
    return json.loads(re.findall(r"^RESULTS (.*)", done.stdout, re.MULTILINE)[0])


def compare_foxes(title: str, results: Any) -> None:
    for way in ["stepping", "smooth"]:
        ours, theirs = results[f"reel {way}"]["ms"], results[f"rig {way}"]["ms"]
        result = f"{ours:.2f} ms a frame; AnimationPlayers take {theirs:.1f} ms, {theirs / ours:.1f}x"
        row(f"Godot, {title}, {way}", "1,000 foxes", result)


def main() -> None:
    found = subprocess.run([SOURCE / "tools/get-godot.sh"], stdout=subprocess.PIPE, text=True, check=False)
    if found.returncode:
        row("Godot", "", "skipped: Godot 4 cannot be had here")
        return
    godot = found.stdout.strip()
    with tempfile.TemporaryDirectory(prefix="reel-bench-") as folder:
        project = Path(folder)
        shutil.copytree(BUILD / "godot/addons", project / "addons")
        shutil.copy(SOURCE / "bench/godot_crowd.gd", project / "crowd.gd")
        (project / "project.godot").write_text("config_version=5\n[display]\nwindow/vsync/vsync_mode=0\n")
        (project / ".godot").mkdir()
        (project / ".godot/extension_list.cfg").write_text("res://addons/reel/reel.gdextension\n")
        convert(SOURCE / "samples/hero.swf", project / "hero", [])
        bundles = {}
        for name, *options in CHARACTERS if (SHARED / "corpus").is_dir() else []:
            bundle = "".join([name, *options])
            bundles[bundle] = (" ".join(["Godot, 50 characters", *options]), name)
            convert(SHARED / f"corpus/swf/{name}.swf", project / bundle, options)

        compare_foxes("no rendering", measure([godot, "--headless"], project, []))
        results = measure(["xvfb-run", "-a", godot, "--rendering-driver", "opengl3"], project, list(bundles))
        compare_foxes("whole frame", results)
        row("Godot, whole frame, one draw call each", "1,000 Sprite2D", f"{results['unbatched']['ms']:.2f} ms a frame")
        for bundle, (work, name) in bundles.items():
            row(work, name, "{ms:.1f} ms a frame, {calls:.0f} draw calls, {mb:.0f} MB".format(**results[bundle]))


if __name__ == "__main__":
    main()
