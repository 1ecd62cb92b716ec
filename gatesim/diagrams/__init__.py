"""Neuron diagrams, schematics, Karnaugh maps and the interactive page."""

DIAGRAM_FORMATS = ("svg", "png", "pdf", "latex", "dot", "html")
STYLES = ("neurons", "gates")
HIDEABLE = ("names", "gates", "weights", "bias")
