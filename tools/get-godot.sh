#!/bin/sh
# usage: get-godot.sh
# Prints the path of a Godot 4 to test with: $GODOT if that is set. Otherwise it unpacks Debian unstable's Godot, with
# Mesa's software drivers, into the user's cache folder, once, without changing the system. It fails where apt has no
# Debian mirror.
set -eu
if [ -n "${GODOT:-}" ]; then
    command -v "$GODOT" || { echo "GODOT is $GODOT, which cannot be run" >&2; exit 1; }
    exit
fi
cache=${XDG_CACHE_HOME:-$HOME/.cache}/reel
[ ! -x "$cache/godot/godot" ] || { echo "$cache/godot/godot"; exit; }

# shellcheck disable=SC2016 # apt expands it.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 2>/dev/null | grep '/debian/$' | head -n 1)
[ -n "$mirror" ] || { echo "apt has no Debian mirror to fetch Godot from; set GODOT to your own" >&2; exit 1; }
echo "Fetching Godot into $cache/godot (180 MB)" >&2
mkdir -p "$cache"
work=$(mktemp -d "$cache/fetching.XXXXXX")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$work/archives/partial" "$work/none" "$work/godot"
: >"$work/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >"$work/sources.list"
private_apt() {
    apt-get -q -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/none" \
        -o Dir::State::Lists="$work/lists" -o Dir::State::status="$work/status" \
        -o Dir::State::extended_states="$work/extended_states" -o Dir::Cache="$work" \
        -o Acquire::Languages=none "$@" >"$work/log" 2>&1 || { tail -n 3 "$work/log" >&2; exit 1; }
}
private_apt update
private_apt install -y --download-only --no-install-recommends \
    godot libgl1 libglx-mesa0 libgl1-mesa-dri libvulkan1 mesa-vulkan-drivers
for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/godot"; done

# It runs on unstable's own C library, and leaves the user's Godot settings alone.
program=$(cd "$work/godot" && find usr/bin usr/games -name 'godot*' 2>/dev/null | sort | head -n 1)
cat >"$work/godot/godot" <<END
#!/bin/sh
root=\$(cd "\$(dirname "\$0")" && pwd)
lib=\$root/usr/lib/$(gcc -print-multiarch)
home=\${GODOT_HOME:-\$root/home}
export XDG_DATA_HOME="\$home" XDG_CONFIG_HOME="\$home" XDG_CACHE_HOME="\$home" GODOT_SILENCE_ROOT_WARNING=1
export LIBGL_ALWAYS_SOFTWARE=1 LIBGL_DRIVERS_PATH="\$lib/dri" __GLX_VENDOR_LIBRARY_NAME=mesa
VK_DRIVER_FILES=\$(ls "\$root"/usr/share/vulkan/icd.d/lvp_icd*.json)
export VK_DRIVER_FILES
exec "\$lib"/ld-linux*.so.* --library-path "\$lib:\$lib/pulseaudio" "\$root/$program" "\$@"
END
chmod +x "$work/godot/godot"
"$work/godot/godot" --headless --version >&2
mv -T "$work/godot" "$cache/godot" 2>/dev/null || [ -x "$cache/godot/godot" ] # Another checkout may have been first.
echo "$cache/godot/godot"
