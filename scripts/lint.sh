#!/bin/bash
# Usage: lint.sh BUILD_FOLDER...
# Runs every linter, and fails if any of them finds something. clang-tidy reads each C file as the
# first of the configured build folders that compiles it does.
set -uo pipefail
cd -P "$(dirname "$0")/.." || exit

RUFF_VERSION=0.17.8
MYPY_VERSION=2.5.0
NUMPY_VERSION=2.4.6 # for its types
venv=$1/ruff-$RUFF_VERSION-mypy-$MYPY_VERSION-numpy-$NUMPY_VERSION

sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# Prints the arguments of clang-tidy, a line for each file.
tidy_jobs() {
    echo "tests/keep_plugins.c -- -std=c11" # only the linker's command names it
    for file in $(sources '*.c' ':!tests/keep_plugins.c'); do
        for build; do
            if grep -qF "/$file\"" "$build/compile_commands.json"; then
                echo "-p $build/tidy $file"
                continue 2
            fi
        done
        echo "lint: $file is not part of this build, so clang-tidy leaves it out" >&2
    done
}

if [ ! -x "$venv/bin/mypy" ]; then
    python3 -m venv "$venv" &&
        "$venv/bin/pip" install --quiet --disable-pip-version-check \
            "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION" "numpy==$NUMPY_VERSION" || exit
fi

# clang refuses one of GCC's flags, so clang-tidy gets the compile commands without it.
for build; do
    mkdir -p "$build/tidy"
    sed 's/ -fcx-fortran-rules//' "$build/compile_commands.json" >"$build/tidy/compile_commands.json"
done

failed=()
"$venv/bin/ruff" check . || failed+=("ruff check")
"$venv/bin/ruff" format --check . || failed+=("ruff format")
sources '*.py' '*.pyi' ':!tests' |
    xargs --no-run-if-empty "$venv/bin/mypy" --strict --cache-dir "$1/mypy" || failed+=(mypy)
sources '*.c' '*.h' '*.inc' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror ||
    failed+=(clang-format)
# The analyzer chases pointers through a large heap, which is quicker in huge pages.
tidy_jobs "$@" | GLIBC_TUNABLES=glibc.malloc.hugetlb=1 xargs -L 1 -P "$(nproc)" \
    clang-tidy --quiet 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d' || failed+=(clang-tidy)

if ((${#failed[@]})); then
    printf 'lint: %s failed\n' "${failed[@]}" >&2
    exit 1
fi
echo "lint: clean"
