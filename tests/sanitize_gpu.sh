#!/bin/sh
# Usage: sanitize_gpu.sh BUILD_FOLDER [TOOL...]
# Runs compute-sanitizer's tools, by default all four, over the tests that tour the GPU's kernels,
# on the fast path and the portable one. SANITIZER_FLAGS goes to the tool, and TOURS replaces the
# patterns that choose among the suite's tests.
set -fu
build=$1
shift
[ $# -gt 0 ] || set -- memcheck initcheck synccheck racecheck
if ! command -v compute-sanitizer >/dev/null; then
    echo "compute-sanitizer is not in PATH; it comes with the CUDA toolkit" >&2
    exit 1
fi
export AXEB_TEST_DEVICE=cuda AXEB_TRANSPORT=ring
failed=

# initcheck takes an asynchronous copy at the edge of a tile for all its 16 bytes, even if it reads
# fewer. The unaligned products make the same copies an entry at a time, and those are judged.
has_only_wide_copies() {
    excused=$(grep -cE '^========= +at void copy_later<\(int\)(2, double|4, float)>' "$log")
    awk -v excused="$excused" '/ERROR SUMMARY/ { seen = 1; errors += $4 }
        END { exit !(seen && errors == excused) }' "$log"
}

run() {
    log=$(mktemp)
    { "$@" 2>&1; echo "exit $?"; } | tee "$log"
    tail -n 1 "$log" | grep -qx 'exit 0' && { [ "$tool" != initcheck ] || has_only_wide_copies; }
    set -- $?
    rm "$log"
    return "$1"
}

# shellcheck disable=SC2086
for tool; do
    sanitize="compute-sanitizer --tool $tool --error-exitcode 1 ${SANITIZER_FLAGS-}"
    tours='*_tours_*/gpu'
    case $tool in
    # It is slow, and does not follow the named barriers of the sparse triangular solve.
    racecheck)
        sanitize="$sanitize --kernel-name-exclude kns=solve_tiles"
        tours="$tours -*large* -*each_height*"
        ;;
    initcheck) sanitize="compute-sanitizer --tool $tool --print-limit 0 ${SANITIZER_FLAGS-}" ;;
    # It cannot count the barriers of a strip by itself, and takes room for them in each launch
    # that is queued.
    synccheck) sanitize="$sanitize --num-cuda-barriers 4096 --force-synchronization-limit 8" ;;
    esac

    for path in fast portable; do
        echo "== $tool on the $path path"
        run env AXEB_CUDA_PATH=$path $sanitize "$build/tests/test_suite" ${TOURS-$tours} ||
            failed="$failed $tool/$path"
    done

    # The kernels that only ranks run have no barriers and no shared memory.
    case $tool in racecheck | synccheck) continue ;; esac
    [ -z "${TOURS-}" ] && [ -x "$build/tests/test_mpi" ] || continue
    echo "== $tool on four ranks"
    run "$(dirname "$0")/mpirun.sh" 4 $sanitize "$build/tests/test_mpi" 'full_size_moves/d/gpu/2x2' \
        'full_size_gesv/d/gpu/2x2' 'sparse_tours_empty_*' || failed="$failed $tool/ranks"
done

[ -z "$failed" ] || echo "failed:$failed" >&2
[ -z "$failed" ]
