#!/bin/sh
# Stands in for a compiler that is still at work, with a temporary file open.
touch "$TMPDIR/half-done.o"
echo $$ >>"$BOYI_TEST_LOG"
exec sleep 60
