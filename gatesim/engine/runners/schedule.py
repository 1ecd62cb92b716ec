"""Turning a program into steps on reusable slots, for either runner.

A chunk of rows is run block by block. Between blocks only the swept inputs change, and they change
as the digits of a counter do: the fastest in every block, the next in every second one. Steps are
sorted by the fastest input that they depend on, so a block runs only a tail of the list. The input
with the fewest dependants is made the fastest.

The steps do the counting too. Those that depend on a swept input come after one that inverts it, so
swept inputs must start high.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gatesim.engine.boolean.program import (
    AND,
    HIGH,
    LOW,
    MAJ,
    XOR,
    XOR3,
    Program,
    literal_of,
    translated,
    variable_of,
)

ADDER = 5
"""A step that is a MAJ and an XOR3 at once."""

Step = tuple[int, int, int, int, int, int]
"""An operation, three operands, the result's slot and, for ADDER, the slot of the sum.

An operand is twice a slot, plus 1 to invert it. Slot 0 is low; slots 1 to n are the inputs.
"""


class Block(NamedTuple):
    first_step: int
    number: int
    """Its place among the blocks of a chunk."""


class Schedule(NamedTuple):
    steps: list[Step]
    slots: int
    outputs: list[int]
    """An operand for each output."""
    blocks: list[Block]
    """In the order in which they must run."""


def schedule(program: Program, swept: Sequence[int] = ()) -> Schedule:
    """`swept` lists the variables of the adjacent inputs that will change between blocks."""
    fastest_first, stages = _stages(program, swept)
    order = sorted(range(program.first_gate, len(stages)), key=stages.__getitem__)
    jobs = _pair_adders(program, order)
    step_stages = [stages[result] for _, _, _, _, result, _ in jobs]
    last_reader = _last_readers(program, jobs, stages, step_stages)
    where = list(range(0, 2 * len(stages), 2))  # Each variable's operand.
    free: list[int] = []
    slots, steps = program.first_gate, []
    for position, (operation, a, b, c, result, total) in enumerate(jobs):
        x, y, z = where[a >> 1] ^ a & 1, where[b >> 1] ^ b & 1, where[c >> 1] ^ c & 1
        for operand in (a >> 1, b >> 1, c >> 1):
            if last_reader[operand] == position:
                free.append(where[operand] >> 1)
        while len(free) < 2:
            free.insert(0, slots)
            slots += 1
        slot, sum_slot = free.pop(), free.pop() if total else 0
        where[result] = 2 * slot
        if total:
            where[total] = 2 * sum_slot + ((a ^ b ^ c) & 1)
        steps.append((operation, x, y, z, slot, sum_slot))
    blocks = [Block(0, 0)]
    for variable in fastest_first:
        start, jump = bisect_left(step_stages, stages[variable]), 1 << swept[-1] - variable
        steps.insert(start, (XOR, literal_of(variable), HIGH, LOW, variable, 0))
        start += stages[variable] - 1  # The slower inputs' steps have yet to go in before it.
        blocks += [Block(start, jump), *(Block(s, number + jump) for s, number in blocks[1:])]
    return Schedule(steps, slots, [translated(x, where) for x in program.outputs], blocks)


def _stages(program: Program, swept: Sequence[int]) -> tuple[list[int], list[int]]:
    """The swept inputs fastest first, and for each variable how fast it changes; 0 is never."""
    masks = [0] * program.first_gate
    for bit, variable in enumerate(swept):
        masks[variable] = 1 << bit
    for _, a, b, c in program.gates:
        masks.append(masks[a >> 1] | masks[b >> 1] | masks[c >> 1])
    unplaced = Counter(masks)
    stage_of, waiting, fastest_first = {0: 0}, list(swept), []
    while waiting:
        fastest = min(waiting, key=lambda v: sum(n for m, n in unplaced.items() if m & masks[v]))
        for mask in [mask for mask in unplaced if mask & masks[fastest]]:
            stage_of[mask] = len(waiting)
            del unplaced[mask]
        waiting.remove(fastest)
        fastest_first.append(fastest)
    return fastest_first, [stage_of[mask] for mask in masks]


def _pair_adders(program: Program, order: list[int]) -> list[Step]:
    """The gates as steps on variables, with each carry and sum of the same operands joined."""
    jobs: list[Step] = []
    unpaired: dict[tuple[bool, int, int, int], int] = {}
    gates, first = program.gates, program.first_gate
    for variable in order:
        operation, a, b, c = gates[variable - first]
        is_sum = operation in (XOR, XOR3)
        if is_sum or operation in (AND, MAJ):
            partner = unpaired.pop((not is_sum, a >> 1, b >> 1, c >> 1), None)
            if partner is not None:
                _, x, y, z, other, _ = jobs[partner]
                if is_sum:  # An adder takes its operands as the carry does.
                    jobs[partner] = ADDER, x, y, z, other, variable
                else:
                    jobs[partner] = ADDER, a, b, c, variable, other
                continue
            unpaired[is_sum, a >> 1, b >> 1, c >> 1] = len(jobs)
        jobs.append((operation, a, b, c, variable, LOW))
    return jobs


def _last_readers(
    program: Program, jobs: list[Step], stages: list[int], step_stages: list[int]
) -> list[int]:
    """For each variable, the step after which its slot is free; -1 if it must stay."""
    last = [-1] * len(stages)
    for position, (_, a, b, c, _, _) in enumerate(jobs):
        last[a >> 1] = last[b >> 1] = last[c >> 1] = position
    for variable, position in enumerate(last):
        if position >= 0 and step_stages[position] != stages[variable]:
            last[variable] = -1
    for variable in (*range(program.first_gate), *map(variable_of, program.outputs)):
        last[variable] = -1
    return last
