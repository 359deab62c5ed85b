#!/bin/sh
# Usage: check_install.sh CMAKE CC BUILD_FOLDER SOURCE_FOLDER [FC]
# An install that has been moved still runs, and a caller can build against it.
set -eux
cmake=$1 cc=$2 build=$3 examples=$4/examples mpirun=$4/tests/mpirun.sh fc=${5:-}

[ -z "$fc" ] || export FC="$fc"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
DESTDIR=$work/staged "$cmake" --install "$build" --prefix "$work/first"
[ ! -e "$work/first" ]
mv "$work/staged$work/first" "$work/moved"
[ -z "$(find "$work/staged" ! -type d)" ]
lib=$(dirname "$(find "$work/moved" -name libaxeb.so)")
[ -z "$(grep -rIl -e "$work" -e "$build" "$lib")" ]

version=$("$work/moved/bin/axeb" --version | cut -d ' ' -f 2)
major=${version%%.*}
readelf -d "$lib/libaxeb.so.$version" | grep "SONAME.*\[libaxeb\.so\.$major\]"

# Usage: finds ARGUMENTS_OF_FIND_PACKAGE
finds() {
    mkdir -p "$work/finder"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(finder NONE)' \
        "find_package(axeb $1 PATHS \"$work/moved\" NO_DEFAULT_PATH)" >"$work/finder/CMakeLists.txt"
    "$cmake" -S "$work/finder" -B "$work/finder" -U axeb_DIR 2>&1 && echo accepted
}
finds "$version EXACT REQUIRED OPTIONAL_COMPONENTS absent" | grep -x accepted
finds "$((major + 1)) REQUIRED" | grep "not accepted"
finds "REQUIRED COMPONENTS absent" | grep 'no component "absent"'

ldd "$work/moved/bin/axeb" | grep "libaxeb.* $work/moved/"
"$work/moved/bin/axeb" solve gen:poisson5:20
# Only a back end that is absent, or cannot be loaded, is spoken of.
"$work/moved/bin/axeb" devices >"$work/devices"
[ ! -e "$build/libaxeb_cuda.so" ] || [ "$(grep -c 'CUDA back end' "$work/devices")" = 0 ]
[ ! -e "$build/libaxeb_superlu.so" ] ||
    "$work/moved/bin/axeb" solve gen:poisson5:40 --method direct | grep 'sparse LU.*solved'

"$cmake" -S "$examples" -B "$work/examples" -DCMAKE_C_COMPILER="$cc" \
    -DCMAKE_PREFIX_PATH="$work/moved"
"$cmake" --build "$work/examples"
"$work/examples/time_steps"

if command -v pkg-config; then
    flags=$(PKG_CONFIG_PATH="$lib/pkgconfig" pkg-config --cflags --libs "axeb = $version")
    # shellcheck disable=SC2086
    "$cc" "$examples/time_steps.c" $flags -o "$work/time_steps"
    LD_LIBRARY_PATH="$lib" "$work/time_steps"
fi

[ -z "$fc" ] || sh "$4/tests/fortran/check_install.sh" "$cmake" "$fc" "$work" "$lib" "$4"

if [ ! -e "$build/libaxeb_mpi.so" ]; then
    [ ! -e "$work/moved/include/axeb/axeb_mpi.h" ]
    exit
fi

for library in libaxeb_mpi.so libaxeb_command_mpi.so; do
    [ "$(ldd "$lib/$library" | grep libaxeb | grep -cv " $work/moved/")" = 0 ]
done
timeout 60 sh "$mpirun" 2 "$work/moved/bin/axeb" solve gen:flipped:20 --grid 2x1
timeout 60 sh "$mpirun" 2 "$work/examples/grid_lu"

if command -v pkg-config; then
    flags=$(PKG_CONFIG_PATH="$lib/pkgconfig" pkg-config --cflags --libs axeb-mpi)
    # shellcheck disable=SC2086
    mpicc "$examples/grid_lu.c" $flags -lm -o "$work/grid_lu"
    LD_LIBRARY_PATH="$lib" timeout 60 sh "$mpirun" 2 "$work/grid_lu"
fi

# The layer for ScaLAPACK stays in a program that does not call it itself, and asks for no MPI.
mkdir "$work/relinked"
echo 'int main(void) { return 0; }' >"$work/relinked/main.c"
printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(relinked C)' \
    'find_package(axeb REQUIRED)' 'add_executable(main main.c)' \
    'target_link_libraries(main axeb::axeb_scalapack)' >"$work/relinked/CMakeLists.txt"
without_blacs=-Wl,--as-needed,--allow-shlib-undefined
LDFLAGS=$without_blacs "$cmake" -S "$work/relinked" -B "$work/relinked" -DCMAKE_C_COMPILER="$cc" \
    -DCMAKE_PREFIX_PATH="$work/moved"
"$cmake" --build "$work/relinked"
ldd "$work/relinked/main" | grep libaxeb_scalapack
if command -v pkg-config; then
    flags=$(PKG_CONFIG_PATH="$lib/pkgconfig" pkg-config --libs axeb-scalapack)
    # shellcheck disable=SC2086
    "$cc" $without_blacs "$work/relinked/main.c" $flags -o "$work/relinked/main"
    ldd "$work/relinked/main" | grep libaxeb_scalapack
fi

# A caller without MPI still has the rest, and so has the command.
"$cmake" -S "$examples" -B "$work/plain" -DCMAKE_C_COMPILER="$cc" \
    -DCMAKE_PREFIX_PATH="$work/moved" -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
rm "$lib"/libaxeb_mpi.so.*
"$work/moved/bin/axeb" solve gen:flipped:20
"$work/moved/bin/axeb" solve gen:flipped:20 --grid 1x1 2>&1 | grep 'MPI support cannot be loaded'
