#!/bin/sh
# Validate the desktop files, then start the bundle's window on the sample library and let it analyse every photo.
# Needs `make bundle`, and Debian's desktop-file-utils, appstream, xvfb, sqlite3 and strace.
set -eu
desktop-file-validate packaging/photosum.desktop
appstreamcli validate --no-net packaging/*.metainfo.xml

program="$PWD/dist/photosum/photosum"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir home
# The only step that may use the network: the bundle downloads and converts the model.
XDG_DATA_HOME="$work/data" "$program" sample photos >/dev/null
XDG_DATA_HOME="$work/data" PHOTOSUM_CACHE="$work/home/.cache/photosum" "$program" index photos/Camera >/dev/null

# An empty environment, as variables such as CI turn onnxruntime's telemetry off.
run_isolated() {
  env -i HOME="$work/home" TMPDIR="$work/home" LANG=C.UTF-8 PATH="$PATH" \
    xvfb-run -a strace -f -qq --seccomp-bpf -e trace=connect,sendto,sendmmsg -A -o "$work/network.log" "$@"
}
sample=$(run_isolated "$program" sample)
status=0
run_isolated timeout 40 "$program" "$sample" || status=$?
test "$status" -eq 124 # still running when its time was up
test ! -e home/.local/share/photosum/photosum.log
test "$(sqlite3 home/.local/share/photosum/sample.sqlite 'SELECT count(*) FROM embeddings')" -eq 191
run_isolated "$program" cutout "$sample/Camera" --out cut >/dev/null
run_isolated "$program" events "$sample" --method mixture >/dev/null
grep -q AF_UNIX network.log # the connection to the X server shows that tracing works
if grep AF_INET network.log || find home -type f | grep -v -e /photosum/ -e /fontconfig/; then
  echo "The bundle made the connections or wrote the files above." >&2
  exit 1
fi
echo "The bundle opens its window and analyses the sample, without a network connection."
