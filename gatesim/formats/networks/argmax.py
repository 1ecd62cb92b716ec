"""`--argmax` for a circuit that is already built."""

from gatesim.model.circuit import Circuit
from gatesim.model.errors import CircuitError, listing
from gatesim.model.neuron import LEVELS


def with_argmax(circuit: Circuit) -> Circuit:
    """The circuit with its last layer as an argmax layer, or its one last neuron as a step.

    Two-valued outputs are left alone, so that a network can be checked against a netlist.
    """
    from gatesim.model.building.editing import with_neurons

    signals = tuple(circuit.output_signals.values())
    if all(circuit.kinds[signal] in LEVELS for signal in signals):
        return circuit
    is_layer = signals in circuit.layers.values()
    is_neuron = len(signals) == 1 and circuit.kinds[signals[0]] not in ("real", "softmax")
    is_read = any(circuit.graph.out_degree(signal) for signal in signals)
    if is_read or not (is_layer or is_neuron):
        raise CircuitError(
            f"--argmax needs the outputs of {circuit.name} to be the units of its last layer",
            fix=f"They are {listing(circuit.outputs)}.",
        )
    activation = "step" if is_neuron else "argmax"
    return with_neurons(
        circuit, (n._replace(activation=activation) for n in circuit.neurons(signals))
    )
