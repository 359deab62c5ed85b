"""Test problems, and the comparison of answers."""

import numpy as np
import scipy.sparse as sp

TYPES = ["float32", "float64", "complex64", "complex128"]


def random(*shape, dtype="float64", seed=0):
    rng = np.random.default_rng([seed, *shape])
    values = rng.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return values.astype(dtype)


def dense(rows, cols=None, dtype="float64"):
    """Well conditioned and not symmetric. A square one needs pivoting."""
    cols = cols or rows
    return (random(rows, cols, dtype=dtype) + 4 * rows**0.5 * np.eye(rows, cols)[::-1]).astype(
        dtype
    )


def grid(side, dtype="float64", wind=0.0):
    """Diffusion on a square, which is Hermitian unless there is wind."""
    twist = 0.1j if np.dtype(dtype).kind == "c" else 0
    line = sp.diags_array(
        [-1 - wind - twist, 2.1 + wind, -1 + twist], offsets=[-1, 0, 1], shape=(side, side)
    )
    return sp.csr_array(sp.kronsum(line, line), dtype=dtype)


def assert_close(x, expected, tolerance=None):
    """In type, shape and norm."""
    assert (x.dtype, x.shape) == (expected.dtype, expected.shape)
    tolerance = tolerance or (1e-3 if np.finfo(x.dtype).bits == 32 else 1e-6)
    assert np.linalg.norm(x - expected) <= tolerance * np.linalg.norm(expected)


def residual(a, x, b):
    return np.linalg.norm(b - a @ x) / np.linalg.norm(b)
