"""The README and the pages in docs/ name only what exists, and their links lead somewhere."""

from __future__ import annotations

import fnmatch
import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FOLDERS = ["bench", "bindings", "cli", "cmake", "compat", "examples", "include", "src", "tests"]

# It also finds the target axeb_mpi in libaxeb_mpi.so.
NAME = r"(?:axeb|AXEB)_\w+"


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def known_names() -> set[str]:
    """The names in the sources, and the variable that sets each option."""
    paths = {path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file()}
    paths |= {ROOT / "CMakeLists.txt", ROOT / "Makefile"}
    paths -= set(Path(__file__).resolve().parent.rglob("*"))
    names = {name for path in paths for name in re.findall(NAME, read(path))}
    options = re.findall(r'\{\{"([a-z-]+)"', read(ROOT / "src/base/options.c"))
    return names | {"AXEB_" + key.upper().replace("-", "_") for key in options}


def unknown_names(text: str, known: set[str]) -> list[str]:
    """A name that ends in * stands for all that start so. Anchors are not names."""
    return [
        name + star
        for name, star in re.findall(rf"({NAME})(\*?)", re.sub(r"#[\w-]+\)", "", text))
        if name not in known and not (star and any(other.startswith(name) for other in known))
    ]


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", read(page), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them: a heading that repeats gets a number."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE):
        anchor = stem = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{stem}-{repeats}"
        found.add(anchor)
    return found


def resolves(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def broken_links(page: Path) -> list[str]:
    without_code = re.sub(r"`[^`]*`", "", prose(page))
    links = re.findall(r"\]\(([^)\s]+)\)", without_code)
    return [link for link in links if "://" not in link and not resolves(page, link)]


def missing_tests(text: str) -> list[str]:
    """The patterns in the last column of a table that no test's name fits."""
    sources = [path for kind in ("c", "py") for path in ROOT.glob(f"tests/*/*.{kind}")]
    names = re.findall(
        r"(?:^TEST\(|def (?=test_))(\w+)", "\n".join(map(read, sources)), re.MULTILINE
    )
    cells = re.findall(r"\|([^|\n]*)\|$", text, flags=re.MULTILINE)
    patterns = re.findall(r"`([^`]*)`", " ".join(cells))
    return [pattern for pattern in patterns if not fnmatch.filter(names, pattern)]


class Pages(unittest.TestCase):
    known = known_names()

    def test_names_exist(self) -> None:
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(unknown_names(read(page), self.known), [])

    def test_links_resolve(self) -> None:
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(broken_links(page), [])

    def test_each_fault_still_has_its_tests(self) -> None:
        self.assertEqual(missing_tests(read(ROOT / "docs/faults.md")), [])

    def test_a_missing_test_is_found(self) -> None:
        row = "| `info` | `zero_b_*`, `zero_c_*`, `test_links_resolve`, `test_links` |"
        self.assertEqual(missing_tests(row), ["zero_c_*", "test_links"])

    def test_a_wrong_name_is_found(self) -> None:
        text = "axeb_getrf axeb_getr axeb_mpi_* axeb_no_* AXEB_MAX_ITER AXEB_MAX_IT libaxeb_no.so"
        wrong = ["axeb_getr", "axeb_no_*", "AXEB_MAX_IT", "axeb_no"]
        self.assertEqual(unknown_names(text, self.known), wrong)

    def test_a_wrong_link_is_found(self) -> None:
        right = ["page.md", "#its-lu", "page.md#its-lu-1"]
        wrong = ["gone.md", "#its-lu-2", "page.md#comment"]
        links = "".join(f"[`text`]({link})\n" for link in right + wrong)
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            page.write_text(f"# It's LU\n## Its `LU`\n```\n# comment\nf[0](x)\n```\n{links}")
            self.assertEqual(broken_links(page), wrong)


if __name__ == "__main__":
    unittest.main()
