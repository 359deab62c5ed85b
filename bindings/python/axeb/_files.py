"""Reading matrices."""

import os
from typing import Any

import numpy as np

from ._calls import Call
from ._csr import CSR
from ._operands import NOTHING


def read(path: str | bytes | os.PathLike[str], **options: object) -> Any:
    """Reads a file in any format that the command does, or generates a problem such as
    "gen:poisson7:100". The result is a `CSR` if the source is sparse, and otherwise a 2-D array.
    """
    with Call(NOTHING, options) as call:
        shape, is_complex, raw, columns, offsets = call.session.load(os.fsencode(path))
    values = np.frombuffer(raw, np.complex128 if is_complex else np.float64)
    if columns is None or offsets is None:
        return values.reshape(shape, order="F")
    return CSR(values, np.frombuffer(columns, np.int32), np.frombuffer(offsets, np.int64), shape)
