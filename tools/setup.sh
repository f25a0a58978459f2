#!/bin/sh
# usage: setup.sh GROUP...
# Installs what is missing of those groups of packages.txt. Without apt it lists them and stops, unless REEL_NO_SETUP
# is set to say that their equivalents are there.
set -eu
[ -z "${REEL_NO_SETUP:-}" ] || exit 0

is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
available() {
    if apt-cache show "${1%|*}" 2>/dev/null | grep -q '^Version:'; then echo "${1%|*}"; else echo "${1#*|}"; fi
}

wanted=" $* "
missing=
while read -r group package command; do
    case $wanted in *" $group "*) ;; *) continue ;; esac
    case "$missing " in *" $package "*) continue ;; esac
    if [ -n "$command" ] && command -v "$command" >/dev/null; then continue; fi
    if is_installed "${package%|*}" || is_installed "${package#*|}"; then continue; fi
    missing="$missing $package"
done <"$(dirname "$0")/packages.txt"
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "reel needs the equivalents of these Debian packages:$missing" >&2
    echo "Install them, then run make again with REEL_NO_SETUP=1." >&2
    exit 1
fi

echo "Installing the missing packages:$missing"
as_root=
if [ "$(id -u)" != 0 ]; then
    as_root=sudo
    command -v sudo >/dev/null || { echo "There is no sudo. As root, run: apt-get install$missing" | sed 's/|[^ ]*//g' >&2; exit 1; }
fi
$as_root apt-get update -qq
chosen=$(for package in $missing; do available "$package"; done)
# shellcheck disable=SC2086 # One word for each package.
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $chosen
