"""The Boolean function that a signal is of the inputs that it depends on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from gatesim.engine.boolean.bdd import MOST_INPUTS, TooLarge, bdds_of
from gatesim.engine.boolean.lowering import first_non_boolean
from gatesim.engine.boolean.program import LOW, Program, cone_of, cut_out
from gatesim.engine.runners.exhaustive import truth_integers
from gatesim.engine.runners.planning import repays_lowering
from gatesim.minimization.cubes import set_bits
from gatesim.minimization.spaces import Rows, Space, TableSpace
from gatesim.minimization.symmetric import symmetric_rows
from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.numbers import Number
from gatesim.model.progress import unreported
from gatesim.tables.tabulator import Tabulator

EXACT_INPUTS = 16
"""A function of so few inputs is always held as a truth table, and can be minimised exactly."""

_TABLE_INPUTS = 20
"""With more inputs, a function is held as a decision diagram. A table of 20 takes 128 kB."""


class BooleanFunction(NamedTuple):
    """High on the rows of `on` and low on those of `off`. Any other row is a don't-care."""

    inputs: Sequence[str]
    space: Space
    on: Rows
    off: Rows

    @property
    def dont_cares(self) -> Rows:
        return self.space.every() ^ (self.on | self.off)

    def inverse(self) -> BooleanFunction:
        return self._replace(on=self.off, off=self.on)

    def support(self) -> list[str]:
        """The inputs that make a difference on some row."""
        found, parts = [], {self.on, self.off}
        for depth, name in enumerate(self.inputs):
            halves = [self.space.split(rows, depth) for rows in parts]
            if any(low != high for low, high in halves):
                found.append(name)
            parts = {half for pair in halves for half in pair}
        return found

    def over(self, inputs: Sequence[str]) -> BooleanFunction:
        """The same function, as a truth table over these inputs. They include its support."""
        if inputs == self.inputs and isinstance(self.space, TableSpace):
            return self
        tables = TableSpace(len(inputs))
        variables = dict(zip(inputs, tables.variables, strict=True))

        @cache
        def table(rows: Rows, depth: int) -> Rows:
            if not rows or rows == self.space.every(depth):
                return tables.every() if rows else 0
            low, high = (table(half, depth + 1) for half in self.space.split(rows, depth))
            return low ^ variables.get(self.inputs[depth], 0) & (low ^ high)

        return BooleanFunction(inputs, tables, table(self.on, 0), table(self.off, 0))


class Unmanageable(CircuitError):
    """A signal's formula is out of reach."""

    def __init__(self, name: str, reason: str, others: Sequence[str] = ()) -> None:
        """`others` are signals that are within reach."""
        self.name, self.reason = name, reason
        fix = "Choose other signals with --cone NAME, or fix some inputs with --set."
        if others:
            fix += f" These read up to {EXACT_INPUTS} inputs: {listing(others)}."
        super().__init__(f"cannot give a formula for `{name}`: {reason}", fix=fix)


def functions_of(
    circuit: Circuit, signals: Mapping[str, str], fixed: Mapping[str, Number]
) -> Iterator[tuple[str, BooleanFunction]]:
    """The function of each named signal. One that is not two-valued is read by its high and low."""
    wired = wired_inputs(circuit, signals, fixed)
    lowered = dict(signals)
    if first_non_boolean(circuit, [*signals.values()], fixed):
        lowered = {n: s for n, s in signals.items() if not first_non_boolean(circuit, [s], fixed)}
    for name, inputs in wired.items():
        _check_inputs(circuit, name, inputs, MOST_INPUTS if name in lowered else _TABLE_INPUTS)
    narrow = {name: s for name, s in lowered.items() if len(wired[name]) <= _TABLE_INPUTS}
    rows = sum(1 << len(wired[name]) for name in narrow)
    if not (circuit.dont_care or repays_lowering(circuit, [*narrow.values()], rows)):
        lowered = {name: signal for name, signal in lowered.items() if name not in narrow}
    freeing = circuit.dont_care.output_signals if circuit.dont_care else {}
    masks = {name: freeing[name] for name in lowered if name in freeing}
    free = [name for name in circuit.inputs if name not in fixed]
    places = {name: place for place, name in enumerate(free)}
    tabulator = Tabulator(circuit, fixed, free, range(1 << len(free)), unreported)
    program = tabulator.program([*lowered.values()], [*masks.values()])
    highs = dict(zip(lowered, program.outputs, strict=False))
    dont_cares = dict(zip(masks, program.outputs[len(lowered) :], strict=True))
    for name, signal in signals.items():
        try:
            if name in lowered:
                dont_care = dont_cares.get(name, LOW)
                counter = dont_care == LOW and _from_counts(circuit, signal, wired[name], fixed)
                function = counter or _from_program(program, free, highs[name], dont_care)
            else:
                function = _from_numbers(circuit, signal, wired[name], fixed)
        except TooLarge:
            reason = f"it reads {len(wired[name])} inputs, in too intricate a way"
            raise Unmanageable(name, reason) from None
        support = function.support()
        if len(support) <= EXACT_INPUTS:
            function = function.over(sorted(support, key=places.__getitem__))
        yield name, function


def wired_inputs(
    circuit: Circuit, signals: Mapping[str, str], fixed: Mapping[str, Number]
) -> dict[str, list[str]]:
    """For each named signal, the inputs that are not fixed and from which a wire leads to it."""
    inputs = circuit.inputs
    reached = {name: (name not in fixed) << place for place, name in enumerate(inputs)}
    for name in circuit.cone(signals.values()):
        reached[name] = reduce(or_, map(reached.__getitem__, circuit.graph.pred[name]), 0)
    return {name: [inputs[i] for i in set_bits(reached[s])] for name, s in signals.items()}


def _check_inputs(circuit: Circuit, name: str, inputs: Sequence[str], most: int) -> None:
    if real := [source for source in inputs if not circuit.levels(source)]:
        raise CircuitError(
            f"a formula needs two-valued inputs, and `{name}` reads the real {listing(real)}",
            fix=f"Fix each one, as in `--set {real[0]}=0.5`.",
        )
    if len(inputs) > most:
        kind = "" if most == MOST_INPUTS else " where neurons are not two-valued"
        raise Unmanageable(name, f"it reads {len(inputs):,} inputs, and the limit is {most}{kind}")


def _from_program(
    program: Program, inputs: Sequence[str], high: int, dont_care: int
) -> BooleanFunction:
    cone = cone_of(program, (high, dont_care))
    part, names = cut_out(program, cone, (high, dont_care)), [inputs[v - 1] for v in cone.leaves]
    space: Space
    highs: Rows
    free: Rows
    if part.inputs <= _TABLE_INPUTS:
        space, (highs, free) = TableSpace(part.inputs), truth_integers(part)
    else:
        space, order, (highs, free) = bdds_of(part)
        names = [names[variable - 1] for variable in order]
    return BooleanFunction(names, space, highs ^ (highs & free), space.every() ^ (highs | free))


def _from_counts(
    circuit: Circuit, signal: str, inputs: Sequence[str], fixed: Mapping[str, Number]
) -> BooleanFunction | None:
    """A wide parity or majority is a small diagram, though the adders in its program are not."""
    if (
        len(inputs) <= _TABLE_INPUTS
        or (on := symmetric_rows(circuit, signal, inputs, fixed)) is None
    ):
        return None
    return BooleanFunction(inputs, on.space, on, on.space.every() ^ on)


def _from_numbers(
    circuit: Circuit, signal: str, inputs: Sequence[str], fixed: Mapping[str, Number]
) -> BooleanFunction:
    unread = {name: 1 for name in circuit.inputs if name not in inputs}
    tabulator = Tabulator(circuit, {**unread, **fixed}, inputs, range(1 << len(inputs)), unreported)
    packed = b"".join(block.columns[0] for block in tabulator.packed([signal]))
    space, highs = TableSpace(len(inputs)), int.from_bytes(packed, "little")
    return BooleanFunction(inputs, space, highs, space.every() ^ highs)
