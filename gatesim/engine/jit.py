"""Compiling with numba. Importing this costs about half a second, so only large jobs do."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "fastmath": {"reassoc"}}


def compiled(function: Function) -> Function:
    """The function as machine code that releases the GIL, and is kept between runs if it can be.

    It may add floats in any order, so that sums use vectors. Whole numbers stay exact. It must use
    nothing from another module of ours, since numba's cache watches only the function's own file.
    """
    try:
        return cast(Function, numba.njit(function, cache=True, **_OPTIONS))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(Function, numba.njit(function, **_OPTIONS))
