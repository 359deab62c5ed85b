#!/bin/sh
# Usage: with_packages.sh PYTHON BUILD_FOLDER ARGUMENT...
# Runs Python with the build's axeb, in a virtual environment that has requirements.txt.
set -eu
python=$1 build=$2 venv=$2/python-venv
requirements=$(dirname "$0")/requirements.txt
shift 2

(
    flock 9
    cmp -s "$requirements" "$venv/requirements.txt" && exit
    "$python" -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$requirements"
    cp "$requirements" "$venv"
) 9>"$venv.lock"

# Only the modules that are used get compiled, once, and nothing is written beside the sources.
unset PYTHONDONTWRITEBYTECODE
PYTHONPATH=$build/python PYTHONPYCACHEPREFIX=$venv/cache exec "$venv/bin/python" "$@"
