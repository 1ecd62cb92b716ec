"""A file, a stream or a data frame, as a `Sheet`."""

import csv
import io
import json
import os
import re
from collections.abc import Collection, Iterator
from typing import BinaryIO

from gatesim.data.sheets.layout import find_layout, first_lines
from gatesim.data.sheets.sheet import Sheet
from gatesim.data.sources import DataFrame, TableLike
from gatesim.data.spreadsheet import protect
from gatesim.formats.files import read_file, read_stream
from gatesim.formats.text import decode
from gatesim.model import limits
from gatesim.model.errors import CircuitError, Place, Source

_MOST_QUOTED_LINES = 100
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")

_BOX_AS_ASCII = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(map(ord, "─━═┄┅┈┉╌╍"), "-")
    | dict.fromkeys(map(ord, "│┃║┆┇┊┋╎╏"), "|")
)
_BOX = re.compile("[\u2500-\u257f]")
_POLARS_TYPES = re.compile(r"(│ --- .*\n)│.*(?=\n╞)")
_MARKED_UP_CELL = re.compile(r"(?<=\|)( *)(\*\*|`|\$)([^|\\\n]+?)\2(?= *\|)")


def read_sheet(source: TableLike, wanted: Collection[str] = (), of_bits: bool = False) -> Sheet:
    """A whole table. `wanted` are names that its header may have; `of_bits` marks a truth table."""
    if isinstance(source, DataFrame):
        from gatesim.data.sheets.frames import FrameSheet

        return FrameSheet(source, missing="-" if of_bits else "")
    return _first_sheet(read_file(source), os.fspath(source), wanted, of_bits)


def stream_sheets(
    stream: BinaryIO, name: str, wanted: Collection[str], size: int
) -> Iterator[Sheet]:
    """A file of any length, as sheets of about `size` bytes."""
    data = _whole_rows(stream, size)
    if b"\0" in data or data.lstrip().startswith(b"{"):  # UTF-16 and JSON cannot be cut at lines.
        data += read_stream(stream, name)
    yield (sheet := _first_sheet(data, name, wanted, False))
    while data := _whole_rows(stream, size):
        text = _plain_text(decode(data, name))
        sheet = Sheet(name, sheet.layout, text, sheet.first_line + sheet.line_count)
        if len(sheet):
            yield sheet


def _whole_rows(stream: BinaryIO, size: int) -> bytes:
    pieces = [stream.read(size), stream.readline(limits.FILE_BYTES)]
    if len(pieces[-1]) == limits.FILE_BYTES:
        raise CircuitError(f"a line is longer than {limits.FILE_BYTES >> 20} MB, the limit")
    quotes = sum(piece.count(b'"') for piece in pieces if b'"' in piece)
    while quotes % 2 and len(pieces) < _MOST_QUOTED_LINES:
        pieces.append(stream.readline(size))
        quotes += pieces[-1].count(b'"')
    return b"".join(pieces) + (b"" if pieces[-1].endswith(b"\n") else stream.readline(size))


def _first_sheet(data: bytes, name: str, wanted: Collection[str], of_bits: bool) -> Sheet:
    if name.lower().endswith(_WORKBOOKS):
        raise CircuitError(f"{name} is a spreadsheet's own file", fix="Save the sheet as CSV.")
    text = decode(data, name)
    text = _plain_text(_json_as_csv(text, name) if re.match(r'\s*\{\s*"', text) else text)
    lines = first_lines(text)
    layout = find_layout(lines, name, wanted, of_bits)
    first = layout.sample[0].line
    return Sheet(name, layout, text[sum(len(line) + 1 for line in lines[: first - 1]) :], first)


def _plain_text(text: str) -> str:
    """With `\\n` after each line, boxes in ASCII, and `| **y** |` as `|   y   |`.

    Each cell keeps its line and column.
    """
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() and _BOX.search(text):
        text = _POLARS_TYPES.sub(r"\1", text).translate(_BOX_AS_ASCII)
    if "|" in text and any(mark in text for mark in "*`$"):
        text = _MARKED_UP_CELL.sub(lambda cell: cell[0].replace(cell[2], " " * len(cell[2])), text)
    return text if text.endswith("\n") else f"{text}\n"


def _json_as_csv(text: str, name: str) -> str:
    """Each row stays on the line where `gatesim table` puts it."""
    try:
        table = json.loads(text, parse_float=str, parse_int=str)
        inputs = len(table["inputs"])
        rows = [list(map(protect, table["inputs"] + table["outputs"])), *table["rows"]]
        lines = io.StringIO()
        writer = csv.writer(lines, lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerows([*row[:inputs], "|", *row[inputs:]] for row in rows)
    except json.JSONDecodeError as error:
        at = Place(Source(name, text), error.lineno, error.colno)
        raise CircuitError(f"this is not JSON: {error.msg}", at) from None
    except (KeyError, TypeError, RecursionError):
        fix = "It needs lists of names under `inputs` and `outputs`, and lists under `rows`."
        raise CircuitError(f"{name} is not a JSON table", fix=fix) from None
    return lines.getvalue()
