#!/bin/sh
# Usage: need.sh build|direct|mpi|fortran|test|python|scalapack|manual|deb|fuzz|lint|peers...
# Installs the Debian or Ubuntu packages that those jobs lack. It looks for the tools themselves,
# so one that came from elsewhere counts, and nothing is installed if nothing is missing.
set -eu
cc=${CC:-cc}

have() {
    command -v "$1" >/dev/null 2>&1
}

in_some_prefix() {
    for prefix in /usr /usr/local $(echo "${CMAKE_PREFIX_PATH:-}" | tr : ' '); do
        [ ! -e "$prefix/$1" ] || return 0
    done
    return 1
}

have_header() {
    in_some_prefix "include/$1" || echo "#include <$1>" | $cc -E -x c - >/dev/null 2>&1
}

have_library() {
    in_some_prefix "lib/$1" || $cc "-print-file-name=$1" 2>/dev/null | grep -q /
}

have_recent_cmake() {
    cmake --version 2>/dev/null |
        awk -F '[ .]' 'NR == 1 { recent = $3 * 100 + $4 >= 318 } END { exit !recent }'
}

# Each of these prints the packages that its job lacks.

missing_for_build() {
    have "${cc%% *}" || echo gcc
    have_header stdio.h || echo libc6-dev
    have_header zlib.h || echo zlib1g-dev
    have_library libopenblas.so || echo libopenblas-dev
    have_recent_cmake || echo cmake
    if have nvcc || [ -x /usr/local/cuda/bin/nvcc ]; then
        have "${CUDAHOSTCXX:-g++}" || echo g++
    fi
}

missing_for_direct() {
    have_header superlu/slu_ddefs.h || have_header slu_ddefs.h || echo libsuperlu-dev
    have_header suitesparse/amd.h || have_header amd.h || echo libsuitesparse-dev
}

missing_for_mpi() {
    echo '#include <mpi.h>' | mpicc -E -x c - >/dev/null 2>&1 || echo libopenmpi-dev
    have mpirun || echo openmpi-bin
}

missing_for_fortran() {
    fc=${FC:-gfortran}
    have "${fc%% *}" || echo gfortran
}

missing_for_test() {
    have_header cmocka.h || echo libcmocka-dev
    have pkg-config || echo pkg-config
    missing_for_python
}

missing_for_python() {
    python3 -c 'import json, unittest' 2>/dev/null || echo python3
    python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv
    python3 -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ||
        echo python3-dev
}

missing_for_scalapack() {
    have_library libscalapack-openmpi.so || have_library libscalapack.so ||
        echo libscalapack-openmpi-dev
    ls /usr/lib/*/scalapack/openmpi-tests/xdlu >/dev/null 2>&1 || echo scalapack-mpi-test
}

missing_for_manual() {
    have groff || echo groff-base
    have zsh || echo zsh
    have fish || echo fish
}

missing_for_deb() {
    have dpkg-shlibdeps || echo dpkg-dev
}

missing_for_fuzz() {
    have clang || echo clang
    builtins=$(clang -print-libgcc-file-name -rtlib=compiler-rt 2>/dev/null) || true
    [ -e "$(echo "$builtins" | sed s/builtins/fuzzer/)" ] || echo libclang-rt-dev
}

missing_for_lint() {
    have git || echo git
    have pkg-config || echo pkg-config
    have clang-format || echo clang-format
    have clang-tidy || echo clang-tidy
    ls /usr/lib/llvm-*/lib/clang/*/include/omp.h >/dev/null 2>&1 || echo libomp-dev
    python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv
}

missing_for_peers() {
    have pkg-config || echo pkg-config
    pkg-config --exists PETSc 2>/dev/null || echo libpetsc-real-dev
}

missing() {
    for job; do "missing_for_$job"; done | sort -u | xargs
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif ! have sudo; then
        return 1
    elif [ -t 0 ]; then
        sudo "$@"
    else
        sudo -n "$@"
    fi
}

packages=$(missing "$@")
[ -n "$packages" ] || exit 0

if have apt-get && as_root true; then
    echo "axeb: installing $packages"
    # A broken source of other packages need not stop this, so what is still missing decides.
    as_root apt-get update -qq || true
    # shellcheck disable=SC2086
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $packages || true
    hash -r
    packages=$(missing "$@")
    [ -n "$packages" ] || exit 0
fi

echo "axeb: missing, and could not be installed: $packages" >&2
echo "axeb: on Debian or Ubuntu, run as root: apt-get install $packages" >&2
have_recent_cmake || echo "axeb: cmake must be 3.18 or later; pip install cmake gives one" >&2
exit 1
