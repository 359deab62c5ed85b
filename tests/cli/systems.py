"""Matrices that several files of tests solve."""

import random

from market import array_text, text

GRID = "gen:convdiff7:6"
A = array_text([4, 1, 0], [2, 5, 1], [0, 1, 3])  # A (1, 2, 3) = (8, 14, 11)
ZERO_COLUMN_2 = array_text([1, 2, 3], [0, 0, 0], [4, 1, 7])
NO_SOLUTION = text("coordinate real general", "2 2 4", "1 1 1", "1 2 1", "2 1 1", "2 2 1")
REPEATED_COLUMN = [[1, 2, 3, 4], [0, 1, 0, 1], [1, 2, 3, 4]]


def random_columns(rows, cols, complex_too=False):
    draw = random.Random(rows * cols).gauss
    return [
        [complex(draw(0, 1), draw(0, 1)) if complex_too else draw(0, 1) for _ in range(rows)]
        for _ in range(cols)
    ]


def hilbert(n):
    return [[1 / (i + j + 1) for i in range(n)] for j in range(n)]
