#!/bin/sh
# usage: skipped.sh BUILD
# Says what the last CTest run skipped, and why; CTest itself shows nothing of a test that passed.
grep -hoE "skipped(: | ['\"]).*" "$1/Testing/Temporary/LastTest.log" | tr -d "'\"" | sed 's/^skipped:* /skipped: /' | sort -u
exit 0
