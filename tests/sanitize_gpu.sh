#!/bin/sh
# Usage: sanitize_gpu.sh BUILD_FOLDER [TOOL...]
# Runs compute-sanitizer's tools, by default all four, over the tests that tour the GPU's kernels,
# on the fast path and the portable one. Each type is a job of its own, and JOBS of them run at
# once, by default one. SANITIZER_FLAGS goes to the tool, TOURS replaces the pattern for the tests'
# names, and MEMORY=host takes their variants with arrays on the host.
set -fu
export AXEB_TEST_DEVICE=cuda AXEB_TRANSPORT=ring OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

# As version 2026.4 is.
is_recent() {
    compute-sanitizer --help | grep -q nvtx-include
}

# Whether racecheck can take the launches that marking/ picks.
can_mark() {
    [ -e "$build/tests/marking/libaxeb_cuda.so" ] && is_recent
}

without_cublas_or() {
    printf ' --kernel-name-exclude kns=%s' cutlass nvjet gemm gemv trsm trmm "$@"
}

flags_for() {
    case $1 in
    # It does not follow the named barriers of the sparse triangular solve, and is too slow to
    # spend on the kernels of cuBLAS and CUB.
    racecheck)
        echo --error-exitcode 1
        can_mark && echo --nvtx-include marked/ && return
        without_cublas_or solve_tiles cub
        ;;
    initcheck) if is_recent; then echo --error-exitcode 1; else echo --print-limit 0; fi ;;
    # It can stall on a large product of cuBLAS.
    synccheck) echo --error-exitcode 1 "$(without_cublas_or)" ;;
    # Newer versions would also object to calls on a green stream that succeed.
    *) echo --error-exitcode 1 --report-api-errors explicit ;;
    esac
}

# An older initcheck takes an asynchronous copy at the edge of a tile for all its 16 bytes, even if
# it reads fewer. The unaligned products make the same copies an entry at a time, and are judged.
has_only_wide_copies() {
    excused=$(grep -cE '^========= +at void copy_later<\(int\)(2, double|4, float)>' "$1")
    awk -v excused="$excused" '/ERROR SUMMARY/ { seen = 1; errors += $4 }
        END { exit !(seen && errors == excused) }' "$1"
}

is_clean() {
    case $tool in
    initcheck) is_recent || has_only_wide_copies "$1" ;;
    racecheck) ! can_mark || grep -q '^marked [1-9]' "$1" ;;
    synccheck) ! grep -q 'overflow of tracked' "$1" ;;
    esac
}

# shellcheck disable=SC2086
run_job() {
    build=$1 tool=$2 path=$3 type=$4
    sanitize="compute-sanitizer --tool $tool $(flags_for "$tool") ${SANITIZER_FLAGS-}"
    too_slow=
    [ "$tool" != racecheck ] || [ -n "${TOURS-}" ] || too_slow='-*large* -*each_height*'
    if [ "$tool" = racecheck ] && can_mark; then
        export LD_LIBRARY_PATH="$build/tests/marking${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
    fi
    log=$build/sanitizer/$tool-$path-$type.log
    if [ "$path" = ranks ]; then
        "$(dirname "$0")/mpirun.sh" 4 $sanitize "$build/tests/test_mpi" 'full_size_moves/d/gpu/2x2' \
            'full_size_gesv/d/gpu/2x2' 'sparse_tours_empty_*' 'sparse_tours_long_rows_*'
    else
        AXEB_CUDA_PATH=$path $sanitize "$build/tests/test_suite" \
            "${TOURS-*_tours_*}/$type/${MEMORY-gpu}" $too_slow
    fi >"$log" 2>&1 && is_clean "$log"
    set -- $?
    if [ "$1" = 0 ]; then
        echo "passed: $tool $path $type"
    elif grep -qx 'no test matches' "$log"; then
        echo "no test: $tool $path $type"
    else
        echo "FAILED: see $log"
    fi
}

# Some job must pass, and none fail.
judge_jobs() {
    passed=false failed=false
    while read -r line; do
        echo "$line"
        case $line in passed:*) passed=true ;; 'no test:'*) ;; *) failed=true ;; esac
    done
    $passed && ! $failed
}

list_jobs() {
    for tool; do
        for path in fast portable; do
            printf "$tool $path %s\n" s d c z
        done
        # The kernels that only ranks run have no barriers and no shared memory.
        case $tool in racecheck | synccheck) continue ;; esac
        [ -n "${TOURS-}" ] || [ ! -x "$build/tests/test_mpi" ] || echo "$tool ranks d"
    done
}

if [ "$1" = --job ]; then
    shift
    run_job "$@"
    exit
fi

build=$1
shift
[ $# -gt 0 ] || set -- racecheck initcheck synccheck memcheck
if ! command -v compute-sanitizer >/dev/null; then
    echo "compute-sanitizer is not in PATH; it comes with the CUDA toolkit" >&2
    exit 1
fi
mkdir -p "$build/sanitizer"
list_jobs "$@" | xargs -L 1 -P "${JOBS-1}" "$0" --job "$build" 2>&1 | judge_jobs
