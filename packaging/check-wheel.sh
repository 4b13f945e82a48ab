#!/bin/sh
# Build the wheel, install it away from the checkout, and do the main job with it.
set -eu
uv="$PWD/.uv/bin/uv"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$uv" build -q --python .venv/bin/python -b constraints.txt --out-dir "$work/dist" .
"$uv" venv -q --python .venv/bin/python "$work/env"
"$uv" pip install -q --python "$work/env/bin/python" -c constraints.txt "$work"/dist/*.whl
cd "$work"
env/bin/photosum sample photos >/dev/null
env/bin/photosum summarize photos -n 60 --export out --library library.sqlite >/dev/null
test "$(ls out | wc -l)" -eq 60
env/bin/photosum summarize photos -n 5 --export page --format html --library library.sqlite >/dev/null
test -s page/index.html
echo "The installed wheel exports a summary."
