"""Installs reel outside the checkout, and builds the minimal example against it in each supported way."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from reel_test import BUILD, SOURCE, main

HERO = SOURCE / "samples/hero.swf"


class Consumers(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="reel-install-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.prefix = cls.folder / "prefix"
        # Moved after installing, as an unpacked tarball is.
        cls.call("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        (cls.folder / "first").rename(cls.prefix)
        cls.lib = next(cls.prefix.rglob("libreel.a")).parent
        shutil.copytree(SOURCE / "tests/install/consumer", cls.folder / "consumer")
        shutil.copy(SOURCE / "examples/minimal.c", cls.folder / "consumer")
        cls.call(cls.prefix / "bin/reel", "convert", HERO, "-o", "hero")
        cls.picture = cls.call(BUILD / "examples/minimal", "hero")

    @classmethod
    def call(cls, *command, stdin=b"", **variables):
        environment = {**os.environ, **variables}
        done = subprocess.run(command, cwd=cls.folder, input=stdin, capture_output=True, env=environment)
        if done.returncode:
            raise AssertionError(f"{command}: {(done.stdout + done.stderr).decode(errors='replace')[-3000:]}")
        return done.stdout

    def check_draws(self, *command, bundle="hero", **variables):
        self.assertGreater(len(set(self.picture)), 200)
        self.assertTrue(self.call(*command, bundle, **variables) == self.picture, command)

    def build_consumer(self, folder, *options, **variables):
        self.call("cmake", "-S", "consumer", "-B", folder, "-G", "Ninja", *options, **variables)
        self.call("cmake", "--build", folder)

    def test_find_package(self):
        self.build_consumer("found", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for kind in "", "-shared":
            self.call(f"found/convert{kind}", f"made{kind}", stdin=HERO.read_bytes())
            self.check_draws(f"found/minimal{kind}", bundle=f"made{kind}")

    def test_the_installed_examples_build_by_themselves(self):
        installed = self.prefix / "share/doc/reel"
        self.call("cmake", "-S", installed / "examples", "-B", "examples", "-G", "Ninja",
                  f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.call("cmake", "--build", "examples")
        self.call(self.prefix / "bin/reel", "convert", installed / "samples/hero.swf", "-o", "sample")
        self.check_draws("examples/minimal", bundle="sample")

    def test_the_soname_and_cmake_agree_on_what_is_compatible(self):
        major = self.call(self.prefix / "bin/reel", "--version").split()[1].split(b".")[0].decode()
        self.assertIn(f"soname: [libreel.so.{major}]".encode(), self.call("readelf", "-d", self.lib / "libreel.so"))
        rule = next(self.prefix.rglob("reel-config-version.cmake"))
        for wanted, accepted in [(f"{major}.1", b"TRUE"), (f"{int(major) + 1}.0", b"FALSE")]:
            (self.folder / "ask.cmake").write_text(
                f"set(PACKAGE_FIND_VERSION {wanted})\nset(PACKAGE_FIND_VERSION_MAJOR {wanted.split('.')[0]})\n"
                f'include("{rule}")\nmessage(STATUS "${{PACKAGE_VERSION_COMPATIBLE}}")\n')
            self.assertEqual(self.call("cmake", "-P", "ask.cmake").split(), [b"--", accepted])

    def test_the_converter_may_be_optional(self):
        def configure(kind):
            (self.folder / kind).mkdir()
            (self.folder / kind / "CMakeLists.txt").write_text(
                f"cmake_minimum_required(VERSION 3.21)\nproject(game C)\nfind_package(reel REQUIRED {kind} convert)\n"
                'message(STATUS "found ${reel_FOUND} ${reel_convert_FOUND}")\n')
            return self.call("cmake", "-S", kind, "-B", f"{kind}/build", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                             PKG_CONFIG_LIBDIR=self.folder / "no-cairo", PKG_CONFIG_PATH="")

        self.assertIn(b"found 1 FALSE", configure("OPTIONAL_COMPONENTS"))
        with self.assertRaisesRegex(AssertionError, r"(?s)reel::convert needs.*cairo"):
            configure("COMPONENTS")

    def test_pkg_config(self):
        flags = self.call("pkg-config", "--cflags", "--libs", "reel-image", PKG_CONFIG_PATH=self.lib / "pkgconfig")
        self.call("cc", "consumer/minimal.c", *flags.decode().split(), "-o", "dynamic")
        self.check_draws("./dynamic", LD_LIBRARY_PATH=self.lib)
        flags = self.call("pkg-config", "--static", "--cflags", "--libs", "reel-image",
                          PKG_CONFIG_PATH=self.lib / "pkgconfig")
        self.call("cc", "-static", "consumer/minimal.c", *flags.decode().split(), "-o", "static")
        self.check_draws("./static")

    def test_fetch_content_needs_nothing_installed(self):
        for name in "cmake", "include", "src", "third_party":
            shutil.copytree(SOURCE / name, self.folder / "origin" / name)
        shutil.copy(SOURCE / "CMakeLists.txt", self.folder / "origin")
        git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in ["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "reel"]:
            self.call(*git, *step)
        hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("PkgConfig", "GIF", "Threads", "SDL2")]
        # Games often build with -ffast-math, which reel's own targets must undo: its sources refuse it.
        self.build_consumer("fetched", f"-DREEL_GIT_URL=file://{self.folder}/origin", "-DCMAKE_C_FLAGS=-ffast-math",
                            *hidden)
        self.check_draws("fetched/minimal")
        needed = re.findall(r"NEEDED.*\[lib(\w+)", self.call("readelf", "-d", "fetched/minimal").decode())
        self.assertEqual(sorted(needed), ["c", "m"])

    def test_two_files(self):
        self.call(sys.executable, SOURCE / "tools/amalgamate.py", "two")
        program = re.sub(r"<reel/\w+\.h>", '"reel.h"', (SOURCE / "examples/minimal.c").read_text())
        (self.folder / "two/main.c").write_text(program)
        self.call("cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "two/main.c", "two/reel.c", "-lm", "-o", "two/main")
        self.check_draws("two/main")
        for option in "-ffast-math", "-ffinite-math-only":
            with self.assertRaisesRegex(AssertionError, "Add -fno-fast-math"):
                self.call("cc", option, "-E", "two/reel.c", "-o", "two/reel.i")

    def test_headers_compile_alone_and_as_cpp(self):
        headers = sorted((self.prefix / "include/reel").glob("*.h"))
        strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", f"-I{self.prefix}/include"]
        self.call("cc", "-std=c11", *strict, "-xc", *headers)
        self.call("c++", "-std=c++11", *strict, "-xc++", *headers)

    def test_libraries_export_the_public_api_and_no_more(self):
        headers = "".join(path.read_text() for path in (self.prefix / "include/reel").glob("*.h"))
        public = set(re.findall(r"REEL_API [^;(#]*?(reel_\w+)\(", headers))
        for pattern, table in ("*.so", "--dyn-syms"), ("*.a", "--syms"):
            symbols = self.call("readelf", "-W", table, *self.lib.glob(pattern)).decode()
            self.assertEqual(set(re.findall(r"GLOBAL +DEFAULT +\d+ (\w+)", symbols)), public, pattern)

    def test_installed_program(self):
        self.call(self.prefix / "bin/reel", "demo")
        self.check_draws(BUILD / "examples/minimal", bundle="output/demo/hero")
        for name in "man/man1/reel.1", "bash-completion/completions/reel", "zsh/site-functions/_reel":
            self.assertIn("convert", (self.prefix / "share" / name).read_text())

    def test_packages(self):
        self.call(SOURCE / "tools/package.sh", BUILD, self.folder / "dist")
        self.call("dpkg-deb", "--extract", *self.folder.glob("dist/*.deb"), "deb")
        self.assertTrue((self.folder / "deb/usr/share/zsh/vendor-completions/_reel").exists())
        self.assertIn(b"libcairo2", self.call("dpkg-deb", "--field", *self.folder.glob("dist/*.deb"), "Depends"))
        (tarball,) = self.folder.glob("dist/*-linux-*.tar.gz")
        self.call("tar", "-xf", tarball, "--one-top-level=tar", "--strip-components=1")
        for program in "deb/usr/bin/reel", "tar/bin/reel":
            self.call(program, "convert", HERO, "-o", "packaged")
            self.check_draws(BUILD / "examples/minimal", bundle="packaged")
        self.assertEqual(len([*self.folder.glob("dist/*.tgz"), *self.folder.glob("dist/reel.[ch]")]), 3)


main()
