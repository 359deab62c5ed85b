"""The library's options, as keywords."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import count, takewhile

import numpy as np

from . import _core
from ._outcomes import InputError

_TABLE = [option for option in takewhile(bool, map(_core.option_at, count())) if option]


@lru_cache
def _float_as_text(value: float) -> str:
    """A count may be written as 1e6. Finding the digits takes as long as a small solve."""
    return str(value).removesuffix(".0")


def as_text(value: object) -> str:
    if isinstance(value, float):
        return _float_as_text(value)
    if isinstance(value, (bool, np.bool_)):
        return "on" if value else "off"
    return str(value)


def require_among(options: Mapping[str, object], known: tuple[str, ...], taker: str) -> None:
    """For where the library would take other options, and not read them."""
    for key in options:
        if key not in known:
            raise InputError(f"{taker} does not take {key}; its options are {', '.join(known)}")


def with_keywords(message: str, given: Mapping[str, object]) -> str:
    """Spells the options in a message, known or only given, as Python does."""
    keys = "|".join(map(re.escape, [*given, *(option[0] for option in _TABLE)]))
    return re.sub(
        rf"(?<![\w/.-])({keys})(?![\w/.-])", lambda key: key[0].replace("-", "_"), message
    )


def listing() -> str:
    """For help(axeb)."""
    lines: list[str] = []
    for key, values, default, purpose in _TABLE:
        shown = f"{values}, by default {default}" if values else "True|False"
        lines += f"    {key.replace('-', '_')}={shown}", f"        {purpose}"
    return "\n".join(lines)
