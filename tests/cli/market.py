"""A plain Matrix Market reader and a little arithmetic, to check the command against."""

import gzip
import math
import sys
from dataclasses import dataclass
from pathlib import Path

EPSILON = sys.float_info.epsilon
MIRRORS = {
    "symmetric": lambda value: value,
    "skew-symmetric": lambda value: -value,
    "hermitian": lambda value: value.conjugate(),
}


@dataclass
class Matrix:
    rows: int
    cols: int
    entries: dict  # (row, column), from 0 -> value; both triangles
    form: str  # such as "coordinate real general"

    def column(self, j=0):
        return [self.entries.get((i, j), 0) for i in range(self.rows)]

    def nonzeros(self):
        return {place: value for place, value in self.entries.items() if value}

    def times(self, x):
        y = [0] * self.rows
        for (i, j), value in self.entries.items():
            y[i] += value * x[j]
        return y


def transposed(a):
    return Matrix(a.cols, a.rows, {(j, i): value for (i, j), value in a.entries.items()}, a.form)


def norm(values):
    return math.hypot(*map(abs, values))


def relative_residual(a, x, b):
    return norm(bi - yi for bi, yi in zip(b, a.times(x))) / norm(b)


def parse(text):
    banner, *rest = text.lower().splitlines()
    layout, field, symmetry = banner.split()[2:]
    sizes, *lines = [line.split() for line in rest if line.strip() and line[0] != "%"]
    rows, cols = map(int, sizes[:2])
    if layout == "coordinate":
        places = [(int(line[0]) - 1, int(line[1]) - 1) for line in lines]
        lines = [line[2:] for line in lines]
        assert len(lines) == int(sizes[2])
    else:
        below = {"general": -cols, "skew-symmetric": 1}.get(symmetry, 0)
        places = [(i, j) for j in range(cols) for i in range(max(0, j + below), rows)]
        assert len(lines) == len(places)

    entries = {}
    for (i, j), words in zip(places, lines):
        assert len(words) == {"pattern": 0, "complex": 2}.get(field, 1)
        parts = [float(word) for word in words] or [1.0]
        value = complex(*parts) if field == "complex" else parts[0]
        entries[i, j] = entries[i, j] + value if (i, j) in entries else value
        if i != j and symmetry != "general":
            entries[j, i] = MIRRORS[symmetry](entries[i, j])
    return Matrix(rows, cols, entries, f"{layout} {field} {symmetry}")


def read(path):
    data = Path(path).read_bytes()
    return parse((gzip.decompress(data) if str(path).endswith(".gz") else data).decode())


def text(form, *lines):
    return "\n".join([f"%%MatrixMarket matrix {form}", *lines, ""])


def array_text(*columns):
    """A general array that is complex if any value is."""
    values = [value for column in columns for value in column]
    sizes = f"{len(columns[0])} {len(columns)}"
    if any(isinstance(value, complex) for value in values):
        return text("array complex general", sizes, *(f"{v.real!r} {v.imag!r}" for v in values))
    return text("array real general", sizes, *map(repr, values))


def coordinate_text(rows, cols, entries):
    """The same for entries by their places, counted from 0."""
    is_complex = any(isinstance(value, complex) for value in entries.values())
    lines = (
        f"{i + 1} {j + 1} {v.real!r}" + (f" {v.imag!r}" if is_complex else "")
        for (i, j), v in entries.items()
    )
    field = "complex" if is_complex else "real"
    return text(f"coordinate {field} general", f"{rows} {cols} {len(entries)}", *lines)
