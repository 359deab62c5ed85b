"""Files that hold one triangle, against SciPy's reading of them."""

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
from systems import random

import axeb

MIRRORS = {
    "symmetric": lambda a: a.T,
    "skew-symmetric": lambda a: -a.T,
    "hermitian": lambda a: a.conj().T,
}


def whole(a):
    if isinstance(a, axeb.CSR):
        a = sp.csr_array((a.data, a.indices, a.indptr), a.shape)
    return a.toarray() if sp.issparse(a) else a


@pytest.mark.parametrize("layout", [np.array, sp.coo_array], ids=["packed", "coordinate"])
@pytest.mark.parametrize(
    ("symmetry", "dtype"),
    [(symmetry, np.complex128) for symmetry in MIRRORS]
    + [("symmetric", np.float64), ("skew-symmetric", np.float64)],
)
def test_one_triangle_is_read_as_scipy_reads_it(symmetry, dtype, layout, tmp_path):
    half, path = random(7, 7, dtype=dtype), tmp_path / "a.mtx"
    a = half + MIRRORS[symmetry](half)
    scipy.io.mmwrite(path, layout(a), symmetry=symmetry)
    assert scipy.io.mminfo(path)[5] == symmetry
    np.testing.assert_array_equal(whole(axeb.read(path)), whole(scipy.io.mmread(path)))
    np.testing.assert_allclose(whole(axeb.read(path)), a)
