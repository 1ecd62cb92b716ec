"""What `--cone` names, in every command that has it."""

from collections.abc import Iterable

from gatesim.model.circuit import Circuit, Instance


def cone_outputs(circuit: Circuit, cone: str | Iterable[str]) -> dict[str, str]:
    """Each name with its signal. A bus, a layer or a sub-circuit stands for all that it gives."""
    instances = (part for part in circuit.parts.values() if isinstance(part, Instance))
    groups = {
        part.name: tuple(part.outputs.values()) for part in instances if len(part.outputs) > 1
    }
    groups |= {**circuit.layers, **circuit.buses}
    words = [cone] if isinstance(cone, str) else cone
    return {name: circuit.signal(name) for word in words for name in groups.get(word, [word])}
