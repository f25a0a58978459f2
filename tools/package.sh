#!/bin/sh
# usage: package.sh BUILD [OUT]
# From a finished build, writes the .deb, the tarball, the npm package, reel.c and reel.h to OUT (BUILD/packages).
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
build=$(cd "$1" && pwd)
mkdir -p "${2:-$build/packages}"
out=$(cd "${2:-$build/packages}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cpack --config "$build/CPackConfig.cmake" -B "$work" >"$work/log" || { cat "$work/log" && exit 1; }
mv "$work"/*.deb "$work"/*.tar.gz "$out"
node "$source/web/scripts/pack.mjs" "$build/web/dist" "$out" 2>"$work/log" || { cat "$work/log" && exit 1; }
"$source/tools/amalgamate.py" "$out"
ls -1d "$out"/*
