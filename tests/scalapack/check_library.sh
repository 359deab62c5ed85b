#!/bin/sh
# Usage: check_library.sh LIBRARY
# It takes nothing from ScaLAPACK but BLACS and the error handlers, and can be preloaded into a
# process that has neither.
set -eu

if ldd -r "$1" 2>&1 | grep -E 'undefined symbol|libscalapack' |
    grep -vE ': (blacs_[a-z]+_|pxerbla_|PB_Cwarn|PB_Cabort)\s'; then
    echo "These must not be needed."
    exit 1
fi
test "$(LD_PRELOAD=$1 sh -c 'echo harmless' 2>&1)" = harmless
