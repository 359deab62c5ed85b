#!/bin/sh
# Usage: check.sh CMAKE BUILD_FOLDER [MODULE...]
# Each library that is installed, and each module named, exports just what its list here has.
# With AXEB_TEST_UPDATE=1 the lists are rewritten.
set -eu
export LC_ALL=C
lists=$(dirname "$0") cmake=$1 build=$2
shift 2
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT
"$cmake" --install "$build" --prefix "$prefix" >/dev/null

# Left out are the marks that some linkers add, and what gfortran makes for derived types.
exports_of() {
    case $1 in *.a) table=--extern-only ;; *) table=--dynamic ;; esac
    nm "$table" --defined-only "$1" | awk '$3 { print $3 }' |
        grep -vE '^(_init|_fini|_edata|_end|__bss_start)$|_MOD___' | sort
}

compare() {
    name=$(basename "$1")
    list=$lists/${name%%.*}.txt
    exports_of "$1" >"$prefix/exports"
    case $name in *_fortran.*)
        if ! grep -q _MOD_ "$prefix/exports"; then
            echo "$name is left out: the lists have gfortran's names."
            return
        fi ;;
    esac
    [ "${AXEB_TEST_UPDATE:-}" != 1 ] || cp "$prefix/exports" "$list"
    diff -u --label "$list" --label "$name" "$list" "$prefix/exports" && echo "$name is as listed."
}

failed=0
find "$prefix" -type f \( -name '*.so' -o -name '*.so.*' -o -name '*.a' \) >"$prefix/libraries"
grep -q /libaxeb.so "$prefix/libraries"
for module; do echo "$module"; done >>"$prefix/libraries"
while read -r library; do
    compare "$library" || failed=1
done <"$prefix/libraries"
[ $failed = 0 ] || echo "If that is meant, run this test with AXEB_TEST_UPDATE=1, and commit the lists."
exit $failed
