"""The docs against the product: their C compiles, their links lead somewhere, and their commands exist."""

import re
import subprocess
import sys

from reel_test import SOURCE, ReelTest, main

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub names the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Docs(ReelTest):
    def test_c_examples_compile(self):
        examples = [(page, code) for page in PAGES for code in blocks(page, "c")]
        self.assertGreater(len(examples), 10)
        for page, code in examples:
            with self.subTest(page=page.name, code=code[:200]):
                command = ["cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-Wno-unused-function", "-fsyntax-only"]
                done = subprocess.run(
                    [*command, f"-I{SOURCE / 'include'}", "-xc", "-"], input=code, capture_output=True, text=True
                )
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_first_program_is_the_tested_example(self):
        self.assertIn((SOURCE / "examples/minimal.c").read_text(), blocks(SOURCE / "docs/embedding.md", "c"))

    def test_links_lead_somewhere(self):
        for page in [*PAGES, SOURCE / "CONTRIBUTING.md", SOURCE / "web/README.md"]:
            for path, anchor in re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose(page)):
                target = page.parent / path if path else page
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_readme_lists_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text(encoding="utf-8"))

    def test_options_in_commands_exist(self):
        helps = {}
        for page in PAGES:
            text = page.read_text(encoding="utf-8")
            for command, rest in re.findall(r"\breel ([a-z]+) ([^`\n|#]*--[^`\n|#]*)", text):
                if command not in helps:
                    helps[command] = self.reel(command, "--help").stdout + " --help "
                for option in re.findall(r"(?<![\w-])--[a-z][a-z-]*", rest):
                    self.assertRegex(helps[command], rf"{option}\b(?!-)", f"{page.name}: reel {command} {rest}")

    def test_reference_is_current(self):
        made = subprocess.check_output([sys.executable, SOURCE / "tools/reference.py"], encoding="utf-8")
        self.assertTrue(made == (SOURCE / "docs/reference.md").read_text(encoding="utf-8"), "run make format")
        for header in (SOURCE / "include/reel").glob("*.h"):
            for function in re.findall(r"REEL_API [^;(]*?(reel_\w+)\(", header.read_text()):
                self.assertIn(f"{function}(", made)


main()
