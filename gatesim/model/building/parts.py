"""A sub-circuit's neurons, ports and buses, under the names that they have outside it."""

from collections.abc import Mapping

from gatesim.model.circuit import Circuit, Instance
from gatesim.model.neuron import Neuron
from gatesim.model.numbers import Number


def instantiate(name: str, use: str, circuit: Circuit, inputs: Mapping[str, str]) -> Instance:
    outputs = {
        port: inputs.get(signal, f"{name}.{signal}")
        for port, signal in circuit.output_signals.items()
    }
    neurons = tuple(f"{name}.{inner}" for inner in circuit.neuron_names)
    return Instance(name, use, circuit, inputs, outputs, neurons)


def instance_neurons(instance: Instance) -> list[Neuron]:
    """The sub-circuit's neurons, under their outer names."""
    circuit = instance.circuit
    outer = dict(zip(circuit.neuron_names, instance.neurons, strict=True)) | dict(instance.inputs)
    return [
        Neuron(
            outer[neuron.name],
            rewired(neuron.weights, outer),
            neuron.bias,
            neuron.activation,
            neuron.fire_on_tie,
            neuron.as_threshold,
            neuron.label,
            layer=neuron.layer and f"{instance.name}.{neuron.layer}",
        )
        for neuron in circuit.neurons()
    ]


def port_names(name: str, circuit: Circuit) -> dict[str, str]:
    """What the outside may call the outputs of sub-circuit `name`, and the port that each means."""
    names = {f"{name}.{port}": port for port in circuit.outputs}
    return {name: circuit.outputs[0], **names} if len(names) == 1 else names


def port_buses(name: str, circuit: Circuit) -> dict[str, list[str]]:
    """The output buses of sub-circuit `name`, as the outside calls them and their members."""
    if not circuit.buses:
        return {}
    ports = {signal: port for port, signal in circuit.output_signals.items()}
    ports |= {port: port for port in circuit.outputs}
    return {
        f"{name}.{bus}": [f"{name}.{ports[member]}" for member in members]
        for bus, members in circuit.buses.items()
        if all(member in ports for member in members)
    }


def rewired(weights: Mapping[str, Number], signals: Mapping[str, str]) -> dict[str, Number]:
    """The weights with their sources renamed. Wires that become one add their weights."""
    merged: dict[str, Number] = {}
    for source, weight in weights.items():
        signal = signals.get(source, source)
        merged[signal] = merged[signal] + weight if signal in merged else weight
    return merged
