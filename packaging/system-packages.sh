#!/bin/sh
# On Debian and Ubuntu, install Qt's system libraries and any packages named as arguments.
# Without root, print the command instead.
set -eu
command -v dpkg-query >/dev/null || exit 0

packages="libegl1 libgl1 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4
  libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 libxcb-xinerama0 libxcb-randr0 libxcb-sync1
  libxcb-xfixes0 libwayland-client0 libwayland-cursor0 libwayland-egl1 fonts-dejavu-core $*"
# Debian 13 and Ubuntu 24.04 renamed this package; the old name still installs it.
ldconfig -p 2>/dev/null | grep -q libglib-2.0 || /sbin/ldconfig -p | grep -q libglib-2.0 || packages="$packages libglib2.0-0"
# Outside the checkout, where a pyenv shim does not read .python-version.
(cd / && python3 -c "import ensurepip" 2>/dev/null) || packages="$packages python3-venv"

missing=""
for package in $packages; do
  dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if [ "$(id -u)" = 0 ]; then
  apt-get update -qq
  # shellcheck disable=SC2086
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
else
  echo "The window needs system packages. Install them with:" >&2
  echo "  sudo apt-get install$missing" >&2
fi
