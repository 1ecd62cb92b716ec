"""Compiling with numba. Importing this costs about half a second, so only large jobs do."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "fastmath": {"reassoc"}}
_COMPILED_IN = ("jit.py", "../boolean/program.py", "../rows.py", "schedule.py", "vectors.py")
"""The kernel takes code and constants from these, but numba watches only a function's own file."""


def compiled(function: Function) -> Function:
    """The function as machine code that releases the GIL, and is kept between runs if it can be.

    It may add floats in any order, so that sums use vectors. Whole numbers stay exact.
    """
    sources = b"".join(Path(__file__).parent.joinpath(name).read_bytes() for name in _COMPILED_IN)
    function.__qualname__ += f"_{zlib.crc32(sources):08x}"  # This names the file in the cache.
    try:
        return cast(Function, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(Function, numba.njit(function, **_OPTIONS))
