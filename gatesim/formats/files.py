"""Reading a file within the size limit, and writing one whole or not at all."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import BinaryIO

from gatesim.model import limits
from gatesim.model.errors import CircuitError

FilePath = str | os.PathLike[str]

_STDIN, _STDOUT, _STDERR = 0, 1, 2
_files_read: ContextVar[dict[str, bool] | None] = ContextVar("files_read", default=None)


@contextmanager
def recording_reads() -> Iterator[dict[str, bool]]:
    """Each file that the block reads or tries to, and whether it was read as a circuit.

    Within the block, `whole_file` refuses to replace these, except a circuit with a circuit.
    """
    paths: dict[str, bool] = {}
    token = _files_read.set(paths)
    try:
        yield paths
    finally:
        _files_read.reset(token)


def record_read(path: FilePath, *, circuit: bool = False) -> None:
    if (paths := _files_read.get()) is not None:
        paths[os.path.abspath(path)] = circuit


def open_file(path: FilePath, *, circuit: bool = False) -> BinaryIO:
    """Every file of the user's is opened here, so that `recording_reads` sees it."""
    record_read(path, circuit=circuit)
    try:
        return open(path, "rb")
    except OSError as error:
        raise CircuitError(f"cannot read {path}: {error.strerror}") from None


def read_file(path: FilePath, *, circuit: bool = False) -> bytes:
    with open_file(path, circuit=circuit) as stream:
        _check_length(size := os.fstat(stream.fileno()).st_size, path)
        return read_stream(stream, path, size)


def read_stream(stream: BinaryIO, name: FilePath, expected: int = 0) -> bytes:
    """All that is left. The `expected` number of bytes is read in one piece, which saves a copy."""
    pieces, length = [], 0
    try:
        while piece := stream.read(max(expected - length, 2**20)):
            pieces.append(piece)
            _check_length(length := length + len(piece), name)
    except OSError as error:
        raise CircuitError(f"cannot read {name}: {error.strerror}") from None
    return b"".join(pieces)


def _check_length(length: int, name: FilePath) -> None:
    if length > limits.FILE_BYTES:
        message = f"{name} is larger than {limits.FILE_BYTES >> 20} MB, which is the limit"
        raise CircuitError(message, fix="Split it into smaller files.")


def write_file(path: FilePath, data: bytes) -> None:
    with whole_file(path) as stream:
        stream.write(data)


@contextmanager
def whole_file(path: FilePath, *, circuit: bool = False) -> Iterator[BinaryIO]:
    """A stream whose bytes replace `path` only if the block ends without an exception."""
    try:
        if (descriptor := _descriptor_named(path)) is not None:
            # Opening /dev/stdout afresh would empty a file that the shell is appending to.
            with open(descriptor, "ab", closefd=False) as stream:
                yield stream
        elif not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
            # A device or a pipe cannot be replaced, and `out/` must not become the file `out`.
            with open(path, "wb") as stream:
                yield stream
        else:
            with _replacement(os.path.realpath(path)) as replacement:
                yield replacement
                _check_unread(path, circuit)  # Last, since input may be read as output is written.
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CircuitError(f"cannot write {path}: {error.strerror or error}") from None


def _descriptor_named(path: FilePath) -> int | None:
    """The descriptor, already open, that a name such as /dev/stdout or /dev/fd/3 stands for."""
    folder, name = os.path.split(path)
    if name.isdecimal() and _same_file(folder, "/dev/fd"):
        return int(name)
    if not os.path.isfile(path):
        return None
    return next((stream for stream in (_STDOUT, _STDERR) if _same_file(path, stream)), None)


def _check_unread(path: FilePath, circuit: bool) -> None:
    if (paths := _files_read.get()) is None:
        return
    kept = [read for read, is_circuit in paths.items() if not (circuit and is_circuit)]
    if _same_file(path, _STDIN) or any(_same_file(path, read) for read in kept):
        raise CircuitError(
            f"cannot write {path}: this command reads it, so its contents would be lost",
            fix="Write the result to another file.",
        )


def _same_file(one: FilePath, other: FilePath | int) -> bool:
    try:
        return os.path.samestat(os.stat(one), os.stat(other))
    except OSError:
        return False


@contextmanager
def _replacement(target: str) -> Iterator[BinaryIO]:
    draft = os.path.join(os.path.dirname(target), f".gatesim-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            if os.path.exists(target):
                open(target, "ab").close()  # Renaming alone would override a read-only file.
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
        os.replace(draft, target)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
