"""What surrounds each call of the library: a session, its options and stream, and its failures."""

import math
import os
import re
import sys
import threading
import warnings
import weakref
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, Self

import numpy as np

from . import _core
from ._operands import COMPLEX, HOST, TYPE_NAMES, Operand, vectors
from ._options import as_text, with_keywords
from ._outcomes import AccuracyWarning, Error, InputError, Report, error_of

PLAIN, TRANSPOSE, CONJUGATE_TRANSPOSE = range(3)

Monitor = Callable[[int, float], object]
Callback = Callable[[Any], object]

# A call borrows a session, so threads never share one. A session can serve only one GPU, which
# either its arrays or the option "device" chose.
_idle: defaultdict[tuple[int, str | None], list[_core.Session]] = defaultdict(list)


def free_memory() -> None:
    """Gives back the GPU memory and the pinned memory that axeb keeps for later calls."""
    for sessions in list(_idle.values()):
        sessions.clear()


def _transposed(message: str) -> str:
    """With rows for columns where it names a place in A."""
    other = {"row": "column", "column": "row"}
    message = re.sub(r"\bA\((\d+), (\d+)\)", r"A(\2, \1)", message)
    return re.sub(r"(row|column)(?= \d+ of A\b)", lambda line: other[line[1]], message)


class Call:
    """A with statement on the device and the current stream of `leader`.

    It borrows a session unless it is given one. With `keeps`, that stays the caller's.
    """

    x: Any = None  # where the best iterate will be
    is_transposed = False  # whether the library's A is the transpose of the caller's
    stream = 0
    selection: AbstractContextManager[object] | None = None  # of the leader's GPU

    def __init__(
        self,
        leader: Operand,
        options: Mapping[str, object],
        session: _core.Session | None = None,
        keeps: bool = False,
    ) -> None:
        self.leader = leader
        self.options = {}
        for key in options:
            if (value := options[key]) is not None:
                self.options[key.replace("_", "-")] = as_text(value)
        self.idle = _idle[leader.gpu, self.options.get("device")]
        self.given = session
        self.keeps = keeps or session is not None

    def __enter__(self) -> Self:
        if self.leader.gpu != HOST:
            self.selection = self.leader.selected()
            self.selection.__enter__()
        try:
            if self.selection:
                self.stream = self.leader.stream()
            self.session = self.given or self._borrow()
            self.session.begin(self.options, self.stream)
        except BaseException as cause:
            if self.selection:
                self.selection.__exit__(None, None, None)
            if isinstance(cause, _core.Failure):
                raise self._error_of(cause) from None
            raise
        return self

    def __exit__(self, kind: object, cause: BaseException | None, traceback: object) -> None:
        error = self._explain(cause) if isinstance(cause, _core.Failure) else None
        try:
            self.session.end(self.keeps)
            if not self.keeps:
                self.idle.append(self.session)
        except _core.Failure as failure:
            error = error or self._error_of(failure)
        finally:
            if self.selection:
                self.selection.__exit__(None, None, None)
        if error:
            try:
                raise error from None
            finally:
                del error  # A cycle through this frame would keep the arrays from being freed.

    def _borrow(self) -> _core.Session:
        try:
            return self.idle.pop()
        except IndexError:
            return _core.Session(self.leader.gpu)

    def _error_of(self, failure: _core.Failure) -> Error:
        status, name, message = failure.args
        if name != "bad_file":  # whose message quotes the caller's own words
            message = with_keywords(message, self.options).replace("guess[", "x0[")
        return error_of(status, name, _transposed(message) if self.is_transposed else message)

    def _explain(self, failure: _core.Failure) -> Exception:
        error = self._error_of(failure)
        error.report = self.report(error.status)
        if error.report and not math.isnan(error.report.relative_residual):
            error.x = self.x
        return error

    def report(self, status: str) -> Report | None:
        found = self.session.report()
        if found is None:
            return None
        return Report(status=status, history=np.frombuffer(found.pop("history")), **found)

    def answer(self, wants_report: bool) -> Any:
        """Of a solve that succeeded."""
        if warning := self.session.warning():
            warnings.warn(warning, AccuracyWarning, stacklevel=_depth_of_caller())
        return (self.x, self.report("solved")) if wants_report else self.x

    def input(self, b: Operand, type: int) -> object:
        return b.export(b.by_columns(b.dense(), type), self.stream)

    def output(self, rows: int, type: int) -> object:
        """Makes `x`, of the leader's kind and with as many columns."""
        b = self.leader
        self.x = b.zeros((rows, b.shape[1]) if len(b.shape) == 2 else (rows,), type)
        return b.export(self.x, self.stream)

    def keep_sparse(self, a: Operand, type: int) -> None:
        offsets, columns, values = a.csr()
        values, stream = a.by_columns(values, type), self.stream
        self.session.keep_sparse(
            a.shape[0],
            a.shape[1],
            a.export(offsets, stream),
            a.export(columns, stream),
            a.export(values, stream),
        )


def _depth_of_caller() -> int:
    """The stacklevel of the first frame outside this package."""
    depth, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        depth, frame = depth + 1, frame.f_back
    return depth


class Kept:
    """A square matrix in a session of its own, which threads take turns to use."""

    _session: _core.Session

    def __init__(self, a: Operand) -> None:
        if a.shape[0] != a.shape[1]:
            raise InputError(f"A must be square, and its shape is {a.shape}")
        self.shape = a.shape
        self.dtype = np.dtype(TYPE_NAMES[a.type])
        self._type, self._gpu = a.type, a.gpu
        self._lock = threading.RLock()  # so that a use from within a callback fails, and not hangs
        _kept.add(self)

    def _vectors(self, value: object, name: str) -> Operand:
        b = vectors(value, name, self.shape[0], self._gpu)
        if b.type & COMPLEX > self._type & COMPLEX:
            raise TypeError(f"{name} is complex and A was real; convert A to a complex dtype")
        return b


_kept: weakref.WeakSet[Kept] = weakref.WeakSet()


def _renew_locks() -> None:
    """A forked child would wait for ever for a thread that it does not have."""
    for kept in _kept:
        kept._lock = threading.RLock()


os.register_at_fork(before=_core.end_threads, after_in_child=_renew_locks)
