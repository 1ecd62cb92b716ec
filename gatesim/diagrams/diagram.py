"""`gatesim.draw`: a circuit's diagram, as DOT, SVG, PNG, PDF, TikZ or an interactive page."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from gatesim.diagrams import DIAGRAM_FORMATS, HIDEABLE, STYLES
from gatesim.diagrams.picture import compose, composer, picture_of
from gatesim.diagrams.render.marks import Picture
from gatesim.diagrams.render.themes import THEMES
from gatesim.diagrams.render.writers import picture_bytes
from gatesim.diagrams.wording import Options
from gatesim.formats.files import FilePath, write_file
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.formats.signature import signed
from gatesim.formats.suffixes import format_of
from gatesim.model import limits
from gatesim.model.assignments import all_inputs, some_inputs
from gatesim.model.building.editing import from_networkx
from gatesim.model.circuit import Circuit
from gatesim.model.cones import cone_outputs
from gatesim.model.errors import CircuitError, check_choice
from gatesim.model.memory import collector_paused


@dataclass(frozen=True, repr=False)
class Diagram:
    """A circuit and the way to draw it. A notebook shows it as a picture."""

    circuit: Circuit
    options: Options
    theme: str | None
    force: bool

    @cached_property
    def source(self) -> str:
        """The diagram in Graphviz's DOT language."""
        from gatesim.diagrams.dot import dot_source

        with collector_paused():
            return dot_source(compose(self.circuit, self.options), THEMES[self.theme or "light"])

    def render(self, format: str = "svg", *, dpi: float | None = None) -> bytes:
        """A file of the format svg, png, pdf, latex, dot or html. `dpi` is for PNG."""
        check_choice("diagram format", format, DIAGRAM_FORMATS)
        if format == "dot":
            return self.source.encode()
        self.check_size()
        if format == "html":
            from gatesim.diagrams.page.document import page_text

            return signed(page_text(self.circuit, self.options, self.theme).encode(), format)
        with collector_paused():
            return picture_bytes(self._picture, format, dpi)

    def save(self, path: FilePath, *, dpi: float | None = None) -> None:
        """Write the diagram, in the format that the extension names."""
        write_file(path, self.render(format_of(path, DIAGRAM_FORMATS), dpi=dpi))

    @cached_property
    def _picture(self) -> Picture:
        picture = picture_of(self.circuit, self.options, THEMES[self.theme or "light"])
        if "names" in self.options.hide:
            return picture._replace(groups=[group._replace(about={}) for group in picture.groups])
        return picture

    def check_size(self) -> None:
        edges = composer(self.circuit, self.options).edge_count()
        if edges > limits.DRAWN_EDGES and not self.force:
            raise CircuitError(
                f"the diagram would have {edges:,} edges, and the limit is {limits.DRAWN_EDGES:,}",
                fix="Draw a part with --cone OUTPUT, write a .dot file, or add --force.",
            )

    def _repr_svg_(self) -> str:
        return self.render().decode()

    def __repr__(self) -> str:
        return f"<Diagram of {self.circuit.name}>"


def draw(
    circuit: CircuitLike,
    *,
    style: str = "neurons",
    hide: str | Iterable[str] = (),
    symbolic: bool = False,
    fixed: Mapping[str, object] | None = None,
    bias: str = "edge",
    expand: bool = False,
    cone: str | Iterable[str] = (),
    theme: str | None = None,
    digits: int = 3,
    force: bool = False,
) -> Diagram:
    """The diagram of a circuit.

    `style` is "neurons" or "gates". `hide` leaves out any of "names", "gates", "weights" and
    "bias". `symbolic` writes w₁, w₂ and b in place of numbers. `fixed` gives every input a value,
    and lights that row. `bias` is "edge", or "inside" for the threshold in the neuron. `expand`
    opens sub-circuits and wide layers. `cone` keeps only what the named outputs, buses or signals
    depend on. `theme` is "light", "dark" or "print". Longer numbers are rounded to `digits`.
    `force` lifts the limit on the edges of a picture.
    """
    check_choice("diagram style", style, STYLES)
    lists = [hide] if isinstance(hide, str) else hide
    hidden = [word.strip().lower() for words in lists for word in words.split(",")]
    for word in hidden:
        check_choice("thing to hide", word, HIDEABLE)
    check_choice("bias style", bias, ("edge", "inside"))
    check_choice("theme", theme, THEMES)
    if not 0 <= digits <= limits.DIGITS:
        raise CircuitError(f"`digits` must be from 0 to {limits.DIGITS}")
    circuit = as_circuit(circuit)
    outputs = cone_outputs(circuit, cone)
    shown = _cone(circuit, outputs) if outputs else circuit
    row = None
    if fixed is not None:
        given = some_inputs(circuit, fixed)
        row = all_inputs(shown, {name: given[name] for name in shown.inputs if name in given})
    options = Options(symbolic, bias == "inside", expand, digits, row, style, frozenset(hidden))
    return Diagram(shown, options, theme, force)


def _cone(circuit: Circuit, outputs: Mapping[str, str]) -> Circuit:
    """The part of a circuit that computes these outputs."""
    neurons = circuit.cone(outputs.values())
    kept = {*outputs.values(), *neurons, *(s for name in neurons for s in circuit.graph.pred[name])}
    graph = type(circuit.graph)()
    graph.add_nodes_from(node for node in circuit.graph.nodes(data=True) if node[0] in kept)
    graph.add_edges_from(circuit.graph.in_edges(neurons, data=True))
    ports = {*outputs, *kept.intersection(circuit.inputs)}
    buses = {bus: members for bus, members in circuit.buses.items() if ports.issuperset(members)}
    graph.graph.update(circuit.graph.graph, outputs=outputs, buses=buses, expect={}, dont_care=None)
    return from_networkx(graph)
