"""One panel of a plot: an output's regions, the first layer's lines, and the points."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from gatesim.data.labelled_rows import LabelledRows
from gatesim.data.targets import RANGES, Answer, Target, respond
from gatesim.diagrams.render.lettering import one_line_labels
from gatesim.engine.numeric.signals import Array
from gatesim.model.circuit import Circuit
from gatesim.model.neuron import LAYER_ACTIVATIONS, LEVELS, high_above
from gatesim.model.numbers import format_number
from gatesim.plots.figure import Palette
from gatesim.plots.plane import Boundary, Plane

MOST_PANELS = 9

_PANEL_INCHES = (5.8, 4.3)
_MARKERS = "o^sDvP<X>h*"  # Shape as well as colour, for print. One more than there are colours.
_DASHES: Sequence[Any] = ["-", (0, (5, 2.5)), (0, (0.5, 2)), (0, (6, 2, 0.5, 2)), (0, (11, 3))]
_LISTED_CLASSES = 12
_MOST_VECTOR_POINTS = 2_000  # More are stored as pixels, which keeps an SVG or PDF small.
_MOST_RINGS = 100
_LONGEST_NAME = 28

Legend = list[tuple[Any, str]]
"""Each entry's handle and label."""


class Panel(NamedTuple):
    axes: Axes
    palette: Palette


def panel_figure(count: int) -> tuple[Figure, list[Axes]]:
    across = count if count <= 3 else math.ceil(math.sqrt(count))
    down = math.ceil(count / across)
    size = _PANEL_INCHES[0] * across, _PANEL_INCHES[1] * down
    figure = Figure(size, layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.1))
    return figure, [figure.add_subplot(down, across, i + 1) for i in range(count)]


def draw_regions(
    panel: Panel,
    circuit: Circuit,
    answer: Answer,
    plane: Plane,
    rows: LabelledRows | None,
    target: Target | None,
) -> None:
    x, y, values = plane.grid(circuit, answer.signals)
    points, expected, predicted = _points(circuit, answer, plane, rows, target)
    labels = one_line_labels(circuit)
    answer = answer._replace(name=labels.get(answer.name, answer.name))
    if answer.classes:
        _shade_classes(panel, answer, x, y, values)
        entries = _mark_classes(panel, answer, points, expected, predicted)
    else:
        entries = _shade_numbers(panel, x, y, values[0], points, expected)
    entries += _draw_lines(panel, plane, plane.lines(circuit, answer.signals), labels)
    _frame(panel.axes, circuit, answer, plane)
    if entries:
        beside = (1.02, 1) if answer.classes else (1.22, 1)
        add_legend(panel.axes, entries, loc="upper left", bbox_to_anchor=beside, borderaxespad=0)


def add_legend(axes: Axes, entries: Legend, **place: Any) -> None:
    """Before matplotlib 3.10, a label that starts with `_` is dropped unless it is set later."""
    legend = axes.legend([handle for handle, _ in entries], [""] * len(entries), **place)
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set_text(label)


def _points(
    circuit: Circuit, answer: Answer, plane: Plane, rows: LabelledRows | None, target: Target | None
) -> tuple[Array, Array, Array]:
    """The points to mark, and the expected and predicted class or number of each."""
    if rows and target:
        cared = ~np.isnan(target.values)
        ((_, predicted),) = respond(circuit, rows.columns(), len(cared), [answer])
        points = rows.floats[:, [rows.inputs.index(name) for name in plane.inputs]]
        return points[cared], target.values[cared], predicted[cared]
    corners = np.array([*product(*(circuit.levels(n) or () for n in plane.inputs))]).reshape(-1, 2)
    ((_, predicted),) = respond(circuit, plane.columns(corners), len(corners), [answer])
    return corners, predicted, predicted


def _shade_classes(panel: Panel, answer: Answer, x: Array, y: Array, values: Array) -> None:
    axes, palette = panel
    low, high = palette.of_region(0), palette.of_region(1)
    if answer.activation in ("sigmoid", "tanh"):  # Paler where the neuron is less sure.
        shades = LinearSegmentedColormap.from_list("", [low, palette.paper, high])
        scale, extent = Normalize(*RANGES[answer.activation]), (x[0], x[-1], y[0], y[-1])
        axes.imshow(values[0], shades, scale, aspect="auto", origin="lower", extent=extent)
        leads = [values[0] - high_above(answer.activation)]
    elif answer.activation in LAYER_ACTIVATIONS:
        scores = np.log(np.maximum(values, 1e-300)) if answer.activation == "softmax" else values
        second, best = np.partition(scores, -2, axis=0)[-2:] if len(scores) > 1 else (-1, 0)
        leads = [np.where(score == best, score - second, score - best) for score in scores]
        for number, lead in enumerate(leads):
            axes.contourf(x, y, lead, [-1e-9, 1e9], colors=[palette.of_region(number)])
    else:
        leads = [values[0] - np.mean(LEVELS[answer.activation])]
        axes.contourf(x, y, leads[0], [-2, 0, 2], colors=[low, high])
    for lead in leads if answer.activation not in LEVELS else ():
        if lead.min() < 0 < lead.max():
            axes.contour(x, y, lead, [0], colors=palette.quiet, linewidths=1)


def _marker_area(count: int) -> float:
    return float(np.clip(600 / math.sqrt(max(count, 1)) - 8, 5, 110))


def _mark_classes(
    panel: Panel, answer: Answer, points: Array, expected: Array, predicted: Array
) -> Legend:
    axes, palette = panel
    entries: Legend = []
    area, many = _marker_area(len(points)), len(points) > _MOST_VECTOR_POINTS
    for (number, name), marker in zip(enumerate(answer.classes), cycle(_MARKERS)):
        colour = palette.of_class(number)
        style: dict[str, Any] = {"color": colour, "marker": marker}
        is_hollow = colour == palette.paper
        rim = palette.ink if is_hollow else palette.paper
        chosen = points[expected == number]
        axes.scatter(
            chosen[:, 0],
            chosen[:, 1],
            area * (1.5 if marker in "^v<>*" else 1),
            ec=rim,
            lw=0 if many and not is_hollow else math.sqrt(area) / 12,
            zorder=4,
            rasterized=many,
            **style,
        )
        swatch = Patch(facecolor=palette.of_region(number), linewidth=0)
        handle = (swatch, Line2D([], [], linestyle="", markersize=6, mec=rim, mew=0.6, **style))
        entries.append((handle if len(points) else swatch, shortened(_class_label(answer, name))))
    if len(entries) > _LISTED_CLASSES:
        entries[_LISTED_CLASSES - 1 :] = [
            (Patch(visible=False), f"{len(entries) - _LISTED_CLASSES + 1} more")
        ]
    if wrong := np.count_nonzero(expected != predicted):
        ring = Line2D([], [], linestyle="", marker="o", ms=9, mfc="none", mec=palette.ink, mew=0.8)
        if wrong <= _MOST_RINGS:
            missed = points[expected != predicted]
            axes.scatter(
                missed[:, 0], missed[:, 1], 3.2 * area, fc="none", ec=palette.ink, lw=0.8, zorder=5
            )
        entries.append((ring if wrong <= _MOST_RINGS else Patch(visible=False), f"{wrong:,} wrong"))
    return entries


def _class_label(answer: Answer, name: str) -> str:
    is_level = answer.classes in (("0", "1"), ("-1", "1"))
    return f"{shortened(answer.name, 12)} = {name.replace('-', '−')}" if is_level else name


def _shade_numbers(
    panel: Panel, x: Array, y: Array, values: Array, points: Array, expected: Array
) -> Legend:
    axes, palette = panel
    values = np.clip(values, -1e150, 1e150)
    low, high = expected.min(initial=values.min()), expected.max(initial=values.max())
    levels = MaxNLocator(12).tick_values(low, high if high > low else low + max(1, abs(low)))
    colours: dict[str, Any] = {
        "cmap": LinearSegmentedColormap.from_list("", palette.scale),
        "norm": Normalize(levels[0], levels[-1]),
    }
    filled = axes.contourf(x, y, values, levels, **colours)
    area, many = _marker_area(len(points)), len(points) > _MOST_VECTOR_POINTS
    axes.scatter(
        points[:, 0],
        points[:, 1],
        area,
        expected,
        ec=palette.ink,
        lw=0.5,
        zorder=4,
        rasterized=many,
        **colours,
    )
    for point, value in zip(points, expected, strict=True) if len(points) <= 4 else ():
        box = {"boxstyle": "round,pad=0.2", "facecolor": palette.paper, "linewidth": 0}
        text = f"{value:.3g}".replace("-", "−")
        axes.annotate(text, point, (9, 9), textcoords="offset points", bbox=box)
    bar = axes.figure.colorbar(filled, cax=axes.inset_axes((1.03, 0, 0.04, 1)))
    bar.ax.spines["outline"].set_visible(False)
    return []


def _draw_lines(
    panel: Panel, plane: Plane, lines: Sequence[Boundary], labels: Mapping[str, str]
) -> Legend:
    """Each line has an arrow to the side on which its neuron's sum is positive."""
    axes, palette = panel
    seen = [(line, ends) for line in lines if (ends := plane.crossing(line)) is not None]
    if len(lines) > len(_DASHES):
        faint: dict[str, Any] = {"color": palette.quiet, "linewidth": 0.4, "alpha": 0.5}
        for _, ends in seen:
            axes.plot(*ends.T, **faint)
        return [(Line2D([], [], **faint), f"{len(lines)} neurons")]
    pen: dict[str, Any] = {"color": palette.ink, "linewidth": 1.3, "dash_capstyle": "round"}
    arrow = {"arrowstyle": "<|-", "color": palette.ink, "shrinkA": 0, "shrinkB": 0}
    styles = {
        line.name: pen | {"linestyle": dashes} for line, dashes in zip(lines, _DASHES, strict=False)
    }
    for line, ends in seen:
        axes.plot(*ends.T, zorder=3, **styles[line.name])
        across = line.normal * np.ptp(plane.ranges, axis=1)
        for share in (0.08, 0.92):
            axes.annotate(
                "",
                ends[0] + share * (ends[1] - ends[0]),
                xytext=12 * across / np.hypot(*across),
                textcoords="offset points",
                arrowprops=arrow,
                fontsize=8,
                zorder=6,
            ).set_in_layout(False)
    return [
        (Line2D([], [], **style), shortened(labels.get(name, name)))
        for name, style in styles.items()
    ]


def _frame(axes: Axes, circuit: Circuit, answer: Answer, plane: Plane) -> None:
    title = circuit.name if circuit.name == answer.name else f"{circuit.name}: {answer.name}"
    held = ", ".join(f"{name} = {format_number(value)}" for name, value in plane.fixed.items())
    axes.set_title(shortened(f"{title}, with {held}" if held else title, 52))
    axes.set(xlim=plane.ranges[0], ylim=plane.ranges[1], box_aspect=1)
    for axis, name in zip((axes.xaxis, axes.yaxis), plane.inputs, strict=True):
        axis.set_label_text(shortened(name, 44))
        if levels := circuit.levels(name):
            axis.set_ticks(levels)


def shortened(text: str, longest: int = _LONGEST_NAME) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"
