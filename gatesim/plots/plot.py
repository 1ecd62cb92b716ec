"""A circuit's decision regions over two of its inputs."""

from collections.abc import Iterable, Mapping

from gatesim.data.labelled_rows import Data, read_rows
from gatesim.data.sources import Chosen
from gatesim.data.targets import answers, match_targets
from gatesim.formats.registry import CircuitLike, as_circuit
from gatesim.model.cones import cone_outputs
from gatesim.model.errors import CircuitError, check_choice
from gatesim.plots.figure import PALETTES, Plot, settle, styled
from gatesim.plots.plane import plane_of
from gatesim.plots.regions import MOST_PANELS, Panel, draw_regions, panel_figure


def plot(
    circuit: CircuitLike,
    data: Data | None = None,
    *,
    inputs: Chosen = (),
    target: Chosen = (),
    drop_missing: bool = False,
    fixed: Mapping[str, object] | None = None,
    cone: str | Iterable[str] = (),
    theme: str | None = None,
) -> Plot:
    """A panel for each output, with the first layer's lines and the rows of `data` or the corners.

    `data` and the choice of its columns are as for `train`. All but two inputs must be `fixed`.
    `cone` picks outputs, buses, layers or neurons to show in place of the outputs. `theme` is
    "light", "dark" or "print".
    """
    check_choice("theme", theme, PALETTES)
    palette = PALETTES[theme or "light"]
    circuit = as_circuit(circuit)
    rows = None
    if data is not None:
        rows = read_rows(data, circuit, inputs=inputs, targets=target, drop_missing=drop_missing)
    plane = plane_of(circuit, fixed or {}, rows)
    targets = {t.answer.name: t for t in match_targets(circuit, rows)} if rows else {}
    chosen = cone_outputs(circuit, cone)
    known = {answer.name: answer for answer in answers(circuit, chosen)}
    shown = list(targets if targets and not chosen else known)
    known |= {name: found.answer for name, found in targets.items()}
    if not 0 < len(shown) <= MOST_PANELS:
        message = f"a plot shows 1 to {MOST_PANELS} outputs, and {circuit.name} has {len(shown)}"
        raise CircuitError(message, fix="Choose some with --cone.")
    with styled(palette):
        figure, panels = panel_figure(len(shown))
        for axes, name in zip(panels, shown, strict=True):
            draw_regions(Panel(axes, palette), circuit, known[name], plane, rows, targets.get(name))
        settle(figure)
    return Plot(figure, palette)
