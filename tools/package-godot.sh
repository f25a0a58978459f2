#!/bin/sh
# usage: package-godot.sh BUILD
# Builds the Godot extension for each platform, and zips the add-on into BUILD/packages. It needs no Godot.
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1/packages"
build=$(cd "$1" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for platform in x86_64 aarch64 mingw-w64; do
    case $platform in
    "$(uname -m)") set -- ;;
    x86_64) set -- -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=x86_64 -DCMAKE_C_COMPILER=x86_64-linux-gnu-gcc ;;
    *) set -- --toolchain "$source/cmake/$platform.cmake" ;;
    esac
    folder=$build/godot/$platform
    cmake -S "$source" -B "$folder" -G Ninja --log-level=WARNING --no-warn-unused-cli "$@" \
        -DREEL_BUILD_TOOLS=OFF -DREEL_INSTALL=OFF -DCMAKE_MODULE_LINKER_FLAGS=-s
    cmake --build "$folder" --target godot
    cp -R "$folder/godot/addons" "$work"
done

version=$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$folder/CMakeCache.txt")
(cd "$work" && cmake -E tar cf "reel-godot-$version.zip" --format=zip addons)
mv "$work"/*.zip "$build/packages"
echo "$build/packages/reel-godot-$version.zip"
