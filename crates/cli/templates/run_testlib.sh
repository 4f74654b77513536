#!/bin/sh
# The judge calls `run INPUT ANSWER FEEDBACK_DIR < OUTPUT`, and wants exit code 42 to accept and 43 to
# reject. A testlib checker is called as `check INPUT OUTPUT ANSWER`, and has exit codes of its own.
# shellcheck disable=SC2034 # The command that is filled in below uses it.
here=$(dirname "$0")
message=$3/judgemessage.txt
work=$(mktemp -d) || exit 1
trap 'rm -rf "$work"' EXIT
cat >"$work/output"

CHECKER "$1" "$work/output" "$2" >"$work/stdout" 2>"$work/stderr"
code=$?
cat "$work/stderr" "$work/stdout" >"$message"

says() { grep -Eq "^($1)" "$work/stderr"; }

# Exit code 1 tells the judge that the checker itself has failed, as it has if a signal killed it.
[ "$code" -lt 128 ] || exit 1

# testlib exits with any code when it gives a score, on its first or last line. Only 0 is a verdict.
score=$(awk 'NR == 1; NF { last = $0 } END { print last }' "$work/stderr" |
    sed -En 's/^(partially correct \(|points )([-+]?[0-9.]+([eE][-+]?[0-9]+)?)([ )].*)?$/\2/p' |
    head -n 1)
if [ -n "$score" ]; then
    awk -v score="$score" 'BEGIN { exit score + 0 == 0 ? 43 : 1 }'
    exit
fi

case $code in
0)
    says 'wrong answer |wrong output format |unexpected eof |FAIL ' && exit 1
    exit 42
    ;;
1 | 2)
    # Python, Java, Node.js and Go also exit with 1 or 2 when they crash.
    says 'Traceback \(most recent call last\):|Exception in thread "|Node\.js v|goroutine ' && exit 1
    exit 43
    ;;
4 | 8) exit 43 ;;
*) exit 1 ;;
esac
