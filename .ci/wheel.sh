#!/usr/bin/env bash
# Usage: wheel.sh WHEEL. Installs it in a new virtual environment outside the checkout, and follows the
# tutorial to a proof with neither that environment, a Python nor a solver on the path.
set -euo pipefail
tutorial=$(cd "$(dirname "$0")/.." && pwd)/docs/tutorial.md
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

python3 -m venv "$folder/env"
"$folder/env/bin/pip" install --quiet --disable-pip-version-check "$1"
cd "$folder"
env/bin/python -c 'import boyi, pathlib; assert pathlib.Path(boyi.__file__).with_name("py.typed").exists()'

# pipx and uv put such a link on the path.
mkdir bin
ln -s "$folder/env/bin/boyi" bin/boyi
boyi() { env PATH="$folder/bin" boyi "$@"; }

awk '/^```/ { if (inside) exit; inside = /title="pebbles.py"/; next } inside' "$tutorial" >pebbles.py
boyi table pebbles.py n=1..39 >/dev/null
boyi guess pebbles.py --time 600 >guess.txt
cat guess.txt >>pebbles.py
boyi prove pebbles.py --time 600 | tee proof.txt
grep -q 'proved for every legal input, by z3' proof.txt
