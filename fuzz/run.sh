#!/bin/sh
# usage: fuzz/run.sh BUILD SECONDS [NAME...], from the repository's root.
# Runs each fuzzer, or those named, for that long. What it learns stays in BUILD/corpus/, and what it finds in
# BUILD/findings/. FUZZ_SEED makes a run repeatable; by default it is random.
set -eu
build=$1 seconds=$2
shift 2
if [ $# -ne 1 ]; then
    if [ $# -gt 0 ]; then printf '%s\n' "$@"; else basename -s .c fuzz/fuzz_*.c | sed 's/^fuzz_//'; fi |
        xargs -n 1 -P "$(getconf _NPROCESSORS_ONLN)" "$0" "$build" "$seconds"
    exit
fi

name=$1 log=$build/findings/$1.log
mkdir -p "$build/corpus/$name" "$build/findings"
dictionary=
[ ! -f "fuzz/$name.dict" ] || dictionary=-dict=fuzz/$name.dict
if "$build/fuzz/fuzz-$name" -max_total_time="$seconds" -seed="${FUZZ_SEED:-0}" \
    -timeout=25 -rss_limit_mb=2048 -malloc_limit_mb=512 \
    -artifact_prefix="$build/findings/$name-" ${dictionary:+"$dictionary"} "$build/corpus/$name" "fuzz/seeds/$name" \
    >"$log" 2>&1; then
    echo "fuzz $name: $(tail -n 1 "$log")"
else
    tail -n 60 "$log"
    echo "fuzz $name: FAILED; see $log"
    exit 1
fi
