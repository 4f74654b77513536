set positional-arguments
set shell := ["bash", "-euo", "pipefail", "-c"]

venv := justfile_directory() / "target/venv"
export PATH := env("PATH") + ":" + venv / "bin"

_default:
    @just --list --unsorted

# Run every test
test *args:
    cargo test "$@"

# Check formatting, lints and types
lint: (_component "fmt" "rustfmt") (_component "clippy" "clippy") (_python "ruff" "0.17.8") (_python "mypy" "2.5.0")
    cargo fmt --all --check
    cargo clippy --locked --workspace --all-targets -- -D warnings
    ruff check
    ruff format --check
    mypy
    if command -v actionlint >/dev/null; then actionlint; fi
    if command -v shellcheck >/dev/null; then shellcheck .ci/run .ci/*.sh fuzz/*.sh crates/cli/templates/*.sh; fi

# Hold every formula against its rules
verify *args:
    cargo run --release -- verify "$@"

# Fuzz one target, or each in turn
fuzz target="all" seconds="60" *flags: (_cargo "cargo-fuzz")
    fuzz/run.sh "$@"

# Shrink the crash of a game's fuzz target and save it under regressions/
regress target crash name note:
    cargo run --quiet -p boyi-catalog --example regression -- "$@"

# Replace the seeds of a fuzz target, or of each, by a few inputs from its corpus
seeds target="all": (_cargo "cargo-fuzz")
    fuzz/seeds.sh "$@"

# Run the tests, then accept or reject each changed snapshot
review: (_cargo "cargo-insta")
    cargo insta test --workspace --review

# Refute every known mistake on 20 seeds, and check the size of each counterexample
mistakes:
    cargo test --release -p boyi-catalog --test catalog -- --ignored --nocapture twenty_seeds

# Count the executions that libFuzzer needs to refute each known mistake from an empty corpus
fuzz-mistakes runs="5": (_cargo "cargo-fuzz")
    fuzz/mistakes.sh "$@"

# Check that the tests notice every small change to the rules, the searchers and the formulas
mutants *args: (_cargo "cargo-mutants")
    @# Exit code 3 is for mutants that loop. They are caught, but it would hide any that survive.
    cargo mutants "$@" || { (($? == 3)) && [[ -f mutants.out/missed.txt && ! -s mutants.out/missed.txt ]]; }

# Hold the evaluator against CPython on many generated programs, and on every rules file
evaluator-sweep:
    cargo test --release -p boyi-rules-file -- --ignored --nocapture

# Hack a program of every dialect, and a wrong one of each old dialect
dialects:
    cargo test -p boyi --test cli dialects:: -- --include-ignored

# Prove the long published periods of octal games
periods:
    cargo test --release -p boyi-heaps -- --ignored --test-threads=1

# Hack programs with rare faults, and right ones, on five seeds
hunts:
    cargo test --release -p boyi --test cli -- --ignored hack:: reading:: wider::

# Prove or refute every guess in corpus/prove, and hold the prover against search on their mutants
proofs:
    cargo test --release -p boyi --test cli -- --ignored --nocapture --test-threads=1 prove:: automata::
    cargo test --release -p boyi-automata -p boyi-prove -- --ignored

# Run the benchmarks
bench *args:
    python3 bench/run.py "$@"

# Build a wheel, install it apart from the checkout, and follow the tutorial to a proof
wheel *args="--release": (_python "maturin" "1.17.3")
    rm -rf target/wheels
    maturin build --quiet --out target/wheels "$@"
    .ci/wheel.sh target/wheels/*.whl

# Run the whole gate: lint, tests, stale snapshots, the wheel, the example crate, and a little fuzzing
ci: lint (_cargo "cargo-fuzz") (_python "z3" "5.5.0.0" "z3-solver") (_python "verifyproblem" "1.20260907" "problemtools") (_python "bt" "2026.10.0" "bapctools")
    .ci/test.sh
    just wheel --profile dev
    .ci/own-game.sh
    @# The targets run for moments, so optimising them would only cost minutes.
    CARGO_PROFILE_DEV_OPT_LEVEL=0 fuzz/run.sh all 2 --dev

_cargo tool:
    @command -v "$1" >/dev/null || cargo install --locked "$1"

_component command name:
    @cargo "$1" --version >/dev/null 2>&1 || rustup component add "$2"

_python tool version package=tool:
    @command -v "$1" >/dev/null || { python3 -m venv "{{ venv }}" && "{{ venv }}/bin/pip" install --quiet "{{ package }}==$2"; }
