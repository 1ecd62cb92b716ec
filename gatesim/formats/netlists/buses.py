"""Buses in netlists, which have only ports with names such as `a[0]`.

The highest index is the most significant bit, except in an ascending bus such as Verilog's
`[0:3]`. The formats have no way to say which buses those are, so our exports say it in a comment.
"""

import re
from collections.abc import Collection, Container, Iterable, Sequence
from itertools import pairwise

from gatesim.model.circuit import Circuit

_BIT = re.compile(r"(.+)\[(0|-?[1-9][0-9]{0,8})\]")
_COMMENT = "Buses whose lowest index is the most significant bit:"


def indexed_buses(
    inputs: Collection[str], outputs: Collection[str], ascending: Container[str]
) -> dict[str, list[str]]:
    """Ports such as `a[0]` to `a[7]`, all in or all out, with no gap; most significant first."""
    return {
        bus: [bits[index] for index in sorted(bits, reverse=bus not in ascending)]
        for bus, bits in _by_index([*inputs, *outputs]).items()
        if 1 < len(bits) == max(bits) - min(bits) + 1
        and any(all(port in side for port in bits.values()) for side in (inputs, outputs))
    }


def indices(members: Sequence[str]) -> Sequence[int]:
    """Those that the bits have, as in `a[4]` to `a[1]`; otherwise from the top down to 0."""
    own = [int(match[2]) for member in members if (match := _BIT.fullmatch(member))]
    steps = {after - before for before, after in pairwise(own)}
    return own if len(own) == len(members) and steps in ({1}, {-1}) else range(len(members))[::-1]


def listed_downward(ports: Iterable[str]) -> set[str]:
    """The buses whose indices fall. yosys lists bits from the least significant, so they ascend."""
    return {bus for bus, bits in _by_index(ports).items() if next(iter(bits)) == max(bits)}


def ascending_comment(circuit: Circuit, spelled: Iterable[str]) -> str:
    """The comment, if one is needed. `spelled` has the ports as the export names them."""
    spelling = dict(zip([*circuit.inputs, *circuit.outputs], spelled, strict=True))
    ascending = {
        bus: None
        for members in circuit.buses.values()
        for bus, bits in _by_index(spelling.get(member, "") for member in members).items()
        if len(bits) > 1 and list(bits) == sorted(bits) and len(bits) == len(members)
    }
    return " ".join([_COMMENT, *ascending]) if ascending else ""


def ascending_in(text: str) -> set[str]:
    """The buses that such a comment names."""
    found = re.search(f"{_COMMENT}([^\r\n]*)", text)
    return set(found[1].split()) if found else set()


def _by_index(ports: Iterable[str]) -> dict[str, dict[int, str]]:
    groups: dict[str, dict[int, str]] = {}
    for port in ports:
        if match := _BIT.fullmatch(port):
            groups.setdefault(match[1], {})[int(match[2])] = port
    return groups
