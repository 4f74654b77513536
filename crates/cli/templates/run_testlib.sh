#!/bin/sh
# The judge calls `run INPUT ANSWER FEEDBACK_DIR < OUTPUT`, and wants exit code 42 to accept and 43 to
# reject. A testlib checker is called as `check INPUT OUTPUT ANSWER`, and has exit codes of its own.
# shellcheck disable=SC2034 # The command that is filled in below uses it.
here=$(dirname "$0")
message=$3/judgemessage.txt
output=$(mktemp) || exit 1
trap 'rm -f "$output"' EXIT
cat >"$output"

CHECKER "$1" "$output" "$2" >"$message" 2>&1
code=$?

# A crash in Python or Java also exits with 1, and testlib's "no points" exits with 0.
grep -Eq '^(Traceback \(most recent|Exception in thread )' "$message" && exit 1
grep -Eq '^(partially correct \(0\)|points 0(\.0*)?( |$))' "$message" && exit 43
case $code in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
*) exit 1 ;;
esac
