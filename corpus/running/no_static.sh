#!/bin/sh
# Stands in for a compiler on a system without static libraries.
case " $* " in *" -static "*) echo "ld: cannot find -lc" >&2 && exit 1 ;; esac
exec gcc "$@"
