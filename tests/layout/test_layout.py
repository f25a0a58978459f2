"""The sources against the layout that docs/architecture.md states."""

import re
import subprocess
from collections import Counter
from graphlib import CycleError, TopologicalSorter

from reel_test import BUILD, SOURCE, ReelTest, main

SRC = SOURCE / "src"
FILES = sorted(path for path in SRC.rglob("*") if path.is_file())
C_SUFFIXES = (".c", ".h", ".inc")
SYSTEM_HEADERS = re.compile(
    r"<(unistd|dirent|fcntl|pthread|signal|poll|dlfcn|ftw|fts|glob|iconv|strings|langinfo|spawn|sched"
    r"|windows|sys/\w+)\.h>"
)


def part_of(path):
    return path.relative_to(SRC).parts[0]


def stated_includes():
    """The last column of the page's table of parts."""
    page = (SOURCE / "docs/architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `src/(\w+)` \|.*\|([^|]*)\|$", page, re.MULTILINE)
    return {part: set(re.findall(r"`(\w+)`", includes)) for part, includes in rows}


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


class Layout(ReelTest):
    def test_parts_include_what_the_page_says(self):
        found = {part_of(path): set() for path in FILES}
        for path in FILES:
            included = set(re.findall(r'#include "(\w+)/', path.read_text(encoding="utf-8")))
            found[part_of(path)] |= included - {"reel", "base", part_of(path)}
        self.assertEqual(found, stated_includes())
        self.assertIsNone(circle_in(found))

    def test_only_the_platform_layer_calls_the_system(self):
        # The runtime has no platform layer beneath it, and lists a folder where its C library can.
        allowed = SRC / "movie/load/listing.c"
        for path in FILES:
            if part_of(path) != "platform" and path != allowed:
                self.assertNotRegex(path.read_text(encoding="utf-8"), SYSTEM_HEADERS, path)
            if part_of(path) in ("cli", "convert", "swf", "image"):
                self.assertNotRegex(path.read_text(encoding="utf-8"), r"\b(_WIN32|__APPLE__|__linux__)\b", path)

    def test_the_runtime_has_no_glib(self):
        for path in FILES:
            if part_of(path) not in ("platform", "swf", "convert", "image", "cli") or "portable" in path.parts:
                self.assertNotIn("<glib", path.read_text(encoding="utf-8"), path)

    def test_no_folder_is_crowded(self):
        counts = Counter(str(path.parent.relative_to(SOURCE)) for path in FILES)
        self.assertEqual({folder: count for folder, count in counts.items() if count > 30}, {})

    def test_every_c_file_opens_with_a_comment(self):
        sources = [path for path in FILES + sorted((SOURCE / "include").rglob("*")) if path.suffix in C_SUFFIXES]
        bare = [str(path.relative_to(SOURCE)) for path in sources if not path.read_bytes().startswith(b"/*")]
        self.assertEqual(bare, [])

    def test_no_two_types_share_a_name(self):
        files = {}
        for path in FILES:
            # Each system has its own version of the platform layer's types, and only one is built.
            if "windows" not in path.parts:
                for name in re.findall(r"\b(?:struct|union|enum) (\w+) \{", path.read_text(encoding="utf-8")):
                    files.setdefault(name, []).append(str(path.relative_to(SRC)))
        self.assertEqual({name: paths for name, paths in files.items() if len(paths) > 1}, {})

    def test_files_do_not_call_each_other_in_circles(self):
        for part, target in (("animator", "reel"), ("convert", "reel-convert")):
            defined, needed = {}, {}
            for source in sorted(path.relative_to(SOURCE) for path in (SRC / part).rglob("*.c")):
                compiled = BUILD / f"CMakeFiles/{target}.dir/{source}.o"
                listing = subprocess.check_output(["nm", "-gP", compiled], text=True)
                symbols = re.findall(r"^(reel_\w+) (\w)", listing, re.MULTILINE)
                defined.update({name: str(source) for name, kind in symbols if kind != "U"})
                needed[str(source)] = [name for name, kind in symbols if kind == "U"]
            calls = {source: {defined[name] for name in names if name in defined} for source, names in needed.items()}
            self.assertTrue(any(calls.values()))
            self.assertIsNone(circle_in(calls))


main()
