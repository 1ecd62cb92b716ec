"""The neuron style: circles, and edges with weights."""
