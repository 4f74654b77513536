#!/usr/bin/env bash
# Usage: seeds.sh TARGET|all. Fuzz first: the seeds are chosen from fuzz/corpus. Those named
# sample-* were not, and stay.
set -euo pipefail
# shellcheck source=fuzz/common.sh
source "$(dirname "$0")/common.sh"

most=8
chosen=$(targets "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for target in $chosen; do
    [[ -d fuzz/corpus/$target ]] || { echo "error: run \`just fuzz $target\` first" >&2; exit 2; }
    cargo fuzz build -s none "$target"
    mkdir -p "$scratch/$target" "fuzz/seeds/$target"
    libfuzzer "$target" -set_cover_merge=1 -use_counters=0 \
        "$scratch/$target" "fuzz/corpus/$target" 2>"$scratch/log" ||
        { cat "$scratch/log" >&2; exit 1; }
    cover=("$scratch/$target"/*)
    find "fuzz/seeds/$target" -type f ! -name 'sample-*' -delete
    cp "${cover[@]:0:most}" "fuzz/seeds/$target"
done
