"""The last step of a layout: the columns' places from left to right, and so every node's."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gatesim.diagrams.figure import Figure
from gatesim.diagrams.layout import sizes
from gatesim.diagrams.layout.layering import Layering
from gatesim.diagrams.render.geometry import Rect

_LEAST_PITCH = 50
"""From one column to the next. A frame's heading must fit even when they are this close."""


class ColumnBounds(NamedTuple):
    """The x of its sides, and of the nodes' middles. Edges pass level from side to side."""

    left: float
    middle: float
    right: float


class Places(NamedTuple):
    columns: list[ColumnBounds]
    shapes: dict[str, Rect]
    frames: dict[str, Rect]


def placed(
    figure: Figure,
    layering: Layering,
    sized: sizes.Sizes,
    heights: Mapping[str, int],
    channels: Sequence[float],
) -> Places:
    """`channels` has the width of the gap after each column."""
    spans = layering.spans
    lefts, rights = [0.0] * layering.width, [0.0] * layering.width
    for name, room in sized.rooms.items():
        column, (low, high) = spans[name].start, room.corners
        lefts[column], rights[column] = (
            max(lefts[column], -low.real),
            max(rights[column], high.real),
        )
    reaches = _frame_reaches(figure, layering, lefts, rights)
    for cluster, (left, right) in reaches.items():
        span = spans[layering.frames[cluster].top]
        lefts[span[0]], rights[span[-1]] = max(lefts[span[0]], left), max(rights[span[-1]], right)
    columns, x = [], 0.0
    for left, right, channel in zip(lefts, rights, [*channels, 0], strict=False):
        middle = x + sizes.on_grid(left)
        columns.append(ColumnBounds(x, middle, middle + sizes.on_grid(right)))
        x = columns[-1].right + channel

    shapes = {}
    for name in sized.rooms:
        shape = sized.shapes[name]
        centre = shape.centre + complex(columns[spans[name].start].middle, heights[name])
        shapes[name] = shape._replace(centre=centre)
    for edge in figure.edges:
        if (node := figure.nodes[edge.tail.node]).host:
            host = shapes[node.host]
            if node.kind == "bias":
                offset = -(host.height / 2 + sizes.BIAS_ARROW + sizes.BIAS_RADIUS) * 1j
            else:
                run = host.width / 2 + sizes.CONSTANT_LEAD + sized.shapes[node.id].width / 2
                offset = complex(-run, sizes.port_drop(figure, edge.head, -1))
            shapes[node.id] = sized.shapes[node.id]._replace(centre=host.centre + offset)

    frames = {}
    for cluster, (top, bottom) in layering.frames.items():
        (left, right), span = reaches[cluster], spans[top]
        low = complex(columns[span[0]].middle - left, heights[top])
        high = complex(columns[span[-1]].middle + right, heights[bottom])
        frames[cluster] = Rect.around([low, high])
    return Places(columns, shapes, frames)


def _frame_reaches(
    figure: Figure, layering: Layering, lefts: Sequence[float], rights: Sequence[float]
) -> dict[str, list[float]]:
    """How far each frame reaches from the middles of its first and last columns."""
    spans = {cluster: layering.spans[frame.top] for cluster, frame in layering.frames.items()}
    reaches = {cluster: [lefts[span[0]], rights[span[-1]]] for cluster, span in spans.items()}
    for cluster in (cluster for cluster in reversed(figure.clusters) if cluster.id in spans):
        span = spans[cluster.id]
        left, right = (reach + sizes.CLUSTER_MARGIN for reach in reaches[cluster.id])
        right = max(
            right, sizes.heading_width(cluster.label) - left - _LEAST_PITCH * (len(span) - 1)
        )
        reaches[cluster.id] = [left, right]
        if cluster.parent:
            outer = reaches[cluster.parent]
            if spans[cluster.parent][0] == span[0]:
                outer[0] = max(outer[0], left)
            if spans[cluster.parent][-1] == span[-1]:
                outer[1] = max(outer[1], right)
    return reaches
