#!/usr/bin/python3
"""1,000 foxes in Godot as ReelSprite2D nodes, against the same parts as Sprite2D nodes moved by AnimationPlayers."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

SOURCE, BUILD = Path(os.environ["REEL_SOURCE"]), Path(os.environ["REEL_BUILD"])


def row(work: str, result: str) -> None:
    print(f"| {work:40} | {'1,000 foxes':14} | {result} |")


def measure(godot: str, project: Path, command: list[str], frames: int) -> dict[str, float]:
    """Milliseconds of CPU time a frame, for each way of playing the crowd."""
    arguments = ["--audio-driver", "Dummy", "--fixed-fps", "60", "--script", "crowd.gd", "--", str(frames)]
    command = [godot if word == "GODOT" else word for word in command]
    log = subprocess.run([*command, *arguments], cwd=project, capture_output=True, text=True, check=True).stdout
    times: dict[str, float] = json.loads(re.findall(r"^TIMES (.*)", log, re.MULTILINE)[0])
    return times


def main() -> None:
    found = subprocess.run([SOURCE / "tools/get-godot.sh"], stdout=subprocess.PIPE, text=True, check=False)
    if found.returncode:
        row("Godot", "skipped: Godot 4 cannot be had here")
        return
    with tempfile.TemporaryDirectory(prefix="reel-bench-") as folder:
        project = Path(folder)
        shutil.copytree(BUILD / "godot/addons", project / "addons")
        shutil.copy(SOURCE / "bench/godot_crowd.gd", project / "crowd.gd")
        (project / "project.godot").write_text("config_version=5\n[display]\nwindow/vsync/vsync_mode=0\n")
        (project / ".godot").mkdir()
        (project / ".godot/extension_list.cfg").write_text("res://addons/reel/reel.gdextension\n")
        convert = [os.environ["REEL"], "convert", str(SOURCE / "samples/hero.swf"), "--binary", "-o", f"{folder}/hero"]
        subprocess.run(convert, stdout=subprocess.DEVNULL, check=True)
        for driver, command, frames in [
            ("no driver", ["GODOT", "--headless"], 60),
            ("software OpenGL", ["xvfb-run", "-a", "GODOT", "--rendering-driver", "opengl3"], 5),
        ]:
            times = measure(found.stdout.strip(), project, command, frames)
            for way in ["stepping", "smooth"]:
                ours, theirs = times[f"reel {way}"], times[f"sprites {way}"]
                result = f"{ours:.2f} ms a frame; AnimationPlayers take {theirs:.1f} ms, {theirs / ours:.1f}x"
                row(f"Godot, {way}, {driver}", result)


if __name__ == "__main__":
    main()
