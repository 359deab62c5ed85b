"""Usage: reference.py LIBAXEB OUTPUT

Writes the reference of the C interface, from the public headers and the library's table of options.

In a header, a rule of dashes opens a section. A /** comment describes the declarations up to the
next blank line or comment, and any other comment is a note to the section.
"""

from __future__ import annotations

import ctypes
import itertools
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include/axeb"
HEADERS = ["axeb.h", "axeb_mpi.h"]

PREFACE = """\
# Reference of the C interface

<!-- `make reference` writes this page from the headers. Edit those. -->

[library.md](library.md) and [grids.md](grids.md) show how the calls fit together, and
[install.md](install.md#building-a-program) how to link them.
The [options](#options) are at the end."""

OPTIONS_PREFACE = """\
[`axeb_set_option()`](#axeb_set_option) takes these. So does the environment, where `AXEB_MAX_ITER`
sets `max-iter`. [command.md](command.md) says more of each."""

TOKEN = re.compile(
    r"""/\*\ -{4}\ (?P<section>.*?)\ -+\ \*/
      | /\*\*(?P<contract>(?s:.*?))\*/
      | /\*(?P<note>(?s:.*?))\*/
      | ^(?P<code>\#define\ \w+\ .*
                | (?:AXEB_API|typedef|enum)\b[^;{]*(?:\{(?s:.*?)\}[\w\ ]*)?;)
      | (?P<gap>\n(?=\n))""",
    re.MULTILINE | re.VERBOSE,
)
NAME = r"(?:axeb|AXEB)_\w+"


@dataclass
class Entry:
    """Declarations and their contract; or, without declarations, a note."""

    text: str = ""
    code: list[str] = field(default_factory=list)
    anchor: str = ""

    @property
    def names(self) -> list[str]:
        return [name for code in self.code for name in declared_by(code)]


@dataclass
class Section:
    title: str
    entries: list[Entry] = field(default_factory=list)
    anchor: str = ""


def place_anchors(sections: list[Section]) -> dict[str, str]:
    """Sets them as a Git host makes them of headings, and returns that of each name."""
    seen: Counter[str] = Counter()

    def anchor_of(heading: str) -> str:
        stem = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        seen[stem] += 1
        return stem if seen[stem] == 1 else f"{stem}-{seen[stem] - 1}"

    anchors: dict[str, str] = {}
    for section in sections:
        section.anchor = anchor_of(section.title)
        for entry in filter(lambda entry: entry.code, section.entries):
            entry.anchor = anchor_of(", ".join(entry.names))
            anchors |= dict.fromkeys(entry.names + enumerators("".join(entry.code)), entry.anchor)
    return anchors


def enumerators(code: str) -> list[str]:
    bare = re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL)
    return re.findall(r"[{,]\s*(AXEB_\w+)", bare)


def declared_by(code: str) -> list[str]:
    if code.startswith("enum"):
        return enumerators(code)
    pattern = rf"({NAME});$" if not code.endswith(");") else rf"({NAME})\)?\("
    return re.findall(r"#define (\w+)" if code.startswith("#") else pattern, code)[:1]


def uncomment(comment: str) -> str:
    return re.sub(r"^ \*(?: +|$)", "", comment, flags=re.MULTILINE).strip()


def plain(code: str) -> str:
    """Without the marks that are there for tools. Continued lines keep their alignment."""
    if code.startswith("AXEB_API "):
        return code.removeprefix("AXEB_API ").replace("\n" + " " * len("AXEB_API "), "\n")
    code = re.sub(r"/\*\*<(?s:.*?)\*/", lambda found: found[0].replace("\n  ", "\n"), code)
    return re.sub(r"/\*\*<?", "/*", code).replace(" *  ", " * ")


def parse(header: str) -> list[Section]:
    """The first section has the header's name, and what precedes the first rule."""
    text = (INCLUDE / header).read_text(encoding="utf-8")
    sections = [Section(header)]
    entry: Entry | None = None
    for token in TOKEN.finditer(re.sub(r"#define AXEB_API.*", "", text)):
        if token["section"]:
            sections.append(Section(token["section"]))
        if token["note"] or token["contract"] or (token["code"] and not entry):
            entry = Entry(uncomment(token["note"] or token["contract"] or ""))
            sections[-1].entries.append(entry)
        if token["code"] and entry:
            entry.code.append(plain(token["code"]))
        elif not token["contract"]:
            entry = None
    return sections


def prose(text: str, anchors: dict[str, str]) -> str:
    """Markdown, in which the names in `anchors` are links."""

    def mark(found: re.Match[str]) -> str:
        if found["sign"]:
            return "\\" + found["sign"]
        code = f"`{found[0].strip('`')}`"
        return f"[{code}](#{anchors[found['name']]})" if found["name"] in anchors else code

    pattern = rf"`[^`]*`|\b(?P<name>{NAME})(?:\(\)|\*|\.h)?|(?<!\w)\*\w+|(?P<sign>[*<]|\b_)"
    blocks = []
    for paragraph in text.split("\n\n"):
        lead, *items = (" ".join(part.split()) for part in re.split(r"(?m)^- ", paragraph))
        lines = [re.sub(pattern, mark, part) for part in [lead, *items]]
        blocks += [lines[0], "\n".join(f"- {line}" for line in lines[1:])]
    return "\n\n".join(block for block in blocks if block)


def render(entry: Entry, anchors: dict[str, str]) -> Iterator[str]:
    if entry.code:
        yield "#### " + ", ".join(f"`{name}`" for name in entry.names)
        yield "\n".join(["```c", *entry.code, "```"])
    if entry.text:
        yield prose(entry.text, {name: to for name, to in anchors.items() if to != entry.anchor})


def index(sections: list[Section], anchors: dict[str, str]) -> str:
    rows = [f"| In `{sections[0].title}` | Names |", "|---|---|"]
    for section in sections:
        names = (name for entry in section.entries for name in entry.names)
        links = ", ".join(f"[`{name}`](#{anchors[name]})" for name in names)
        title = "Conventions" if section is sections[0] else section.title
        rows.append(f"| [{title}](#{section.anchor}) | {links} |")
    return "\n".join(rows)


def options_table(library: str) -> str:
    option_at = ctypes.CDLL(str(Path(library).resolve())).axeb_option_at
    option_at.restype = ctypes.POINTER(ctypes.c_char_p * 4)
    rows = ["| Key | Values | Default | Meaning |", "|---|---|---|---|"]
    for option in itertools.takewhile(bool, map(option_at, itertools.count())):
        key, values, default, meaning = ((text or b"off|on").decode() for text in option.contents)
        meaning = prose(meaning, {}).replace("|", "\\|")
        rows.append(f"| `{key}` | {values.replace('|', ', ')} | {default} | {meaning} |")
    return "\n".join(rows)


def page(library: str) -> str:
    headers = [parse(header) for header in HEADERS]
    anchors = place_anchors(list(itertools.chain(*headers)))
    blocks = [PREFACE, *(index(sections, anchors) for sections in headers)]
    for sections in headers:
        for section in sections:
            blocks.append(f"{'##' if section is sections[0] else '###'} {section.title}")
            blocks += [block for entry in section.entries for block in render(entry, anchors)]
    return "\n\n".join([*blocks, "## Options", OPTIONS_PREFACE, options_table(library)]) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    Path(sys.argv[2]).write_text(page(sys.argv[1]), encoding="utf-8")
