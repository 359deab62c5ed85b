#!/bin/sh
# Usage: make_deb.sh BUILD_FOLDER OUTPUT_FOLDER
# Packs what has been built as a Debian package, and compiles nothing. DEBFULLNAME and DEBEMAIL name
# its maintainer.
set -eu
umask 022
mkdir -p "$2"
build=$(cd "$1" && pwd) output=$(cd "$2" && pwd)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
root=debian/axeb # where dpkg-shlibdeps looks for a package's own libraries
DESTDIR=$work/$root "${CMAKE:-cmake}" --install "$build" --prefix /usr --strip >/dev/null
lib=$(dirname "$(find $root -name libaxeb.so)")
version=$(sed -n 's/^Version: //p' "$lib/pkgconfig/axeb.pc")
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The authors of axeb}${DEBEMAIL:+ <$DEBEMAIL>}"

# Debian's places for these differ from everyone else's.
mv $root/usr/share/zsh/site-functions $root/usr/share/zsh/vendor-completions
gzip -9n $root/usr/share/man/man1/axeb.1
rm $root/usr/share/doc/axeb/LICENSE
ln -s ../../common-licenses/Apache-2.0 $root/usr/share/doc/axeb/LICENSE
cat >$root/usr/share/doc/axeb/copyright <<'END'
Format: https://www.debian.org/doc/packaging-manuals/copyright-format/1.0/
Upstream-Name: axeb

Files: *
Copyright: The authors of axeb
License: Apache-2.0
 On Debian systems, its text is in /usr/share/common-licenses/Apache-2.0.
END
[ ! -e "$lib/libaxeb_cuda.so" ] || cat >>$root/usr/share/doc/axeb/copyright <<'END'
Comment: libaxeb_cuda.so and libaxeb_pot3d.a also hold NVIDIA's CUDA runtime,
 which is under the licence of the CUDA Toolkit.
END
gzip -9n >$root/usr/share/doc/axeb/changelog.gz <<END
axeb ($version) unstable; urgency=medium

  * Built from the sources of axeb $version, whose commits list the changes.

 -- $maintainer  $(date -Ru --date "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END

mkdir $root/DEBIAN
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
for library in "$lib"/*.so.*.*.*; do
    name=$(basename "$library") soversion=${library##*.so.}
    echo "${name%%.*} ${soversion%%.*} axeb (>= $version)"
done >$root/DEBIAN/shlibs
(cd $root && find usr -type f | LC_ALL=C sort | xargs md5sum >DEBIAN/md5sums)

# What the command and libaxeb cannot start without is a dependency. The rest is loaded on demand,
# or linked by programs that bring MPI or Fortran themselves.
set -- -dDepends -e$root/usr/bin/axeb
for library in $(find "$lib" -maxdepth 1 -type f -name '*.so*' | sort); do
    case ${library##*/} in
    *mpi* | *scalapack* | *fortran*) field=Suggests ;;
    *superlu*) field=Recommends ;;
    *) field=Depends ;;
    esac
    set -- "$@" -d$field "-e$library"
done
printf 'Source: axeb\n\nPackage: axeb\nArchitecture: any\n' >debian/control
dpkg-shlibdeps -O --ignore-missing-info --warnings=0 -xaxeb "$@" >needs

# Usage: relation FIELD [PACKAGES]. Prints the field with these packages added, unless it is empty.
relation() {
    packages=$({ sed -n "s/^shlibs:$1=//p" needs && echo "${2:-}"; } | sed '/^$/d' | paste -sd ,)
    [ -z "$packages" ] || echo "$1: $packages" | sed 's|, *|, |g'
}

cat >$root/DEBIAN/control <<END
Package: axeb
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size $root/usr | cut -f1)
$(relation Depends 'libopenblas0 | libblas3 | libblas.so.3' && relation Recommends && relation Suggests)
Section: math
Priority: optional
Description: solver of linear systems for CPUs, GPUs and MPI ranks
 axeb solves Ax = b, dense or sparse and real or complex, and checks each
 answer against A and b. This package has the command, the libraries, and
 the files to build against them.
 .
 Work on a GPU needs NVIDIA's driver, and for dense systems cuBLAS. Without
 them axeb uses the CPU.
END

package=$output/axeb_${version}_$architecture.deb
dpkg-deb --root-owner-group --build $root "$package" >/dev/null
echo "$package"
