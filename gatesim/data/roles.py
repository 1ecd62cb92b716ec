"""Which columns of a table are inputs, and which are outputs.

This is the one rule for every command. docs/data.md states it, with the same numbered steps.
"""

import warnings
from collections.abc import Sequence
from typing import Literal, NamedTuple

from gatesim.data.columns import Column
from gatesim.data.header import Header, renamed
from gatesim.data.sheets.cells import as_bits, is_value
from gatesim.data.sources import Chosen
from gatesim.formats.netlists.readers.covers import first_conflict
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, Note, counted

Job = Literal["check", "synth", "train"]
"""`plot` reads as `train` does."""


class Roles(NamedTuple):
    inputs: list[Column]
    outputs: list[Column]
    one_hot: bool = False
    """Whether the outputs together give one class."""


def words_of(chosen: Chosen) -> list[str]:
    return [str(chosen)] if isinstance(chosen, str | int) else list(map(str, chosen))


def choose_columns(
    header: Header,
    job: Job,
    inputs: Chosen = (),
    targets: Chosen = (),
    circuit: Circuit | None = None,
    by_position: bool = False,
) -> Roles:
    """The columns, under the names of their signals. `circuit` is the one to check or to train."""
    given, chosen = header.choose(words_of(inputs)), header.choose(words_of(targets), last=True)
    ports = header.ports(circuit) if circuit and not by_position else {}
    needed = {*given, *chosen, *ports.values()}
    columns = [c for c in header.columns if c in needed or _is_candidate(header, c, job, circuit)]
    if not columns:
        raise CircuitError("the table has no column of bits", header.sheet.at)
    if given:  # Step 1.
        others = _without(columns, given)
        roles = Roles(given, chosen or (others if _are_bits(others + given) else _last(others)))
        if both := [column.title for column in chosen if column in given]:
            raise CircuitError(f"{both[0]} is both an input and a target", header.sheet.at)
    elif job == "train" and circuit:  # Step 2.
        roles = _by_ports(header, columns, chosen, circuit)
    else:
        roles = _by_contents(header, job, columns, chosen, circuit, by_position)
    if not roles.outputs or (job == "train" and not roles.inputs):
        message = f"the file has {counted(len(columns), 'column')}, and none is left to be "
        lacking = "an input" if roles.outputs else "an output"
        raise CircuitError(message + lacking, header.sheet.at, "Add one.")
    return _named(header, roles, job, circuit, by_position)


def _is_candidate(header: Header, column: Column, job: Job, circuit: Circuit | None) -> bool:
    """Not row labels; nor, in a truth table, a `class` or remarks."""
    if column is header.row_label:
        return False
    if job == "train" or not header.is_named:
        return True
    if circuit and column.name in (classifier.column for classifier in circuit.classifiers):
        return False
    if not column.is_words:
        return True
    # Two words and no gaps, such as H and L, may be meant as bits, and so must get an error.
    cells = column.distinct
    if any(map(is_value, cells)) or (len(cells) == 2 and "" not in cells):
        return True
    warnings.warn(Note(f"{column.title} has no bits, and is left out"), stacklevel=2)
    return False


def _by_ports(
    header: Header, columns: list[Column], chosen: list[Column], circuit: Circuit
) -> Roles:
    if header.is_named:
        inputs = list(header.ports(circuit).values())
        if len(inputs) < len(circuit.inputs):
            header.inputs_of(circuit)
    elif chosen:
        inputs = _without(columns, chosen)
    else:
        inputs = columns[: min(len(circuit.inputs), len(columns) - 1)]
    others, named = _without(columns, inputs), header.ports(circuit, outputs=True)
    if chosen or len(named) == len(circuit.outputs):
        return Roles(inputs, chosen or list(named.values()))
    if circuit.classifiers and len(others) > 2 and one_hot_group(others) == others:
        return Roles(inputs, others, one_hot=True)
    is_each = len(others) == len(circuit.outputs) and not circuit.classifiers
    return Roles(inputs, others if is_each or not header.is_named else others[-1:])


def _by_contents(
    header: Header,
    job: Job,
    columns: list[Column],
    chosen: list[Column],
    circuit: Circuit | None,
    by_position: bool,
) -> Roles:
    inputs = _before_divider(header, columns)  # Step 3.
    if not inputs and circuit:
        inputs = _inputs_to_check(header, columns, circuit, by_position)  # Steps 4 and 5.
        if not chosen:
            return Roles(inputs, _without(columns, inputs))
    elif not inputs:
        inputs = _counting_columns(columns)  # Step 4.
        # Four rows of a small data set can hold every pair of bits by chance.
        if job == "train" and inputs and not chosen and len(header.sheet) == 4 < len(columns) + 1:
            raise _doubt(header, columns, len(inputs), "hold every combination")
    if inputs and not set(inputs).intersection(chosen):
        return Roles(inputs, chosen or _without(columns, inputs))
    return _by_last_columns(header, job, columns, chosen)  # Step 6.


def _before_divider(header: Header, columns: list[Column]) -> list[Column]:
    layout = header.sheet.layout
    used = set(layout.used)
    gaps = [
        count
        for count in range(1, len(columns))
        if not used.issuperset(range(columns[count - 1].position, columns[count].position))
    ]
    if layout.separator == "|" and layout.width == 2:  # The one bar is the separator too.
        gaps = [sum(column.position == 0 for column in columns)]
    is_divided = len(gaps) == 1 and 2 <= gaps[0] < len(columns) and _are_bits(columns)
    return columns[: gaps[0]] if is_divided else []


def _counting_columns(columns: list[Column]) -> list[Column]:
    """The two or more leading columns that hold every combination once, or that count upward."""
    if not _are_bits(columns) or len(columns[0].sheet) < 2:
        return []
    rows, leading = len(columns[0].sheet), []
    for count, column in enumerate(columns[:-1], 1):
        if (bits := _stated_bits(column)) is None:
            break
        leading.append(bits)
        if count < 2 or rows > 2**count or not _can_part(columns, count):
            continue
        if _counts_upward(leading) or rows == 2**count == len(set(by_row(leading))):
            return columns[:count]
    return []


def _counts_upward(columns: Sequence[str]) -> bool:
    """Whether the last column alternates, the one before it does so in runs of two, and so on."""
    for place, bits in enumerate(reversed(columns)):
        run = min(2**place, len(bits))
        if not (("0" * run + "1" * run) * (len(bits) // run)).startswith(bits):
            return False
    return True


def _can_part(columns: list[Column], count: int) -> bool:
    """Whether the inputs may end after so many columns. A bus stays whole, unless it is alone."""
    is_alone = columns[0].position == columns[-1].position
    return is_alone or columns[count - 1].position != columns[count].position


def _last(columns: list[Column]) -> list[Column]:
    """The last column, with all of its bits if it is a bus."""
    starts = (count for count in reversed(range(1, len(columns))) if _can_part(columns, count))
    return columns[next(starts, 0) :]


def _inputs_to_check(
    header: Header, columns: list[Column], circuit: Circuit, by_position: bool
) -> list[Column]:
    own = set() if by_position else set(header.ports(circuit).values())
    shown = set() if by_position else set(header.ports(circuit, outputs=True).values()) - own
    if not (own or shown):
        inputs = _counting_columns(columns)
        if inputs and len(inputs) < len(circuit.inputs) < len(columns):
            reason = f"count the rows, but {circuit.name} has {len(circuit.inputs)} inputs"
            raise _doubt(header, columns, len(inputs), reason)
        return inputs or columns[: min(len(circuit.inputs), len(columns) - 1)]
    # An output can count too, as in `y,b,a` for XOR, so the circuit's own inputs are tried first.
    rest = _without(columns, [*own, *shown])
    in_front = [column for column in columns if column in own] + rest + list(shown)
    counting = _counting_columns(in_front)
    if len(counting) != len(own) or len(header.sheet) != 2 ** len(own):
        counting = _counting_columns(columns)
    own.update(counting if shown.isdisjoint(counting) else ())
    return [column for column in columns if column in own]


def _by_last_columns(
    header: Header, job: Job, columns: list[Column], chosen: list[Column]
) -> Roles:
    group = one_hot_group(columns[1:]) if job == "train" and not chosen else []
    if group and _can_part(columns, len(columns) - len(group)):
        inputs = columns[: -len(group)]
        if len(group) > 2 and not _are_bits(inputs):
            return Roles(inputs, group, one_hot=True)
        raise _doubt(header, columns, len(inputs), "are followed by columns with one 1 in each row")
    outputs = chosen or _last(columns)
    inputs = _without(columns, outputs)
    if job == "synth" and _are_bits(columns) and (count := _enough_inputs(inputs, outputs)):
        while count < len(inputs) and not _can_part(inputs + outputs, count):
            count += 1
        if count < len(inputs):
            raise _doubt(header, inputs + outputs, count, "can already tell the rows apart")
    return Roles(inputs, outputs)


def one_hot_group(columns: list[Column]) -> list[Column]:
    """The two or more trailing columns that have just one 1 in each row, if there are any."""
    covered = 0  # A bit for each row that has had its 1.
    for count, column in enumerate(reversed(columns), 1):
        if not column.is_bits or (bits := _stated_bits(column)) is None or covered & int(bits, 2):
            break
        covered |= int(bits, 2)
        if count > 1 and covered.bit_count() == len(bits):
            return columns[-count:]
    return []


def _enough_inputs(inputs: list[Column], outputs: list[Column]) -> int:
    """The fewest leading inputs that tell the rows apart, if that is not all of them; else 0."""
    given, wanted = (
        by_row([as_bits(c.checked_marks()) for c in side]) for side in (inputs, outputs)
    )
    cubes = list({cube for cube, row in zip(given, wanted, strict=False) if row.strip("-")})
    # A `-` stands for two rows, so it has to be among the columns that tell them apart. One row
    # is excused, as an encoder's outputs are free when no input is high.
    *_, second_last, last = sorted([1, 1, *(cube.rfind("-") + 1 for cube in cubes)])
    first = min(last, max(2, second_last))
    numbers = [f"{row:0{len(cubes).bit_length()}b}" for row in range(len(cubes))]

    def are_enough(count: int) -> bool:
        return first_conflict([cube[:count] for cube in cubes], numbers) is None

    if len(cubes) < 2 or first >= len(inputs) or not are_enough(len(inputs) - 1):
        return 0
    return next(filter(are_enough, range(first, len(inputs))))


def _doubt(header: Header, columns: list[Column], count: int, reason: str) -> CircuitError:
    def span(part: list[Column]) -> str:
        number = header.sheet.layout.number
        ends = (c.name or str(number(c.position)) for c in (part[0], part[-1]))
        return "..".join(dict.fromkeys(ends))

    target = "" if _are_bits(columns) else f" --target {span(columns[count:])}"
    return CircuitError(
        f"cannot tell which columns are inputs: the first {count} {reason}",
        header.sheet.at,
        f"Name the inputs. For example, give `--inputs {span(columns[:count])}{target}` if all the "
        f"others are outputs, or `--inputs {span(_without(columns, _last(columns)))}` if only the "
        "last is.",
    )


def _named(
    header: Header, roles: Roles, job: Job, circuit: Circuit | None, by_position: bool
) -> Roles:
    """Columns take a circuit's spelling of their names. With no header they are x0, x1, ..., y."""
    sides = []
    for columns, letter in ((roles.inputs, "x"), (roles.outputs, "y")):
        ports = (circuit.inputs if letter == "x" else circuit.outputs) if circuit else ()
        if header.is_named:
            found = header.ports(circuit, letter == "y") if circuit and not by_position else {}
            spelling = {column: name for name, column in found.items()}
            names = [spelling.get(column, column.name) for column in columns]
        elif len(ports) == len(columns) and not roles.one_hot:
            names = list(ports)
        else:
            names = [f"{letter}{i}" for i in range(len(columns))]
        sides.append(renamed(columns, ["y"] if names == ["y0"] and not header.is_named else names))
        header.check_names(sides[-1])
    if job == "train" and not circuit:
        header.check_names([*sides[0], *sides[1]])
    return roles._replace(inputs=sides[0], outputs=sides[1])


def by_row(columns: Sequence[str]) -> list[str]:
    """The transpose, by slices, which is many times quicker than `zip`."""
    step = len(columns) + 1
    cells = bytearray(b"\n") * (step * len(columns[0]) if columns else 0)
    for i, column in enumerate(columns):
        cells[i::step] = column.encode()
    return cells.decode().splitlines()


def _stated_bits(column: Column) -> str | None:
    """A `0` or `1` for each row of a column of bits; None if a cell is free or missing."""
    return None if "-" in column.marks or "?" in column.marks else as_bits(column.marks)


def _are_bits(columns: Sequence[Column]) -> bool:
    return all(column.is_bits for column in columns)


def _without(columns: Sequence[Column], taken: Sequence[Column]) -> list[Column]:
    left_out = set(taken)
    return [column for column in columns if column not in left_out]
