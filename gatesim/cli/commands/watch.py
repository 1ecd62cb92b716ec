"""`gatesim watch`."""

from __future__ import annotations

import os
import time
import warnings
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

import click

from gatesim.cli import options
from gatesim.cli.commands.draw import style_options
from gatesim.cli.output import note
from gatesim.cli.sources import NamedCircuit, Reading
from gatesim.formats.registry import load
from gatesim.formats.watching import FileWatcher
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note
from gatesim.model.numbers import format_number

if TYPE_CHECKING:
    from gatesim.diagrams.page.server import PageServer

_RELOAD_SECONDS = 0.2
"""The browser gets this long to show a new picture before a proof competes for the cores."""


@click.command("watch")
@options.file_argument("source", "CIRCUIT")
@options.reading_options
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="Serve on this port. By default, any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@options.timeout_option(10, "Give up on proving `expect` after this long.")
@style_options
def command(
    source: str | None, reading: Reading, port: int, no_browser: bool, timeout: float, **style: Any
) -> None:
    """Show the interactive page, and refresh it on every save.

    The page also shows whether `expect` holds, and any mistake in the file. Ctrl-C stops it.

    \b
    Examples:
      gatesim examples xor -o mine.yaml
      gatesim watch mine.yaml
      gatesim watch mine.yaml --style gates
    """
    import webbrowser

    if source is None or source == "-":
        raise click.UsageError("Give the file to watch.")
    if not os.path.isfile(source):
        load(source, **reading)  # A mistyped name is refused now. Later mistakes go on the page.
    with _server(port, source) as server, server.running():
        page = _LivePage(server, source, reading, style, timeout, FileWatcher(source))
        page.refresh()
        click.echo(f"Watching {source} at {server.url} (Ctrl-C stops)")
        if not no_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        while True:
            page.files.wait_for_change()
            page.refresh()


def _server(port: int, title: str) -> PageServer:
    from gatesim.diagrams.page.document import empty_page
    from gatesim.diagrams.page.server import PageServer

    try:
        return PageServer(port, lambda view: empty_page(title))
    except OSError as error:
        if not port:
            raise CircuitError(f"cannot serve the page: {error.strerror}") from None
        note(f"cannot use port {port} ({error.strerror}), so taking a free one")
        return _server(0, title)


@dataclass
class _LivePage:
    """Publishes the picture first. The verdict follows from a thread, as a proof may be slow."""

    server: PageServer
    source: str
    reading: Reading
    style: dict[str, Any]
    timeout: float
    files: FileWatcher
    latest: Circuit | None = None
    """What the file now holds; None while it is being read, or has a mistake."""
    has_drawn: bool = False
    proving: Lock = field(default_factory=Lock)

    def refresh(self) -> None:
        from gatesim.analysis.slips import slips
        from gatesim.diagrams.diagram import draw
        from gatesim.diagrams.page.document import page_text

        with self.server.changed:
            self.latest = None
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", Note)
                with self.files.reading():
                    circuit = load(self.source, **self.reading)
                diagram = draw(circuit, **self.style)
                diagram.check_size()
                pages = cache(partial(page_text, diagram.circuit, diagram.options, diagram.theme))
                pages(self.server.last_view)  # Drawn now, so that any error goes in the report.
        except CircuitError as error:
            stale = "\nBelow is the last version that could be drawn." if self.has_drawn else ""
            self.server.publish({"verdict": "error", "text": f"{error}{stale}"})
            return
        remarks = [*(warning.message for warning in caught), *slips(circuit)]
        notes = list(dict.fromkeys(f"note: {remark}" for remark in remarks))
        waiting = ["Checking `expect`…"] if circuit.expect else []
        self.latest, self.has_drawn = circuit, True
        self.server.publish({"text": "\n".join(waiting + notes)}, pages)
        if circuit.expect:
            Thread(target=self._prove, args=[circuit, notes], daemon=True).start()

    def _prove(self, circuit: Circuit, notes: list[str]) -> None:
        """One proof at a time, and none for a circuit that a later save has replaced."""
        time.sleep(_RELOAD_SECONDS)
        with self.proving:
            if circuit is not self.latest:
                return
            report = self._verdict(circuit)
        report["text"] = "\n".join([report["text"], *notes])
        with self.server.changed:
            if circuit is self.latest:
                self.server.publish(report)

    def _verdict(self, circuit: Circuit) -> dict[str, Any]:
        from gatesim.checking.check import check
        from gatesim.cli.verdicts import Checked, Question, text_report

        try:
            result = check(circuit, timeout=self.timeout)
        except CircuitError as error:
            return {"verdict": "error", "text": str(error)}
        checked = Checked(NamedCircuit(self.source, None, self.reading), circuit, None, result)
        lines = text_report([checked], Question(None, (), ()), several=False, with_errors=False)
        report = {"verdict": result.verdict, "text": "\n".join(lines)}
        rows = [example.inputs.items() for example in result.counterexamples]
        return report | {"row": [(n, format_number(v)) for n, v in rows[0]] if rows else None}
