"""Which signals are drawn together as one thick wire.

Neighbouring bits of a bus run together if they go everywhere together: from the inputs or from one
box, to boxes and outputs alone. A sub-circuit need not declare the bus, if it numbers its ports.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from gatesim.diagrams.render.lettering import printed_names

_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})(\]?)")


class PortRow(NamedTuple):
    """The inputs or the outputs of a circuit or a box."""

    ports: Mapping[str, str]
    """Each port, and the signal on it."""
    buses: Mapping[str, Sequence[str]]
    """As declared by the circuit whose ports these are."""


class Terminal(NamedTuple):
    """One port, or several that one thick wire joins."""

    name: str
    text: str
    signals: tuple[str, ...]


Bundles = Mapping[str, tuple[str, ...]]
"""The signals of each thick wire, the highest first, under each of them."""


def bundles(
    sides: Sequence[PortRow], read_by_neurons: Collection[str], from_neurons: Collection[str]
) -> Bundles:
    """A bus of which a neuron in sight reads any bit is drawn wholly bit by bit."""
    uses = Counter(signal for side in sides for signal in side.ports.values())
    together: Counter[tuple[str, str]] = Counter()
    declared: dict[tuple[str, str], None] = {}
    apart = {*read_by_neurons, *from_neurons}
    for side in sides:
        together.update((side.ports[a], side.ports[b]) for a, b in _neighbours(side))
        for members in _own_buses(side):
            signals = [side.ports[member] for member in members]
            declared |= dict.fromkeys(pairwise(signals))
            if any(signal in read_by_neurons for signal in signals):
                apart.update(signals)
    following: dict[str, str] = {}
    followers: set[str] = set()
    for high, low in declared:
        is_free = high not in following and low not in followers and apart.isdisjoint((high, low))
        if is_free and 1 < together[high, low] == uses[high] == uses[low]:
            following[high] = low
            followers.add(low)
    found: dict[str, tuple[str, ...]] = {}
    for first in (signal for signal in following if signal not in followers):
        run = [first]
        while run[-1] in following:
            run.append(following[run[-1]])
        found |= dict.fromkeys(run, tuple(run))
    return found


def terminals(side: PortRow, bundled: Bundles, printed: Mapping[str, str]) -> Iterator[Terminal]:
    """A side's ports in their order, with those of a thick wire as one."""
    onward = {(a, side.ports[b]): b for a, b in _neighbours(side)} if bundled else {}
    whole = {tuple(members): bus for bus, members in side.buses.items()}
    for port, signal in side.ports.items():
        if signal not in bundled:
            yield Terminal(port, printed[port], (signal,))
        elif signal == bundled[signal][0]:
            run = [port]
            for following in bundled[signal][1:]:
                run.append(onward[run[-1], following])
            if bus := whole.get(tuple(run)):
                yield Terminal(bus, printed_names([bus])[bus], bundled[signal])
            else:
                text = f"{printed[port]}..{printed[run[-1]]}"
                yield Terminal(f"{port}..{run[-1]}", text, bundled[signal])


def _own_buses(side: PortRow) -> list[Sequence[str]]:
    return [bus for bus in side.buses.values() if all(member in side.ports for member in bus)]


def _neighbours(side: PortRow) -> dict[tuple[str, str], None]:
    """Ports that are next to each other in a bus; or else by their numbers, in either order."""
    buses = _own_buses(side)
    pairs = dict.fromkeys(pair for members in buses for pair in pairwise(members))
    loose = side.ports.keys() - {member for members in buses for member in members}
    for port in (port for port in side.ports if port in loose):
        if match := _NUMBERED.fullmatch(port):
            higher = f"{match[1]}{int(match[2]) + 1}{match[3]}"
            if higher in loose:
                pairs |= dict.fromkeys([(higher, port), (port, higher)])
    return pairs
