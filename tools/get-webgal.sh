#!/bin/sh
# usage: get-webgal.sh FOLDER
# Unpacks the built WebGAL engine there, for the tests. It is not in package.json, since npm would then install all that
# the engine is built from.
set -eu
version=4.5.18
[ "$(cat "$1/version" 2>/dev/null)" != $version ] || exit 0
mkdir -p "$1"
archive=$(npm pack --silent --pack-destination "$1" webgal-engine@$version)
tar -xzf "$1/$archive" -C "$1" --strip-components=1 --exclude '*.gz' package/dist
rm "$1/$archive"
echo $version >"$1/version"
