# shellcheck shell=bash
# Sourced by the scripts beside it.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# libFuzzer would spend up to a fifth of its time on shortening the inputs of its corpus. That finds
# no mistake sooner, and boyi shrinks a failing case by itself.
# shellcheck disable=SC2034  # The scripts that source this file use it.
tuning=(-reduce_inputs=0)

# Prints the targets that an argument stands for: all of them, or one, named like its game or not.
targets() {
    if [[ $1 == all ]]; then
        cargo fuzz list
    elif cargo fuzz list | grep -Fx -- "${1//-/_}"; then
        return
    else
        echo "error: there is no fuzz target $1; there are $(cargo fuzz list | xargs)" >&2
        return 2
    fi
}

# Runs a target with libFuzzer's arguments, and with none of the reports of `cargo fuzz run`.
libfuzzer() {
    "${CARGO_TARGET_DIR:-target}/$(rustc --print host-tuple)/release/$1" "${@:2}"
}
