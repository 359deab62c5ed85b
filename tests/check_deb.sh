#!/bin/sh
# Usage: check_deb.sh CMAKE CC BUILD_FOLDER SOURCE_FOLDER [FC]
# The Debian package asks for neither CUDA nor MPI, and programs build against what it unpacks.
set -eux
cmake=$1 cc=$2 build=$3 examples=$4/examples fc=${5:-}
command -v dpkg-shlibdeps && command -v pkg-config || exit 77

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
package=$(CMAKE=$cmake DPKG_DEB_COMPRESSOR_TYPE=none sh "$4/scripts/make_deb.sh" "$build" "$work")
cd "$work"
dpkg-deb --raw-extract "$package" root
(cd root && md5sum --check --quiet DEBIAN/md5sums)
grep ldconfig root/DEBIAN/triggers
[ "$(dpkg-deb --contents "$package" | grep -cv ' root/root .* \./\(usr/.*\)\?$')" = 0 ]
[ "$(root/usr/bin/axeb --version)" = "axeb $(dpkg-deb --field "$package" Version)" ]

dpkg-deb --field "$package" Depends | grep 'libc6.*zlib1g.*blas'
[ "$(dpkg-deb --field "$package" Depends Recommends | grep -ciE 'mpi|cuda|nvidia|fortran')" = 0 ]
[ "$(dpkg-deb --field "$package" Depends | grep -c superlu)" = 0 ]
root/usr/bin/axeb solve gen:poisson5:20

lib=$(dirname "$(find "$work/root" -name libaxeb.so)")
export PKG_CONFIG_PATH="$lib/pkgconfig"

# Usage: serves LANGUAGE COMPILER SOURCE [COMPONENT]
serves() {
    mkdir "$1"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' "project(client $1)" \
        "find_package(axeb REQUIRED ${4:-})" "add_executable(by_cmake \"$3\")" \
        "target_link_libraries(by_cmake axeb::axeb${4:+_$4} m)" >"$1/CMakeLists.txt"
    "$cmake" -S "$1" -B "$1" "-DCMAKE_$1_COMPILER=$2" -DCMAKE_PREFIX_PATH="$work/root/usr"
    "$cmake" --build "$1"
    ldd "$1/by_cmake" | grep "libaxeb.* $work/root/"
    "$1/by_cmake"

    # shellcheck disable=SC2046
    "$2" "$3" $(pkg-config --cflags --libs "axeb${4:+-$4}") -lm -o "$1/by_pkg_config"
    LD_LIBRARY_PATH=$lib "$1/by_pkg_config"
}

serves C "$cc" "$examples/time_steps.c"
[ -z "$fc" ] || serves Fortran "$fc" "$examples/hanging_chain.f90" fortran
