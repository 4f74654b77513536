#!/usr/bin/env bash
# Uses a copy of examples/own-game as its reader would: it passes as it is, and a fault planted in its
# formula fails both its test and its fuzz target, with the smallest case.
set -euo pipefail
cd "$(dirname "$0")/.."

root=$PWD
copy=$root/target/own-game
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} INSTA_UPDATE=no RUST_BACKTRACE=0
rm -rf "$copy"
mkdir -p "$copy"
cp -R examples/own-game/. Cargo.lock rustfmt.toml "$copy"
cd "$copy"
sed -i.orig "s|\"../../crates/|\"$root/crates/|" Cargo.toml

# The runs are counted, not timed, so a busy machine changes nothing.
fuzz() {
    CARGO_PROFILE_DEV_OPT_LEVEL=0 cargo fuzz run --dev -s none coins -- -seed=1 -runs="$1" -verbosity=0 -print_funcs=0
}

# Usage: refuted CASE COMMAND...
refuted() {
    if "${@:2}" >log 2>&1 || ! grep -A1 '^  input:' log | grep -qx "    $1"; then
        cat log
        echo "error: \`${*:2}\` did not fail on the case $1" >&2
        exit 1
    fi
}

cargo fmt --check --manifest-path check/Cargo.toml -p check -p formula -p fuzz -p rules
cargo clippy --quiet --workspace --all-targets -- -D warnings
cargo test --quiet
fuzz 20000

for fault in 'pile == 37:37' 'pile > 100_000_000:100000001'; do
    sed "s/!matches!(pile % 7, 0 | 2)/(&) != (${fault%:*})/" "$root/examples/own-game/formula/src/lib.rs" >formula/src/lib.rs
    refuted "${fault#*:}" cargo test --test coins the_formula_agrees
    refuted "${fault#*:}" fuzz 5000000
done
