#!/usr/bin/env bash
# Usage: run.sh TARGET|all SECONDS [FLAG...], with flags for `cargo fuzz`.
# New inputs go to fuzz/corpus, so the seeds stay as committed.
set -euo pipefail
# shellcheck source=fuzz/common.sh
source "$(dirname "$0")/common.sh"

# To libFuzzer, 0 seconds or a word means for ever.
[[ $2 =~ ^[1-9][0-9]*$ ]] || { echo "error: $2 is not a positive number of seconds" >&2; exit 2; }
chosen=$(targets "$1")
[[ $1 != all ]] || cargo fuzz build -s none "${@:3}"

for target in $chosen; do
    mkdir -p "fuzz/corpus/$target" "fuzz/seeds/$target"
    echo "== $target, for $2 s"
    cargo fuzz run -s none "${@:3}" "$target" "fuzz/corpus/$target" "fuzz/seeds/$target" -- \
        "${tuning[@]}" -max_total_time="$2" -timeout=60 -verbosity=0 -print_funcs=0 -print_final_stats=1 || {
        echo "To keep the crash of a game's target: just regress $target CRASH NAME 'what went wrong'" >&2
        exit 1
    }
done
