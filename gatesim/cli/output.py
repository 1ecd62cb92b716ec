"""Where results, notes and progress go, and the exit statuses."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from gatesim.cli.streams import reader_has_left
from gatesim.formats.files import whole_file
from gatesim.formats.registry import encode
from gatesim.formats.suffixes import format_of
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError
from gatesim.model.progress import Progress, unreported

FAILED, BAD_INPUT, UNDECIDED, INTERRUPTED = 1, 2, 3, 130

_QUIET_SECONDS = 0.5


def note(message: str) -> None:
    click.echo(f"note: {message}", err=True)


def choose_format(given: str | None, output: str | None, known: Sequence[str]) -> str:
    """`--format` if it was given, else what the extension of `-o` names, else the first known."""
    return given or format_of(output or "", known)


def emit(
    pieces: Iterable[bytes], output: str | None, text: bool = True, circuit: bool = False
) -> None:
    """Stream a result to standard output, or write it whole to a file. Text is UTF-8.

    If the reader of a pipe leaves, the remaining pieces are not asked for.
    """
    if output not in (None, "-"):
        with suppress(BrokenPipeError), whole_file(output, circuit=circuit) as stream:
            stream.writelines(pieces)
        return
    if not text and sys.stdout.isatty():
        raise click.UsageError("This format is binary, and needs -o FILE or a pipe.")
    for piece in pieces:
        if sys.stdout.isatty():  # A terminal has an encoding of its own.
            sys.stdout.write(piece.decode())
        else:
            sys.stdout.buffer.write(piece)
        sys.stdout.flush()
        if reader_has_left():
            return


def emit_circuit(circuit: Circuit, format: str, output: str | None) -> None:
    """Unlike any other result, a circuit may replace a circuit file that the command has read."""
    emit([encode(circuit, f".{format}")], output, text=format != "aig", circuit=True)


def emit_picture(picture: bytes, format: str, output: str | None, stem: str) -> None:
    """With no -o, the file is named from `stem`, and replaces only a picture of our own."""
    from gatesim.formats.signature import is_signed

    if output is not None:
        emit([picture], output, text=format not in ("png", "pdf", "gif"))
        return
    path = Path(f"{stem}.{'tex' if format == 'latex' else format}")
    if path.is_file() and not is_signed(path.read_bytes(), format):
        raise CircuitError(
            f"{path} already exists, and gatesim did not make it as it is now",
            fix="Name the file to write with -o, which may replace it.",
        )
    emit([picture], str(path))
    click.echo(f"Wrote {path}")


@contextmanager
def progress_bar(label: str, shown: bool = True) -> Iterator[Progress]:
    """A bar with the time left, on a terminal only, once a job has proved slow."""
    if not (shown and sys.stderr.isatty()):
        yield unreported
        return
    start = time.monotonic()
    bar: Any = None
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal bar
            position = 1000 * done // max(total, 1)
            if bar is None and time.monotonic() - start > _QUIET_SECONDS:
                bar = stack.enter_context(
                    click.progressbar(length=1000, label=label, file=sys.stderr)
                )
                bar.start = time.time() - (time.monotonic() - start)
            if bar is not None and position != bar.pos:
                bar.update(position - bar.pos)

        yield report
