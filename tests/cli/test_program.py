"""The program as a whole: help, the manual page, completion and the demo."""

import json
import re
import subprocess

from PIL import Image
from reel_test import ReelTest, main


class Program(ReelTest):
    def commands(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.reel("--help").stdout, re.MULTILINE)
        promised = {"convert", "info", "render", "trace", "normalize", "list", "preview", "demo"}
        self.assertLessEqual(promised, {*commands})
        return commands

    def test_usage(self):
        self.assertIn("usage: reel", self.reel(status=2).stderr)
        self.assertIn('unknown command "frob"', self.reel("frob", status=2).stderr)
        self.assertRegex(self.reel("--version").stdout, r"^reel \d+\.\d+\.\d+\n$")
        for command in self.commands():
            self.assertIn(f"usage: reel {command}", self.reel(command, "--help").stdout)
            self.assertIn(f"usage: reel {command}", self.reel(command, "--frob", status=2).stderr)

    def test_manual_page_has_every_option(self):
        page = self.write("reel.1", self.reel("manual").stdout)
        shown = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True, check=True)
        self.assertEqual(shown.stderr, "")
        for command in self.commands():
            for option in re.findall(r"^  (?:-., )?(--[a-z-]+)", self.reel(command, "--help").stdout, re.MULTILINE):
                self.assertIn(option, shown.stdout)

    def test_completion(self):
        script = self.write("reel.bash", self.reel("completion", "bash").stdout)
        cases = [
            ("ren", "render"),
            ("render a.swf --whole", "--whole-movie"),
            ("convert --fit n", "none"),
            ("info a", ""),
            ("webgal ch", "check"),
        ]
        for line, wanted in cases:
            words = f"COMP_WORDS=(reel {line}); COMP_CWORD={len(line.split())}"
            test = f". {script}; {words}; _reel; echo ${{COMPREPLY[@]}}"
            self.assertEqual(subprocess.check_output(["bash", "-c", test], text=True).strip(), wanted)
        script = self.write("_reel", self.reel("completion", "zsh").stdout)
        test = f"_arguments() {{ print -l -- $@ }}; words=(reel render --r); CURRENT=3; . {script}"
        self.assertIn(":value:(auto drop keep)\n", subprocess.check_output(["zsh", "-fc", test], text=True))

    def test_demo_says_where_its_results_are(self):
        said = self.reel("demo", "-o", "out").stdout
        bundle = json.loads((self.folder / "out/hero/animation.json").read_text())
        self.assertEqual(list(bundle["animations"]), ["idle", "walk", "hit"])
        for name in "walk.gif", "hit.gif", "scene.gif":
            self.assertIn(f"out/{name}", said)
            with Image.open(self.folder / "out" / name) as image:
                self.assertGreater(image.n_frames, 10)

    def test_demo_keeps_a_users_own_file(self):
        mine = self.write("out/hero.swf", "my own art")
        self.assertIn("hero.swf", self.reel("demo", "-o", "out", status=1).stderr)
        self.assertEqual(mine.read_text(), "my own art")


main()
