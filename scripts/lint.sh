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
commands=$1/tidy

sources() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# Prints the first command that compiles each file, or clang-tidy would read it once for each
# target. clang refuses one of GCC's flags.
first_commands() {
    python3 - "$@" <<'END'
import json, sys
first = {}
for build in sys.argv[1:]:
    with open(f"{build}/compile_commands.json") as commands:
        for entry in json.load(commands):
            entry["command"] = entry["command"].replace(" -fcx-fortran-rules", "")
            first.setdefault(entry["file"], entry)
json.dump(list(first.values()), sys.stdout, ensure_ascii=False)
END
}

compiled_sources() {
    for file in $(sources '*.c' ':!tests/keep_plugins.c'); do
        if grep -qF "/$file\"" "$commands/compile_commands.json"; then
            echo "$file"
        else
            echo "lint: $file is not part of this build, so clang-tidy leaves it out" >&2
        fi
    done
}

# The analyzer chases pointers through a large heap, which is quicker in huge pages.
tidy() {
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1
    compiled_sources | xargs -n 1 -P "$(nproc)" clang-tidy --quiet -p "$commands" &&
        clang-tidy --quiet tests/keep_plugins.c -- -std=c11 # only the linker's command names it
}

if [ ! -x "$venv/bin/mypy" ]; then
    python3 -m venv "$venv" &&
        "$venv/bin/pip" install --quiet --disable-pip-version-check \
            "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION" "numpy==$NUMPY_VERSION" || exit
fi

mkdir -p "$commands"
first_commands "$@" >"$commands/compile_commands.json" || exit

failed=()
"$venv/bin/ruff" check . || failed+=("ruff check")
"$venv/bin/ruff" format --check . || failed+=("ruff format")
sources '*.py' '*.pyi' ':!tests' |
    xargs --no-run-if-empty "$venv/bin/mypy" --strict --cache-dir "$1/mypy" || failed+=(mypy)
sources '*.c' '*.h' '*.inc' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror ||
    failed+=(clang-format)
tidy 2>&1 | sed '/^[0-9]* warnings\? generated\.$/d' || failed+=(clang-tidy)

if ((${#failed[@]})); then
    printf 'lint: %s failed\n' "${failed[@]}" >&2
    exit 1
fi
echo "lint: clean"
