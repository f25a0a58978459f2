#!/bin/sh
# usage: bench/run.sh BUILD [NAME...], from the repository's root. Prints one table of every benchmark, or those named.
set -eu
REEL_BUILD=$(cd "$1" && pwd)
export REEL_BUILD REEL="$REEL_BUILD/reel" REEL_SOURCE="$PWD" REEL_SHARED="${REEL_SHARED:-$PWD/../shared}"
shift

printf '| %-40s | %-14s | %s |\n|---|---|---|\n' Work Input Result
for source in bench/bench_*.c bench/*.bench.mjs bench/*.bench.sh bench/*.bench.py; do
    name=$(basename "$source" | sed -E 's/^bench_|\.c$|\.bench\.(mjs|py|sh)$//g')
    case " ${*:-$name} " in *" $name "*) ;; *) continue ;; esac
    case $source in
    *.c) "$REEL_BUILD/bench/bench-$name" ;;
    *.py) "$source" ;;
    *.sh) "$source" ;;
    *) node "$source" ;;
    esac
done
