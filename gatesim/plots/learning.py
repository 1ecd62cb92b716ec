"""The plot of a training run: its learning curve, and its regions, which can be set moving."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from gatesim.data.labelled_rows import LabelledRows
from gatesim.data.targets import Target
from gatesim.model.circuit import Circuit
from gatesim.plots.figure import PALETTES, Plot, settle, styled
from gatesim.plots.plane import plane_of
from gatesim.plots.regions import (
    MOST_PANELS,
    Panel,
    add_legend,
    draw_regions,
    panel_figure,
    shortened,
)

_MOST_FRAMES = 36
_MOST_DOTS = 40
_PALETTE = PALETTES["light"]


class Curves(NamedTuple):
    quantity: str
    values: Mapping[str, Sequence[float]]
    """For each curve, its value in epoch 1, 2, ..."""
    counts: bool


def learning_plot(
    circuit: Circuit,
    rows: LabelledRows,
    targets: Sequence[Target],
    curves: Curves,
    times: Sequence[float],
    circuit_at: Callable[[float], Circuit],
) -> Plot:
    """`times` are the moments, in epochs, at which the circuit changed."""
    plane = plane_of(circuit, {}, rows) if len(circuit.inputs) == 2 else None
    shown = targets[: MOST_PANELS - 1] if plane else ()

    def draw(state: Circuit) -> None:
        for axes, target in zip(panels, shown, strict=True):
            assert plane
            axes.clear()
            draw_regions(Panel(axes, _PALETTE), state, target.answer, plane, rows, target)

    def frames() -> Iterator[None]:
        now = curve_axes.axvline(0, color=_PALETTE.ink, linewidth=0.8)
        try:
            for time in _spread(times):
                draw(circuit_at(time))
                now.set_xdata([time, time])
                yield
        finally:
            now.remove()
            draw(circuit)
        yield

    with styled(_PALETTE):
        figure, (*panels, curve_axes) = panel_figure(len(shown) + 1)
        draw(circuit)
        _draw_curves(curve_axes, curves)
        settle(figure)
    return Plot(figure, _PALETTE, frames if plane else None)


def _spread(times: Sequence[float]) -> list[float]:
    """Few enough moments for a short animation; more of the early ones, when most happens."""
    if len(times) <= _MOST_FRAMES:
        return list(times)
    picks = np.arange(_MOST_FRAMES)
    picks += np.round((len(times) - _MOST_FRAMES) * (picks / picks[-1]) ** 3).astype(int)
    return [times[pick] for pick in picks.tolist()]


def _draw_curves(axes: Axes, curves: Curves) -> None:
    longest = max(map(len, curves.values.values()), default=0)
    marker = "o" if longest <= _MOST_DOTS else ""
    lines = [
        axes.plot(range(1, len(values) + 1), values, color=colour, marker=marker, ms=4)[0]
        for values, colour in zip(curves.values.values(), cycle(_PALETTE.classes))
    ]
    if 1 < len(lines) <= len(_PALETTE.classes):
        add_legend(axes, list(zip(lines, map(shortened, curves.values), strict=True)))
    axes.set(title="Learning curve", xlabel="Epoch", ylabel=curves.quantity)
    axes.set_xlim(0, 1.03 * max(longest, 1))
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    every = np.array([value for values in curves.values.values() for value in values] or [0])
    if curves.counts:
        axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        axes.set_ylim(np.array([-0.03, 1.05]) * max(every.max(), 1))
    elif 0 < 100 * every.min() < every.max():
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}".replace("-", "−")))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
    axes.grid(axis="y", color="#e6e6e6")
    axes.spines[["top", "right"]].set_visible(False)
