"""Keeping small matrix products on one thread."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

_EDGES_WORTH_THREADS = 50_000


def suitable_threads(edges: int) -> AbstractContextManager[Any]:
    """BLAS threads gain a small circuit nothing, and slow it severalfold on a busy machine."""
    is_small = edges < _EDGES_WORTH_THREADS
    return _controller().limit(limits=1, user_api="blas") if is_small else nullcontext()


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()  # It searches the loaded libraries, which takes milliseconds.
