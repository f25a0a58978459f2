#!/bin/sh
# usage: tools/lint.sh lint|format, from the repository's root.
set -eu
jobs=$(getconf _NPROCESSORS_ONLN)
files() { git ls-files --cached --others --exclude-standard -- "$@" ':!third_party'; }

if [ "$1" = format ]; then
    files '*.c' '*.h' '*.inc' | xargs clang-format -i
    npx biome check --write
    tools/reference.py >docs/reference.md
    exit
fi

echo "== clang-format"
files '*.c' '*.h' '*.inc' | xargs -P "$jobs" -n 50 clang-format --dry-run --Werror
echo "== shellcheck, flake8, mypy"
files '*.sh' .ci/run | xargs shellcheck
files '*.py' | xargs /usr/bin/python3 -m flake8 --max-line-length 120 --extend-ignore E203,W503
files '*.py' ':!tests' | xargs /usr/bin/python3 -m mypy --strict --ignore-missing-imports --cache-dir build-lint/mypy
echo "== actionlint"
PATH=$PATH:$PWD/build-lint/actionlint/bin
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$PWD/build-lint/actionlint" -c conda-forge --override-channels actionlint
fi
if command -v actionlint >/dev/null; then actionlint; else echo "skipped: there is no actionlint, nor micromamba to get it"; fi
echo "== Biome, tsc"
npm run --silent lint

echo "== clang-tidy"
cmake -S . -B build-lint -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
    -DREEL_BUILD_TESTS=ON -DREEL_BUILD_BENCH=ON -DREEL_BUILD_FUZZ=ON >/dev/null
log=build-lint/clang-tidy.log
if ! files '*.c' ':!*/windows/*' | xargs -P "$jobs" -n 4 clang-tidy --quiet -p build-lint >"$log" 2>&1; then
    grep -v 'warnings\? generated' "$log"
    exit 1
fi
