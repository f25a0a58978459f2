#!/bin/sh
# usage: shared_check.sh PYTHON SCRIPT [ARGUMENT...], where SCRIPT is a path inside the shared folder.
python=$1 script=$REEL_SHARED/$2
shift 2
if [ ! -f "$script" ]; then
    echo "skipped: there is no $script"
    exit 77
fi
exec "$python" "$script" "$REEL" "$@"
