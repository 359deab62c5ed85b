#!/bin/sh
# Usage: check_sweeps.sh SOURCE_FOLDER
# Each public function that returns a status, as any that allocates must, is called by an errand.
set -eu
cd "$1"

unswept() {
    sed -n 's/^AXEB_API axeb_status \(axeb_[a-z0-9_]*\)(.*/\1/p' | while read -r name; do
        grep -q "\<$name(" tests/suite/errands_*.c tests/suite/runner.c tests/*/test_sweeps.c ||
            echo "$name"
    done
}

test "$(echo 'AXEB_API axeb_status axeb_sparse(void);' | unswept)" = axeb_sparse
if cat include/axeb/*.h | unswept | grep .; then
    echo "No errand calls these, so no test refuses them memory. See docs/tests.md."
    exit 1
fi
