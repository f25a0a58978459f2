#!/usr/bin/env python3
"""The two ends of `make windows`.

usage: windows.py libraries BUILD        gets the win-64 libraries from conda-forge, and writes BUILD/pkgconfig
       windows.py package BUILD OUT      writes the zip of a finished cross build to the folder OUT

The libraries are kept in the user's cache folder. The exit status is 77 if they cannot be had.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# GLib's version is that of cmake/windows/glibconfig.h.
PACKAGES = ["cairo", "libglib=2.88", "libdeflate", "libjpeg-turbo", "liblzma-devel", "libpng", "libwebp-base", "zlib"]
UNAVAILABLE = 77
# What the packages lack. FreeType's headers, and licences, are the same on every system, so this machine's serve.
MODULES = {
    "glib-2.0": (f'-I${{prefix}}/include/glib-2.0 "-I{ROOT}/cmake/windows"', "-L${prefix}/lib -lglib-2.0"),
    "freetype2": ("-I/usr/include/freetype2", "${prefix}/bin/freetype.dll"),
}
DEBIAN_LICENCES = {"libfreetype6": "libfreetype6", "pcre2": "libpcre2-8-0", "mingw-w64": "mingw-w64-common"}


def library_folder() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "reel" / f"win-64-{hashlib.sha256(' '.join(PACKAGES).encode()).hexdigest()[:8]}"


def give_up(message: str) -> None:
    print(message, file=sys.stderr)
    sys.exit(UNAVAILABLE)


def download(prefix: Path) -> None:
    program = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if not program:
        give_up("The libraries for Windows come from conda-forge. Install micromamba, mamba or conda, and try again.")
    print(f"Getting the libraries for Windows from conda-forge, into {prefix}", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    command = [str(program), "create", "-y", "-p", str(prefix), "--override-channels", "-c", "conda-forge", *PACKAGES]
    environment = {**os.environ, "CONDA_SUBDIR": "win-64", "CONDA_OVERRIDE_WIN": "10"}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        give_up(f"{done.stderr[-2000:]}\n{program} could not get the libraries for Windows from conda-forge.")
    # The licences stay in conda's own cache, which its user may clear.
    for record in (prefix / "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        licences = Path(package["extracted_package_dir"]) / "info/licenses"
        if licences.is_dir():
            shutil.copytree(licences, prefix / "licences" / package["name"])
    (prefix / "complete").touch()


def get_libraries(build: Path) -> None:
    """Leaves pkg-config files for all of them in BUILD/pkgconfig."""
    prefix = library_folder()
    if not (prefix / "complete").exists():
        download(prefix)
    folder = build / "pkgconfig"
    folder.mkdir(parents=True, exist_ok=True)
    for source in (prefix / "Library/lib/pkgconfig").glob("*.pc"):
        # The DLLs bring their private dependencies themselves.
        (folder / source.name).write_text(re.sub(r"(?m)^\w+\.private:.*\n", "", source.read_text()))
    for name, (flags, libraries) in MODULES.items():
        fields = f"Name: {name}\nDescription:\nVersion: 0\nCflags: {flags}\nLibs: {libraries}\n"
        (folder / f"{name}.pc").write_text(f"prefix={prefix}/Library\n{fields}")


def copy_needed_dlls(binary: Path, source: Path, copied: set[str]) -> None:
    """Windows 10 has the C runtime and its api-ms-* names itself."""
    dump = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", str(binary)], text=True)
    available = {path.name.lower(): path for path in source.glob("*.dll")}
    for name in map(str.lower, re.findall(r"DLL Name: (\S+)", dump)):
        if name in available and name not in copied and not name.startswith(("api-ms-", "ucrtbase")):
            copied.add(name)
            copy_needed_dlls(Path(shutil.copy(available[name], binary.parent)), source, copied)


def copy_licences(prefix: Path, dlls: set[str], out: Path) -> None:
    lines = ["The DLLs are unchanged builds from conda-forge. Each one's recipe, which names its source, is at",
             "https://github.com/conda-forge, in the feedstock of its package.", ""]
    for record in sorted((prefix / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        files = sorted({Path(file).name.lower() for file in package["files"] if "Library/bin" in file} & dlls)
        if not files:
            continue
        lines.append(f"{', '.join(files)}: {package['name']} {package['version']}, {package['license']}")
        if package["name"] not in DEBIAN_LICENCES:
            shutil.copytree(prefix / "licences" / package["name"], out / package["name"])
    for name, debian in DEBIAN_LICENCES.items():
        (out / name).mkdir()
        shutil.copy(f"/usr/share/doc/{debian}/copyright", out / name / "copyright.txt")
    lines += ["", "reel.exe and reel's own DLLs hold parts of mingw-w64's runtime.",
              "Portions of this software are copyright The FreeType Project (www.freetype.org). All rights reserved.",
              "This software is based in part on the work of the Independent JPEG Group."]
    (out / "README.txt").write_text("\n".join(lines) + "\n")


def write_import_library(build: Path, name: str, out: Path) -> None:
    """The one that Visual Studio links."""
    arguments = ["/machine:x64", f"/def:{build}/{name}.def", f"/out:{out}/{name}.lib"]
    subprocess.run(["lld-link", *arguments], check=True)


def package(build: Path, out: Path) -> None:
    prefix = library_folder()
    version = ".".join(re.findall(r"#define REEL_VERSION_\w+ (\d+)", (ROOT / "include/reel/base.h").read_text()))
    name = f"reel-{version}-windows-x86_64"
    with tempfile.TemporaryDirectory() as work:
        top = Path(work) / name
        (top / "lib").mkdir(parents=True)
        dlls: set[str] = set()
        for binary in [build / "reel.exe", *sorted(build.glob("reel*.dll"))]:
            subprocess.run(["x86_64-w64-mingw32-strip", "-o", top / binary.name, binary], check=True)
            copy_needed_dlls(top / binary.name, prefix / "Library/bin", dlls)
            if binary.suffix == ".dll":
                shutil.copy(build / f"lib{binary.name}.a", top / "lib")
                write_import_library(build, binary.stem, top / "lib")
        copy_licences(prefix, dlls, top / "licences")
        shutil.copytree(prefix / "Library/etc/fonts", top / "etc/fonts")  # fontconfig looks there, beside its DLL.
        for folder in ["include", "docs", "schema"]:
            shutil.copytree(ROOT / folder, top / folder)
        shutil.copy(ROOT / "README.md", top)
        shutil.copy(ROOT / "LICENSE", top / "LICENSE.txt")
        out.mkdir(parents=True, exist_ok=True)
        print(shutil.move(shutil.make_archive(str(top), "zip", work, name), out / f"{name}.zip"))


def main() -> None:
    if sys.argv[1:2] == ["libraries"] and len(sys.argv) == 3:
        get_libraries(Path(sys.argv[2]))
    elif sys.argv[1:2] == ["package"] and len(sys.argv) == 4:
        package(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
