"""Standard streams that behave alike on every system, and outlast their readers."""

import errno
import io
import os
import sys
from typing import Any, TextIO

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows gives the second.


class _Redirected(io.FileIO):
    """A file or a pipe. Once a pipe's reader has left, what is written is dropped.

    So `| head` neither changes a command's exit status nor stops it from writing its files.
    """

    lost = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.lost else super().write(data)
        except OSError as error:
            self.lost = True  # Python flushes again as it exits, and would repeat the error.
            if error.errno not in _CLOSED_PIPE:
                raise
            return len(data)

    def isatty(self) -> bool:
        return False


def prepare_streams() -> None:
    """Output that is not for a terminal is UTF-8. A stream that the caller closed is empty."""
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def reader_has_left() -> bool:
    """Whether standard output is a pipe that nobody reads any longer."""
    raw = _raw(sys.stdout)
    return isinstance(raw, _Redirected) and raw.lost


def _prepared(stream: TextIO | None) -> TextIO:
    if isinstance(stream, io.TextIOWrapper) and _is_terminal(stream):
        stream.reconfigure(errors="backslashreplace")
        return stream
    descriptor = os.open(os.devnull, os.O_WRONLY) if stream is None else stream.fileno()
    raw = _Redirected(descriptor, "w", closefd=False)
    return io.TextIOWrapper(
        io.BufferedWriter(raw), "utf-8", "backslashreplace", newline="\n", line_buffering=True
    )


def _is_terminal(stream: TextIO) -> bool:
    """Windows says that NUL is one too, but Python opens a real console with a class of its own."""
    return stream.isatty() and not (os.name == "nt" and isinstance(_raw(stream), io.FileIO))


def _raw(stream: TextIO) -> object:
    return getattr(stream.buffer, "raw", stream.buffer)
