#!/usr/bin/env bash
# Usage: mistakes.sh RUNS. Hunts each known mistake from an empty corpus, with libFuzzer's seeds 1 to
# RUNS, and fails if one lasts 30 seconds or falls by anything but a disagreement.
set -euo pipefail
# shellcheck source=fuzz/common.sh
source "$(dirname "$0")/common.sh"

[[ $1 =~ ^[1-9][0-9]*$ ]] || { echo "error: $1 is not a positive number of runs" >&2; exit 2; }
cargo fuzz build -s none
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

row() { printf '%-12s %-21s %8s %8s %8s\n' "$@"; }
row game mistake median most seconds
status=0
# A test makes sure that every mistake has its snapshot, and every needle its line.
for subject in snapshots/*/mistake-*.snap $(<fuzz/needles.txt); do
    game=$(basename "$(dirname "$subject")")
    mistake=$(basename "$subject" .snap)
    mistake=${mistake#mistake-}
    counts=() slowest=0
    for seed in $(seq "$1"); do
        SECONDS=0
        BOYI_MISTAKE=$mistake RUST_BACKTRACE=0 libfuzzer "${game//-/_}" "${tuning[@]}" -seed="$seed" \
            -max_total_time=30 -print_final_stats=1 -print_funcs=0 -artifact_prefix="$scratch/" \
            2>"$scratch/log" || true
        if ! grep -q 'rules disagree' "$scratch/log" || grep -q 'formula panicked' "$scratch/log"; then
            echo "$game $mistake was not refuted with seed $seed:" >&2
            tail "$scratch/log" >&2
            status=1
            continue 2
        fi
        counts+=("$(sed -n 's/^stat::number_of_executed_units: *//p' "$scratch/log")")
        slowest=$((SECONDS > slowest ? SECONDS : slowest))
    done
    read -ra counts <<<"$(printf '%s\n' "${counts[@]}" | sort -n | xargs)"
    row "$game" "$mistake" "${counts[$1 / 2]}" "${counts[$1 - 1]}" "$slowest"
done
exit "$status"
