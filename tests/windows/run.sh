#!/bin/sh
# usage: tests/windows/run.sh BUILD, from the repository's root, with this system's program in BUILD/reel.
# Builds the Windows package and tests it under Wine. Where Wine or conda-forge cannot be had, it says so and succeeds.
set -eu
build=$1
jobs=$(getconf _NPROCESSORS_ONLN)
skip() {
    echo "skipped: the Windows tests, as $1"
    exit 0
}

tools/setup.sh build test windows ci
status=0
tools/windows.py libraries "$build-windows" || status=$?
[ "$status" != 77 ] || skip "the libraries of conda-forge cannot be had"
[ "$status" = 0 ]
make --no-print-directory windows BUILD="$build" WINDOWS_OPTIONS="-DREEL_WERROR=ON -DREEL_BUILD_TESTS=ON"
# `make lint` leaves out the files that need Windows' headers.
echo src/platform/windows/*.c tests/windows/*.c src/base/wide_path.c src/movie/load/listing.c |
    xargs -P "$jobs" -n 4 clang-tidy --quiet -p "$build-windows"

if ! tools/setup.sh wine || ! command -v wine >/dev/null; then skip "Wine cannot be installed"; fi
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=;winemenubuilder.exe=" LC_ALL=C.UTF-8 DISPLAY=
WINEPREFIX=$(mktemp -d)
trap 'wineserver -k && wineserver -w; rm -rf "$WINEPREFIX"' EXIT
# Wine's own processes start here and stay, so that they do not hold the pipes of a test open.
{ wineserver -p && wine wineboot --init && wine cmd /c exit; } >"$build-windows/wine.log" 2>&1 </dev/null ||
    skip "Wine does not run here; see $build-windows/wine.log"

export REEL_BUILD REEL_WINDOWS_BUILD PYTHONPATH="$PWD/tests/support" PYTHONDONTWRITEBYTECODE=1
REEL_BUILD=$(cd "$build" && pwd)
REEL_WINDOWS_BUILD=$(cd "$build-windows" && pwd)
ctest --test-dir "$build-windows" -j "$jobs" --output-on-failure
