"""docs/reference.md is up to date, and has every public name. AXEB_LIBRARY names libaxeb.so."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def names_in(code: str) -> set[str]:
    return set(re.findall(r"\b(?:axeb|AXEB)_\w+", re.sub(r"(?s)/\*.*?\*/", "", code)))


def lacking(page: str) -> set[str]:
    """A function or a type needs a heading. An enumerator is declared under that of its type."""
    headers = [ROOT / "include/axeb" / name for name in ["axeb.h", "axeb_mpi.h"]]
    public = names_in("".join(header.read_text(encoding="utf-8") for header in headers))
    headed = names_in("".join(re.findall(r"(?m)^#### .*\n", page)))
    declared = names_in("".join(re.findall(r"(?ms)^```c$.*?^```$", page)))
    found = {name for name in declared if name.isupper() or name in headed}
    return public - found - {"AXEB_H", "AXEB_MPI_H", "AXEB_API"}


class Reference(unittest.TestCase):
    def test_it_is_what_the_headers_give(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            fresh = Path(folder, "reference.md")
            script = ROOT / "scripts/reference.py"
            subprocess.run([sys.executable, script, os.environ["AXEB_LIBRARY"], fresh], check=True)
            lines = fresh.read_text(encoding="utf-8").splitlines()
        self.assertEqual(PAGE.splitlines(), lines, "run `make reference`")

    def test_every_public_name_has_an_entry(self) -> None:
        self.assertEqual(lacking(PAGE), set())

    def test_a_lacking_entry_is_found(self) -> None:
        spoiled = PAGE.replace("#### `axeb_getrf`", "").replace("AXEB_SINGULAR =", "")
        self.assertEqual(lacking(spoiled), {"axeb_getrf", "AXEB_SINGULAR"})


if __name__ == "__main__":
    unittest.main()
