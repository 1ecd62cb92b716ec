"""Matching the inputs and outputs of a circuit with those of a reference."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing


class Matching(NamedTuple):
    """Ports of the reference, each with its partner in the circuit. Some may have none."""

    inputs: Mapping[str, str]
    outputs: Mapping[str, str]


def match_ports(circuit: Circuit, reference: Circuit, by_position: bool) -> Matching:
    """By name, the circuit may ignore inputs of the reference, but may depend on no others."""
    if by_position:
        if len(circuit.inputs) != len(reference.inputs):
            counts = len(circuit.inputs), len(reference.inputs)
            raise CircuitError(
                "--by-position needs as many inputs on each side, "
                "but the circuit has {} and the reference has {}".format(*counts),
                fix=_both_sides(circuit, reference),
            )
        return Matching(
            dict(zip(reference.inputs, circuit.inputs, strict=True)),
            dict(zip(reference.outputs, circuit.outputs, strict=False)),
        )
    inputs = _partners(circuit, circuit.inputs, reference, reference.inputs)
    outputs = _partners(circuit, circuit.outputs, reference, reference.outputs)
    matched = set(inputs.values())
    if strangers := [name for name in circuit.inputs if name not in matched]:
        signals = [circuit.output_signals[name] for name in outputs.values() or circuit.outputs]
        read = circuit.ancestors(signals)
        if strangers := [name for name in strangers if name in read]:
            raise CircuitError(
                f"the reference has no input {listing(strangers)}",
                fix=f"{_both_sides(circuit, reference)}\n"
                "  Rename the ports, or match them in order with --by-position.",
            )
    return Matching(inputs, outputs)


def _partners(
    circuit: Circuit, ours: Sequence[str], reference: Circuit, theirs: Sequence[str]
) -> dict[str, str]:
    """Buses of one name and width match bit for bit, and any other ports by their own names.

    The same ports in the same order are one interface, whatever buses the files declare: a tool
    that rewrites a netlist keeps its ports, but can lose which end of a vector leads.
    """
    partners: dict[str, str] = {}
    unmatched = set(ours)
    if ours != theirs:
        our_buses = _buses_among(circuit, ours)
        for bus, their_bits in _buses_among(reference, theirs).items():
            our_bits = our_buses.get(bus, ())
            if len(our_bits) == len(their_bits):
                for their, our in zip(their_bits, our_bits, strict=True):
                    if their not in partners and our in unmatched:
                        partners[their] = our
                        unmatched.remove(our)
    return {
        name: partners.get(name, name) for name in theirs if name in partners or name in unmatched
    }


def _buses_among(circuit: Circuit, ports: Sequence[str]) -> dict[str, list[str]]:
    """The buses that are made of these ports. A bus may list an output by the signal it shows."""
    port_of = {circuit.signal(port): port for port in ports} | {port: port for port in ports}
    return {
        bus: [port_of[bit] for bit in bits]
        for bus, bits in circuit.buses.items()
        if all(bit in port_of for bit in bits)
    }


def _both_sides(circuit: Circuit, reference: Circuit) -> str:
    return "\n  ".join(
        f"The {role} has inputs {listing(side.inputs)} and outputs {listing(side.outputs)}."
        for role, side in (("circuit", circuit), ("reference", reference))
    )
