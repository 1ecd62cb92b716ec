"""Waiting for a thread or a program in a way that Ctrl-C interrupts.

On Windows, Python does not see Ctrl-C while it waits with no timeout. So every wait in this
package is a series of short ones.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future
    from subprocess import CompletedProcess

Result = TypeVar("Result")

_SECONDS = 0.1


def wait_until(done: Callable[[float], object]) -> None:
    """`done(seconds)` waits for at most that long, and says whether the wait is over."""
    while not done(_SECONDS):
        pass


def wait_for(future: Future[Result]) -> Future[Result]:
    """The future, once it has ended or been cancelled."""
    from concurrent.futures import wait

    wait_until(lambda seconds: future.done() or wait([future], seconds).done)
    return future


def run_program(
    command: Sequence[str],
    given: bytes = b"",
    environment: Mapping[str, str] | None = None,
    folder: str | None = None,
) -> CompletedProcess[bytes]:
    """Run a program with `given` as its standard input, and collect its output. Ctrl-C ends it."""
    from concurrent.futures import ThreadPoolExecutor
    from subprocess import PIPE, CompletedProcess, Popen

    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, cwd=folder)
    pool = ThreadPoolExecutor(1)
    try:
        output, errors = wait_for(pool.submit(process.communicate, given)).result()
    finally:
        process.kill()
        pool.shutdown(wait=False)
    return CompletedProcess(process.args, process.returncode, output, errors)
