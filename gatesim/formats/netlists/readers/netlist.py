"""What all netlist readers share: latches, undriven nets, output buffers and buses."""

import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence

from gatesim.engine.exact import activate
from gatesim.formats.naming import Names
from gatesim.formats.netlists.buses import indexed_buses
from gatesim.formats.netlists.readers.statements import at_word
from gatesim.model import limits
from gatesim.model.building.builder import Builder
from gatesim.model.circuit import Circuit
from gatesim.model.errors import MAX_PROBLEMS, CircuitError, Note, Place, Problem
from gatesim.model.gates import cube_neuron
from gatesim.model.neuron import Neuron

CUT_LATCHES = (
    "Give --cut-latches (in Python, cut_latches=True) to turn each latch into an input"
    " and an output."
)


class Netlist:
    """Takes a file's ports, then its latches, and its neurons in any order.

    `nets` is every name in the file, so that `names` can give new ones.
    """

    def __init__(self, name: str, nets: Iterable[str], cut_latches: bool = False) -> None:
        self.name = name
        self.names = Names(nets)
        self.inputs: list[tuple[str, Place]] = []
        self.outputs: dict[str, tuple[str, Place]] = {}
        """Each output, the net that it shows, and where it is declared."""
        self.constants: Mapping[str, bool] = {}
        """Nets that the format itself drives, if the file does not."""
        self.undefined: Collection[str] = ()
        """Those of the constants that stand for no value at all."""
        self.has_end = False
        """Whether the file has the mark that ends it, and so is not cut off."""
        self.ascending: Collection[str] = ()
        """The buses whose lowest index is the most significant bit."""
        self.port_order: Sequence[str] = ()
        """The ports of a Verilog module, with each vector once."""
        self.signed: Sequence[str] = ()
        """Those of them that are declared `signed`."""
        self.dont_care: Circuit | None = None
        self._cut_latches = cut_latches
        self._next_states: list[str] = []
        self._neurons: list[Neuron] = []
        self._places: list[Place] = []
        self._edges = 0

    def add_input(self, name: str, at: Place) -> None:
        self.inputs.append((name, at))

    def add_output(self, name: str, net: str, at: Place) -> None:
        if name in self.outputs:
            name = self.names.again(name)
        self.outputs[name] = (net, at)

    def add_latch(self, state: str, next_net: str, at: Place, output: str | None = None) -> None:
        """Cut a latch into an input `state` and an output, by default `state_in` as in ABC."""
        if not self._cut_latches:
            message = f"`{state}` is a latch, and a circuit has no memory"
            raise CircuitError(message, at, CUT_LATCHES)
        self.add_input(state, at)
        self._next_states.append(output or self.names.fresh(f"{state}_in"))
        self.add_output(self._next_states[-1], next_net, at)

    def add(self, neurons: Iterable[Neuron], at: Place) -> None:
        for neuron in neurons:
            self._neurons.append(neuron)
            self._places.append(at)
            self._edges += len(neuron.weights)
            if self._edges > limits.EDGES or len(self._neurons) > limits.NODES:
                limits.check_size(len(self._neurons), self._edges, at)

    def build(self) -> Circuit:
        gates = {neuron.name: neuron for neuron in self._neurons}
        inputs = dict(self.inputs)
        outputs = {name: net for name, (net, _) in self.outputs.items()}
        dropped: set[str] = set()
        # Otherwise a net has two drivers, and the builder must see both to report it.
        if len(gates.keys() | inputs) == len(self._neurons) + len(self.inputs):
            read = set().union(*(neuron.weights for neuron in self._neurons))
            dropped = self._settle_undriven(read.union(outputs.values()).difference(gates, inputs))
            dropped |= _bypass_buffers(outputs, gates, read)
        builder = Builder(self.name)
        builder.dont_care = self.dont_care
        for name, at in self.inputs:
            builder.add_input(name, at=at)
        for neuron, at in zip(self._neurons, self._places, strict=True):
            if neuron.name not in dropped:
                builder.add_neuron(neuron, at)
        builder.state_outputs()
        for name, (_, at) in self.outputs.items():
            builder.add_output(name, outputs[name], at)
        for bus, members in indexed_buses(inputs, outputs, self.ascending).items():
            if bus not in builder and bus not in outputs:
                builder.add_bus(bus, members)
        for name in self.signed:
            if name in builder.buses or name in inputs or name in outputs:
                builder.mark_signed(name)
        if (ports := self._in_port_order([*inputs, *outputs])) != [*inputs, *outputs]:
            builder.order_ports(ports)
        circuit = builder.build()
        self.names.note_repeats(self.name)
        return circuit

    def _in_port_order(self, ports: list[str]) -> list[str]:
        """Those of cut latches come last."""
        ranks = {port: rank for rank, port in enumerate(self.port_order)}

        def rank(port: str) -> int:
            return ranks.get(port, ranks.get(port.rpartition("[")[0], len(ranks)))

        return sorted(ports, key=rank) if ranks else ports

    def _settle_undriven(self, undriven: set[str]) -> set[str]:
        """Refuse or drive the undriven nets that matter. Gives the dead logic that reads the rest.

        One that reaches only cut latches, in a file known to be whole, is 0 with a note: published
        benchmarks have such nets, and ABC reads them so.
        """
        missing = undriven.difference(self.constants)
        causes = self._downstream(missing)
        must_be_driven = self.outputs.keys() - (self._next_states if self.has_end else ())
        if reaching := self._reaching(causes, must_be_driven):
            raise self._undriven_error(reaching)
        levels = {net: high for net, high in self.constants.items() if net in undriven}
        doubtful = undriven.intersection(self.undefined)
        if self._reaching(causes, self.outputs):
            levels |= dict.fromkeys(sorted(missing), False)
            doubtful, causes = doubtful | missing, {}
        uses = self._first_uses(levels) if levels else {}
        for net, output in self._reaching(self._downstream(doubtful), self.outputs).items():
            message = f"nothing drives `{net}`, so it is taken as 0; `{output}` depends on it"
            warnings.warn(Note(f"{uses[net]}: {message}"), stacklevel=2)
        for net, high in levels.items():
            self.add([cube_neuron(net, (), not high)], uses[net])
        return set(causes)

    def _downstream(self, nets: set[str]) -> dict[str, str]:
        """These nets and all that depend on them, each with one of these as its cause."""
        readers: dict[str, list[str]] = {}
        for neuron in self._neurons if nets else ():
            for source in neuron.weights:
                readers.setdefault(source, []).append(neuron.name)
        queue = sorted(nets)
        causes = {net: net for net in queue}
        for net in queue:
            for reader in readers.get(net, ()):
                if reader not in causes:
                    causes[reader] = causes[net]
                    queue.append(reader)
        return causes

    def _reaching(self, causes: Mapping[str, str], among: Collection[str]) -> dict[str, str]:
        """The causes that reach one of these outputs, each with the first such output."""
        reaching: dict[str, str] = {}
        for name, (net, _) in self.outputs.items():
            if net in causes and name in among and len(reaching) <= MAX_PROBLEMS:
                reaching.setdefault(causes[net], name)
        return reaching

    def _first_uses(self, nets: Collection[str]) -> dict[str, Place]:
        uses = {net: at for net, at in reversed(self.outputs.values()) if net in nets}
        for neuron, at in zip(reversed(self._neurons), reversed(self._places), strict=True):
            for source in neuron.weights:
                if source in nets:
                    uses[source] = at
        return uses

    def _undriven_error(self, reaching: Mapping[str, str]) -> CircuitError:
        uses = self._first_uses(reaching)
        problems = [
            Problem(
                f"nothing drives output `{net}`"
                if net == output
                else f"nothing drives `{net}`, and output `{output}` depends on it",
                at_word(uses[net], net),
                "Define it or make it an input, and see that the file is whole.",
            )
            for net, output in sorted(reaching.items(), key=lambda pair: uses[pair[0]].line)
        ]
        return CircuitError.of(problems)


def _bypass_buffers(
    outputs: dict[str, str], gates: Mapping[str, Neuron], read: set[str]
) -> set[str]:
    """Point outputs past the buffers that only give them a name. Gives those buffers."""
    buffers = set()
    for name, net in outputs.items():
        gate = gates.get(net)
        if gate and net not in read and _is_buffer(gate):
            (outputs[name],) = gate.weights
            buffers.add(net)
    return buffers


def _is_buffer(gate: Neuron) -> bool:
    if list(gate.weights.values()) != [1]:
        return False
    return activate(gate, gate.bias) < activate(gate, gate.bias + 1)
