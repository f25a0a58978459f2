#!/bin/sh
# This version against the first release: crowds, in one process, and a batch of small files. bench/run.sh sets the
# variables. The release is built once from the git history, with the same compiler and build type.
set -eu
release=f6c044a
work=$REEL_BUILD/bench/release
cached() { sed -n "s/^$1:[A-Z]*=//p" "$REEL_BUILD/CMakeCache.txt"; }
compiler=$(cached CMAKE_C_COMPILER)
configure() {
    cmake -S "$work/old" -DCMAKE_C_COMPILER="$compiler" -DCMAKE_BUILD_TYPE="$(cached CMAKE_BUILD_TYPE)" "$@" >/dev/null
}

if [ ! -f "$work/old/build/libreel.a" ]; then
    if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
        echo "skipped the comparison with the release: commit $release is not in this checkout" >&2
        exit 0
    fi
    mkdir -p "$work/old"
    git archive "$release" | tar -x -C "$work/old"
    configure -B "$work/old/build" -DREEL_BUILD_TOOLS=OFF
    cmake --build "$work/old/build" --target reel --parallel >/dev/null
fi

module() { "$compiler" -O2 -shared -fPIC -Wl,-Bsymbolic bench/release/crowd.c "$@" -lm; }
module -DCROWD_OF_RELEASE -I"$work/old/include" "$work/old/build/libreel.a" -o "$work/old.so"
module -Iinclude "$REEL_BUILD/libreel.a" -o "$work/new.so"
"$compiler" -O2 -Iinclude bench/release/compare.c -o "$work/compare" -ldl -lm

set --
for swf in samples/hero.swf "$REEL_SHARED/corpus/swf/spirit2159src.swf" "$REEL_SHARED/corpus/swf/wu_kong.swf" \
    "$REEL_SHARED/corpus/swf/123620-idle.swf"; do
    [ -f "$swf" ] || continue
    bundle=$work/$(basename "$swf" .swf)
    [ -d "$bundle" ] || "$REEL" convert "$swf" -o "$bundle" >/dev/null 2>&1
    set -- "$@" "$bundle"
done
"$work/compare" "$work/old.so" "$work/new.so" "$@"

if [ ! -x "$work/old/program/reel" ]; then
    configure -B "$work/old/program" -DREEL_BUILD_TOOLS=ON -DREEL_BUILD_WEB=OFF
    cmake --build "$work/old/program" --target reel-cli --parallel >/dev/null
fi
"$REEL_BUILD/bench/bench-commands" "$work/old/program/reel"
